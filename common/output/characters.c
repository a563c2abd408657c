#include "common/output/characters.h"

#include "common/list.h"

#include <locale.h>
#include <string.h>
#include <wchar.h>

static bool is_harmful(uint32_t code)
{
    static const struct {
        uint32_t first, last;
    } ranges[] = {
        {0x0000, 0x001F}, {0x007F, 0x009F}, // controls
        {0x061C, 0x061C}, {0x200B, 0x200F}, // marks of direction, and what has no width
        {0x2028, 0x202E}, {0x2060, 0x2069}, // line separators, overrides, isolates
        {0xFEFF, 0xFEFF}, {0xFFFE, 0xFFFF},
    };
    for (size_t i = 0; i < LENGTH(ranges); i++)
        if (code >= ranges[i].first && code <= ranges[i].last)
            return true;
    return false;
}

// Asks a fixed locale, so that the output is the same for every user.
static int columns_of(uint32_t code)
{
    if (code < 0x80)
        return 1;
    static locale_t utf8;
    if (!utf8)
        utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    locale_t previous = uselocale(utf8);
    int columns = wcwidth((wchar_t)code);
    uselocale(previous);
    return columns < 0 ? 1 : columns;
}

int text_add_character(Text *text, const char *string)
{
    Character character = character_at(string);
    if (character.is_valid && !is_harmful(character.code)) {
        text_append(text, string, (size_t)character.size);
        return columns_of(character.code);
    }
    size_t before = text->length;
    text_printf(text, character.is_valid ? "<U+%04X>" : "<%02X>", character.code);
    return (int)(text->length - before);
}

static const char *harmless(Arena *arena, const char *string, const char *kept)
{
    Text text = {.arena = arena};
    for (const char *at = string; *at; at += character_at(at).size) {
        if (strchr(kept, *at))
            text_append(&text, at, 1);
        else
            text_add_character(&text, at);
    }
    return text_string(&text);
}

const char *string_harmless(Arena *arena, const char *string)
{
    return harmless(arena, string, "");
}

const char *string_harmless_lines(Arena *arena, const char *string)
{
    return harmless(arena, string, "\t\n");
}
