// The units of a source tree, linked: who calls whom, and what each function may do.
#pragma once

#include "analyzer/ir/ir.h"
#include "analyzer/program/flow.h"
#include "common/table.h"
#include "rules/contract.h"

typedef struct Function Function;
typedef LIST(Function *) FunctionList;

typedef struct {
    uint64_t low, high;
} Digest; // see digest.h

typedef struct {
    const IrVariable *ir; // its definition, if there is one
    const IrUnit *unit;   // that `ir` is in
    Function *initialiser;
    FunctionList writers; // the functions that store to it or give its address away
    Digest digest;
    bool is_constant;      // it always holds what its initialiser put there
    uint32_t visit, place; // scratch fields of program_reach
} Global;

struct Function {
    const IrFunction *ir;
    const IrUnit *unit;
    uint32_t position; // among the unit's functions and initialisers
    FunctionList callees;
    FunctionList named;     // those whose address it takes
    FunctionList overrides; // those among them that its virtual calls may lead to
    FunctionList callers;   // those that call or name it
    FunctionList readers;   // of an initialiser: the other functions that use its global
    LIST(Global *) globals;
    Flow *flow;              // computed on first use
    struct Effects *effects; // computed on first use
    Digest digest;           // computed on first use
    uint32_t order;          // its place in Program.functions
    bool is_initialiser;     // of a global
    bool never_returns; // by its declaration; it is seldom inlined, so costs its callers nothing
    bool is_exported;   // Python may call it
    bool names_a_deallocator; // it takes the address of one, such as `free`
    bool calls_cublas;        // it calls any cuBLAS routine directly, even cublasCreate
    uint32_t visit, place;    // scratch fields of program_reach

    // These include the function's transitive callees.
    size_t cost; // in instructions
    bool reaches_cublas;
    bool allocates;            // it allocates memory, frees device memory or calls cuBLAS
    bool names_cublas;         // it takes the address of a function that reaches cuBLAS
    bool calls_pointers;       // virtual calls count too
    bool calls_plain_pointers; // which may lead to any function whose address is taken
};

// What a call resolves to: a routine, a body, or neither.
typedef struct {
    const Routine *routine;
    Function *function;
} Callee;

typedef struct {
    const IrInstruction *instruction;
    const Routine *routine;
    const Function *function;
} CallSite;

// A cuBLAS routine whose address is taken.
typedef struct {
    Location location;
    const Routine *routine;
    const Function *function;
} RoutineAddress;

typedef struct {
    Arena *arena;
    FunctionList functions; // callees before their callers
    LIST(CallSite) cublas_calls;
    LIST(CallSite) indirect_calls; // through pointers that may be to cuBLAS; they have no routine
    LIST(RoutineAddress) routine_addresses;
    FunctionList start_up;         // what runs before `main`: initialisers, and functions marked so
    Table definitions, overriders; // by key
    Table global_definitions;      // by key
    Table globals, callees;        // by the address of the IrVariable, IrCall or IrExpr
    uint32_t visits;
} Program;

Program *program_link(Arena *arena, const IrUnit *const *units, size_t count);

Callee program_callee(const Program *program, const IrCall *call);
Function *program_function_at(const Program *program, const IrExpr *reference);
Global *program_global(const Program *program, const IrVariable *variable);
FunctionList program_overriders(const Program *program, Arena *arena, const char *key);
const Flow *function_flow(Program *program, Function *function);

// Whether it is short enough to inline although it does not lead to cuBLAS.
bool function_is_cheap(const Function *function);
