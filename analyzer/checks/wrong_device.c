// A handle belongs to the device that was current when it was made. That device must be current at
// each call, and must hold the operands unless the program enables peer access.
#include "analyzer/checks/checks.h"

#include "analyzer/program/library.h"

static bool differs_between_processes(const Poly *device)
{
    SymbolList symbols = {0};
    poly_gather_symbols(device, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->gap && name_is_of_mpi((*symbol)->gap->name))
            return true;
    return false;
}

static const char *device_name(const Call *call, const Poly *device)
{
    if (differs_between_processes(device))
        return "the device that each process chooses";
    return device == call->engine->first_device
               ? "the device that was current at the start"
               : string_format(call->engine->arena, "device %s", poly_text(device));
}

// Two devices surely differ if their difference is a constant. It is a warning if the program makes
// its handle first and chooses its device afterwards.
static Ruling rule_on_devices(Call *call, const Poly *made_on, const Poly *other, uint32_t since)
{
    Scenario scenario = call->scenario;
    const Poly *difference = scenario_resolve(&scenario, poly_subtract(made_on, other));
    if (proves(call->facts, ANY_SIGN, (Test){ZERO, difference}))
        return (Ruling){.verdict = VERDICT_PROVED};
    const Gap *gap = call->record->state->device_gap;
    if (gap && call->record->state->device_gap_time > since)
        return ruling_of_gap(call, "the device may be changed by", gap);
    if (poly_is_constant(difference, NULL))
        return ruling_of_fault(call, SEVERITY_ERROR);
    if (difference && difference->kinds & SYMBOL_COUNTER) { // as in a loop over the devices
        for (int sign = -1; sign <= 1; sign += 2) {
            Ruling ruling = rule_on(call, call->facts, poly_times(difference, sign));
            if (ruling.verdict == VERDICT_FAULTY)
                return ruling;
        }
    }
    const Symbol *chosen = poly_as_symbol(other);
    if (made_on != call->engine->first_device || !chosen || !(chosen->kind & SYMBOL_FREE))
        return ruling_of_unknown(call, difference);
    return (Ruling){VERDICT_FAULTY, .severity = SEVERITY_WARNING,
                    .facts = facts_assume(call->facts, (Test){NOT_ZERO, difference})};
}

// Every process makes its handle on one device, and then moves to its own: `rank % count`, say. No
// later gap excuses that, since it would have to bring them all back to the first.
static Ruling rule_on_current_device(Call *call, const Region *handle)
{
    const Poly *current = call->record->device;
    Ruling ruling = rule_on_devices(call, handle->device, current, handle->birth);
    bool is_shared =
        handle->device == call->engine->first_device || poly_is_constant(handle->device, NULL);
    if (ruling.verdict == VERDICT_PROVED || !is_shared || !differs_between_processes(current))
        return ruling;
    if (handle->device_gap)
        return ruling_of_gap(call, "the device may be chosen by", handle->device_gap);
    Test differs = {NOT_ZERO, poly_subtract(handle->device, current)};
    return (Ruling){VERDICT_FAULTY, .severity = SEVERITY_WARNING, .is_suspicion = true,
                    .facts = facts_assume(call->facts, differs)};
}

static Fault *report(Call *call, Ruling ruling, ParamIndex culprit)
{
    ruling.rests_on_absence = true;
    Fault *fault = fault_report((Fault){call, RULE_WRONG_DEVICE, ruling, .culprit = culprit});
    fault->obstacle = "a replay uses one device";
    fault_note(fault, call->arguments[0].region->location, "the handle is created here");
    return fault;
}

static Ruling check_operand(Call *call, const Region *handle, const Use *use)
{
    const Region *buffer =
        use->pointer.kind == VALUE_POINTER ? region_root(use->pointer.region) : NULL;
    if (!buffer || !buffer->device || use->space != SPACE_DEVICE || use->is_touched == ANSWER_NO)
        return (Ruling){.verdict = VERDICT_PROVED};
    Ruling ruling = rule_on_devices(call, handle->device, buffer->device,
                                    handle->birth < buffer->birth ? handle->birth : buffer->birth);
    if (ruling.verdict != VERDICT_FAULTY)
        return ruling;
    if (call->engine->peer_access)
        return ruling_of_gap(call, "it depends on", call->engine->peer_access);
    ruling.severity = SEVERITY_WARNING;
    if (call_fault(call, RULE_WRONG_DEVICE))
        return ruling;
    Fault *fault = report(call, ruling, use->param);
    fault_say(fault, "%s is on %s, but the handle belongs to %s, and peer access is not enabled",
              introduce_operand(fault, use), device_name(call, buffer->device),
              device_name(call, handle->device));
    note_origin(fault, use);
    return ruling;
}

void check_wrong_device(Call *call)
{
    if (!call_needs_its_device(call))
        return;
    const Region *handle =
        call->arguments[0].kind == VALUE_POINTER ? call->arguments[0].region : NULL;
    if (!handle || !handle->device) {
        settle(call, OBLIGATION_DEVICE, NO_PARAM, ruling_on_origin(call, call->arguments[0]));
        return;
    }
    const Poly *current = call->record->device;
    Ruling ruling = rule_on_current_device(call, handle);
    settle(call, OBLIGATION_DEVICE, NO_PARAM, ruling);
    if (ruling.verdict == VERDICT_FAULTY) {
        fault_say(report(call, ruling, 0),
                  "the handle belongs to %s, but %s is current; make a handle for each device, "
                  "after cudaSetDevice",
                  device_name(call, handle->device), device_name(call, current));
        return;
    }
    list_each (const Use, use, &call->uses)
        settle(call, OBLIGATION_DEVICE, NO_PARAM, check_operand(call, handle, use));
}
