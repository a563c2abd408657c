// The bytes that an operand touches.
#pragma once

#include "rules/numbers.h"

// `count` blocks, `stride` apart, of `runs` runs, `pitch` apart, of `run` bytes.
typedef struct {
    int64_t start;
    int64_t run;
    int64_t runs, pitch;
    int64_t count, stride; // the stride may be negative
} Footprint;

// An operand's terms, evaluated. All but the first count elements.
typedef struct {
    int64_t element_size, rows, columns, pitch, count, stride;
} Measures;

// False if a number is unknown, or the extent overflows.
bool footprint_from(const Measures *measures, int64_t start, Footprint *footprint);

// From `start`; for an indirect operand, that of one matrix. False if a number is unknown, the
// shape is undescribed, or the extent overflows.
bool operand_footprint(const Operand *operand, const Numbers *call, int64_t start,
                       Footprint *footprint);

bool footprint_is_empty(const Footprint *footprint);
int64_t footprint_lowest(const Footprint *footprint); // the first byte
int64_t footprint_end(const Footprint *footprint);    // one past the last

// These compare elements, not address ranges. Unknown only where an exact answer costs too much.
Answer footprints_overlap(const Footprint *a, const Footprint *b);
Answer footprint_blocks_overlap(const Footprint *footprint);
