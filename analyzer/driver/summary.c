#include "analyzer/driver/summary.h"

#include "analyzer/driver/context.h"
#include "analyzer/driver/shard.h"
#include "common/output/characters.h"
#include "common/path.h"
#include "rules/libraries.h"

#include <inttypes.h>
#include <string.h>

// Longer lists are cut short, unless the user has asked for detail.
enum { MOST_SHOWN = 10 };

static const char *position_of(Arena *arena, Location location)
{
    return string_format(arena, "%s:%" PRIu32 ":%" PRIu32, location.file, location.line,
                         location.column);
}

// A call that some units have in their text but not in their IR, and how many units do.
typedef struct {
    IrUnreadCall call;
    size_t misses;
    const Translation *last;
} MissedCall;

static size_t count_readers(Arena *arena, const Translations *translations, Table *counts,
                            const char *path)
{
    size_t *count = table_get(counts, path);
    if (count)
        return *count;
    count = arena_array(arena, size_t, 1);
    table_put(counts, path, count);
    const File *file = tree_file(translations->tree, path);
    list_each (const Translation, translation, &translations->translations)
        *count += file && translation->lowered.unit &&
                  translation_includes(translations->tree, translation, file);
    return *count;
}

// A call in a header counts as analysed if at least one unit that includes the header lowered it.
static void find_unread_calls(Arena *arena, const Translations *translations, Summary *summary)
{
    Table by_position = {.arena = arena}, readers = {.arena = arena};
    LIST(MissedCall *) misses = {0};
    list_each (const CallResult, call, &summary->calls)
        table_put(&by_position, position_of(arena, call->location),
                  arena_array(arena, MissedCall, 1));
    list_each (const Translation, translation, &translations->translations) {
        if (!translation->lowered.unit)
            continue;
        list_each (const IrUnreadCall, call, &translation->lowered.unit->unread_calls) {
            const char *position = position_of(arena, call->location);
            MissedCall *miss = table_get(&by_position, position);
            if (!miss) {
                miss = arena_new(arena, MissedCall, .call = *call);
                table_put(&by_position, position, miss);
                list_push(arena, &misses, miss);
            }
            miss->misses += miss->last != translation;
            miss->last = translation;
        }
    }
    list_each (MissedCall *const, miss, &misses) {
        const char *path = (*miss)->call.location.file;
        if (shard_owns(translations, path) && !context_holds(translations, path) &&
            (*miss)->misses >= count_readers(arena, translations, &readers, path)) {
            if (string_equal((*miss)->call.reason, NO_CONTRACT))
                list_push(arena, &summary->without_contract, (*miss)->call.name);
            else
                list_push(arena, &summary->unread_calls, (*miss)->call);
        }
    }
    list_sort(&summary->unread_calls, compare_locations);
}

static void add_distinct(Arena *arena, StringList *all, Table *seen, const StringList *more)
{
    list_each (const char *const, name, more)
        if (table_add_string(seen, *name))
            list_push(arena, all, *name);
}

static void count_files(const Inputs *inputs, const Translations *translations,
                        const Options *options, Summary *summary)
{
    list_each (const Input, input, &inputs->files)
        summary->failed_files += input->error != NULL;
    list_each (File *const, file, &translations->tree->files) {
        if (!file_is_counted(*file))
            continue;
        summary->failed_files += (*file)->error != NULL;
        summary->skipped_files +=
            !(*file)->error && !(*file)->parsed_in && options->shard.number == 1;
        summary->files += (*file)->is_owned && (*file)->parsed_in != *file && !(*file)->error;
    }
    summary->files += summary->failed_files + summary->skipped_files;
    list_each (const Translation, translation, &translations->translations) {
        if (translation_is_context(translation)) {
            summary->context_files++;
            summary->failed_context_files += !translation->lowered.unit;
            continue;
        }
        summary->files += translation->is_owned &&
                          (!translation->file || translation->file->parsed_in == translation->file);
        summary->failed_files += translation->is_owned && !translation->lowered.unit;
    }
}

