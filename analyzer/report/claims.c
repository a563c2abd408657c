// Removes duplicate findings. A function's own fault is reported once, however many callers find it
// again.
#include "analyzer/report/report.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

// A hash of a kind of fault and a call string.
typedef uint64_t CallStringKey;

static CallStringKey key_of_kind(const Claim *claim)
{
    Rule rule = rule_named(claim->finding.rule);
    return rule_is_about_shapes(rule) ? RULE_COUNT : rule;
}

static CallStringKey key_with_step(CallStringKey key, Location step)
{
    key = XXH3_64bits_withSeed(&step.offset, sizeof step.offset, key);
    return step.file ? XXH3_64bits_withSeed(step.file, strlen(step.file), key) : key;
}

static Claim *earlier_claim(const Claims *claims, const Claim *claim)
{
    CallStringKey key = key_of_kind(claim);
    list_each (const Location, step, &claim->call_string) {
        key = key_with_step(key, *step);
        const size_t *index = table_find(&claims->index, &key, sizeof key);
        if (index)
            return &claims->claims.items[*index];
    }
    return NULL;
}

// A candidate finding is new if none has its call string, or if it makes the fault or fix certain.
bool claim_is_new(const Claims *claims, const Claim *claim)
{
    const Claim *earlier = earlier_claim(claims, claim);
    return !earlier || (earlier->is_suspicion && !claim->is_suspicion) ||
           (claim->finding.fix.is_certain && !earlier->finding.fix.is_certain);
}

void claims_add(Claims *claims, Claim claim)
{
    if (!claim_is_new(claims, &claim))
        return;
    Claim *earlier = earlier_claim(claims, &claim);
    if (earlier) {
        earlier->finding = claim.finding;
        earlier->is_suspicion = claim.is_suspicion;
        return;
    }
    Arena *arena = claims->index.arena;
    CallStringKey key = key_of_kind(&claim);
    list_each (const Location, step, &claim.call_string)
        key = key_with_step(key, *step);
    table_insert(&claims->index, &key, sizeof key,
                 arena_copy(arena, &claims->claims.count, sizeof(size_t)));
    list_push(arena, &claims->claims, claim);
}

static int compare_findings(const void *first, const void *second)
{
    const Finding *a = first, *b = second;
    int order = location_compare(a->location, b->location);
    order = order ? order : strcmp(a->rule, b->rule);
    order = order ? order : (int)b->severity - (int)a->severity;
    order = order ? order : strcmp(a->message, b->message);
    // One argument may reach several overloads of a wrapper. The first in the file stands for all.
    return order ? order : location_compare(a->call, b->call);
}

FindingList claims_in_order(const Claims *claims)
{
    FindingList findings = {0};
    list_each (const Claim, claim, &claims->claims)
        list_push(claims->index.arena, &findings, claim->finding);
    list_sort(&findings, compare_findings);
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
