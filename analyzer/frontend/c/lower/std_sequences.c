// What arrays, vectors and views have in common: contiguous elements.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/statement.h"
#include "analyzer/frontend/c/lower/std.h"

const IrExpr *sequence_data(Lowerer *l, const IrExpr *sequence, const RecordInfo *record)
{
    return ir_field(l->arena, sequence, "data()",
                    ir_pointer_to(l->arena, lower_type(l, record->element)));
}

const IrExpr *sequence_size(Lowerer *l, const IrExpr *sequence)
{
    return ir_field(l->arena, sequence, "size()", &ir_long_type);
}

bool find_elements(Lowerer *l, ExprResult sequence, Elements *elements)
{
    const RecordInfo *record = record_of(l->unit, sequence.type);
    if (!sequence.address)
        return false;
    if (record && (record->model == MODEL_VECTOR || record->model == MODEL_VIEW)) {
        *elements = (Elements){load(l, sequence_data(l, sequence.address, record)),
                               load(l, sequence_size(l, sequence.address)), record->element};
        return true;
    }
    CXType array = record && record->model == MODEL_ARRAY && record->fields.count
                       ? record->fields.items[0].type
                       : sequence.type;
    if (!is_array(array) || sequence.address->type->target->kind != TYPE_ARRAY)
        return false;
    *elements = array_elements(l, sequence.address, array);
    return true;
}

bool find_range(Lowerer *l, ExprResult first, ExprResult last, Elements *elements)
{
    if (value_type(l, first.type)->kind != TYPE_POINTER ||
        value_type(l, last.type)->kind != TYPE_POINTER)
        return false;
    const RecordInfo *iterator = record_of(l->unit, first.type);
    *elements = (Elements){value_of(l, first),
                           apply_binary(l, CXBinaryOperator_Sub, last, first, NO_TYPE).value,
                           iterator ? iterator->element : target_of(first.type)};
    return true;
}

void construct_view(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                    ExprResults arguments)
{
    Elements elements = {zero_of(l, &ir_address_type), long_constant(l, 0), record->element};
    if (arguments.count == 2 && value_type(l, arguments.items[1].type)->kind == TYPE_INTEGER) {
        elements.first = value_of(l, arguments.items[0]);
        elements.count = cast(l, value_of(l, arguments.items[1]), &ir_long_type);
    } else if (arguments.count == 2
                   ? !find_range(l, arguments.items[0], arguments.items[1], &elements)
                   : arguments.count && !find_elements(l, arguments.items[0], &elements)) {
        havoc_contents(l, address, GAP_CONTAINER);
        return;
    }
    store(l, sequence_data(l, address, record), elements.first);
    store(l, sequence_size(l, address), elements.count);
}

// Each of the values may now be in any element.
void havoc_elements(Lowerer *l, const IrExpr *first, ExprResults values)
{
    havoc_contents(l, first, GAP_CONTAINER);
    list_each (const ExprResult, value, &values)
        if (is_object(l, value->type) || value->type.kind == CXType_Pointer)
            lose_track_of(l, value_of(l, *value));
}

// Even for a vector from outside, the type tells whether its elements are on the host or the
// device.
static const IrExpr *in_its_space(Lowerer *l, ExprResult sequence, const IrExpr *first)
{
    const RecordInfo *record = record_of(l->unit, sequence.type);
    if (!record || record->space == SPACE_UNKNOWN ||
        (sequence.address->kind == IR_ADDRESS &&
         sequence.address->variable->storage == STORAGE_LOCAL))
        return first;
    IrExprList extents = {0};
    list_push(l->arena, &extents, ir_unknown(l->arena, &ir_long_type));
    return ir_shaped(l->arena, first->type, first, extents, record->space);
}

// `first(n)`, `last(n)`, `subspan(offset)` and `subspan(offset, n)` of a span.
bool call_for_subview(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    Elements all;
    const RecordInfo *record = record_of(l->unit, call->result_type);
    if (!is_called(call, "first last subspan") || !call->arguments.count || !record ||
        !find_elements(l, call->object, &all))
        return false;
    const ExprResult *arguments = call->arguments.items;
    const IrExpr *given = snapshot(l, cast(l, value_of(l, arguments[0]), &ir_long_type));
    const IrExpr *rest = arithmetic(l, IR_SUBTRACT, &ir_long_type, all.count, given);
    const IrExpr *offset = is_called(call, "last") ? rest : long_constant(l, 0), *count = given;
    if (is_called(call, "subspan")) {
        offset = given;
        count = rest;
    }
    if (call->arguments.count == 2) {
        // The default is `std::dynamic_extent`, which is -1 as a long.
        const IrExpr *asked = snapshot(l, cast(l, value_of(l, arguments[1]), &ir_long_type));
        const IrExpr *wants_all =
            cast(l, arithmetic(l, IR_LESS, &truth_type, asked, long_constant(l, 0)), &ir_long_type);
        const IrExpr *more = arithmetic(l, IR_SUBTRACT, &ir_long_type, rest, asked);
        count = arithmetic(l, IR_ADD, &ir_long_type, asked,
                           arithmetic(l, IR_MULTIPLY, &ir_long_type, wants_all, more));
    }
    const IrExpr *first = snapshot(l, element_at(l, all.first, offset, all.type));
    count = snapshot(l, count);
    const IrExpr *address = storage_for(l, call->result_type, call->context);
    store(l, sequence_data(l, address, record), first);
    store(l, sequence_size(l, address), count);
    *result = fresh_object(l, address, call->result_type, call->context);
    return true;
}

// Members such as `size`, and the free functions of the same names.
bool call_on_sequence(Lowerer *l, const SourceCall *call, ExprResult sequence, ExprResult *result)
{
    Elements row;
    if (!find_elements(l, sequence, &row))
        return false;
    if (is_called(call, "rbegin crbegin"))
        return make_reverse_iterator(l, call, element_at(l, row.first, row.count, row.type),
                                     result);
    if (is_called(call, "rend crend"))
        return make_reverse_iterator(l, call, row.first, result);
    const IrExpr *index = NULL;
    if (is_called(call, "data begin cbegin"))
        *result = value_result(l, call, in_its_space(l, sequence, row.first));
    else if (is_called(call, "end cend"))
        *result = value_result(l, call, element_at(l, row.first, row.count, row.type));
    else if (is_called(call, "size ssize"))
        *result = value_result(l, call, row.count);
    else if (is_called(call, "empty"))
        *result = value_result(l, call, ir_unary(l->arena, IR_NOT, &truth_type, row.count));
    else if (is_called(call, "fill") && !needs_destruction(l->unit, row.type))
        havoc_elements(l, row.first, call->arguments);
    else if (is_called(call, "operator[] at") && call->arguments.count == 1)
        index = value_of(l, call->arguments.items[0]);
    else if (is_called(call, "front"))
        index = long_constant(l, 0);
    else if (is_called(call, "back"))
        index = arithmetic(l, IR_SUBTRACT, &ir_long_type, row.count, long_constant(l, 1));
    else
        return false;
    if (index && is_called(call, "at")) {
        index = snapshot(l, cast(l, index, &ir_long_type));
        throw_unless(l, arithmetic(l, IR_LESS, &truth_type, index, row.count),
                     "std::out_of_range;std::logic_error;std::exception;");
    }
    if (index && index->kind == IR_INTEGER && row.type.kind != CXType_Record)
        row.first = in_its_space(l, sequence, row.first);
    if (index)
        *result = element_result(l, call, element_at(l, row.first, index, row.type), row.type);
    return true;
}
