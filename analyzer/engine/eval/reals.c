// Floating-point numbers, as far as programs work out sizes with them: known numbers, and
// fractions of sizes, as in `ceil(n / 32.0)` and `0.8 * n`.
#include "analyzer/engine/eval/eval.h"

#include <math.h>

static bool is_known(Value value)
{
    return value.kind == VALUE_REAL && value.imaginary == 0;
}

static bool is_small(double number)
{
    return number > INT32_MIN && number < INT32_MAX;
}

// Its numerator is NULL if the value is no fraction of sizes.
static Fraction fraction_of(Engine *engine, Value value)
{
    if (is_known(value) && is_small(value.real) && value.real >= 1 &&
        value.real == floor(value.real))
        return (Fraction){poly_constant(engine->algebra, (int64_t)value.real),
                          engine->algebra->one};
    return value.kind == VALUE_UNKNOWN ? value.fraction : (Fraction){0};
}

static Fraction whole(const Poly *number)
{
    return number ? (Fraction){number, number->algebra->one} : (Fraction){0};
}

static Fraction apply_to_fractions(Engine *engine, IrExprKind kind, Value a, Value b)
{
    Fraction x = fraction_of(engine, a), y = fraction_of(engine, b);
    Value factor = is_known(a) ? a : b;
    Fraction size = is_known(a) ? y : x;
    if (kind == IR_MULTIPLY && is_known(factor) && factor.real > 0 && factor.real < 1)
        return (Fraction){poly_is(size.denominator, 1) ? size.numerator : NULL, NULL};
    // A product with a rounded quotient may fall just short of a whole number.
    if (!poly_is(x.denominator, 1) || !poly_is(y.denominator, 1))
        return (Fraction){0};
    if (kind == IR_DIVIDE)
        return (Fraction){x.numerator, y.numerator};
    return whole(kind == IR_MULTIPLY ? poly_multiply(x.numerator, y.numerator)
                 : kind == IR_ADD    ? poly_add(x.numerator, y.numerator)
                                     : NULL);
}

Value apply_to_reals(Engine *engine, const IrExpr *expression, Value a, Value b)
{
    IrExprKind kind = expression->kind;
    Value result = {.type = expression->type->data};
    if (!is_known(a) || !is_known(b)) {
        result.fraction = apply_to_fractions(engine, kind, a, b);
        return result;
    }
    result.kind = VALUE_REAL;
    if (kind == IR_NEGATE)
        result.real = -a.real;
    else if (kind == IR_ADD || kind == IR_SUBTRACT)
        result.real = kind == IR_ADD ? a.real + b.real : a.real - b.real;
    else if (kind == IR_MULTIPLY)
        result.real = a.real * b.real;
    else if (kind == IR_DIVIDE && b.real != 0)
        result.real = a.real / b.real;
    else
        result.kind = VALUE_UNKNOWN;
    return result;
}

Value to_real(Value value, DataType type)
{
    int64_t constant;
    if (value.kind == VALUE_INTEGER && poly_is_constant(value.poly, &constant))
        value = (Value){.kind = VALUE_REAL, .real = (double)constant};
    if (value.kind == VALUE_REAL) {
        value.real = type == DATA_R_32F ? (float)value.real : value.real;
        return value;
    }
    if (value.kind == VALUE_UNKNOWN)
        return (Value){.fraction = value.fraction};
    bool is_size = value.kind == VALUE_INTEGER && poly_has_no_negative_term(value.poly) &&
                   !(value.poly->kinds & (SYMBOL_COUNTER | SYMBOL_OPAQUE));
    return (Value){.fraction = whole(is_size ? value.poly : NULL)};
}

Value real_to_integer(State *state, Value real, const IrType *type)
{
    Engine *engine = state->engine;
    if (real.kind == VALUE_REAL && is_small(real.real))
        return value_constant(engine, (int64_t)real.real);
    Fraction fraction = real.kind == VALUE_UNKNOWN ? real.fraction : (Fraction){0};
    if (!fraction.numerator || type->size < 4)
        return value_fresh(engine, type, SYMBOL_OPAQUE, NULL);
    if (fraction.denominator)
        return value_integer(engine, poly_quotient(fraction.numerator, fraction.denominator));
    // It is some quotient, since it may be 0, which a size from outside may not.
    const Poly *some = value_fresh(engine, type, SYMBOL_EXTERNAL, NULL).poly;
    poly_as_symbol(some)->is_natural = true;
    Value part = value_integer(engine, poly_quotient(some, poly_constant(engine->algebra, 2)));
    state->facts = facts_assume(state->facts, test_at_least(fraction.numerator, part.poly));
    return part;
}

Value apply_math(Engine *engine, const MathFunction *function, Value a, Value b)
{
    a = to_real(a, DATA_R_64F);
    b = to_real(b, DATA_R_64F);
    if (is_known(a) && is_known(b)) {
        double result =
            function->binary ? function->binary(a.real, b.real) : function->unary(a.real);
        return isfinite(result) ? (Value){.kind = VALUE_REAL, .real = result} : (Value){0};
    }
    Fraction x = fraction_of(engine, a);
    if (!x.numerator || (function->unary != floor && function->unary != ceil))
        return (Value){0};
    if (x.denominator && function->unary == ceil)
        x.numerator = poly_plus(poly_add(x.numerator, x.denominator), -1);
    return (Value){.fraction =
                       x.denominator ? whole(poly_quotient(x.numerator, x.denominator)) : x};
}
