// Integers are mathematical ones: a product that would overflow keeps its true value, and carries
// a Narrowing for the check that reports it. Other known numbers wrap as they do in C.
#include "analyzer/engine/eval/eval.h"

const Poly *poly_extreme(State *state, const Poly *a, const Poly *b, bool is_maximum)
{
    Test a_is_larger = test_at_least(a, b);
    const Poly *if_so = is_maximum ? a : b, *if_not = is_maximum ? b : a;
    int64_t answer;
    if (poly_is_constant(truth_value(state, a_is_larger).poly, &answer))
        return answer ? if_so : if_not;
    return poly_select(choice_of_test(a_is_larger), if_so, if_not);
}

static const Poly *power_of_two(const Poly *exponent)
{
    int64_t bits;
    if (!poly_is_constant(exponent, &bits) || bits < 0 || bits > 62)
        return NULL;
    return poly_constant(exponent->algebra, INT64_C(1) << bits);
}

static bool is_power_of_two(int64_t value)
{
    return value > 0 && (value & (value - 1)) == 0;
}

// `n & 31` is a remainder, and `n & ~31` rounds down.
static const Poly *apply_mask(const Poly *value, const Poly *mask, const IrType *type)
{
    int64_t bits;
    if (!poly_is_constant(mask, &bits))
        return NULL;
    if (type->size == 4 || (bits > INT32_MAX && bits < UINT32_MAX)) // as `~31u` is
        bits = (int32_t)bits;
    if (bits < INT64_MAX && is_power_of_two(bits + 1))
        return poly_remainder(value, poly_constant(mask->algebra, bits + 1));
    if (bits > INT64_MIN && is_power_of_two(-bits))
        return poly_times(poly_quotient(value, poly_constant(mask->algebra, -bits)), -bits);
    return NULL;
}

// `n | 16` adds 16 unless `n` has that bit, and `n | 15` goes to the end of its 16.
static const Poly *set_bits(const Poly *value, const Poly *mask, const IrType *type)
{
    int64_t bits;
    if (!poly_is_constant(mask, &bits) || bits < 0 || bits > INT32_MAX / 2)
        return NULL;
    const Poly *had =
        is_power_of_two(bits)
            ? poly_times(
                  poly_remainder(poly_quotient(value, mask), poly_constant(mask->algebra, 2)), bits)
            : apply_mask(value, mask, type);
    return poly_subtract(poly_add(value, mask), had);
}

static const Poly *apply_bitwise(const IrExpr *expression, const Poly *a, const Poly *b)
{
    int64_t x, y;
    if (poly_is_constant(a, &x) && poly_is_constant(b, &y))
        return poly_constant(a->algebra, expression->kind == IR_BIT_AND  ? x & y
                                         : expression->kind == IR_BIT_OR ? x | y
                                                                         : x ^ y);
    if (expression->kind != IR_BIT_AND && (poly_is(a, 0) || poly_is(b, 0)))
        return poly_add(a, b);
    if (expression->kind != IR_BIT_AND)
        return expression->kind == IR_BIT_OR ? set_bits(a, b, expression->type) : NULL;
    return poly_is_constant(a, NULL) ? apply_mask(b, a, expression->type)
                                     : apply_mask(a, b, expression->type);
}

// Unlike a division, a right shift rounds towards minus infinity.
static const Poly *shift_right(const Poly *value, const Poly *bits)
{
    int64_t x, y;
    if (poly_is_constant(value, &x) && poly_is_constant(bits, &y) && y >= 0 && y < 64)
        return poly_constant(value->algebra, x < 0 ? ~(~x >> y) : x >> y);
    return poly_quotient(value, power_of_two(bits));
}

// Wraps a constant to the range of a type of at most 32 bits.
static const Poly *wrap(const Poly *poly, int64_t size, bool is_unsigned)
{
    int64_t constant;
    if (size < 1 || size > 4 || !poly_is_constant(poly, &constant))
        return poly;
    int64_t range = INT64_C(1) << 8 * size, low = is_unsigned ? 0 : -range / 2;
    return poly_constant(poly->algebra, ((constant % range - low) % range + range) % range + low);
}

