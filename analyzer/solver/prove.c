// To prove p >= 0, the prover subtracts from p multiples of bounds (polynomials that are known not
// to be negative), each chosen to cancel one term. It succeeds when no negative term is left once
// each symbol is shifted by its least value. Given `i < n`, one step proves (n - i - 1)*rows*cols
// >= 0.
#include "analyzer/solver/prove.h"

#include "analyzer/solver/rewrite.h"
#include "analyzer/solver/samples.h"

#include <inttypes.h>

enum { MAX_SYMBOLS = 32, MAX_BOUNDS = 48, MAX_STEPS = 7, MAX_ATTEMPTS = 150 };

typedef struct {
    Rewriter shift; // writes each symbol as its least value plus itself
    Algebra *algebra;
    Domain domain;
    const Poly *bounds[MAX_BOUNDS]; // each is known to be >= 0
    size_t count;
    Samples samples;
    int attempts;
} Prover;

// Over the integers, 4*n - 3 >= 0 is n - 1 >= 0.
static const Poly *tighten(const Poly *poly)
{
    int64_t divisor = 0;
    for (size_t i = 0; poly && i < poly->count && poly->terms[i].factors[0]; i++)
        divisor = common_divisor(divisor, poly->terms[i].coefficient);
    if (divisor <= 1)
        return poly;
    int64_t excess = poly_constant_term(poly) % divisor;
    return poly_divide_exactly(poly_plus(poly, excess < 0 ? -excess - divisor : -excess),
                               poly_constant(poly->algebra, divisor));
}

static bool least_value(const Prover *prover, const Symbol *symbol, int64_t *least)
{
    bool is_bounded = prover->domain == SIZES ? symbol_is_size(symbol) : symbol->is_natural;
    *least = 0;
    for (size_t i = 0; i < prover->count; i++) {
        const Poly *bound = prover->bounds[i];
        const Monomial *lead = &bound->terms[0];
        int64_t value = -poly_constant_term(bound);
        if (lead->factors[0] != symbol->id || lead->factors[1] || lead->coefficient != 1 ||
            bound->count != 1U + (value != 0))
            continue;
        if (!is_bounded || value > *least)
            *least = value;
        is_bounded = true;
    }
    return is_bounded;
}

static const Poly *shift(Rewriter *rewriter, const Symbol *symbol)
{
    int64_t least;
    return least_value((Prover *)rewriter, symbol, &least) ? poly_plus(symbol->poly, least) : NULL;
}

static bool is_natural(const Prover *prover, const Monomial *term)
{
    int64_t least;
    for (int f = 0; f < MAX_DEGREE && term->factors[f]; f++)
        if (!least_value(prover, prover->algebra->symbols.items[term->factors[f]], &least) ||
            least < 0)
            return false;
    return true;
}

static bool is_evident(Prover *prover, const Poly *poly)
{
    // shifting cannot cancel the leading term
    if (!poly || (poly->count && poly->terms[0].coefficient < 0))
        return false;
    bool is_plain = poly_has_no_negative_term(poly);
    for (size_t i = 0; is_plain && i < poly->count; i++)
        is_plain = is_natural(prover, &poly->terms[i]);
    return is_plain || poly_has_no_negative_term(poly_rewrite(poly, &prover->shift));
}

static bool has_bound(const Prover *prover, const Poly *poly)
{
    for (size_t i = 0; i < prover->count; i++)
        if (prover->bounds[i] == poly)
            return true;
    return false;
}

static void add_bound(Prover *prover, const Poly *poly)
{
    poly = tighten(poly);
    if (poly && poly->kinds && prover->count < MAX_BOUNDS && !has_bound(prover, poly))
        prover->bounds[prover->count++] = poly;
}

// `goal` less the multiple of `bound` that cancels `term` against `with`; NULL if there is none.
static const Poly *cancel(Prover *prover, const Poly *goal, const Monomial *term, const Poly *bound,
                          const Monomial *with)
{
    Monomial factor;
    if (!with->factors[0] || (term->coefficient < 0) != (with->coefficient < 0) ||
        !monomial_divide(*term, *with, &factor) || !is_natural(prover, &factor))
        return NULL;
    int64_t divisor = common_divisor(term->coefficient, with->coefficient);
    factor.coefficient = -imaxabs(term->coefficient) / divisor;
    return poly_combine(goal, imaxabs(with->coefficient) / divisor, bound, factor);
}

static bool search(Prover *prover, const Poly *goal, int steps);

static bool search_from_term(Prover *prover, const Poly *goal, const Monomial *term, int steps)
{
    for (size_t b = 0; b < prover->count; b++) {
        const Poly *bound = prover->bounds[b];
        for (size_t i = 0; i < bound->count && prover->attempts < MAX_ATTEMPTS; i++) {
            const Poly *rest = cancel(prover, goal, term, bound, &bound->terms[i]);
            if (rest && search(prover, rest, steps - 1))
                return true;
        }
    }
    return false;
}

