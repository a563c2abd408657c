#include "analyzer/obligations/ruling.h"

#include "analyzer/solver/model.h"
#include "analyzer/solver/rewrite.h"
#include "common/text.h"

#include <inttypes.h>

Test test_of_failure(const Poly *margin)
{
    return test_negated((Test){NOT_NEGATIVE, margin});
}

Ruling ruling_of_fault(const Call *call, Severity severity)
{
    return (Ruling){VERDICT_FAULTY, .severity = severity, .facts = call->facts};
}

const Gap *first_gap(const SymbolList *symbols)
{
    list_each (Symbol *const, symbol, symbols)
        if ((*symbol)->gap)
            return (*symbol)->gap;
    return NULL;
}

static unsigned origins_of(const SymbolList *symbols)
{
    unsigned kinds = 0;
    list_each (Symbol *const, symbol, symbols)
        kinds |= (*symbol)->origin;
    return kinds;
}

Ruling ruling_of_gap(const Call *call, const char *lead, const Gap *gap)
{
    Arena *arena = call->engine->arena;
    const Gap here = {GAP_VALUE, call->record->site->location, NULL};
    return (Ruling){
        VERDICT_UNDECIDED,
        .reason = string_format(arena, "%s %s", lead, gap_describe(arena, gap ? gap : &here))};
}

Ruling ruling_of_unknown(const Call *call, const Poly *value)
{
    SymbolList symbols = {0};
    poly_gather_symbols(value, &symbols);
    unsigned kinds = origins_of(&symbols);
    if (kinds & SYMBOL_GAP || !(kinds & SYMBOL_FREE))
        return ruling_of_gap(call, "it depends on", first_gap(&symbols));
    return (Ruling){VERDICT_CONDITIONAL,
                    .reason = kinds & SYMBOL_CALLER
                                  ? "it comes from outside the function; check its callers too"
                                  : "it depends on the program's input"};
}

// Says `margin >= 0` as one would write it: `hidden >= ffn` for `4*batch*hidden - 4*batch*ffn`.
static const char *condition_text(const Call *call, const Poly *margin)
{
    Algebra *algebra = call->engine->algebra;
    list_each (Symbol *const, size, &call->sizes) {
        const Poly *quotient =
            margin->count > 1 ? poly_divide_exactly(margin, (*size)->poly) : NULL;
        margin = quotient ? quotient : margin;
    }
    int64_t divisor = 0;
    for (size_t i = 0; i < margin->count; i++)
        divisor = common_divisor(divisor, margin->terms[i].coefficient);
    const Poly *sides[2] = {algebra->zero, algebra->zero};
    for (size_t i = 0; i < margin->count && divisor; i++) {
        Monomial term = margin->terms[i];
        const Poly **side = &sides[term.coefficient < 0];
        term.coefficient = imaxabs(term.coefficient) / divisor;
        *side = poly_add(*side, poly_from_monomial(algebra, term));
    }
    return string_format(algebra->arena, "%s >= %s", poly_text(sides[0]), poly_text(sides[1]));
}

// A margin that is neither proved nor shown to fail.
static Ruling ruling_of_open(const Call *call, const Poly *margin)
{
    const char *need = string_format(call->engine->arena, "needs %s", condition_text(call, margin));
    SymbolList symbols = {0};
    poly_gather_symbols(margin, &symbols);
    if (origins_of(&symbols) & SYMBOL_GAP)
        return ruling_of_gap(call, string_format(call->engine->arena, "%s, which depends on", need),
                             first_gap(&symbols));
    return (Ruling){VERDICT_CONDITIONAL, .reason = need};
}

static const Fact *with_sizes_above_one(const Call *call, const Fact *facts)
{
    list_each (Symbol *const, size, &call->sizes)
        facts = facts_assume(facts, (Test){NOT_NEGATIVE, poly_plus((*size)->poly, -2)});
    return facts;
}

// Drops branch conditions such as `m < n`: a function may test that to pick a value, and still
// never be called that way. An assertion stays, since every run that goes on has passed it. So
// does a test of the input, which can come out either way.
static const Fact *without_orderings(const Call *call, const Fact *facts)
{
    const Fact *kept = NULL;
    for (; facts; facts = facts->previous)
        if (!facts->either &&
            (facts->origin != FROM_BRANCH || facts->test.relation == ZERO || facts->is_assertion ||
             facts->test.poly->kinds & SYMBOL_COUNTER || facts->test.poly->kinds == SYMBOL_INPUT))
            kept = facts_push(call->engine->arena, kept, *facts);
    return facts_append(call->engine->arena, NULL, kept);
}

