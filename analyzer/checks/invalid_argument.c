// What cuBLAS refuses: enumerators that are none, negative sizes, null scalars, misaligned data.
#include "analyzer/checks/checks.h"

// 'N' is how BLAS spells the flag, and it converts to the enum without a word.
static void suggest_enumerator(Call *call, Fault *fault)
{
    const Param *param = &call->routine->params[fault->culprit];
    int64_t flag = flag_from_letter(param->role, call->numbers.values[fault->culprit]);
    if (flag < 0 || param->passing == PASS_LETTER)
        return;
    fault->correction = correction_of_flag(call, fault->culprit, flag);
    fault->level = fault->correction ? 0 : fault->level;
}

// Allocations start well aligned, so the offset tells.
static bool is_misaligned(const Call *call, const Use *use, int64_t alignment)
{
    const Poly *offset = use->pointer.poly;
    if (use->pointer.kind != VALUE_POINTER || use->pointer.region->kind != REGION_HEAP)
        return false;
    const Poly *varying = poly_plus(offset, -poly_constant_term(offset));
    return poly_constant_term(offset) % alignment != 0 &&
           poly_divide_exactly(varying, poly_constant(call->engine->algebra, alignment));
}

static void check_pointer(Call *call, const Use *use)
{
    int64_t alignment = operand_alignment(use->operand, &call->numbers);
    if (use_is_scalar(use) && value_is_null(use->pointer) && !call->record->state->is_damaged) {
        Fault *fault = report_operand(call, RULE_INVALID_ARGUMENT, SEVERITY_ERROR, use);
        fault_say(fault,
                  "%s is a null pointer; cuBLAS takes the address of the value, not the value",
                  use_name(call, use));
    } else if (!use_is_scalar(use) && is_misaligned(call, use, alignment)) {
        Fault *fault = report_operand(call, RULE_INVALID_ARGUMENT, SEVERITY_ERROR, use);
        fault_say(fault, "%s starts %s bytes into %s, but its address must be a multiple of %d",
                  use_name(call, use), poly_text(use->pointer.poly), quote_buffer(fault, use),
                  (int)alignment);
        note_allocation(fault, use);
    }
}

// The attribute goes unset, so the product is made with its default.
static void check_attribute_size(Call *call)
{
    const Routine *routine = call->routine;
    ParamIndex size = routine_param(routine, ROLE_ATTRIBUTE_SIZE);
    const Attribute *attribute =
        attribute_by_number(routine->params[0].object,
                            call->numbers.values[routine_param(routine, ROLE_ATTRIBUTE_NAME)]);
    int64_t given = call->numbers.values[size];
    if (!attribute || given == UNKNOWN_NUMBER || given == attribute_size(attribute))
        return;
    Fault *fault = fault_report((Fault){call, RULE_INVALID_ARGUMENT,
                                        ruling_of_fault(call, SEVERITY_ERROR), .culprit = size});
    fault_say(fault, "%s is %s, but the attribute `%s` takes %d bytes, so cuBLAS leaves it unset",
              param_name(call, size), quote_argument(fault, size), attribute->name,
              (int)attribute_size(attribute));
}

void check_invalid_argument(Call *call)
{
    if (call->routine->action == ACTION_SET_BY_NAME)
        check_attribute_size(call);
    Fault *fault = check_requirements(call, RULE_INVALID_ARGUMENT);
    if (fault)
        suggest_enumerator(call, fault);
    list_each (const Use, use, &call->uses)
        if (use->operand && use->kind != USE_TABLE && use->is_touched == ANSWER_YES)
            check_pointer(call, use);
}
