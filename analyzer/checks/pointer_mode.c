// Scalars and results must be on the side that the pointer mode names.
#include "analyzer/checks/checks.h"

// Nothing is waited for by rotg, which stays on the host, or by a call on empty vectors.
static bool waits_in_capture(const Call *call, const Use *result)
{
    if (!result->is_written || result->place != PLACE_HOST ||
        call->record->state->capture_stream != record_stream(call->record))
        return false;
    list_each (const Use, use, &call->uses)
        if (use->place == PLACE_DEVICE && use->is_touched == ANSWER_YES)
            return true;
    return false;
}

static Ruling report_wait_in_capture(Call *call, const Use *use)
{
    const State *state = call->record->state;
    if (state->last_possible_wait > state->capture_start)
        return (Ruling){VERDICT_UNDECIDED, .reason = "its stream may be being captured"};
    Fault *fault = report_absence(call, RULE_POINTER_MODE, SEVERITY_ERROR, use);
    fault->obstacle = "the fault needs the program's own capture";
    fault_say(fault,
              "in host pointer mode the call waits for its %s, and a stream that is being captured "
              "cannot wait; keep it in device memory, and set the mode to device",
              param_name(call, use->param));
    return fault->ruling;
}

static Ruling check_use(Call *call, const Use *use)
{
    const IrCall *site = call->record->site->call;
    ParamIndex mode = routine_param(call->routine, ROLE_POINTER_MODE);
    if (!site->sets_pointer_mode && waits_in_capture(call, use))
        return report_wait_in_capture(call, use);
    if (site->sets_pointer_mode || site->is_on_device || use->space == SPACE_PINNED ||
        use->space == SPACE_MANAGED)
        return (Ruling){.verdict = VERDICT_PROVED};
    if (use->place == PLACE_ANYWHERE)
        return ruling_of_unknown(call, call_integer(call, mode));
    if (use->space == SPACE_UNKNOWN)
        return ruling_of_unknown_space(call, use);
    bool wants_device = use->place == PLACE_DEVICE;
    if (wants_device == (use->space == SPACE_DEVICE) ||
        (wants_device && engine_shares_host_memory(call->engine, use->pointer)))
        return (Ruling){.verdict = VERDICT_PROVED};

    // A device result in host mode is only a warning, since some routines still deliver it.
    Severity severity = !wants_device && use->is_written ? SEVERITY_WARNING : SEVERITY_ERROR;
    Fault *fault = report_absence(call, RULE_POINTER_MODE, severity, use);
    fault_say(fault, "%s is in %s memory, but the pointer mode is %s",
              introduce_operand(fault, use), space_name(use->space),
              wants_device ? "device" : "host");
    note_origin(fault, use);
    Value owner =
        mode == NO_PARAM ? (Value){0} : call->arguments[call->routine->params[mode].owner];
    if (owner.kind == VALUE_POINTER && !wants_device)
        fault_note(fault, owner.region->location,
                   "the mode starts as host; set it to device before the call");
    return fault->ruling;
}

void check_pointer_mode(Call *call)
{
    check_requirements(call, RULE_POINTER_MODE);
    list_each (const Use, use, &call->uses)
        if (use->is_touched != ANSWER_NO && !operand_has_fault(call, use->param) && use->operand &&
            use->operand->place == PLACE_BY_POINTER_MODE)
            settle(call, OBLIGATION_LOCATION, use->param, check_use(call, use));
}