static const Poly *apply_to_integers(Point at, const IrExpr *expression, const Poly *a,
                                     const Poly *b)
{
    switch (expression->kind) {
    case IR_NEGATE:
        return poly_times(a, -1);
    case IR_COMPLEMENT:
        return poly_plus(poly_times(a, -1), -1);
    case IR_ADD: // adding a huge unsigned constant, as in `n + (unsigned)-1`, subtracts
        return expression->type->is_unsigned && (a->kinds || b->kinds)
                   ? poly_add(wrap(a, expression->type->size, false),
                              wrap(b, expression->type->size, false))
                   : poly_add(a, b);
    case IR_SUBTRACT:
        return poly_subtract(a, b);
    case IR_MULTIPLY:
        return poly_multiply(a, b);
    case IR_DIVIDE:
        return poly_quotient(a, b);
    case IR_REMAINDER:
        return poly_remainder(a, b);
    case IR_MIN:
    case IR_MAX:
        return poly_extreme(at.state, a, b, expression->kind == IR_MAX);
    case IR_SHIFT_LEFT:
        return poly_multiply(a, power_of_two(b));
    case IR_SHIFT_RIGHT:
        return shift_right(a, b);
    default:
        return apply_bitwise(expression, a, b);
    }
}

// Addresses held in integers, as by the driver API, and differences of pointers.
static Value apply_to_pointer(Engine *engine, IrExprKind kind, Value a, Value b)
{
    if (kind == IR_SUBTRACT && a.kind == b.kind && a.region == b.region)
        return value_integer(engine, poly_subtract(a.poly, b.poly));
    Value pointer = a.kind == VALUE_POINTER ? a : b, bytes = a.kind == VALUE_POINTER ? b : a;
    // What is left of an address that is shifted or mixed may be put together again.
    if (kind == IR_SHIFT_LEFT || kind == IR_SHIFT_RIGHT || kind == IR_BIT_OR || kind == IR_BIT_XOR)
        region_alias(engine, pointer.region);
    if (bytes.kind == VALUE_POINTER || kind == IR_REMAINDER)
        return value_integer(engine, NULL);
    const Poly *offset = NULL; // rounding to an alignment stays in the region
    if (kind == IR_ADD)
        offset = poly_add(pointer.poly, value_poly(engine, bytes));
    else if (kind == IR_SUBTRACT)
        offset = poly_subtract(pointer.poly, value_poly(engine, bytes));
    else if (kind != IR_BIT_AND || poly_has_no_negative_term(bytes.poly))
        return value_integer(engine, NULL);
    pointer.poly = value_integer(engine, offset).poly;
    return pointer;
}

static const Narrowing *find_narrowing(Point at, const IrExpr *expression, const Poly *result)
{
    const IrType *type = expression->type;
    int64_t value;
    if (expression->kind != IR_MULTIPLY || type->size != 4 || !result ||
        at.state->engine->trace->is_in_kernel)
        return NULL;
    if (poly_is_constant(result, &value) ? value <= (type->is_unsigned ? UINT32_MAX : INT32_MAX)
                                         : !(result->kinds & (SYMBOL_SELECT | SYMBOL_COUNTER)))
        return NULL;
    return arena_new(at.state->engine->arena, Narrowing, result, type->is_unsigned,
                     .location = at.location);
}

static bool has_wrapped(Value value)
{
    return value.narrowing && (value.narrowing->is_unsigned || !value.narrowing->value->kinds);
}

// An unsigned number in the upper half of its range is kept as a negative one. Sums, products and
// masks come out the same, but what depends on its magnitude does not.
static bool needs_magnitude(const IrExpr *expression, Value a, Value b)
{
    IrExprKind kind = expression->kind;
    return expression->type->is_unsigned && (value_is_negative(a) || value_is_negative(b)) &&
           (kind == IR_DIVIDE || kind == IR_REMAINDER || kind == IR_SHIFT_RIGHT || kind == IR_MIN ||
            kind == IR_MAX);
}

static bool is_definite(Engine *engine, Value value)
{
    return poly_is_constant(value.poly, NULL) || value_is_extreme(engine, value);
}

static Value pass_on_readings(Engine *engine, IrExprKind kind, Value a, Value b, Value result)
{
    return kind == IR_ADD || kind == IR_SUBTRACT ? reading_add(engine, a, b, result)
                                                 : reading_combine(engine, a, b, result);
}

static Value convert(State *state, Value value, const IrType *type)
{
    Engine *engine = state->engine;
    Value result = value;
    bool is_real = value.kind == VALUE_UNKNOWN || value.kind == VALUE_REAL;
    if (type->kind == TYPE_REAL)
        result = to_real(value, type->data);
    else if (type->kind == TYPE_INTEGER && is_real)
        result = real_to_integer(state, value, type);
    else if (type->kind == TYPE_INTEGER && type->size < 4 && value.kind == VALUE_INTEGER &&
             poly_is_constant(value.poly, NULL))
        result = value_integer(engine, wrap(value.poly, type->size, type->is_unsigned));
    else if (is_real)
        result = value_fresh(engine, type, SYMBOL_OPAQUE, NULL);
    if (result.kind != VALUE_POINTER && result.kind != VALUE_COPY)
        result.type = type->data;
    result.varies = value_varies(value);
    result.reading = value.reading;
    result.expr = expr_convert(engine, value, type);
    return result;
}