const Fact *facts_for_all_sizes(const Call *call, const Fact *facts)
{
    return with_sizes_above_one(call, without_orderings(call, facts));
}

// Assumes size >= 2, unless the size is a field or global that may always be 1, like a bias's
// columns.
static const Fact *assume_above_one(const Fact *facts, const Poly *size)
{
    const Symbol *symbol = poly_as_symbol(size);
    return symbol && symbol->origin & SYMBOL_FREE && !symbol->may_be_one
               ? facts_assume(facts, (Test){NOT_NEGATIVE, poly_plus(size, -2)})
               : facts;
}

static const Fact *if_possible(const Call *call, const Fact *facts)
{
    return model_find(call->engine->algebra, facts, &call->sizes) ? facts : NULL;
}

const Fact *facts_of_failure(const Call *call, const Fact *facts, const Poly *margin)
{
    return if_possible(call,
                       facts_assume(with_sizes_above_one(call, facts), test_of_failure(margin)));
}

// What a margin depends on, including the bounds of its loops.
typedef struct {
    SymbolList counters;
    unsigned kinds;
    const Gap *gap;
    bool runs_to_the_end; // no test of data may skip an iteration
    bool may_converge;    // or else one may only end a loop, as in Symbol.ends_on_data
} Dependence;

static Dependence dependence_of(const Call *call, const Fact *facts, const Poly *margin)
{
    Dependence dependence = {.runs_to_the_end = true, .may_converge = true};
    SymbolList symbols = {0};
    poly_gather_symbols(margin, &symbols);
    for (size_t i = 0; i < symbols.count; i++) {
        Symbol *symbol = symbols.items[i];
        dependence.kinds |= symbol->origin;
        if (symbol->kind != SYMBOL_COUNTER)
            continue;
        list_push(call->engine->arena, &dependence.counters, symbol);
        dependence.runs_to_the_end &= symbol->bound && !symbol->is_uncertain;
        dependence.may_converge &= symbol->bound && symbol->ends_on_data;
        Scenario scenario = call->scenario;
        poly_gather_symbols(scenario_resolve(&scenario, symbol->bound), &symbols);
    }
    dependence.gap = first_gap(&symbols);
    // The facts run from newest to oldest, so a test met before a loop's bound is inside that loop.
    bool has_test_of_data = false;
    for (; facts; facts = facts->previous) {
        unsigned kinds = fact_kinds(facts);
        if (facts->origin == FROM_BRANCH && !facts->is_implicit)
            has_test_of_data |= (kinds & SYMBOL_OPAQUE && !facts->is_assertion) ||
                                (kinds & SYMBOL_COUNTER && kinds & SYMBOL_FREE & ~dependence.kinds);
        list_each (Symbol *const, counter, &dependence.counters)
            if (facts->origin == FROM_LOOP && has_test_of_data &&
                poly_mentions(facts->test.poly, *counter))
                dependence.runs_to_the_end = dependence.may_converge = false;
    }
    return dependence;
}

const Poly *margin_in_last_iteration(const Call *call, const Fact *facts, const Poly *margin)
{
    if (!margin || !(margin->kinds & SYMBOL_COUNTER))
        return margin;
    Dependence dependence = dependence_of(call, facts, margin);
    for (; facts; facts = facts->previous)
        if (facts->origin == FROM_BRANCH && fact_kinds(facts) & SYMBOL_COUNTER)
            return NULL;
    list_each (Symbol *const, counter, &dependence.counters) {
        Scenario scenario = call->scenario;
        const Poly *last = poly_plus(scenario_resolve(&scenario, (*counter)->trips), -1);
        margin = margin && last ? poly_substitute(margin, *counter, last) : NULL;
    }
    return dependence.runs_to_the_end ? margin : NULL;
}

typedef enum { IN_ANY_ITERATION, IN_THE_FIRST, IN_THE_LAST, AT_THE_LAST_TEST } WhichIteration;

static const Fact *in_iteration(const Call *call, const Fact *facts, const Dependence *dependence,
                                WhichIteration iteration)
{
    list_each (Symbol *const, each, &dependence->counters) {
        const Symbol *counter = *each;
        Scenario scenario = call->scenario;
        const Poly *last = poly_plus(scenario_resolve(&scenario, counter->trips),
                                     iteration == AT_THE_LAST_TEST && counter->tests_late ? 0 : -1);
        if (iteration != IN_ANY_ITERATION)
            facts = facts_assume(facts, test_equal(counter->poly, iteration == IN_THE_FIRST
                                                                      ? counter->poly->algebra->zero
                                                                      : last));
    }
    return facts;
}

