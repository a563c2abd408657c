// A term as a C expression over `values`, using the functions of rules/arithmetic.h.
#pragma once

#include "common/arena.h"
#include "rules/contract.h"

// Without `heeds_unknowns` it compares an unknown number as it would any other, which spares most
// of the branches. Wherever term_value knows the answer, the two agree.
const char *term_expression(Arena *arena, const Term *term, bool heeds_unknowns);
