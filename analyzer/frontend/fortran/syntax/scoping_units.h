// Sorts a file's statements into Fortran's scoping units (modules, procedures, types and blocks),
// without parsing them.
#pragma once

#include "analyzer/frontend/fortran/text/token.h"

typedef enum {
    SCOPE_FILE,
    SCOPE_MODULE, // also a submodule or `block data`
    SCOPE_PROGRAM,
    SCOPE_PROCEDURE,
    SCOPE_INTERFACE, // its children are interface bodies; with a name, it is generic
    SCOPE_TYPE,
    SCOPE_BLOCK,
} ScopingUnitKind;

typedef struct ScopingUnit {
    ScopingUnitKind kind;
    const FortranToken *header; // the statement that opens it; NULL if there is none
    const FortranToken *name;   // or NULL
    size_t source;              // the index of its file
    int depth;
    struct ScopingUnit *parent;
    LIST(struct ScopingUnit *) children;
    StatementList declarations;
    StatementList body; // a `block`'s statements are in the body of its procedure
    bool has_contains;
    bool is_closed; // its `end` was seen

    struct Declarations *declared; // see meaning/symbols.h
    bool is_selected;              // for lowering
    bool reaches_cublas;
} ScopingUnit;

// Returns the file itself, whose children are its program units.
ScopingUnit *scoping_units_of(Arena *arena, const StatementList *statements, size_t source);

// The name of a scope, or "" if it has none.
const char *scope_name(const ScopingUnit *scope);

// Whether it is a program, or a procedure with a body rather than an interface.
bool scope_is_executable(const ScopingUnit *scope);

bool body_mentions(const ScopingUnit *scope, const char *words, bool in_directives_only);

// Skips the `outer:` of `outer: do i = 1, n`.
const FortranToken *skip_construct_name(const FortranToken *first);
