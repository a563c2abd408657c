#include "analyzer/driver/work/units.h"

#include "analyzer/driver/inputs/build_files.h"
#include "analyzer/driver/options/messages.h"
#include "analyzer/driver/tree/plan.h"
#include "analyzer/driver/tree/relevance.h"
#include "analyzer/driver/work/variants.h"
#include "analyzer/driver/work/workers.h"
#include "analyzer/frontend/c/host/clang.h"
#include "analyzer/frontend/fortran/fortran.h"
#include "analyzer/ir/annotation.h"
#include "common/file.h"
#include "common/path.h"

#include <stdlib.h>

// The translations that one worker makes: one for libclang, or all of Fortran.
typedef struct {
    size_t first, count;
    int rank; // the lowest starts first
} ParseJob;

typedef struct {
    IrPool pool;
    Tree *tree;
} PathPool;

typedef struct {
    Workers workers;
    Arena *arena;
    const Options *options;
    Translations result;
    PathPool paths;
    ClangReader clang;
    LIST(ParseJob) jobs;
    struct timespec began;
    Progress progress;
} Loader;

static const char *spell(IrPool *pool, const char *path)
{
    const File *file = tree_file(((PathPool *)pool)->tree, path);
    return file ? file->path : path;
}

static void encode(Text *result, const Lowered *lowered)
{
    if (lowered->unit)
        unit_read_remarks(result->arena, lowered->unit);
    ir_encode(result, lowered);
}

static bool work(Workers *workers, size_t index, Text *result)
{
    const Loader *loader = (Loader *)workers;
    ParseJob job = loader->jobs.items[index];
    const Translation *translations = &loader->result.translations.items[job.first];
    if (translations->file) {
        Lowered lowered = loader->clang(result->arena, &translations->source);
        encode(result, &lowered);
        return lowered.unit != NULL; // libclang may have caught a crash of its own
    }
    Source *sources = arena_array(result->arena, Source, job.count);
    for (size_t i = 0; i < job.count; i++)
        sources[i] = translations[i].source;
    const Lowered *lowered = fortran_read(result->arena, sources, job.count);
    for (size_t i = 0; i < job.count; i++)
        encode(result, &lowered[i]);
    return true;
}

static void finish(Workers *workers, size_t index, Bytes result, const char *failure)
{
    Loader *loader = (Loader *)workers;
    ParseJob job = loader->jobs.items[index];
    Translation *translations = &loader->result.translations.items[job.first];
    for (Translation *translation = translations; translation < translations + job.count;
         translation++) {
        Lowered *lowered = &translation->lowered;
        const char *start = result.next;
        if (!failure && (!ir_decode(&loader->paths.pool, &result, lowered) ||
                         !(lowered->unit || lowered->error)))
            failure = "the front end made malformed IR of it, which is a fault in cublas-tidy";
        if (failure) {
            *lowered = (Lowered){.error = string_copy(loader->arena, failure)};
            continue;
        }
        translation->hash = hash_more((Hash){0}, start, lowered->code_size);
        if (loader->result.cache && lowered->unit)
            cache_store(loader->result.cache, &translation->source, lowered,
                        (Bytes){start, result.next}, loader->began);
    }
    progress_step(&loader->progress, translations->source.path, workers->cpu_seconds);
}

// Fortran's modules tie its files together, so they are one job, and the last shard's.
static void add_fortran(Loader *loader, const Inputs *inputs)
{
    ParseJob job = {.first = loader->result.translations.count};
    if (loader->options->shard.number != loader->options->shard.count)
        return;
    list_each (const Input, input, &inputs->files) {
        if (input->error || input->language != LANGUAGE_FORTRAN)
            continue;
        Source source = {.path = input->path,
                         .language = LANGUAGE_FORTRAN,
                         .flags = command_flags(loader->arena, input->command, LANGUAGE_FORTRAN),
                         .may_assume_macros = !input->command->has_compiler};
        list_push(loader->arena, &loader->result.translations,
                  (Translation){source, input, .is_owned = true});
        job.count++;
    }
    if (job.count)
        list_push(loader->arena, &loader->jobs, job);
}

// A file that is a pipe or a device would stop the parser for good, or never end.
static const char *unreadable_include(Loader *loader, const File *unit)
{
    list_each (const uint32_t, index, &unit->visible) {
        const File *file = loader->result.tree->files.items[*index];
        if (file->is_special)
            return string_format(loader->arena, "it includes %s: %s", file->path, file->error);
    }
    return NULL;
}

