// Every function that leads to cuBLAS is run as an entry. What depends on a function's arguments is
// found again from each caller.
#include "analyzer/summaries/schedule.h"

#include "analyzer/program/digest.h"
#include "analyzer/summaries/entry.h"
#include "analyzer/summaries/hidden.h"

#include <stdlib.h>
#include <string.h>

struct Entry {
    Function *function;
    FunctionPlan *plan;
    EntryReport report;
};

struct Schedule {
    Arena *arena;
    Arena *reports; // shared, so that a worker does not inherit them
    const AnalysisOptions *options;
    Program *program;
    FunctionPlan *plans;
    EntryList entries;     // callees first
    LIST(EntryList) waves; // an entry's wave comes after those of its callees
    size_t next_wave;
};

static const EntryReport not_run = {.advice = INLINE_TOO_LARGE, .gave_up = true};

static void add_entry(Schedule *schedule, FunctionPlan *plan)
{
    Entry *entry = arena_new(schedule->arena, Entry, plan->function, .plan = plan);
    list_push(schedule->arena, &schedule->entries, entry);
    if (plan->waves > schedule->waves.count)
        list_push(schedule->arena, &schedule->waves, (EntryList){0});
    list_push(schedule->arena, &schedule->waves.items[plan->waves - 1], entry);
}

static int by_path(const void *a, const void *b)
{
    return strcmp((*(const IrUnit *const *)a)->path, (*(const IrUnit *const *)b)->path);
}

Schedule *schedule_begin(Arena *arena, UnitList units, const AnalysisOptions *options)
{
    // Sorted, so that the order on the command line does not decide which of two findings is kept.
    units.items = arena_copy(arena, (const void *)units.items, units.count * sizeof *units.items);
    list_sort(&units, by_path);
    Schedule *schedule = arena_new(arena, Schedule, arena, arena_create_shared(arena), options,
                                   .program = program_link(arena, units.items, units.count));
    schedule->plans = plan_functions(arena, schedule->program);
    for (size_t i = 0; i < schedule->program->functions.count; i++)
        if (schedule->plans[i].original == &schedule->plans[i])
            add_entry(schedule, &schedule->plans[i]);
    return schedule;
}

EntryList schedule_next_wave(Schedule *schedule)
{
    // Advice is published between waves, so that no entry depends on the order within its wave.
    if (schedule->next_wave > 0)
        list_each (Entry *const, entry, &schedule->waves.items[schedule->next_wave - 1]) {
            (*entry)->plan->advice = (*entry)->report.advice;
            (*entry)->plan->is_fruitless = (*entry)->report.is_fruitless;
        }
    return schedule->next_wave < schedule->waves.count
               ? schedule->waves.items[schedule->next_wave++]
               : (EntryList){0};
}

const IrFunction *entry_function(const Entry *entry)
{
    return entry->function->ir;
}

static uint32_t *add_places(uint32_t *next, const FunctionList *functions)
{
    *next++ = (uint32_t)functions->count;
    list_each (Function *const, function, functions)
        *next++ = (*function)->place;
    return next;
}

static InlineAdvice advice_for(const Schedule *schedule, const Function *function)
{
    const FunctionPlan *original = schedule->plans[function->order].original;
    return original ? original->advice : INLINE_USEFUL;
}

