#include "analyzer/frontend/c/parse/parser.h"

#include "analyzer/frontend/c/host/headers.h"
#include "analyzer/frontend/c/host/models.h"
#include "analyzer/frontend/c/parse/dependencies.h"
#include "analyzer/frontend/c/parse/prelude.h"
#include "common/text.h"

#include <string.h>

#define EMPTY_FOLDER VIRTUAL_FOLDER "/empty/"
#define IMPLIED_PATH VIRTUAL_FOLDER "/implied.h"

static void add_forced_file(ClangInvocation *invocation, const char *path)
{
    // As one word: clang looks for --driver-mode in every word, even in another flag's value.
    invocation_add(invocation, string_format(invocation->arena, "--include=%s", path));
}

// One stand-in serves for all of a library's headers.
static void add_library_aliases(ClangInvocation *invocation, const Survey *survey)
{
    Arena *arena = invocation->arena;
    StringList names = {0};
    list_each (const LibraryInclude, library, &survey->library_includes) {
        const char *name = library->include->name, *stand_in = cxx_stand_in_for(name);
        if (library->include->kind == INCLUDE_CUDA && stand_in && !string_equal(name, stand_in) &&
            strings_add_once(arena, &names, name))
            invocation_add_file(invocation, string_format(arena, VIRTUAL_FOLDER "/std/%s", name),
                                string_format(arena, "#include <%s>\n", stand_in));
    }
}

// The folder of models is no system folder, so that their functions count as the project's do.
static void add_models(ClangInvocation *invocation, const Survey *survey)
{
    invocation_add(invocation, "-I" MODEL_FOLDER);
    list_each (const LibraryInclude, library, &survey->library_includes) {
        const char *name = library->include->name;
        if (library->include->kind == INCLUDE_MODEL && header_is_of_torch(name))
            invocation_add_file(invocation,
                                string_format(invocation->arena, MODEL_FOLDER "/%s", name),
                                "#include <" TORCH_MODEL ">\n");
    }
}

static void add_project(ClangInvocation *invocation, const Parser *parser)
{
    const Project *project = parser->project;
    add_models(invocation, parser->configuration.survey);
    invocation_add_folders(invocation, "-iquote", project->flags.quote_folders);
    invocation_add_folders(invocation, "-I", project->flags.project_folders);
    // A library that sees nvcc's macros in CUDA code uses extensions that clang lacks. So there
    // each is defined only if the project tests it.
    list_each (const char *, flag, &project->flags.compiler_macros)
        if (project->language != LANGUAGE_CUDA ||
            table_get(&parser->configuration.survey->macros.tested, *flag + 2))
            invocation_add(invocation, *flag);
    invocation_add_each(invocation, "", project->flags.macros);
    invocation_add_each(invocation, "-D", parser->configuration.assumed);

    invocation_add(invocation, "-idirafter" VIRTUAL_FOLDER "/empty");
    list_each (const char *, name, &parser->empty_headers)
        invocation_add_file(invocation, string_format(parser->arena, EMPTY_FOLDER "%s", *name), "");
    add_forced_file(invocation, VIRTUAL_FOLDER "/other/__tidy_support.h");
    if (parser->defers_templates)
        invocation_add(invocation, "-fdelayed-template-parsing");
    if (parser->trials) {
        invocation_add_file(invocation, TRIALS_PATH, parser->trials);
        invocation_add(invocation, "-fno-access-control");
    }
    if (parser->guesses) {
        invocation_add_file(invocation, GUESSES_PATH, parser->guesses);
        add_forced_file(invocation, GUESSES_PATH);
    }
    list_each (const char *, name, &project->flags.forced_includes)
        add_forced_file(invocation, *name);

    // Clang gets the very bytes that were surveyed, even if a file is being saved meanwhile.
    list_each (SourceFile *, file, &project->files) {
        size_t size;
        const char *text = source_file_apply_changes(*file, &size);
        list_push(parser->arena, &invocation->files,
                  (struct CXUnsavedFile){(*file)->path, text, size});
    }
}

