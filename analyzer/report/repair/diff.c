// Prints known edits as a unified diff, so no diff algorithm is needed. As for `patch`, only a line
// feed ends a line.
#include "analyzer/report/repair/diff.h"

#include <string.h>

enum { CONTEXT_LINES = 3 };

// The start of the line that holds `offset`, or of the line the given number of lines above it.
static size_t lines_up(const SourceText *text, size_t offset, int lines)
{
    for (; offset > 0; offset--)
        if (text->bytes[offset - 1] == '\n' && lines-- == 0)
            break;
    return offset;
}

// Past the end of the line that holds `offset`, or of the line that many lines below it.
static size_t lines_down(const SourceText *text, size_t offset, int lines)
{
    while (offset < text->size)
        if (text->bytes[offset++] == '\n' && lines-- == 0)
            break;
    return offset;
}

// Adds each line of the bytes after `mark`, and returns how many there were.
static size_t add_lines(Text *out, const char *mark, const char *bytes, size_t size)
{
    size_t count = 0;
    for (const char *end = bytes + size; bytes < end; count++) {
        const char *feed = memchr(bytes, '\n', (size_t)(end - bytes)),
                   *next = feed ? feed + 1 : end;
        text_add(out, mark);
        text_append(out, bytes, (size_t)(next - bytes));
        if (!feed)
            text_add(out, "\n\\ No newline at end of file\n");
        bytes = next;
    }
    return count;
}

static void add_name(Text *out, const char *mark, const char *side, const char *name)
{
    Text quoted = {.arena = out->arena};
    for (const char *at = name; *at; at++) {
        if (*at == '"' || *at == '\\')
            text_printf(&quoted, "\\%c", *at);
        else if (*at < ' ' || *at > '~')
            text_printf(&quoted, "\\%03o", (unsigned char)*at);
        else
            text_append(&quoted, at, 1);
    }
    const char *quote = quoted.length != strlen(name) || strchr(name, ' ') ? "\"" : "";
    text_printf(out, "%s %s%s%s%s%s\n", mark, quote, side, *name == '/' ? "" : "/",
                text_string(&quoted), quote);
}

typedef struct {
    const SourceText *text;
    const Edit *next, *end;      // the edits still to come
    size_t offset;               // how far the old text has been passed
    size_t old_lines, new_lines; // how many lines that is, before and after the edits
    Text body;                   // of the hunk
} Differ;

static void pass_unchanged(Differ *differ, size_t end)
{
    size_t count =
        add_lines(&differ->body, " ", differ->text->bytes + differ->offset, end - differ->offset);
    differ->old_lines += count;
    differ->new_lines += count;
    differ->offset = end;
}

// The next edit's lines, and those of any edits that adjoin them.
static void pass_changed(Differ *differ)
{
    const SourceText *text = differ->text;
    const Edit *first = differ->next;
    pass_unchanged(differ, lines_up(text, first->location.offset, 0));
    size_t end = 0;
    do
        end = lines_down(text, edit_end(differ->next++), 0);
    while (differ->next < differ->end && lines_up(text, differ->next->location.offset, 0) <= end);

    Text edited = {.arena = differ->body.arena};
    text_add_edited(&edited, text, differ->offset, end, first, (size_t)(differ->next - first));
    differ->old_lines +=
        add_lines(&differ->body, "-", text->bytes + differ->offset, end - differ->offset);
    differ->new_lines += add_lines(&differ->body, "+", text_string(&edited), edited.length);
    differ->offset = end;
}

static void add_hunk(Text *out, Differ *differ)
{
    const SourceText *text = differ->text;
    pass_unchanged(differ, lines_up(text, differ->next->location.offset, CONTEXT_LINES));
    differ->body = (Text){.arena = out->arena};
    size_t old_start = differ->old_lines, new_start = differ->new_lines, end = 0;
    do {
        pass_changed(differ);
        end = lines_down(text, differ->offset, CONTEXT_LINES - 1);
    } while (differ->next < differ->end &&
             lines_up(text, differ->next->location.offset, CONTEXT_LINES) <= end);
    pass_unchanged(differ, end);

    size_t old_count = differ->old_lines - old_start, new_count = differ->new_lines - new_start;
    text_printf(out, "@@ -%zu,%zu +%zu,%zu @@\n", old_start + (old_count > 0), old_count,
                new_start + (new_count > 0), new_count);
    text_append(out, differ->body.bytes, differ->body.length);
}

void text_add_diff(Text *out, const FilePlan *file)
{
    add_name(out, "---", "a", file->name);
    add_name(out, "+++", "b", file->name);
    Differ differ = {file->text, file->edits.items, file->edits.items + file->edits.count,
                     .body.arena = out->arena};
    while (differ.next < differ.end)
        add_hunk(out, &differ);
}
