#include "analyzer/clang/lower/scan.h"

#include <ctype.h>
#include <string.h>

size_t word_length(const char *text)
{
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_' ||
           (unsigned char)text[length] >= 0x80)
        length++;
    return length;
}

bool is_word(const char *text, const char *word)
{
    size_t length = word_length(text);
    return length == strlen(word) && strncmp(text, word, length) == 0;
}

const char *skip_blanks(const char *text)
{
    for (;;) {
        if (isspace((unsigned char)*text) || (*text == '\\' && isspace((unsigned char)text[1]))) {
            text++;
        } else if (text[0] == '/' && text[1] == '/') {
            text += strcspn(text, "\r\n");
        } else if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else {
            return text;
        }
    }
}

static const char *quoted_end(const char *text)
{
    char quote = *text++;
    while (*text && *text != quote && *text != '\n')
        text += text[0] == '\\' && text[1] ? 2 : 1;
    return text + (*text == quote);
}

const char *token_end(const char *text)
{
    if (*text == '"' || *text == '\'')
        return quoted_end(text);
    const char *end = text + word_length(text);
    if (end == text)
        return text + (*text != '\0');
    while (isdigit((unsigned char)*text) && (*end == '\'' || *end == '.'))
        end += 1 + word_length(end + 1);
    return end;
}

bool is_closing(char character)
{
    return character == ')' || character == ']' || character == '}' || character == '\0';
}

const char *group_end(const char *text)
{
    for (size_t depth = 0; *text; text = next_token(text)) {
        if (*text == '(' || *text == '[' || *text == '{')
            depth++;
        else if (depth && is_closing(*text))
            depth--;
        if (!depth)
            break;
    }
    return token_end(text);
}

const char *next_token(const char *text)
{
    return skip_blanks(token_end(text));
}

const char *next_group(const char *text)
{
    return skip_blanks(group_end(text));
}

const char *after_angles(const char *text)
{
    if (*text != '<')
        return text;
    int depth = 0;
    do {
        depth += (*text == '<') - (*text == '>' && text[-1] != '-');
        text = next_group(text);
    } while (depth > 0 && !is_closing(*text) && *text != ';');
    return text;
}
