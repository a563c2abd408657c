#include "common/output/markup.h"

#include "common/output/characters.h"

#include <string.h>

void html_add_text(Text *out, const char *string)
{
    for (const char *at = string_harmless_lines(out->arena, string); *at; at++) {
        if (strchr("&<>\"'", *at))
            text_printf(out, "&#%d;", *at);
        else
            text_append(out, at, 1);
    }
}

static void add_slice(Text *out, const char *start, const char *end)
{
    html_add_text(out, string_slice(out->arena, start, (size_t)(end - start)));
}

void html_add_message(Text *out, const char *message)
{
    for (;;) {
        const char *open = strchr(message, '`'), *close = open ? strchr(open + 1, '`') : NULL;
        if (!close)
            break;
        add_slice(out, message, open);
        text_add(out, "<code>");
        add_slice(out, open + 1, close);
        text_add(out, "</code>");
        message = close + 1;
    }
    html_add_text(out, message);
}

static const char *until(const char *at, const char *mark)
{
    const char *found = strstr(at, mark);
    return found ? found : at + strlen(at);
}

// Returns the block's end.
static const char *add_block(Text *out, const char *at)
{
    if (string_starts_with(at, "```")) {
        const char *code = until(at, "\n"), *end = until(code, "\n```");
        text_add(out, "<pre>"); // which drops the line feed that follows
        add_slice(out, code, end);
        text_add(out, "</pre>\n");
        return *end ? until(end + 1, "\n") : end;
    }
    const char *end = until(at, "\n\n");
    size_t level = strspn(at, "#");
    if (level != 1) {
        text_add(out, level ? "<h4>" : "<p>");
        html_add_message(out, string_slice(out->arena, at + level, (size_t)(end - at) - level));
        text_add(out, level ? "</h4>\n" : "</p>\n");
    }
    return end;
}

void html_add_page(Text *out, const char *markdown)
{
    for (const char *at = markdown; *(at += strspn(at, "\n"));)
        at = add_block(out, at);
}
