#include "runtime_probe/run/incident.h"

#include <string.h>

static bool region_is_sound(const Region *region)
{
    return (unsigned)region->space <= SPACE_DEVICE && region->start >= 0 && region->size >= 0 &&
           region->start < FARTHEST_ADDRESS && region->size < FARTHEST_ADDRESS;
}

bool incident_is_sound(const Incident *incident)
{
    const Problem *problem = &incident->problem;
    if (incident->stamp != protocol_stamp() || incident->routine >= routine_count ||
        incident->violation >= MAX_VIOLATIONS || incident->frame_count - 1 >= MAX_FRAMES ||
        !memchr(incident->ledger, '\0', sizeof incident->ledger))
        return false;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const OperandRecord *record = &incident->operands[i];
        if (!region_is_sound(&record->pointer.region) ||
            !region_is_sound(&record->entries[0].region) ||
            !region_is_sound(&record->entries[1].region))
            return false;
    }
    int count = routines[incident->routine].param_count;
    bool has_rival = problem->fault == FAULT_OVERLAP || problem->fault == FAULT_SCALARS_OVERLAP;
    return problem->fault > FAULT_NONE && problem->fault < FAULT_COUNT &&
           (unsigned)problem->rule < RULE_COUNT &&
           (unsigned)problem->likely_type < DATA_TYPE_COUNT &&
           problem->culprit >= (problem->fault == FAULT_UNEXPLAINED ? NO_PARAM : 0) &&
           problem->culprit < count && problem->rival >= (has_rival ? 0 : NO_PARAM) &&
           problem->rival < count && region_is_sound(&problem->pointer.region);
}

Numbers incident_numbers(const Incident *incident)
{
    Numbers numbers = {.routine = &routines[incident->routine]};
    memcpy(numbers.values, incident->values, sizeof numbers.values);
    return numbers;
}

const OperandRecord *incident_operand(const Incident *incident, ParamIndex pointer)
{
    const Routine *routine = &routines[incident->routine];
    const Operand *operand = routine_operand(routine, pointer);
    return operand ? &incident->operands[operand - routine->operands] : NULL;
}