static bool search(Prover *prover, const Poly *goal, int steps)
{
    prover->attempts++;
    prover->algebra->effort += 1 + prover->count / 4;
    if (!goal || samples_refute(&prover->samples, goal))
        return false;
    goal = tighten(goal);
    if (is_evident(prover, goal))
        return true;
    if (!goal || steps == 0)
        return false;
    // A bound relates a symbol to older ones, so the terms of the newest symbols are cancelled
    // first.
    for (size_t i = 0; i < goal->count && goal->terms[i].factors[0]; i++)
        if (goal->terms[i].coefficient < 0 &&
            search_from_term(prover, goal, &goal->terms[i], steps))
            return true;
    for (size_t i = 0; i < goal->count && goal->terms[i].factors[0]; i++)
        if (goal->terms[i].coefficient > 0 &&
            search_from_term(prover, goal, &goal->terms[i], steps))
            return true;
    return false;
}

// Short proofs first, so that a wrong first step does not use up the attempts.
static bool search_deeper(Prover *prover, const Poly *goal)
{
    static const int depths[] = {1, 2, 3, MAX_STEPS};
    // The steps of a search would otherwise be most of the polynomials that a run keeps.
    prover->algebra->scratch = arena_create();
    bool is_proved = false;
    for (size_t i = 0; i < LENGTH(depths) && !is_proved && (!i || prover->attempts > 1); i++) {
        prover->attempts = 0;
        is_proved = search(prover, goal, depths[i]);
    }
    arena_destroy(prover->algebra->scratch);
    prover->algebra->scratch = NULL;
    return is_proved;
}

// If w*x > 0 and w is not negative, then x > 0: the index of a loop with step w stops a whole
// step short of a multiple of w.
static void add_factored_bounds(Prover *prover)
{
    for (size_t i = 0, count = prover->count; i < count; i++) {
        const Poly *bound = prover->bounds[i];
        const Monomial *lead = &bound->terms[0];
        int64_t constant = poly_constant_term(bound);
        for (int f = 0; constant < 0 && lead->factors[1] && f < MAX_DEGREE && lead->factors[f];
             f++) {
            const Poly *factor = prover->algebra->symbols.items[lead->factors[f]]->poly;
            if (is_natural(prover, &factor->terms[0]))
                add_bound(prover,
                          poly_plus(poly_divide_exactly(poly_plus(bound, -constant), factor), -1));
        }
    }
}

static void add_quotient_bounds(Prover *prover, const Poly *goal)
{
    SymbolList symbols = {0};
    for (size_t i = 0; i <= prover->count; i++) {
        const Poly *poly = i < prover->count ? prover->bounds[i] : goal;
        if (poly_depends_on(poly, SYMBOL_QUOTIENT))
            poly_list_symbols(poly, &symbols);
    }
    for (size_t i = 0; i < symbols.count; i++)
        if (symbols.items[i]->kind == SYMBOL_QUOTIENT) {
            poly_list_symbols(symbols.items[i]->a, &symbols);
            poly_list_symbols(symbols.items[i]->b, &symbols);
        }
    for (size_t i = symbols.count; i-- > 0;) { // inner quotients first
        const Symbol *symbol = symbols.items[i];
        prover->attempts = 0;
        if (symbol->kind != SYMBOL_QUOTIENT || !search(prover, symbol->b, 1) ||
            !search(prover, symbol->a, 2))
            continue;
        const Poly *remainder = poly_subtract(symbol->a, poly_multiply(symbol->poly, symbol->b));
        add_bound(prover, symbol->poly);
        add_bound(prover, remainder);
        add_bound(prover, poly_plus(poly_subtract(symbol->b, remainder), -1));
    }
}

typedef struct {
    Test tests[MAX_BOUNDS];
    size_t count;
} Premises;

// The symbols that are relevant to a goal.
typedef struct {
    uint32_t ids[MAX_SYMBOLS];
    size_t count;
    uint64_t filter;
} Topic;

static bool topic_has(const Topic *topic, uint32_t id)
{
    for (size_t i = 0; i < topic->count; i++)
        if (topic->ids[i] == id)
            return true;
    return false;
}

static bool is_on_topic(const Topic *topic, const Poly *poly)
{
    for (size_t i = 0; poly->filter & topic->filter && i < poly->count; i++)
        for (int f = 0; f < MAX_DEGREE && poly->terms[i].factors[f]; f++)
            if (topic_has(topic, poly->terms[i].factors[f]))
                return true;
    return false;
}

static void add_to_topic(Topic *topic, const Poly *poly)
{
    for (size_t i = 0; i < poly->count; i++)
        for (int f = 0; f < MAX_DEGREE && poly->terms[i].factors[f]; f++) {
            const Symbol *symbol = poly->algebra->symbols.items[poly->terms[i].factors[f]];
            if (topic->count == MAX_SYMBOLS || topic_has(topic, symbol->id))
                continue;
            topic->ids[topic->count++] = symbol->id;
            topic->filter |= UINT64_C(1) << symbol->id % 64;
            if (symbol->kind == SYMBOL_QUOTIENT) {
                add_to_topic(topic, symbol->a);
                add_to_topic(topic, symbol->b);
            }
        }
}

