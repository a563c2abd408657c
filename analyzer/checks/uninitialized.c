// What a call reads must have been written. A benchmark that fills nothing is left alone.
#include "analyzer/checks/checks.h"

static bool is_unwritten(const Call *call, const Use *use)
{
    return use->pointer.kind == VALUE_POINTER &&
           layout_is_unwritten(call->record->state, use->pointer.region);
}

static bool is_read_array(const Use *use)
{
    return use->operand && !use_is_scalar(use) && use->kind != USE_TABLE &&
           use->is_read != ANSWER_NO;
}

static void check_result(Call *call)
{
    const Use *result = NULL;
    size_t inputs = 0;
    list_each (const Use, use, &call->uses) {
        if (!is_read_array(use))
            continue;
        if (use->is_written && use->is_read == ANSWER_YES && is_unwritten(call, use))
            result = use;
        else if (is_unwritten(call, use))
            return;
        else
            inputs += !use->is_written;
    }
    if (!result || !inputs)
        return;
    Fault *fault = report_operand(call, RULE_UNINITIALIZED, SEVERITY_WARNING, result);
    ParamIndex scalar = result->operand->unread_if_zero;
    if (scalar == NO_PARAM)
        fault_say(fault,
                  "the call updates %s, which has never been written; clear or fill it first",
                  quote_buffer(fault, result));
    else
        fault_say(fault,
                  "%s is not 0, so the call reads %s, which has never been written; clear it, or "
                  "make %s 0",
                  param_name(call, scalar), quote_buffer(fault, result), param_name(call, scalar));
    note_origin(fault, result);
}

// The one copy or fill that the buffer has had took its count of elements for one of bytes.
static void check_short_write(Call *call, const Use *use)
{
    const Write *write = use_object(call, use).writes;
    if (!write || write->older || !write->contents || !poly_is(write->start, 0) ||
        use->space != SPACE_DEVICE || use->pointer.region->kind != REGION_HEAP ||
        use->is_read != ANSWER_YES || use->element_size < 2 || !use->end)
        return;
    Scenario scenario = call->scenario;
    const Poly *written = scenario_resolve(&scenario, write->bytes);
    if (poly_times(written, use->element_size) != use->end ||
        poly_add(use->pointer.poly, use_reach(call, use)) != use->end)
        return;
    Fault *fault = report_operand(call, RULE_UNINITIALIZED, SEVERITY_WARNING, use);
    fault->obstacle = "the fault is in an earlier copy, not in the call";
    fault_say(fault, "the call reads all of %s, but only its first %s bytes have been written",
              quote_buffer(fault, use), poly_text(written));
    note_allocation(fault, use);
    fault_note(fault, write->location, "this counts in bytes: a `sizeof` may be missing");
}

void check_uninitialized(Call *call)
{
    if (call->faults.count || call->record->state->is_damaged ||
        call->routine->action != ACTION_COMPUTE)
        return;
    check_result(call);
    list_each (const Use, use, &call->uses)
        if (is_read_array(use) && !call->faults.count)
            check_short_write(call, use);
}
