#include "analyzer/driver/options/messages.h"

#include "common/output/characters.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
#define WITHOUT_WRAPPING(text) "\033[?7l" text "\033[?7h"

static void say(const char *label, const char *format, va_list arguments)
{
    Text text = {.arena = arena_create()};
    text_vprintf(&text, format, arguments);
    fprintf(stderr, "cublas-tidy: %s%s\n", label, string_harmless(text.arena, text_string(&text)));
    arena_destroy(text.arena);
}

void say_error(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    say("error: ", format, arguments);
    va_end(arguments);
}

void say_verbosely(const Options *options, const char *format, ...)
{
    if (!options->is_verbose)
        return;
    va_list arguments;
    va_start(arguments, format);
    say("", format, arguments);
    va_end(arguments);
}

// A log gets a line for each so many seconds that every worker has spent. A short run thus prints
// the same as one from the cache, however busy the machine is.
enum { SECONDS_PER_LINE = 15, SLOW_SECONDS = 1 };

Progress progress_begin(const Options *options, const char *things, size_t workers)
{
    Progress progress = {.things = things, .interval = (double)workers * SECONDS_PER_LINE};
    if (options->is_verbose)
        progress.style = PROGRESS_OF_SLOW_JOBS;
    else if (options->is_quiet || options->is_launcher)
        progress.style = PROGRESS_HIDDEN;
    else if (isatty(STDERR_FILENO) && !string_equal(getenv("TERM"), "dumb"))
        progress.style = PROGRESS_ON_ONE_LINE;
    else
        progress.style = PROGRESS_IN_A_LOG;
    return progress;
}

void progress_step(Progress *progress, const char *finished, double cpu_seconds)
{
    progress->done++;
    if (progress->style == PROGRESS_OF_SLOW_JOBS) {
        Arena *arena = arena_create();
        if (cpu_seconds >= progress->last_line + SLOW_SECONDS)
            fprintf(stderr, "cublas-tidy: %s: took %.1f s\n", string_harmless(arena, finished),
                    cpu_seconds - progress->last_line);
        arena_destroy(arena);
        progress->last_line = cpu_seconds;
    } else if (progress->style == PROGRESS_IN_A_LOG &&
               cpu_seconds >= progress->last_line + progress->interval) {
        progress->last_line = cpu_seconds;
        fprintf(stderr, "cublas-tidy: %zu of %zu %s\n", progress->done, progress->total,
                progress->things);
    } else if (progress->style == PROGRESS_ON_ONE_LINE && progress->total > 1) {
        Arena *arena = arena_create();
        fprintf(stderr, CLEAR_LINE WITHOUT_WRAPPING("[%zu/%zu] %s"), progress->done,
                progress->total, string_harmless(arena, finished));
        arena_destroy(arena);
        progress->is_on_screen = true;
    }
}

void progress_end(const Progress *progress)
{
    if (progress->is_on_screen)
        fputs(CLEAR_LINE, stderr);
}
