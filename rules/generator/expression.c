#include "rules/generator/expression.h"

#include "common/text.h"

#include <inttypes.h>

const char *term_expression(Arena *arena, const Term *term)
{
    static const char *const operators[] = {
        [TERM_ADD] = "add",
        [TERM_SUBTRACT] = "subtract",
        [TERM_MULTIPLY] = "multiply",
        [TERM_DIVIDE] = "divide",
        [TERM_REMAINDER] = "remainder",
        [TERM_MIN] = "min",
        [TERM_MAX] = "max",
        [TERM_ABS] = "abs",
        [TERM_EQUAL] = "equal",
        [TERM_NOT_EQUAL] = "not_equal",
        [TERM_AT_LEAST] = "at_least",
        [TERM_AND] = "and",
        [TERM_OR] = "or",
        [TERM_IF] = "if",
    };
    if (!term->a)
        return string_format(arena, term->kind == TERM_PARAM ? "values[%" PRId64 "]" : "%" PRId64,
                             term->value);
    Text call = {.arena = arena};
    text_printf(&call, "number_%s(%s", operators[term->kind], term_expression(arena, term->a));
    if (term->b)
        text_printf(&call, ", %s", term_expression(arena, term->b));
    if (term->c)
        text_printf(&call, ", %s", term_expression(arena, term->c));
    text_add(&call, ")");
    return text_string(&call);
}
