// A `void *` operand must hold the type that its type argument names, and cuBLAS must support the
// types.
#include "analyzer/checks/checks.h"
#include "analyzer/ir/build.h"
#include "analyzer/obligations/source.h"
#include "rules/tables.h"

#include <inttypes.h>

// An integer array may be raw storage, so it never disagrees. A complex number counts as two reals.
static bool arrays_disagree(DataType held, DataType needed)
{
    return data_type_is_floating(held) && needed != DATA_UNKNOWN && needed != DATA_POINTER &&
           data_type_size(needed) > 1 && data_type_real_part(held) != data_type_real_part(needed);
}

static bool scalars_disagree(Value held, DataType needed)
{
    DataType type = held.type;
    bool is_zero =
        held.kind == VALUE_REAL ? held.real == 0 && held.imaginary == 0 : value_is_null(held);
    if (type == DATA_UNKNOWN || type == DATA_POINTER || needed == DATA_UNKNOWN || type == needed ||
        (is_zero && data_type_size(type) >= data_type_size(needed)))
        return false;
    if (!data_type_is_floating(type)) // an integer may hold the bits of a float
        return data_type_size(type) < data_type_size(needed) ||
               (data_type_is_floating(needed) && (poly_is(held.poly, 1) || poly_is(held.poly, -1)));
    return data_type_real_part(type) != data_type_real_part(needed);
}

static DataType scalar_mismatch(Call *call, const Use *use)
{
    const Region *region = use->pointer.region;
    Value held = {.type = region->variable ? region->element : use->pointer.type};
    if (region->variable && region->variable->type->kind == TYPE_POINTER &&
        use->kind == USE_DIRECT && data_type_is_floating(use->type) &&
        data_type_is_floating(region->variable->type->target->data))
        return DATA_POINTER; // an `&` too many
    if (use->is_read != ANSWER_NO) {
        DataType view = held.type != DATA_UNKNOWN ? held.type : use->type;
        Value stored =
            call_load(call, use->pointer, NULL, ir_number_type(call->engine->arena, view));
        if (stored.kind == VALUE_REAL || held.type != DATA_UNKNOWN)
            held = stored;
    }
    bool is_half_of_one = data_type_real_part(use->type) == held.type && held.type != use->type &&
                          poly_is(region->bytes, data_type_size(held.type));
    return scalars_disagree(held, use->type) || is_half_of_one ? held.type : DATA_UNKNOWN;
}

// The compiler has checked a typed routine, unless a cast hides the type. Workspaces are often
// cast, so then only the type that was written to the memory counts.
static DataType array_mismatch(Call *call, const Use *use)
{
    if (arrays_disagree(use_tensor_type(call, use), use->type))
        return use_tensor_type(call, use);
    const Write *write = layout_find(call->record->state, use->pointer.region, use->pointer.poly);
    bool holds_needed_type = write && write->contents->element == use->type;
    if (arrays_disagree(use->pointer.type, use->type) && use->kind == USE_DIRECT)
        return holds_needed_type ? DATA_UNKNOWN : use->pointer.type;
    bool is_read_as_written =
        write && use->is_read == ANSWER_YES && write->contents->kind != CONTENTS_UNIFORM;
    return is_read_as_written && arrays_disagree(write->contents->element, use->type)
               ? write->contents->element
               : DATA_UNKNOWN;
}

// The `int` that the program stored in an array which the call reads as floating-point numbers, or
// DATA_UNKNOWN. Unsigned and narrow integers are the usual raw storage, and do not count.
static DataType integers_stored(const Call *call, const Use *use)
{
    const Write *write = layout_find(call->record->state, use->pointer.region, use->pointer.poly);
    DataType stored = write && write->contents->kind != CONTENTS_UNIFORM ? write->contents->element
                                                                         : DATA_UNKNOWN;
    return (stored == DATA_R_32I || stored == DATA_R_64I) && use->pointer.type == stored &&
                   use->is_read == ANSWER_YES && data_type_is_floating(use->type)
               ? stored
               : DATA_UNKNOWN;
}

// Whether the pointer's type is not the operand's, though the program may only use it for storage.
static bool may_be_raw_storage(const Use *use)
{
    DataType held = use->pointer.type;
    if (use_is_scalar(use) || use->kind != USE_DIRECT || use->type == DATA_UNKNOWN)
        return false;
    return data_type_is_floating(held)
               ? data_type_size(held) > 1 && data_type_size(use->type) == 1
               : (held == DATA_R_32I || held == DATA_R_64I) && held != use->type;
}

