// Decides whether a fault on one path is a finding, by the origins of the tests that lead to it, as
// with the manifest and latent errors of Infer's Pulse:
// - tests of the program's own values and of its input can come out either way: it is manifest;
// - a test of a caller's value makes it latent, and each caller is checked in turn;
// - a test of a value from a gap leaves it undecided.
#include "analyzer/obligations/origin.h"

#include "analyzer/program/library.h"

static const Ruling latent = {VERDICT_CONDITIONAL,
                              .reason = "it fails for some values of what the caller gives"};

// The tests on the path to a fault.
typedef struct {
    LIST(const Fact *) deciding; // tests that some fault-free path does not share
    LIST(const Fact *) guards;   // the other tests, except assertions
} PathTests;

static bool has_same_fault(const Call *call, const Fault *fault)
{
    list_each (Fault *const, other, &call->faults)
        if ((*other)->rule == fault->rule ||
            (rule_is_about_shapes((*other)->rule) && rule_is_about_shapes(fault->rule)))
            return true;
    return false;
}

// The very same call, on a path where its result has no reference, is no better than this one.
static bool is_merely_uncompared(const Call *other, const Fault *fault)
{
    bool is_same = fault->rule == RULE_REFERENCE && other->routine == fault->call->routine &&
                   other->agreement == AGREEMENT_UNKNOWN;
    for (ParamIndex i = 0; is_same && i < other->routine->arity; i++) {
        Value a = other->arguments[i], b = fault->call->arguments[i];
        const Operand *operand = routine_operand(other->routine, i);
        if (other->routine->params[i].object != OBJECT_NONE ||
            (operand && operand->form == FORM_SCALAR && i != fault->culprit))
            continue; // each path may have its own handle, and its own variable for alpha
        // Each path has its own region for an allocation that comes after they part.
        is_same = value_equal(a, b) ||
                  (a.region && b.region && a.poly == b.poly &&
                   a.region->named_after == b.region->named_after && a.region->named_after);
    }
    return is_same;
}

// Whether `other` is a fault-free path to the same call. For a fault of type or size, the two arms
// of `if (is_double) cublasDgemm(...) else cublasSgemm(...)` count as the same call.
static bool is_an_alternative(const Call *other, const Fault *fault)
{
    if (is_merely_uncompared(other, fault))
        return false;
    return !has_same_fault(other, fault) &&
           (other->routine == fault->call->routine || fault->rule == RULE_DATA_TYPE ||
            fault->rule == RULE_OUT_OF_BOUNDS);
}

static bool path_has(const Call *call, const Fact *test)
{
    for (const Fact *fact = call->scenario.facts; fact; fact = fact->previous)
        if (test->either
                ? fact->either == test->either
                : fact->test.poly == test->test.poly && fact->test.relation == test->test.relation)
            return true;
    return false;
}

// Whether the path's other facts imply the test: `mode != 1` follows from `mode == 2`, and `n > 1`
// from the convention that sizes and trip counts are above 1.
static bool follows_from_the_rest(const Call *call, const Fact *test)
{
    if (test->either)
        return false;
    if (test->starts_second_trip && !(fact_kinds(test) & SYMBOL_CALLER))
        return true; // a loop is assumed to run more than once
    const Fact *rest = NULL;
    for (const Fact *fact = call->scenario.facts; fact; fact = fact->previous)
        if (fact != test && !fact->either && fact->test.relation == ZERO &&
            fact->test.poly != test->test.poly)
            rest = facts_assume(rest, fact->test);
    SymbolList symbols = {0};
    fact_gather_symbols(test, &symbols);
    list_each (Symbol *const, each, &symbols) {
        // A size from a gap may be just the 1 that an `if` provides for.
        bool may_be_one =
            (*each)->may_be_one || ((*each)->kind & SYMBOL_GAP && !test->repeats_loop);
        if (symbols_contain(&call->sizes, *each) ||
            (test->repeats_loop && (*each)->kind & SYMBOL_FREE))
            rest = facts_assume(
                rest, (Test){NOT_NEGATIVE, poly_plus((*each)->poly, may_be_one ? -1 : -2)});
    }
    return proves(rest, ANY_SIGN, test->test);
}