static void add_translation(Loader *loader, Translation translation)
{
    Cache *cache = loader->result.cache;
    if (!translation.lowered.error) {
        if (cache && cache_load(cache, &translation.source, &loader->paths.pool,
                                &translation.lowered, &translation.hash))
            say_verbosely(loader->options, "%s: from the cache", translation.source.path);
        else
            list_push(loader->arena, &loader->jobs,
                      (ParseJob){loader->result.translations.count, .count = 1});
    }
    list_push(loader->arena, &loader->result.translations, translation);
}

static void add_unit(Loader *loader, File *file)
{
    Cache *cache = loader->result.cache;
    add_translation(loader, (Translation){plan_source(loader->result.tree, file,
                                                      cache ? cache_folder(cache) : NULL),
                                          file->input, file, file->is_owned,
                                          .lowered.error = unreadable_include(loader, file)});
}

static void announce(const Loader *loader, const Source *source)
{
    Text text = {.arena = loader->arena};
    StringList flags = flags_spelling(loader->arena, &source->flags);
    list_each (const char *const, flag, &flags)
        text_printf(&text, " %s", *flag);
    list_each (const char *const, macro, &source->assumed_macros)
        text_printf(&text, " -D%s", *macro);
    say_verbosely(loader->options, "%s: parsing%s%s", source->path, text.length ? " with" : "",
                  text_string(&text));
}

// Roughly, which precompiled header a unit needs: one bit for each library header.
static uint64_t libraries_of(const Tree *tree, const File *unit)
{
    uint64_t bits = 0;
    list_each (const uint32_t, index, &unit->visible) {
        const File *file = tree->files.items[*index];
        for (size_t i = 0; file->resolved && i < file->symbols.includes.count; i++)
            if (!file->resolved[i].file)
                bits |= UINT64_C(1)
                        << hash_string((Hash){0}, file->symbols.includes.items[i].name).low64 % 64;
    }
    return bits;
}

static int by_rank(const void *a, const void *b)
{
    const ParseJob *first = a, *second = b;
    return first->rank != second->rank
               ? first->rank - second->rank
               : (first->first > second->first) - (first->first < second->first);
}

// A worker that needs a header which another is precompiling can only wait. So one job for each set
// of library headers starts first, slowest language first, and the rest follow as their precompiled
// headers become ready.
static void order_jobs(Loader *loader)
{
    Table kinds = {.arena = loader->arena};
    list_each (ParseJob, job, &loader->jobs) {
        const Translation *translation = &loader->result.translations.items[job->first];
        Language language = translation->source.language;
        int slowness = language == LANGUAGE_C ? 1 : language == LANGUAGE_CXX ? 2 : 3;
        const uint64_t kind[] = {
            language, translation->file ? libraries_of(loader->result.tree, translation->file) : 0};
        job->rank = table_add(&kinds, kind, sizeof kind) ? -slowness : slowness;
    }
    list_sort(&loader->jobs, by_rank);
}

static void run_jobs(Loader *loader)
{
    list_each (const ParseJob, job, &loader->jobs) {
        const Translation *translation = &loader->result.translations.items[job->first];
        if (translation->file && !loader->clang)
            loader->clang = clang_load(loader->arena, &loader->result.error);
        if (translation->file && !loader->clang)
            return;
        if (loader->options->is_verbose)
            announce(loader, &translation->source);
    }
    order_jobs(loader);
    loader->began = file_time_now();
    loader->progress.total += loader->jobs.count;
    workers_run(&loader->workers, loader->jobs.count);
    progress_end(&loader->progress);
    if (loader->jobs.count)
        say_verbosely(loader->options, "the largest worker of the parser took %zu MB",
                      loader->workers.peak_megabytes);
    loader->jobs.count = 0;
}

UnitList translations_units(Arena *arena, const Translations *translations)
{
    UnitList units = {0};
    list_each (const Translation, translation, &translations->translations)
        if (translation->lowered.unit)
            list_push(arena, &units, translation->lowered.unit);
    return units;
}

bool translation_is_context(const Translation *translation)
{
    return translation->file ? !translation->file->is_in_focus : translation->input->is_context;
}

