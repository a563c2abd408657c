// The sizes and ops must describe the matrices that the buffers hold. They are to blame when
// another size or op makes everything fit.
#include "analyzer/checks/checks.h"
#include "analyzer/ir/build.h"

// A packed routine reads n(n+1)/2 elements. A buffer of n*n may only be generous, unless the
// program has filled it to its last element, or by rows and columns.
static void check_packed(Call *call, const Use *use)
{
    const Poly *n = call_integer(call, routine_param(call->routine, ROLE_SIZE));
    const Poly *full = poly_multiply(n, n);
    Algebra *algebra = call->engine->algebra;
    if (!use->operand || use->operand->form != FORM_ARRAY || use->kind != USE_DIRECT ||
        use->is_read != ANSWER_YES || !full || poly_is(n, 1) ||
        use->rows != poly_quotient(poly_add(full, n), poly_constant(algebra, 2)) ||
        use->pointer.kind != VALUE_POINTER || !poly_is(use->pointer.poly, 0) ||
        use->end != poly_times(full, use->element_size))
        return;
    Value last = call_load(call, use->pointer, poly_plus(full, -1),
                           ir_number_type(call->engine->arena, use->type));
    const Write *write = layout_find(call->record->state, use->pointer.region, use->pointer.poly);
    bool is_full = last.kind == VALUE_REAL && last.real != 0;
    for (size_t i = 0; write && i < write->contents->patterns.count; i++) {
        const Pattern *pattern = write->contents->patterns.items[i];
        is_full |= pattern->origin == PATTERN_FILLED && pattern->dimensions.count == 1 &&
                   pattern->dimensions.items[0].stride == poly_times(n, use->element_size);
    }
    if (!is_full)
        return;
    Fault *fault = report_operand(call, RULE_SHAPE_MISMATCH, SEVERITY_WARNING, use);
    fault->obstacle = "the call is valid, and only reads the wrong elements";
    fault_say(fault, "%s holds a full matrix, but %s takes one triangle, packed column by column",
              quote_buffer(fault, use), call->routine->spelling);
    note_allocation(fault, use);
}

// The values of a size such as `op == N ? rows : cols`: both, if the op is a parameter that nothing
// tests.
static void list_values(Call *call, const Term *size, PolyList *values)
{
    if (size->kind != TERM_IF || call_term_holds(call, size->a, ANSWER_YES) != ANSWER_UNKNOWN) {
        list_push(call->engine->arena, values, call_term(call, size));
        return;
    }
    const Term *op = size->a;
    while (op->a)
        op = op->a;
    const Symbol *given = poly_as_symbol(call_term(call, op));
    SymbolList tested = {0};
    for (const Fact *fact = call->scenario.facts; fact; fact = fact->previous)
        fact_gather_symbols(fact, &tested);
    if (given && given->kind == SYMBOL_PARAMETER && !symbols_contain(&tested, given)) {
        list_values(call, size->b, values);
        list_values(call, size->c, values);
    }
}

// Layouts that fit each other only if one of them is square, though its two sizes are free.
static void check_equality(Call *call, const Requirement *requirement, const Poly *a, const Poly *b)
{
    list_each (const Use, use, &call->uses) {
        if (!use_is_matrix(use) || shapes_are_explained(call) ||
            !((use->rows == a && use->columns == b) || (use->rows == b && use->columns == a)) ||
            !are_unrelated_sizes(call, a, b))
            continue;
        Ruling ruling = {
            VERDICT_FAULTY, .severity = SEVERITY_WARNING,
            .condition = string_format(call->engine->arena, "%s == %s", poly_text(a), poly_text(b)),
            .facts = facts_of_failure(call, call->facts, poly_subtract(a, b))};
        if (!ruling.facts)
            continue;
        Fault *fault = fault_report(
            (Fault){call, RULE_SHAPE_MISMATCH, ruling, .culprit = requirement->culprit});
        fault->obstacle = "it may take a certain op to show";
        fault_say(fault, "%s is %s, but it must %s", param_name(call, requirement->culprit),
                  quote_argument(fault, requirement->culprit), requirement->expectation);
    }
}

static void check_open_requirement(Call *call, const Requirement *requirement)
{
    const Term *holds = requirement->holds;
    if (holds->kind == TERM_OR && call_term_holds(call, holds->b, ANSWER_NO) == ANSWER_NO)
        holds = holds->a;
    if (requirement->rule != RULE_SHAPE_MISMATCH || holds->kind != TERM_EQUAL)
        return;
    PolyList left = {0}, right = {0};
    list_values(call, holds->a, &left);
    list_values(call, holds->b, &right);
    list_each (const Poly *const, a, &left)
        list_each (const Poly *const, b, &right)
            check_equality(call, requirement, *a, *b);
}

void check_shape_mismatch(Call *call)
{
    list_each (const Use, use, &call->uses)
        if (!shapes_are_explained(call))
            check_packed(call, use);
    const Limit *limit = geometry_of(call)->broken;
    if (shapes_are_explained(call) || check_requirements(call, RULE_SHAPE_MISMATCH))
        return;
    for (int i = 0; i < call->routine->requirement_count && !limit && !call->is_coarse; i++)
        check_open_requirement(call, &call->routine->requirements[i]);
    if (!limit)
        return;
    const Correction *correction = corrections_of(call)->best[CHANGE_OF_SHAPE];
    ParamIndex culprit = corrections_of(call)->changed[CHANGE_OF_SHAPE];
    const Use *use = limit->use;
    if (!correction || !use->operand ||
        (limit->kind != LIMIT_LD && operand_has_fault(call, use->param)))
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
