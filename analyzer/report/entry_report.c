#include "analyzer/report/entry_report.h"

#include "common/findings_json.h"

const char *const verdict_names[VERDICT_COUNT + 1] = {
    [VERDICT_PROVED] = "proved",
    [VERDICT_CONDITIONAL] = "conditional",
    [VERDICT_UNDECIDED] = "undecided",
    [VERDICT_FAULTY] = "faulty",
};

static const char *const advice_names[] = {[INLINE_USEFUL] = "calls",
                                           [INLINE_USELESS] = "nothing",
                                           [INLINE_TOO_LARGE] = "too large",
                                           NULL};

static void result_members(Codec *codec, void *item)
{
    ObligationResult *result = item;
    result->verdict =
        codec_name(codec, "verdict", MEMBER_OPTIONAL, verdict_names, (int)result->verdict);
    codec_string(codec, "reason", MEMBER_OPTIONAL, &result->reason);
}

static void tally_members(Codec *codec, void *item)
{
    Tally *tally = item;
    codec_string(codec, "subject", MEMBER_REQUIRED, &tally->subject);
    codec_string(codec, "fault", MEMBER_OPTIONAL, &tally->fault);
    codec_bool(codec, "is_suspicion", &tally->is_suspicion);
    if (codec_object(codec, "own", tally->own.subject != NULL, result_members, &tally->own))
        tally->own.subject = tally->subject;
    if (codec_object(codec, "outermost", tally->outermost.subject != NULL, result_members,
                     &tally->outermost))
        tally->outermost.subject = tally->subject;
}

static void variant_members(Codec *codec, void *item)
{
    Variant *variant = item;
    codec_string(codec, "formula", MEMBER_REQUIRED, &variant->formula);
    codec_string(codec, "shapes", MEMBER_OPTIONAL, &variant->shapes);
}

static void meaning_members(Codec *codec, Meaning *meaning)
{
    static const char *const agreements[] = {"unknown", "found", "broken", NULL};
    codec_list(codec, "variants", MEMBER_OPTIONAL, variant_members, &meaning->variants);
    codec_bool(codec, "is_general", &meaning->is_general);
    meaning->agreement =
        codec_name(codec, "agreement", MEMBER_OPTIONAL, agreements, (int)meaning->agreement);
    codec_string(codec, "evidence", MEMBER_OPTIONAL, &meaning->evidence);
}

static void site_members(Codec *codec, void *item)
{
    Site *site = item;
    codec_location(codec, "location", &site->location);
    codec_string(codec, "routine", MEMBER_REQUIRED, &site->routine);
    codec_bool(codec, "shows_a_block", &site->shows_a_block);
    codec_bool(codec, "is_on_device", &site->is_on_device);
    codec_unsigned(codec, "own_assumptions", &site->own_assumptions);
    codec_unsigned(codec, "outermost_assumptions", &site->outermost_assumptions);
    codec_string(codec, "own_gap", MEMBER_OPTIONAL, &site->own_gap);
    codec_string(codec, "outermost_gap", MEMBER_OPTIONAL, &site->outermost_gap);
    codec_list(codec, "tallies", MEMBER_OPTIONAL, tally_members, &site->tallies);
    meaning_members(codec, &site->meaning);
}

static void step_members(Codec *codec, void *item)
{
    codec_location(codec, "location", item);
}

static void claim_members(Codec *codec, void *item)
{
    Claim *claim = item;
    codec_finding(codec, "finding", &claim->finding);
    codec_bool(codec, "is_suspicion", &claim->is_suspicion);
    codec_list(codec, "call_string", MEMBER_OPTIONAL, step_members, &claim->call_string);
}

static void place_members(Codec *codec, void *item)
{
    SkippedPlace *skipped = item;
    codec_unsigned(codec, "place", &skipped->place);
    codec_string(codec, "gap", MEMBER_OPTIONAL, &skipped->gap);
}

static void routine_members(Codec *codec, void *item)
{
    codec_string(codec, "routine", MEMBER_REQUIRED, item);
}

static void report_members(Codec *codec, EntryReport *report)
{
    codec_list(codec, "claims", MEMBER_OPTIONAL, claim_members, &report->claims.claims);
    codec_list(codec, "sites", MEMBER_OPTIONAL, site_members, &report->coverage.sites);
    codec_list(codec, "skipped", MEMBER_OPTIONAL, place_members, &report->skipped);
    codec_list(codec, "unresolved", MEMBER_OPTIONAL, step_members, &report->unresolved_calls);
    codec_list(codec, "routines", MEMBER_OPTIONAL, routine_members, &report->routines);
    report->advice =
        codec_name(codec, "advice", MEMBER_OPTIONAL, advice_names, (int)report->advice);
    codec_bool(codec, "gave_up", &report->gave_up);
    codec_bool(codec, "is_fruitless", &report->is_fruitless);
}

const char *report_encode(Arena *arena, EntryReport report)
{
    Codec codec = {json_object(), .arena = arena};
    report_members(&codec, &report);
    return json_finish(arena, codec.object, JSON_COMPACT);
}

bool report_decode(Arena *arena, const char *bytes, size_t size, EntryReport *report)
{
    const char *error = NULL;
    Codec codec = {.object = json_loadb(bytes, size, 0, NULL), .arena = arena, .error = &error};
    *report = (EntryReport){0};
    if (!codec.object)
        return false;
    report_members(&codec, report);
    json_decref(codec.object);
    return !error;
}
