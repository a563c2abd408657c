// Reads one directive's name and clauses.
#include "analyzer/clang/directives/directive.h"

#include "common/text.h"

#include <string.h>

// The first match counts. A combined construct, as `parallel loop`, is that of its first word.
static const struct {
    const char *words[4];
    Construct construct;
} constructs[] = {
    {{"acc", "data host_data"}, CONSTRUCT_DATA},
    {{"acc", "parallel kernels serial"}, CONSTRUCT_COMPUTE},
    {{"acc", "enter", "data"}, CONSTRUCT_ENTER},
    {{"acc", "exit", "data"}, CONSTRUCT_EXIT},
    {{"acc", "update"}, CONSTRUCT_UPDATE},
    {{"acc", "declare"}, CONSTRUCT_DECLARE},
    {{"omp", "target_data"}, CONSTRUCT_DATA},
    {{"omp", "target", "data variant"}, CONSTRUCT_DATA},
    {{"omp", "target", "enter", "data"}, CONSTRUCT_ENTER},
    {{"omp", "target", "exit", "data"}, CONSTRUCT_EXIT},
    {{"omp", "target", "update"}, CONSTRUCT_UPDATE},
    {{"omp", "target"}, CONSTRUCT_COMPUTE},
};

// OpenACC's clauses, and OpenMP's clauses and map types.
static const char *const map_words[] = {
    [MAP_CREATE] = "create pcreate present_or_create delete device_resident alloc release",
    [MAP_TO] = "copyin pcopyin present_or_copyin to",
    [MAP_FROM] = "copyout pcopyout present_or_copyout from",
    [MAP_TO_FROM] = "copy pcopy present_or_copy tofrom",
    [MAP_PRESENT] = "present no_create",
    [MAP_DEVICE] = "deviceptr is_device_ptr has_device_addr",
};

static const char harmless_words[] =
    "async wait default defaultmap device device_type dtype depend nowait finalize if_present "
    "attach detach link self dispatch";

static bool find_map(const Token *word, IrMapKind *map)
{
    for (size_t i = 0; i < LENGTH(map_words); i++)
        if (token_is_among(word, map_words[i])) {
            *map = (IrMapKind)i;
            return true;
        }
    return false;
}

// The colon that no `?` accounts for, or else the closing bracket.
static const Token *find_colon(const Token *token)
{
    for (int questions = 0;; token++) {
        token = token_find(token, "? :");
        if (token_spells(token, "?"))
            questions++;
        else if (!token_spells(token, ":") || questions-- == 0)
            return token;
    }
}

static const char *text_or_null(Arena *arena, const Token *first, const Token *end)
{
    return first < end ? tokens_text(arena, first, end) : NULL;
}

static bool is_section(const Token *token)
{
    return token_spells(token, "[") && token_spells(find_colon(token + 1), ":");
}

// operand: base section*
static bool read_operand(Arena *arena, const Token *first, const Token *end, DataOperand *operand)
{
    const Token *token = first;
    while (token < end && !is_section(token))
        token = token_after_group(token);
    operand->base = text_or_null(arena, first, token);
    for (; token < end && is_section(token) && operand->rank < RANK_LIMIT;
         token = token_after_group(token)) {
        const Token *colon = find_colon(token + 1), *stop = find_colon(colon + 1);
        if (!token_spells(stop, "]")) // a stride
            return false;
        operand->sections[operand->rank++] =
            (Section){text_or_null(arena, token + 1, colon), text_or_null(arena, colon + 1, stop)};
    }
    return operand->base && token == end;
}

// list: (modifier* ":")? operand ("," operand)*
static void read_list(Arena *arena, Directive *directive, const Token *opener, DataOperand model)
{
    const Token *first = opener + 1, *colon = find_colon(first);
    if (token_spells(colon, ":")) {
        // As a modifier, `present` only adds a check to the map type.
        for (; first < colon; first = token_after_group(first))
            if (token_spells(opener - 1, "map") && !token_spells(first, "present"))
                find_map(first, &model.map);
        first = colon + 1;
    }
    for (;;) {
        const Token *end = token_find(first, ",");
        DataOperand operand = model;
        if (read_operand(arena, first, end, &operand))
            list_push(arena, &directive->operands, operand);
        else
            directive->is_incomplete = true;
        if (!token_spells(end, ","))
            return;
        first = end + 1;
    }
}

static void read_clause(Arena *arena, Directive *directive, const Token *name, bool is_openacc)
{
    const Token *opener = token_spells(name + 1, "(") ? name + 1 : NULL;
    DataOperand model = {.map = MAP_TO_FROM};
    if (opener && token_spells(name, "if")) {
        const Token *colon = find_colon(opener + 1);
        directive->condition = text_or_null(arena, (token_spells(colon, ":") ? colon : opener) + 1,
                                            token_closer(opener));
    } else if (opener && token_is_among(name, "use_device use_device_ptr use_device_addr")) {
        read_list(arena, directive, opener, (DataOperand){.is_use_device = true});
    } else if (opener && is_openacc && directive->construct == CONSTRUCT_UPDATE &&
               token_is_among(name, "device self host")) {
        read_list(arena, directive, opener,
                  (DataOperand){.map = token_spells(name, "device") ? MAP_TO : MAP_FROM});
    } else if (opener && (token_spells(name, "map") || find_map(name, &model.map))) {
        read_list(arena, directive, opener, model);
    } else if (directive->construct != CONSTRUCT_COMPUTE && !token_is_among(name, harmless_words)) {
        directive->is_incomplete = true; // a macro, perhaps
    }
}

// The token after the construct's name; NULL if it is another.
static const Token *match(const Token *token, const char *const words[4])
{
    for (int i = 0; i < 4 && words[i]; i++, token++)
        if (!token_is_among(token, words[i]))
            return NULL;
    return token;
}

bool directive_read(Arena *arena, const Token *first, Directive *directive)
{
    const Token *token = NULL;
    for (size_t i = 0; i < LENGTH(constructs) && !token; i++) {
        token = match(first, constructs[i].words);
        *directive = (Directive){.construct = constructs[i].construct};
    }
    if (!token)
        return false;
    bool if_present = false;
    for (; token->kind; token = token_after_group(token)) {
        if_present |= token_spells(token, "if_present");
        if (token->kind == TOKEN_NAME)
            read_clause(arena, directive, token, token_spells(first, "acc"));
    }
    list_each (DataOperand, operand, &directive->operands)
        operand->is_surely_present = if_present;
    return true;
}
