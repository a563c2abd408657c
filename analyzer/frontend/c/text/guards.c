// Finds the macros that hide cuBLAS calls, by trial: for each call that is not compiled, sets of
// the names in the conditions around it are defined, smallest first, until a survey shows that the
// call is compiled and that no other has been lost.
#include "analyzer/frontend/c/text/guards.h"

#include "analyzer/frontend/c/host/clang.h"
#include "analyzer/frontend/c/text/call_sites.h"
#include "analyzer/frontend/c/text/language.h"
#include "analyzer/frontend/c/text/sizing.h"
#include "common/source/guard_search.h"
#include "common/text.h"
#include "rules/libraries.h"

#include <string.h>

enum { CANDIDATE_LIMIT = 8, TRIAL_LIMIT = 1000, DERIVATION_LIMIT = 3, OTHERS_LIMIT = 3 };

// Code that should be compiled.
typedef struct {
    const SourceFile *file;
    const Token *token;
} Target;

typedef LIST(Target) TargetList;

typedef struct {
    GuardSearch guards;
    Arena *arena;
    Project *project;
    Configuration chosen;
    TargetList targets;
    const Target *wanted; // that a trial must uncover, or NULL
} ConfigurationSearch;

// Macros are better if they hide no target, and uncover the one that is wanted.
static bool try_macros(GuardSearch *guards, const StringList *macros)
{
    ConfigurationSearch *search = (ConfigurationSearch *)guards;
    StringList assumed = *macros;
    const Target *wanted = search->wanted;
    guards->trials_left--;
    Arena *scratch = arena_create();
    const Survey *trial = survey_take(scratch, search->project, assumed);
    bool is_better = !wanted || survey_is_active(trial, wanted->file, wanted->token);
    list_each (const Target, target, &search->targets)
        is_better =
            is_better && (survey_is_active(trial, target->file, target->token) ||
                          !survey_is_active(search->chosen.survey, target->file, target->token));
    arena_destroy(scratch);
    if (is_better)
        search->chosen =
            (Configuration){assumed, survey_take(search->arena, search->project, assumed)};
    return is_better;
}

static bool same_name(const char *a, const char *b)
{
    size_t length = strcspn(a, "=");
    return length == strcspn(b, "=") && strncmp(a, b, length) == 0;
}

static bool is_settled(const ConfigurationSearch *search, const char *macro)
{
    list_each (const char *, flag, &search->project->flags.macros)
        if (same_name(*flag + 2, macro))
            return true;
    list_each (const char *, assumed, &search->chosen.assumed)
        if (same_name(*assumed, macro))
            return true;
    return false;
}

// A definition that satisfies the comparison after the name: `LEVEL=3` for `#if LEVEL >= 3`.
static const char *definition_for(Arena *arena, const Token *name)
{
    if (token_is_among(name, "_OPENACC _OPENMP"))
        return token_spells(name, "_OPENACC") ? OPENACC_MACRO : OPENMP_MACRO;
    if (!token_is_among(name + 1, "== >= >") ||
        (name[2].kind != TOKEN_NUMBER && name[2].kind != TOKEN_NAME))
        return token_text(arena, name);
    return string_format(arena, "%s=%s%s", token_text(arena, name), token_text(arena, name + 2),
                         token_spells(name + 1, ">") ? "+1" : "");
}

static void add_candidate(ConfigurationSearch *search, StringList *candidates, const char *macro)
{
    if (candidates->count < CANDIDATE_LIMIT && !is_settled(search, macro))
        strings_add_once(search->arena, candidates, macro);
}

static void add_candidates(ConfigurationSearch *search, StringList *candidates,
                           const Branch *branch, int depth);

// If the project defines the macro under another, as in `#ifdef GPU` then `#define USE_BLAS`, that
// other is a better candidate: it switches on the rest of the configuration too.
static void add_sources_of(ConfigurationSearch *search, StringList *candidates, const Token *name,
                           int depth)
{
    const char *spelling = token_text(search->arena, name);
    list_each (Visit *, visit, &search->chosen.survey->visits)
        list_each (const ControlLine, line, &(*visit)->file->controls)
            if (token_spells(line->keyword, "define") && token_spells(line->keyword + 1, spelling))
                add_candidates(search, candidates, (*visit)->branches[line->keyword->section],
                               depth + 1);
}

