#include "analyzer/frontend/c/text/project.h"

#include "analyzer/frontend/c/host/headers.h"
#include "analyzer/frontend/c/host/models.h"
#include "common/path.h"
#include "common/source/includes.h"

#include <dirent.h>
#include <string.h>

static bool identify(const char *path, FileId *identity)
{
    return path_identify(path, identity) && !path_is_folder(path);
}

SourceFile *project_find(const Project *project, const char *path)
{
    FileId identity;
    return identify(path, &identity)
               ? table_find(&project->files_by_identity, &identity, sizeof identity)
               : NULL;
}

static SourceFile *add_file(Project *project, const char *path, const char **error)
{
    SourceFile *file = source_file_read(project->arena, path, error);
    FileId identity = {0};
    if (!file)
        return NULL;
    identify(path, &identity);
    file->index = project->files.count;
    list_push(project->arena, &project->files, file);
    table_insert(&project->files_by_identity, &identity, sizeof identity, file);
    return file;
}

SourceFile *project_read(Project *project, const char *path)
{
    SourceFile *file = project_find(project, path);
    if (file)
        return file;
    const char *error;
    return add_file(project, string_copy(project->arena, path_simplified(project->arena, path)),
                    &error);
}

// What HIP's compiler defines. The build's own flags come later, and may undo them.
static StringList with_hip_macros(Arena *arena, StringList given)
{
    StringList macros = string_split(arena, "-D__HIPCC__ -D__HIP_PLATFORM_AMD__", " ");
    strings_append(arena, &macros, given);
    return macros;
}

Project *project_open(Arena *arena, const Source *source, const char **error)
{
    Project *project = arena_new(arena, Project, .arena = arena, .language = source->language,
                                 .flags = flags_for_clang(arena, &source->flags),
                                 .files_by_identity.arena = arena, .known_paths.arena = arena);
    if (string_ends_with(source->path, ".hip"))
        project->flags.macros = with_hip_macros(arena, project->flags.macros);
    project->shares_narrow_floats = source->shares_narrow_floats;
    project->main = add_file(project, source->path, error);
    return project->main ? project : NULL;
}

bool project_uses_cxx_stand_ins(const Project *project)
{
    return project->language != LANGUAGE_C && project->libraries == LIBRARIES_STAND_INS;
}

static StringList folders_searched(const Project *project, const SourceFile *from)
{
    return include_folders(project->arena, from ? from->path : NULL, project->flags.quote_folders,
                           project->flags.project_folders);
}

static IncludeKind library_kind(Project *project, const char *name)
{
    if (header_is_standard(name))
        return INCLUDE_STANDARD;
    Table *known = &project->known_paths;
    // PyTorch's own sources have most of these headers, and lack only those that its build writes.
    if (header_is_of_torch(name) && project->language != LANGUAGE_C &&
        !include_find(known, folders_searched(project, project->main), "c10/macros/Macros.h"))
        return INCLUDE_MODEL;
    const Toolkit *toolkit = &project->flags.toolkit;
    bool has_own_folder = toolkit->root && !string_equal(toolkit->root, "/usr");
    if (header_has_cuda_stand_in(name) ||
        (has_own_folder &&
         (include_find_in(known, toolkit->include, name) ||
          include_find_in(known, string_format(project->arena, "%s/cccl", toolkit->include),
                          name))))
        return INCLUDE_CUDA;
    if (include_find(&project->known_paths, project->flags.system_folders, name) ||
        include_find_in(known, "/usr/local/include", name) ||
        include_find_in(known, "/usr/include", name) ||
        include_find_in(known, "/usr/include/" LIBRARY_ARCHITECTURE, name))
        return INCLUDE_THIRD_PARTY;
    return INCLUDE_UNKNOWN;
}

const Include *project_resolve(Project *project, const SourceFile *from, const char *name)
{
    Include *include = arena_new(project->arena, Include, .name = name);
    const char *path = include_find(&project->known_paths, folders_searched(project, from), name);
    if (path)
        include->file = project_read(project, path);
    include->kind = !path           ? library_kind(project, name)
                    : include->file ? INCLUDE_PROJECT
                                    : INCLUDE_UNREADABLE;
    return include;
}

