#include "analyzer/summaries/entry.h"

#include "analyzer/engine/run/entry.h"
#include "analyzer/obligations/origin.h"

// Budgets for checking one entry, over all its paths and scenarios.
enum {
    MAX_CALLS = 10000,
    FAIR_SHARE = 64,
    MAX_EFFORT = 600000,
    MAX_BYTES = 330 << 20,
    BYTES_FOR_CHECKS = 80 << 20,
};
static const char OVER_BUDGET[] = "it is reached in more ways than the analysis budget allows";
static const char EXTREME[] = "an argument is worked out from a number of 2^63 or more";

// Calls grouped by a key, in the order of their first appearance.
typedef struct {
    Table by_key;
    LIST(CallList *) lists;
} Grouping;

static CallList *group(Grouping *grouping, const void *key, size_t size, Call *call)
{
    Arena *arena = grouping->by_key.arena;
    CallList *calls = table_find(&grouping->by_key, key, size);
    if (!calls) {
        calls = arena_array(arena, CallList, 1);
        table_insert(&grouping->by_key, key, size, calls);
        list_push(arena, &grouping->lists, calls);
    }
    list_push(arena, calls, call);
    return calls;
}

// Calls of one family with one call string share a group, so that each can be another's
// alternative.
static CallList *group_by_call_string(Grouping *groups, Call *call)
{
    Arena *arena = call->engine->arena;
    CallString key = call_string_of(call->engine, call->record->frame);
    list_push(arena, &key, (uintptr_t)table_intern(&call->engine->names, call->routine->family));
    return group(groups, key.items, key.count * sizeof *key.items, call);
}

static CallList alternatives_of(const Call *call, const CallList *group)
{
    CallList alternatives = {0};
    list_each (Call *const, other, group)
        if ((*other)->record->site == call->record->site || (*other)->routine != call->routine)
            list_push(call->engine->arena, &alternatives, *other);
    return alternatives;
}

// Reports the faults that are findings. If none is, their ruling replaces that of every unproved
// obligation.
static void judge_faults(EntryReport *report, bool is_outermost, Call *call, const CallList *group)
{
    if (!call->faults.count)
        return;
    CallList alternatives = alternatives_of(call, group);
    Ruling worst = {.verdict = VERDICT_PROVED};
    list_each (Fault *const, fault, &call->faults) {
        Ruling ruling = rule_on_fault(*fault, &alternatives, !is_outermost);
        // What a call computes has no bearing on its obligations.
        if (ruling.verdict != VERDICT_FAULTY && (*fault)->rule == RULE_REFERENCE) {
            call->agreement = AGREEMENT_UNKNOWN;
            call->evidence = NULL;
            if (!geometry_of(call)->broken)
                ruling = (Ruling){.verdict = VERDICT_PROVED};
        }
        worst = ruling.verdict > worst.verdict ? ruling : worst;
        (*fault)->ruling = ruling;
        if (ruling.verdict != VERDICT_FAULTY)
            continue;
        list_push(call->engine->arena, &call->findings, *fault);
        if (call->engine->options->enabled[(*fault)->rule])
            report_fault(&report->claims, *fault);
    }
    if (worst.verdict == VERDICT_PROVED)
        return;
    list_each (Obligation, obligation, &call->obligations)
        if (worst.verdict != VERDICT_FAULTY && obligation->ruling.verdict != VERDICT_PROVED)
            obligation->ruling = worst;
}

// Puts each site's first records first, so that a site with thousands does not use up the others'
// budget.
static RecordList in_fair_order(Engine *engine)
{
    Table counts = {.arena = engine->arena};
    RecordList early = {0}, late = {0};
    list_each (Record *const, record, &engine->records) {
        size_t *count = table_value_or(&counts, &(*record)->site, sizeof(*record)->site,
                                       &(size_t){0}, sizeof *count);
        RecordList *queue = ++*count > FAIR_SHARE ? &late : &early;
        list_push(engine->arena, queue, *record);
    }
    list_append(engine->arena, &early, &late);
    return early;
}

static bool has_extreme_argument(Engine *engine, const Record *record)
{
    for (int i = 0; i < record->routine->param_count; i++)
        if (value_is_extreme(engine, record->arguments[i]))
            return true;
    return false;
}

// If a callee leads to the record, that callee's own run stands in for this one: see hidden.c.
static void leave_unchecked(EntryReport *report, Engine *engine, const Record *record)
{
    const Frame *callee = record->frame;
    while (callee->depth > 1)
        callee = callee->caller;
    if (!callee->site) {
        coverage_add_gap(&report->coverage, record, OVER_BUDGET);
        return;
    }
    engine->location = callee->site->location;
    gap_open(engine, GAP_BUDGET, callee->caller->function->ir->name);
    engine_skip_function(engine, callee->function);
}

