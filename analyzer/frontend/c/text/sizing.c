#include "analyzer/frontend/c/text/sizing.h"

#include <stdlib.h>
#include <string.h>

// How many definitions in a row are followed, as from `bytes` to `count` to `WIDTH`.
enum { MAX_STEPS = 3 };

static bool is_allocation(const Token *token)
{
    return token_is_among(token, "cudaMalloc* cuMemAlloc* cublasAlloc hipMalloc*") &&
           token_spells(token + 1, "(");
}

static bool is_listed(const Table *names, const Token *token)
{
    return token->kind == TOKEN_NAME && table_find(names, token->start, token->length);
}

static bool is_assigned(const Token *token)
{
    return token_spells(token + 1, "=") && !token_is_among(token - 1, "* &");
}

// Up to `end`, or to the last token if that is NULL.
static void add_names(Table *names, const Token *token, const Token *end)
{
    for (; token->kind && token != end; token++)
        if (token->kind == TOKEN_NAME && !token_spells(token + 1, "("))
            table_insert(names, token->start, token->length, names);
}

static void add_sizes_of_call(Table *names, const TextCall *site)
{
    const Token *argument = site->name + 2;
    for (int i = 0; site->routine && !site->through && i < site->routine->arity; i++) {
        const Token *end = token_find(argument, ",");
        Role role = site->routine->params[i].role;
        if (role == ROLE_SIZE || role == ROLE_LD || role == ROLE_STRIDE || role == ROLE_BATCH_COUNT)
            add_names(names, argument, end);
        if (!token_spells(end, ","))
            return;
        argument = end + 1;
    }
}

static void add_definitions(Table *names, const SourceFile *file)
{
    list_each (const ControlLine, line, &file->controls)
        if (token_spells(line->keyword, "define") && is_listed(names, line->keyword + 1))
            add_names(names, macro_read(line->keyword + 1).body, NULL);
    for (const Token *token = file->code; token->kind; token++)
        if (is_allocation(token))
            add_names(names, token_find(token + 2, ","), token_closer(token + 1));
        else if (token->kind == TOKEN_NAME && is_assigned(token) && is_listed(names, token))
            add_names(names, token + 2, token_find(token + 2, ", ;"));
}

Table sizing_names(const Survey *survey, TextCallList sites)
{
    Table names = {.arena = survey->arena};
    list_each (TextCall *const, site, &sites)
        if (token_spells((*site)->name + 1, "(") &&
            survey_is_active(survey, (*site)->file, (*site)->name))
            add_sizes_of_call(&names, *site);
    for (int step = 0; names.count && step < MAX_STEPS; step++)
        list_each (Visit *const, visit, &survey->visits)
            add_definitions(&names, (*visit)->file);
    return names;
}

// 0 and 1 are mostly where a counter starts.
static bool is_given_a_size(const Token *name)
{
    const Token *value = name + 2;
    return is_assigned(name) && !token_is_among(value, "0 1 NULL") &&
           (value->kind == TOKEN_NUMBER || token_is_capitals(value)) &&
           !token_spells(value + 1, "(");
}

// Whether the same pointer is allocated in the arm before or after this one.
static bool has_a_rival(const SourceFile *file, const Token *allocation)
{
    const Token *pointer = token_find(allocation + 2, ",") - 1;
    for (const Token *token = file->code; token->kind; token++) {
        const Token *other = is_allocation(token) ? token_find(token + 2, ",") - 1 : NULL;
        if (other && abs((int)token->section - (int)allocation->section) == 1 &&
            tokens_are_alike(other, pointer))
            return true;
    }
    return false;
}

// Whether another arm gives the macro the same value, so that this one decides nothing.
static bool is_repeated(const SourceFile *file, const Token *define)
{
    list_each (const ControlLine, line, &file->controls) {
        const Token *a = line->keyword, *b = define;
        while (a->kind && tokens_are_alike(a, b)) {
            a++;
            b++;
        }
        if (!a->kind && !b->kind && abs((int)line->keyword->section - (int)define->section) == 1)
            return true;
    }
    return false;
}

TokenPointers sizing_places(Arena *arena, const SourceFile *file, const Table *names)
{
    TokenPointers places = {0};
    list_each (const ControlLine, line, &file->controls)
        if (token_spells(line->keyword, "define") && is_listed(names, line->keyword + 1) &&
            !is_repeated(file, line->keyword))
            list_push(arena, &places, line->keyword);
    for (const Token *token = file->code; names->count && token->kind; token++)
        if (is_allocation(token) ? has_a_rival(file, token)
                                 : is_listed(names, token) && is_given_a_size(token))
            list_push(arena, &places, token);
    return places;
}
