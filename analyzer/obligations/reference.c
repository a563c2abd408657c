#include "analyzer/obligations/reference.h"

#include "analyzer/program/library.h"
#include "common/text.h"

#include <math.h>

enum { MOST_SAMPLES = 24, FEWEST_SAMPLES = 4, TRIES = 96, EARLY_TRIES = 12, OTHER_PATHS = 4 };

// In evaluations of polynomials and expressions.
enum { EFFORT_OF_SAMPLES = 500000, EFFORT_OF_AN_ELEMENT = 2000000, EFFORT_OF_AN_ENTRY = 30000000 };

// An entry gives up on references once it has spent this much on those that gave no samples. A
// program that only sorts its results, or tests them for convergence, has hundreds.
enum { EFFORT_IN_VAIN = 2000000, EFFORT_OF_AN_ATTEMPT = 20000 };

// The arithmetic is in doubles, and only the order of the sums differs.
static const double SAME = 1e-10, DIFFERENT = 1e-6;

static double evaluate_within_budget(Evaluator *evaluator, const Iteration *at,
                                     const TraceExpr *expr)
{
    size_t limit = evaluator->engine->trace->effort + EFFORT_OF_AN_ELEMENT;
    evaluator->effort_limit = limit < EFFORT_OF_AN_ENTRY ? limit : EFFORT_OF_AN_ENTRY;
    return evaluate_expr(evaluator, at, expr);
}

// A loop that also holds the call, as in a benchmark, is left in its first iteration.
static void choose_counters(Evaluator *evaluator, Iteration *at, const Nest *nest,
                            const Nest *calls, uint64_t key)
{
    if (!nest)
        return;
    choose_counters(evaluator, at, nest->outer, calls, key);
    int64_t trips = number_of_poly(evaluator, at, nest->counter->trips);
    bool is_free = trips > 0 && nest_in_common(nest, calls) != nest;
    at->counters[nest->depth] =
        is_free ? (int64_t)(scramble(key, (uint64_t)nest->depth) % (uint64_t)trips) : 0;
    at->known_depth = nest->depth;
}

static bool is_ruled_out(Evaluator *evaluator, const Iteration *at, const Fact *facts)
{
    for (; facts; facts = facts->previous)
        if (fact_kinds(facts) & SYMBOL_COUNTER && fact_holds(evaluator, at, facts) == ANSWER_NO)
            return true;
    return false;
}

// Which side is made from the call's result; -1 if neither.
static int side_of_result(Evaluator *evaluator, const Iteration *at, const Comparison *comparison,
                          int sides)
{
    int found = -1;
    const char *obstacle = evaluator->obstacle;
    evaluator->only_traces = true;
    for (int side = 0; side < sides && found < 0; side++) {
        evaluator->used_trial = false;
        if (comparison->sides[side]->reads_result)
            evaluate_within_budget(evaluator, at, comparison->sides[side]);
        found = evaluator->used_trial ? side : -1;
    }
    evaluator->only_traces = false;
    evaluator->obstacle = found < 0 ? evaluator->obstacle : obstacle;
    return found;
}

static Evaluator evaluator_on(const Call *call, const Pairing *pairing, const Model *symbols,
                              const Fact *path)
{
    Evaluator evaluator = evaluator_begin(call->engine, symbols, path);
    // A caller's data may hide a difference, so a comparison is checked in each caller. Two arms of
    // one function must agree for any data.
    evaluator.invents_arguments = call->engine->is_outermost || pairing->kind != REFERENCE_COMPARED;
    return evaluator;
}

static void find_difference(Reference *reference, const double *results)
{
    size_t *first = &reference->first_difference;
    double magnitude = reference->magnitude;
    for (size_t i = 0; i < reference->samples.count; i++)
        magnitude = fmax(magnitude, fabs(results[i])); // which passes over NaN
    while (*first < reference->samples.count &&
           fabs(results[*first] - reference->samples.items[*first].expected) <=
               DIFFERENT * magnitude)
        ++*first;
}

// Says why the result is not compared, unless that has been said.
static void leave_open(Call *call, const Pairing *pairing, const char *reason, Location where)
{
    Arena *arena = call->engine->arena;
    Location compared = pairing->comparisons.items[0]->location;
    if (!call->evidence && compared.file)
        call->evidence = string_format(
            arena, "not compared with the other side at %s:%u: %s%s", compared.file, compared.line,
            reason, where.file ? string_format(arena, " %s:%u", where.file, where.line) : "");
}