Value apply_operator(Point at, const IrExpr *expression, Value a, Value b)
{
    Engine *engine = at.state->engine;
    if (a.kind == VALUE_POINTER || b.kind == VALUE_POINTER)
        return apply_to_pointer(engine, expression->kind, a, b);
    if (expression->type->kind == TYPE_REAL || a.kind != VALUE_INTEGER || b.kind != VALUE_INTEGER)
        return pass_on_readings(
            engine, expression->kind, a, b,
            convert(at.state, apply_to_reals(engine, expression, a, b), expression->type));
    // A wrapped product that feeds `%`, a shift or a mask is a hash, not a size, and becomes
    // unknown.
    bool is_hash = has_wrapped(a) && expression->kind >= IR_REMAINDER;
    const Poly *poly = is_hash || needs_magnitude(expression, a, b)
                           ? NULL
                           : apply_to_integers(at, expression, a.poly, b.poly);
    bool divides_by_zero =
        poly_is(b.poly, 0) && (expression->kind == IR_DIVIDE || expression->kind == IR_REMAINDER);
    bool is_extreme =
        !poly && !is_hash && !divides_by_zero && is_definite(engine, a) && is_definite(engine, b);
    Value result = is_extreme ? value_extreme(engine) : value_integer(engine, poly);
    result.type = expression->type->data;

    result.narrowing = find_narrowing(at, expression, poly);
    if (!result.narrowing && expression->kind < IR_REMAINDER)
        result.narrowing = a.narrowing ? a.narrowing : b.narrowing;
    if (!result.narrowing && expression->type->is_unsigned)
        result.poly = wrap(result.poly, expression->type->size, true);
    return pass_on_readings(engine, expression->kind, a, b, result);
}

// Converts a symbolic value to `char` or `short`. Real sizes overflow these, so it is kept only if
// it is proved to fit.
static const Poly *narrow(State *state, const Poly *poly, const IrType *type)
{
    Engine *engine = state->engine;
    int64_t range = INT64_C(1) << 8 * type->size,
            highest = (type->is_unsigned ? range : range / 2) - 1;
    bool is_natural = poly->kinds && facts_prove_for_sizes(state->facts, poly);
    if (!poly->kinds || (is_natural && facts_prove_for_sizes(
                                           state->facts, poly_plus(poly_times(poly, -1), highest))))
        return poly;
    if (is_natural && type->is_unsigned && poly->kinds & SYMBOL_COUNTER &&
        !(poly->kinds & SYMBOL_FREE))
        return value_integer(engine, poly_remainder(poly, poly_constant(engine->algebra, range)))
            .poly;
    const uintptr_t key[] = {(uintptr_t)poly, (uintptr_t)highest};
    Symbol *narrowed = table_find(&engine->memos[MEMO_NARROWED], key, sizeof key);
    if (!narrowed) {
        gap_open(engine, GAP_WRAP, NULL);
        narrowed = poly_as_symbol(
            value_fresh(engine, type,
                        poly->kinds & ~(unsigned)SYMBOL_FREE ? SYMBOL_OPAQUE : SYMBOL_EXTERNAL,
                        NULL)
                .poly);
        narrowed->may_be_one = narrowed->may_be_unchanged = true;
        table_insert(&engine->memos[MEMO_NARROWED], key, sizeof key, narrowed);
    }
    return narrowed->poly;
}

Value apply_cast(Point at, const IrExpr *cast, Value value)
{
    const IrType *from = cast->a->type, *to = cast->type;
    int64_t constant;
    Value result = convert(at.state, value, to);
    if (from->kind == TYPE_INTEGER && from->size == 8 && to->kind == TYPE_INTEGER &&
        to->size == 4 && value.kind == VALUE_INTEGER && !value.narrowing &&
        (poly_is_constant(value.poly, &constant)
             ? constant > (to->is_unsigned ? UINT32_MAX : INT32_MAX)
             : value.poly->kinds & SYMBOL_SELECT))
        result.narrowing = arena_new(at.state->engine->arena, Narrowing, value.poly,
                                     to->is_unsigned, at.location, .is_conversion = true);
    if (to->kind == TYPE_INTEGER && result.kind == VALUE_INTEGER && !result.narrowing)
        result.poly = wrap(result.poly, to->size, to->is_unsigned);
    if (to->kind == TYPE_INTEGER && result.kind == VALUE_INTEGER && to->size && to->size < 4 &&
        (to->size < from->size || to->is_unsigned != from->is_unsigned))
        result.poly = narrow(at.state, result.poly, to);
    return result;
}