static const Fact *fails_for_all_sizes(const Call *call, const Fact *facts, const Poly *margin,
                                       const Dependence *dependence)
{
    const Fact *general = without_orderings(call, facts);
    list_each (Symbol *const, size, &call->sizes)
        general = assume_above_one(general, (*size)->poly);
    list_each (Symbol *const, counter, &dependence->counters)
        general = assume_above_one(general, (*counter)->trips);
    WhichIteration last = !dependence->counters.count   ? IN_ANY_ITERATION
                          : dependence->runs_to_the_end ? AT_THE_LAST_TEST
                                                        : IN_THE_FIRST;
    for (WhichIteration iteration = IN_ANY_ITERATION; iteration <= last; iteration++) {
        // Behind a test of data, even the first iteration may not reach the call.
        if (iteration == IN_THE_FIRST && !dependence->runs_to_the_end)
            break;
        if (proves(in_iteration(call, general, dependence, iteration), SIZES,
                   test_of_failure(margin)))
            return facts_of_failure(call, in_iteration(call, facts, dependence, iteration), margin);
    }
    return NULL;
}

// A buffer that is just one iteration short of a loop's bound was meant to last that long, so to
// converge sooner does not excuse it.
static const Fact *fails_only_at_the_end(const Call *call, const Fact *facts, const Poly *margin,
                                         Dependence dependence)
{
    const Fact *sooner = facts;
    list_each (Symbol *const, counter, &dependence.counters) {
        Scenario scenario = call->scenario;
        const Poly *trips = scenario_resolve(&scenario, (*counter)->trips);
        if ((*counter)->is_uncertain)
            sooner = facts_assume(sooner, test_at_least(poly_plus(trips, -2), (*counter)->poly));
    }
    dependence.runs_to_the_end = true;
    return dependence.may_converge && proves(sooner, SIZES, (Test){NOT_NEGATIVE, margin})
               ? fails_for_all_sizes(call, facts, margin, &dependence)
               : NULL;
}

// A margin in a loop that may stop early. If the last iteration needs something of the sizes, that
// is the call's condition. If it would fail for any, only the data can tell whether it is reached.
static Ruling rule_on_early_exit(const Call *call, const Fact *facts, const Poly *margin,
                                 const Dependence *dependence)
{
    const Fact *failure = fails_only_at_the_end(call, facts, margin, *dependence);
    if (failure)
        return (Ruling){VERDICT_FAULTY, NULL, SEVERITY_WARNING,
                        "the loop ends before its last iteration", .facts = failure};
    const Poly *at_last = margin;
    list_each (Symbol *const, counter, &dependence->counters) {
        Scenario scenario = call->scenario;
        const Poly *last = poly_plus(scenario_resolve(&scenario, (*counter)->trips), -1);
        at_last = last ? poly_substitute(at_last, *counter, last) : NULL;
    }
    SymbolList symbols = {0};
    poly_gather_symbols(at_last, &symbols);
    if (origins_of(&symbols) & SYMBOL_FREE &&
        !proves(facts, SIZES, (Test){NOT_NEGATIVE, at_last}) &&
        !proves(facts_for_all_sizes(call, facts), SIZES, test_of_failure(at_last)))
        return ruling_of_open(call, at_last);
    return (Ruling){VERDICT_UNDECIDED, .reason = "it depends on which iterations reach the call"};
}

static bool is_a_size(const Call *call, const Poly *poly)
{
    for (int i = 0; i < call->routine->param_count; i++)
        if (call->routine->params[i].role == ROLE_SIZE && call_integer(call, i) == poly)
            return true;
    return false;
}

// Warns of a call that is right only if a size is a multiple of a constant, as with `ld = n / 32 *
// 32`.
static Ruling rule_on_multiples(const Call *call, const Fact *facts, const Poly *margin)
{
    SymbolList symbols = {0};
    poly_list_symbols(margin, &symbols);
    list_each (Symbol *const, each, &symbols) {
        const Symbol *quotient = *each;
        int64_t divisor;
        if (quotient->kind != SYMBOL_QUOTIENT || !poly_is_constant(quotient->b, &divisor) ||
            !is_a_size(call, quotient->a))
            continue;
        Test is_uneven = {NOT_NEGATIVE, poly_plus(poly_remainder(quotient->a, quotient->b), -1)};
        const Fact *general = facts_assume(facts_for_all_sizes(call, facts), is_uneven);
        const Fact *failure = proves(general, SIZES, test_of_failure(margin))
                                  ? facts_of_failure(call, facts, margin)
                                  : NULL;
        if (failure)
            return (Ruling){VERDICT_FAULTY, NULL, SEVERITY_WARNING,
                            string_format(call->engine->arena, "%s is a multiple of %" PRId64,
                                          poly_text(quotient->a), divisor),
                            .facts = failure};
    }
    return ruling_of_open(call, margin);
}

