// How far a loop's counter goes.
#include "analyzer/engine/run/loop.h"
#include "analyzer/solver/prove.h"
#include "analyzer/solver/rewrite.h"

// A number that is one of several, under the choices that the path has made.
static const Poly *on_this_path(const Fact *facts, const Poly *number)
{
    Scenario open = scenario_begin(NULL);
    scenario_resolve(&open, number);
    for (int side = 0; open.pending && side < 2; side++) {
        Scenario decided = scenario_begin(NULL);
        decided.decisions = &(Decision){open.pending, side, NULL};
        if (facts_refute(facts, ANY_SIGN, open.pending->sides[!side]))
            return on_this_path(facts, scenario_resolve(&decided, number));
    }
    return number;
}

bool note_loop_test(Pass *pass, Test *stays)
{
    Symbol *counter = pass->counter;
    if (!counter || counter->bound || stays->relation == ZERO)
        return false;
    const Poly *bound = stays->poly, *slope = poly_coefficient(bound, counter);
    if (stays->relation == NOT_ZERO) { // `i != n` is `i < n`, if the loop terminates
        int sign = poly_has_no_negative_term(slope) ? -1 : 1;
        bound = poly_plus(poly_times(bound, sign), -1);
        slope = poly_times(slope, sign);
    }
    const Poly *step = poly_times(slope, -1);
    const Poly *room = poly_add(bound, poly_multiply(step, counter->poly));
    int64_t constant;
    if (!room || poly_is(step, 0) || !poly_has_no_negative_term(step) ||
        poly_mentions(room, counter))
        return false;
    if (stays->relation == NOT_ZERO && poly_is_constant(room, &constant) && constant < -1)
        return false; // it starts past its bound, and goes on until it wraps
    if (stays->relation == NOT_ZERO && !poly_divide_exactly(poly_plus(room, 1), step))
        return false; // it may step over its bound
    *stays = (Test){NOT_NEGATIVE, bound};
    counter->bound = bound;
    counter->step = poly_is_constant(step, &constant) ? constant : 1;
    counter->trips = poly_divide_exactly(poly_plus(room, 1), step);
    if (poly_is_constant(room, &constant) && constant < 0)
        counter->trips = bound->algebra->zero;
    else if (!counter->trips)
        counter->trips = poly_plus(poly_quotient(room, step), 1);
    if (poly_is_constant(on_this_path(pass->facts_before, counter->trips), &constant) &&
        constant >= 0)
        counter->trips = poly_constant(bound->algebra, constant);
    pass->wants_unrolling =
        poly_is_constant(counter->trips, &constant) && (size_t)constant <= pass->unroll_limit;
    return true;
}

// In `while (loader.next(batch))` the bound is tested in a callee. It is the one test that the only
// exit has passed, and that every iteration which goes on has failed.
void find_hidden_bound(Pass *pass, const State *top)
{
    const State *exit = pass->exits.count == 1 ? pass->exits.items[0].state : NULL;
    const Fact *test = exit ? exit->facts : NULL;
    if (!test || test->previous != top->facts || test->either ||
        test->test.relation != NOT_NEGATIVE)
        return;
    Test stays = test_negated(test->test);
    list_each (State *const, end, &pass->repeats)
        if (!facts_contain((*end)->facts, stays))
            return;
    if (note_loop_test(pass, &stays)) {
        pass->bound_exit = exit;
        pass->facts_at_bound = top->facts;
    }
}

// The counter's value when the loop's bound test fails. NULL unless every path that repeats has
// passed that test.
static const Poly *find_last_iteration(const Carry *carry, const Pass *pass)
{
    const Symbol *counter = carry->counter;
    list_each (State *const, end, &pass->repeats)
        if (!counter->bound || !facts_contain((*end)->facts, (Test){NOT_NEGATIVE, counter->bound}))
            return NULL;
    if (!counter->trips || facts_prove_for_sizes(carry->before->facts, counter->trips))
        return counter->trips;
    return poly_extreme(carry->before, counter->trips, counter->poly->algebra->zero, true);
}

// In `do { call(); } while (++i < n);` the call comes before the test, so only earlier iterations
// bound the counter. The range that one pass finds is assumed in the next, which must confirm it.
bool range_holds(Carry *carry, const Pass *pass)
{
    if (!carry->last_iteration && (!carry->counter->tests_late || carry->has_tried_range))
        return true;
    const Poly *last = find_last_iteration(carry, pass);
    if (last == carry->last_iteration)
        return true;
    carry->last_iteration = carry->has_tried_range ? NULL : last;
    carry->has_tried_range = true;
    return false;
}

// Checks the assumption that an unsigned value which decreases with the counter never wraps, as in
// `for (size_t i = n; i-- > 0;)`. It holds if the value is not negative in the last iteration.
bool signs_hold(Carry *carry, const Pass *pass)
{
    const Poly *last = carry->counter->falling.count ? find_last_iteration(carry, pass) : NULL;
    list_each (const Poly *const, number, &carry->counter->falling)
        carry->may_wrap |=
            !last || !facts_prove_for_sizes(carry->before->facts,
                                            poly_substitute(*number, carry->counter, last));
    return !carry->may_wrap || !carry->counter->falling.count;
}

// Gives a loop with no exit a large trip count, since it reaches every iteration.
void bound_endless_loop(Carry *carry, const Pass *pass, const State *top)
{
    enum { MANY = 1 << 20 };
    Symbol *counter = carry->counter;
    bool may_exit = pass->exits.count || !pass->repeats.count;
    list_each (State *const, end, &pass->repeats)
        may_exit |= (*end)->possible_exit != top->possible_exit;
    if (may_exit || counter->bound)
        return;
    counter->trips = poly_constant(counter->poly->algebra, MANY);
    counter->bound = poly_plus(poly_subtract(counter->trips, counter->poly), -1);
    counter->is_uncertain = false;
}
