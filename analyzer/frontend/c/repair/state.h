// What the repairs share.
#pragma once

#include "analyzer/frontend/c/repair/repair.h"
#include "analyzer/frontend/c/text/outline.h"

typedef struct {
    const char *message;
    const char *name;  // the first that the message quotes, or ""
    const char *scope; // the second, or ""
    SourceFile *file;  // NULL outside the project
    const char *place; // in the file's text
    const Item *item;  // NULL on a preprocessor line, like `token`
    const Token *token;
} ParseError;

typedef LIST(ParseError) ParseErrorList;

// A name in compiled code or in a macro's body.
typedef struct {
    const Token *token;
    const Token *callee; // of the innermost call around it, or NULL
    int argument;        // of that call, from 0
} TokenUse;

typedef LIST(TokenUse) TokenUseList;

struct Repairs {
    Arena *arena;
    Parser *parser;
    bool has_changed;

    Table outlines; // by path
    Table uses;     // by name; made when first needed

    // The parts of the header of guesses.
    StringList declarations, members, methods, macros; // the methods are among the members
    StringList assertions;    // the names of the macros among them that can end a path
    Table guessed;            // by qualified name
    Table files_with_errors;  // by path
    Table damaging;           // the guessed names that may hide what code does
    Table unknown_macros;     // the undeclared names in capitals that are used as statements
    Table last_lost_includes; // by path: the file's last ControlLine that includes a missing file
    bool has_guessed_base;    // a class may derive from a guessed type
    int wrappers;             // how many have been made, to name the next
};

const Outline *repairs_outline(Repairs *repairs, const SourceFile *file);
TokenUseList repairs_uses(Repairs *repairs, const char *name);
ParseErrorList repairs_errors(Repairs *repairs);

bool error_says(const ParseError *error, const char *start);
bool error_is_undeclared_name(const ParseError *error); // unqualified

void repairs_change(Repairs *repairs, SourceFile *file, const char *start, const char *end,
                    const char *text);
void repairs_imply_header(Repairs *repairs, const char *header); // which may be NULL

// Adds `text` to one of the parts of the guesses, unless `name` has been guessed already.
bool repairs_guess(Repairs *repairs, StringList *part, const char *name, const char *text);
void repairs_mark_damaging(Repairs *repairs, const char *name);

// The repairs, in the order tried. Errors cascade, so a later one runs only if those before it
// have changed nothing.
void repair_missing_header(Repairs *repairs, const ParseError *error);
void repair_circular_hip_macros(Repairs *repairs, const ParseError *error);
void repair_missing_include(Repairs *repairs, const ParseError *error);
void repair_fragment(Repairs *repairs, const ParseError *error);
void guess_export_macro(Repairs *repairs, const ParseError *error);
void guess_macro(Repairs *repairs, const ParseError *error);
void guess_type(Repairs *repairs, const ParseError *error);
// A guessed template takes only types, so a number among its arguments becomes one.
void repair_template_argument(Repairs *repairs, const ParseError *error);
void guess_value(Repairs *repairs, const ParseError *error);

// A guess that cannot be the result of a cascade need not wait for the next parse.
void guess_plain_value(Repairs *repairs, const ParseError *error);

// Declarations of the methods that the code calls on anything, for the guessed types to have.
// Clang would tell which are needed only in another parse.
StringList foresee_methods(Repairs *repairs);
bool calls_guessed_method(const IrFunction *function);

void foresee_assert(Repairs *repairs);
void repair_lost_includes(Repairs *repairs);
void repairs_add_gaps(Repairs *repairs, IrUnit *unit);
void stub_unknown_headers(Repairs *repairs);
void wrap_methods_of_unknown_class(Repairs *repairs, const char *class_name);