static ClangInvocation begin_with(const Parser *parser, Prelude prelude)
{
    ClangInvocation invocation = invocation_begin(parser->project);
    invocation_add_file(&invocation, PRELUDE_PATH, prelude.text);
    return invocation;
}

static void precompile(Parser *parser, Prelude prelude, bool is_suspect)
{
    ClangInvocation invocation = begin_with(parser, prelude);
    if (prelude.has_third_party)
        invocation_add_folders(&invocation, "-I", parser->project->flags.project_folders);
    precompiled_close(&parser->precompiled);
    if (*prelude.text)
        parser->precompiled = precompiled_open(&invocation, parser->cache_folder, is_suspect);
    parser->precompiled_prelude = prelude.text;
}

static bool parse(Parser *parser, Prelude prelude)
{
    ClangInvocation invocation = begin_with(parser, prelude);
    if (parser->precompiled.path) {
        invocation_add(&invocation, "-include-pch");
        invocation_add(&invocation, parser->precompiled.path);
    } else {
        add_forced_file(&invocation, PRELUDE_PATH);
    }
    invocation_add_file(&invocation, IMPLIED_PATH, prelude.rest);
    add_forced_file(&invocation, IMPLIED_PATH);
    if (invocation.has_cxx_stand_ins)
        add_library_aliases(&invocation, parser->configuration.survey);
    add_project(&invocation, parser);
    parser->invocation = invocation;
    parser->unit = invocation_run(&invocation, parser->index, parser->project->main->path, 0);

    if (parser->unit)
        parser->inclusions = inclusions_of(parser->arena, parser->unit);
    return parser->unit != NULL;
}

bool parser_run(Parser *parser)
{
    if (!parser->index)
        parser->index = clang_createIndex(/* excludeDeclarationsFromPCH */ 1, 0);
    clang_disposeTranslationUnit(parser->unit);
    Prelude prelude = prelude_write(parser->configuration.survey, parser->implied_headers);
    if (!string_equal(prelude.text, parser->precompiled_prelude))
        precompile(parser, prelude, false);
    if (parse(parser, prelude) || !parser->precompiled.path)
        return parser->unit != NULL;
    precompile(parser, prelude, true);
    if (parse(parser, prelude))
        return true;
    precompiled_close(&parser->precompiled);
    return parse(parser, prelude);
}

void parser_close(Parser *parser)
{
    clang_disposeTranslationUnit(parser->unit);
    clang_disposeIndex(parser->index);
    precompiled_close(&parser->precompiled);
}

StringList parser_missing_headers(const Parser *parser)
{
    StringList names = {0};
    list_each (const Inclusion, inclusion, &parser->inclusions)
        if (string_starts_with(inclusion->path, EMPTY_FOLDER))
            list_push(parser->arena, &names, inclusion->path + strlen(EMPTY_FOLDER));
    strings_append(parser->arena, &names, parser->dropped_headers);
    return names;
}

StringList parser_dependencies(const Parser *parser)
{
    StringList paths = dependencies_of(&parser->invocation, parser->inclusions, parser->project,
                                       parser_missing_headers(parser));
    StringList precompiled = parser->precompiled.manifest.paths_consulted;
    if (!paths.count || (parser->precompiled.path && !precompiled.count))
        return (StringList){0};
    Table seen = {.arena = parser->arena};
    list_each (const char *const, path, &paths)
        table_put(&seen, *path, &seen);
    list_each (const char *const, path, &precompiled)
        if (!table_get(&seen, *path))
            list_push(parser->arena, &paths, *path);
    return paths;
}

SourceFile *parser_file(const Parser *parser, CXFile file)
{
    return file ? project_find(parser->project,
                               string_from_clang(parser->arena, clang_getFileName(file)))
                : NULL;
}
