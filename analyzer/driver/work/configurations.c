#include "analyzer/driver/work/configurations.h"

#include "common/text.h"

static CallResult *call_at(const Analysis *analysis, Location location)
{
    list_each (CallResult, call, &analysis->calls)
        if (location_starts_at(call->location, location))
            return call;
    return NULL;
}

static bool has_finding_like(const Analysis *analysis, const Finding *finding)
{
    list_each (const Finding, other, &analysis->findings)
        if (location_starts_at(other->call, finding->call) &&
            location_starts_at(other->location, finding->location))
            return true;
    return false;
}

// An edit that mends one configuration may break another, in which the call is right.
static void doubt_fixes(Analysis *faulty, const Analysis *other)
{
    list_each (Finding, finding, &faulty->findings)
        if (finding->fix.is_certain && call_at(other, finding->call) &&
            !has_finding_like(other, finding)) {
            finding->fix.is_certain = false;
            finding->fix.why_uncertain = "another configuration does not have the fault";
        }
}

static void merge_call(Arena *arena, Analysis *all, CallResult call, const char *flags)
{
    CallResult *known = call_at(all, call.location);
    if (!known) {
        list_push(arena, &call.assumptions, string_format(arena, "the build has %s", flags));
        list_push(arena, &all->calls, call);
    } else if (call.verdict > known->verdict) {
        list_each (ObligationResult, obligation, &call.obligations)
            if (obligation->reason)
                obligation->reason = string_format(arena, "with %s, %s", flags, obligation->reason);
        *known = call;
    }
}

// A configuration that does not compile says nothing about the calls that another has shown.
static void merge(Arena *arena, Analysis *all, Analysis other, const Translations *configuration)
{
    const char *flags = configuration->configuration;
    if (!configuration->is_worse_parsed) {
        doubt_fixes(all, &other);
        doubt_fixes(&other, all);
    }
    Analysis before = *all;
    list_each (Finding, finding, &other.findings) {
        if (has_finding_like(&before, finding) ||
            (configuration->is_worse_parsed && call_at(&before, finding->call)))
            continue;
        list_push(arena, &finding->notes,
                  (Note){finding->location, string_format(arena, CONFIGURATION_NOTE "`%s`", flags),
                         false});
        list_push(arena, &all->findings, *finding);
    }
    list_each (const CallResult, call, &other.calls)
        if (!configuration->is_worse_parsed || !call_at(all, call->location))
            merge_call(arena, all, *call, flags);
}

static int compare_findings(const void *a, const void *b)
{
    const Finding *first = a, *second = b;
    int order = location_compare(first->location, second->location);
    return order ? order : location_compare(first->call, second->call);
}

Results results_of_all_configurations(Arena *arena, const Translations *translations,
                                      const AnalysisOptions *analysis_options,
                                      const Options *options)
{
    Results results = results_of(arena, translations, NULL, analysis_options, options);
    Analysis *all = &results.analysis;
    size_t findings = all->findings.count, calls = all->calls.count;
    list_each (Translations *const, other, &translations->others) {
        Results more = results_of(arena, *other, &results, analysis_options, options);
        merge(arena, all, more.analysis, *other);
        list_each (const char *const, error, &more.errors)
            strings_add_once(arena, &results.errors, *error);
    }
    if (all->findings.count > findings)
        list_sort(&all->findings, compare_findings);
    if (all->calls.count > calls)
        list_sort(&all->calls, compare_locations);
    return results;
}
