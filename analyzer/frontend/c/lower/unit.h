// The state for lowering one translation unit: its files, functions and globals.
#pragma once

#include "analyzer/frontend/c/lower/cursor.h"
#include "analyzer/frontend/c/lower/lower.h"
#include "analyzer/frontend/c/lower/scan.h"
#include "common/source_text.h"
#include "common/text.h"
#include "rules/contract.h"

typedef struct {
    const char *path;
    const char *bytes; // as clang read them, followed by a NUL
    size_t size;
    LIST(uint32_t) errors;   // offsets, in order
    const SourceText *lines; // filled on demand
} FileText;

// A function as its callers see it.
typedef struct {
    CXCursor declaration;
    const char *name; // qualified
    const char *simple_name;
    const char *key;
    const Routine *routine; // if it is one of cuBLAS
    bool is_library;
    bool has_this;
    bool never_returns;
    bool is_noexcept;
    bool may_throw;     // if it has no body to follow
    bool is_undeclared; // C code calls it without a declaration, so it may really be a macro
    bool is_queued;     // queued or lowered
} FunctionSymbol;

typedef struct {
    IrVariable *variable;
    CXCursor definition;
} GlobalDefinition;

typedef struct {
    Arena *arena;   // for the IR
    Arena *scratch; // freed when the unit has been lowered
    CXTranslationUnit source;
    LibraryFiles libraries;
    StatementHooks *hooks;
    IrUnit *ir;
    bool is_cxx;

    Table files, types, keys, globals_by_name, instantiated_bodies;
    CursorMap records, callees, globals, constants;
    LIST(FunctionSymbol *) queued_functions;
    LIST(GlobalDefinition) queued_initialisers;
    CursorList patterns;        // definitions of templates
    CursorMap escaped_patterns; // generic lambdas that a library may instantiate
} Unit;

// source.c
void note_errors(Unit *unit);
Location location_at(Unit *unit, CXSourceLocation where, const FileText **file);
Location extent_of(Unit *unit, CXCursor cursor, const FileText **file); // with macros unexpanded
const char *spelled_at(Unit *unit, CXSourceLocation where, const FileText **file); // never NULL
const char *spelled_text(Lowerer *l,
                         CXCursor cursor); // from its first token, in a macro's body too
bool has_error(const FileText *file, uint32_t from, uint32_t to);

// symbols.c
FunctionSymbol *callee_of(Unit *unit, CXCursor declaration);
void queue_function(Unit *unit, FunctionSymbol *callee);
const IrExpr *function_address(Lowerer *l, FunctionSymbol *callee);
IrVariable *global_of(Unit *unit, CXCursor declaration);
bool has_attribute(Unit *unit, CXCursor declaration, const char *name);
bool is_initialised_on_first_use(Unit *unit, CXCursor variable);

// unit.c
void collect_definitions(Unit *unit, CXCursor declaration);
