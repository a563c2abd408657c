#include "analyzer/fortran/text/words.h"

#include "common/text.h"

#include <string.h>

static bool matches_any(const char *word, const char *words, bool prefix_will_do)
{
    for (const char *at = words; *at;) {
        const char *rest = word;
        for (; *at != ' ' && *at && *at == *rest; at++)
            rest++;
        if ((*at == ' ' || !*at) && (prefix_will_do || !*rest))
            return true;
        while (*at && *at != ' ')
            at++;
        at += *at == ' ';
    }
    return false;
}

bool is_among(const char *word, const char *words)
{
    return matches_any(word, words, false);
}

bool has_prefix_among(const char *word, const char *prefixes)
{
    return matches_any(word, prefixes, true);
}

bool strings_contain(const StringList *list, const char *string)
{
    list_each (const char *const, item, list)
        if (string_equal(*item, string))
            return true;
    return false;
}

void strings_add_once(Arena *arena, StringList *list, const char *string)
{
    if (!strings_contain(list, string))
        list_push(arena, list, string);
}
