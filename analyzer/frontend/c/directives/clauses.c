// Reads one directive's name and clauses.
#include "analyzer/frontend/c/directives/directive.h"

// The colon of `[lower:length]`, skipping those of `a ? b : c`; or else the closing bracket.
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
        operand->sections[operand->rank++] = (ArraySection){text_or_null(arena, token + 1, colon),
                                                            text_or_null(arena, colon + 1, stop)};
    }
    return operand->base && token == end;
}

// operands: operand ("," operand)*
static void read_operands(Arena *arena, Directive *directive, const Token *first,
                          ClauseMeaning clause)
{
    for (;;) {
        const Token *end = token_find(first, ",");
        DataOperand operand = {.clause = clause};
        if (read_operand(arena, first, end, &operand))
            list_push(arena, &directive->operands, operand);
        else
            directive->meaning.unreadable = tokens_text(arena, first, end);
        if (!token_spells(end, ","))
            return;
        first = end + 1;
    }
}

// clause: name ("(" (modifier* ":")? arguments ")")?
static void read_clause(Arena *arena, Directive *directive, const Token *name)
{
    bool has_arguments = token_spells(name + 1, "(");
    const Token *first = name + 2, *colon = has_arguments ? find_colon(first) : name;
    StringList modifiers = {0};
    if (token_spells(colon, ":")) {
        for (; first < colon; first = token_after_group(first))
            if (first->kind == TOKEN_NAME)
                list_push(arena, &modifiers, token_text(arena, first));
        first = colon + 1;
    }
    ClauseMeaning clause =
        offload_add_clause(&directive->meaning, token_text(arena, name), &modifiers, has_arguments);
    if (clause.role == CLAUSE_CONDITION)
        directive->condition = text_or_null(arena, first, token_closer(name + 1));
    else if (clause.role != CLAUSE_PLAIN)
        read_operands(arena, directive, first, clause);
}

bool directive_read(Arena *arena, const Token *first, Directive *directive)
{
    const char *words[LONGEST_DIRECTIVE_NAME] = {0};
    for (int i = 0; i < LONGEST_DIRECTIVE_NAME && first[i].kind; i++)
        words[i] = token_text(arena, &first[i]);
    *directive = (Directive){0};
    int length = offload_read_name(words, &directive->meaning);
    for (const Token *token = first + length; length && token->kind;
         token = token_after_group(token))
        if (token->kind == TOKEN_NAME)
            read_clause(arena, directive, token);
    return length > 0;
}
