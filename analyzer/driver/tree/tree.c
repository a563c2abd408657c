// Finds what each file can see: all that it includes, and the macros of its flags.
#include "analyzer/driver/tree/tree.h"

#include "analyzer/driver/tree/files.h"
#include "analyzer/driver/tree/search.h"
#include "analyzer/frontend/c/host/models.h"

#include <stdlib.h>

static void see(Arena *arena, File *root, File *file)
{
    if (file && file->last_visitor != root->index + 1) {
        file->last_visitor = root->index + 1;
        list_push(arena, &root->visible, file->index);
    }
}

static void follow(Arena *arena, File *root, IndexedInclude include, Resolved resolved)
{
    see(arena, root, resolved.file);
    if (resolved.folder)
        strings_add_once(arena,
                         include.is_quoted ? &root->found_quote_folders : &root->found_folders,
                         resolved.folder);
}

static const SearchPath *follow_flags(Tree *tree, File *root)
{
    Arena *arena = tree->arena;
    CompileFlags flags = command_flags(arena, root->input->command, file_language(root));
    const SearchPath *search = search_path_of(tree, root, &flags);
    list_each (const char *const, macro, &flags.macros)
        see(arena, root, file_of_flag(tree, *macro));
    list_each (const char *const, name, &flags.forced_includes) {
        IndexedInclude include = {*name, .is_quoted = true};
        File here = {.path = "", .real = root->real};
        follow(arena, root, include, search_resolve(tree, search, &here, include));
    }
    return search;
}

// Follows `#include MACRO`. Only the project's own such includes mark a file as needing a parse:
// libraries have many, and none of those leads back to the project.
static void follow_macros(Tree *tree, const SearchPath *search, File *root, File *file)
{
    list_each (Name *const, name, &file->symbols.include_macros) {
        root->has_unknown_include |= file == root || file->input;
        for (size_t i = 0; i < (*name)->items.count; i++) { // which may grow
            const Entity *macro = (*name)->items.items[i];
            const File *definer = tree->files.items[macro->file];
            if (!macro->is_macro || definer->last_visitor != root->index + 1)
                continue;
            root->has_unknown_include |= definer == root || definer->is_flag;
            if (macro->header.name)
                follow(tree->arena, root, macro->header,
                       search_resolve(tree, search, file, macro->header));
        }
    }
}

// Follows the includes of the visible files from `next` on, and of the files that this adds.
static void follow_includes(Tree *tree, const SearchPath *search, File *root, size_t next)
{
    for (; next < root->visible.count; next++) {
        File *file = tree->files.items[root->visible.items[next]];
        for (size_t i = 0; i < file->symbols.includes.count; i++) {
            IndexedInclude include = file->symbols.includes.items[i];
            if (header_is_of_pybind11(include.name)) // a model is read in its place
                continue;
            if (file->resolved_under != search)
                file->resolved[i] = search_resolve(tree, search, file, include);
            follow(tree->arena, root, include, file->resolved[i]);
        }
        file->resolved_under = search;
    }
}

static void find_visible(Tree *tree, File *root)
{
    see(tree->arena, root, root);
    const SearchPath *search = root->input ? follow_flags(tree, root) : root->resolved_under;
    for (size_t done = 0; done < root->visible.count;) {
        follow_includes(tree, search, root, done);
        done = root->visible.count;
        for (size_t i = 0; root->input && i < done; i++)
            follow_macros(tree, search, root, tree->files.items[root->visible.items[i]]);
    }
    list_sort(&root->visible, compare_uint32s);
}

static void add_input(Tree *tree, const Input *input)
{
    FileId id = {0};
    path_identify(input->path, &id);
    File *file = file_add(tree, input->path, id);
    file->input = input;
    FileList *namesakes = table_value(&tree->by_name, path_name(input->path), sizeof *namesakes);
    list_push(tree->arena, namesakes, file);
}

Tree *tree_read(Arena *arena, const Inputs *inputs)
{
    Tree *tree = arena_new(arena, Tree, .arena = arena, .names = names_create(arena));
    tree->known_paths.arena = tree->by_id.arena = tree->by_path.arena = tree->placeholders.arena =
        arena;
    tree->by_name.arena = tree->search_paths.arena = tree->libraries.arena = arena;
    list_each (const Input, input, &inputs->files)
        if (!input->error && input->language != LANGUAGE_FORTRAN)
            add_input(tree, input);
    for (size_t i = 0; i < tree->files.count; i++) // which grows
        find_visible(tree, tree->files.items[i]);
    return tree;
}