// A call that is invalid or too costly at unequal sizes is sampled at equal, smaller ones. `facts`
// are the path to take. On failure, `culprit` is the array that was in the way, if any.
static Reference *sample_on_path(Call *call, const Pairing *pairing, const Fact *facts,
                                 SizeVariety variety, const Region **culprit)
{
    Engine *engine = call->engine;
    const Trace *trace = engine->trace;
    bool is_spent = trace->effort >= EFFORT_OF_AN_ENTRY || trace->effort_in_vain >= EFFORT_IN_VAIN;
    const Model *symbols = is_spent ? NULL : choose_sizes(call, facts, variety);
    if (!symbols) {
        leave_open(call, pairing,
                   is_spent ? "the budget is spent" : "no sizes were found that lead there",
                   (Location){0});
        return NULL;
    }
    const Fact *path = facts_append(engine->arena, call->scenario.facts, facts);
    Reference *reference = arena_new(engine->arena, Reference,
                                     .evaluator = evaluator_on(call, pairing, symbols, path));
    Evaluator *ours = &reference->evaluator;
    Evaluator theirs =
        evaluator_on(call, pairing, symbols, pairing->other_path ? pairing->other_path : path);
    ours->trial = (Variation){call->record, call->arguments, .scalar = NO_PARAM};

    bool may_try_equal_sizes = variety == INPUT_SIZES_DIFFER && call->sizes.count > 1;
    double results[MOST_SAMPLES] = {0};
    size_t start = trace->effort, *taken = &reference->samples.count;
    for (uint64_t try = 0; try < (*taken ? TRIES : EARLY_TRIES) && *taken < MOST_SAMPLES; try++) {
        if (trace->effort - start >
            (*taken < FEWEST_SAMPLES ? 2 * EFFORT_OF_AN_ELEMENT : EFFORT_OF_SAMPLES))
            break;
        const Comparison *comparison =
            pairing->comparisons.items[scramble(try, 0) % pairing->comparisons.count];
        Iteration at = {.nest = comparison->nest};
        ours->effort_limit = EFFORT_OF_AN_ENTRY;
        choose_counters(ours, &at, at.nest, call->record->event->moment.nest, try);
        int side = is_ruled_out(ours, &at, comparison->facts)
                       ? -1
                       : side_of_result(ours, &at, comparison,
                                        pairing->kind == REFERENCE_COMPARED ? 2 : 1);
        if (side < 0)
            continue;
        theirs.used_arithmetic = false;
        double expected = evaluate_within_budget(&theirs, &at, comparison->sides[!side]);
        if (theirs.used_cublas) { // either of two calls may be the one at fault
            leave_open(call, pairing, "that is from cuBLAS too", (Location){0});
            *culprit = theirs.culprit;
            return NULL;
        }
        // An element that the other arm leaves alone says nothing of what this one should compute.
        if (isnan(expected) || (pairing->kind == REFERENCE_IF_ARM && !theirs.used_arithmetic))
            continue;
        reference->has_arithmetic |= theirs.used_arithmetic;
        results[*taken] = evaluate_within_budget(ours, &at, comparison->sides[side]);
        if (isnan(results[*taken]) && !call->faults.count) { // a faulty call may read out of bounds
            if (may_try_equal_sizes && !*taken)
                return sample_on_path(call, pairing, facts, NO_SIZES_DIFFER, culprit);
            continue;
        }
        reference->magnitude = fmax(reference->magnitude, fabs(expected));
        list_push(engine->arena, &reference->samples,
                  (Sample){at, comparison->sides[side], expected});
    }
    reference->source = theirs.source;
    reference->has_open_scalar = theirs.used_any_scalar || ours->used_any_scalar;
    find_difference(reference, results);
    if (*taken >= FEWEST_SAMPLES && reference->magnitude > 0)
        return reference;
    if (may_try_equal_sizes && *taken && *taken < FEWEST_SAMPLES)
        return sample_on_path(call, pairing, facts, NO_SIZES_DIFFER, culprit);
    const Evaluator *stuck = theirs.obstacle ? &theirs : ours;
    *culprit = stuck->culprit;
    if (stuck->obstacle)
        leave_open(call, pairing, stuck->obstacle, stuck->obstacle_location);
    else if (*taken)
        leave_open(call, pairing,
                   reference->magnitude > 0 ? "the matrices are too large" : "that is all zeros",
                   (Location){0});
    return NULL;
}

