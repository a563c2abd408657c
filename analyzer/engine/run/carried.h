// Loop invariants: what a loop carries from one iteration to the next.
#pragma once

#include "analyzer/engine/run/run.h"
#include "analyzer/engine/state/initialised.h"

typedef enum {
    CARRY_STEPPED, // a scalar that grows by `step`
    CARRY_SCALAR,  // one that changes in some other way
    CARRY_CELLS,   // an array or record whose values change
    CARRY_NUMBERS, // a region whose tracked values do not change
} CarryKind;

typedef enum { SIGN_ANY, SIGN_NATURAL, SIGN_POSITIVE } Sign;

typedef struct {
    Region *region;
    CarryKind kind;
    const IrType *type; // of a scalar
    const Poly *step;
    TraceExpr *expr; // of a scalar that does not step, at the top of an iteration
    int steps_tried;
    RegionList targets; // of a pointer that does not step: what iterations have pointed it at
    Fill fill;          // what cells that change are taken to hold
    bool changes_life, changes_mapping;
    Sign sign;       // of an integer: the strongest sign that is invariant so far
    bool is_written; // the loop writes it, so only the first iteration can find it unwritten
    const ChangedFields *changed_fields;
    bool ends_layout; // the loop overwrites it, so its layout is unknown to cuBLAS calls there
} Carried;

typedef struct {
    State *before;
    Frame *frame;
    Location location;
    Symbol *counter;
    uint32_t start; // of the loop, by the engine's clock
    LIST(Carried) carried;
    bool ends_a_life;
    const PendingAccess *pending; // the stream accesses pending at the top of any iteration
    int pending_changes;
    bool has_tried_range;
    bool may_wrap;              // an unsigned number that falls with the counter may go below zero
    const Poly *last_iteration; // a guess, which the next pass must confirm; or NULL
    const Poly *iterations;     // those that were finished, at an exit other than the bound
    const Choice *has_options;  // made when first needed
} Carry;

// Of a scalar.
Value carried_read(State *state, const Carried *carried);
void carried_write(State *state, const Carried *carried, Value value);

// Starts with the variables that the loop assigns, and a guess at each one's step. `began` is the
// time before any iterations that were unrolled.
Carry carry_guess(State *before, Frame *frame, const Loop *loop, uint32_t began);

bool carry_is_made_in_the_loop(const Carry *carry, Region *region);

// An inner loop is analysed again in each pass over its outer loops. Once the run is costly, it
// starts from its previous invariant, and so converges in one pass rather than several.
void carry_remember(const Carry *carry, const Loop *loop);
void carry_recall(Carry *carry, const Loop *loop);

// The state at the top of iteration `counter`.
State *carry_enter(Carry *carry);

// Checks that the invariant is inductive, by comparing the end of an iteration with its top. If
// not, weakens it for the next pass and returns false.
bool carry_holds(Carry *carry, State *top, State *end, bool calls_cublas);

// How many known pointers, and settings of handles, the invariant makes unknown.
size_t carry_lost_pointers(const Carry *carry);

// Whether the iteration made a handle or CUDA memory for a pointer that is null before the loop, as
// on first use. Or whether it set a scalar that was 0, as beta is for the first term of a sum.
bool carry_sets_up(const Carry *carry, State *end);

// Whether the loop moves a pointer on from a record that the program is seen to make.
bool carry_walks_a_list(const Carry *carry);

// Whether the loop multiplies a known number by another, as in `n *= 2`.
bool carry_multiplies(const Carry *carry, State *top, State *end);

// renewal.c. Where the iteration has replaced blocks by new ones just like them, gives those the
// regions of the old.
void carry_renew(const Carry *carry, const State *top, State *end);

// tables.c. Generalises stores such as `table[i] = p` to every iteration of a loop that ran to its
// bound. False, with `result` unchanged, if the iteration changed the table in any other way.
bool carry_spread(Carry *carry, const Carried *carried, const State *top, State *end, State *exit,
                  Object *result);

// after_loop.c. Applies the effects of the iterations to a state that leaves the loop.
// `is_complete` means that the counter reached its bound.
void carry_leave(Carry *carry, State *top, State *end, State *exit, bool is_complete);
