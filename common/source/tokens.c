#include "common/source/tokens.h"

#include "common/decode.h"
#include "common/text.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_BREAK = 256 };

const char *token_plain_form(const Token *token)
{
    return typography_at(token->start)->plain;
}

static bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

// Skips a backslash and the line end after it, if that is what comes next.
static const char *after_splice(const char *at)
{
    if (*at != '\\')
        return at;
    const char *end = at + 1 + strspn(at + 1, " \t");
    return !is_line_end(*end) ? at : end + 1 + (end[0] == '\r' && end[1] == '\n');
}

static const char *next_character(const char *at)
{
    const char *joined = after_splice(at);
    return joined == at ? at + 1 : joined;
}

static const char *end_of_line(const char *at)
{
    while (*at && !is_line_end(*at))
        at = next_character(at);
    return at;
}

static void skip_space(Lexer *lexer)
{
    const char *at = lexer->next;
    while (!lexer->is_in_comment) {
        if (at[0] == '/' && at[1] == '/') {
            const char *end = end_of_line(at), *second = at + strcspn(at, "\r\n");
            lexer->is_in_comment = lexer->file && second < end;
            at = lexer->is_in_comment ? second : end;
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            at = close ? close + 2 : at + strlen(at);
        } else if (isspace((unsigned char)*at) || after_splice(at) != at) {
            lexer->is_mid_line &= !is_line_end(*at);
            at = next_character(at);
        } else {
            break;
        }
    }
    lexer->next = at;
}

// The end of a string or character literal. An unclosed one ends with its line, since prose under
// `#if 0` may have an apostrophe.
static const char *end_of_quoted(const char *at)
{
    char quote = *at++;
    while (*at && *at != quote && !is_line_end(*at))
        at = *at == '\\' && after_splice(at) == at && at[1] ? at + 2 : next_character(at);
    return at + (*at == quote);
}

static const char *end_of_raw_string(const char *quote)
{
    size_t length = strcspn(quote + 1, "( \n");
    if (length > 16 || quote[1 + length] != '(')
        return end_of_quoted(quote);
    for (const char *at = quote; (at = strchr(at + 1, ')'));)
        if (strncmp(at + 1, quote + 1, length) == 0 && at[1 + length] == '"')
            return at + length + 2;
    return quote + strlen(quote);
}

static const char *end_of_name(const char *at)
{
    for (;;) {
        unsigned char byte = (unsigned char)*at;
        if (byte < 0x80 ? !isalnum(byte) && byte != '_' && byte != '$' : typography_at(at) != NULL)
            return at;
        for (at++; byte >= 0xC0 && (*at & 0xC0) == 0x80;)
            at++;
    }
}

static const char *after_breaks(const char *at)
{
    for (const char *before = NULL; at != before;) {
        before = at;
        const Typography *odd = typography_at(at);
        at = odd && odd->is_invisible ? at + strlen(odd->bytes) : after_splice(at);
    }
    return at;
}

// Joins the pieces of a broken name, and returns its new end. A name with more than LONGEST_BREAK
// bytes of breaks is left in pieces.
static const char *rejoin_name(const Lexer *lexer, const char *stop)
{
    char *end = lexer->file + (stop - lexer->file), breaks[LONGEST_BREAK];
    for (;;) {
        const char *piece = after_breaks(end);
        size_t gap = (size_t)(piece - end), length = gap ? (size_t)(end_of_name(piece) - piece) : 0;
        if (!length || gap > sizeof breaks)
            return end;
        memcpy(breaks, end, gap);
        memmove(end, piece, length);
        end += length;
        memcpy(end, breaks, gap);
    }
}

static const char *end_of_number(const char *at)
{
    while (isalnum((unsigned char)*at) || *at == '.' ||
           (*at == '\'' && isalnum((unsigned char)at[1])) ||
           ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])))
        at++;
    return at;
}

static const char *end_of_punctuator(const char *at)
{
    static const char pairs[] = "::-><<>><=>===!=&&||##++--+=-=*=/=";
    if ((*at == '<' || *at == '.') && at[1] == *at && at[2] == *at)
        return at + 3;
    for (const char *pair = pairs; *pair; pair += 2)
        if (at[0] == pair[0] && at[1] == pair[1])
            return at + 2;
    return at + 1;
}

