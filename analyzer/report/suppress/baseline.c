#include "analyzer/report/suppress/baseline.h"

#include "analyzer/report/settings/globs.h"
#include "analyzer/report/suppress/call_places.h"
#include "common/decode.h"
#include "common/fingerprint.h"
#include "common/json_codec.h"
#include "common/path.h"
#include "common/text.h"

#include <string.h>

typedef struct {
    const char *file, *fingerprint;
    const char *rule, *function, *message; // for those who review the file
} BaselineEntry;

typedef struct {
    const char *format;
    int64_t version;
    const char *written_by; // the version of cublas-tidy; 0.1.0 left it out
    LIST(BaselineEntry) entries;
} BaselineFile;

static void entry_members(Codec *codec, void *item)
{
    BaselineEntry *entry = item;
    codec_string(codec, "file", MEMBER_REQUIRED, &entry->file);
    codec_string(codec, "function", MEMBER_OPTIONAL, &entry->function);
    codec_string(codec, "rule", MEMBER_OPTIONAL, &entry->rule);
    codec_string(codec, "message", MEMBER_OPTIONAL, &entry->message);
    codec_string(codec, "fingerprint", MEMBER_REQUIRED, &entry->fingerprint);
}

static void document_members(Codec *codec, BaselineFile *document)
{
    codec_string(codec, "format", MEMBER_REQUIRED, &document->format);
    if (!string_equal(document->format, BASELINE_FORMAT))
        codec_fail(codec, "format", "be \"" BASELINE_FORMAT "\", as --write-baseline makes it");
    codec_integer(codec, "version", MEMBER_REQUIRED, &document->version);
    if (document->version != BASELINE_VERSION)
        codec_fail(codec, "version", "be 1; a later one needs a newer cublas-tidy");
    codec_string(codec, "written-by", MEMBER_OPTIONAL, &document->written_by);
    codec_list(codec, "findings", MEMBER_REQUIRED, entry_members, &document->entries);
}

static const char *key_of(Arena *arena, const BaselineEntry *entry)
{
    return string_format(arena, "%s %s", entry->file, entry->fingerprint);
}

static BaselineEntry entry_of(Arena *arena, const char *folder, SourceTexts *sources,
                              const Finding *finding)
{
    const char *file = finding->location.file ? finding->location.file : ".";
    return (BaselineEntry){
        .file = path_relative(arena, path_resolved(arena, folder), path_resolved(arena, file)),
        .fingerprint = finding_fingerprint(arena, sources, finding),
        .rule = string_format(arena, RULE_PREFIX "%s", finding->rule),
        .function = finding->function,
        .message = finding->message,
    };
}

static const char *function_key(Arena *arena, const BaselineEntry *entry)
{
    return string_format(arena, "%s %s", entry->file, entry->function ? entry->function : "");
}

static void note_rule(Baseline *baseline, const BaselineEntry *entry)
{
    RuleSet *rules =
        table_value(&baseline->rules, function_key(baseline->rules.arena, entry), sizeof *rules);
    if (rule_named(entry->rule) != RULE_COUNT)
        rules->has[rule_named(entry->rule)] = true;
}

Baseline baseline_parse(Arena *arena, const char *folder, const char *bytes, size_t size)
{
    FileContents text =
        data_decode(arena, (FileContents){.bytes = string_slice(arena, bytes, size), .size = size});
    if (!text.bytes)
        return (Baseline){.error = text.error};
    Baseline baseline = {folder, .unused.arena = arena, .rules.arena = arena};
    json_error_t error;
    json_t *root = json_loadb(text.bytes, text.size, 0, &error);
    BaselineFile document = {0};
    if (!root)
        baseline.error = string_format(arena, "not JSON: line %d: %s", error.line, error.text);
    else
        document_members(&(Codec){root, arena, .error = &baseline.error}, &document);
    json_decref(root);
    if (baseline.error)
        return baseline;

    list_each (const BaselineEntry, entry, &document.entries) {
        if (entry->rule && !string_equal(document.written_by, CUBLAS_TIDY_VERSION))
            note_rule(&baseline, entry);
        size_t *count = table_value(&baseline.unused, key_of(arena, entry), sizeof *count);
        ++*count;
    }
    return baseline;
}

static bool take_entry(Baseline *baseline, Arena *arena, const BaselineEntry *entry)
{
    size_t *count = table_get(&baseline->unused, key_of(arena, entry));
    if (!count || *count == 0)
        return false;
    --*count;
    return true;
}

bool baseline_take(Baseline *baseline, SourceTexts *sources, const Finding *finding)
{
    Arena *arena = baseline->unused.arena;
    BaselineEntry entry = entry_of(arena, baseline->folder, sources, finding);
    return take_entry(baseline, arena, &entry);
}

// A fingerprint is a hash, so this tries that of each rule at each argument of the call.
bool baseline_take_reworded(Baseline *baseline, SourceTexts *sources, const Finding *finding)
{
    Arena *scratch = arena_create();
    BaselineEntry entry = entry_of(scratch, baseline->folder, sources, finding);
    const RuleSet *rules = table_get(&baseline->rules, function_key(scratch, &entry));
    LocationList places = rules ? places_in_call(scratch, sources, finding) : (LocationList){0};
    Finding earlier = *finding;
    earlier.source_line = NULL;
    bool is_taken = false;
    for (Rule rule = 0; rules && rule < RULE_COUNT; rule++) {
        for (size_t i = 0; rules->has[rule] && i < places.count && !is_taken; i++) {
            earlier.rule = rule_name(rule);
            earlier.location = places.items[i];
            entry.fingerprint = finding_fingerprint(scratch, sources, &earlier);
            is_taken = take_entry(baseline, scratch, &entry);
        }
    }
    arena_destroy(scratch);
    return is_taken;
}

static int compare_entries(const void *left, const void *right)
{
    const BaselineEntry *a = left, *b = right;
    int order = strcmp(a->file, b->file);
    if (order == 0)
        order = strcmp(a->fingerprint, b->fingerprint);
    return order ? order : strcmp(a->message, b->message);
}

const char *baseline_render(Arena *arena, const char *folder, SourceTexts *sources,
                            const FindingList *findings)
{
    BaselineFile document = {BASELINE_FORMAT, .version = BASELINE_VERSION,
                             .written_by = CUBLAS_TIDY_VERSION};
    list_each (const Finding, finding, findings)
        list_push(arena, &document.entries, entry_of(arena, folder, sources, finding));
    list_sort(&document.entries, compare_entries);

    json_t *root = json_object();
    document_members(&(Codec){root, .arena = arena}, &document);
    return json_finish(arena, root, JSON_INDENT(2));
}
