// A non-blocking stream does not wait for any other, so a copy on one races with a call on another.
#include "analyzer/checks/checks.h"
#include "analyzer/engine/models/models.h"

static void check_use(Call *call, const Use *use, Value stream)
{
    const State *state = call->record->state;
    const Transfer *copy = state_object(state, use->pointer.region).transfer;
    Location early_copy = call->record->outputs[use->param].early_copy;
    bool is_late = copy && !copy->call && copy->waits == stream_waits(state, copy->stream) &&
                   poly_is(use->pointer.poly, 0) && streams_may_race(copy->stream, stream);
    if (!is_late && !early_copy.file)
        return;
    Fault *fault = report_operand(call, RULE_STREAM, SEVERITY_WARNING, use);
    fault->obstacle = "a race between streams depends on timing";
    fault_say(fault,
              "%s is copied on a stream that the call does not use, and nothing waits in between; "
              "give the "
              "handle that stream, or wait for %s",
              quote_buffer(fault, use), is_late ? "the copy" : "the call");
    fault_note(fault, is_late ? copy->location : early_copy, "this copy may run %s the call",
               is_late ? "after" : "before");
}

void check_stream(Call *call)
{
    ParamIndex stream = routine_param(call->routine, ROLE_STREAM);
    if (stream == NO_PARAM || call->routine->action != ACTION_COMPUTE ||
        call->record->state->is_damaged)
        return;
    list_each (const Use, use, &call->uses)
        if (use->pointer.kind == VALUE_POINTER && use->is_touched == ANSWER_YES)
            check_use(call, use, call->arguments[stream]);
}
