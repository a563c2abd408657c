// What the library refuses: enumerators that are none, negative sizes, null scalars, misaligned
// data.
#include "analyzer/checks/checks.h"
#include "analyzer/ir/build.h"
#include "analyzer/obligations/source.h"
#include "rules/libraries.h"

// Suggests CUBLAS_OP_N for 'N'. That is how BLAS spells the flag, and C converts it silently.
static void suggest_enumerator(Call *call, Fault *fault)
{
    const Param *param = &call->routine->params[fault->culprit];
    FlagScale scale = library_flag_scale(call->routine->library, param->role);
    int64_t value = call->numbers.values[fault->culprit];
    if (value == UNKNOWN_NUMBER || param->passing == PASS_LETTER || param->role == ROLE_JOB)
        return;
    int64_t flag = flag_from_letter(param->role, scale.zero + scale.step * value);
    if (flag < 0)
        return;
    fault->correction = correction_of_flag(call, fault->culprit, flag);
    fault->level = fault->correction ? 0 : fault->level;
}

// Allocations are aligned, so only the offset matters.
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
    if (use_is_scalar(use) && value_is_null(use->pointer)) {
        Fault *fault = report_absence(call, RULE_INVALID_ARGUMENT, SEVERITY_ERROR, use);
        fault_say(fault, "%s is a null pointer; %s takes the address of the value, not the value",
                  use_name(call, use), call->routine->library->name);
    } else if (!use_is_scalar(use) && is_misaligned(call, use, alignment)) {
        Fault *fault = report_operand(call, RULE_INVALID_ARGUMENT, SEVERITY_ERROR, use);
        fault_say(fault, "%s starts %s bytes into %s, but its address must be a multiple of %d",
                  use_name(call, use), poly_text(use->pointer.poly), quote_buffer(fault, use),
                  (int)alignment);
        note_allocation(fault, use);
    } else if (alignment > LARGEST_NATURAL_ALIGNMENT && use->pointer.kind == VALUE_POINTER &&
               !poly_divide_exactly(use->pointer.poly,
                                    poly_constant(call->engine->algebra, alignment))) {
        settle(call, OBLIGATION_ARGUMENTS, NO_PARAM, ruling_of_unknown(call, use->pointer.poly));
    }
}

// With a wrong size, cuBLAS leaves the attribute at its default.
static void check_attribute_size(Call *call)
{
    const Routine *routine = call->routine;
    ParamIndex size = routine_param(routine, ROLE_ATTRIBUTE_SIZE);
    ParamIndex name = routine_param(routine, ROLE_ATTRIBUTE_NAME);
    int64_t needed =
        attribute_size_by_number(routine->params[0].object, call->numbers.values[name]);
    int64_t given = call->numbers.values[size];
    if (!needed || given == UNKNOWN_NUMBER || given == needed)
        return;
    Fault *fault = fault_report((Fault){call, RULE_INVALID_ARGUMENT,
                                        ruling_of_fault(call, SEVERITY_ERROR), .culprit = size});
    fault_say(fault, "%s is %s, but the attribute %s takes %d bytes, so cuBLAS leaves it unset",
              param_name(call, size), quote_argument(fault, size), quote_argument(fault, name),
              (int)needed);
}

// The value of an attribute is read on the host, also where that value is a device pointer.
static void check_attribute_buffer(Call *call)
{
    const Routine *routine = call->routine;
    ParamIndex buffer = routine_param(routine, ROLE_ATTRIBUTE_BUFFER);
    ParamIndex name = routine_param(routine, ROLE_ATTRIBUTE_NAME);
    const Attribute *attribute =
        attribute_by_number(routine->params[0].object, call->numbers.values[name]);
    Value given = call->arguments[buffer];
    const IrType *target = ir_inside_casts(argument_at(call, buffer, 0)->value)->type->target;
    if (!attribute || attribute->passing != PASS_POINTER || given.kind != VALUE_POINTER ||
        call->faults.count ||
        !((target && data_type_is_floating(target->data)) ||
          state_space(call->record->state, given) == SPACE_DEVICE))
        return;
    Fault *fault = fault_report((Fault){call, RULE_INVALID_ARGUMENT,
                                        ruling_of_fault(call, SEVERITY_ERROR), .culprit = buffer});
    fault->obstacle = "the numbers would be taken for an address";
    fault_say(fault, "%s is %s, which points to the data, but %s takes the address of that pointer",
              param_name(call, buffer), quote_pointer(fault, &(Use){.param = buffer}),
              quote_argument(fault, name));
}

// The call's facts assume that every size is at least 1. That is justified only for sizes from
// outside, so an opaque or unset one is checked here.
static void check_number(Call *call, ParamIndex param)
{
    const Poly *number = call_integer(call, param);
    Role role = call->routine->params[param].role;
    const Symbol *symbol = poly_as_symbol(number);
    if (!number || !(number->kinds & SYMBOL_OPAQUE) || role == ROLE_OTHER ||
        role == ROLE_ALGORITHM || role == ROLE_STREAM || role == ROLE_OPERAND ||
        role == ROLE_HANDLE || role == ROLE_DESCRIPTOR)
        return;
    if (symbol && symbol->gap && symbol->gap->kind == GAP_UNSET &&
        !call_fault(call, RULE_INVALID_ARGUMENT)) {
        Fault *fault = fault_report((Fault){
            call, RULE_INVALID_ARGUMENT, ruling_of_fault(call, SEVERITY_ERROR), .culprit = param});
        fault->ruling.rests_on_absence = true;
        fault->obstacle = "what an unset variable holds depends on the program";
        fault_say(fault, "%s is %s, which has not been given a value", param_name(call, param),
                  quote_argument(fault, param));
        settle(call, OBLIGATION_ARGUMENTS, NO_PARAM, fault->ruling);
    } else if ((role == ROLE_SIZE || role == ROLE_BATCH_COUNT) &&
               !facts_prove_for_sizes(call->scenario.facts, poly_plus(number, -1))) {
        settle(call, OBLIGATION_ARGUMENTS, NO_PARAM, ruling_of_unknown(call, number));
    }
}

void check_invalid_argument(Call *call)
{
    for (int i = 0; i < call->routine->arity && call->routine->operand_count; i++)
        check_number(call, i);
    if (!call_fault(call, RULE_INVALID_ARGUMENT)) // unless a requirement below says otherwise
        settle(call, OBLIGATION_ARGUMENTS, NO_PARAM, (Ruling){.verdict = VERDICT_PROVED});
    if (call->routine->action == ACTION_SET_BY_NAME) {
        check_attribute_size(call);
        check_attribute_buffer(call);
    }
    Fault *fault = check_requirements(call, RULE_INVALID_ARGUMENT);
    if (fault)
        suggest_enumerator(call, fault);
    check_limits(call);
    list_each (const Use, use, &call->uses)
        if (use->operand && use->kind != USE_TABLE && use->is_touched == ANSWER_YES)
            check_pointer(call, use);
}
