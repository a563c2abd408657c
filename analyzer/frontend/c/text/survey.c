#include "analyzer/frontend/c/text/survey.h"

#include "analyzer/frontend/c/host/headers.h"
#include "analyzer/frontend/c/host/models.h"
#include "common/text.h"

#include <string.h>

// A header without a guard may include itself.
enum { ENTRY_LIMIT = 8, DEPTH_LIMIT = 200 };

static const char library_settings[] =
    "_GNU_SOURCE _POSIX_C_SOURCE _XOPEN_SOURCE _DEFAULT_SOURCE _BSD_SOURCE _FILE_OFFSET_BITS "
    "__STDC_WANT_* _GLIBCXX_USE_CXX11_ABI CUDA_API_PER_THREAD_DEFAULT_STREAM CUDA_NO_HALF "
    "CUDA_NO_BFLOAT16 __CUDA_NO_* THRUST_DEVICE_SYSTEM THRUST_HOST_SYSTEM";

static Truth least(Truth a, Truth b)
{
    if (a < b)
        return a;
    return b;
}

static Truth activity(const Branch *branch)
{
    if (!branch)
        return TRUTH_YES;
    return branch->is_active;
}

bool branch_is_active(const Branch *branch)
{
    return activity(branch) != TRUTH_NO;
}

// `#ifndef A_H` and then `#define A_H`, unlike the default in `#ifndef N`, `#define N 1`, `#endif`.
static bool is_include_guard(const SourceFile *file, const ControlLine *line, const Token *name)
{
    const ControlLine *next = line + 1, *end = file->controls.items + file->controls.count;
    if (end - next < 2 || !token_spells(next->keyword, "define") ||
        !tokens_are_alike(next->keyword + 1, name))
        return false;
    bool encloses_more = !token_spells(next[1].keyword, "endif") ||
                         (file->code->kind && file->code->start < next[1].start);
    return !next->keyword[2].kind ||
           (line == file->controls.items && encloses_more && token_spells(next->keyword + 2, "1"));
}

static const Branch *open_branch(Survey *survey, const SourceFile *file, const ControlLine *line,
                                 const Branch *outer, const Branch *earlier)
{
    Truth holds = macros_evaluate(&survey->macros, line->keyword);
    Truth was_closed = earlier ? earlier->is_closed : TRUTH_NO;
    Truth is_chosen = least(holds, truth_not(was_closed));
    list_each (const Token, name, &survey->macros.undefined)
        if (branch_is_active(outer) && was_closed != TRUTH_YES &&
            !is_include_guard(file, line, name))
            list_push(survey->arena, &survey->undefined, *name);
    return arena_new(survey->arena, Branch, .line = line, .outer = outer, .earlier = earlier,
                     .is_chosen = is_chosen, .is_closed = holds > was_closed ? holds : was_closed,
                     .is_active = least(is_chosen, activity(outer)));
}

static void define(Survey *survey, const ControlLine *line, const Branch *branch)
{
    const Token *name = line->keyword + 1;
    Macro macro = token_spells(line->keyword, "define") ? macro_read(name) : (Macro){0};
    if (macro.is_defined && token_is_among(name, library_settings))
        list_push(survey->arena, &survey->library_settings,
                  string_format(survey->arena, "-D%.*s=%s", (int)name->length, name->start,
                                tokens_text(survey->arena, macro.body, NULL)));
    bool is_guard = branch && branch->line + 1 == line && macro.body && !macro.body->kind;
    survey->has_defined_macro |= !is_guard;
    if (activity(branch) == TRUTH_MAYBE)
        macro.is_defined =
            macro.is_defined || macros_find(&survey->macros, name) ? TRUTH_MAYBE : TRUTH_NO;
    if (!macro.body)
        macro.body = tokens_of(survey->arena, "");
    macros_set(&survey->macros, name, macro);
}

static void walk_file(Survey *survey, SourceFile *file, const Branch *outer, int depth);

static void follow(Survey *survey, const Include *include, const Branch *branch, int depth)
{
    if (include->kind == INCLUDE_MODEL && branch_is_active(branch)) {
        survey->uses_model = true;
        survey->uses_torch |= header_is_of_torch(include->name);
    }
    if (include->file)
        walk_file(survey, include->file, branch, depth + 1);
    else if (branch_is_active(branch))
        list_push(
            survey->arena, &survey->library_includes,
            (LibraryInclude){include, survey->has_defined_macro, activity(branch) == TRUTH_YES});
}

