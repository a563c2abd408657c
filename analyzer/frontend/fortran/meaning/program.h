// All the Fortran of a source tree, and what is known of it without reading any declaration.
#pragma once

#include "analyzer/frontend/fortran/syntax/scoping_units.h"
#include "analyzer/ir/source.h"
#include "rules/contract.h"

typedef LIST(ScopingUnit *) ScopingUnitList;

typedef struct {
    const Source *given;
    IrUnit *unit;  // NULL if the file could not be read
    Table globals; // of the unit, by key
} FortranSource;

// What the sources do to arrays of one name, in any scope. It is found before names are resolved.
typedef struct {
    bool is_allocated;     // by an `allocate` statement that gives its shape
    bool has_other_bounds; // its lower bounds may be other than 1
} ArrayUsage;

typedef struct {
    Arena *arena;
    Corpus *corpus;
    FortranSource *sources;
    ScopingUnitList procedures; // every executable scope
    Table modules;              // ScopingUnitList by name
    Table externals;            // the same, of procedures outside modules or in submodules
    Table bindings;        // the same, of the types that have a type-bound procedure of the name
    Table other_names;     // StringList by a procedure's name: its renames and generic names
    Table array_usage;     // ArrayUsage by name
    Table routines;        // Routine by its symbol or spelling, in lower case and without `_`
    StringList blas_names; // other names for cuBLAS routines, and for C code that may wrap them
    const IrType *number_types[DATA_TYPE_COUNT]; // made when first needed
    int depth;                                   // of the look-ups and evaluations under way
} FortranProgram;

FortranProgram program_make(Corpus *corpus, size_t source_count);
void program_add(FortranProgram *program, ScopingUnit *scope);

// The scope of that name in `table`. A tree may hold several programs, so of several it takes the
// one in the folder nearest to `from`. NULL if there is none, or a tie.
ScopingUnit *program_find(const FortranProgram *program, const Table *table, const char *name,
                          const ScopingUnit *from);

ArrayUsage *program_array_usage(FortranProgram *program, const char *name); // never NULL

// The routine for a name such as `cublasdgemm`, `cublas_dgemm` or `cublasdgemm_v2`, or NULL.
const Routine *program_routine(const FortranProgram *program, const char *name);

// The legacy routine for a BLAS name such as `dgemm`, or NULL.
const Routine *program_blas_routine(const FortranProgram *program, const char *name);

// The C name in `bind(c, name=...)` of a procedure's header; NULL without `bind`.
const char *bound_name(const ScopingUnit *procedure);

// Sets `reaches_cublas` in each procedure that calls cuBLAS, and in its callers.
void find_cublas_users(FortranProgram *program);
