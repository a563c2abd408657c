#include "analyzer/clang/parse/dependencies.h"

#include "common/path.h"

#include <stdlib.h>
#include <string.h>

static StringList library_folders(const Invocation *invocation)
{
    static const char *const usual[] = {"/usr/local/include", "/usr/include",
                                        ("/usr/include/" LIBRARY_ARCHITECTURE)};
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    Arena *arena = invocation->arena;
    StringList folders = {0};
    for (size_t i = 0; i < LENGTH(usual); i++)
        list_push(arena, &folders, usual[i]);
    for (size_t i = 0; i < LENGTH(variables); i++) {
        const char *value = getenv(variables[i]);
        for (char *rest = value && *value ? string_copy(arena, value) : NULL; rest;) {
            const char *folder = strsep(&rest, ":");
            list_push(arena, &folders, *folder ? folder : ".");
        }
    }
    list_each (const char *const, flag, &invocation->flags)
        if (string_starts_with(*flag, "-isystem"))
            list_push(arena, &folders, *flag + strlen("-isystem"));
    return folders;
}

void dependencies_add_folders(const Invocation *invocation, StringList *paths)
{
    Arena *arena = invocation->arena;
    StringList folders = library_folders(invocation);
    list_each (const char *const, path, paths)
        list_push(arena, &folders, path_folder(arena, *path));
    Table added = {.arena = arena};
    list_each (const char *const, folder, &folders) {
        if (!table_get(&added, *folder) && !string_starts_with(*folder, VIRTUAL_FOLDER))
            list_push(arena, paths, *folder);
        table_put(&added, *folder, &added);
    }
}

// `operand` is a header's name, or a macro that stands for one.
static void watch(Project *project, const SourceFile *file, const Token *operand, StringList *paths)
{
    const char *name = header_name(project->arena, operand);
    StringList folders = project_folders_searched(project, file);
    list_each (const char *const, folder, &folders)
        list_push(project->arena, paths, name ? path_join(project->arena, *folder, name) : *folder);
}

// The survey has noted where it looked for each plain #include.
static void watch_line(Project *project, const SourceFile *file, const Token *keyword,
                       StringList *paths)
{
    if (token_is_among(keyword, "include_next import embed") ||
        (token_spells(keyword, "include") && keyword[1].kind == TOKEN_NAME))
        watch(project, file, keyword + 1, paths);
    bool is_condition = token_is_among(keyword, "if elif");
    for (const Token *token = keyword; token->kind; token++) {
        if (!token_spells(token, "("))
            continue;
        // A name in a condition is for __has_include, whichever macro passes it on.
        bool is_test = token_is_among(token - 1, "__has_include* __has_embed");
        if (header_name(project->arena, token + 1) ? is_test || is_condition
                                                   : is_test && is_condition)
            watch(project, file, token + 1, paths);
    }
}

void dependencies_list(const Parser *parser, Lowered *result)
{
    Arena *arena = parser->arena;
    Project *project = parser->project;
    result->files_missing = project->paths_absent;
    list_each (SourceFile *const, file, &project->files)
        list_each (const ControlLine, line, &(*file)->controls)
            watch_line(project, *file, line->keyword, &result->files_missing);

    StringList *read = &result->files_read;
    list_each (const Inclusion, inclusion, &parser->inclusions)
        if (!string_starts_with(inclusion->path, VIRTUAL_FOLDER) &&
            !project_find(project, inclusion->path))
            list_push(arena, read, inclusion->path);
    Invocation invocation = invocation_begin(project);
    dependencies_add_folders(&invocation, read);
    list_each (const char *const, path, &project->paths_read)
        list_push(arena, read, *path);
    list_each (const char *const, path, &parser->precompiled.files_read)
        list_push(arena, read, *path);
}