// NULL if reading the file again could show nothing new.
static Visit *enter(Survey *survey, SourceFile *file, const Branch *outer)
{
    Visit *visit = table_find(&survey->visits_by_file, &file->index, sizeof file->index);
    if (!visit) {
        visit = arena_new(survey->arena, Visit, .file = file);
        visit->branches = arena_array(survey->arena, const Branch *, file->controls.count + 1);
        for (size_t i = 0; i <= file->controls.count; i++)
            visit->branches[i] = outer;
        table_insert(&survey->visits_by_file, &file->index, sizeof file->index, visit);
        list_push(survey->arena, &survey->visits, visit);
    } else if (!branch_is_active(outer) || visit->is_once || visit->entries >= ENTRY_LIMIT) {
        return NULL;
    }
    visit->entries += branch_is_active(outer);
    return visit;
}

static void walk_file(Survey *survey, SourceFile *file, const Branch *outer, int depth)
{
    Visit *visit = depth < DEPTH_LIMIT ? enter(survey, file, outer) : NULL;
    if (!visit)
        return;
    bool is_first = visit->entries <= 1;
    const Branch *branch = outer;
    for (size_t section = 0;; section++) {
        if (is_first || activity(branch) > activity(visit->branches[section]))
            visit->branches[section] = branch;
        if (section == file->controls.count)
            return;
        ControlLine *line = &file->controls.items[section];
        const Token *keyword = line->keyword;
        bool is_nested = branch && branch != outer;
        if (token_is_among(keyword, "if ifdef ifndef"))
            branch = open_branch(survey, file, line, branch, NULL);
        else if (is_nested && token_is_among(keyword, "else elif elifdef elifndef"))
            branch = open_branch(survey, file, line, branch->outer, branch);
        else if (is_nested && token_spells(keyword, "endif"))
            branch = branch->outer;
        else if (token_spells(keyword, "include"))
            follow(survey, project_include(survey->project, file, line), branch, depth);
        else if (!branch_is_active(branch))
            continue;
        else if (token_is_among(keyword, "define undef") && keyword[1].kind == TOKEN_NAME)
            define(survey, line, branch);
        else if (token_spells(keyword, "pragma") && token_spells(keyword + 1, "once"))
            visit->is_once = true;
    }
}

Survey *survey_take(Arena *arena, Project *project, StringList assumed)
{
    static const SourceFile command_line = {.path = ""};
    Survey *survey = arena_new(arena, Survey, .arena = arena, .project = project,
                               .macros = macros_predefined(arena, project->language),
                               .visits_by_file.arena = arena);
    list_each (const char *, flag, &project->flags.compiler_macros)
        macros_set_by_flag(&survey->macros, *flag);
    list_each (const char *, flag, &project->flags.macros) {
        macros_set_by_flag(&survey->macros, *flag);
        if (token_is_among(tokens_of(arena, *flag + 2), library_settings))
            list_push(arena, &survey->library_settings, *flag);
    }
    list_each (const char *, macro, &assumed)
        macros_set_by_flag(&survey->macros, string_format(arena, "-D%s", *macro));
    list_each (const char *, name, &project->flags.forced_includes)
        follow(survey, project_resolve(project, &command_line, *name), NULL, 0);
    walk_file(survey, project->main, NULL, 0);
    list_each (SourceFile *, file, &project->late_files)
        walk_file(survey, *file, NULL, 0);
    return survey;
}

const Visit *survey_visit(const Survey *survey, const SourceFile *file)
{
    return table_find(&survey->visits_by_file, &file->index, sizeof file->index);
}

bool survey_is_active(const Survey *survey, const SourceFile *file, const Token *token)
{
    const Visit *visit = survey_visit(survey, file);
    return visit && branch_is_active(visit->branches[token->section]);
}

const Token *visit_active_code(Arena *arena, const Visit *visit)
{
    TokenList code = {0};
    for (const Token *token = visit->file->code; token->kind; token++)
        if (branch_is_active(visit->branches[token->section]))
            tokens_add(arena, &code, *token);
    return tokens_finish(arena, &code);
}

bool survey_takes_for_libraries(const Survey *survey, StringList headers)
{
    list_each (Visit *, visit, &survey->visits)
        list_each (const ControlLine, line, &(*visit)->file->controls)
            if (line->include && strings_contain(&headers, line->include->name) &&
                (line->include->kind == INCLUDE_UNREADABLE ||
                 !token_spells(line->keyword + 1, "<")))
                return false;
    return headers.count > 0;
}

StringList survey_undefined_macros(const Survey *survey)
{
    StringList names = {0};
    Table seen = {.arena = survey->arena};
    list_each (const Token, each, &survey->undefined) {
        const char *name = token_text(survey->arena, each);
        const Token *token = tokens_of(survey->arena, name);
        bool is_foreign = macro_is_reserved(token) || token_is_among(token, library_settings) ||
                          token_is_among(token, "__* _OPENACC _OPENMP NDEBUG") ||
                          header_of_c_name(token);
        if (!is_foreign && table_add_string(&seen, name))
            list_push(survey->arena, &names, name);
    }
    return names;
}
