#include "analyzer/obligations/elements/evaluator.h"

#include "analyzer/program/library.h"
#include "common/text.h"

#include <math.h>
#include <string.h>
#include <xxhash.h>

enum { MAX_DEPTH = 200 };

uint64_t scramble(uint64_t a, uint64_t b)
{
    return XXH3_64bits_withSeed(&b, sizeof b, a);
}

static uint64_t scramble_number(uint64_t key, double number)
{
    number += 0.0; // -0 is 0
    return XXH3_64bits_withSeed(&number, sizeof number, key);
}

// A pseudo-random value: an integer like `rand`'s, or a real between 0 and 1.
static double made_up(uint64_t key, bool is_integer)
{
    return is_integer ? (double)(key >> 33) : (double)((key >> 40) + 1) * 0x1p-24;
}

static bool is_inside(const Iteration *at, const Nest *nest)
{
    return nest_in_common(at->nest, nest) == nest;
}

static double apply_to_integers(const TraceExpr *expr, double a, double b)
{
    if (fabs(a) >= 0x1p63 || fabs(b) >= 0x1p63)
        return NAN;
    uint64_t x = (uint64_t)(int64_t)a, y = (uint64_t)(int64_t)b;
    switch (expr->operation) {
    case IR_CAST:
        return trunc(a);
    case IR_MULTIPLY: // a generator's product wraps
        return fabs(a * b) < 0x1p53 ? a * b : (double)(x * y >> 11);
    case IR_DIVIDE:
        return b == 0 ? NAN : trunc(a / b);
    case IR_REMAINDER:
        return fmod(a, b);
    case IR_SHIFT_LEFT:
        return (double)(x << y % 64 & UINT32_MAX);
    case IR_SHIFT_RIGHT:
        return floor(ldexp(a, -(int)(y % 64)));
    case IR_BIT_AND:
        return (double)(int64_t)(x & y);
    case IR_BIT_OR:
        return (double)(int64_t)(x | y);
    case IR_BIT_XOR:
        return (double)(int64_t)(x ^ y);
    default:
        return NAN;
    }
}

static double evaluate_operator(Evaluator *evaluator, const Iteration *at, const TraceExpr *expr)
{
    if (expr->location && !evaluator->source.file)
        evaluator->source = *expr->location;
    evaluator->used_arithmetic |= expr->location != NULL;
    double a = evaluate_expr(evaluator, at, expr->a);
    double b = expr->b == expr->a ? a : evaluate_expr(evaluator, at, expr->b);
    if (expr->operation == IR_MULTIPLY && (a == 0 || b == 0)) // as with a beta of 0
        return 0;
    if (isnan(a) || isnan(b))
        return NAN;
    switch (expr->operation) {
    case IR_NEGATE:
        return -a;
    case IR_ADD:
        return a + b;
    case IR_SUBTRACT:
        return a - b;
    case IR_MIN:
        return fmin(a, b);
    case IR_MAX:
        return fmax(a, b);
    default:
        break;
    }
    if (expr->is_integer)
        return apply_to_integers(expr, a, b);
    return expr->operation == IR_MULTIPLY ? a * b : expr->operation == IR_DIVIDE ? a / b : NAN;
}

// A function that is not listed may well be constant on the data, as `floor` is on small numbers.
static double evaluate_function(Evaluator *evaluator, const Iteration *at, const TraceExpr *expr)
{
    const MathFunction *function = math_function(expr->name, expr->b ? 2 : 1);
    double a = evaluate_expr(evaluator, at, expr->a);
    double b = expr->b ? evaluate_expr(evaluator, at, expr->b) : 0;
    if (!function || isnan(a) || isnan(b))
        return NAN;
    return expr->b ? function->binary(a, b) : function->unary(a);
}

static double evaluate_random(Evaluator *evaluator, const Iteration *at, const TraceExpr *expr)
{
    if (!is_inside(at, expr->moment.nest))
        return NAN;
    bool used_any_scalar = evaluator->used_any_scalar || !expr->moment.nest;
    double seed = evaluate_expr(evaluator, at, expr->a);
    evaluator->used_any_scalar = used_any_scalar;
    // An unknown seed, such as the time, is the same as itself and differs from any other.
    const Symbol *unknown =
        expr->a && expr->a->kind == EXPR_INTEGER ? poly_as_symbol(expr->a->poly) : NULL;
    if (isnan(seed))
        seed = unknown ? unknown->id + 0.5 : 0;
    uint64_t key = scramble_number((uint64_t)expr->constant, seed);
    for (const Nest *nest = expr->moment.nest; nest; nest = nest->outer)
        key = scramble(key, (uint64_t)at->counters[nest->depth]);
    return made_up(key, expr->is_integer);
}

