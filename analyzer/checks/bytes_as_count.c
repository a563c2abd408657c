// A size, ld or increment that is written with a factor of `sizeof`. cuBLAS counts elements, so
// that is suspect even where the size of the buffer is not known.
#include "analyzer/checks/checks.h"
#include "analyzer/obligations/source.h"

#include <string.h>

// `n * sizeof(float)`, but not `sizeof(Point) / sizeof(float)` or `words(sizeof(Point))`.
static bool is_in_bytes(const char *text)
{
    const char *size = text ? strstr(text, "sizeof") : NULL;
    if (!size || text[strcspn(text, "/?")] || strstr(text, ">>"))
        return false;
    int depth = 0;
    for (const char *before = text; before < size; before++)
        depth += (*before == '(' || *before == '[') - (*before == ')' || *before == ']');
    return depth == 0 && (size == text || strchr(" *)", size[-1])) &&
           strchr(" (", size[strlen("sizeof")]);
}

static void check_argument(Call *call, const Use *use, ParamIndex param)
{
    if (param == NO_PARAM || param >= call->routine->arity || shapes_are_explained(call))
        return;
    const Poly *size = poly_constant(call->engine->algebra, use->element_size);
    if (!is_in_bytes(argument_at(call, param, blame_level(call, param))->text) ||
        !poly_divide_exactly(call_integer(call, param), size))
        return;
    Ruling ruling = ruling_of_fault(call, SEVERITY_WARNING);
    Fault *fault =
        fault_report((Fault){call, RULE_OUT_OF_BOUNDS, ruling, .culprit = param, .use = use});
    fault->obstacle = "the size of the buffer is not known";
    fault_say(fault, "%s is %s, a number of bytes, but it must count the elements of %s",
              param_name(call, param), quote_argument(fault, param), use_name(call, use));
}

void check_bytes_as_count(Call *call)
{
    list_each (const Limit, limit, &geometry_of(call)->limits) {
        const Use *use = limit->use;
        if (limit->kind != LIMIT_END || limit->ruling.verdict == VERDICT_PROVED ||
            use->kind != USE_DIRECT || !use->is_described || use->element_size < 2 ||
            use->operand->is_workspace)
            continue;
        check_argument(call, use, call_term_param(call, use->operand->rows));
        check_argument(call, use, call_term_param(call, use->operand->columns));
        check_argument(call, use, use->operand->ld);
        check_argument(call, use, use->operand->stride);
    }
}
