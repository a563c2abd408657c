// Every function that leads to cuBLAS is run as an entry, callees first. What a function gets wrong
// by itself is reported once, there; what depends on its arguments is found again from each caller.
#include "analyzer/review/review.h"

#include <stdlib.h>
#include <string.h>

// Of one entry, over all its paths and scenarios.
enum { MAX_CALLS = 2000, MAX_EFFORT = 600000 };
static const char OVER_BUDGET[] = "it is reached in more ways than the analysis budget allows";

// Calls that share something, in the order of their first appearance.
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

static void group_by_way(Grouping *ways, Call *call)
{
    LIST(const IrInstruction *) way = {0};
    list_push(call->engine->arena, &way, call->record->site);
    for (const Frame *frame = call->record->frame; frame->site; frame = frame->caller)
        list_push(call->engine->arena, &way, frame->site);
    group(ways, way.items, way.count * sizeof *way.items, call);
}

static void review_way(Review *review, const CallList *calls)
{
    list_each (Call *const, call, calls)
        list_each (Fault *const, fault, &(*call)->faults) {
            const char *doubt = reason_to_doubt(*fault, calls);
            if (!doubt && review->options->enabled[(*fault)->rule])
                report_fault(review, *fault);
            list_each (ObligationResult, obligation, &(*call)->obligations)
                if (doubt && obligation->verdict == VERDICT_FAULTY)
                    *obligation = (ObligationResult){
                        obligation->subject,
                        (*call)->is_hypothetical ? VERDICT_CONDITIONAL : VERDICT_UNDECIDED, doubt};
            settle(
                *call, rule_name((*fault)->rule),
                doubt ? (Ruling){(*call)->is_hypothetical ? VERDICT_CONDITIONAL : VERDICT_UNDECIDED,
                                 .reason = doubt}
                      : (Ruling){VERDICT_FAULTY, .reason = (*fault)->message});
        }
}

static void review_engine(Review *review, Function *entry, Engine *engine)
{
    Grouping ways = {.by_key.arena = engine->arena}, sites = {.by_key.arena = engine->arena};
    bool counts = !engine->constants_are_symbols;
    size_t start = engine->algebra->effort;
    CallList calls = {0};
    list_each (Record *const, record, &engine->records) {
        size_t effort = engine->algebra->effort - start, first = calls.count;
        if (calls.count >= MAX_CALLS || effort > 2 * (size_t)MAX_EFFORT) {
            if (counts)
                coverage_add_gap(review, entry, *record, OVER_BUDGET);
            continue;
        }
        calls_of_record(*record, effort < MAX_EFFORT, &calls);
        // This is most of the work, so it is done while the scenarios can still be given up.
        for (size_t i = first; i < calls.count && !calls.items[i]->is_coarse; i++) {
            geometry_of(calls.items[i]);
            if (calls.count > first + 1 && engine->algebra->effort - start > MAX_EFFORT) {
                calls.count = first;
                calls_of_record(*record, false, &calls);
                break;
            }
        }
    }
    list_each (Call *const, call, &calls) {
        (*call)->siblings =
            group(&sites, &(*call)->record->site, sizeof(*call)->record->site, *call);
        group_by_way(&ways, *call);
    }
    list_each (Call *const, call, &calls)
        if (engine->algebra->effort - start < 4 * (size_t)MAX_EFFORT)
            (counts ? check_call : check_square_only)(*call);
        else if (counts)
            coverage_add_gap(review, entry, (*call)->record, OVER_BUDGET);
    list_each (CallList *const, way, &ways.lists)
        review_way(review, *way);
    list_each (Call *const, call, &calls)
        if (counts)
            coverage_add(review, entry, *call);
}

static void review_entry(Review *review, Function *entry, bool constants_are_symbols)
{
    Arena *arena = arena_create();
    Engine *engine =
        engine_run(arena, review->program, entry, review->options, constants_are_symbols);

    if (engine->gave_up) {
        coverage_give_up(review, entry);
    } else {
        review_engine(review, entry, engine);
        if (review->options->enabled[RULE_HANDLE_LEAK])
            check_handle_leak(review->arena, engine, &review->findings);
    }

    arena_destroy(arena);
}

// Each unit that includes a header has a copy of its functions.
static bool is_a_copy(Table *seen, const Function *function)
{
    const IrFunction *ir = function->ir;
    const char *key = string_format(seen->arena, "%s:%u:%s:%zu", ir->location.file,
                                    ir->location.offset, ir->key, function->cost);
    bool is_seen = table_get(seen, key) != NULL;
    table_put(seen, key, seen);
    return is_seen;
}

// A function that only hands its parameters on has nothing to add to what its callee showed, and
// its callers go through it anyway. Leaving it out keeps a long chain of wrappers linear.
static bool only_forwards(const Function *function)
{
    size_t calls = 0;
    list_each (const IrBlock, block, &function->ir->blocks)
        list_each (const IrInstruction, instruction, &block->instructions) {
            if (block->exit == EXIT_BRANCH ||
                (instruction->kind != IR_CALL && instruction->kind != IR_DECLARE))
                return false;
            if (!instruction->call)
                continue;
            calls++;
            list_each (const IrArgument, argument, &instruction->call->arguments)
                if (argument->value->kind != IR_LOAD || argument->value->a->kind != IR_ADDRESS)
                    return false;
        }
    return calls == 1 && function->callees.count == 1 && function->callers.count &&
           !function->was_skipped;
}

static void review_entries(Review *review)
{
    Table seen = {.arena = review->arena}, direct = {.arena = review->arena};
    list_each (const CallSite, site, &review->program->cublas_calls)
        table_insert(&direct, &site->function, sizeof site->function, &direct);
    list_each (Function *const, function, &review->program->functions) {
        bool matters =
            (*function)->reaches_cublas || table_find(&direct, function, sizeof *function);
        if (!matters || only_forwards(*function) || is_a_copy(&seen, *function))
            continue;
        review_entry(review, *function, false);
        if (review->options->enabled[RULE_SQUARE_ONLY])
            review_entry(review, *function, true);
    }
}

static int compare_findings(const void *first, const void *second)
{
    const Finding *a = first, *b = second;
    int order = location_compare(a->location, b->location);
    order = order ? order : strcmp(a->rule, b->rule);
    order = order ? order : (int)b->severity - (int)a->severity;
    return order ? order : strcmp(a->message, b->message);
}

static FindingList in_order_and_once(FindingList findings)
{
    if (findings.items)
        qsort(findings.items, findings.count, sizeof(Finding), compare_findings);
    size_t kept = 0;
    list_each (const Finding, finding, &findings) {
        const Finding *last = kept ? &findings.items[kept - 1] : NULL;
        if (!last || location_compare(last->location, finding->location) ||
            strcmp(last->rule, finding->rule) != 0)
            findings.items[kept++] = *finding;
    }
    findings.count = kept;
    return findings;
}

Analysis analyze(Arena *arena, UnitList units, const AnalysisOptions *options)
{
    Review review = {arena, options, program_link(arena, units.items, units.count),
                     .reported.arena = arena, .sites_by_location.arena = arena};
    coverage_begin(&review);
    list_each (const CallSite, site, &review.program->cublas_calls) {
        if (options->enabled[RULE_DEVICE_CALL])
            check_device_call(arena, site, &review.findings);
        if (options->enabled[RULE_UNCHECKED_STATUS])
            check_unchecked_status(arena, site, &review.findings);
    }
    review_entries(&review);
    Analysis analysis = {.findings = in_order_and_once(review.findings)};
    coverage_finish(&review, &analysis);
    return analysis;
}
