// The program's own reference for a call's result: sampled elements, and the value expected for
// each.
#pragma once

#include "analyzer/obligations/call.h"
#include "analyzer/obligations/elements/evaluator.h"

typedef enum {
    REFERENCE_COMPARED,  // the program compares the two
    REFERENCE_IF_ARM,    // the other arm of an `if` writes the same array
    REFERENCE_BUILD_ARM, // so does a BLAS call in the other arm of an #if
} ReferenceKind;

// Two numbers that the program takes to be the same, in every iteration of some loops.
typedef struct {
    ReferenceKind kind;
    LIST(Comparison *) comparisons; // several if their loop was unrolled
    bool is_of_a_kernel;            // the other arm launches one
    const Fact *other_path;         // on which the second side is computed, if not the first's
} Pairing;

typedef LIST(Pairing) PairingList;

typedef struct {
    Iteration at;
    const TraceExpr *result;
    double expected;
} Sample;

typedef struct {
    Evaluator evaluator; // of the results
    LIST(Sample) samples;
    double magnitude; // of the largest that is expected
    Location source;  // of the reference's arithmetic; may have no file
    bool has_arithmetic;
    bool has_open_scalar;    // either side has one from outside
    size_t first_difference; // samples.count if the call agrees
} Reference;

// pairings.c
PairingList pairings_of(Call *call);

// Which of the open sizes differ from each other in a sample.
typedef enum { NO_SIZES_DIFFER, INPUT_SIZES_DIFFER, ALL_SIZES_DIFFER } SizeVariety;

// sizes.c. Values under which the call's path and `also` hold; NULL if
// none is found.
const Model *choose_sizes(const Call *call, const Fact *also, SizeVariety variety);

// reference.c. NULL if the pairing is not of this call's result, or cannot be worked out.
Reference *reference_sample(Call *call, const Pairing *pairing, SizeVariety variety);

// One result, with other arguments for the call.
double reference_try(Reference *reference, Variation trial, size_t sample);

// Whether those arguments give all that is expected.
bool reference_is_met(Reference *reference, Variation trial);