// Whether the operand may be unused: C in `alpha*A*B + beta*C` is often a dummy when beta is 0.
static bool may_be_a_dummy(const Call *call, const Use *use)
{
    ParamIndex factor = use->operand->unread_if_zero;
    for (const Operand *earlier = call->routine->operands; earlier < use->operand; earlier++)
        if (factor != NO_PARAM && earlier->unread_if_zero != NO_PARAM &&
            earlier->unread_if_zero != factor)
            return use->is_touched != ANSWER_YES;
    return use->is_touched == ANSWER_NO;
}

// `(float *)&table[i]`, where the entry is itself the pointer that was meant.
static bool is_the_address_of_a_pointer(const Call *call, const Use *use)
{
    const IrArgument *argument =
        use->param < call->routine->arity ? argument_at(call, use->param, 0) : NULL;
    const IrExpr *value = ir_inside_casts(argument ? argument->value : NULL);
    return value && use->kind == USE_DIRECT && use->is_described &&
           data_type_is_floating(use->type) &&
           (value->kind == IR_INDEX || value->kind == IR_FIELD || value->kind == IR_ADDRESS) &&
           value->type->target && value->type->target->kind == TYPE_POINTER;
}

static void check_use(Call *call, const Use *use)
{
    ParamIndex param = use->operand->type_param;
    DataType held = use_is_scalar(use) ? scalar_mismatch(call, use) : array_mismatch(call, use);
    if (held == DATA_UNKNOWN && is_the_address_of_a_pointer(call, use))
        held = DATA_POINTER;
    if (held == DATA_UNKNOWN && !use_is_scalar(use))
        held = integers_stored(call, use);
    if (held == DATA_UNKNOWN && may_be_raw_storage(use))
        settle(call, OBLIGATION_TYPES, NO_PARAM,
               (Ruling){
                   VERDICT_UNDECIDED,
                   .reason = string_format(
                       call->engine->arena,
                       "%s points to %s, and is taken as %s; if that is mere storage, use `void *`",
                       use_name(call, use), data_type_c_name(use->pointer.type),
                       data_type_c_name(use->type))});
    if (held == DATA_UNKNOWN)
        return;
    Fault *fault = report_operand(call, RULE_DATA_TYPE, SEVERITY_ERROR, use);
    fault->held = held;
    fault->obstacle = held == DATA_POINTER ? "the bits of an address differ from run to run" : NULL;
    fault_say(fault, "%s points to %s, but %s %s reads it as %s", introduce_operand(fault, use),
              held == DATA_POINTER ? "another pointer" : data_type_c_name(held),
              param == NO_PARAM ? "the routine" : "with",
              param == NO_PARAM
                  ? call->routine->spelling
                  : string_format(call->engine->arena, "%s %s", quote_argument(fault, param),
                                  call->routine->library->name),
              data_type_c_name(use->type));
    fault_note(fault, use->pointer.region->location, "%s comes from here",
               quote_buffer(fault, use));
}

// Checks the type of a scalar passed by value with no prototype, as through an implicit interface.
static void check_value(Call *call, ParamIndex index)
{
    static const DataType types[] = {[PASS_FLOAT] = DATA_R_32F,
                                     [PASS_DOUBLE] = DATA_R_64F,
                                     [PASS_COMPLEX] = DATA_C_32F,
                                     [PASS_DOUBLE_COMPLEX] = DATA_C_64F};
    Value value = call->arguments[index];
    DataType needed = types[call->routine->params[index].passing];
    if (value.type == needed || value.type == DATA_UNKNOWN || value.kind == VALUE_POINTER)
        return;
    Fault *fault = fault_report(
        (Fault){call, RULE_DATA_TYPE, ruling_of_fault(call, SEVERITY_ERROR), .culprit = index});
    fault->ruling.rests_on_absence = true; // the missing part is the prototype
    fault_say(fault, "%s is %s, of type %s, but %s reads it as %s", param_name(call, index),
              quote_pointer(fault, &(Use){.param = index}), data_type_c_name(value.type),
              call->routine->spelling, data_type_c_name(needed));
}

