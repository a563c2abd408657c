#include "analyzer/obligations/obligations.h"

#include "analyzer/obligations/fault.h"

static Obligation *find_obligation(const Call *call, ObligationKind kind, ParamIndex param)
{
    list_each (Obligation, obligation, &call->obligations)
        if (obligation->kind == kind && obligation->param == param)
            return obligation;
    return NULL;
}

static Obligation *require(Call *call, ObligationKind kind, ParamIndex param)
{
    if (!find_obligation(call, kind, param))
        list_push(
            call->engine->arena, &call->obligations,
            (Obligation){
                kind, param, false, {VERDICT_UNDECIDED, .reason = "no check could decide it"}});
    return find_obligation(call, kind, param);
}

static void list_for_use(Call *call, const Use *use)
{
    const Operand *operand = use->operand;
    bool has_ld = operand && (operand->form == FORM_MATRIX || operand->form == FORM_BAND);
    if (has_ld && operand->ld != NO_PARAM)
        require(call, OBLIGATION_LD, operand->ld);
    if (use->is_touched == ANSWER_NO)
        return;
    require(call, OBLIGATION_LOCATION, use->param);
    require(call, OBLIGATION_LIFETIME, use->param);
    require(call, OBLIGATION_MAPPING, use->param);
    require(call, OBLIGATION_BOUNDS, use->param);
    require(call, OBLIGATION_ORDER, use->param);
    if (use->is_written && use->kind == USE_DIRECT && operand && operand->count &&
        !poly_is(use->count, 1))
        require(call, OBLIGATION_SPACING, use->param);
    if (use->is_written && !use_is_scalar(use))
        require(call, OBLIGATION_OVERLAP, use->param);
    if (use->is_read != ANSWER_NO && call->routine->action == ACTION_COMPUTE)
        require(call, OBLIGATION_INITIALISATION, use->param);
}

bool call_needs_its_device(const Call *call)
{
    return call->routine->action == ACTION_COMPUTE &&
           call->routine->params[0].object == OBJECT_HANDLE;
}

void call_list_obligations(Call *call)
{
    const Routine *routine = call->routine;
    for (int i = 0; i < routine->arity && routine->action != ACTION_INITIALISE; i++)
        if (routine->params[i].role == ROLE_HANDLE || routine->params[i].role == ROLE_DESCRIPTOR)
            require(call, OBLIGATION_OBJECT, i);
    require(call, OBLIGATION_ARGUMENTS, NO_PARAM);
    require(call, OBLIGATION_TYPES, NO_PARAM);
    if (call_needs_its_device(call)) {
        require(call, OBLIGATION_WORKSPACE, NO_PARAM);
        require(call, OBLIGATION_DEVICE, NO_PARAM);
    }
    list_each (const Use, use, &call->uses)
        list_for_use(call, use);
}

void settle(Call *call, ObligationKind kind, ParamIndex param, Ruling ruling)
{
    Obligation *obligation = require(call, kind, param);
    if (!obligation->is_settled || ruling.verdict > obligation->ruling.verdict)
        obligation->ruling = ruling;
    obligation->is_settled = true;
}

const char *obligation_subject(const Call *call, const Obligation *obligation)
{
    static const char *const names[] = {
        [OBLIGATION_ARGUMENTS] = "arguments", [OBLIGATION_TYPES] = "types",
        [OBLIGATION_DEVICE] = "device",       [OBLIGATION_WORKSPACE] = "workspace",
        [OBLIGATION_LOCATION] = "location",   [OBLIGATION_LIFETIME] = "lifetime",
        [OBLIGATION_MAPPING] = "mapping",     [OBLIGATION_BOUNDS] = "bounds",
        [OBLIGATION_SPACING] = "spacing",     [OBLIGATION_OVERLAP] = "overlap",
        [OBLIGATION_ORDER] = "stream order",  [OBLIGATION_INITIALISATION] = "initialisation",
    };
    const char *name = names[obligation->kind];
    if (obligation->param == NO_PARAM)
        return name;
    const char *param = param_name(call, obligation->param);
    return name ? string_format(call->engine->arena, "%s of %s", name, param) : param;
}

static Assumptions assumptions_of_number(const Poly *poly)
{
    Assumptions assumptions = 0;
    SymbolList symbols = {0};
    poly_gather_symbols(poly, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        assumptions |= ((*symbol)->origin & SYMBOL_FREE ? ASSUME_SIZES : 0) |
                       ((*symbol)->kind & SYMBOL_STATE ? ASSUME_NO_OVERLAP : 0) |
                       ((*symbol)->is_from_getter ? ASSUME_GETTER : 0);
    return assumptions;
}

static Assumptions assumptions_of_value(const Call *call, Value value)
{
    Assumptions assumptions = value.kind == VALUE_COPY ? 0 : assumptions_of_number(value.poly);
    if (value.kind != VALUE_POINTER)
        return assumptions;
    const Region *root = region_root(value.region);
    if (value.shape && value.shape->tensor)
        assumptions |= ASSUME_TENSORS | (root->birth ? 0 : ASSUME_NO_OVERLAP);
    return assumptions | assumptions_of_number(root->bytes) |
           state_object(call->record->state, root).assumptions;
}

Assumptions call_assumptions(const Call *call)
{
    Assumptions assumptions = ASSUME_SUCCESS | call->engine->assumptions;
    for (int i = 0; i < call->routine->param_count; i++)
        assumptions |= assumptions_of_value(call, call->arguments[i]);
    list_each (const Use, use, &call->uses)
        assumptions |= assumptions_of_value(call, use->pointer);
    return assumptions | (call->record->state->lost_statements ? ASSUME_PARSED : 0);
}
