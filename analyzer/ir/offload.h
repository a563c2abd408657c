// What OpenACC and OpenMP directives mean, for every front end. A front end parses a directive and
// lowers its operands; this file knows the clauses, and emits the instructions.
#pragma once

#include "analyzer/ir/build.h"

typedef enum {
    OFFLOAD_DATA,    // a region with maps, device addresses or both
    OFFLOAD_COMPUTE, // a region that runs on the device
    OFFLOAD_ENTER,
    OFFLOAD_EXIT,
    OFFLOAD_UPDATE,
    OFFLOAD_DECLARE,
    OFFLOAD_WAIT,    // `acc wait`, `omp taskwait`
    OFFLOAD_SETTING, // `acc set`, `acc shutdown`: another device may be in use afterwards
} OffloadConstruct;

typedef enum {
    WAIT_NONE,
    WAIT_SOME, // for certain queues or tasks, which are not told apart
    WAIT_ALL,
} OffloadWait;

// What a directive's name and clauses say of the directive as a whole.
typedef struct {
    OffloadConstruct construct;
    bool is_openacc;
    IrMapFlags flags; // for each operand
    bool is_async;
    bool is_device_specific; // `device_type` has been read, so later clauses may not apply
    OffloadWait wait;
    const char *unfollowed; // a clause that makes the mapping of each operand unknown, or NULL
    // An unknown clause, or NULL. It may be a macro, and so may name any variable.
    const char *unreadable;
} OffloadDirective;

typedef enum {
    CLAUSE_PLAIN, // its arguments, if any, need not be lowered
    CLAUSE_MAP,
    CLAUSE_USE_DEVICE,
    CLAUSE_CONDITION,
} ClauseRole;

typedef struct {
    ClauseRole role;
    IrMapKind map;
    IrMapFlags flags;
} ClauseMeaning;

enum { LONGEST_DIRECTIVE_NAME = 4 }; // in words: `omp target enter data`

// Starts a directive from its first tokens, of which the first is `acc`, `omp` or `cuf`. Returns
// how many make its name, or 0 if it has no bearing on data.
int offload_read_name(const char *const words[LONGEST_DIRECTIVE_NAME], OffloadDirective *directive);

bool offload_is_region(const OffloadDirective *directive); // it encloses a statement

// Adds one clause to the directive. `modifiers` are the words before the colon in its parentheses.
// The strings must live as long as the IR.
ClauseMeaning offload_add_clause(OffloadDirective *directive, const char *name,
                                 const StringList *modifiers, bool has_arguments);

// The lowering of one directive.
typedef struct {
    OffloadDirective directive;
    const IrExpr *condition;      // of its `if` clause, or NULL
    LIST(IrInstruction) operands; // each with its address, size, map, flags, text and location
    bool follows_async_work;      // the source has an `async` or `nowait` that a wait may be for

    // Where the code of a region begins.
    uint32_t first_block, block_count;
    size_t first_instruction;
} OffloadLowering;

// Adds what a `use_device` operand needs besides its translation, which is the front end's job.
// `is_resident`: it is on the device throughout the program.
void offload_add_use_device(Arena *arena, OffloadLowering *lowering, IrInstruction operand,
                            bool is_resident);

// Emits the directive. For a region, offload_end follows its body.
void offload_begin(IrBuilder *builder, OffloadLowering *lowering);
void offload_end(IrBuilder *builder, const OffloadLowering *lowering);

// A function of the OpenACC or OpenMP runtime that acts as a directive on its first argument.
typedef struct {
    const char *names;
    IrInstructionKind kind;
    IrMapKind map;
    IrMapFlags flags;
    bool has_no_operand; // it affects every mapping
} OffloadRoutine;

// NULL for any other name. A name that ends in `_async` finds the routine without that.
const OffloadRoutine *offload_routine(const char *name);
