// The cache keeps the reports of a tree's last runs, each under a hash of all that it depends on.
// So after an edit only the entries that reach the changed file run again.
#include "analyzer/driver/work/results.h"

#include "analyzer/driver/messages.h"
#include "analyzer/driver/work/workers.h"
#include "analyzer/review/schedule.h"

#include <malloc.h>
#include <string.h>

// A worker takes several entries, since most take less time than starting it does.
enum { BATCHES_PER_WORKER = 8 };

// Reports travel and are kept one after another, each behind one of these.
typedef struct {
    Hash key;
    size_t size;
} Label;

typedef struct {
    Hash key;
    Bytes text;
    bool is_current; // an entry of this run has taken it
} Stored;

typedef struct {
    Entry *entry;
    Hash key;
} Task;

typedef LIST(Task) TaskList;

typedef struct {
    Workers workers;
    Arena *arena;
    Review *review;
    Table unit_hashes;     // by the address of the unit
    Table reports;         // by key
    LIST(Stored *) stored; // the same; of those from the cache, the latest first
    TaskList pending;
    size_t batches; // batch N has every Nth of them
    size_t runs;
    StringList errors;
} Analyser;

static void write_report(Text *out, Hash key, Bytes report)
{
    Label label = {key, (size_t)(report.end - report.next)};
    text_append(out, (const char *)&label, sizeof label);
    text_append(out, report.next, label.size);
}

static void read_reports(Analyser *analyser, Bytes bytes)
{
    Label label;
    while (bytes.next && (size_t)(bytes.end - bytes.next) >= sizeof label) {
        memcpy(&label, bytes.next, sizeof label);
        bytes.next += sizeof label;
        if (label.size > (size_t)(bytes.end - bytes.next))
            return;
        const char *copy = arena_copy(analyser->arena, bytes.next, label.size);
        Stored *stored =
            arena_new(analyser->arena, Stored, label.key, .text = {copy, copy + label.size});
        table_insert(&analyser->reports, &label.key, sizeof label.key, stored);
        list_push(analyser->arena, &analyser->stored, stored);
        bytes.next += label.size;
    }
}

static Stored *report_for(const Analyser *analyser, const Task *task)
{
    return table_find(&analyser->reports, &task->key, sizeof task->key);
}

static void work(Workers *workers, size_t batch, Text *result)
{
    const Analyser *analyser = (Analyser *)workers;
    // Each entry would otherwise give its memory back, and the next fault it in again.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 512 << 20);
    for (size_t i = batch; i < analyser->pending.count; i += analyser->batches) {
        const Task *task = &analyser->pending.items[i];
        Arena *scratch = arena_create();
        const char *report = entry_run(scratch, analyser->review, task->entry);
        write_report(result, task->key, (Bytes){report, report + strlen(report)});
        arena_destroy(scratch);
    }
}

static void finish(Workers *workers, size_t batch, Bytes result, const char *failure)
{
    Analyser *analyser = (Analyser *)workers;
    if (!failure) {
        read_reports(analyser, result);
    } else if (analyser->batches == analyser->pending.count) {
        const IrFunction *function = entry_function(analyser->pending.items[batch].entry);
        list_push(analyser->arena, &analyser->errors,
                  string_format(analyser->arena, "%s: `%s`: %s", function->location.file,
                                function->name, failure));
    }
}

// Returns whether each task had a worker to itself.
static bool run_missing(Analyser *analyser, const TaskList *tasks, size_t most_batches)
{
    analyser->pending.count = 0;
    list_each (const Task, task, tasks)
        if (!report_for(analyser, task))
            list_push(analyser->arena, &analyser->pending, *task);
    size_t count = analyser->pending.count;
    analyser->runs += count;
    analyser->batches = count < most_batches ? count : most_batches;
    workers_run(&analyser->workers, analyser->batches);
    return analyser->batches == count;
}

static Hash key_of(const Analyser *analyser, const Entry *entry)
{
    Arena *scratch = arena_create();
    EntryInputs inputs = entry_inputs(scratch, analyser->review, entry);
    list_each (const IrUnit *const, unit, &inputs.units)
        text_append(&inputs.links, table_find(&analyser->unit_hashes, unit, sizeof *unit),
                    sizeof(Hash));
    Hash key = hash_more((Hash){0}, inputs.links.bytes, inputs.links.length);
    arena_destroy(scratch);
    return key;
}

static void run_wave(Analyser *analyser, EntryList wave)
{
    TaskList tasks = {0};
    list_each (Entry *const, entry, &wave)
        list_push(analyser->arena, &tasks, (Task){*entry, key_of(analyser, *entry)});
    // An entry that crashes takes its batch with it; the others get a second chance.
    if (!run_missing(analyser, &tasks, BATCHES_PER_WORKER * analyser->workers.count))
        run_missing(analyser, &tasks, tasks.count);
    list_each (const Task, task, &tasks) {
        Stored *found = report_for(analyser, task);
        Bytes report = found ? found->text : (Bytes){0};
        if (entry_accept(analyser->review, task->entry, report.next,
                         report.next ? (size_t)(report.end - report.next) : 0) &&
            found)
            found->is_current = true;
        else if (found)
            list_push(analyser->arena, &analyser->errors,
                      "the analysis made a malformed report, which is a fault in cublas-tidy");
    }
}

// This run's reports, and some older ones for when an edit is undone.
static Bytes reports_to_keep(const Analyser *analyser)
{
    Text kept = {.arena = analyser->arena};
    list_each (Stored *const, stored, &analyser->stored)
        if ((*stored)->is_current)
            write_report(&kept, (*stored)->key, (*stored)->text);
    size_t limit = 2 * kept.length + (1 << 20);
    list_each (Stored *const, stored, &analyser->stored)
        if (!(*stored)->is_current && kept.length < limit)
            write_report(&kept, (*stored)->key, (*stored)->text);
    const char *bytes = text_string(&kept);
    return (Bytes){bytes, bytes + kept.length};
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

Results results_of(Arena *arena, const Readings *readings, UnitList units,
                   const AnalysisOptions *analysis_options, const Options *options)
{
    Analyser analyser = {
        .workers = {"the analysis", options->jobs ? options->jobs : core_count(),
                    .shows_errors = options->is_verbose, work, finish},
        .arena = arena,
        .review = review_begin(arena, units, analysis_options),
        .unit_hashes.arena = arena,
        .reports.arena = arena,
    };
    list_each (Reading, reading, &readings->readings)
        table_insert(&analyser.unit_hashes, &reading->lowered.unit, sizeof reading->lowered.unit,
                     &reading->hash);
    Hash question = question_of(arena, units, analysis_options), spellings = {0};
    list_each (File *const, file, &readings->tree->files) // as locations have them
        spellings = hash_string(spellings, (*file)->path);
    if (readings->cache)
        read_reports(&analyser, cache_recall(readings->cache, arena, question, spellings));

    size_t entries = 0;
    for (EntryList wave; (wave = review_next_wave(analyser.review)).count; entries += wave.count)
        run_wave(&analyser, wave);
    say_verbosely(options, "analysed %zu of %zu functions anew", analyser.runs, entries);
    if (readings->cache && analyser.runs)
        cache_remember(readings->cache, question, spellings, reports_to_keep(&analyser));
    return (Results){review_finish(analyser.review), analyser.errors};
}