Summary summary_of(Arena *arena, const Inputs *inputs, const Translations *translations,
                   const Analysis *analysis, const Options *options)
{
    Summary summary = {.excluded_paths = inputs->excluded};
    count_files(inputs, translations, options, &summary);
    list_each (const CallResult, call, &analysis->calls)
        if (shard_owns(translations, call->location.file))
            list_push(arena, &summary.calls, *call);
    list_each (const IrUnreadCall, call, &analysis->unread_calls)
        if (shard_owns(translations, call->location.file))
            list_push(arena, &summary.unread_calls, *call);
    find_unread_calls(arena, translations, &summary);
    list_each (Translations *const, other, &translations->others)
        strings_add_once(arena, &summary.other_configurations, (*other)->configuration);

    Table headers = {.arena = arena}, macros = {.arena = arena}, scripts = {.arena = arena};
    list_each (const Translation, translation, &translations->translations) {
        const IrUnit *unit = translation->lowered.unit;
        if (!unit || !translation->is_owned || translation_is_context(translation))
            continue;
        add_distinct(arena, &summary.missing_headers, &headers, &unit->missing_headers);
        add_distinct(arena, &summary.assumed_macros, &macros, &unit->assumed_macros);
        const char *script =
            translation->build_file ? path_shown(arena, translation->build_file) : NULL;
        add_distinct(arena, &summary.build_files, &scripts,
                     &(StringList){&script, script != NULL, 0});
        summary.skipped_statements += unit->skipped_statements;
    }
    return summary;
}

static bool wants_detail(const Options *options)
{
    return options->is_verbose || options->shows_coverage;
}

static void add_names(Text *text, const char *label, StringList names, size_t most)
{
    if (names.count == 0)
        return;
    list_sort(&names, compare_strings);
    text_add(text, label);
    for (size_t i = 0; i < names.count && i < most; i++)
        text_printf(text, "%s%s", i ? ", " : ": ", string_harmless(text->arena, names.items[i]));
    if (names.count > most)
        text_printf(text, " and %zu more", names.count - most);
    text_add(text, "\n");
}

static void add_line(Text *text, const char *line)
{
    text_printf(text, "%s\n", string_harmless(text->arena, line));
}

static void add_unread(Text *text, const IrUnreadCall *call)
{
    add_line(text,
             string_format(text->arena, "%s: %s: not analysed: %s",
                           position_of(text->arena, call->location), call->name, call->reason));
}

const char *summary_unread_text(Arena *arena, const Summary *summary, const Options *options)
{
    Text text = {.arena = arena};
    size_t count = summary->unread_calls.count;
    size_t most = options->is_verbose || options->fails_on_unread ? count : MOST_SHOWN;
    for (size_t i = 0; i < count && i < most; i++)
        add_unread(&text, &summary->unread_calls.items[i]);
    if (count > most)
        text_printf(&text, "and %zu more not analysed, which --coverage lists\n", count - most);
    return text_string(&text);
}

// "Proved" does not speak of this, so it has a line of its own.
static void add_comparisons(Text *text, const Summary *summary)
{
    size_t results = 0, compared = 0;
    list_each (const CallResult, call, &summary->calls) {
        results += call->meaning.variants.count > 0;
        compared += call->meaning.agreement != AGREEMENT_UNKNOWN;
    }
    if (results)
        text_printf(text, "results: %zu compared with a reference or annotation, %zu not\n",
                    compared, results - compared);
}

// The last line counts the calls of all libraries together.
static void add_library(Text *text, const Summary *summary, const CheckedLibrary *library,
                        size_t most_names)
{
    size_t checked = 0, unchecked = 0;
    StringList names = {0};
    list_each (const CallResult, call, &summary->calls)
        checked += library_of_name(call->routine) == library;
    list_each (const IrUnreadCall, call, &summary->unread_calls)
        checked += library_of_name(call->name) == library;
    list_each (const char *const, name, &summary->without_contract)
        if (library_of_name(*name) == library) {
            unchecked++;
            strings_add_once(text->arena, &names, *name);
        }
    if (!checked && !unchecked)
        return;
    text_printf(text, "calls of %s: %zu", library->name, checked);
    add_names(text, string_format(text->arena, ", and %zu with no contract", unchecked), names,
              most_names);
    text_add(text, unchecked ? "" : "\n");
}

