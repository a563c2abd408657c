// Finds directives, written as `#pragma`, as `_Pragma("...")` or through a macro, and puts code in
// their place: see directive.h.
#include "analyzer/frontend/c/directives/directive.h"

#include "analyzer/frontend/c/text/outline.h"
#include "common/text.h"

enum { EXPANSION_LIMIT = 4 };

typedef struct {
    Directives *directives;
    const Survey *survey;
    SourceFile *file;
} DirectiveRewriter;

static void add_expression(Text *text, const char *expression)
{
    if (expression)
        text_printf(text, "(void)(%s);", expression);
}

static const char *code_for(Arena *arena, const Directive *directive, size_t number)
{
    Text text = {.arena = arena};
    text_printf(&text, "if(__tidy_directive+%zu){{", number);
    add_expression(&text, directive->condition);
    text_add(&text, "}");
    list_each (const DataOperand, operand, &directive->operands) {
        text_add(&text, "{");
        add_expression(&text, operand->base);
        for (int i = 0; i < operand->rank; i++) {
            add_expression(&text, operand->sections[i].lower);
            add_expression(&text, operand->sections[i].length);
        }
        text_add(&text, "}");
    }
    text_add(&text, offload_is_region(&directive->meaning) ? "}else " : "}else;");
    return text_string(&text);
}

static void declare_names(Directives *directives, const Token *token, const Token *end)
{
    for (; token != end && token->kind; token++)
        if (token->kind == TOKEN_NAME)
            table_add(&directives->declared, token->start, token->length);
}

// Records `omp requires unified_shared_memory`, and the names that `omp declare target` puts on the
// device. Without a list, those are the names in `section`, the code up to the next directive.
static void note_openmp_declaration(DirectiveRewriter *rewriter, const Token *first,
                                    uint32_t section)
{
    if (token_spells(first + 1, "requires"))
        rewriter->directives->has_unified_memory |=
            token_find(first, "unified_shared_memory")->kind;
    const Token *word = first + 1 + token_spells(first + 1, "begin");
    if (!token_spells(word, "declare") || !token_spells(word + 1, "target"))
        return;
    declare_names(rewriter->directives, word + 2, NULL);
    const Token *token = rewriter->file->code;
    for (; token->kind && !word[2].kind && token->section <= section; token++)
        if (token->section == section)
            declare_names(rewriter->directives, token, token + 1);
}

static void rewrite(DirectiveRewriter *rewriter, const Token *first, const char *start,
                    const char *end, uint32_t section)
{
    Directives *directives = rewriter->directives;
    Directive directive;
    if (token_spells(first, "omp"))
        note_openmp_declaration(rewriter, first, section);
    if (!directive_read(directives->arena, first, &directive))
        return;
    if (directive.meaning.construct == OFFLOAD_DECLARE) {
        declare_names(directives, first + 2, NULL);
        Outline outline =
            outline_from(directives->arena, survey_visit(rewriter->survey, rewriter->file));
        const Item *item = outline_item_at(&outline, start);
        if (!item || item->kind != ITEM_FUNCTION)
            return;
    }
    source_file_change(rewriter->file, start, end,
                       code_for(directives->arena, &directive, directives->list.count));
    list_push(directives->arena, &directives->list, directive);
    directives->has_async_work |= directive.meaning.is_async;
}

static const Token *unquoted(Arena *arena, const Token *string)
{
    return tokens_of(
        arena, string_slice(arena, string->start + 1, string->length > 2 ? string->length - 2 : 0));
}

// The macro's body with the arguments at `opener` put in. `#x` gives the tokens of x, not a string.
static const Token *expand(Arena *arena, const Macro *macro, const Token *opener)
{
    Text text = {.arena = arena};
    for (const Token *token = macro->body; token->kind; token++) {
        const Token *parameter = macro->parameters + 1, *argument = opener + 1;
        const char *name = token_spells(token, "__VA_ARGS__") ? "..." : token_text(arena, token);
        while (parameter->kind && !token_spells(parameter, name) &&
               token_spells(parameter + 1, ",")) {
            parameter += 2;
            argument = token_find(argument, ",");
            argument += token_spells(argument, ",");
        }
        if (token->kind == TOKEN_NAME && token_spells(parameter, name))
            name = tokens_text(arena, argument, token_find(argument, *name == '.' ? "" : ","));
        text_printf(&text, "%s ", token_spells(token, "#") ? "" : name);
    }
    return tokens_of(arena, text_string(&text));
}

// The words of the pragma that `_Pragma(...)` makes, or a macro that is only that; or NULL.
static const Token *pragma_made_by(const DirectiveRewriter *rewriter, const Token *name, int depth)
{
    Arena *arena = rewriter->directives->arena;
    if (name->kind != TOKEN_NAME || !token_spells(name + 1, "("))
        return NULL;
    const Macros *macros = &rewriter->survey->macros;
    if (token_spells(name, "_Pragma")) {
        const Token *operand = name + 2;
        if (operand->kind == TOKEN_STRING)
            return unquoted(arena, operand);
        // Anything else is a macro that makes the string.
        while (macros_find(macros, operand) && token_spells(operand + 1, "("))
            operand += 2;
        return tokens_of(arena, tokens_text(arena, operand, token_closer(operand - 1)));
    }
    const Macro *macro = macros_find(macros, name);
    if (!macro || !macro->parameters || depth == EXPANSION_LIMIT || !macro->body->kind ||
        !token_spells(macro->body + 1, "(") || token_after_group(macro->body + 1)->kind ||
        !(token_spells(macro->body, "_Pragma") || macros_find(macros, macro->body)))
        return NULL;
    return pragma_made_by(rewriter, expand(arena, macro, name + 1), depth + 1);
}

static void rewrite_operators(DirectiveRewriter *rewriter, const Token *token)
{
    for (; token->kind; token++) {
        const Token *words = pragma_made_by(rewriter, token, 0);
        if (words && token_closer(token + 1)->kind)
            rewrite(rewriter, words, token->start, token_stop(token_closer(token + 1)),
                    token->section);
    }
}

static void rewrite_file(DirectiveRewriter *rewriter)
{
    list_each (const ControlLine, line, &rewriter->file->controls) {
        const Token *keyword = line->keyword;
        if (token_spells(keyword, "pragma"))
            rewrite(rewriter, keyword + 1, line->start, line->end, keyword->section + 1);
        if (!token_spells(keyword, "define") || !keyword[1].kind)
            continue;
        // A macro that is one pragma made of its arguments is rewritten where it is used.
        Macro macro = macro_read(keyword + 1);
        bool is_one_call = macro.parameters && macro.body->kind &&
                           token_spells(macro.body + 1, "(") &&
                           !token_after_group(macro.body + 1)->kind;
        if (!is_one_call)
            rewrite_operators(rewriter, macro.body);
    }
    rewrite_operators(rewriter, rewriter->file->code);
}

void directives_rewrite(Directives *directives, const Survey *survey)
{
    list_each (Visit *, visit, &survey->visits) {
        SourceFile *file = (*visit)->file;
        if (table_add_string(&directives->rewritten, file->path))
            rewrite_file(&(DirectiveRewriter){directives, survey, file});
    }
    list_each (Directive, directive, &directives->list)
        list_each (DataOperand, operand, &directive->operands)
            operand->is_resident |=
                directives->has_unified_memory || table_get(&directives->declared, operand->base);
}
