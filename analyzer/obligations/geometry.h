// Whether a call's shapes fit its buffers and their layouts. This finds the broken limits; the
// checks decide which mistake explains them.
#pragma once

#include "analyzer/obligations/ruling.h"

typedef enum {
    LIMIT_LD,      // the ld covers the rows
    LIMIT_END,     // the operand ends inside its buffer
    LIMIT_START,   // the operand starts inside its buffer
    LIMIT_SPACING, // the outputs of a batch do not overlap
    LIMIT_PITCH,   // the ld is a stride that the program uses too
} LimitKind;

typedef struct {
    LimitKind kind;
    const Use *use;
    const Poly *margin;     // NULL for a pitch
    const Fact *facts;      // the facts under which the margin is decided
    const Pattern *pattern; // the pattern that contradicts a pitch
    Ruling ruling;
} Limit;

typedef struct Geometry {
    LIST(Limit) limits;
    const Limit *broken;     // the first that is faulty, or NULL
    bool has_widths_as_lds;  // every ld is the column count, as for row-major data
    Ruling ruling_on_widths; // faulty if has_widths_as_lds is a finding by itself
} Geometry;

const Geometry *geometry_of(Call *call);

// The first faulty limit of the kind, on the operand if that is not NO_PARAM.
const Limit *geometry_fault(const Geometry *geometry, LimitKind kind, ParamIndex operand);

// The bytes from the use's pointer to the end of its last block.
const Poly *use_reach(const Call *call, const Use *use);

// Whether they are two sizes from outside, which nothing that was not followed may keep equal.
bool are_free_sizes(const Poly *a, const Poly *b);

// pitch.c
bool find_pitch_conflict(Call *call, const Use *use, Limit *limit);
const Pattern *telling_pattern(const Use *use); // the first that can contradict the call
bool goes_element_by_element(Call *call, const Use *use);
bool pitch_is_confirmed(const Use *use);
bool pitch_should_be_rows(const Use *use); // the program's stride equals the operand's rows
bool pitch_is_transposed(const Use *use);  // the program's stride equals its columns
