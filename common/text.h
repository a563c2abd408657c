// Strings in an arena.
#pragma once

#include "common/arena.h"

#include <stdarg.h>
#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// A string under construction. Start with `Text text = {.arena = arena}`.
typedef struct {
    Arena *arena;
    char *bytes;
    size_t length, capacity;
} Text;

void text_reserve(Text *text, size_t length); // spares a large text the copies of its growth
void text_append(Text *text, const char *bytes, size_t length);
void text_add(Text *text, const char *string);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list arguments);
const char *text_string(const Text *text);

char *string_copy(Arena *arena, const char *string); // NULL stays NULL
char *string_slice(Arena *arena, const char *start, size_t length);
const char *string_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2);
const char *counted(Arena *arena, size_t count, const char *noun); // "1 call", "2 calls"

// Either string may be NULL, which equals only NULL.
bool string_equal(const char *a, const char *b);
bool string_starts_with(const char *string, const char *prefix);
bool string_ends_with(const char *string, const char *suffix);
bool is_identifier_character(char character);

// Whether the word is in a list such as "malloc calloc cuda*". A final `*` matches any ending.
bool word_is_among(const char *word, const char *words);
bool slice_is_among(const char *start, size_t length, const char *words);

// Whether the name stands in the text as a whole word.
bool text_mentions(const char *text, const char *name, bool ignores_case);
