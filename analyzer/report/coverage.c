// What was shown about each cuBLAS call, over all the entries that reach it.
//
// An obligation is proved if the function that holds the call proves it by itself, or if every
// outermost caller does. Otherwise it is as open as those callers leave it.
#include "analyzer/report/report.h"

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

Site *coverage_find_site(const Coverage *coverage, Location location)
{
    const Table *by_offset = table_get(&coverage->index, location.file ? location.file : "");
    const size_t *index =
        by_offset ? table_find(by_offset, &location.offset, sizeof location.offset) : NULL;
    return index ? &coverage->sites.items[*index] : NULL;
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
    if (seen->fault && (!tally->fault || (tally->is_suspicion && !seen->is_suspicion))) {
        tally->fault = string_copy(arena, seen->fault);
        tally->is_suspicion = seen->is_suspicion;
    }
    worsen(arena, &tally->own, tally->subject, &seen->own);
    worsen(arena, &tally->outermost, tally->subject, &seen->outermost);
}

static void add_result(Coverage *coverage, Site *site, const Call *call, ObligationResult result)
{
    Tally seen = {.subject = result.subject};
    if (!call->record->frame->caller)
        seen.own = result;
    seen.outermost = result;
    add_tally(coverage->index.arena, site, &seen);
}

void coverage_add(Coverage *coverage, Call *call)
{
    if (!call->routine->operand_count)
        return;
    Site *site = coverage_site(coverage, call->record->site, call->routine);
    // A finding stands for the obligations that it breaks, and for those that it kept from being
    // checked.
    list_each (Fault *const, fault, &call->findings)
        add_tally(coverage->index.arena, site,
                  &(Tally){rule_name((*fault)->rule), .fault = (*fault)->message,
                           (*fault)->ruling.is_suspicion});
    site->shows_a_block |= call->shows_a_block;
    list_each (const Obligation, obligation, &call->obligations)
        if (!call->findings.count || call->findings.items[0]->ruling.is_suspicion ||
            (obligation->is_settled && obligation->ruling.verdict != VERDICT_FAULTY))
            add_result(coverage, site, call,
                       (ObligationResult){obligation_subject(call, obligation),
                                          obligation->ruling.verdict, obligation->ruling.reason});
    meaning_add(coverage->index.arena, &site->meaning, call);
    // A fault that is no finding has a line of its own, which no proof in a callee can override.
    list_each (Fault *const, fault, &call->faults)
        if (!call->findings.count && (*fault)->ruling.verdict != VERDICT_PROVED)
            add_result(coverage, site, call,
                       (ObligationResult){rule_name((*fault)->rule), (*fault)->ruling.verdict,
                                          (*fault)->ruling.reason});
    Assumptions assumptions = call_assumptions(call);
    site->own_assumptions |= call->record->frame->caller ? 0 : assumptions;
    site->outermost_assumptions |= assumptions;
}

void coverage_add_gap(Coverage *coverage, const Record *record, const char *reason)
{
    if (!record->routine->operand_count)
        return;
    Site *site = coverage_site(coverage, record->site, record->routine);
    if (!record->frame->caller)
        site->own_gap = reason;
    site->outermost_gap = reason;
}

void coverage_merge(Coverage *coverage, const Coverage *other, bool is_outermost, const char *gap)
{
    Arena *arena = coverage->index.arena;
    list_each (const Site, seen, &other->sites) {
        Site *site = site_like(coverage, seen);
        site->own_gap = seen->own_gap ? seen->own_gap : site->own_gap;
        site->shows_a_block |= seen->shows_a_block;
        site->own_assumptions |= seen->own_assumptions;
        meaning_merge(arena, &site->meaning, &seen->meaning);
        if (is_outermost && seen->outermost_gap)
            site->outermost_gap = seen->outermost_gap;
        site->outermost_assumptions |= is_outermost ? seen->outermost_assumptions : 0;
        list_each (const Tally, each, &seen->tallies) {
            Tally tally = *each;
            if (!is_outermost)
                tally.outermost.subject = NULL;
            else if (gap && tally.outermost.verdict == VERDICT_CONDITIONAL)
                tally.outermost = (ObligationResult){tally.subject, VERDICT_UNDECIDED, gap};
            if (tally.fault || tally.own.subject || tally.outermost.subject)
                add_tally(arena, site, &tally);
        }
    }
}