EntryInputs entry_inputs(Arena *arena, Schedule *schedule, const Entry *entry)
{
    enum { DIGEST_WORDS = sizeof(Digest) / sizeof(uint32_t) };
    Reach reach = program_reach(arena, schedule->program, entry->function);
    const FunctionPlan *precedent = plan_fruitless_precedent(entry->plan);
    size_t words = 3 + reach.globals.count;
    list_each (Function *const, function, &reach.functions)
        words += DIGEST_WORDS + 4 + (*function)->callees.count + (*function)->named.count +
                 (*function)->globals.count;
    uint32_t *links = arena_array(arena, uint32_t, words), *next = links;
    *next++ = entry->plan->is_called;
    *next++ = entry->plan->is_run_alone + (precedent ? 2 + 2 * precedent->advice : 0);
    *next++ = reach.class.constructor ? reach.class.constructor->place : 0;
    list_each (Function *const, each, &reach.functions) {
        Function *function = *each;
        memcpy(next, function_digest(schedule->program, function), sizeof(Digest));
        next += DIGEST_WORDS;
        *next++ = function->callers.count < 2 ? (uint32_t)function->callers.count : 2;
        *next++ = advice_for(schedule, function);
        next = add_places(add_places(next, &function->callees), &function->named);
        list_each (Global *const, global, &function->globals)
            *next++ = (*global)->place;
    }
    list_each (const ReachedGlobal, reached, &reach.globals)
        *next++ = 2U * reached->global->is_constant + reached->is_fresh;
    return (EntryInputs){{(const char *)links, (const char *)next}, reach.functions};
}

EntryOutcome entry_run(Arena *arena, Schedule *schedule, const Entry *entry)
{
    Reach reach = program_reach(arena, schedule->program, entry->function);
    InlineAdvice *advice = arena_array(arena, InlineAdvice, reach.functions.count);
    list_each (Function *const, function, &reach.functions)
        advice[(*function)->place] = advice_for(schedule, *function);
    bool *is_met = arena_array(arena, bool, reach.functions.count);
    if (reach.class.constructor)
        is_met[reach.class.constructor->place] = true;
    list_each (Function *const, method, &reach.class.methods)
        is_met[(*method)->place] = true;
    EngineRequest request = {schedule->program,
                             &reach,
                             schedule->options,
                             advice,
                             is_met,
                             .skips_wrappers = entry->plan->is_run_alone};
    const FunctionPlan *precedent = plan_fruitless_precedent(entry->plan);
    EntryReport report =
        precedent
            ? (EntryReport){.advice = precedent->advice, .gave_up = true, .is_fruitless = true}
            : report_of_entry(arena, request, !entry->plan->is_called);
    EntryOutcome outcome = {.report = report_encode(arena, report), reach.functions};
    // Every entry runs the initialisers of the constants that it reaches. The digests have those.
    list_each (Function *const, function, &reach.functions)
        if (is_met[(*function)->place] &&
            !((*function)->is_initialiser && !(*function)->callees.count &&
              !(*function)->calls_cublas))
            list_push(arena, &outcome.met, (*function)->place);
    return outcome;
}

bool entry_accept(Schedule *schedule, Entry *entry, const char *report, size_t size)
{
    if (report && report_decode(schedule->reports, report, size, &entry->report))
        return true;
    entry->report = not_run;
    return false;
}

static bool is_outermost(const Entry *entry)
{
    return !entry->plan->is_called || entry->plan->is_hidden;
}

static void add_site(Coverage *coverage, const CallSite *call, const FunctionPlan *plan)
{
    Arena *arena = coverage->index.arena;
    const Function *function = call->function;
    Site *site = coverage_site(coverage, call->instruction, call->routine);
    if (plan->report && plan->report->gave_up) {
        site->own_gap = string_format(
            arena, "it is in %s",
            gap_describe(arena, &(Gap){GAP_BUDGET, function->ir->location, function->ir->name}));
        if (!plan->is_called || plan->is_hidden)
            site->outermost_gap = site->own_gap;
    }
    if (!site->undefined_macros.count)
        site->undefined_macros = function->unit->undefined_macros;
    if (!site->guessed_assertions.count)
        site->guessed_assertions = function->unit->guessed_assertions;
}

static void add_unread_call(Schedule *schedule, Analysis *analysis, Table *seen, IrUnreadCall call)
{
    const char *key =
        string_format(schedule->arena, "%s:%u", call.location.file, call.location.offset);
    if (call.location.file && table_add_string(seen, key))
        list_push(schedule->arena, &analysis->unread_calls, call);
}

