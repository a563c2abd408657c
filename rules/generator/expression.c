#include "rules/generator/expression.h"

#include "common/text.h"

#include <inttypes.h>

const char *term_expression(Arena *arena, const Term *term, bool heeds_unknowns)
{
    static const struct {
        const char *exact, *quick;
    } patterns[] = {
        [TERM_ADD] = {"number_add(%s, %s)", NULL},
        [TERM_SUBTRACT] = {"number_subtract(%s, %s)", NULL},
        [TERM_MULTIPLY] = {"number_multiply(%s, %s)", NULL},
        [TERM_DIVIDE] = {"number_divide(%s, %s)", NULL},
        [TERM_REMAINDER] = {"number_remainder(%s, %s)", NULL},
        [TERM_MIN] = {"number_min(%s, %s)", NULL},
        [TERM_MAX] = {"number_max(%s, %s)", NULL},
        [TERM_ABS] = {"number_abs(%s)", NULL},
        [TERM_EQUAL] = {"number_equal(%s, %s)", "(%s == %s)"},
        [TERM_NOT_EQUAL] = {"number_not_equal(%s, %s)", "(%s != %s)"},
        [TERM_AT_LEAST] = {"number_at_least(%s, %s)", "(%s >= %s)"},
        [TERM_AND] = {"number_and(%s, %s)", "(!!%s & !!%s)"},
        [TERM_OR] = {"number_or(%s, %s)", "(!!%s | !!%s)"},
        [TERM_IF] = {"number_if(%s, %s, %s)", "number_if(!!%s, %s, %s)"},
    };
    if (!term)
        return "";
    if (!term->a)
        return string_format(arena, term->kind == TERM_PARAM ? "values[%" PRId64 "]" : "%" PRId64,
                             term->value);
    const char *quick = heeds_unknowns ? NULL : patterns[term->kind].quick;
    return string_format(arena, quick ? quick : patterns[term->kind].exact,
                         term_expression(arena, term->a, heeds_unknowns),
                         term_expression(arena, term->b, heeds_unknowns),
                         term_expression(arena, term->c, heeds_unknowns));
}
