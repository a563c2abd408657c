#include "analyzer/frontend/c/text/call_sites.h"

#include "rules/libraries.h"

#include <stdio.h>
#include <string.h>

// How deeply macros that call cuBLAS may use one another.
enum { MACRO_DEPTH_LIMIT = 8 };

int call_arity(const Token *name)
{
    const Token *opener = name + 1;
    if (!token_spells(opener, "("))
        return -1;
    int count = !token_spells(opener + 1, ")");
    for (const Token *token = opener; token = token_find(token + 1, ","), token_spells(token, ",");)
        count++;
    return count;
}

const Routine *routine_at(const Token *name)
{
    char spelling[80];
    if (!library_of_text(name->start, name->length) || name->length >= sizeof spelling)
        return NULL;
    if (memcmp(token_stop(name) - strlen("_t"), "_t", strlen("_t")) ==
        0) // most such names are types
        return NULL;
    snprintf(spelling, sizeof spelling, "%.*s", (int)name->length, name->start);
    const Routine *routine = routine_by_spelling(spelling, call_arity(name));
    for (size_t i = 0; i < routine_count && !routine; i++)
        if (token_spells(name, routines[i].spelling) && routines[i].api != API_LEGACY)
            routine = &routines[i];
    return routine ? routine : routine_by_symbol(spelling);
}

bool token_is_called(const Token *name)
{
    if (!token_spells(name + 1, "(") ||
        (token_spells(name - 1, "(") && token_is_among(name - 2, "decltype sizeof")))
        return false;
    // Tells a declaration from a call: a parameter mostly starts with `const`, `void` or two names,
    // and an argument never does.
    const Token *first = name + 2;
    bool has_parameter = token_is_among(first, "const void") ||
                         (first->kind == TOKEN_NAME && first[1].kind == TOKEN_NAME);
    const Token *before = name - 1;
    bool has_result = before->kind == TOKEN_NAME && !token_is_among(before, "return else do") &&
                      (!name->starts_line || token_spells(before, "void") ||
                       library_of_text(before->start, before->length));
    return !has_parameter && !has_result;
}

typedef struct {
    Arena *arena;
    TextCallList sites;
    Table seen;   // tokens
    Table macros; // from a name to a site in its body, a compiled one if there is any
    const Survey *survey;
} CallFinder;

static bool is_pasted_routine(const Token *token)
{
    return library_of_text(token->start, token->length) && token_spells(token + 1, "##");
}

const CheckedLibrary *text_call_library(const TextCall *call)
{
    while (call->through)
        call = call->through;
    return library_of_text(call->name->start, call->name->length);
}

static void look_at(CallFinder *finder, SourceFile *file, const Token *token, const Token *macro)
{
    TextCall site = {.file = file, .name = token, .macro = macro};
    site.through = table_find(&finder->macros, token->start, token->length);
    site.routine = site.through ? site.through->routine : routine_at(token);
    if (!site.through && !site.routine && !is_pasted_routine(token))
        return;
    bool is_whole_call = site.through && !macro_read(site.through->macro).parameters &&
                         token_spells(site.through->name + 1, "(");
    if ((!macro && !is_whole_call && !token_is_called(token)) ||
        table_find(&finder->seen, &token, sizeof token))
        return;
    TextCall *kept = arena_copy(finder->arena, &site, sizeof site);
    table_insert(&finder->seen, &token, sizeof token, kept);
    list_push(finder->arena, &finder->sites, kept);
    if (!macro || routine_at(macro))
        return;
    const TextCall *rival = table_find(&finder->macros, macro->start, macro->length);
    bool is_active = survey_is_active(finder->survey, file, token);
    bool is_rival_active = rival && survey_is_active(finder->survey, rival->file, rival->name);
    if (!rival || (!is_rival_active && text_call_library(kept) < text_call_library(rival)) ||
        (is_active && (!is_rival_active || (rival->routine && rival->routine->operand_count == 0))))
        table_insert(&finder->macros, macro->start, macro->length, kept);
}

static void look_through(CallFinder *finder, SourceFile *file, const Token *first,
                         const Token *macro)
{
    for (const Token *token = first; token->kind; token++)
        if (token->kind == TOKEN_NAME)
            look_at(finder, file, token, macro);
}

static void look_in_macros(CallFinder *finder, SourceFile *file)
{
    list_each (const ControlLine, line, &file->controls)
        if (token_spells(line->keyword, "define") && line->keyword[1].kind == TOKEN_NAME)
            look_through(finder, file, macro_read(line->keyword + 1).body, line->keyword + 1);
}

// Macros from -D flags are in no file, so the survey does not visit them.
static void look_in_flags(CallFinder *finder)
{
    Arena *arena = finder->arena;
    SourceFile *nowhere = arena_new(arena, SourceFile, .index = SIZE_MAX);
    list_each (const char *, flag, &finder->survey->project->flags.macros) {
        const Token *name = macro_of_flag(arena, *flag);
        if (name->kind == TOKEN_NAME)
            look_through(finder, nowhere, macro_read(name).body, name);
    }
}

TextCallList text_calls_find(const Survey *survey)
{
    Arena *arena = survey->arena;
    CallFinder finder = {
        .arena = arena, .seen.arena = arena, .macros.arena = arena, .survey = survey};
    look_in_flags(&finder);
    for (int depth = 0; depth < MACRO_DEPTH_LIMIT; depth++) {
        size_t known = finder.sites.count;
        list_each (Visit *, visit, &survey->visits)
            look_in_macros(&finder, (*visit)->file);
        if (finder.sites.count == known)
            break;
    }
    list_each (Visit *, visit, &survey->visits)
        look_through(&finder, (*visit)->file, (*visit)->file->code, NULL);
    return finder.sites;
}