// Whether the same fault is reached however the test comes out, as past `if (!handle) create();`.
static bool is_passed_either_way(const Fault *fault, const CallList *alternatives, const Fact *test)
{
    list_each (Call *const, other, alternatives)
        if (!test->either && (*other)->record->site == fault->call->record->site &&
            !is_an_alternative(*other, fault) &&
            path_has(*other, &(Fact){.test = test_negated(test->test)}))
            return true;
    return false;
}

static PathTests list_tests(const Fault *fault, const CallList *alternatives)
{
    const Call *call = fault->call;
    Arena *arena = call->engine->arena;
    PathTests tests = {0};
    for (const Fact *test = call->scenario.facts; test; test = test->previous) {
        if (test->origin != FROM_BRANCH || !(fact_kinds(test) & (SYMBOL_FREE | SYMBOL_GAP)) ||
            follows_from_the_rest(call, test))
            continue;
        bool is_deciding = false;
        list_each (Call *const, other, alternatives)
            is_deciding |= is_an_alternative(*other, fault) && !path_has(*other, test);
        if (is_deciding)
            list_push(arena, &tests.deciding, test);
        else if (!test->is_assertion && !is_passed_either_way(fault, alternatives, test))
            list_push(arena, &tests.guards, test);
    }
    return tests;
}

static Ruling undecided_for_test(const Call *call, const Fact *test)
{
    SymbolList symbols = {0};
    fact_gather_symbols(test, &symbols);
    return ruling_of_gap(call, "it fails on a path that depends on", first_gap(&symbols));
}

static bool share_a_symbol(const Fact *a, const Fact *b)
{
    SymbolList first = {0}, second = {0};
    fact_gather_symbols(a, &first);
    fact_gather_symbols(b, &second);
    list_each (Symbol *const, symbol, &first)
        if ((*symbol)->kind & SYMBOL_FREE && symbols_contain(&second, *symbol))
            return true;
    return false;
}

// A field or global often records whether a handle or buffer exists, so a test of one may rule out
// just the path on which it does not.
static bool is_about_state(const Fault *fault)
{
    return fault->rule == RULE_HANDLE || fault->rule == RULE_LIFETIME;
}

// Whether the test may examine an argument. Tests of how a loop ended, of floating-point data or of
// a file's state do not.
static bool may_inspect_an_argument(const Fact *test, unsigned origins)
{
    SymbolList symbols = {0};
    fact_gather_symbols(test, &symbols);
    list_each (Symbol *const, symbol, &symbols) {
        const Gap *gap = (*symbol)->gap;
        if ((*symbol)->kind & origins && !(gap && (gap->kind == GAP_LOOP || gap->kind == GAP_DATA ||
                                                   name_is_of_a_file_test(gap->name))))
            return true;
    }
    return false;
}

static bool tests_a_size(const Call *call, const Fact *test)
{
    SymbolList symbols = {0};
    fact_gather_symbols(test, &symbols);
    list_each (Symbol *const, size, &call->sizes)
        if (!test->either && symbols_contain(&symbols, *size))
            return true;
    return false;
}

// Finds a test inside a wrapper that may keep this caller's argument from reaching the call, as in
// `if (is_on_device(p)) cublasSscal(..., p, 1)`. A size may have been tested earlier, to decide
// which buffers to make, and then the wrapper's own test of it leaves no trace.
static const Fact *find_guard_in_callee(const Fault *fault, const PathTests *tests)
{
    unsigned origins = SYMBOL_GAP | (is_about_state(fault) ? SYMBOL_STATE : 0);
    const Frame *callee = fault->call->record->frame;
    while (callee->depth > 1)
        callee = callee->caller;
    list_each (const Fact *const, guard, &tests->guards)
        if (callee->depth &&
            ((*guard)->time > callee->birth ||
             (is_about_state(fault) && tests_a_size(fault->call, *guard))) &&
            may_inspect_an_argument(*guard, origins))
            return *guard;
    return NULL;
}

