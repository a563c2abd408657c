// Which functions are run as entries, and in what order.
#pragma once

#include "analyzer/engine/state/engine.h"

// Earlier entries that are much like one, and are run before it. NULL where there are fewer.
typedef struct {
    const struct FunctionPlan *first, *second;
} Precedents;

typedef struct FunctionPlan {
    Function *function;
    // Each unit that includes a header has a copy of its functions, and only the first copy is run.
    // This points to that copy's plan; NULL if the function is not an entry.
    struct FunctionPlan *original;
    Precedents instances; // of the same template
    Precedents siblings;  // outermost functions that lead to cuBLAS through the same callees
    size_t distance;      // how many calls lie between it and the nearest routine with operands
    size_t waves;         // how many waves it takes to run it and its callees
    size_t links;         // the length of the chain of small wrappers that ends with it
    bool has_root;        // an outermost function other than itself leads to it
    bool is_called;       // it, or a copy of it, has a root
    bool is_run_alone;    // it is run without inlining the chain of wrappers below it

    // What running the entries has shown.
    InlineAdvice advice;
    bool is_fruitless;                // as in EntryReport
    const struct EntryReport *report; // of an entry

    // Some call of it was not followed, so it stands as an outermost function for that call.
    bool is_hidden;
    const char *hidden_by; // the gap; NULL if the caller is merely outside the run
} FunctionPlan;

// One for each function, by Function.order. An entry's `waves` is one more than the wave that it is
// in.
FunctionPlan *plan_functions(Arena *arena, const Program *program);

// An entry fares much as its precedents did, so it is not run if they were fruitless. Gives one of
// them in that case, and else NULL.
const FunctionPlan *plan_fruitless_precedent(const FunctionPlan *plan);