static void add_candidates(ConfigurationSearch *search, StringList *candidates,
                           const Branch *branch, int depth)
{
    for (; branch; branch = branch->outer)
        for (const Branch *arm = branch->is_chosen ? NULL : branch; arm; arm = arm->earlier)
            for (const Token *name = arm->line->keyword + 1; name->kind; name++) {
                if (name->kind != TOKEN_NAME || macro_is_reserved(name) ||
                    token_is_among(name, "__CUDACC__ and or not") ||
                    candidates->count == CANDIDATE_LIMIT || search->guards.trials_left-- < 0)
                    continue;
                if (depth < DERIVATION_LIMIT)
                    add_sources_of(search, candidates, name, depth);
                add_candidate(search, candidates, definition_for(search->arena, name));
            }
}

// In `defined(USE_HIP) || defined(USE_CUDA)` the second macro is the one that leads to cuBLAS, so
// such names are tried first.
static void put_cuda_first(StringList *candidates)
{
    for (size_t i = 0, front = 0; i < candidates->count; i++) {
        const char *macro = candidates->items[i];
        if (strcasestr(macro, "cuda") || strcasestr(macro, "cublas")) {
            memmove(&candidates->items[front + 1], &candidates->items[front],
                    (i - front) * sizeof macro);
            candidates->items[front++] = macro;
        }
    }
}

static bool uncover(ConfigurationSearch *search, const Target *target, const Branch *branch)
{
    StringList candidates = {0};
    add_candidates(search, &candidates, branch, 0);
    put_cuda_first(&candidates);
    search->wanted = target;
    return guard_search_try(&search->guards, candidates, CANDIDATE_LIMIT);
}

static const Branch *branch_of(const Survey *survey, const Target *target)
{
    const Visit *visit = survey_visit(survey, target->file);
    return visit ? visit->branches[target->token->section] : NULL;
}

static void uncover_all(ConfigurationSearch *search)
{
    Table tried = {.arena = search->arena};
    list_each (const Target, target, &search->targets) {
        const Branch *branch = branch_of(search->chosen.survey, target);
        if (branch_is_active(branch) || !table_add(&tried, &branch->line, sizeof branch->line))
            continue;
        uncover(search, target, branch);
    }
}

static bool starts_offload_directive(const Token *token, const Branch *branch)
{
    if (token_spells(token, "pragma"))
        return token_spells(token + 1, "acc") ||
               (token_spells(token + 1, "omp") && token_spells(token + 2, "target"));
    if (!token_spells(token, "_Pragma") || !token_spells(token + 1, "("))
        return false;
    if (token[2].kind == TOKEN_STRING)
        return token_starts_with(token + 2, "\"acc ") ||
               token_starts_with(token + 2, "\"omp target");
    // In a macro that makes any pragma, such as `#define P(x) _Pragma(#x)`, only the #if around it
    // tells that it is for offloading.
    for (const Token *name = branch ? branch->line->keyword : NULL; name && name->kind; name++)
        if (memmem(name->start, name->length, "ACC", 3) ||
            memmem(name->start, name->length, "OPENMP", 6))
            return true;
    return false;
}

// Offloading directives must be compiled too, or a call would seem to be given host memory.
static void add_directive_targets(ConfigurationSearch *search, const Visit *visit)
{
    list_each (const ControlLine, line, &visit->file->controls)
        for (const Token *token = line->keyword; token->kind; token++)
            if (starts_offload_directive(token, visit->branches[token->section]))
                list_push(search->arena, &search->targets, (Target){visit->file, token});
}

