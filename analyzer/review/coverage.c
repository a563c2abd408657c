// What was shown about each cuBLAS call, over all the entries that reach it.
//
// An obligation is proved if the function that holds the call proves it by itself, or if every
// outermost caller does. Otherwise it is as open as the better of the two says.
#include "analyzer/review/review.h"

#include <stdlib.h>

typedef struct {
    const char *subject;
    ObligationResult own, outermost; // a NULL subject: not seen from there
    const char *fault;
} Tally;

struct Site {
    Location location;
    const Routine *routine;
    FunctionList holders; // copies of one function, or instances of one template
    bool is_on_device;
    const char *own_gap, *outermost_gap; // why what was seen from there is not all
    LIST(Tally) tallies;
};

static Site *site_of(Review *review, const IrInstruction *call, const Routine *routine)
{
    Arena *arena = review->arena;
    Site *site = table_find(&review->sites_by_location, &call, sizeof call);
    if (site)
        return site;
    const char *key = string_format(arena, "%s:%u", call->location.file, call->location.offset);
    site = table_get(&review->sites_by_location, key);
    if (!site) {
        site = arena_new(arena, Site, call->location, routine,
                         .is_on_device = call->call->is_on_device);
        table_put(&review->sites_by_location, key, site);
        list_push(arena, &review->sites, site);
    }
    table_insert(&review->sites_by_location, &call, sizeof call, site);
    return site;
}

void coverage_begin(Review *review)
{
    list_each (const CallSite, call, &review->program->cublas_calls)
        if (call->routine->operand_count) {
            Site *site = site_of(review, call->instruction, call->routine);
            list_push(review->arena, &site->holders, (Function *)call->function);
        }
}

static void worsen(Arena *arena, ObligationResult *known, const char *subject,
                   const ObligationResult *seen)
{
    if (!known->subject || seen->verdict > known->verdict)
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

void coverage_add(Review *review, const Function *entry, const Call *call)
{
    if (!call->routine->operand_count)
        return;
    Site *site = site_of(review, call->record->site, call->routine);
    list_each (const ObligationResult, seen, &call->obligations) {
        Tally *tally = tally_of(review->arena, site, seen->subject);
        if (seen->verdict == VERDICT_FAULTY && !tally->fault)
            tally->fault =
                string_copy(review->arena, seen->reason ? seen->reason : "see the finding");
        if (!call->record->frame->caller)
            worsen(review->arena, &tally->own, tally->subject, seen);
        if (!entry->callers.count)
            worsen(review->arena, &tally->outermost, tally->subject, seen);
    }
}

void coverage_add_gap(Review *review, const Function *entry, const Record *record,
                      const char *reason)
{
    if (!record->routine->operand_count)
        return;
    Site *site = site_of(review, record->site, record->routine);
    if (!record->frame->caller)
        site->own_gap = reason;
    if (!entry->callers.count)
        site->outermost_gap = reason;
}

void coverage_give_up(Review *review, Function *entry)
{
    list_each (Site *const, site, &review->sites)
        list_each (Function *const, holder, &(*site)->holders)
            if (*holder == entry)
                (*site)->own_gap = "its function is too large or tangled for the analysis budget";
    if (!entry->callers.count)
        function_mark_skipped(entry);
}

static ObligationResult conclude(const Site *site, const Tally *tally, bool has_all_callers)
{
    ObligationResult own = tally->own, outermost = tally->outermost;
    if (tally->fault)
        return (ObligationResult){tally->subject, VERDICT_FAULTY, tally->fault};
    if (site->own_gap || !own.subject)
        own = (ObligationResult){tally->subject, VERDICT_UNDECIDED,
                                 site->own_gap ? site->own_gap : "it arises only for some callers"};
    return outermost.subject && has_all_callers && outermost.verdict < own.verdict ? outermost
                                                                                   : own;
}

static CallResult result_of(Arena *arena, const Site *site)
{
    CallResult result = {site->location, site->routine->spelling, VERDICT_PROVED, {0}};
    bool has_all_callers = !site->outermost_gap;
    list_each (Function *const, holder, &site->holders)
        has_all_callers &= !(*holder)->was_skipped;
    list_each (const Tally, tally, &site->tallies)
        if (tally->own.subject || tally->fault || (site->own_gap && tally->outermost.subject))
            list_push(arena, &result.obligations, conclude(site, tally, has_all_callers));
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

void coverage_finish(Review *review, Analysis *analysis)
{
    list_each (Site *const, site, &review->sites)
        list_push(review->arena, &analysis->calls, result_of(review->arena, *site));
    if (analysis->calls.items)
        qsort(analysis->calls.items, analysis->calls.count, sizeof(CallResult), compare_results);
}
