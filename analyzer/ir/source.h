// What a front end is given, and what it gives back.
#pragma once

#include "analyzer/ir/ir.h"
#include "common/source/flags.h"
#include "common/source/language.h"
#include "common/unsaved.h"

typedef struct {
    const char *path;
    Language language;
    CompileFlags flags;
    bool may_assume_macros;     // false where a compile database says what is defined
    StringList assumed_macros;  // guards of cuBLAS code in the program's other files, to define
    LocationList untried_calls; // in templates that no unit instantiates, which are to be tried
    const char *cache_folder;   // for precompiled headers; NULL if there is no cache
    // Other sources use half-precision types, so a precompiled header without them would save
    // nothing.
    bool shares_narrow_floats;
    // The functions of its headers that lead to cuBLAS, and so matter though it does not call them.
    // NULL if any function may.
    const StringList *wanted_functions;
    // editor buffers, passed on because the front end's module has its own copy of common/; or NULL
    const UnsavedFiles *unsaved;
} Source;

typedef struct {
    IrUnit *unit; // NULL if the file could not be read at all
    const char *error;
    StringList files_read;

    // The cached unit stays valid while each of these paths has the same contents, the same
    // directory listing, or stays absent. Empty if the dependencies are unknown; the unit is then
    // not cached.
    StringList paths_consulted;

    // Set by ir_decode: the first so many bytes hold all that the analysis of a function reads.
    size_t code_size;
} Lowered;
