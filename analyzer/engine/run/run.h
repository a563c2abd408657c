// The interpreter's control flow: instructions, blocks, loops and calls, which run each other.
#pragma once

#include "analyzer/engine/models/models.h"

// instruction.c. Adds the states that follow to `next`.
void execute(Point at, const IrInstruction *instruction, StateList *next);

// blocks.c
enum { RETURNED = INT32_MAX }; // also the target of an exception that leaves the function

typedef struct {
    State *state;
    uint32_t target; // a block, or RETURNED
} Edge;

// One run through a loop's body, or a function's.
typedef struct {
    Frame *frame;
    const Loop *loop;
    Symbol *counter;     // NULL unless the iteration is symbolic
    size_t unroll_limit; // a loop with at most this many trips is unrolled
    bool wants_unrolling;
    bool is_first_trip; // the first iteration of an unrolled loop
    size_t records_at_top;
    uint32_t began;          // of the pass that run_loop is given: by the engine's clock
    const State *bound_exit; // the state that left because the counter reached its bound
    const Fact *facts_before, *facts_at_bound;
    StateList repeats; // the states that return to the header
    LIST(Edge) exits;
} Pass;

void run_pass(Pass *pass, StateList entries);

// loop.c. Adds the loop's exits to `outer`, an empty pass over the same loop.
void run_loop(Pass *outer, State *state);

// loop_bounds.c. Tells the pass of a test that decides whether the loop goes on. True if it bounds
// the counter.
bool note_loop_test(Pass *pass, Test *stays);

// entries.c. Adds the path to `next`, split by which entry of a table the expression reads.
void split_on_tables(Point at, const IrExpr *expression, int depth, StateList *next);

// pools.c. After an inlined call that began at `start`: if the callee is an allocator, bounds the
// pointer that it returned on this path.
void note_pool_block(const Invocation *call, State *state, Frame frame, uint32_t start);

// invariant.c. Gives the object of an entry that is a method what every such object is known to
// have.
void assume_class_invariant(State *state, const Class *class, Value object);

// kernel.c. False if the kernel's effect cannot be generalised from one thread.
bool run_kernel(const Invocation *call, Function *kernel);

// call.c
void execute_call(Point at, const IrInstruction *instruction, StateList *next);
StateList run_function(State *state, Frame given);

// launch.c. Adds to the trace, and leaves the path as it is. Returns the state after one thread, or
// NULL if the kernel was not followed.
const State *trace_kernel(const Invocation *call, Function *kernel);

// After the effects of the launch: its arguments have the layouts that it wrote them in.
void keep_kernel_layouts(const Invocation *call, const State *end);
