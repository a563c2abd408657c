#include "analyzer/report/suppress/nolint.h"

#include "analyzer/report/settings/globs.h"
#include "common/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_CALL = 60 }; // in lines; more means parentheses that never close

typedef struct {
    uint32_t first, last; // the lines that it covers
    RuleSet rules;
    const char *names; // what stands in its parentheses, without spaces
    Location location;
    const char *mistake;
} Nolint;

struct Nolints {
    Arena *arena;
    const char *path;
    const SourceText *text;
    const bool *continues;
    LIST(Nolint) closed, open;
};

// Reads the `(rule, ...)` at `after`. Without one, the comment is for every rule.
static void read_names(Arena *arena, Nolint *nolint, const char *after)
{
    nolint->names = "*";
    if (*after == '(') {
        size_t length = strcspn(after, ")\r\n");
        StringList parts =
            string_split(arena, string_slice(arena, after + 1, length - 1), " \t\f\v");
        nolint->names = strings_join(arena, parts, "");
        if (after[length] != ')') {
            nolint->mistake = "the list of rules in this NOLINT is not closed";
            return;
        }
    }
    nolint->mistake = rule_set_change(arena, &nolint->rules, nolint->names, true);
}

static void end_block(Nolints *nolints, const Nolint *end)
{
    for (size_t i = nolints->open.count; i > 0; i--) {
        Nolint *begin = &nolints->open.items[i - 1];
        if (string_equal(begin->names, end->names)) {
            begin->last = end->last;
            list_push(nolints->arena, &nolints->closed, *begin);
            memmove(begin, begin + 1, (nolints->open.count-- - i) * sizeof *begin);
            return;
        }
    }
}

static void read_keyword(Nolints *nolints, const char *at, size_t length)
{
    Arena *arena = nolints->arena;
    size_t offset = (size_t)(at - nolints->text->bytes);
    Location location = source_text_locate(nolints->text, nolints->path, offset, length);
    Nolint nolint = {location.line, location.line, .location = location};
    read_names(arena, &nolint, at + length);

    const char *keyword = string_slice(arena, at, length);
    if (string_equal(keyword, "NOLINT")) {
        list_push(arena, &nolints->closed, nolint);
    } else if (string_equal(keyword, "NOLINTNEXTLINE")) {
        nolint.first = nolint.last = location.line + 1;
        list_push(arena, &nolints->closed, nolint);
    } else if (string_equal(keyword, "NOLINTBEGIN")) {
        list_push(arena, &nolints->open, nolint);
    } else if (string_equal(keyword, "NOLINTEND")) {
        end_block(nolints, &nolint);
    }
}

static void read_comment(Nolints *nolints, CommentSpan comment)
{
    static const char stem[] = "NOLINT";
    const char *at = nolints->text->bytes + comment.start,
               *end = nolints->text->bytes + comment.end;
    const char *start = at++; // past the comment's mark, which in Fortran may be a letter
    while ((at = memmem(at, (size_t)(end - at), stem, strlen(stem)))) {
        size_t length = strlen(stem);
        while (at + length < end && is_identifier_character(at[length]))
            length++;
        if (at - 1 == start || !is_identifier_character(at[-1]))
            read_keyword(nolints, at, length);
        at += length;
    }
}

Nolints *nolints_read(Arena *arena, const char *path, const SourceText *text)
{
    Comments comments = comments_find(arena, text, file_kind_of(path));
    Nolints *nolints =
        arena_new(arena, Nolints, arena, path, text, .continues = comments.continues);
    list_each (const CommentSpan, comment, &comments.comments)
        read_comment(nolints, *comment);
    return nolints;
}

bool nolints_silence(const Nolints *nolints, Rule rule, uint32_t line, Note *mistake)
{
    if (line == 0 || line > nolints->text->line_starts.count)
        return false;
    uint32_t first = line, last = line;
    while (nolints->continues[first] && last - first < LONGEST_CALL)
        first--;
    while (nolints->continues[last + 1] && last - first < LONGEST_CALL)
        last++;
    if (last - first == LONGEST_CALL)
        first = last = line;

    list_each (const Nolint, nolint, &nolints->closed) {
        if (nolint->first > last || nolint->last < first)
            continue;
        if (nolint->rules.has[rule])
            return true;
        if (nolint->mistake)
            *mistake = (Note){.location = nolint->location, .message = nolint->mistake};
    }
    list_each (const Nolint, begin, &nolints->open)
        if (begin->first <= last && begin->rules.has[rule])
            *mistake = (Note){.location = begin->location,
                              .message = "this NOLINTBEGIN has no NOLINTEND with the same rules, "
                                         "so it silences nothing"};
    return false;
}

Edit nolint_insertion(Arena *arena, const SourceText *text, const Finding *finding)
{
    Location at = finding->location;
    uint32_t number = source_text_line_at(text, at.offset);
    const char *line = source_text_line(arena, text, number);
    const char *keyword = string_format(arena, "NOLINT(" RULE_PREFIX "%s)", finding->rule);
    bool is_c = file_kind_of(at.file).language != LANGUAGE_FORTRAN;
    // Nothing may be added to a line that a backslash or a raw string continues.
    if (is_c && (string_ends_with(line, "\\") || strstr(line, "R\"")))
        return (Edit){source_text_locate(text, at.file, at.offset, 0), "",
                      string_format(arena, "/* %s */ ", keyword)};
    return (Edit){source_text_locate(text, at.file, source_text_line_end(text, number), 0), "",
                  string_format(arena, " %s %s", is_c ? "//" : "!", keyword)};
}
