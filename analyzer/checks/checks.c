#include "analyzer/checks/checks.h"

#include "analyzer/engine/state/trace.h"
#include "analyzer/solver/rewrite.h"

// In order from cause to symptom: the first check that explains a mistake reports it.
static void (*const checks[])(Call *call) = {
    check_handle,
    check_invalid_argument,
    check_batch_array,
    check_lifetime,
    check_offload_data,
    check_host_pointer,
    check_pointer_mode,
    check_data_type,
    check_size_overflow,
    check_annotation,
    check_row_major,
    check_leading_dimension,
    check_shape_mismatch,
    check_batch_stride,
    check_out_of_bounds,
    check_other_dimension,
    check_bytes_as_count,
    check_crossed_objects,
    check_wrapper_parameters,
    check_own_height,
    check_aliasing,
    check_stream,
    check_uninitialized,
    check_workspace,
    check_queried_workspace,
    check_other_triangle,
    check_wrong_device,
    check_other_calls,
};

enum { EFFORT_OF_A_PROOF_STEP = 16 };

void check_call(Call *call)
{
    call_list_obligations(call);
    for (size_t i = 0; i < LENGTH(checks); i++)
        checks[i](call);
    // What a call computes has a budget of its own, so that it never costs a verdict.
    Engine *engine = call->engine;
    size_t effort = engine->algebra->effort, bytes = arena_size(engine->arena);
    check_reference(call);
    check_zero_triangle(call);
    engine->trace->effort += EFFORT_OF_A_PROOF_STEP * (engine->algebra->effort - effort) +
                             (arena_size(engine->arena) - bytes) / 2;
    engine->algebra->effort = effort;
}

bool shapes_are_explained(const Call *call)
{
    list_each (Fault *const, fault, &call->faults)
        if (rule_is_about_shapes((*fault)->rule) || (*fault)->rule == RULE_INVALID_ARGUMENT)
            return true;
    return false;
}

bool are_unrelated_sizes(const Call *call, const Poly *a, const Poly *b)
{
    if (!a || !b || a->count != 1 || b->count != 1 || poly_divide_exactly(a, b) ||
        poly_divide_exactly(b, a) || !are_free_sizes(a, b))
        return false;
    for (const Fact *fact = call->scenario.facts; fact; fact = fact->previous) {
        SymbolList symbols = {0};
        fact_gather_symbols(fact, &symbols);
        bool tests_a = false, tests_b = false;
        list_each (Symbol *const, symbol, &symbols) {
            tests_a |= poly_mentions(a, *symbol) && !poly_mentions(b, *symbol);
            tests_b |= poly_mentions(b, *symbol) && !poly_mentions(a, *symbol);
        }
        if (tests_a && tests_b)
            return false;
    }
    return true;
}

bool operand_has_fault(const Call *call, ParamIndex param)
{
    list_each (Fault *const, fault, &call->faults)
        if ((*fault)->use ? (*fault)->use->param == param : (*fault)->culprit == param)
            return true;
    return false;
}

// The argument that keeps a requirement open: one from a gap if there is any.
static const Poly *requirement_subject(Call *call, const Term *term)
{
    bool is_number = term->kind == TERM_PARAM && call->arguments[term->value].kind != VALUE_POINTER;
    const Poly *subject =
        is_number ? call_integer(call, (ParamIndex)term->value) : call->engine->algebra->zero;
    const Term *parts[] = {term->a, term->b, term->c};
    for (size_t i = 0; i < LENGTH(parts) && !poly_depends_on(subject, SYMBOL_GAP); i++) {
        const Poly *part = parts[i] ? requirement_subject(call, parts[i]) : subject;
        subject = poly_depends_on(part, SYMBOL_GAP | SYMBOL_FREE) ? part : subject;
    }
    return subject;
}

// Why a term is open: it is left to the origin of a pointer in it, or else to one of its numbers.
static Ruling ruling_of_open_term(Call *call, const Term *term)
{
    Ruling worst = {.verdict = VERDICT_PROVED};
    if (term->kind == TERM_PARAM && call->numbers.values[term->value] == UNKNOWN_NUMBER)
        return call->arguments[term->value].kind == VALUE_POINTER
                   ? ruling_on_origin(call, call->arguments[term->value])
                   : ruling_of_unknown(call, call_integer(call, (ParamIndex)term->value));
    const Term *parts[] = {term->a, term->b, term->c};
    for (size_t i = 0; i < LENGTH(parts) && parts[i]; i++) {
        bool is_condition = parts[i]->kind >= TERM_EQUAL && parts[i]->kind <= TERM_OR;
        if (is_condition && call_term_holds(call, parts[i], ANSWER_YES) != ANSWER_UNKNOWN)
            continue;
        Ruling ruling = ruling_of_open_term(call, parts[i]);
        worst = ruling.verdict > worst.verdict ? ruling : worst;
    }
    return worst;
}

