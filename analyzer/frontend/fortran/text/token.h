// Statements as tokens: all that is kept of a file until something needs its meaning.
#pragma once

#include "analyzer/frontend/fortran/text/corpus.h"
#include "common/text.h"

#include <string.h>

typedef enum {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_INTEGER,
    TOKEN_REAL,
    TOKEN_STRING,
    TOKEN_SYMBOL,
} FortranTokenKind;

typedef struct {
    // In lower case, with `.eq.` spelled `==`. A string is one quote, then its contents.
    const char *text;
    Position position; // a token from a macro's body has the position of the macro's use
    uint16_t length;
    uint8_t kind; // a FortranTokenKind
    bool in_macro;
} FortranToken;

typedef enum {
    STATEMENT_FORTRAN,
    STATEMENT_OPENACC,
    STATEMENT_OPENMP,
    STATEMENT_CUF,
    STATEMENT_MISSING_INCLUDE, // its one token is the file's name, as a string
} StatementKind;

typedef struct {
    const FortranToken *tokens; // there is a TOKEN_END before them, and one after
    StatementKind kind;
    uint32_t label;
    struct ScopingUnit *scope; // the innermost around it; set by scoping_units_of
} Statement;

typedef LIST(Statement) StatementList;

// A character of a statement whose lines have been joined, and the source that it stands for.
typedef struct {
    Position position;
    uint16_t length;
    char value;
    bool in_macro;
} JoinedCharacter;

typedef LIST(JoinedCharacter) Characters;

typedef struct {
    Corpus *corpus;
    LIST(FortranToken) tokens;
    LIST(char) spelling;
} FortranLexer;

// Appends the statements of one joined line, which `;` separates.
void lex_line(FortranLexer *lexer, const Characters *line, StatementKind kind,
              StatementList *statements);

static inline bool token_is(const FortranToken *token, const char *text)
{
    return token->text[0] == text[0] && strcmp(token->text, text) == 0;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c | ' ') >= 'a' && (c | ' ') <= 'z';
}

static inline bool is_word_character(char c)
{
    return is_letter(c) || is_digit(c) || c == '_' || c == '$';
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\f';
}