// cuBLAS counts the positions that it finds from 1. A program that takes one for an offset is past
// the end whenever the last element is found. The verdict is undecided if that is not the case.
static Ruling rule_on_position(const Call *call, const Fact *facts, const Poly *margin)
{
    SymbolList symbols = {0};
    poly_list_symbols(margin, &symbols);
    list_each (Symbol *const, symbol, &symbols) {
        Scenario scenario = call->scenario;
        const Poly *last = scenario_resolve(&scenario, (*symbol)->last_position);
        const Poly *at_last = last ? poly_substitute(margin, *symbol, last) : NULL;
        if (!at_last || !poly_is_constant(at_last, NULL) || poly_has_no_negative_term(at_last))
            continue;
        const Fact *failure = facts_of_failure(call, facts, margin);
        if (failure)
            return (Ruling){VERDICT_FAULTY, NULL, SEVERITY_WARNING,
                            string_format(call->engine->arena,
                                          "%s, which counts from 1, is not the last position",
                                          poly_text((*symbol)->poly)),
                            .facts = failure};
    }
    return (Ruling){.verdict = VERDICT_UNDECIDED};
}

// Unlike poly_depends_on, this does not count the tests that choose between values.
static bool has_opaque_value(const Poly *poly)
{
    SymbolList symbols = {0};
    poly_list_symbols(poly, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->kind == SYMBOL_OPAQUE || has_opaque_value((*symbol)->a) ||
            has_opaque_value((*symbol)->b))
            return true;
    return false;
}

static bool has_argument_from_gap(const Call *call)
{
    for (int i = 0; i < call->routine->param_count; i++)
        if (call_integer(call, i) && poly_depends_on(call_integer(call, i), SYMBOL_GAP))
            return true;
    return false;
}

static const Ruling in_many_ways = {VERDICT_CONDITIONAL,
                                    .reason = "it depends on values from outside, in many ways"};

Ruling rule_on(const Call *call, const Fact *facts, const Poly *margin)
{
    if (!margin && call->is_coarse && !has_argument_from_gap(call)) // its flags are still open
        return in_many_ways;
    if (!margin)
        return (Ruling){VERDICT_UNDECIDED, .reason = "a size is unknown or too large to work with"};
    if (proves(facts, SIZES, (Test){NOT_NEGATIVE, margin}))
        return (Ruling){.verdict = VERDICT_PROVED};
    if (call->is_coarse)
        return has_opaque_value(margin) ? ruling_of_unknown(call, margin) : in_many_ways;
    Dependence dependence = dependence_of(call, facts, margin);
    if (dependence.kinds & SYMBOL_OPAQUE) {
        Ruling ruling = rule_on_position(call, facts, margin);
        return ruling.verdict == VERDICT_FAULTY
                   ? ruling
                   : ruling_of_gap(call, "it depends on", dependence.gap);
    }

    bool is_concrete = !(dependence.kinds & SYMBOL_FREE) && dependence.runs_to_the_end;
    list_each (Symbol *const, counter, &dependence.counters)
        if (is_concrete) { // an endless loop has no test that bounds its counter
            Scenario scenario = call->scenario;
            facts =
                facts_assume(facts, test_at_least(scenario_resolve(&scenario, (*counter)->trips),
                                                  (*counter)->poly));
        }
    const Fact *failure = is_concrete
                              ? if_possible(call, facts_assume(facts, test_of_failure(margin)))
                              : fails_for_all_sizes(call, facts, margin, &dependence);
    if (failure)
        return (Ruling){VERDICT_FAULTY, .severity = SEVERITY_ERROR, .facts = failure};
    if (!dependence.runs_to_the_end)
        return rule_on_early_exit(call, facts, margin, &dependence);
    if (is_concrete && !margin->kinds)
        return (Ruling){VERDICT_UNDECIDED,
                        .reason = "it may fail, but no values were found that lead there"};
    if (is_concrete)
        return (Ruling){VERDICT_UNDECIDED,
                        .reason = string_format(call->engine->arena,
                                                "needs %s, with neither a proof nor a failing case",
                                                condition_text(call, margin))};
    return rule_on_multiples(call, facts, margin);
}
