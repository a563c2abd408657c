// An analysis is kept as two JSON texts with a NUL between: the findings file, and the calls.
#include "analyzer/driver/work/results.h"

#include "common/findings_json.h"
#include "common/json_codec.h"

#include <stdlib.h>
#include <string.h>

const char *const verdict_names[VERDICT_COUNT + 1] = {
    [VERDICT_PROVED] = "proved",
    [VERDICT_CONDITIONAL] = "conditional",
    [VERDICT_UNDECIDED] = "undecided",
    [VERDICT_FAULTY] = "faulty",
};

static void obligation_members(Codec *codec, void *item)
{
    ObligationResult *obligation = item;
    codec_string(codec, "subject", MEMBER_REQUIRED, &obligation->subject);
    obligation->verdict =
        codec_name(codec, "verdict", MEMBER_OPTIONAL, verdict_names, (int)obligation->verdict);
    codec_string(codec, "reason", MEMBER_OPTIONAL, &obligation->reason);
}

static void call_members(Codec *codec, void *item)
{
    CallResult *call = item;
    codec_location(codec, "location", &call->location);
    codec_string(codec, "routine", MEMBER_REQUIRED, &call->routine);
    call->verdict =
        codec_name(codec, "verdict", MEMBER_OPTIONAL, verdict_names, (int)call->verdict);
    codec_list(codec, "obligations", MEMBER_OPTIONAL, obligation_members, &call->obligations);
}

static Bytes encode(Arena *arena, Analysis analysis)
{
    Codec codec = {.object = json_object()};
    codec_list(&codec, "calls", MEMBER_REQUIRED, call_members, &analysis.calls);
    char *calls = json_dumps(codec.object, JSON_COMPACT);
    json_decref(codec.object);
    Text text = {.arena = arena};
    text_add(&text, findings_to_json(arena, &analysis.findings));
    text_append(&text, "", 1);
    text_add(&text, calls ? calls : "");
    free(calls);
    return (Bytes){text.bytes, text.bytes + text.length};
}

static bool decode(Arena *arena, Bytes bytes, Analysis *analysis)
{
    const char *middle = memchr(bytes.next, '\0', (size_t)(bytes.end - bytes.next));
    if (!middle)
        return false;
    FindingsRead read = findings_from_json(arena, bytes.next, (size_t)(middle - bytes.next));
    analysis->findings = read.findings;
    json_t *calls = json_loadb(middle + 1, (size_t)(bytes.end - middle - 1), 0, NULL);
    if (!calls)
        return false;
    Codec codec = {.object = calls, .arena = arena, .error = &read.error};
    codec_list(&codec, "calls", MEMBER_REQUIRED, call_members, &analysis->calls);
    json_decref(calls);
    return !read.error;
}

// What is being asked, so that each tree and configuration has an entry of its own.
static Hash question_of(Arena *arena, UnitList units, const AnalysisOptions *options)
{
    Hash hash = hash_more((Hash){0}, options->enabled, sizeof options->enabled);
    hash = hash_more(hash, &options->unified_memory, sizeof options->unified_memory);
    list_each (const DeclaredAllocator, allocator, &options->allocators)
        hash =
            hash_string(hash, string_format(arena, "%s %d %d %lld %d %d", allocator->function,
                                            (int)allocator->space, allocator->size_argument,
                                            (long long)allocator->element_bytes,
                                            allocator->pointer_argument, allocator->is_accessor));
    list_each (const IrUnit *const, unit, &units)
        hash = hash_string(hash, (*unit)->path);
    return hash;
}

Analysis results_of(Arena *arena, const Readings *readings, UnitList units,
                    const AnalysisOptions *options)
{
    if (!readings->cache)
        return analyze(arena, units, options);
    Hash question = question_of(arena, units, options), inputs = {0};
    list_each (const Reading, reading, &readings->readings)
        inputs = hash_more(inputs, &reading->hash, sizeof reading->hash);
    list_each (File *const, file, &readings->tree->files) // as locations spell them
        inputs = hash_string(inputs, (*file)->path);

    Analysis analysis = {0};
    Bytes kept = cache_recall(readings->cache, arena, question, inputs);
    if (kept.next && decode(arena, kept, &analysis))
        return analysis;
    analysis = analyze(arena, units, options);
    cache_remember(readings->cache, question, inputs, encode(arena, analysis));
    return analysis;
}
