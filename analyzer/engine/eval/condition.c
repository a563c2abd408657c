#include "analyzer/engine/eval/eval.h"
#include "analyzer/solver/prove.h"
#include "analyzer/solver/scenario.h"

// How many nested selects are split to decide a test, before both outcomes count as possible.
enum { SELECT_DEPTH = 3 };

// Whether the value is a constant that overflowed, so that the program sees only its low bits.
static bool has_overflowed(Value value)
{
    return value.narrowing && !value.narrowing->value->kinds;
}

// An integer that is zero just when the value is.
static const Poly *nullness(Engine *engine, Value value)
{
    switch (value.kind) {
    case VALUE_POINTER:
        value.region->is_tested = true;
        return value.region->kind == REGION_UNKNOWN ? value.region->address : engine->algebra->one;
    case VALUE_FUNCTION:
        return engine->algebra->one;
    case VALUE_REAL:
        return poly_constant(engine->algebra, value.real != 0 || value.imaginary != 0);
    default:
        return value_poly(engine, has_overflowed(value) ? (Value){0} : value);
    }
}

// A function with no body may be an alias of another.
static bool is_defined_function(const Engine *engine, Value value)
{
    return value.kind == VALUE_FUNCTION && program_function_at(engine->program, value.function);
}

// An integer with the sign of a - b.
static const Poly *difference(Engine *engine, Value a, Value b)
{
    if (a.kind == b.kind && a.region == b.region && a.poly)
        return poly_subtract(a.poly, b.poly);
    if (a.kind == VALUE_REAL && b.kind == VALUE_REAL && a.imaginary == b.imaginary)
        return poly_constant(engine->algebra, (a.real > b.real) - (a.real < b.real));
    if (is_defined_function(engine, a) && is_defined_function(engine, b))
        return poly_constant(engine->algebra, !value_equal(a, b));
    if (value_is_null(b) && a.kind != VALUE_REAL)
        return nullness(engine, a);
    if (value_is_null(a) && b.kind != VALUE_REAL)
        return poly_times(nullness(engine, b), -1);
    return NULL;
}

static bool is_known_pointer(Value value)
{
    return value.kind == VALUE_POINTER && region_root(value.region)->kind != REGION_UNKNOWN &&
           !region_root(value.region)->prototype;
}

// An unsigned number that is kept as a negative one, as `npos` is.
static bool has_wrapped(const IrExpr *expression, Value value)
{
    return expression->type->is_unsigned && value_is_negative(value);
}

// The engine's integers have no width, so `n - 4` may be negative though its type is unsigned. This
// gives the number that the program compares.
static Value as_unsigned(State *state, const IrExpr *expression, Value value)
{
    const IrType *type = expression->type;
    if (value.kind != VALUE_INTEGER || !type->is_unsigned || type->size < 4 || !value.poly->kinds ||
        poly_has_no_negative_term(value.poly) || facts_prove_for_sizes(state->facts, value.poly))
        return value;
    SymbolList symbols = {0};
    poly_list_symbols(value.poly, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->is_trusted) { // the loop checks it afterwards
            list_push(state->engine->arena, &(*symbol)->falling, value.poly);
            return value;
        }
    // 2^64 does not fit a coefficient. 2^40 stands in for it, as no size comes near either.
    const Poly *wrapped = poly_plus(value.poly, INT64_C(1) << (type->size == 4 ? 32 : 40));
    gap_open(state->engine, GAP_WRAP, NULL);
    bool is_followed = !poly_depends_on(value.poly, SYMBOL_COUNTER | SYMBOL_CALLER | SYMBOL_GAP);
    if (is_followed)
        return value_integer(
            state->engine,
            poly_select(choice_of_test((Test){NOT_NEGATIVE, value.poly}), value.poly, wrapped));
    // A difference of sizes from outside is assumed not to wrap.
    return poly_depends_on(value.poly, SYMBOL_COUNTER | SYMBOL_OPAQUE)
               ? value_fresh(state->engine, type, SYMBOL_OPAQUE, NULL)
               : value;
}

