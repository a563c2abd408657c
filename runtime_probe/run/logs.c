#include "runtime_probe/run/logs.h"

#include "common/output/characters.h"
#include "rules/report.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

// NULL, with the reason, if the pattern is wrong.
static const char *expand(Arena *arena, const char *pattern, int process, const char **error)
{
    Text path = {.arena = arena};
    for (const char *next = pattern; *next; next++) {
        const char *close = string_starts_with(next, "%q{") ? strchr(next, '}') : NULL;
        if (*next != '%') {
            text_append(&path, next, 1);
        } else if (next[1] == '%' || next[1] == 'p') {
            text_add(&path, *++next == '%' ? "%" : string_format(arena, "%d", process));
        } else if (close) {
            const char *name = string_slice(arena, next + 3, (size_t)(close - next - 3));
            const char *value = getenv(name);
            if (!value) {
                *error = string_format(arena, "--log-file names $%s, which is not set", name);
                return NULL;
            }
            text_add(&path, value);
            next = close;
        } else {
            *error = "--log-file knows only %p, %q{NAME} and %%";
            return NULL;
        }
    }
    return text_string(&path);
}

static void complain(Logs *logs, const char *path)
{
    const char *reason = strerror(errno);
    fprintf(stderr, "cublas-probe: cannot write %s: %s\n", string_harmless(logs->arena, path),
            reason);
    logs->has_failed = true;
}

static Log *log_at(Logs *logs, const char *path)
{
    list_each (Log *const, log, &logs->open)
        if (string_equal((*log)->path, path))
            return *log;
    FILE *stream = path ? fopen(path, "we") : stderr;
    if (!stream)
        return NULL;
    Log *log = arena_new(logs->arena, Log, .path = path, .stream = stream);
    list_push(logs->arena, &logs->open, log);
    return log;
}

const char *logs_begin(Logs *logs)
{
    const char *error = NULL, *path = NULL;
    if (logs->pattern) {
        path = expand(logs->arena, logs->pattern, 1, &error);
        if (!path || !string_equal(path, expand(logs->arena, logs->pattern, 2, &error)))
            return error;
    }
    return log_at(logs, path)
               ? NULL
               : string_format(logs->arena, "cannot write %s: %s", path, strerror(errno));
}

Log *logs_for_process(Logs *logs, int process)
{
    const char *error,
        *path = logs->pattern ? expand(logs->arena, logs->pattern, process, &error) : NULL;
    Log *log = log_at(logs, path);
    if (log)
        return log;
    complain(logs, path);
    return log_at(logs, NULL);
}

static void write_report(Logs *logs, const Log *log, FindingList findings, const char *summary)
{
    Report report = report_of(logs->arena, "cublas-probe", findings);
    report.has_colour = stream_wants_colour(log->stream);
    report.summary = summary;
    if (!report_write(log->stream, &report, logs->format) && log->path) {
        complain(logs, log->path);
        report_write(stderr, &report, logs->format);
    }
}

void logs_add(Logs *logs, Log *log, Finding finding)
{
    list_push(logs->arena, &log->findings, finding);
    if (logs->format == FORMAT_TEXT)
        write_report(logs, log, (FindingList){&finding, 1, 1}, NULL);
}

void logs_end(Logs *logs, const char *summary)
{
    fputs(summary, stderr);
    list_each (Log *const, each, &logs->open) {
        const Log *log = *each;
        if (logs->format != FORMAT_TEXT)
            write_report(logs, log, log->findings, summary);
        else if (log->path)
            fputs(summary, log->stream);
        if (log->path && fclose(log->stream) != 0)
            complain(logs, log->path);
    }
}