// Whether the user decides the test, as by the number of a kernel on the command line.
static bool is_users_choice(const Fact *fact)
{
    SymbolList symbols = {0};
    fact_gather_symbols(fact, &symbols);
    list_each (Symbol *const, each, &symbols) {
        const Symbol *symbol = *each;
        const LibraryFunction *source = symbol->gap ? library_function(symbol->gap->name) : NULL;
        if (symbol->kind & (SYMBOL_GAP | SYMBOL_CALLER) &&
            !(source && source->action == LIBRARY_PARSE))
            return false;
    }
    return true;
}

// The path, with the choices that lead to the event. NULL if it needs none, or others than the
// user's.
static const Fact *path_to(Arena *arena, const Fact *path, const Event *event)
{
    const Fact *longer = path, *shared = facts_in_common(path, event->facts);
    for (const Fact *fact = event->facts; fact != shared; fact = fact->previous) {
        if (fact->origin != FROM_BRANCH || fact->is_assertion || fact->either ||
            fact_kinds(fact) & SYMBOL_COUNTER || facts_contain(path, fact->test))
            continue;
        if (!is_users_choice(fact) || facts_contain(path, test_negated(fact->test)))
            return NULL;
        longer = facts_push(arena, longer, *fact);
    }
    return longer == path ? NULL : longer;
}

// Where the user chooses how an array is filled, the first few ways are tried: the plainest kernel
// mostly comes first.
static Reference *sample_any_path(Call *call, const Pairing *pairing, const Fact *path,
                                  SizeVariety variety, int *tries)
{
    const Region *culprit = NULL;
    Reference *reference = sample_on_path(call, pairing, path, variety, &culprit);
    const Fact *last = NULL;
    list_each (Event *const, each, &call->engine->trace->events) {
        const Event *event = *each;
        if (reference || !culprit || *tries <= 0)
            break;
        if (event->region != culprit || event->kind != EVENT_STORE || !event->value ||
            event->value->kind == EXPR_CONSTANT || event->facts == last)
            continue;
        const Fact *longer = path_to(call->engine->arena, path, event);
        last = event->facts;
        if (longer && --*tries >= 0)
            reference = sample_any_path(call, pairing, longer, variety, tries);
    }
    return reference;
}

Reference *reference_sample(Call *call, const Pairing *pairing, SizeVariety variety)
{
    int tries = pairing->kind == REFERENCE_COMPARED ? OTHER_PATHS : 0;
    const Fact *path = pairing->comparisons.items[0]->facts;
    // The other arm may assert that it suits only some sizes.
    for (const Fact *fact = pairing->other_path; fact; fact = fact->previous)
        if (fact->is_assertion && !(fact_kinds(fact) & SYMBOL_COUNTER))
            path = facts_push(call->engine->arena, path, *fact);
    Trace *trace = call->engine->trace;
    size_t start = trace->effort;
    Reference *reference = sample_any_path(call, pairing, path, variety, &tries);
    trace->effort_in_vain += reference ? 0 : trace->effort - start + EFFORT_OF_AN_ATTEMPT;
    return reference;
}

double reference_try(Reference *reference, Variation trial, size_t sample)
{
    const Sample *chosen = &reference->samples.items[sample];
    reference->evaluator.trial = trial;
    return evaluate_within_budget(&reference->evaluator, &chosen->at, chosen->result);
}

bool reference_is_met(Reference *reference, Variation trial)
{
    size_t count = reference->samples.count, written = 0;
    for (size_t i = 0; i < count; i++) {
        reference->evaluator.used_cublas = false;
        size_t sample = (reference->first_difference + i) % count;
        double error =
            reference_try(reference, trial, sample) - reference->samples.items[sample].expected;
        if (!(fabs(error) <= SAME * reference->magnitude))
            return false;
        written +=
            reference->evaluator.used_cublas && reference->samples.items[sample].expected != 0;
    }
    // A call that writes next to nothing also leaves every element as it was.
    return written >= 2;
}