bool translation_includes(Tree *tree, const Translation *translation, const File *file)
{
    if (translation->file == file)
        return true;
    const char *name = path_name(file->path), *real_name = path_name(file->real);
    list_each (const char *const, path, &translation->lowered.files_read) {
        bool is_namesake =
            string_equal(path_name(*path), name) || string_equal(path_name(*path), real_name);
        if (is_namesake && tree_file(tree, *path) == file)
            return true;
    }
    return false;
}

static bool was_read(Loader *loader, const Table *by_unit, const File *header)
{
    Tree *tree = loader->result.tree;
    const Translation *parsed_in = table_get(by_unit, header->parsed_in->path);
    if (parsed_in && translation_includes(tree, parsed_in, header))
        return true;
    list_each (const Translation, translation, &loader->result.translations)
        if (translation_includes(tree, translation, header))
            return true;
    return false;
}

// Headers that no parse came across after all, as when their includer failed.
static void add_missed_headers(Loader *loader)
{
    Table by_unit = {.arena = loader->arena};
    list_each (Translation, translation, &loader->result.translations)
        table_put(&by_unit, translation->source.path, translation);
    FileList missed = {0};
    list_each (File *const, file, &loader->result.tree->files)
        if (plan_wants_header(*file) && !was_read(loader, &by_unit, *file))
            list_push(loader->arena, &missed, *file);
    list_each (File *const, file, &missed)
        add_unit(loader, *file);
}

static FileList skipped_writers(Tree *tree, const IrVariable *global)
{
    bool may_be_shared =
        global->name && !global->is_internal && !global->is_library && !global->type->is_const;
    return may_be_shared ? relevance_writers(tree, global->name) : (FileList){0};
}

// A file that nothing calls may still set a global before `main` starts, in a constructor.
static void add_writers_of_globals(Loader *loader)
{
    enum { MOST_WRITERS = 16 };
    Tree *tree = loader->result.tree;
    FileList added = {0};
    list_each (const Translation, translation, &loader->result.translations) {
        const IrUnit *unit = translation->file ? translation->lowered.unit : NULL;
        for (size_t i = 0; unit && i < unit->globals.count; i++) {
            FileList writers = skipped_writers(tree, unit->globals.items[i]);
            list_each (File *const, each, &writers) {
                File *writer = *each;
                if (writer->parsed_in || !file_is_source(writer) || added.count == MOST_WRITERS)
                    continue;
                writer->parsed_in = writer;
                writer->is_owned = loader->options->shard.number == 1;
                file_program(writer)->program = file_program(translation->file);
                list_push(loader->arena, &added, writer);
            }
        }
    }
    list_each (File *const, file, &added)
        add_unit(loader, *file);
}

// What a skipped file may write is as unknown as a variable that such a file defines.
static void forget_globals_of_skipped_writers(Translations *translations)
{
    list_each (Translation, translation, &translations->translations) {
        const IrUnit *unit = translation->file ? translation->lowered.unit : NULL;
        for (size_t i = 0; unit && i < unit->globals.count; i++) {
            IrVariable *global = unit->globals.items[i];
            if (!global->is_defined || !skipped_writers(translations->tree, global).count)
                continue;
            global->is_defined = false;
            global->initialiser = NULL;
            translation->hash = hash_more(translation->hash, &i, sizeof i);
        }
    }
}

// A library that is compiled without the flag still runs in a program that has it.
static void set_memory_models(Arena *arena, Translations *translations)
{
    BuildFiles build_files = {.by_folder.arena = arena};
    MemoryModel *by_program = arena_array(arena, MemoryModel, translations->tree->files.count);
    list_each (Translation, translation, &translations->translations) {
        const Command *command = translation->input->command;
        BuildMemory found = command->has_compiler
                                ? (BuildMemory){0}
                                : build_files_memory(&build_files, translation->source.path);
        MemoryModel model = memory_model_max(found.model, memory_model_of(command->flags.memory));
        translation->build_file = found.build_file;
        if (translation->lowered.unit)
            translation->lowered.unit->memory = model;
        if (translation->file) {
            MemoryModel *shared = &by_program[file_program(translation->file)->index];
            *shared = memory_model_max(*shared, model);
        }
    }
    list_each (Translation, translation, &translations->translations) {
        IrUnit *unit = translation->lowered.unit;
        if (unit && translation->file)
            unit->memory = by_program[file_program(translation->file)->index];
        if (unit)
            translation->hash = hash_more(translation->hash, &unit->memory, sizeof unit->memory);
    }
}

