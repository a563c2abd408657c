// What a read shows of a layout depends on what is done with the number.
//
// Adding up a matrix, comparing it with a constant, or copying it to the same place in another
// gives the same answer in any order. A read counts once its number is printed, is stored
// elsewhere, or meets another that varies with the position.
#pragma once

#include "analyzer/engine/state/layout.h"

// Travels with a number that was read from an array inside a loop.
typedef struct Reading {
    const Poly *index;             // in elements
    const Write *write;            // NULL if nothing is known of the contents
    Pattern *pattern;              // NULL if the loops do not walk it as a matrix
    const struct Reading *partner; // of the same index in another array, added or subtracted
} Reading;

// Notes the read, and returns the value with its Reading.
Value reading_begin(State *state, Value address, const IrType *type, Value value,
                    Location location);

// Two numbers meet in an operator or comparison. Returns the result with what is left of them.
Value reading_combine(Engine *engine, Value a, Value b, Value result);

// The same for `+` and `-`. To add up such results is to compare two sums, not their elements.
Value reading_add(Engine *engine, Value a, Value b, Value result);

// The number leaves the program.
void reading_confirm(Value value);

// The number is stored at this index of an array. True if that is where it was read in another.
bool reading_is_copied(Value value, const Poly *index);

bool value_varies(Value value);
