// The cache keeps the reports of a tree's last runs. Under a hash of an entry's links it has the
// functions that the last run met, and under a hash of that and their units it has the report. So
// after an edit only the entries that met code of the changed file run again.
#include "analyzer/driver/work/results.h"

#include "analyzer/driver/options/messages.h"
#include "analyzer/driver/work/workers.h"
#include "analyzer/summaries/schedule.h"

#include <string.h>
#include <sys/param.h>

static const double CHECKPOINT_SECONDS = 0.01;
static const char MALFORMED[] = "its report is malformed, which is a fault in cublas-tidy";

typedef struct {
    Entry *entry;
    Hash links;
    Hash key;                  // of its report, once that is known
    const ReportCache *holder; // of that report
    const char *failure;       // why it has no report, if it has none
} Task;

typedef struct {
    Workers workers;
    Arena *arena;
    Schedule *schedule;
    Table unit_hashes; // by the address of the unit
    ReportCache report_cache;
    const ReportCache *first_reports; // or NULL
    Cache *cache;                     // or NULL
    Hash run_key, spellings;
    Progress progress;
    LIST(Task *) pending;
    size_t runs;
    double last_checkpoint; // in the workers' CPU seconds
    StringList errors;
} Analyser;

// `met` has the places of functions, and may come from a damaged cache.
static Hash key_of(const Analyser *analyser, Hash links, const FunctionList *functions, Bytes met)
{
    Hash key = hash_more(links, met.next, (size_t)(met.end - met.next));
    for (uint32_t place; (size_t)(met.end - met.next) >= sizeof place; met.next += sizeof place) {
        memcpy(&place, met.next, sizeof place);
        if (place >= functions->count)
            break;
        const Function *function = functions->items[place];
        const Hash *unit =
            table_find(&analyser->unit_hashes, &function->unit, sizeof function->unit);
        const uint64_t facts[] = {unit->low64, unit->high64, function->cost};
        key = hash_more(key, facts, sizeof facts);
    }
    return key;
}

static bool look_in(const Analyser *analyser, const ReportCache *reports, Task *task,
                    const FunctionList *functions)
{
    const CachedReport *met = reports ? report_cache_find(reports, task->links) : NULL;
    if (!met)
        return false;
    task->key = key_of(analyser, task->links, functions, met->text);
    if (!report_cache_find(reports, task->key))
        return false;
    task->holder = reports;
    return true;
}

// Sets the task's hashes, as far as the cache allows. Returns whether it has the report.
static bool look_up(Analyser *analyser, Task *task)
{
    Arena *scratch = arena_create();
    EntryInputs inputs = entry_inputs(scratch, analyser->schedule, task->entry);
    task->links =
        hash_more((Hash){0}, inputs.links.next, (size_t)(inputs.links.end - inputs.links.next));
    bool is_known = look_in(analyser, &analyser->report_cache, task, &inputs.functions) ||
                    look_in(analyser, analyser->first_reports, task, &inputs.functions);
    arena_destroy(scratch);
    return is_known;
}

// The result is the report's key, and two records for the cache.
static bool work(Workers *workers, size_t index, Text *result)
{
    const Analyser *analyser = (Analyser *)workers;
    const Task *task = analyser->pending.items[index];
    EntryOutcome outcome = entry_run(result->arena, analyser->schedule, task->entry);
    Bytes met = {(const char *)outcome.met.items,
                 (const char *)(outcome.met.items + outcome.met.count)};
    Hash key = key_of(analyser, task->links, &outcome.functions, met);
    text_append(result, (const char *)&key, sizeof key);
    report_cache_encode(result, task->links, met);
    report_cache_encode(result, key, (Bytes){outcome.report, strchr(outcome.report, '\0')});
    return true;
}

static void checkpoint(Analyser *analyser)
{
    analyser->last_checkpoint = analyser->workers.cpu_seconds;
    Arena *scratch = arena_create();
    Bytes reports = report_cache_checkpoint(scratch, &analyser->report_cache);
    if (reports.next)
        cache_store_reports(analyser->cache, analyser->run_key, analyser->spellings, reports);
    arena_destroy(scratch);
}

static void finish(Workers *workers, size_t index, Bytes result, const char *failure)
{
    Analyser *analyser = (Analyser *)workers;
    Task *task = analyser->pending.items[index];
    if (!failure) {
        memcpy(&task->key, result.next, sizeof task->key);
        report_cache_load(&analyser->report_cache,
                          (Bytes){result.next + sizeof task->key, result.end});
    }
    if (analyser->cache && workers->cpu_seconds >= analyser->last_checkpoint + CHECKPOINT_SECONDS)
        checkpoint(analyser);
    const IrFunction *function = entry_function(task->entry);
    progress_step(
        &analyser->progress,
        string_format(analyser->arena, "%s: `%s`", function->location.file, function->name),
        workers->cpu_seconds);
    task->failure = failure ? string_copy(analyser->arena, failure) : MALFORMED;
    analyser->runs += !failure;
}

