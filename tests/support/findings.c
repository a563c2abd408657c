#include "tests/support/findings.h"

#include "common/source_text.h"
#include "tests/support/sandbox.h"

#include <criterion/criterion.h>
#include <string.h>

static const SourceText *text_of(const char *path)
{
    const char *bytes = sandbox_read(path);
    return source_text_from(test_arena, bytes, strlen(bytes));
}

Location place_of(const char *path, const char *text)
{
    const SourceText *source = text_of(path);
    const char *found = strstr(source->bytes, text);
    cr_assert_not_null(found, "no \"%s\" in %s", text, path);
    uint32_t offset = (uint32_t)(found - source->bytes), line = source_text_line_at(source, offset);
    uint32_t column = offset - (uint32_t)source_text_line_start(source, line) + 1;
    return (Location){path, line, column, offset, (uint32_t)strlen(text)};
}

Finding finding_at(const char *path, const char *text, const char *rule)
{
    Location at = place_of(path, text);
    return (Finding){
        .rule = rule,
        .location = at,
        .call = at,
        .source_line = source_text_line(test_arena, text_of(path), at.line),
        .message = "it is wrong",
    };
}

void finding_add_edit(Finding *finding, const char *path, const char *original,
                      const char *replacement)
{
    list_push(test_arena, &finding->fix.edits,
              (Edit){place_of(path, original), original, replacement});
    finding->fix.summary = string_format(test_arena, "use `%s`", replacement);
    finding->fix.is_certain = true;
}

FindingList findings_of(const Finding *findings, size_t count)
{
    FindingList list = {0};
    for (size_t i = 0; i < count; i++)
        list_push(test_arena, &list, findings[i]);
    return list;
}