// A source that is only built for the GPU may call cuBLAS with no guard, while its header declares
// everything behind one. The include of the library's header shows where that guard is.
static void add_header_targets(ConfigurationSearch *search, const CheckedLibrary *library)
{
    const Survey *survey = search->chosen.survey;
    list_each (const LibraryInclude, each, &survey->library_includes)
        if (library_of_name(each->include->name))
            return;
    list_each (Visit *const, visit, &survey->visits)
        list_each (const ControlLine, line, &(*visit)->file->controls) {
            const char *name = token_spells(line->keyword, "include")
                                   ? header_name(search->arena, line->keyword + 1)
                                   : NULL;
            if (name && library_of_name(name) == library)
                list_push(search->arena, &search->targets, (Target){(*visit)->file, line->keyword});
        }
}

static bool is_tested(const ConfigurationSearch *search, const char *macro)
{
    return table_find(&search->chosen.survey->macros.tested, macro, strcspn(macro, "=")) != NULL;
}

Configuration configuration_choose(Project *project, const Source *source)
{
    Arena *arena = project->arena;
    ConfigurationSearch search = {
        .guards = {arena, .trials_left = TRIAL_LIMIT, .is_better = try_macros},
        .arena = arena,
        .project = project,
        .chosen.survey = survey_take(arena, project, (StringList){0})};
    TextCallList sites =
        source->may_assume_macros ? text_calls_find(search.chosen.survey) : (TextCallList){0};
    Language language = language_shown(search.chosen.survey, sites);
    if (language != project->language) {
        project->language = language;
        search.chosen.survey = survey_take(arena, project, (StringList){0});
    }
    if (!source->may_assume_macros)
        return search.chosen;
    if (language != LANGUAGE_C && !project->flags.cxx_standard &&
        language_is_cxx20(search.chosen.survey))
        project->flags.cxx_standard = "-std=gnu++20";

    for (size_t i = 0; i < checked_library_count; i++)
        list_each (TextCall *, site, &sites)
            if (!(*site)->macro && text_call_library(*site) == &checked_libraries[i])
                for (const TextCall *link = *site; link; link = link->through)
                    list_push(arena, &search.targets, (Target){link->file, link->name});
    if (search.targets.count > 0)
        list_each (Visit *, visit, &search.chosen.survey->visits)
            add_directive_targets(&search, *visit);
    uncover_all(&search);
    list_each (TextCall *const, site, &sites)
        if (!(*site)->macro && text_call_library(*site) &&
            survey_is_active(search.chosen.survey, (*site)->file, (*site)->name)) {
            add_header_targets(&search, text_call_library(*site));
            uncover_all(&search);
            break;
        }
    search.wanted = NULL;
    search.guards.trials_left = (int)source->assumed_macros.count;
    for (size_t i = 0; i < source->assumed_macros.count; i++) {
        StringList one = {.items = &source->assumed_macros.items[i], .count = 1};
        if (is_tested(&search, *one.items) && !is_settled(&search, *one.items))
            guard_search_try(&search.guards, one, 1);
    }
    if (search.chosen.assumed.count > 0) {
        project->language = language_shown(search.chosen.survey, sites);
        search.chosen.survey = survey_take(arena, project, search.chosen.assumed);
    }
    return search.chosen;
}

// Adds the target if it is hidden, and is the first in its arm.
static void add_if_hidden(const Survey *survey, TargetList *hidden, Target target)
{
    const Branch *branch = branch_of(survey, &target);
    list_each (const Target, other, hidden)
        if (branch_of(survey, other) == branch)
            return;
    if (!branch_is_active(branch))
        list_push(survey->arena, hidden, target);
}

static void restart(ConfigurationSearch *search, Configuration from)
{
    search->chosen = from;
    search->guards.assumed = from.assumed;
}

// In `#if A` ... `#elif B`, the second arm needs A to be given up, if that was assumed.
static bool uncover_instead(ConfigurationSearch *search, const Target *target)
{
    Configuration start = search->chosen;
    for (size_t i = 0; i < start.assumed.count && search->guards.trials_left-- > 0; i++) {
        StringList rest = {0};
        for (size_t j = 0; j < start.assumed.count; j++)
            if (j != i)
                list_push(search->arena, &rest, start.assumed.items[j]);
        restart(search, (Configuration){rest, survey_take(search->arena, search->project, rest)});
        const Branch *branch = branch_of(search->chosen.survey, target);
        if (branch_is_active(branch) || uncover(search, target, branch))
            return true;
    }
    restart(search, start);
    return false;
}