static Ruling ruling_of_open(Call *call, const Term *term)
{
    Ruling ruling = ruling_of_open_term(call, term);
    return ruling.verdict == VERDICT_PROVED
               ? ruling_of_unknown(call, requirement_subject(call, term))
               : ruling;
}

void check_limits(Call *call)
{
    for (int i = 0; i < call->routine->limit_count; i++) {
        const ContractLimit *limit = &call->routine->limits[i];
        Answer holds = call_term_holds(call, limit->holds, ANSWER_YES);
        if (holds == ANSWER_YES)
            continue;
        Ruling ruling = ruling_of_open(call, limit->holds);
        if (holds == ANSWER_NO || ruling.verdict == VERDICT_UNDECIDED)
            ruling = (Ruling){VERDICT_UNDECIDED,
                              .reason = string_format(
                                  call->engine->arena, "the contract %s cover %s",
                                  holds == ANSWER_NO ? "does not" : "may not", limit->beyond)};
        settle(call, OBLIGATION_ARGUMENTS, NO_PARAM, ruling);
    }
}

static Ruling rule_on_requirement(Call *call, const Term *holds)
{
    Answer answer = call_term_holds(call, holds, ANSWER_YES);
    if (answer == ANSWER_YES)
        return (Ruling){.verdict = VERDICT_PROVED};
    if (term_holds(holds, &call->numbers, ANSWER_YES) == ANSWER_NO)
        return ruling_of_fault(call, SEVERITY_ERROR);
    if (holds->kind == TERM_AT_LEAST && holds->a->kind == TERM_PARAM &&
        holds->b->kind == TERM_CONSTANT)
        return rule_on(call, call->facts,
                       poly_subtract(call_term(call, holds->a), call_term(call, holds->b)));
    return ruling_of_open(call, holds);
}

Fault *check_requirements(Call *call, Rule rule)
{
    Fault *fault = NULL;
    for (int i = 0; i < call->routine->requirement_count; i++) {
        const Requirement *requirement = &call->routine->requirements[i];
        if (requirement->rule != rule)
            continue;
        Ruling ruling = rule_on_requirement(call, requirement->holds);
        settle(call, OBLIGATION_ARGUMENTS, NO_PARAM, ruling);
        if (ruling.verdict != VERDICT_FAULTY || fault)
            continue;
        fault = fault_report((Fault){call, rule, ruling, .culprit = requirement->culprit});
        // An attribute that still has its first value may be set by a statement that was lost.
        const Attribute *attribute = call->routine->params[requirement->culprit].attribute;
        fault->ruling.rests_on_absence |=
            attribute && call->numbers.values[requirement->culprit] == attribute->initial;
        if (attribute && call->arguments[requirement->culprit].kind == VALUE_POINTER)
            fault->obstacle = "a witness leaves out a buffer that the call does not use";
        fault_say(fault, "%s is %s, but it must %s", param_name(call, requirement->culprit),
                  quote_argument(fault, requirement->culprit), requirement->expectation);
    }
    return fault;
}

Fault *report_operand(Call *call, Rule rule, Severity severity, const Use *use)
{
    Ruling ruling = ruling_of_fault(call, severity);
    return fault_report((Fault){call, rule, ruling, .culprit = use->param, .use = use});
}

Fault *report_absence(Call *call, Rule rule, Severity severity, const Use *use)
{
    Fault *fault = report_operand(call, rule, severity, use);
    fault->ruling.rests_on_absence = true;
    return fault;
}

Ruling ruling_of_unknown_space(const Call *call, const Use *use)
{
    const Gap *gap = use_object(call, use).space_gap;
    const Region *root = use->pointer.region ? region_root(use->pointer.region) : NULL;
    if (gap || (root && !root->address))
        return ruling_of_gap(call, "it depends on", gap);
    return ruling_of_unknown(call, root ? root->address : use->pointer.poly);
}
