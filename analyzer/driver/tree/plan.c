#include "analyzer/driver/tree/plan.h"

#include "analyzer/driver/tree/focus.h"
#include "analyzer/driver/tree/relevance.h"
#include "analyzer/driver/tree/search.h"
#include "analyzer/frontend/c/host/clang.h"
#include "analyzer/frontend/c/host/headers.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>

static File *visible_file(const Tree *tree, const File *file, size_t position)
{
    return tree->files.items[file->visible.items[position]];
}

static bool has_cublas_code(const File *file)
{
    return file->names_cublas || file->leads_to_cublas;
}

// Whether the file defines a macro that changes what its headers compile, as `#define
// IMPLEMENTATION` or `#define T float` before an #include does.
static bool configures_headers(const File *file)
{
    list_each (Entity *const, item, &file->symbols.items) {
        if (!(*item)->is_macro)
            continue;
        const Name *name = (*item)->names.items[0];
        if (name->is_tested)
            return true;
        list_each (const NameUse, use, &name->uses)
            if (use->item->leads_to_cublas)
                return true;
    }
    return false;
}

static bool can_matter(const Tree *tree, const File *source)
{
    bool sees_calls = false;
    for (size_t i = 0; i < source->visible.count; i++)
        sees_calls |= visible_file(tree, source, i)->leads_to_cublas;
    return has_cublas_code(source) || source->is_needed || source->has_unknown_include ||
           (sees_calls && configures_headers(source));
}

static bool sees_unhosted_code(const Tree *tree, const File *source)
{
    for (size_t i = 0; i < source->visible.count; i++) {
        const File *file = visible_file(tree, source, i);
        if (!file->parsed_in && has_cublas_code(file))
            return true;
    }
    return false;
}

// A system folder that holds the project's own cuBLAS code becomes the last of the ordinary ones.
static CompileFlags flags_of(Tree *tree, const File *unit)
{
    Arena *arena = tree->arena;
    CompileFlags flags = command_flags(arena, unit->input->command, file_language(unit));
    size_t kept = 0;
    list_each (const char *const, folder, &flags.system_folders) {
        if (folder_hides_calls(tree, unit, *folder))
            list_push(arena, &flags.folders, *folder);
        else
            flags.system_folders.items[kept++] = *folder;
    }
    flags.system_folders.count = kept;
    strings_append(arena, &flags.quote_folders, unit->found_quote_folders);
    strings_append(arena, &flags.folders, unit->found_folders);
    return flags;
}

static void make_unit(const Tree *tree, File *unit)
{
    unit->parsed_in = unit;
    for (size_t i = 0; i < unit->visible.count; i++) {
        File *file = visible_file(tree, unit, i);
        if (!file->parsed_in)
            file->parsed_in = unit;
    }
}

static int by_most_included(const void *a, const void *b)
{
    const File *first = *(File *const *)a, *second = *(File *const *)b;
    if (first->visible.count != second->visible.count)
        return first->visible.count > second->visible.count ? -1 : 1;
    return first->index < second->index ? -1 : 1;
}

static FileList choose_units(Tree *tree)
{
    FileList headers = {0}, units = {0};
    list_each (File *const, file, &tree->files) {
        if (file_is_source(*file) && !(*file)->error &&
            (tree->takes_all || can_matter(tree, *file)))
            make_unit(tree, *file);
    }
    list_each (File *const, file, &tree->files) {
        if (!(*file)->input || (*file)->error)
            continue;
        if (!file_is_source(*file))
            list_push(tree->arena, &headers, *file);
        else if (sees_unhosted_code(tree, *file))
            make_unit(tree, *file);
    }
    // A header is better read through one that includes it, which may supply what it needs.
    list_sort(&headers, by_most_included);
    list_each (File *const, header, &headers) {
        bool is_asked_for = tree->takes_all && (*header)->input->is_named;
        if (!(*header)->parsed_in && (is_asked_for || sees_unhosted_code(tree, *header)))
            make_unit(tree, *header);
    }
    list_each (File *const, file, &tree->files)
        if ((*file)->parsed_in == *file)
            list_push(tree->arena, &units, *file);
    return units;
}

