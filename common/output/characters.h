// Other people's text, in any encoding, made safe to show.
#pragma once

#include "common/text.h"

#include <stdint.h>

typedef struct {
    uint32_t code; // the code point; the byte itself if it is not valid UTF-8
    int size;      // in bytes, at least 1
    bool is_valid;
} Character;

// `string` ends with a NUL.
Character character_at(const char *string);

// Adds the character, or for one that could steer a terminal or reorder a line, and for a stray
// byte, its number as in <U+001B> and <E9>. Returns the columns that it takes.
int text_add_character(Text *text, const char *string);

// The whole string in that way: valid UTF-8, on one line.
const char *string_harmless(Arena *arena, const char *string);

// The same for source text, which keeps its tabs and line feeds.
const char *string_harmless_lines(Arena *arena, const char *string);