static double evaluate_choice(Evaluator *evaluator, const Iteration *at, const TraceExpr *expr)
{
    Answer first = facts_hold(evaluator, at, expr->choice->sides[0], NULL);
    Answer second = facts_hold(evaluator, at, expr->choice->sides[1], NULL);
    if (first == second)
        return NAN;
    return evaluate_expr(evaluator, at,
                         first == ANSWER_YES || second == ANSWER_NO ? expr->a : expr->b);
}

// Steps through the variable's loop, for `count` iterations or until it ends, and gives `result`.
static double step_through(Evaluator *evaluator, const Iteration *at, const TraceExpr *variable,
                           int64_t count, const TraceExpr *result)
{
    const Nest *loop = variable->moment.nest;
    Binding binding = {variable, evaluate_expr(evaluator, at, variable->a), at->bindings};
    Iteration inner = *at;
    inner.nest = loop;
    inner.known_depth = loop->depth;
    inner.bindings = &binding;
    int64_t *counter = &inner.counters[loop->depth];
    for (*counter = 0; *counter < count; ++*counter) {
        Answer goes_on = facts_hold(evaluator, &inner, loop->goes_on, loop->before);
        if (goes_on == ANSWER_NO)
            break;
        binding.value = evaluate_expr(evaluator, &inner, variable->b);
        if (goes_on == ANSWER_UNKNOWN || isnan(binding.value) || evaluator_is_spent(evaluator))
            return NAN;
    }
    return evaluate_expr(evaluator, &inner, result);
}

// Whether the variable is a sequence such as `next++` or `seed = seed * a + c`. Its values are made
// up, since stepping through a whole matrix would take too long.
static bool is_a_sequence(const TraceExpr *variable)
{
    const TraceExpr *step = variable->b;
    if (variable->reads || !step)
        return false;
    if (step->kind == EXPR_AFTER_LOOP)
        return step->a->a == variable && is_a_sequence(step->a);
    while (step->kind == EXPR_OPERATOR && step->operation != IR_NEGATE)
        step = step->a;
    return step == variable && variable->b != variable;
}

static double evaluate_carried(Evaluator *evaluator, const Iteration *at, const TraceExpr *expr)
{
    bool has_ended = expr->kind == EXPR_AFTER_LOOP;
    const TraceExpr *variable = has_ended ? expr->a : expr;
    const Nest *loop = variable->moment.nest;
    for (const Binding *binding = at->bindings; binding && !has_ended; binding = binding->earlier)
        if (binding->variable == variable)
            return binding->value;
    if (!loop || evaluator->is_for_an_index || !is_inside(at, has_ended ? loop->outer : loop))
        return NAN;
    int64_t count = has_ended ? INT64_MAX : at->counters[loop->depth];
    if (!is_a_sequence(variable))
        return step_through(evaluator, at, variable, count, has_ended ? expr->b : variable);
    double first = evaluate_expr(evaluator, at, variable->a);
    return isnan(first) ? NAN : made_up(scramble_number((uint64_t)count, first), expr->is_integer);
}

static double value_at_entry(const Evaluator *evaluator, Region *region, int64_t offset)
{
    const Region *root = region_root(region);
    bool is_callers =
        root->kind == REGION_UNKNOWN && !(root->address->kinds & ~(unsigned)SYMBOL_CALLER);
    return is_callers && evaluator->invents_arguments
               ? made_up(scramble(~(uint64_t)region->id, (uint64_t)offset), false)
               : NAN;
}

static double copied_value(Evaluator *evaluator, const LastWrite *write, int64_t inside,
                           int64_t size)
{
    const PitchedCopy *copy = write->event->copy;
    int64_t from = number_of_poly(evaluator, &write->at, copy->from.poly);
    if (copy->runs) {
        int64_t to_pitch = number_of_poly(evaluator, &write->at, copy->to_pitch);
        int64_t from_pitch = number_of_poly(evaluator, &write->at, copy->from_pitch);
        if (to_pitch <= 0 || from_pitch < 0 ||
            (double)inside / (double)to_pitch * (double)from_pitch > 0x1p53)
            return NAN;
        inside = inside / to_pitch * from_pitch + inside % to_pitch;
    }
    return from == UNKNOWN_NUMBER ? NAN
                                  : evaluate_element(evaluator, &write->at, write->event->moment,
                                                     copy->from.region, from + inside, size);
}