static Test compare(Point at, const IrExpr *comparison)
{
    Engine *engine = at.state->engine;
    Value a = evaluate(at, comparison->a), b = evaluate(at, comparison->b);
    reading_combine(engine, a, b, (Value){0});
    trace_comparison(at.state, comparison->kind, a, b);
    if (comparison->kind != IR_EQUAL && comparison->kind != IR_NOT_EQUAL) {
        a = as_unsigned(at.state, comparison->a, a);
        b = as_unsigned(at.state, comparison->b, b);
    }
    if (comparison->a->type->kind == TYPE_REAL)
        gap_open(engine, GAP_DATA, NULL);
    const Poly *lead = difference(engine, a, b), *zero = engine->algebra->zero;
    bool is_equality = comparison->kind == IR_EQUAL || comparison->kind == IR_NOT_EQUAL;
    if (!lead && is_equality && is_known_pointer(a) && is_known_pointer(b) &&
        region_root(a.region) != region_root(b.region))
        lead = engine->algebra->one;
    bool is_past_our_range = (has_wrapped(comparison->a, a) || has_wrapped(comparison->b, b)) &&
                             !(is_equality && poly_is_constant(lead, NULL));
    if (is_past_our_range || has_overflowed(a) || has_overflowed(b) ||
        !poly_plus(poly_times(lead, -1), -1) || !poly_plus(lead, -1))
        lead = value_integer(engine, NULL).poly;
    switch (comparison->kind) {
    case IR_EQUAL:
        return test_equal(lead, zero);
    case IR_NOT_EQUAL:
        return test_negated(test_equal(lead, zero));
    case IR_GREATER_EQUAL:
        return test_at_least(lead, zero);
    case IR_LESS:
        return test_negated(test_at_least(lead, zero));
    case IR_LESS_EQUAL:
        return test_at_least(zero, lead);
    default:
        return test_negated(test_at_least(zero, lead));
    }
}

Test evaluate_test(Point at, const IrExpr *condition)
{
    Engine *engine = at.state->engine;
    if (condition->kind == IR_NOT)
        return test_negated(evaluate_test(at, condition->a));
    if (condition->kind >= IR_EQUAL && condition->kind <= IR_GREATER_EQUAL)
        return compare(at, condition);
    return test_negated(
        test_equal(nullness(engine, evaluate(at, condition)), engine->algebra->zero));
}

// The outcome of a test on each side of the first choice that it depends on.
typedef struct {
    const Choice *choice;
    Answer answers[2];
    bool is_possible[2];
} Sides;

static Answer decide(const Fact *facts, Test test, int depth, Sides *sides)
{
    Answer answer = facts_decide(facts, ANY_SIGN, test);
    Scenario open = scenario_begin(NULL);
    scenario_resolve(&open, test.poly);
    if (answer != ANSWER_UNKNOWN || !open.pending || depth == 0)
        return answer;
    Arena *arena = test.poly->algebra->arena;
    sides->choice = open.pending;
    for (int side = 0; side < 2; side++) {
        const Fact *side_facts = open.pending->sides[side];
        Scenario decided = scenario_begin(NULL);
        decided.decisions = &(Decision){open.pending, side, NULL};
        Test narrowed = {test.relation, scenario_resolve(&decided, test.poly)};
        sides->is_possible[side] = !facts_refute(facts, ANY_SIGN, side_facts);
        sides->answers[side] =
            decide(facts_append(arena, facts, side_facts), narrowed, depth - 1, &(Sides){0});
    }
    if (!sides->is_possible[0] || !sides->is_possible[1])
        return sides->answers[sides->is_possible[1]];
    return sides->answers[0] == sides->answers[1] ? sides->answers[0] : ANSWER_UNKNOWN;
}

