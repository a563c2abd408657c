#include "runtime_probe/preload/evidence.h"

#include "runtime_probe/preload/memory.h"

#include <string.h>

static Pointer pointer_to(int64_t address)
{
    return (Pointer){address, address ? region_at(address) : (Region){0}};
}

static Pointer entry_of(Call *call, const Pointer *array, int64_t index)
{
    int64_t address = 0;
    int64_t place = array->address + (index == NO_ENTRY ? 0 : index) * (int64_t)sizeof address;
    memory_read(call, &address, place, sizeof address);
    return pointer_to(address);
}

void gather_evidence(Call *call, const Problem *problem, Incident *incident)
{
    const Numbers *numbers = &call->numbers;
    const Routine *routine = numbers->routine;
    incident->routine = (uint32_t)(routine - routines);
    memcpy(incident->values, numbers->values, (size_t)routine->param_count * sizeof(int64_t));
    incident->problem = *problem;

    for (int i = 0; i < routine->operand_count; i++) {
        const Operand *operand = &routine->operands[i];
        OperandRecord *record = &incident->operands[i];
        if (numbers->values[operand->pointer] == UNKNOWN_NUMBER)
            continue;
        record->pointer = pointer_to(numbers->values[operand->pointer]);
        Footprint footprint;
        if (term_holds(operand->is_indirect, numbers, ANSWER_NO) == ANSWER_YES) {
            record->entries[0] = entry_of(call, &record->pointer, problem->entry);
            record->entries[1] = entry_of(call, &record->pointer, problem->rival_entry);
        } else if (operand->form == FORM_SCALAR && (operand->access & ACCESS_READ) &&
                   operand_footprint(operand, numbers, 0, &footprint) &&
                   footprint.run <= SCALAR_BYTES) {
            record->has_scalar =
                memory_read(call, record->scalar, record->pointer.address, (size_t)footprint.run);
        }
    }
}