// Whether the fault stands for a function with no callers. Its parameters count as input for the
// values that it explicitly tests for. Fields and globals mostly do not, since an invariant may
// relate them.
static bool is_for_any_caller(const Fault *fault, const PathTests *tests)
{
    size_t count = 0;
    unsigned kinds = 0;
    list_each (const Fact *const, test, &tests->deciding) {
        if ((*test)->is_implicit && fact_kinds(*test) & SYMBOL_CALLER)
            return false;
        kinds |= fact_kinds(*test);
        count += (fact_kinds(*test) & SYMBOL_CALLER) != 0;
        // Falling off the end of `if (mode == 1) ... else if (mode == 2) ...` is not such a value.
        list_each (const Fact *const, other, &tests->deciding)
            if (other != test && !(*test)->either && (*test)->test.relation == NOT_ZERO &&
                share_a_symbol(*test, *other))
                return false;
    }
    list_each (const Fact *const, guard, &tests->guards) {
        bool is_related = false;
        list_each (const Fact *const, test, &tests->deciding)
            is_related |= share_a_symbol(*test, *guard);
        if (fact_kinds(*guard) & SYMBOL_CALLER && !is_related)
            return false;
    }
    return !(kinds & SYMBOL_STATE) || (count == 1 && !is_about_state(fault));
}

static Ruling rule_on_deciding_tests(const Fault *fault, const PathTests *tests, bool has_callers)
{
    const Call *call = fault->call;
    unsigned kinds = 0;
    list_each (const Fact *const, test, &tests->deciding) {
        kinds |= fact_kinds(*test);
        if (fact_kinds(*test) & SYMBOL_GAP)
            return undecided_for_test(call, *test);
    }
    list_each (const Fact *const, guard, &tests->guards)
        if (fact_kinds(*guard) & SYMBOL_GAP)
            return undecided_for_test(call, *guard);
    if (fault->ruling.needs_every_path)
        return (Ruling){VERDICT_CONDITIONAL,
                        .reason = "it fails only on a path where there is nothing to compute"};
    if (!(kinds & SYMBOL_CALLER))
        return fault->ruling;
    if (has_callers || !is_for_any_caller(fault, tests))
        return latent;
    Ruling warning = fault->ruling;
    warning.severity = SEVERITY_WARNING;
    return warning;
}

static Ruling rule_on_path(const Fault *fault, const CallList *alternatives, bool has_callers)
{
    const Call *call = fault->call;
    const State *state = call->record->state;
    bool is_empty = fault->ruling.needs_every_path || (fault->use && poly_is(fault->use->end, 0));
    if (!fault->model)
        return (Ruling){VERDICT_UNDECIDED,
                        .reason = "it may fail, but no values were found that lead there"};
    if (call->is_coarse)
        return ruling_of_gap(call, "it may fail on one of",
                             &(Gap){GAP_PATHS, call->record->site->location, NULL});
    if (state->lost_statements && (fault->ruling.rests_on_absence || is_empty))
        return ruling_of_gap(call, "what it lacks may be given in", state->lost_statements);

    if (state->capture_stream && fault->rule == RULE_UNINITIALIZED)
        return (Ruling){VERDICT_UNDECIDED,
                        .reason = "it may be written between the capture and the launch"};

    if (fault->ruling.is_suspicion && !call->exit_gap &&
        !(call->supposition && call->supposition->kinds & SYMBOL_GAP))
        return fault->ruling; // a suspicion does not depend on what callers pass

    bool has_alternative = false;
    list_each (Call *const, other, alternatives)
        has_alternative |=
            is_an_alternative(*other, fault) || (call->exit_gap && !(*other)->exit_gap);
    if (has_alternative && call->exit_gap)
        return ruling_of_gap(call, "it fails only if the program goes on after", call->exit_gap);
    if (has_alternative && call->supposition)
        return ruling_of_unknown(call, call->supposition);

    PathTests tests = list_tests(fault, alternatives);
    const Fact *guard = find_guard_in_callee(fault, &tests);
    // The paths with non-empty operands may be the ones that were not followed.
    list_each (const Fact *const, test, &tests.guards)
        if (fault->ruling.needs_every_path && fact_kinds(*test) & (SYMBOL_GAP | SYMBOL_STATE))
            guard = *test;
    if (guard)
        return fact_kinds(guard) & SYMBOL_GAP ? undecided_for_test(call, guard) : latent;
    return tests.deciding.count ? rule_on_deciding_tests(fault, &tests, has_callers)
                                : fault->ruling;
}

Ruling rule_on_fault(const Fault *fault, const CallList *alternatives, bool has_callers)
{
    Ruling ruling = rule_on_path(fault, alternatives, has_callers);
    if (ruling.verdict == VERDICT_FAULTY || !fault->is_also_suspect)
        return ruling;
    Fault suspicion = *fault;
    suspicion.ruling.is_suspicion = true;
    suspicion.ruling.severity = SEVERITY_WARNING;
    return rule_on_path(&suspicion, alternatives, has_callers);
}