const char *summary_text(Arena *arena, const Summary *summary, const Options *options)
{
    Text text = {.arena = arena};
    if (!options->shows_coverage)
        text_add(&text, summary_unread_text(arena, summary, options));
    add_names(&text, "missing headers", summary->missing_headers,
              wants_detail(options) ? SIZE_MAX : MOST_SHOWN);
    add_names(&text, "assumed macros", summary->assumed_macros, SIZE_MAX);
    add_names(&text, "also checked with", summary->other_configurations, MOST_SHOWN);
    add_names(&text, "managed memory, by a flag in", summary->build_files,
              wants_detail(options) ? SIZE_MAX : MOST_SHOWN);
    add_names(&text, "configured allocators and accessors that match no call",
              summary->unused_allocators, SIZE_MAX);
    if (summary->excluded_paths)
        text_printf(&text, "excluded files and folders: %zu\n", summary->excluded_paths);
    if (summary->context_files) {
        text_printf(&text, "files read as context: %zu", summary->context_files);
        if (summary->failed_context_files)
            text_printf(&text, " (%zu could not be parsed)", summary->failed_context_files);
        text_add(&text, "\n");
    }
    if (summary->skipped_statements)
        text_printf(&text, "skipped statements: %zu\n", summary->skipped_statements);
    add_comparisons(&text, summary);
    for (size_t i = 1; i < checked_library_count; i++)
        add_library(&text, summary, &checked_libraries[i],
                    wants_detail(options) ? SIZE_MAX : MOST_SHOWN);

    text_add(&text, counted(arena, summary->files, "file"));
    if (summary->skipped_files)
        text_printf(&text, " (%zu skipped)", summary->skipped_files);
    if (summary->failed_files)
        text_printf(&text, " (%zu not checked)", summary->failed_files);
    text_printf(&text, ", %s",
                counted(arena, summary->calls.count + summary->unread_calls.count, "cuBLAS call"));
    size_t counts[VERDICT_COUNT] = {0};
    list_each (const CallResult, call, &summary->calls)
        counts[call->verdict]++;
    text_printf(&text, ": %zu faulty, %zu proved, %zu conditional, %zu undecided",
                counts[VERDICT_FAULTY], counts[VERDICT_PROVED], counts[VERDICT_CONDITIONAL],
                counts[VERDICT_UNDECIDED]);
    if (summary->unread_calls.count)
        text_printf(&text, ", %zu not analysed", summary->unread_calls.count);
    text_add(&text, "\n");
    return text_string(&text);
}

StringList summary_subjects_like(Arena *arena, const CallResult *call,
                                 const ObligationResult *first)
{
    StringList subjects = {0};
    list_each (const ObligationResult, other, &call->obligations) {
        if (other->verdict != first->verdict || !string_equal(other->reason, first->reason))
            continue;
        if (other < first)
            break;
        list_push(arena, &subjects, other->subject);
    }
    return subjects;
}

static void add_obligations_like(Text *text, const CallResult *call, const ObligationResult *first)
{
    StringList subjects = summary_subjects_like(text->arena, call, first);
    const char *reason = first->reason ? first->reason : "";
    if (subjects.count)
        add_line(text, string_format(text->arena, "    %s: %s%s%s",
                                     strings_join(text->arena, subjects, ", "),
                                     verdict_names[first->verdict], *reason ? ": " : "", reason));
}

StringList summary_meaning_lines(Arena *arena, const CallResult *call)
{
    const Meaning *meaning = &call->meaning;
    StringList lines = {0};
    list_each (const Variant, variant, &meaning->variants) {
        list_push(arena, &lines, string_format(arena, "computes %s", variant->formula));
        if (variant->shapes)
            list_push(arena, &lines, string_format(arena, "shapes %s", variant->shapes));
    }
    if (meaning->variants.count)
        list_push(arena, &lines,
                  string_format(arena, "result: %s",
                                meaning->evidence ? meaning->evidence
                                                  : "not compared with a reference or annotation"));
    return lines;
}

static void add_call(Text *text, const CallResult *call)
{
    Arena *arena = text->arena;
    add_line(text, string_format(arena, "%s: %s: %s", position_of(arena, call->location),
                                 call->routine, verdict_names[call->verdict]));
    for (Verdict verdict = VERDICT_COUNT; verdict-- > 0;)
        list_each (const ObligationResult, obligation, &call->obligations)
            if (obligation->verdict == verdict)
                add_obligations_like(text, call, obligation);
    list_each (const char *const, assumption, &call->assumptions)
        add_line(text, string_format(arena, "    assumes that %s", *assumption));
    StringList meaning = summary_meaning_lines(arena, call);
    list_each (const char *const, line, &meaning)
        add_line(text, string_format(arena, "    %s", *line));
}

const char *summary_coverage_text(Arena *arena, const Summary *summary)
{
    Text text = {.arena = arena};
    const IrUnreadCall *unread = summary->unread_calls.items;
    size_t next = 0, count = summary->unread_calls.count;
    list_each (const CallResult, call, &summary->calls) {
        while (next < count && location_compare(unread[next].location, call->location) < 0)
            add_unread(&text, &unread[next++]);
        add_call(&text, call);
    }
    while (next < count)
        add_unread(&text, &unread[next++]);
    return text_string(&text);
}
