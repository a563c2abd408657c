// Unless beta is zero, the old result is read. A benchmark that fills nothing is left alone.
#include "analyzer/checks/checks.h"

static bool is_unwritten(const Call *call, const Use *use)
{
    return use->pointer.kind == VALUE_POINTER &&
           layout_is_unwritten(call->record->state, use->pointer.region);
}

void check_uninitialized(Call *call)
{
    const Use *result = NULL;
    size_t inputs = 0;
    list_each (const Use, use, &call->uses) {
        if (!use->operand || use_is_scalar(use) || use->kind == USE_TABLE ||
            use->is_read == ANSWER_NO)
            continue;
        bool is_scaled_result = use->is_written && use->operand->unread_if_zero != NO_PARAM;
        if (is_scaled_result && use->is_read == ANSWER_YES && is_unwritten(call, use))
            result = use;
        else if (is_unwritten(call, use))
            return;
        else
            inputs += !use->is_written;
    }
    if (!result || !inputs || call->faults.count || call->record->state->is_damaged)
        return;
    Fault *fault = report_operand(call, RULE_UNINITIALIZED, SEVERITY_WARNING, result);
    const char *scalar = param_name(call, result->operand->unread_if_zero);
    fault_say(
        fault,
        "%s is not 0, so the call reads %s, which has never been written; clear it, or make %s 0",
        scalar, quote_buffer(fault, result), scalar);
    note_origin(fault, result);
}
