// Sorts a file's statements into scopes, without reading what they say.
#pragma once

#include "analyzer/fortran/text/token.h"

typedef enum {
    SCOPE_FILE,
    SCOPE_MODULE, // also a submodule or `block data`
    SCOPE_PROGRAM,
    SCOPE_PROCEDURE,
    SCOPE_INTERFACE, // its children are interface bodies; with a name, it is generic
    SCOPE_TYPE,
    SCOPE_BLOCK,
} ScopeKind;

typedef struct Scope {
    ScopeKind kind;
    const Token *header; // the statement that opens it; NULL if there is none
    const Token *name;   // or NULL
    size_t source;       // the index of its file
    struct Scope *parent;
    LIST(struct Scope *) children;
    StatementList declarations;
    StatementList body; // that of a block is in its procedure's
    bool has_contains;
    bool is_closed;

    struct Declarations *declared; // see meaning/symbols.h
    bool is_selected;              // for lowering
    bool reaches_cublas;
} Scope;

Scope *outline_file(Arena *arena, const StatementList *statements, size_t source);

// The name of a scope, or "" if it has none.
const char *scope_name(const Scope *scope);

// Whether it is a program, or a procedure with a body rather than an interface.
bool scope_is_executable(const Scope *scope);

// What follows `name:`, or the statement itself.
const Token *skip_construct_name(const Token *first);
