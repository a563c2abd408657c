// Evidence of how a program lays out its numbers.
//
// A layout belongs to contents, not to a buffer: copies carry it along, and the next write ends it.
// Contents are shared by all paths and only grow, so a read that comes after a cuBLAS call still
// tells how the program takes that call's result.
#pragma once

#include "analyzer/engine/state/state.h"

typedef struct {
    const Poly *stride; // bytes
    const Poly *count;  // NULL if unknown
} Dimension;

typedef enum {
    PATTERN_FILLED,
    PATTERN_READ,
    PATTERN_DECLARED,
    PATTERN_COPIED,
    PATTERN_EXPECTED, // it is compared with a reference result that has this layout
} PatternOrigin;

// Any pattern can confirm a call's layout, but only PATTERN_TELLS can contradict it. See reading.h.
typedef enum {
    PATTERN_IDLE,
    PATTERN_TELLS,
    // the array is only indexed like another one, which shows nothing of its layout
    PATTERN_MIRRORS,
} PatternWeight;

// One nest of loops, declaration or pitched copy that treats the contents as a matrix.
typedef struct Pattern {
    const Poly *start, *bytes;  // NULL bytes are unknown
    LIST(Dimension) dimensions; // every dimension but the contiguous one
    const Poly *run;            // the length of the contiguous dimension, or NULL
    Location location;
    PatternOrigin origin;
    PatternWeight weight;
} Pattern;

typedef enum {
    CONTENTS_UNKNOWN,
    // filled by one flat loop, so only reads show the layout, and declarations do not
    CONTENTS_FLAT,
    CONTENTS_UNIFORM,  // constant or random: any order will do, unless the result is checked
    CONTENTS_COMPUTED, // by cuBLAS
} ContentsKind;

typedef struct {
    ContentsKind kind;
    DataType element;
    Location location;
    bool is_constant;
    bool is_checked; // a cuBLAS result that the program compares with other numbers
    LIST(Pattern *) patterns;
} Contents;

typedef struct Write {
    const Poly *start, *bytes; // NULL bytes are unknown
    Contents *contents;        // NULL if nothing is known
    const Poly *shift;         // offset in the region = offset in the contents + shift
    Location location;
    size_t depth;
    const struct Write *older;

    // Of a possible write by a function with no body: see layout_note_loan.
    const struct Write *lent;
    RegionList lent_with;
} Write;

// The last write, if it surely covers this offset and has contents; otherwise NULL.
const Write *layout_find(const State *state, Region *region, const Poly *offset);

// True if nothing can have been written to it yet.
bool layout_is_unwritten(const State *state, const Region *region);

// These return the pattern as the contents keep it, or NULL.
Pattern *layout_add_pattern(Engine *engine, const Write *write, Pattern pattern);
Pattern *layout_note_read(Engine *engine, const Write *write, const Poly *offset,
                          const IrType *type, Location location);

void layout_note_store(State *state, Value address, const IrType *type, Value value,
                       Location location);
void layout_note_copy(State *state, Value to, Value from, const Poly *bytes, Location location);

// `runs` runs of `run_bytes` each. The pitches are in bytes.
typedef struct {
    Value to, from;
    const Poly *to_pitch, *from_pitch, *run_bytes, *runs;
    Location location;
} PitchedCopy;

void layout_note_pitched_copy(State *state, const PitchedCopy *copy);

// Begins new contents at the address.
Contents *layout_note_write(State *state, Value address, const Poly *bytes, ContentsKind kind,
                            Location location);
void layout_havoc(State *state, Region *region);

// A function with no body that is given all the matrices of a product is taken for another way to
// compute it, as `my_gemm(m, n, k, a, b, c)` is, and so to leave their layout alone. So each buffer
// remembers its last write before the call, and the buffers that went with it.
const Write *layout_before_loan(const State *state, Region *region, const RegionList *buffers);
void layout_note_loan(State *state, Region *region, const Write *before, RegionList buffers);

// pattern.c. Extracts the strides from an offset such as 4*(i*cols + j). False unless the offset
// traverses a matrix.
bool access_pattern(Engine *engine, const Poly *offset, int64_t element_size, Pattern *pattern);

// The pattern that a declaration shows. False if the array has one dimension.
bool shape_pattern(Engine *engine, Value pointer, Pattern *pattern);
const Poly *shape_bytes(const Shape *shape); // NULL if an extent is unknown