// The newest facts that share a symbol with the goal, directly or through one another.
static void choose_premises(const Fact *facts, const Poly *goal, Premises *premises)
{
    Topic topic = {0};
    add_to_topic(&topic, goal);
    for (int round = 0; round < 2; round++)
        for (const Fact *fact = facts; fact; fact = fact_worth_trying(facts, fact))
            if (!fact->either && is_on_topic(&topic, fact->test.poly))
                add_to_topic(&topic, fact->test.poly);
    premises->count = 0;
    size_t tried = 0;
    for (const Fact *fact = facts; fact; fact = fact_worth_trying(facts, fact), tried++)
        if (premises->count < MAX_BOUNDS && !fact->either && is_on_topic(&topic, fact->test.poly))
            premises->tests[premises->count++] = fact->test;
    goal->algebra->effort += 1 + tried / 8;
}

// Uses each equation that gives a symbol's value to take that symbol out of everything.
static const Poly *eliminate(Prover *prover, Premises *premises, const Poly *goal)
{
    for (size_t e = 0; e < premises->count; e++) {
        const Poly *equation = premises->tests[e].poly;
        if (premises->tests[e].relation != ZERO || !equation || !equation->kinds)
            continue;
        const Symbol *symbol = prover->algebra->symbols.items[equation->terms[0].factors[0]];
        const Poly *sign = poly_coefficient(equation, symbol);
        if (symbol->a || (!poly_is(sign, 1) && !poly_is(sign, -1)))
            continue;
        const Poly *value = poly_subtract(symbol->poly, poly_multiply(equation, sign));
        if (is_natural(prover, &symbol->poly->terms[0]))
            add_bound(prover, value);
        const Poly *simpler = poly_substitute(goal, symbol, value);
        goal = simpler ? simpler : goal;
        for (size_t i = 0; simpler && i < premises->count; i++)
            premises->tests[i].poly = poly_substitute(premises->tests[i].poly, symbol, value);
    }
    return goal;
}

static void add_premises(Prover *prover, const Premises *premises)
{
    for (size_t i = 0; i < premises->count; i++) {
        Test test = premises->tests[i];
        if (test.relation != NOT_ZERO)
            add_bound(prover, test.poly);
        if (test.relation == ZERO)
            add_bound(prover, poly_times(test.poly, -1));
    }
    for (size_t i = 0; i < premises->count; i++)
        for (int sign = -1; premises->tests[i].relation == NOT_ZERO && sign <= 1; sign += 2) {
            const Poly *poly = poly_times(premises->tests[i].poly, sign);
            if (has_bound(prover, poly) || is_evident(prover, poly))
                add_bound(prover, poly_plus(poly, -1));
        }
}

static bool prove_from(Premises *premises, Domain domain, Test test)
{
    Prover prover = {.shift = {shift}, .algebra = test.poly->algebra, .domain = domain};
    const Poly *goal = eliminate(&prover, premises, test.poly), *opposite = poly_times(goal, -1);
    add_premises(&prover, premises);
    add_quotient_bounds(&prover, goal);
    add_factored_bounds(&prover);
    if (!goal)
        return false;
    prover.algebra->effort += 2 * prover.count;
    samples_draw(&prover.samples, goal, prover.bounds, prover.count);
    if (test.relation == NOT_ZERO)
        return search_deeper(&prover, poly_plus(goal, -1)) ||
               search_deeper(&prover, poly_plus(opposite, -1));
    return search_deeper(&prover, goal) &&
           (test.relation == NOT_NEGATIVE || search_deeper(&prover, opposite));
}

bool proves(const Fact *facts, Domain domain, Test test)
{
    int64_t value;
    if (!test.poly)
        return false;
    if (poly_is_constant(test.poly, &value))
        return test_holds_for(test.relation, value);
    if (facts_contain(facts, test))
        return true;

    // Proofs are memoised, since many paths have the same goal and premises.
    Algebra *algebra = test.poly->algebra;
    Premises premises;
    choose_premises(facts, test.poly, &premises);
    uintptr_t key[2 + MAX_BOUNDS] = {domain, (uintptr_t)test.poly | test.relation};
    for (size_t i = 0; i < premises.count; i++)
        key[2 + i] = (uintptr_t)premises.tests[i].poly | premises.tests[i].relation;
    size_t size = (2 + premises.count) * sizeof *key;
    bool *answer = table_find(&algebra->proofs, key, size);
    if (!answer) {
        answer = arena_new(algebra->arena, bool, prove_from(&premises, domain, test));
        table_insert(&algebra->proofs, key, size, answer);
    }
    return *answer;
}

Answer facts_decide(const Fact *facts, Domain domain, Test test)
{
    if (proves(facts, domain, test))
        return ANSWER_YES;
    return proves(facts, domain, test_negated(test)) ? ANSWER_NO : ANSWER_UNKNOWN;
}

bool facts_refute(const Fact *facts, Domain domain, const Fact *side)
{
    for (; side; side = side->previous)
        if (side->either ? facts_refute(facts, domain, side->either->sides[0]) &&
                               facts_refute(facts, domain, side->either->sides[1])
                         : proves(facts, domain, test_negated(side->test)))
            return true;
    return false;
}