static const char *flags_between(Arena *arena, StringList first, StringList other)
{
    StringList flags = {0};
    list_each (const char *const, macro, &first)
        if (!strings_contain(&other, *macro))
            list_push(arena, &flags,
                      string_format(arena, "-U%.*s", (int)strcspn(*macro, "="), *macro));
    list_each (const char *const, macro, &other)
        if (!strings_contain(&first, *macro))
            list_push(arena, &flags, string_format(arena, "-D%s", *macro));
    return strings_join(arena, flags, " ");
}

// Uncovers as many of the hidden targets as go together, and takes them off the list. A size is of
// no interest without the calls, so for sizes all calls must stay.
static const char *next_configuration(ConfigurationSearch *search, Configuration first,
                                      TargetList *hidden, const TargetList *staying)
{
    restart(search, first);
    search->targets = (TargetList){0};
    for (size_t i = 0; staying && i < staying->count; i++)
        list_push(search->arena, &search->targets, staying->items[i]);
    size_t kept = 0, covered = 0;
    list_each (const Target, target, hidden) {
        const Branch *branch = branch_of(search->chosen.survey, target);
        if (branch_is_active(branch) || uncover(search, target, branch) ||
            (!staying && !covered && uncover_instead(search, target))) {
            list_push(search->arena, &search->targets, *target);
            covered++;
        } else if (covered) { // it may need a configuration of its own
            hidden->items[kept++] = *target;
        }
    }
    hidden->count = kept;
    return covered ? flags_between(search->arena, first.assumed, search->chosen.assumed) : NULL;
}

StringList configuration_others(Project *project, Configuration first)
{
    Arena *arena = project->arena;
    const Survey *survey = first.survey;
    StringList others = {0};
    if (!survey->undefined.count && !first.assumed.count)
        return others;
    ConfigurationSearch search = {
        .guards = {arena, .trials_left = TRIAL_LIMIT, .is_better = try_macros},
        .arena = arena,
        .project = project};
    TextCallList sites = text_calls_find(survey);
    TargetList calls = {0}, hidden_calls = {0}, hidden_sizes = {0};
    list_each (TextCall *const, site, &sites) {
        Target call = {(*site)->file, (*site)->name};
        list_push(arena, &calls, call);
        if (!(*site)->routine || (*site)->routine->operand_count)
            add_if_hidden(survey, &hidden_calls, call);
    }
    Table names = sizing_names(survey, sites);
    list_each (Visit *const, visit, &survey->visits) {
        TokenPointers places = sizing_places(arena, (*visit)->file, &names);
        list_each (const Token *const, place, &places)
            add_if_hidden(survey, &hidden_sizes, (Target){(*visit)->file, *place});
    }
    while (others.count < OTHERS_LIMIT && hidden_calls.count + hidden_sizes.count) {
        const char *flags = hidden_calls.count
                                ? next_configuration(&search, first, &hidden_calls, NULL)
                                : next_configuration(&search, first, &hidden_sizes, &calls);
        list_keep(const Target, size, &hidden_sizes,
                  !branch_is_active(branch_of(search.chosen.survey, size)));
        if (flags)
            strings_add_once(arena, &others, flags);
    }
    return others;
}

StringList clang_guard_macros(Arena *arena, const Source *source)
{
    StringList macros = {0};
    Arena *scratch = arena_create();
    const char *error;
    Project *project = source->may_assume_macros ? project_open(scratch, source, &error) : NULL;
    Configuration configuration =
        project ? configuration_choose(project, source) : (Configuration){0};
    list_each (const char *, macro, &configuration.assumed)
        list_push(arena, &macros, string_copy(arena, *macro));
    arena_destroy(scratch);
    return macros;
}