static void run_missing(Analyser *analyser, Task *tasks, size_t count)
{
    analyser->pending.count = 0;
    for (Task *task = tasks; task < tasks + count; task++)
        if (!look_up(analyser, task))
            list_push(analyser->arena, &analyser->pending, task);
    analyser->progress.total = analyser->progress.done + analyser->pending.count;
    workers_run(&analyser->workers, analyser->pending.count);
}

static void accept_report(Analyser *analyser, const Task *task)
{
    CachedReport *found = report_cache_find(task->holder, task->key);
    Bytes report = found ? found->text : (Bytes){0};
    size_t size = found ? (size_t)(report.end - report.next) : 0;
    if (entry_accept(analyser->schedule, task->entry, report.next, size) && found) {
        found->is_current = true;
        report_cache_find(task->holder, task->links)->is_current = true;
        return;
    }
    const IrFunction *function = entry_function(task->entry);
    list_push(analyser->arena, &analyser->errors,
              string_format(analyser->arena, "%s: `%s`: %s", function->location.file,
                            function->name, found ? MALFORMED : task->failure));
}

static void run_wave(Analyser *analyser, EntryList wave)
{
    Task *tasks = arena_array(analyser->arena, Task, wave.count);
    for (size_t i = 0; i < wave.count; i++)
        tasks[i] = (Task){.entry = wave.items[i], .holder = &analyser->report_cache};
    run_missing(analyser, tasks, wave.count);
    for (size_t i = 0; i < wave.count; i++)
        accept_report(analyser, &tasks[i]);
}

// A hash of the options and the units' paths, so that each tree and configuration has a cache entry
// of its own.
static Hash run_key_of(Arena *arena, UnitList units, const AnalysisOptions *options)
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

Results results_of(Arena *arena, const Translations *translations, const Results *first,
                   const AnalysisOptions *analysis_options, const Options *options)
{
    UnitList units = translations_units(arena, translations);
    Analyser analyser = {
        // The budgets end an entry long before these limits, which only catch a fault of ours.
        .workers = {"the analysis", options->jobs ? options->jobs : core_count(),
                    MAX(options->time_limit, DEFAULT_TIME_LIMIT),
                    MAX(options->memory_limit, DEFAULT_MEMORY_LIMIT), options->is_verbose,
                    .work = work, .finish = finish},
        .arena = arena,
        .schedule = schedule_begin(arena, units, analysis_options),
        .first_reports = first ? &first->reports : NULL,
        .cache = translations->cache,
        .unit_hashes.arena = arena,
        .report_cache.by_key.arena = arena_create_shared(arena),
    };
    list_each (Translation, translation, &translations->translations)
        table_insert(&analyser.unit_hashes, &translation->lowered.unit,
                     sizeof translation->lowered.unit, &translation->hash);
    analyser.run_key = run_key_of(arena, units, analysis_options);
    if (translations->configuration)
        analyser.run_key = hash_string(analyser.run_key, translations->configuration);
    list_each (File *const, file, &translations->tree->files) // as locations have them
        analyser.spellings = hash_string(analyser.spellings, (*file)->path);
    Arena *scratch = arena_create();
    if (analyser.cache)
        report_cache_load(
            &analyser.report_cache,
            cache_load_reports(analyser.cache, scratch, analyser.run_key, analyser.spellings));
    arena_destroy(scratch);
    analyser.report_cache.bytes_on_disk = analyser.report_cache.bytes;
    analyser.progress = progress_begin(options, "functions analysed", analyser.workers.count);

    size_t entries = 0;
    for (EntryList wave; (wave = schedule_next_wave(analyser.schedule)).count;
         entries += wave.count)
        run_wave(&analyser, wave);
    progress_end(&analyser.progress);
    say_verbosely(options, "analysed %zu of %zu functions anew", analyser.runs, entries);
    if (analyser.runs)
        say_verbosely(options, "the largest worker of the analysis took %zu MB",
                      analyser.workers.peak_megabytes);
    scratch = arena_create();
    if (analyser.cache && analyser.runs)
        cache_store_reports(analyser.cache, analyser.run_key, analyser.spellings,
                            report_cache_save(scratch, &analyser.report_cache));
    arena_destroy(scratch);
    return (Results){schedule_finish(analyser.schedule), analyser.errors, analyser.report_cache};
}