// Lists as unread each call through an unknown pointer, and each routine whose address is taken but
// never seen to be called. Leaving them out would suggest that they were checked.
static void add_indirect_calls(Schedule *schedule, Coverage *coverage, Analysis *analysis)
{
    static const char UNRESOLVED[] = "it is through a pointer whose target is not known";
    Table followed = {.arena = schedule->arena}, seen = {.arena = schedule->arena};
    list_each (Entry *const, entry, &schedule->entries) {
        list_each (const char *const, routine, &(*entry)->report.routines)
            table_put(&followed, *routine, &followed);
        list_each (const Location, location, &(*entry)->report.unresolved_calls) {
            Site *site = coverage_find_site(coverage, *location);
            if (!is_outermost(*entry))
                continue;
            if (site)
                site->own_gap = site->outermost_gap = UNRESOLVED;
            else
                add_unread_call(schedule, analysis, &seen,
                                (IrUnreadCall){*location, "a cuBLAS routine", UNRESOLVED});
        }
    }
    list_each (const CallSite, call, &schedule->program->indirect_calls) {
        if (!call->function->reaches_cublas &&
            !coverage_find_site(coverage, call->instruction->location))
            add_unread_call(
                schedule, analysis, &seen,
                (IrUnreadCall){call->instruction->location, "a cuBLAS routine", UNRESOLVED});
    }
    bool has_unresolved_calls = analysis->unread_calls.count > 0;
    list_each (const RoutineAddress, address, &schedule->program->routine_addresses)
        // A call through a constant, as in a class of traits, is lowered as a direct one.
        if (address->routine->operand_count && !has_unresolved_calls &&
            (!address->function->is_initialiser || address->function->readers.count) &&
            !table_get(&followed, address->routine->spelling))
            add_unread_call(
                schedule, analysis, &seen,
                (IrUnreadCall){address->location, address->routine->spelling,
                               "its address is taken here, and no call through that was followed"});
}

Analysis schedule_finish(Schedule *schedule)
{
    Arena *arena = schedule->arena;
    list_each (Entry *const, entry, &schedule->entries)
        (*entry)->plan->report = &(*entry)->report;
    mark_hidden_calls(arena, schedule->program, schedule->plans);
    Claims claims = {.index.arena = arena};
    Coverage coverage = {.index.arena = arena};
    FindingList pathless = {0};
    list_each (const CallSite, call, &schedule->program->cublas_calls) {
        if (call->routine->operand_count)
            add_site(&coverage, call, &schedule->plans[call->function->order]);
        if (schedule->options->enabled[RULE_DEVICE_CALL])
            check_device_call(arena, call, &pathless);
        if (schedule->options->enabled[RULE_UNCHECKED_STATUS])
            check_unchecked_status(arena, call, &pathless);
    }
    if (schedule->options->enabled[RULE_REFERENCE])
        check_annotation_syntax(arena, schedule->program, &pathless);
    list_each (const Finding, finding, &pathless)
        claims_add(&claims, (Claim){.finding = *finding});
    list_each (Entry *const, entry, &schedule->entries)
        coverage_merge(&coverage, &(*entry)->report.coverage, is_outermost(*entry),
                       (*entry)->plan->is_called ? (*entry)->plan->hidden_by : NULL);
    list_each (Entry *const, entry, &schedule->entries)
        list_each (const Claim, claim, &(*entry)->report.claims.claims) {
            const Site *site = claim->is_suspicion && claim->call_string.count
                                   ? coverage_find_site(&coverage, claim->call_string.items[0])
                                   : NULL;
            if (!site || !site->shows_a_block)
                claims_add(&claims, *claim);
        }
    Analysis analysis = {.findings = claims_in_order(&claims)};
    add_indirect_calls(schedule, &coverage, &analysis);
    coverage_conclude(&coverage, &analysis);
    return analysis;
}
