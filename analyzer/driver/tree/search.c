#include "analyzer/driver/tree/search.h"

#include "analyzer/driver/tree/files.h"
#include "common/source/includes.h"
#include "rules/declarations.h"
#include "rules/libraries.h"

#include <string.h>

enum { MAX_LEVELS_UP = 4 };

struct SearchPath {
    StringList quoted, folders;
    StringList own_system, system; // within the project, and elsewhere
    bool may_guess;
};

// A folder given with -isystem or the like.
typedef struct {
    const char *real;
    const char *project; // the outermost project folder around it, or NULL
} Library;

// A stand-in or an old copy somewhere in the tree must not replace the toolkit's header.
static bool is_toolkit_header(const char *name)
{
    return (name_mentions_a_library(name) && embedded_find(declared_headers, name)) ||
           word_is_among(name, "cuda_runtime.h cuda_runtime_api.h cuda_fp16.h cuda_bf16.h "
                               "cuComplex.h thrust/* hip/hip_runtime.h hip/hip_runtime_api.h");
}

// Projects have their own "error.h" and "cuda.h", but <error.h> is the system's.
static bool is_system_header(Tree *tree, const SearchPath *search, IndexedInclude include)
{
    const char *name = include.name;
    if (is_toolkit_header(name) || include_find(&tree->known_paths, search->system, name))
        return true;
    return !include.is_quoted &&
           (word_is_among(
                name,
                "cuda.h omp.h openacc.h stddef.h stdarg.h stdbool.h float.h stdatomic.h sys/*") ||
            !*path_extension(name) || include_find_in(&tree->known_paths, "/usr/include", name));
}

// The include folder under which `#include "name"` would find this file, or NULL.
static const char *folder_for(Arena *arena, const File *file, const char *name)
{
    const char *ending = string_format(arena, "/%s", name);
    const char *path = string_ends_with(file->path, ending) ? file->path : file->real;
    if (string_equal(file->path, name))
        return ".";
    if (!string_ends_with(path, ending))
        return NULL;
    return path_folder(arena, string_slice(arena, path, strlen(path) - strlen(name)));
}

static Resolved find_in_tree(Tree *tree, const File *from, const char *name)
{
    const FileList *candidates = table_get(&tree->by_name, path_name(name));
    Resolved best = {0};
    size_t best_shared = 0, best_depth = 0;
    for (size_t i = 0; candidates && i < candidates->count; i++) {
        File *file = candidates->items[i];
        size_t shared = path_shared_folders(from->real, file->real);
        size_t depth = path_shared_folders(file->real, file->real);
        if (file == from || shared < best_shared || (shared == best_shared && depth >= best_depth))
            continue;
        const char *folder = folder_for(tree->arena, file, name);
        if (folder) {
            best = (Resolved){file, folder};
            best_shared = shared;
            best_depth = depth;
        }
    }
    return best;
}

static Resolved find_around(Tree *tree, const File *from, const char *name)
{
    static const char *const usual[] = {".", "include", "inc", "src", "common", "Common", "utils"};
    Arena *arena = tree->arena;
    const char *level = path_folder(arena, from->path);
    for (int up = 0; up <= MAX_LEVELS_UP && !path_is_above_projects(arena, level); up++) {
        for (size_t i = 0; i < LENGTH(usual); i++) {
            const char *folder = path_simplified(arena, path_join(arena, level, usual[i]));
            File *file = file_at(tree, include_find_in(&tree->known_paths, folder, name));
            if (file && file != from)
                return (Resolved){file, folder};
        }
        if (path_exists(path_join(arena, level, ".git")))
            break;
        level = path_simplified(arena, path_join(arena, level, ".."));
    }
    return (Resolved){0};
}

Resolved search_resolve(Tree *tree, const SearchPath *search, File *from, IndexedInclude include)
{
    const char *beside = path_folder(tree->arena, from->path);
    bool may_be_beside = include.is_quoted || include.name[0] == '/';
    StringList folders = include_folders(tree->arena, include.is_quoted ? from->path : NULL,
                                         search->quoted, search->folders);
    const char *path = include_find(&tree->known_paths, folders, include.name);
    if (!path && !is_toolkit_header(include.name))
        path = include_find(&tree->known_paths, search->own_system, include.name);
    File *file = file_at(tree, path);
    if (file || is_system_header(tree, search, include))
        return (Resolved){file, NULL};
    Resolved guess = {0};
    if (search->may_guess)
        guess = find_in_tree(tree, from, include.name);
    if (search->may_guess && !guess.file)
        guess = find_around(tree, from, include.name);
    if (!guess.file && may_be_beside)
        guess.file = file_in_unreadable_folder(tree, beside, include.name);
    for (size_t i = 0; !guess.file && i < search->folders.count; i++)
        guess.file = file_in_unreadable_folder(tree, search->folders.items[i], include.name);
    return guess;
}

static const Library *library_at(Tree *tree, const char *folder)
{
    static const char *const marks[] = {"cublas_api.h", "cuda_runtime_api.h", "thrust"};
    Arena *arena = tree->arena;
    Library *library = table_get(&tree->libraries, folder);
    if (library)
        return library;
    library = arena_new(arena, Library, .real = path_resolved(arena, folder));
    table_put(&tree->libraries, folder, library);
    for (size_t i = 0; i < LENGTH(marks); i++)
        if (path_exists(path_join(arena, folder, marks[i])))
            return library;
    for (const char *level = library->real; !path_is_above_projects(arena, level);
         level = path_parent(arena, level))
        library->project = level;
    return library;
}

static bool is_in_project_of(const Library *library, const File *file)
{
    return library->project && path_is_under(file->real, library->project);
}

bool folder_hides_calls(Tree *tree, const File *unit, const char *folder)
{
    const Library *library = library_at(tree, folder);
    if (!is_in_project_of(library, unit))
        return false;
    list_each (const uint32_t, index, &unit->visible) {
        const File *file = tree->files.items[*index];
        if (file != unit && file->leads_to_cublas && path_is_under(file->real, library->real))
            return true;
    }
    return false;
}

const SearchPath *search_path_of(Tree *tree, const File *root, const CompileFlags *flags)
{
    Arena *arena = tree->arena;
    SearchPath search = {flags->quote_folders, flags->folders,
                         .may_guess = !root->input->command->has_compiler};
    list_each (const char *const, folder, &flags->system_folders) {
        StringList *list =
            is_in_project_of(library_at(tree, *folder), root) ? &search.own_system : &search.system;
        list_push(arena, list, *folder);
    }
    Text key = {.arena = arena};
    const StringList lists[] = {search.quoted, search.folders, search.own_system, search.system};
    for (size_t i = 0; i < LENGTH(lists); i++)
        list_each (const char *const, folder, &lists[i])
            text_printf(&key, "%zu%s\n", i, *folder);
    text_add(&key, search.may_guess ? "?" : "");
    return table_value_or(&tree->search_paths, text_string(&key), key.length, &search,
                          sizeof search);
}