static void add_guards(Tree *tree, File *unit)
{
    Arena *arena = tree->arena;
    StringList *guards = &file_program(unit)->guards;
    Source source = plan_source(tree, unit, NULL);
    source.assumed_macros = (StringList){0};
    Arena *scratch = arena_create();
    StringList own = clang_guard_macros(scratch, &source);
    list_each (const char *const, macro, &own)
        strings_add_once(arena, guards, string_copy(arena, *macro));
    arena_destroy(scratch);
}

// A macro that reveals one file's cuBLAS calls also changes the structs and callers in the others.
// A program of one unit needs no help: the front end finds that unit's guards itself.
static void share_guards(Tree *tree, const FileList *units)
{
    size_t *sizes = arena_array(tree->arena, size_t, tree->files.count);
    list_each (File *const, unit, units)
        sizes[file_program(*unit)->index]++;
    list_each (File *const, unit, units) {
        bool sees_cublas = false;
        for (size_t i = 0; i < (*unit)->visible.count; i++) {
            const File *file = visible_file(tree, *unit, i);
            sees_cublas |= file->names_cublas && file->parsed_in == *unit;
        }
        if (sees_cublas && sizes[file_program(*unit)->index] > 1)
            add_guards(tree, *unit);
    }
}

static bool uses_narrow_floats(const Tree *tree)
{
    list_each (Name *const, name, &tree->names.all) {
        if (!may_name_narrow_float((*name)->text, strlen((*name)->text)))
            continue;
        list_each (const NameUse, use, &(*name)->uses)
            if (tree->files.items[use->item->file]->parsed_in)
                return true;
    }
    return false;
}

size_t plan_owner(const File *file)
{
    return file->parsed_in ? file->parsed_in->shard : 0;
}

const bool *plan_files_of_shard(const Tree *tree, size_t number)
{
    bool *is_needed = arena_array(tree->arena, bool, tree->files.count);
    FileList pending = {0};
    list_each (File *const, file, &tree->files)
        if (plan_owner(*file) == number)
            list_push(tree->arena, &pending, *file);
    while (pending.count) {
        const File *file = pending.items[--pending.count];
        if (is_needed[file->index])
            continue;
        is_needed[file->index] = true;
        list_append(tree->arena, &pending, &file->uses);
    }
    return is_needed;
}

FileList plan_units(Tree *tree, const Options *options)
{
    relevance_mark(tree, options->takes_all_files);
    tree->takes_all = options->takes_all_files || options->dumps_ir;
    FileList units = choose_units(tree);
    share_guards(tree, &units);
    tree->uses_narrow_floats = uses_narrow_floats(tree);
    FileList owned = focus_units(tree, &units);

    // Files in one folder tend to use the same files, so a shard takes a contiguous range of them
    // rather than every Nth.
    for (size_t i = 0; i < owned.count; i++)
        owned.items[i]->shard = i * options->shard.count / owned.count + 1;
    list_each (File *const, file, &tree->files)
        (*file)->is_owned = plan_owner(*file) == options->shard.number;
    const bool *is_needed = plan_files_of_shard(tree, options->shard.number);
    FileList planned = {0};
    list_each (File *const, unit, &units)
        if (is_needed[(*unit)->index])
            list_push(tree->arena, &planned, *unit);
    return planned;
}

bool plan_wants_header(const File *file)
{
    return file->input && file->names_cublas && file->is_owned && file->parsed_in != file;
}

static const StringList *wanted_functions(const Tree *tree, const File *unit)
{
    StringList *names = arena_array(tree->arena, StringList, 1);
    for (size_t i = 0; i < unit->visible.count; i++) {
        const File *file = visible_file(tree, unit, i);
        if (file == unit || !file->is_needed)
            continue;
        list_each (Entity *const, item, &file->symbols.items)
            list_each (Name *const, name, &(*item)->names)
                if ((*item)->has_callers_needed)
                    list_push(tree->arena, names, (*name)->text);
    }
    return names;
}

Source plan_source(Tree *tree, File *file, const char *cache_folder)
{
    const Command *command = file->input->command;
    Source source = {
        .path = file->path,
        .language = file_language(file),
        .flags = flags_of(tree, file),
        .may_assume_macros = !command->has_compiler,
        .cache_folder = cache_folder,
        .shares_narrow_floats = tree->uses_narrow_floats,
        .wanted_functions = tree->takes_all ? NULL : wanted_functions(tree, file),
        .unsaved = unsaved_in_use(),
    };
    if (source.may_assume_macros)
        source.assumed_macros = file_program(file)->guards;
    return source;
}