// A translation that is yet to be parsed, from the same source.
static Translation copy_of(const Loader *loader, size_t index)
{
    Translation copy = loader->result.translations.items[index];
    copy.lowered = (Lowered){0};
    return copy;
}

static void try_templates(Loader *loader)
{
    Translations *result = &loader->result;
    size_t count = result->translations.count;
    const LocationList *calls = calls_in_untried_templates(loader->arena, result);
    for (size_t i = 0; i < count; i++)
        if (calls[i].count) {
            Translation trial = copy_of(loader, i);
            trial.source.untried_calls = calls[i];
            add_translation(loader, trial);
        }
    run_jobs(loader);
    const Translation *trial = result->translations.items + count;
    for (size_t i = 0; i < count; i++)
        if (calls[i].count && (trial++)->lowered.unit)
            result->translations.items[i] = trial[-1];
    result->translations.count = count;
}

// Adds each plan's changed translations after all the others, in order.
static void parse_configurations(Loader *loader, const ConfigurationPlans *plans)
{
    Arena *arena = loader->arena;
    list_each (const ConfigurationPlan, plan, plans)
        list_each (const size_t, index, &plan->changed) {
            Translation other = copy_of(loader, *index);
            StringList macros = {0};
            strings_append(arena, &macros, other.source.flags.macros);
            strings_append(arena, &macros, string_split(arena, plan->flags, " "));
            other.source.flags.macros = macros;
            add_translation(loader, other);
        }
    run_jobs(loader);
}

static size_t flaws_of(const IrUnit *unit)
{
    size_t flaws = unit->missing_headers.count;
    list_each (IrFunction *const, function, &unit->functions)
        flaws += (*function)->is_damaged;
    return flaws;
}

// Moves the translations after the first `count` to their configurations.
static void set_configurations_apart(Arena *arena, Translations *result, size_t count,
                                     const ConfigurationPlans *plans)
{
    const Translation *first = result->translations.items, *changed = first + count;
    list_each (const ConfigurationPlan, plan, plans) {
        Translations *other = arena_new(arena, Translations, result->tree, result->cache,
                                        .configuration = plan->flags);
        list_each (const size_t, index, &plan->changed) {
            other->is_worse_parsed |=
                !changed->lowered.unit ||
                flaws_of(changed->lowered.unit) > flaws_of(first[*index].lowered.unit);
            list_push(arena, &other->translations, *changed);
            changed++;
        }
        list_each (const size_t, index, &plan->unchanged)
            list_push(arena, &other->translations, first[*index]);
        list_push(arena, &result->others, other);
    }
    result->translations.count = count;
}

Translations units_read(Arena *arena, const Inputs *inputs, const Options *options)
{
    Tree *tree = tree_read(arena, inputs);
    Loader loader = {
        .workers = {"the parser", options->jobs ? options->jobs : core_count(), options->time_limit,
                    options->memory_limit, options->is_verbose, .work = work, .finish = finish},
        .arena = arena,
        .options = options,
        .result.tree = tree,
        .paths = {ir_pool(arena_create_shared(arena)), tree},
    };
    loader.paths.pool.spell = spell;
    loader.progress = progress_begin(options, "files parsed", loader.workers.count);
    FileList units = plan_units(tree, options);
    add_fortran(&loader, inputs);
    if ((units.count || loader.jobs.count) && !options->has_no_cache) {
        loader.result.cache = cache_open(arena, options->cache_parent, clang_environment(arena));
        say_verbosely(options, "cache: %s",
                      loader.result.cache ? path_resolved(arena, cache_folder(loader.result.cache))
                                          : "none, for want of a private folder");
    }

    list_each (File *const, unit, &units)
        add_unit(&loader, *unit);
    run_jobs(&loader);
    if (!loader.result.error) {
        add_missed_headers(&loader);
        add_writers_of_globals(&loader);
        run_jobs(&loader);
        try_templates(&loader);
    }
    size_t count = loader.result.translations.count;
    ConfigurationPlans plans = plan_configurations(arena, &loader.result);
    parse_configurations(&loader, &plans);
    list_each (File *const, file, &tree->files)
        if (file_is_counted(*file) && !(*file)->parsed_in && !(*file)->error)
            say_verbosely(options, "%s: skipped, being far from any cuBLAS call", (*file)->path);
    forget_globals_of_skipped_writers(&loader.result);
    set_memory_models(arena, &loader.result);
    set_configurations_apart(arena, &loader.result, count, &plans);
    return loader.result;
}