// Splits the records into scenarios, leaving half of the effort and some memory for the checks.
static CallList list_calls(EntryReport *report, Engine *engine)
{
    size_t start = engine->algebra->effort;
    RecordList records = in_fair_order(engine);
    CallList calls = {0};
    list_each (Record *const, record, &records) {
        size_t effort = engine->algebra->effort - start, first = calls.count;
        bool is_over = calls.count >= MAX_CALLS || effort > 2 * (size_t)MAX_EFFORT ||
                       arena_size(engine->arena) > MAX_BYTES - BYTES_FOR_CHECKS;
        if (is_over || has_extreme_argument(engine, *record)) {
            if (!engine->constants_are_symbols && is_over)
                leave_unchecked(report, engine, *record);
            else if (!engine->constants_are_symbols)
                coverage_add_gap(&report->coverage, *record, EXTREME);
            continue;
        }
        calls_of_record(*record, effort < MAX_EFFORT, &calls);
        // The geometry is most of the work. It is computed here so that, over budget, the scenarios
        // can still be replaced by a coarse call.
        for (size_t i = first; i < calls.count && !calls.items[i]->is_coarse; i++) {
            geometry_of(calls.items[i]);
            if (calls.count > first + 1 && engine->algebra->effort - start > MAX_EFFORT) {
                calls.count = first;
                calls_of_record(*record, false, &calls);
                break;
            }
        }
    }
    return calls;
}

static void judge_engine(EntryReport *report, bool is_outermost, Engine *engine)
{
    Grouping strings = {.by_key.arena = engine->arena}, sites = {.by_key.arena = engine->arena};
    bool counts = !engine->constants_are_symbols;
    size_t start = engine->algebra->effort;
    engine->is_outermost = is_outermost;
    CallList calls = list_calls(report, engine);
    Table *earlier_uses = arena_new(engine->arena, Table, .arena = engine->arena);
    list_each (Call *const, call, &calls) {
        (*call)->earlier_uses = earlier_uses;
        (*call)->siblings =
            group(&sites, &(*call)->record->site, sizeof(*call)->record->site, *call);
        group_by_call_string(&strings, *call);
    }
    list_each (Call *const, call, &calls)
        if (engine->algebra->effort - start < 4 * (size_t)MAX_EFFORT &&
            arena_size(engine->arena) < MAX_BYTES)
            (counts ? check_call : check_square_only)(*call);
        else if (counts)
            leave_unchecked(report, engine, (*call)->record);
    list_each (CallList *const, group, &strings.lists)
        list_each (Call *const, call, *group)
            judge_faults(report, is_outermost, *call, *group);
    list_each (Record *const, record, &engine->records)
        if (counts && engine->lost_path)
            coverage_add_gap(&report->coverage, *record,
                             gap_describe(report->coverage.index.arena, engine->lost_path));
    list_each (Call *const, call, &calls)
        if (counts)
            coverage_add(&report->coverage, *call);
}

static void judge_leaks(EntryReport *report, const Engine *engine)
{
    FindingList leaks = {0};
    if (engine->options->enabled[RULE_HANDLE_LEAK])
        check_handle_leak(report->claims.index.arena, engine, &leaks);
    list_each (const Finding, leak, &leaks)
        claims_add(&report->claims, (Claim){.finding = *leak});
}

static void note_indirect_calls(Arena *arena, EntryReport *report, const Engine *engine)
{
    Table seen = {.arena = engine->arena};
    list_each (Record *const, record, &engine->records) {
        const char *spelling = (*record)->routine->spelling;
        if ((*record)->site->call->pointer && table_add_string(&seen, spelling))
            list_push(arena, &report->routines, spelling);
    }
    list_each (const IrInstruction *const, call, &engine->unresolved_calls)
        if (table_add(&seen, (const void *)call, sizeof *call))
            list_push(arena, &report->unresolved_calls, (*call)->location);
}

static InlineAdvice inline_advice_of(const Engine *engine)
{
    if (engine->gave_up || engine_is_over_soft_budget(engine))
        return INLINE_TOO_LARGE;
    list_each (const SkippedFunction, skipped, &engine->skipped)
        if (!engine->records.count && engine->advice[skipped->function->place] != INLINE_USEFUL)
            return INLINE_USELESS;
    return INLINE_USEFUL;
}

static bool is_undecided(const Site *site)
{
    list_each (const Tally, tally, &site->tallies)
        if (tally->outermost.verdict == VERDICT_UNDECIDED)
            return true;
    return site->outermost_gap != NULL;
}

static bool is_fruitless(const EntryReport *report, const Engine *engine)
{
    list_each (const Site, site, &report->coverage.sites)
        if (!is_undecided(site))
            return false;
    return engine_is_costly(engine) && !report->claims.claims.count &&
           (report->coverage.sites.count || engine->skipped.count || engine->gave_up);
}

EntryReport report_of_entry(Arena *arena, EngineRequest request, bool is_outermost)
{
    EntryReport report = {.claims = {.index.arena = arena, .counts.arena = arena},
                          .coverage.index.arena = arena};
    for (int round = 0; round <= request.options->enabled[RULE_SQUARE_ONLY]; round++) {
        Arena *scratch = arena_create();
        request.constants_are_symbols = round > 0;
        Engine *engine = engine_run(scratch, &request);
        report.gave_up |= engine->gave_up;
        report.advice = round == 0 ? inline_advice_of(engine) : report.advice;
        if (!engine->gave_up) {
            judge_engine(&report, is_outermost, engine);
            judge_leaks(&report, engine);
            note_indirect_calls(arena, &report, engine);
        }
        report.is_fruitless = (round == 0 || report.is_fruitless) && is_fruitless(&report, engine);
        list_each (const SkippedFunction, skipped, &engine->skipped) {
            bool is_same = skipped > engine->skipped.items && skipped[-1].gap == skipped->gap;
            list_push(arena, &report.skipped,
                      (SkippedPlace){skipped->function->place,
                                     is_same ? NULL : gap_describe(arena, skipped->gap)});
        }
        arena_destroy(scratch);
    }
    return report;
}
