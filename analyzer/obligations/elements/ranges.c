// Polynomials and facts on numbers, where the inner counters may still have any value.
#include "analyzer/obligations/elements/evaluator.h"

#include <math.h>

static const Interval anything = {-INFINITY, INFINITY};

bool evaluator_is_spent(const Evaluator *evaluator)
{
    return evaluator->engine->trace->effort > evaluator->effort_limit;
}

static double times(double a, double b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

static Interval multiply(Interval a, Interval b)
{
    if (a.low >= 0 && b.low >= 0)
        return (Interval){times(a.low, b.low), times(a.high, b.high)};
    double p = times(a.low, b.low), q = times(a.low, b.high);
    double r = times(a.high, b.low), s = times(a.high, b.high);
    return (Interval){fmin(fmin(p, q), fmin(r, s)), fmax(fmax(p, q), fmax(r, s))};
}

static Interval range_of_counter(Evaluator *evaluator, const Iteration *at, const Symbol *counter)
{
    const Nest *nest = at->nest;
    while (nest && nest->counter != counter)
        nest = nest->outer;
    if (nest && nest->depth <= at->known_depth)
        return (Interval){(double)at->counters[nest->depth], (double)at->counters[nest->depth]};
    // The loop's test runs once more than its body.
    return (Interval){0,
                      nest ? fmax(0, range_of_poly(evaluator, at, counter->trips).high) : INFINITY};
}

static Interval range_of_select(Evaluator *evaluator, const Iteration *at, const Symbol *select)
{
    Answer first = facts_hold(evaluator, at, select->choice->sides[0], NULL);
    Answer second = facts_hold(evaluator, at, select->choice->sides[1], NULL);
    if (first != second)
        return range_of_poly(evaluator, at,
                             first == ANSWER_YES || second == ANSWER_NO ? select->a : select->b);
    Interval a = range_of_poly(evaluator, at, select->a),
             b = range_of_poly(evaluator, at, select->b);
    return (Interval){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static double defined_value(Evaluator *evaluator, const Iteration *at, const Symbol *symbol)
{
    const Definition *definition =
        evaluator->guards ? trace_definition(evaluator->engine, symbol) : NULL;
    const Nest *nest = definition ? definition->nest : NULL;
    if (!definition ||
        (nest && (nest->depth > at->known_depth || nest_in_common(at->nest, nest) != nest)))
        return NAN;
    // The copy keeps what an index is made from apart from what the elements are made from.
    Evaluator indexer = *evaluator;
    indexer.is_for_an_index = true;
    indexer.only_traces = false;
    double value = evaluate_expr(&indexer, at, definition->expr);
    return value == trunc(value) ? value : NAN;
}

static Interval range_of_symbol(Evaluator *evaluator, const Iteration *at, const Symbol *symbol)
{
    if (symbol->kind == SYMBOL_COUNTER)
        return range_of_counter(evaluator, at, symbol);
    if (symbol->kind == SYMBOL_SELECT)
        return range_of_select(evaluator, at, symbol);
    if (symbol->kind == SYMBOL_QUOTIENT) {
        Interval a = range_of_poly(evaluator, at, symbol->a),
                 b = range_of_poly(evaluator, at, symbol->b);
        return b.low == b.high && b.low > 0
                   ? (Interval){trunc(a.low / b.low), trunc(a.high / b.low)}
                   : anything;
    }
    enum { REPETITIONS = 2 };
    const int64_t *chosen = model_lookup(evaluator->symbols, symbol);
    double value = chosen ? (double)*chosen : symbol->kind == SYMBOL_INPUT ? REPETITIONS : NAN;
    if (isnan(value) && symbol->kind & SYMBOL_GAP)
        value = defined_value(evaluator, at, symbol);
    return isnan(value) ? anything : (Interval){value, value};
}

Interval range_of_poly(Evaluator *evaluator, const Iteration *at, const Poly *poly)
{
    evaluator->engine->trace->effort++;
    if (!poly || evaluator_is_spent(evaluator))
        return anything;
    Interval sum = {0, 0};
    for (size_t i = 0; i < poly->count; i++) {
        const Monomial *term = &poly->terms[i];
        Interval product = {(double)term->coefficient, (double)term->coefficient};
        for (int f = 0; f < MAX_DEGREE && term->factors[f]; f++)
            product =
                multiply(product, range_of_symbol(evaluator, at,
                                                  poly->algebra->symbols.items[term->factors[f]]));
        sum = (Interval){sum.low + product.low, sum.high + product.high};
    }
    return isnan(sum.low) || isnan(sum.high) ? anything : sum;
}

int64_t number_of_poly(Evaluator *evaluator, const Iteration *at, const Poly *poly)
{
    Interval range = range_of_poly(evaluator, at, poly);
    return range.low == range.high && fabs(range.low) < 0x1p53 ? (int64_t)range.low
                                                               : UNKNOWN_NUMBER;
}

static Answer answer_on_path(Evaluator *evaluator, Test test)
{
    for (const Fact *fact = evaluator->path; fact && test.poly; fact = fact->previous) {
        // Negating is costly, and leaves the symbols as they are.
        if (fact->either || !fact->test.poly || fact->test.poly->filter != test.poly->filter)
            continue;
        if (fact->test.poly == test.poly && fact->test.relation == test.relation)
            return ANSWER_YES;
        Test opposite = test_negated(test);
        if (fact->test.poly == opposite.poly && fact->test.relation == opposite.relation)
            return ANSWER_NO;
    }
    return ANSWER_UNKNOWN;
}

static Answer either_holds(Evaluator *evaluator, const Iteration *at, const Choice *choice)
{
    for (const Fact *fact = evaluator->path; fact && !(choice->kinds & SYMBOL_COUNTER);
         fact = fact->previous)
        if (fact->either == choice)
            return ANSWER_YES;
    Answer first = facts_hold(evaluator, at, choice->sides[0], NULL);
    Answer second = first == ANSWER_YES ? first : facts_hold(evaluator, at, choice->sides[1], NULL);
    return second == ANSWER_YES || first == second ? second : ANSWER_UNKNOWN;
}

Answer fact_holds(Evaluator *evaluator, const Iteration *at, const Fact *fact)
{
    if (fact->origin == FROM_ASSUMPTION || (fact->is_assertion && fact_kinds(fact) & SYMBOL_GAP))
        return ANSWER_YES;
    if (fact->either)
        return either_holds(evaluator, at, fact->either);
    Test test = fact->test;
    Answer known = poly_depends_on(test.poly, SYMBOL_COUNTER) ? ANSWER_UNKNOWN
                                                              : answer_on_path(evaluator, test);
    if (known != ANSWER_UNKNOWN)
        return known;
    Interval range = range_of_poly(evaluator, at, test.poly);
    if (test.relation == NOT_NEGATIVE)
        return range.low >= 0 ? ANSWER_YES : range.high < 0 ? ANSWER_NO : ANSWER_UNKNOWN;
    if (range.low <= 0 && range.high >= 0 && range.low != range.high)
        return ANSWER_UNKNOWN;
    return (range.low == 0) == (test.relation == ZERO) ? ANSWER_YES : ANSWER_NO;
}

Answer facts_hold(Evaluator *evaluator, const Iteration *at, const Fact *facts, const Fact *since)
{
    Answer all = ANSWER_YES;
    for (; facts && facts != since && all != ANSWER_NO; facts = facts->previous) {
        Answer one =
            evaluator_is_spent(evaluator) ? ANSWER_UNKNOWN : fact_holds(evaluator, at, facts);
        all = one == ANSWER_YES ? all : one;
    }
    return all;
}
