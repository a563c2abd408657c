// What a routine computes, in words and on numbers.
#pragma once

#include "common/arena.h"
#include "rules/numbers.h"

#include <complex.h>

// Puts the call's op among each factor's traits, and the factors in the order that the call's side
// gives them. An `op` stays set only if its value is unknown.
Summand summand_in_call(const Numbers *call, Summand summand);

// Whether a cublasLt layout says that the operand is stored by rows.
bool operand_is_by_rows(const Numbers *call, const Operand *operand);

// formula_text.c. "c = a * b^T", as it reads if every buffer is taken by columns, or by rows.
// `names` has one for each operand and scalar; a scalar "1" is left out, and "0" with its product.
const char *formula_text(Arena *arena, const Numbers *call, const char *const *names, bool by_rows);

// Embedded first in a struct that holds what `read` needs.
typedef struct FormulaInputs {
    Numbers numbers;

    // An element of an operand as it was before the call, or a scalar at index 0. NaN if unknown.
    double complex (*read)(struct FormulaInputs *self, ParamIndex param, int64_t index);
} FormulaInputs;

// Whether the call writes the element at this index from the result's pointer.
Answer formula_writes(const Numbers *call, int64_t index);

// What it writes there. NaN if that cannot be worked out.
double complex formula_value(FormulaInputs *inputs, int64_t index);