// The obligation's result over the outermost callers. If it arises on none of their paths, it
// holds.
static ObligationResult seen_from_outside(const Site *site, const Tally *tally)
{
    if (site->outermost_gap)
        return (ObligationResult){tally->subject, VERDICT_UNDECIDED, site->outermost_gap};
    return tally->outermost.subject ? tally->outermost
                                    : (ObligationResult){tally->subject, VERDICT_PROVED, NULL};
}

static ObligationResult conclude(const Site *site, const Tally *tally, bool *is_own)
{
    *is_own = !site->outermost_assumptions && !site->outermost_gap; // no caller reaches it
    if (tally->fault)
        return (ObligationResult){tally->subject, VERDICT_FAULTY, tally->fault};
    if (!site->own_gap && tally->own.subject && (tally->own.verdict == VERDICT_PROVED || *is_own)) {
        *is_own = true;
        return tally->own;
    }
    if (*is_own)
        return (ObligationResult){tally->subject, VERDICT_UNDECIDED,
                                  site->own_gap ? site->own_gap
                                                : "it arises only for some callers"};
    ObligationResult result = seen_from_outside(site, tally);
    if (site->outermost_gap && tally->own.verdict == VERDICT_UNDECIDED)
        result.reason = tally->own.reason;
    return result;
}

static void describe_assumptions(Arena *arena, const Site *site, Assumptions assumptions,
                                 CallResult *result)
{
    static const char *const words[ASSUMPTION_COUNT] = {
        "allocations and calls to CUDA succeed",
        "sizes from outside are at least 1 and do not overflow",
        "pointers from outside do not overlap",
        "a function with no body frees nothing and leaves no work running",
        "a loop, kernel or unfollowed function that writes to a buffer writes all that is read",
        "a function that is given only constant arguments gives the same answer each time",
        "statements that did not parse change only what they name",
        "an undeclared function that is given a buffer with its sizes does not change the sizes",
        "a pitched allocation rounds each row up to 512 bytes",
        "tensors are on the current device, and the library's stream starts as the default one",
        "a missing header named in <> is a library's, and leaves the program's globals alone",
        "an index from outside lies within its array of pointers or records",
    };
    for (size_t i = 0; i < ASSUMPTION_COUNT; i++)
        if (assumptions & 1U << i)
            list_push(arena, &result->assumptions, words[i]);
    if (site->undefined_macros.count)
        list_push(arena, &result->assumptions,
                  string_format(arena, "the build does not define %s",
                                strings_join(arena, site->undefined_macros, ", ")));
    if (site->guessed_assertions.count)
        list_push(arena, &result->assumptions,
                  string_format(arena, "a failed %s ends the program",
                                strings_join(arena, site->guessed_assertions, " or ")));
}

static CallResult result_of(Arena *arena, const Site *site)
{
    CallResult result = {site->location, site->routine, .verdict = VERDICT_PROVED,
                         .meaning = site->meaning};
    Assumptions assumptions = 0;
    list_each (const Tally, tally, &site->tallies) {
        bool is_own;
        if (tally->is_suspicion && site->shows_a_block)
            continue;
        ObligationResult obligation = conclude(site, tally, &is_own);
        list_push(arena, &result.obligations, obligation);
        assumptions |= is_own ? site->own_assumptions : site->outermost_assumptions;
    }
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
    if (result.verdict <= VERDICT_CONDITIONAL)
        describe_assumptions(arena, site, assumptions, &result);
    return result;
}

void coverage_conclude(const Coverage *coverage, Analysis *analysis)
{
    Arena *arena = coverage->index.arena;
    list_each (const Site, site, &coverage->sites)
        list_push(arena, &analysis->calls, result_of(arena, site));
    list_sort(&analysis->calls, compare_locations);
}
