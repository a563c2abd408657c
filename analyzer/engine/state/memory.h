// Loads and stores. Pointers and scalars are kept in cells; for a large array of numbers only the
// layout is kept (layout.h). Each field is a region of its own, and a copy is one cell that refers
// to a snapshot of its source.
#pragma once

#include "analyzer/engine/state/havoc.h"

Value memory_load(State *state, Value address, const IrType *type);

// Where an unknown symbol was read.
typedef struct LoadedFrom {
    Region *region;
    const Poly *offset;
    const IrType *type;
} LoadedFrom;

// Loads an integer or a pointer from a snapshot, and changes no state. `binding` may be NULL.
Value memory_peek(const State *state, const Memory *memory, const struct LoopBinding *binding,
                  Value address, const IrType *type);

// A test that tells which entry of a loop's table the address is in, such as whether it is the one
// that was appended after the loop. Its polynomial is NULL if there is no such doubt.
Test memory_question(const State *state, Value address);
enum { MAX_QUESTIONS = 3 }; // that are asked of one expression

void memory_store(State *state, Value address, Value value, int64_t bytes);
void memory_copy(State *state, Value to, Value from, const Poly *bytes);

// If the field's record was copied from another, gives the source field as a VALUE_COPY; if not,
// gives no value. False if that cannot be told.
bool memory_find_source(const State *state, const Memory *memory, Region *field, Value *source);

// Gives a region, fields and all, one value throughout.
void memory_fill(State *state, Region *region, Fill fill);

// A store to `a[i].x` may be one to any `a[j].x`, and a store to a part changes the whole.
void memory_havoc_overlapping(State *state, Region *field);

// Names a symbol or an allocation, for messages, after the first variable that holds it.
void memory_name_value(State *state, Value address, Value value);

// Makes the region's values unknown, after a write of untracked numbers at an unknown offset.
void memory_havoc_values(State *state, Region *region);

// Whether the variable or field at the address is sure to have no value yet.
bool memory_is_unset(const State *state, Value address);

// True if the region holds a pointer or number that is being followed.
bool memory_holds_values(const State *state, const Region *region);