Value truth_value(State *state, Test test)
{
    Algebra *algebra = state->engine->algebra;
    Answer answer = facts_decide(state->facts, ANY_SIGN, test);
    if (answer != ANSWER_UNKNOWN)
        return value_constant(state->engine, answer == ANSWER_YES);
    const Symbol *flag = poly_as_symbol(test.poly);
    if (flag && test.relation != NOT_NEGATIVE && poly_is(flag->a, 1) && poly_is(flag->b, 0) &&
        flag->kind == SYMBOL_SELECT)
        return value_integer(state->engine, test.relation == NOT_ZERO
                                                ? flag->poly
                                                : poly_select(flag->choice, flag->b, flag->a));
    return value_integer(state->engine,
                         poly_select(choice_of_test(test), algebra->one, algebra->zero));
}

// Assumes the facts of one side of a choice: after `ok = n > 0`, `if (ok)` gives `n > 0`.
static void assume_side(State *state, const Choice *choice, int side, bool is_assertion)
{
    double share = 0.5;
    for (const Fact *fact = choice->sides[side]; fact; fact = fact->previous) {
        Fact copy = *fact;
        copy.share = share;
        copy.is_assertion = is_assertion;
        copy.time = state->engine->clock;
        share = 1;
        state->facts = facts_push(state->engine->arena, state->facts, copy);
    }
    if (choice->exits[side])
        state->exit_gap = choice->exits[side];
}

// After `assert(ok)`, where `ok` is `a && b` or a copy of another flag, each of its tests holds.
static void assume_parts(State *state, Test test, int depth)
{
    Scenario open = scenario_begin(NULL);
    scenario_resolve(&open, test.poly);
    for (int side = 0; open.pending && depth > 0 && side < 2; side++) {
        Scenario decided = scenario_begin(NULL);
        decided.decisions = &(Decision){open.pending, !side, NULL};
        int64_t other;
        if (!poly_is_constant(scenario_resolve(&decided, test.poly), &other) ||
            test_holds_for(test.relation, other))
            continue;
        for (const Fact *fact = open.pending->sides[side]; fact; fact = fact->previous)
            if (!fact->either && !facts_contain(state->facts, fact->test)) {
                state->facts = facts_assume(state->facts, fact->test);
                assume_parts(state, fact->test, depth - 1);
            }
        decided.decisions = &(Decision){open.pending, side, NULL};
        assume_parts(state, (Test){test.relation, scenario_resolve(&decided, test.poly)},
                     depth - 1);
        return;
    }
}

void split(State *state, Test test, const Fact roles[2], State *outcomes[2])
{
    Sides sides = {0};
    Answer answer = decide(state->facts, test,
                           poly_depends_on(test.poly, SYMBOL_OPAQUE) ? 1 : SELECT_DEPTH, &sides);
    outcomes[0] = answer == ANSWER_NO ? NULL : state;
    outcomes[1] = answer == ANSWER_YES ? NULL : answer == ANSWER_NO ? state : state_fork(state);
    if (answer != ANSWER_UNKNOWN)
        return;
    bool is_a_flag = sides.choice && sides.choice->sides[0] && sides.choice->sides[1] &&
                     sides.answers[0] != ANSWER_UNKNOWN && sides.answers[1] != ANSWER_UNKNOWN;
    for (int outcome = 0; outcome < 2; outcome++) {
        State *taken = outcomes[outcome];
        Fact fact = {.test = outcome ? test_negated(test) : test,
                     .is_assertion = roles[outcome].is_assertion,
                     .is_implicit = roles[outcome].is_implicit,
                     .repeats_loop = roles[outcome].repeats_loop,
                     .starts_second_trip = roles[outcome].starts_second_trip,
                     .time = ++state->engine->clock,
                     .share = 0.5};
        if (is_a_flag)
            assume_side(taken, sides.choice, (sides.answers[0] == ANSWER_NO) != outcome,
                        fact.is_assertion);
        else if (fact.test.poly)
            taken->facts = facts_push(state->engine->arena, taken->facts, fact);
        if (fact.is_assertion)
            assume_parts(taken, fact.test, 2 * SELECT_DEPTH);
    }
}
