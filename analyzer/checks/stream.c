// Work on two streams runs in any order, unless one waits for the other. A call must be ordered
// with whatever writes its operands, and with whatever uses its results.
#include "analyzer/checks/checks.h"

// What the other work is called, and what it does to the memory; NULL for reading or writing.
static const struct {
    const char *name, *deed;
} works[] = {
    [WORK_COPY] = {"copy", "copied"}, [WORK_CALL] = {"call", NULL},
    [WORK_KERNEL] = {"kernel", NULL}, [WORK_ALLOCATION] = {"allocation", "allocated"},
    [WORK_FREE] = {"free", "freed"},  [WORK_OTHER] = {"call", NULL},
};

static Ruling report_early_free(Call *call, const Use *use, const PendingAccess *free)
{
    Fault *fault = report_operand(call, RULE_LIFETIME, SEVERITY_ERROR, use);
    fault->obstacle = "the call runs only when its graph is launched";
    fault_say(fault, "%s is freed before the graph that holds this call is launched",
              quote_buffer(fault, use));
    fault_note(fault, free->location, "it is freed here");
    return fault->ruling;
}

static Ruling report(Call *call, const Use *use, const PendingAccess *other, bool is_earlier)
{
    if (other->work == WORK_FREE_BEFORE_LAUNCH)
        return report_early_free(call, use, other);
    const char *name = works[other->work].name, *deed = works[other->work].deed;
    Fault *fault = report_absence(call, RULE_STREAM, SEVERITY_WARNING, use);
    fault->obstacle = "a race between streams depends on timing";
    if (other->work == WORK_HOST) {
        fault->obstacle = "a race with the host depends on timing";
        fault_say(fault, "the host %s %s while the call may still be running; wait for it first",
                  other->is_write ? "writes" : "reads", quote_buffer(fault, use));
        fault_note(fault, other->location, "it is %s here", other->is_write ? "written" : "read");
        return fault->ruling;
    }
    fault_say(fault,
              "%s is %s on a stream that the call does not use, and nothing waits in between; give "
              "the handle that stream, or wait for the %s",
              quote_buffer(fault, use),
              deed              ? deed
              : other->is_write ? "written"
                                : "read",
              is_earlier ? name : "call");
    fault_note(fault, other->location, "this %s may run %s the call", name,
               is_earlier ? "after" : "before");
    return fault->ruling;
}

static Ruling rule_on_race(Call *call, const Use *use, Race race, bool is_earlier)
{
    if (!race.other)
        return (Ruling){.verdict = VERDICT_PROVED};
    if (race.is_certain && use->is_touched == ANSWER_YES && !call_fault(call, RULE_STREAM) &&
        !call_fault(call, RULE_LIFETIME))
        return report(call, use, race.other, is_earlier);
    const Region *streams[] = {race.stream, race.other->stream};
    for (size_t i = 0; i < LENGTH(streams); i++)
        if (streams[i]->address)
            return ruling_of_unknown(call, streams[i]->address);
    return ruling_of_gap(call, "it depends on", &(Gap){GAP_STREAM, race.other->location, NULL});
}

static void check_use(Call *call, const Use *use)
{
    const Record *record = call->record;
    settle(call, OBLIGATION_ORDER, use->param, ruling_on_origin(call, use->pointer));
    if (use->pointer.kind != VALUE_POINTER || use->space == SPACE_HOST)
        return;
    State *state = state_fork(record->state);
    state->facts = call->facts;
    PendingAccess access = {use->pointer.region,
                            use->pointer.poly,
                            use->is_described ? use_reach(call, use) : NULL,
                            record_stream(record),
                            use->is_written,
                            .has_holes = use->pitch != use->rows || !poly_is(use->count, 1) ||
                                         (use->operand && use->operand->is_triangle),
                            WORK_CALL,
                            .is_certain = true};
    settle(call, OBLIGATION_ORDER, use->param,
           rule_on_race(call, use, order_find_race(state, &access), true));
    list_each (const Race, race, &record->outputs[use->param].later_races)
        settle(call, OBLIGATION_ORDER, use->param,
               rule_on_race(call, use, order_refine_race(state, *race, &access), false));
}

// The call's stream must not have been destroyed.
static void check_life_of_stream(Call *call, const Use *use)
{
    ParamIndex param = routine_param(call->routine, ROLE_STREAM);
    const Region *given = param == NO_PARAM ? NULL : call->record->arguments[param].region;
    const Region *stream = given && given->prototype ? given : record_stream(call->record);
    Object object = state_object(call->record->state, stream);
    if (object.life == LIFE_UNSURE)
        settle(call, OBLIGATION_ORDER, use->param,
               ruling_of_gap(call, "it depends on", object.life_gap));
    if (object.life != LIFE_ENDED || call_fault(call, RULE_STREAM))
        return;
    Fault *fault = fault_report(
        (Fault){call, RULE_STREAM, ruling_of_fault(call, SEVERITY_ERROR), .culprit = 0});
    fault->obstacle = "what a destroyed stream does depends on the program";
    fault_say(fault,
              "the call's stream has been destroyed; give the handle another, or destroy it later");
    fault_note(fault, object.ending->instruction->location, "it is destroyed here");
    settle(call, OBLIGATION_ORDER, use->param, fault->ruling);
}

void check_stream(Call *call)
{
    list_each (const Use, use, &call->uses)
        if (use->is_touched != ANSWER_NO && !operand_has_fault(call, use->param)) {
            check_life_of_stream(call, use);
            check_use(call, use);
        }
}