Token lexer_next(Lexer *lexer)
{
    skip_space(lexer);
    const char *at = lexer->next, *end = end_of_name(at);
    Token token = {.start = at, .starts_line = !lexer->is_mid_line};
    if (!*at)
        return token;
    const Typography *odd = typography_at(at);
    if (lexer->is_in_comment) {
        token.kind = TOKEN_CONTINUED_COMMENT;
        end = end_of_line(at + 1 + (at[0] == '\r' && at[1] == '\n'));
        lexer->is_in_comment = false;
    } else if (odd) {
        token.kind = TOKEN_TYPOGRAPHY;
        end = at + strlen(odd->bytes);
    } else if (isdigit((unsigned char)at[*at == '.'])) {
        token.kind = TOKEN_NUMBER;
        end = end_of_number(at);
    } else if (*at == '"' || *at == '\'') {
        token.kind = TOKEN_STRING;
        end = end_of_quoted(at);
    } else if (end == at) {
        token.kind = TOKEN_PUNCTUATOR;
        end = end_of_punctuator(at);
    } else if (*end == '"' && end[-1] == 'R' && end - at <= 3) {
        token.kind = TOKEN_STRING;
        end = end_of_raw_string(end);
    } else {
        token.kind = TOKEN_NAME;
        const char *first_break = end;
        if (lexer->file && (*end == '\\' || *end & 0x80))
            end = rejoin_name(lexer, end);
        token.is_rejoined = end != first_break;
    }
    token.length = (uint32_t)(end - at);
    lexer->next = end;
    lexer->is_mid_line |= !odd;
    return token;
}

Token token_at(const char *text)
{
    return lexer_next(&(Lexer){.next = text});
}

void tokens_add(Arena *arena, TokenList *list, Token token)
{
    if (list->count == 0)
        list_push(arena, list, (Token){.start = token.start});
    list_push(arena, list, token);
}

const Token *tokens_finish(Arena *arena, TokenList *list)
{
    tokens_add(arena, list,
               (Token){.start = list->count ? token_stop(&list->items[list->count - 1]) : ""});
    return list->items + 1;
}

const Token *tokens_of(Arena *arena, const char *text)
{
    Lexer lexer = {.next = text};
    TokenList list = {0};
    for (Token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        tokens_add(arena, &list, token);
    return tokens_finish(arena, &list);
}

bool token_spells(const Token *token, const char *text)
{
    return token->length > 0 && token->start[0] == text[0] &&
           strncmp(token->start, text, token->length) == 0 && !text[token->length];
}

bool tokens_are_alike(const Token *a, const Token *b)
{
    return a->length == b->length && memcmp(a->start, b->start, a->length) == 0;
}

bool token_starts_with(const Token *token, const char *prefix)
{
    return token->length >= strlen(prefix) && string_starts_with(token->start, prefix);
}

bool token_is_capitals(const Token *token)
{
    for (uint32_t i = 0; i < token->length; i++)
        if (islower((unsigned char)token->start[i]))
            return false;
    return token->kind == TOKEN_NAME;
}

bool token_is_among(const Token *token, const char *words)
{
    return slice_is_among(token->start, token->length, words);
}

const char *token_text(Arena *arena, const Token *token)
{
    return string_slice(arena, token->start, token->length);
}

const char *token_stop(const Token *token)
{
    return token->start + token->length;
}

const char *tokens_text(Arena *arena, const Token *first, const Token *end)
{
    Text text = {.arena = arena};
    for (const Token *token = first; token != end && token->kind; token++) {
        if (token != first && token->start != token_stop(token - 1))
            text_add(&text, " ");
        text_append(&text, token->start, token->length);
    }
    return text_string(&text);
}

int token_nesting(const Token *token)
{
    if (token->kind != TOKEN_PUNCTUATOR)
        return 0;
    char byte = *token->start;
    return (byte == '(' || byte == '[' || byte == '{') -
           (byte == ')' || byte == ']' || byte == '}');
}

const Token *token_closer(const Token *opener)
{
    const Token *token = opener;
    for (int depth = token_nesting(token); depth > 0 && token->kind;)
        depth += token_nesting(++token);
    return token;
}

const Token *token_after_group(const Token *token)
{
    const Token *last = token_closer(token);
    return last->kind ? last + 1 : last;
}

const Token *token_find(const Token *token, const char *words)
{
    while (token->kind && token_nesting(token) >= 0 && !token_is_among(token, words))
        token = token_after_group(token);
    return token;
}