static double written_value(Evaluator *evaluator, const LastWrite *write, int64_t offset,
                            int64_t size)
{
    const Event *event = write->event;
    if (event->kind == EVENT_INPUT)
        return made_up(scramble(event->index, (uint64_t)offset), false);
    int64_t inside = offset - number_of_poly(evaluator, &write->at, event->offset);
    switch (event->kind) {
    case EVENT_STORE:
        return inside == 0 && poly_is(event->bytes, size)
                   ? evaluate_expr(evaluator, &write->at, event->value)
                   : NAN;
    case EVENT_COPY:
        return copied_value(evaluator, write, inside, size);
    case EVENT_PRODUCT:
        return product_value(evaluator, &write->at, event, inside, size);
    default:
        return 0;
    }
}

// The read of the old value in `c[i] += x`, or NULL.
static const TraceExpr *accumulated_read(const Event *event)
{
    const TraceExpr *sum = event->kind == EVENT_STORE ? event->value : NULL;
    bool is_a_sum = sum && sum->kind == EXPR_OPERATOR && sum->operation == IR_ADD &&
                    sum->a->kind == EXPR_READ && sum->a->region == event->region &&
                    sum->a->poly == event->offset && sum->a->moment.nest == event->moment.nest;
    return is_a_sum ? sum->a : NULL;
}

static double give_up(Evaluator *evaluator, const char *obstacle, Location location)
{
    if (!evaluator->obstacle) {
        evaluator->obstacle =
            evaluator_is_spent(evaluator) ? "too much arithmetic leads to" : obstacle;
        evaluator->obstacle_location = location;
    }
    return NAN;
}

double evaluate_element(Evaluator *evaluator, const Iteration *at, Moment moment, Region *region,
                        int64_t offset, int64_t size)
{
    if (evaluator->only_traces && !region->holds_result)
        return 1;
    int64_t bytes = region->bytes ? number_of_poly(evaluator, at, region->bytes) : UNKNOWN_NUMBER;
    if (offset < 0 || (bytes != UNKNOWN_NUMBER && offset + size > bytes) ||
        evaluator->depth > MAX_DEPTH)
        return give_up(evaluator, "it is outside the buffer from", region->location);
    evaluator->depth++;
    // A sum is walked backwards in a loop, since it is too long for a recursion.
    double sum = 0;
    LastWrite write = find_last_write(evaluator, at, moment, region, offset);
    for (const TraceExpr *old;
         write.is_sure && !isnan(sum) && (old = accumulated_read(write.event));) {
        Iteration then = write.at;
        sum += evaluate_expr(evaluator, &then, write.event->value->b);
        write = find_last_write(evaluator, &then, old->moment, region, offset);
    }
    if (write.is_sure)
        sum += written_value(evaluator, &write, offset, size);
    else
        sum += write.event ? NAN : value_at_entry(evaluator, region, offset);
    evaluator->depth--;
    if (!isnan(sum) && !evaluator_is_spent(evaluator))
        return sum;
    if (!evaluator->culprit && !(region->variable && region->variable->space == SPACE_DEVICE))
        evaluator->culprit = region;
    return write.event
               ? give_up(evaluator, "no value is known for what is written at",
                         write.event->location)
               : give_up(evaluator, "nothing is known to write the buffer from", region->location);
}

static double evaluate_known(Evaluator *evaluator, const Iteration *at, const TraceExpr *expr)
{
    int64_t number;
    switch (expr->kind) {
    case EXPR_CONSTANT:
        return expr->constant;
    case EXPR_INTEGER:
        number = number_of_poly(evaluator, at, expr->poly);
        return number == UNKNOWN_NUMBER ? NAN : (double)number;
    case EXPR_READ:
        number = number_of_poly(evaluator, at, expr->poly);
        return number == UNKNOWN_NUMBER || !is_inside(at, expr->moment.nest)
                   ? NAN
                   : evaluate_element(evaluator, at, expr->moment, expr->region, number,
                                      expr->size);
    case EXPR_OPERATOR:
        return evaluate_operator(evaluator, at, expr);
    case EXPR_FUNCTION:
        return evaluate_function(evaluator, at, expr);
    case EXPR_RANDOM:
        return evaluate_random(evaluator, at, expr);
    case EXPR_PRODUCT:
        number = number_of_poly(evaluator, at, expr->poly);
        return number < 0 ? NAN : product_value(evaluator, at, expr->event, number, expr->size);
    case EXPR_CHOICE:
        return evaluate_choice(evaluator, at, expr);
    default:
        return evaluate_carried(evaluator, at, expr);
    }
}

double evaluate_expr(Evaluator *evaluator, const Iteration *at, const TraceExpr *expr)
{
    evaluator->engine->trace->effort++;
    if (!expr || evaluator->depth > MAX_DEPTH || evaluator_is_spent(evaluator))
        return NAN;
    evaluator->depth++;
    double value = evaluate_known(evaluator, at, expr);
    evaluator->depth--;
    return isfinite(value) ? value : NAN;
}
