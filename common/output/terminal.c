// Findings as text, in the form of clang's diagnostics.
#include "common/output/characters.h"
#include "common/output/excerpt.h"
#include "common/output/writers.h"

#include <string.h>

typedef enum { PLAIN, BOLD, RED, MAGENTA, CYAN, GREEN } Style;

static void add_styled(Writer *writer, Style style, const char *string)
{
    static const char *const codes[] = {
        [BOLD] = "1", [RED] = "1;31", [MAGENTA] = "1;35", [CYAN] = "1;36", [GREEN] = "1;32",
    };
    if (writer->report->has_colour && style != PLAIN)
        text_printf(&writer->out, "\033[%sm%s\033[0m", codes[style], string);
    else
        text_add(&writer->out, string);
}

static void add_heading(Writer *writer, Location at, Style style, const char *level,
                        const char *message)
{
    Arena *arena = writer->arena;
    const char *file = at.file ? string_harmless(arena, at.file) : "<unknown>";
    add_styled(writer, BOLD, string_format(arena, "%s:%u:%u: ", file, at.line, at.column));
    add_styled(writer, style, string_format(arena, "%s: ", level));
    add_styled(writer, style == CYAN ? PLAIN : BOLD, string_harmless(arena, message));
    text_add(&writer->out, "\n");
}

static void add_note(Writer *writer, const Finding *finding, Location at, const char *message)
{
    add_heading(writer, at.file ? at : finding->location, CYAN, "note", message);
}

static void add_line(Writer *writer, uint32_t number, Excerpt excerpt, Style style)
{
    text_printf(&writer->out, "%5u | ", number);
    add_styled(
        writer, style,
        string_format(writer->arena, "%s%s%s", excerpt.before, excerpt.marked, excerpt.after));
    text_add(&writer->out, "\n");
}

// Starts a line below the source line `number`.
static void add_margin(Writer *writer, uint32_t number, int indent)
{
    text_printf(&writer->out, "%*s | %*s", snprintf(NULL, 0, "%5u", number), "", indent, "");
}

// The fix, if it is simply other text for what the caret marks.
static const char *replacement_at_caret(const Finding *finding)
{
    if (!finding->source_line || finding->fix.edits.count != 1)
        return NULL;
    const Edit *edit = finding->fix.edits.items;
    Location a = edit->location, b = finding->location;
    bool is_at_caret = string_equal(a.file, b.file) && a.line == b.line && a.column == b.column &&
                       a.length == b.length;
    bool is_one_line = edit->replacement && *edit->replacement && !strchr(edit->replacement, '\n');
    return is_at_caret && is_one_line ? edit->replacement : NULL;
}

static void add_source(Writer *writer, const Finding *finding)
{
    Location at = finding->location;
    Excerpt excerpt = excerpt_of(writer->arena, finding->source_line, at.column, at.length);
    add_line(writer, at.line, excerpt, PLAIN);

    Text caret = {.arena = writer->arena};
    text_add(&caret, "^");
    for (int i = 1; i < excerpt.marked_columns; i++)
        text_add(&caret, "~");
    add_margin(writer, at.line, excerpt.before_columns);
    add_styled(writer, GREEN, text_string(&caret));
    text_add(&writer->out, "\n");

    const char *replacement = replacement_at_caret(finding);
    if (replacement) {
        add_margin(writer, at.line, excerpt.before_columns);
        add_styled(writer, GREEN, string_harmless(writer->arena, replacement));
        text_add(&writer->out, "\n");
    }
}

static void add_correction(Writer *writer, const Finding *finding)
{
    add_note(writer, finding, finding->location, finding->fix.summary);
    CorrectedLines lines = corrected_lines(writer, finding);
    const char *file = finding->location.file;
    list_each (const CorrectedLine, line, &lines) {
        if (!string_equal(file, line->file))
            add_note(writer, finding, (Location){line->file, line->number, .column = 1},
                     "and here");
        file = line->file;
        add_line(writer, line->number, excerpt_of(writer->arena, line->text, 1, 0), GREEN);
    }
}

static void add_finding(Writer *writer, const Finding *finding)
{
    add_heading(
        writer, finding->location, finding->severity == SEVERITY_ERROR ? RED : MAGENTA,
        severity_name(finding->severity),
        string_format(writer->arena, "%s [" RULE_PREFIX "%s]", finding->message, finding->rule));
    if (finding->source_line)
        add_source(writer, finding);
    list_each (const Note, note, &finding->notes)
        add_note(writer, finding, note->location, note->message);
    if (finding->fix.summary && !replacement_at_caret(finding))
        add_correction(writer, finding);
    const char *replay = replay_sentence(writer->arena, &finding->replay);
    if (replay)
        add_note(writer, finding, call_location(finding), replay);
}

void write_text(Writer *writer)
{
    list_each (const Finding, finding, &writer->report->findings)
        add_finding(writer, finding);
}
