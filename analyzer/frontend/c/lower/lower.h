// From a parsed translation unit to the IR, for C, C++ and CUDA.
#pragma once

#include "analyzer/ir/build.h"

#include <clang-c/Index.h>

// A function with such a name only names instantiations of templates, and is no caller of them.
#define TRIAL_PREFIX "__tidy_trial_"

// The lowering of one function.
typedef struct Lowerer Lowerer;

// Lets directives take over statements. Embed it first in a struct to give the hook a state. A
// function's body is a statement, and so is an expression that stands as one.
typedef struct StatementHooks {
    // True if the hook has lowered the statement itself.
    bool (*before)(struct StatementHooks *, Lowerer *, CXCursor statement);
} StatementHooks;

// The files that may be in a precompiled header.
typedef struct {
    StringList on_disk;
    const Table *built_in; // each text, by its path
} LibraryFiles;

// Adds the functions and globals outside system headers to `ir`, whose path must be set. A
// function that holds an error among the diagnostics is damaged, unless the error's line is a
// #pragma. `hooks` may be NULL.
void lower_unit(Arena *arena, CXTranslationUnit source, LibraryFiles libraries,
                StatementHooks *hooks, IrUnit *ir);

// The functions below are for the hooks to call.

IrBuilder *lower_builder(Lowerer *l);
Location lower_location(Lowerer *l, CXCursor cursor);
const IrType *lower_type(Lowerer *l, CXType type);

void lower_statement(Lowerer *l, CXCursor statement);
const IrExpr *lower_value(Lowerer *l, CXCursor expression); // an array gives its address
const IrExpr *lower_address(Lowerer *l, CXCursor expression);

// The address of the local, parameter, member of `this` or global that the name means here, with
// references followed. NULL if there is none.
const IrExpr *lower_find_name(Lowerer *l, const char *name);

// Until the matching end, reading the pointer at `address` (or the array there, or taking the
// address of a scalar there) gives IR_DEVICE_ADDRESS. `address` is that of a variable or of a
// field, from lower_address or lower_find_name.
void lower_begin_use_device(Lowerer *l, const IrExpr *address);
void lower_end_use_device(Lowerer *l, size_t count); // the last `count` that began

// These emit IR_ENTER_DEVICE and IR_LEAVE_DEVICE, and mark the calls between as is_on_device. They
// nest: only the outermost pair emits.
void lower_enter_device(Lowerer *l);
void lower_leave_device(Lowerer *l);