static void check_combination(Call *call)
{
    Answer is_supported = routine_supports_types(&call->numbers);
    ParamIndex culprit = routine_param(call->routine, ROLE_COMPUTE_TYPE);
    if (culprit == NO_PARAM)
        culprit = routine_param(call->routine, ROLE_DATA_TYPE);
    if (is_supported != ANSWER_NO) {
        const Poly *open = NULL;
        for (int i = 0; i < call->routine->param_count; i++)
            if (call->routine->params[i].role == ROLE_DATA_TYPE || i == culprit)
                open = call->numbers.values[i] == UNKNOWN_NUMBER ? call_integer(call, i) : open;
        settle(call, OBLIGATION_TYPES, NO_PARAM,
               is_supported == ANSWER_YES ? (Ruling){.verdict = VERDICT_PROVED}
                                          : ruling_of_unknown(call, open));
        return;
    }
    Fault *fault = fault_report(
        (Fault){call, RULE_DATA_TYPE, ruling_of_fault(call, SEVERITY_ERROR), .culprit = culprit});
    Text types = {.arena = call->engine->arena};
    const TypeTable *table = call->routine->types;
    for (int i = table->has_compute_type; i < table->column_count; i++) {
        ParamIndex type = (ParamIndex)table->columns[i]->value;
        text_printf(&types, "%s%s = %s", types.length ? ", " : "", param_name(call, type),
                    flag_name(ROLE_DATA_TYPE, call->numbers.values[type]));
    }
    fault_say(
        fault, "%s does not support the types %s%s%s", call->routine->spelling, text_string(&types),
        call->routine->params[culprit].role == ROLE_COMPUTE_TYPE ? " with " : "",
        call->routine->params[culprit].role == ROLE_COMPUTE_TYPE ? quote_argument(fault, culprit)
                                                                 : "");
}

// Reports a copy of an array of row pointers as if it were one contiguous matrix.
static void check_copy(Call *call)
{
    list_each (const Use, use, &call->uses) {
        const Use *other = &call->uses.items[use == call->uses.items];
        if (use->pointer.kind != VALUE_POINTER || use->pointer.type != DATA_POINTER ||
            !data_type_is_floating(other->pointer.type) || !use->operand ||
            use->operand->form != FORM_MATRIX)
            continue;
        Fault *fault = report_operand(call, RULE_DATA_TYPE, SEVERITY_ERROR, use);
        fault_say(fault,
                  "%s is an array of pointers, but %s copies one block of %s values; allocate the "
                  "matrix in one piece",
                  introduce_operand(fault, use), call->routine->spelling,
                  data_type_c_name(other->pointer.type));
    }
}

// Whether the count is that of the whole buffer, or, where that is unknown, has no factor that
// could make up for a small element size. With a larger count, it is a valid way to copy.
static bool counts_whole_elements(const Use *use, DataType type)
{
    const Poly *span = use_block_span(use);
    if (use->end)
        return poly_times(span, data_type_size(type)) == poly_subtract(use->end, use->first);
    bool has_factor =
        !span || span->kinds != (span->kinds & SYMBOL_CALLER) || use->element_size == 1;
    for (size_t i = 0; !has_factor && i < span->count; i++)
        has_factor = imaxabs(span->terms[i].coefficient) > 1;
    return !has_factor;
}

// Warns of a too small element size, such as sizeof(float) for doubles.
static void check_element_size(Call *call)
{
    const Use *from = &call->uses.items[0], *to = &call->uses.items[1];
    ParamIndex param = routine_param(call->routine, ROLE_ELEMENT_SIZE);
    DataType type = from->pointer.type;
    if (param == NO_PARAM || from->pointer.kind != VALUE_POINTER || to->pointer.type != type ||
        !data_type_is_floating(type) || !from->element_size ||
        from->element_size >= data_type_size(data_type_real_part(type)) ||
        !counts_whole_elements(to, type))
        return;
    Fault *fault = fault_report(
        (Fault){call, RULE_DATA_TYPE, ruling_of_fault(call, SEVERITY_WARNING), .culprit = param});
    fault->obstacle = "the copy is valid, and only too short";
    fault_say(fault, "%s is %s, but each %s takes %d bytes, so only a part of %s is copied",
              param_name(call, param), quote_argument(fault, param), data_type_c_name(type),
              (int)data_type_size(type), quote_buffer(fault, from));
    note_allocation(fault, to);
}

void check_data_type(Call *call)
{
    if (call->routine->action == ACTION_COPY && call->uses.count == 2) {
        check_copy(call);
        check_element_size(call);
    }
    list_each (const Use, use, &call->uses)
        if (use->operand && !use->operand->is_workspace && use->kind != USE_TABLE &&
            use->pointer.kind == VALUE_POINTER && !may_be_a_dummy(call, use) &&
            !operand_has_fault(call, use->param))
            check_use(call, use);
    for (int i = 0; i < call->routine->arity; i++)
        if (call->routine->params[i].role == ROLE_SCALAR_VALUE)
            check_value(call, i);
    check_requirements(call, RULE_DATA_TYPE);
    if (!call_fault(call, RULE_DATA_TYPE))
        check_combination(call);
}
