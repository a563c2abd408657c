#include "common/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>

// Returns where the next `length` bytes, and a terminator, go.
static char *reserve(Text *text, size_t length)
{
    if (!text->bytes || text->length + length >= text->capacity) {
        text->capacity = 2 * text->length + length + 1;
        char *larger = arena_array(text->arena, char, text->capacity);
        if (text->bytes)
            memcpy(larger, text->bytes, text->length);
        text->bytes = larger;
    }
    return text->bytes + text->length;
}

void text_reserve(Text *text, size_t length)
{
    reserve(text, length);
}

void text_append(Text *text, const char *bytes, size_t length)
{
    char *end = reserve(text, length);
    if (length)
        memcpy(end, bytes, length);
    end[length] = '\0';
    text->length += length;
}

void text_add(Text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

void text_vprintf(Text *text, const char *format, va_list arguments)
{
    va_list measured;
    va_copy(measured, arguments);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length <= 0)
        return;
    vsnprintf(reserve(text, (size_t)length), (size_t)length + 1, format, arguments);
    text->length += (size_t)length;
}

void text_printf(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const Text *text)
{
    return text->bytes ? text->bytes : "";
}

char *string_slice(Arena *arena, const char *start, size_t length)
{
    Text text = {.arena = arena};
    text_append(&text, start, length);
    return text.bytes;
}

char *string_copy(Arena *arena, const char *string)
{
    return string ? string_slice(arena, string, strlen(string)) : NULL;
}

const char *string_format(Arena *arena, const char *format, ...)
{
    Text text = {.arena = arena};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

const char *counted(Arena *arena, size_t count, const char *noun)
{
    return string_format(arena, "%zu %s%s", count, noun, count == 1 ? "" : "s");
}

bool string_equal(const char *a, const char *b)
{
    return a == b || (a && b && strcmp(a, b) == 0);
}

bool string_starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

bool string_ends_with(const char *string, const char *suffix)
{
    size_t length = strlen(string), tail = strlen(suffix);
    return length >= tail && strcmp(string + length - tail, suffix) == 0;
}

bool is_identifier_character(char character)
{
    return isalnum((unsigned char)character) || character == '_';
}

bool slice_is_among(const char *start, size_t length, const char *words)
{
    if (length == 0 || !*start)
        return false;
    // Most calls find no word that starts alike, and strchr tells that quickly.
    for (const char *word = words; (word = strchr(word, *start)); word++) {
        if (word > words && word[-1] != ' ')
            continue;
        size_t size = 1;
        while (word[size] && word[size] != ' ')
            size++;
        bool is_prefix = size > 1 && word[size - 1] == '*';
        if ((is_prefix ? length >= size - 1 : length == size) &&
            memcmp(start, word, size - is_prefix) == 0)
            return true;
    }
    return false;
}

bool word_is_among(const char *word, const char *words)
{
    return slice_is_among(word, strlen(word), words);
}

bool text_mentions(const char *text, const char *name, bool ignores_case)
{
    size_t length = strlen(name);
    for (const char *at = text; at && *at; at++)
        if ((ignores_case ? strncasecmp : strncmp)(at, name, length) == 0 &&
            (at == text || !is_identifier_character(at[-1])) &&
            !is_identifier_character(at[length]))
            return true;
    return false;
}
