// The sizes and ops must describe the matrices that the buffers hold. They are to blame when
// another size or op makes everything fit.
#include "analyzer/checks/checks.h"

void check_shape_mismatch(Call *call)
{
    const Limit *limit = geometry_of(call)->broken;
    if (shapes_are_explained(call) || check_requirements(call, RULE_SHAPE_MISMATCH) || !limit)
        return;
    const Correction *correction = corrections_of(call)->best[CHANGE_OF_SHAPE];
    ParamIndex culprit = corrections_of(call)->changed[CHANGE_OF_SHAPE];
    const Use *use = limit->use;
    if (!correction || !use->operand ||
        (limit->kind != LIMIT_LD && operand_is_condemned(call, use->param)))
        return;
    Fault *fault = fault_report((Fault){call, RULE_SHAPE_MISMATCH, limit->ruling,
                                        .culprit = culprit, .use = use, .correction = correction});
    const char *shape = use_is_matrix(use)
                            ? string_format(call->engine->arena, "%s by %s",
                                            quote_term(fault, use->operand->rows, use->rows),
                                            quote_term(fault, use->operand->columns, use->columns))
                            : string_format(call->engine->arena, "%s long",
                                            quote_term(fault, use->operand->columns, use->columns));
    const char *conflict =
        limit->kind == LIMIT_LD
            ? string_format(call->engine->arena, "%s is %s", param_name(call, use->operand->ld),
                            quote_argument(fault, use->operand->ld))
            : string_format(call->engine->arena, "that is not the shape of %s",
                            quote_buffer(fault, use));
    if (call->routine->params[culprit].role == ROLE_OPERAND)
        fault_say(fault, "the stored %s is %s, but %s; the operands are the wrong way round",
                  param_name(call, use->param), shape, conflict);
    else
        fault_say(fault, "%s is %s, which makes the stored %s %s, but %s",
                  param_name(call, culprit), quote_argument(fault, culprit),
                  param_name(call, use->param), shape, conflict);
    explain_limit(fault, limit);
}
