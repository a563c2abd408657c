// Raw tokens of C, C++ and CUDA, for what must be known before or without a parse.
#pragma once

#include "common/list.h"
#include "common/text.h"

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_STRING, // or a character
    TOKEN_PUNCTUATOR,
    TOKEN_TYPOGRAPHY, // a no-break space, curly quote or the like, which a web page put there
    TOKEN_CONTINUED_COMMENT, // the lines that a backslash joins to a `//` comment in a file
} TokenKind;

// Tokens come in arrays with a TOKEN_END before the first and after the last, so that any real
// token's neighbours can be looked at.
typedef struct {
    const char *start;
    uint32_t length;
    uint32_t section; // how many preprocessor lines start before it
    TokenKind kind;
    bool starts_line;
    bool is_rejoined; // a name whose pieces were moved together: see lexer_next
} Token;

typedef LIST(Token) TokenList;

typedef struct {
    const char *next; // in text that ends with a NUL
    char *file; // the start of the text if it is a whole file, which may be changed; else NULL
    bool is_mid_line, is_in_comment;
} Lexer;

// In a file, a name that a backslash or an invisible character breaks in two is joined in place, by
// moving the break to the end of the name. All other text keeps its offset.
Token lexer_next(Lexer *lexer);

// The first token of the text, after any blanks and comments.
Token token_at(const char *text);

// The ASCII character that a TOKEN_TYPOGRAPHY stands for: a space, a quote or a minus sign.
const char *token_plain_form(const Token *token);

// These build an array with a TOKEN_END at each end. tokens_finish returns its first real token.
void tokens_add(Arena *arena, TokenList *list, Token token);
const Token *tokens_finish(Arena *arena, TokenList *list);

const Token *tokens_of(Arena *arena, const char *text);

bool token_spells(const Token *token, const char *text);
bool tokens_are_alike(const Token *a, const Token *b); // they have the same spelling
bool token_starts_with(const Token *token, const char *prefix);
bool token_is_capitals(const Token *token); // a name with no lower-case letter, as in CHECK

// As word_is_among: `token_is_among(token, "if elif ifdef")`.
bool token_is_among(const Token *token, const char *words);

const char *token_text(Arena *arena, const Token *token);
const char *token_stop(const Token *token);

// The tokens from `first` up to `end` as one line of text. A NULL `end` takes all the rest.
const char *tokens_text(Arena *arena, const Token *first, const Token *end);

int token_nesting(const Token *token); // 1 for an opening bracket, -1 for a closing one

// The bracket that closes `opener`, and the token after that. A token that opens nothing is its own
// closer. Neither goes past TOKEN_END.
const Token *token_closer(const Token *opener);
const Token *token_after_group(const Token *token);

// The first of `words` outside brackets, or else the closer of the bracket that `token` is in.
const Token *token_find(const Token *token, const char *words);
