// The operators of terms, on numbers. The generator compiles each term into calls of these.
#pragma once

#include "rules/numbers.h"

static inline bool are_known(int64_t a, int64_t b)
{
    return a != UNKNOWN_NUMBER && b != UNKNOWN_NUMBER;
}

static inline int64_t number_add(int64_t a, int64_t b)
{
    int64_t sum;
    return are_known(a, b) && !__builtin_add_overflow(a, b, &sum) ? sum : UNKNOWN_NUMBER;
}

static inline int64_t number_subtract(int64_t a, int64_t b)
{
    return are_known(a, b) ? number_add(a, -b) : UNKNOWN_NUMBER;
}

static inline int64_t number_multiply(int64_t a, int64_t b)
{
    int64_t product;
    return are_known(a, b) && !__builtin_mul_overflow(a, b, &product) ? product : UNKNOWN_NUMBER;
}

static inline int64_t number_divide(int64_t a, int64_t b)
{
    return are_known(a, b) && b ? a / b : UNKNOWN_NUMBER;
}

static inline int64_t number_remainder(int64_t a, int64_t b)
{
    return are_known(a, b) && b ? a % b : UNKNOWN_NUMBER;
}

static inline int64_t number_min(int64_t a, int64_t b)
{
    return !are_known(a, b) ? UNKNOWN_NUMBER : a < b ? a : b;
}

static inline int64_t number_max(int64_t a, int64_t b)
{
    return !are_known(a, b) ? UNKNOWN_NUMBER : a > b ? a : b;
}

static inline int64_t number_abs(int64_t a)
{
    return a < 0 && a != UNKNOWN_NUMBER ? -a : a;
}

static inline int64_t number_equal(int64_t a, int64_t b)
{
    return are_known(a, b) ? a == b : UNKNOWN_NUMBER;
}

static inline int64_t number_not_equal(int64_t a, int64_t b)
{
    return are_known(a, b) ? a != b : UNKNOWN_NUMBER;
}

static inline int64_t number_at_least(int64_t a, int64_t b)
{
    return are_known(a, b) ? a >= b : UNKNOWN_NUMBER;
}

// One known side can decide `&&` or `||`, whatever the other is.
static inline int64_t number_and(int64_t a, int64_t b)
{
    return !a || !b ? 0 : are_known(a, b) ? 1 : UNKNOWN_NUMBER;
}

static inline int64_t number_or(int64_t a, int64_t b)
{
    bool is_true = (a && a != UNKNOWN_NUMBER) || (b && b != UNKNOWN_NUMBER);
    return is_true ? 1 : are_known(a, b) ? 0 : UNKNOWN_NUMBER;
}

static inline int64_t number_if(int64_t condition, int64_t then, int64_t otherwise)
{
    return condition == UNKNOWN_NUMBER ? UNKNOWN_NUMBER : condition ? then : otherwise;
}
