#include "analyzer/frontend/c/text/unused.h"

#include "analyzer/frontend/c/text/call_sites.h"
#include "analyzer/frontend/c/text/outline.h"

// A candidate for deletion, which is a function of which every unit that calls it has its own copy;
// or, with no `body`, the code between two of them.
typedef struct {
    SourceFile *file;
    const Token *first, *last; // in the file's code, with all its #if arms
    const char *body;
} CodeStretch;

typedef struct {
    LIST(CodeStretch) functions;
    bool is_used;
} Overloads;

typedef struct {
    Arena *arena;
    const Survey *survey;
    Table by_name, telling_macros;
    LIST(Overloads *) all, used;
    LIST(CodeStretch) kept; // the code between the candidates
} UseSearch;

// Whether the word makes a function matter though nothing calls it.
static bool is_telling(const UseSearch *search, const Token *token)
{
    return token->kind == TOKEN_NAME &&
           ((token_spells(token + 1, "(") && routine_at(token)) ||
            token_spells(token, "constructor") || token_spells(token, "__constructor__") ||
            table_find(&search->telling_macros, token->start, token->length));
}

static void find_telling_macros(UseSearch *search, const SourceFile *file)
{
    list_each (const ControlLine, line, &file->controls) {
        const Token *name = line->keyword + 1;
        if (!token_spells(line->keyword, "define") || !name->kind)
            continue;
        for (const Token *token = name + 1; token->kind; token++)
            if (is_telling(search, token))
                table_add(&search->telling_macros, name->start, name->length);
    }
}

// NULL unless it is a free function that is inline, static or a template, and is called by name.
static const Token *discardable_name(const UseSearch *search, const Item *item)
{
    const Token *name = NULL;
    bool is_discardable = false;
    for (const Token *token = item->first; token < item->body; token = token_after_group(token)) {
        if (token_is_among(token, "operator try") ||
            (token_spells(token, "template") && token_spells(token + 2, ">")))
            return NULL;
        is_discardable |= token_is_among(token, "template static inline constexpr __forceinline__");
        if (!token_spells(token, "(") ||
            token_is_among(token - 1, "__attribute__ __launch_bounds__ decltype noexcept sizeof"))
            continue;
        if (name || token[-1].kind != TOKEN_NAME || token_is_among(token - 2, ":: ~") ||
            token_is_among(token - 1, "begin end get") ||
            macros_find(&search->survey->macros, token - 1))
            return NULL;
        name = token - 1;
    }
    return is_discardable ? name : NULL;
}

// Whether the preprocessor lines in the body can go with it.
static bool is_self_contained(const Visit *visit, const Item *item)
{
    uint32_t first = item->body->section, last = item->last->section;
    for (uint32_t i = first; i < last; i++)
        if (!token_is_among(visit->file->controls.items[i].keyword, "if* el* endif error pragma"))
            return false;
    return visit->branches[first] == visit->branches[last] && token_spells(item->last, "}");
}

static bool has_telling_word(const UseSearch *search, const CodeStretch *function)
{
    for (const Token *token = function->first; token <= function->last; token++)
        if (is_telling(search, token))
            return true;
    return false;
}

static void add_candidate(UseSearch *search, const Token *name, CodeStretch function)
{
    Overloads *overloads = table_value_or(&search->by_name, name->start, name->length,
                                          &(Overloads){0}, sizeof *overloads);
    if (!overloads->functions.count)
        list_push(search->arena, &search->all, overloads);
    list_push(search->arena, &overloads->functions, function);
}

static const Token *first_from(const Token *token, const char *place)
{
    while (token->kind && token->start < place)
        token++;
    return token;
}

static void divide_file(UseSearch *search, const Visit *visit)
{
    SourceFile *file = visit->file;
    Outline outline =
        file == search->survey->project->main ? (Outline){0} : outline_from(search->arena, visit);
    const Token *rest = file->code, *next = rest;
    list_each (const Item, item, &outline.items) {
        const Token *name = item->body ? discardable_name(search, item) : NULL;
        if (!name || !is_self_contained(visit, item))
            continue;
        CodeStretch function = {file, first_from(next, item->first->start),
                                .body = item->body->start};
        next = function.last = first_from(function.first, item->last->start);
        if (has_telling_word(search, &function))
            continue;
        list_push(search->arena, &search->kept,
                  (CodeStretch){file, rest, function.first - 1, NULL});
        add_candidate(search, name, function);
        rest = function.last + 1;
    }
    list_push(search->arena, &search->kept,
              (CodeStretch){file, rest, first_from(rest, file->text + file->size), NULL});
}

// A NULL `last` takes all the tokens.
static void use_names(UseSearch *search, const Token *token, const Token *last)
{
    for (; token->kind && (!last || token <= last); token++) {
        Overloads *overloads = token->kind == TOKEN_NAME
                                   ? table_find(&search->by_name, token->start, token->length)
                                   : NULL;
        if (overloads && !overloads->is_used) {
            overloads->is_used = true;
            list_push(search->arena, &search->used, overloads);
        }
    }
}

// The lines stay, for __LINE__ and for clang's errors in the trace.
static void delete_body(Arena *arena, const CodeStretch *function)
{
    Text text = {.arena = arena};
    text_add(&text, "= delete;");
    for (const char *next = function->body; next < function->last->start; next++)
        if (*next == '\n')
            text_add(&text, "\n");
    source_file_change(function->file, function->body, token_stop(function->last),
                       text_string(&text));
}

bool delete_unused_functions(const Survey *survey, StringList wanted)
{
    Arena *arena = survey->arena;
    UseSearch search = {arena, survey, .by_name.arena = arena, .telling_macros.arena = arena};
    list_each (Visit *const, visit, &survey->visits)
        find_telling_macros(&search, (*visit)->file);
    list_each (Visit *const, visit, &survey->visits)
        divide_file(&search, *visit);

    list_each (const char *const, name, &wanted)
        use_names(&search, tokens_of(arena, *name), NULL);
    list_each (Visit *const, visit, &survey->visits)
        list_each (const ControlLine, line, &(*visit)->file->controls)
            use_names(&search, line->keyword, NULL);
    list_each (const CodeStretch, code, &search.kept)
        use_names(&search, code->first, code->last);
    for (size_t i = 0; i < search.used.count; i++) {
        const Overloads *overloads = search.used.items[i];
        list_each (const CodeStretch, function, &overloads->functions)
            use_names(&search, function->first, function->last);
    }

    list_each (Overloads *const, overloads, &search.all)
        list_each (const CodeStretch, function, &(*overloads)->functions)
            if (!(*overloads)->is_used)
                delete_body(arena, function);
    return search.used.count < search.all.count;
}
