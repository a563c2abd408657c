// What was shown about each cuBLAS call, over all the entries that reach it.
//
// An obligation is proved if the function that holds the call proves it by itself, or if every
// outermost caller does. Otherwise it is as open as the better of the two says.
#include "analyzer/review/review.h"

#include <stdlib.h>

// Copies of one function, and instances of one template, share their sites.
static Site *site_like(Coverage *coverage, const Site *model)
{
    Arena *arena = coverage->index.arena;
    const char *file = model->location.file ? model->location.file : "";
    Table *by_offset = table_get(&coverage->index, file);
    if (!by_offset)
        table_put(&coverage->index, file, by_offset = arena_new(arena, Table, .arena = arena));
    const uint32_t *offset = &model->location.offset;
    const size_t *index = table_find(by_offset, offset, sizeof *offset);
    if (index)
        return &coverage->sites.items[*index];
    table_insert(by_offset, offset, sizeof *offset,
                 arena_copy(arena, &coverage->sites.count, sizeof(size_t)));
    list_push(arena, &coverage->sites,
              (Site){model->location, model->routine, .is_on_device = model->is_on_device});
    return &coverage->sites.items[coverage->sites.count - 1];
}

Site *coverage_site(Coverage *coverage, const IrInstruction *call, const Routine *routine)
{
    return site_like(coverage, &(Site){call->location, routine->spelling,
                                       .is_on_device = call->call->is_on_device});
}

static void worsen(Arena *arena, ObligationResult *known, const char *subject,
                   const ObligationResult *seen)
{
    if (seen->subject && (!known->subject || seen->verdict > known->verdict))
        *known = (ObligationResult){subject, seen->verdict,
                                    seen->reason ? string_copy(arena, seen->reason) : NULL};
}

static Tally *tally_of(Arena *arena, Site *site, const char *subject)
{
    list_each (Tally, tally, &site->tallies)
        if (string_equal(tally->subject, subject))
            return tally;
    list_push(arena, &site->tallies, (Tally){.subject = string_copy(arena, subject)});
    return &site->tallies.items[site->tallies.count - 1];
}

static void add_tally(Arena *arena, Site *site, const Tally *seen)
{
    Tally *tally = tally_of(arena, site, seen->subject);
    if (seen->fault && !tally->fault)
        tally->fault = string_copy(arena, seen->fault);
    worsen(arena, &tally->own, tally->subject, &seen->own);
    worsen(arena, &tally->outermost, tally->subject, &seen->outermost);
}

void coverage_add(Coverage *coverage, const Function *entry, const Call *call)
{
    if (!call->routine->operand_count)
        return;
    Site *site = coverage_site(coverage, call->record->site, call->routine);
    list_each (const ObligationResult, result, &call->obligations) {
        Tally seen = {.subject = result->subject};
        if (result->verdict == VERDICT_FAULTY)
            seen.fault = result->reason ? result->reason : "see the finding";
        if (!call->record->frame->caller)
            seen.own = *result;
        if (!entry->is_called)
            seen.outermost = *result;
        add_tally(coverage->index.arena, site, &seen);
    }
}

void coverage_add_gap(Coverage *coverage, const Function *entry, const Record *record,
                      const char *reason)
{
    if (!record->routine->operand_count)
        return;
    Site *site = coverage_site(coverage, record->site, record->routine);
    if (!record->frame->caller)
        site->own_gap = reason;
    if (!entry->is_called)
        site->outermost_gap = reason;
}

void coverage_add_address(Coverage *coverage, const RoutineAddress *address)
{
    site_like(coverage, &(Site){address->location, .routine = address->routine->spelling})
        ->own_gap = "its address is taken here, and no call through that was followed";
}

void coverage_merge(Coverage *coverage, const Coverage *other)
{
    Arena *arena = coverage->index.arena;
    list_each (const Site, seen, &other->sites) {
        Site *site = site_like(coverage, seen);
        site->own_gap = seen->own_gap ? seen->own_gap : site->own_gap;
        site->outermost_gap = seen->outermost_gap ? seen->outermost_gap : site->outermost_gap;
        list_each (const Tally, tally, &seen->tallies)
            add_tally(arena, site, tally);
    }
}

static ObligationResult conclude(const Site *site, const Tally *tally)
{
    ObligationResult own = tally->own, outermost = tally->outermost;
    if (tally->fault)
        return (ObligationResult){tally->subject, VERDICT_FAULTY, tally->fault};
    if (site->own_gap || !own.subject)
        own = (ObligationResult){tally->subject, VERDICT_UNDECIDED,
                                 site->own_gap ? site->own_gap : "it arises only for some callers"};
    bool has_all_callers = outermost.subject && !site->outermost_gap && !site->misses_callers;
    return has_all_callers && outermost.verdict < own.verdict ? outermost : own;
}

static CallResult result_of(Arena *arena, const Site *site)
{
    CallResult result = {site->location, site->routine, VERDICT_PROVED, {0}};
    list_each (const Tally, tally, &site->tallies)
        if (tally->own.subject || tally->fault || (site->own_gap && tally->outermost.subject))
            list_push(arena, &result.obligations, conclude(site, tally));
    // A condition is worth something only if the callers were held to it.
    bool has_condition = false;
    list_each (const ObligationResult, obligation, &result.obligations)
        has_condition |= obligation->verdict == VERDICT_CONDITIONAL;
    if (has_condition && site->outermost_gap)
        list_push(arena, &result.obligations,
                  (ObligationResult){"callers", VERDICT_UNDECIDED, site->outermost_gap});
    if (site->is_on_device)
        list_push(arena, &result.obligations,
                  (ObligationResult){"device-call", VERDICT_FAULTY, "it is in device code"});
    if (!result.obligations.count)
        list_push(arena, &result.obligations,
                  (ObligationResult){"call", VERDICT_UNDECIDED,
                                     site->own_gap ? site->own_gap : "no path to it was found"});
    list_each (const ObligationResult, obligation, &result.obligations)
        if (obligation->verdict > result.verdict)
            result.verdict = obligation->verdict;
    return result;
}

static int compare_results(const void *a, const void *b)
{
    return location_compare(((const CallResult *)a)->location, ((const CallResult *)b)->location);
}

void coverage_conclude(const Coverage *coverage, Analysis *analysis)
{
    Arena *arena = coverage->index.arena;
    list_each (const Site, site, &coverage->sites)
        list_push(arena, &analysis->calls, result_of(arena, site));
    if (analysis->calls.items)
        qsort(analysis->calls.items, analysis->calls.count, sizeof(CallResult), compare_results);
}