const char *header_name(Arena *arena, const Token *first)
{
    if (first->kind == TOKEN_STRING && first->length > 2 && *first->start == '"')
        return string_slice(arena, first->start + 1, first->length - 2);
    size_t length = token_spells(first, "<") ? strcspn(first->start + 1, ">\r\n") : 0;
    return length ? string_slice(arena, first->start + 1, length) : NULL;
}

// The name as the folder spells it, where it differs only in case or by `\` for `/`; or NULL.
static const char *as_on_windows(Arena *arena, const char *folder, const char *name)
{
    Text found = {.arena = arena};
    char *rest = string_copy(arena, name);
    for (const char *part; (part = strsep(&rest, "/\\"));) {
        DIR *listing = opendir(string_format(arena, "%s/%s", folder, text_string(&found)));
        if (!listing)
            return NULL;
        const char *match = *part ? NULL : ".";
        for (const struct dirent *entry; (entry = readdir(listing));)
            if (strcasecmp(entry->d_name, part) == 0 &&
                (!match || strcmp(entry->d_name, match) < 0))
                match = string_copy(arena, entry->d_name);
        closedir(listing);
        if (!match)
            return NULL;
        text_printf(&found, "%s%s", match, rest ? "/" : "");
    }
    return text_string(&found);
}

// For an include that is not found, the name that works here: with the right case and slashes, or
// without another machine's path to the toolkit. NULL if there is none.
static const char *respell(const Project *project, const SourceFile *from, const char *name)
{
    StringList folders = folders_searched(project, from);
    const char *found = NULL, *base = name + strlen(name);

    for (size_t i = 0; i < folders.count && !found && *name != '/'; i++)
        found = as_on_windows(project->arena, folders.items[i], name);

    while (base > name && !strchr("/\\", base[-1]))
        base--;
    bool is_absolute = *name == '/' || (*name && name[1] == ':');
    return !found && is_absolute && header_has_cuda_stand_in(base) ? base : found;
}

// What is read in place of a header, even where the project bundles it; or NULL.
static const Include *replacement_for(Project *project, const SourceFile *from, const char *name)
{
    if (header_is_of_pybind11(name) && project->language != LANGUAGE_C)
        return arena_new(project->arena, Include, .kind = INCLUDE_MODEL, .name = PYBIND11_MODEL);
    const char *stand_in =
        project_uses_cxx_stand_ins(project) ? test_framework_stand_in_for(name) : NULL;
    // A project may have a `benchmark/benchmark.h` of its own.
    const SourceFile *own = stand_in && string_starts_with(name, "benchmark/")
                                ? project_resolve(project, from, name)->file
                                : NULL;
    if (!stand_in || (own && !strstr(own->text, "BENCHMARK_MAIN")))
        return NULL;
    return arena_new(project->arena, Include, .kind = INCLUDE_TEST_FRAMEWORK, .name = stand_in);
}

const Include *project_include(Project *project, SourceFile *file, ControlLine *line)
{
    static const Include computed = {.kind = INCLUDE_COMPUTED, .name = ""};
    if (line->include)
        return line->include;
    const Token *first = line->keyword + 1;
    const SourceFile *from = token_spells(first, "<") ? NULL : file;
    const char *name = header_name(project->arena, first);
    line->include = name ? replacement_for(project, from, name) : NULL;
    if (line->include) {
        source_file_change(file, first->start + 1, first->start + 1 + strlen(name),
                           line->include->name);
        return line->include;
    }
    line->include = name ? project_resolve(project, from, name) : &computed;
    const char *meant =
        line->include->kind == INCLUDE_UNKNOWN ? respell(project, from, name) : NULL;
    if (meant) {
        source_file_change(file, first->start + 1, first->start + 1 + strlen(name), meant);
        line->include = project_resolve(project, from, meant);
    }
    return line->include;
}
