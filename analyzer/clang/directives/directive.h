// The OpenACC and OpenMP directives that move data or code to the device.
//
// Clang is not asked to understand them: it hides the body of an OpenMP region, and drops operands
// that other compilers accept. Each is rewritten instead as code that names its operands, so that
// clang resolves their macros, names and types:
//
//     #pragma acc data copy(a[0:n])   ->   if (__tidy_directive + 7) {{(void)(a); (void)(0);
//     statement                                (void)(n);}} else statement
//
// and the lowering of that `if` is taken over. The number leads back to the Directive.
#pragma once

#include "analyzer/clang/text/survey.h"

typedef enum {
    CONSTRUCT_DATA,    // a region with maps, device addresses or both
    CONSTRUCT_COMPUTE, // a region that runs on the device
    CONSTRUCT_ENTER,
    CONSTRUCT_EXIT,
    CONSTRUCT_UPDATE,
    CONSTRUCT_DECLARE,
} Construct;

enum { RANK_LIMIT = 4 };

// One `[lower:length]`. What is left out is NULL.
typedef struct {
    const char *lower, *length;
} Section;

typedef struct {
    const char *base;
    Section sections[RANK_LIMIT];
    int rank;
    IrMapKind map;
    bool is_use_device;     // instead of a map
    bool is_surely_present; // by a `declare`, `if_present` or unified memory
} DataOperand;

typedef struct {
    Construct construct;
    LIST(DataOperand) operands;
    const char *condition; // of `if`, or NULL
    bool is_incomplete;    // it has a clause that could not be read
} Directive;

typedef struct {
    Arena *arena;
    LIST(Directive) list;
    Table rewritten; // files
    Table declared;  // names that are on the device throughout the program
    bool has_unified_memory;
} Directives;

// From the tokens after `pragma`. False for a directive that has no bearing on data.
bool directive_read(Arena *arena, const Token *first, Directive *directive);

// Rewrites the directives of the files that have not been through this yet.
void directives_rewrite(Directives *directives, const Survey *survey);
