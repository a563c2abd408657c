// std::reverse_iterator, as a backward pass over layers uses it. It is a record whose field points
// one past its element. It is otherwise opaque, so an operation that has no model makes it unknown.
#include "analyzer/frontend/c/lower/std.h"

// The iterator's field; NULL unless it is a reverse iterator over contiguous elements.
static const IrExpr *base_field(Lowerer *l, ExprResult iterator, CXType *element)
{
    const RecordInfo *record = record_of(l->unit, iterator.type);
    if (!record || !string_equal(record->name, "std::reverse_iterator"))
        return NULL;
    CXType base = template_argument(record->type, 0);
    const RecordInfo *inner = record_of(l->unit, base);
    if (inner && inner->model != MODEL_ITERATOR)
        return NULL;
    *element = inner ? inner->element : target_of(base);
    return ir_field(l->arena, address_of(l, iterator), "base()", lower_type(l, base));
}

bool make_reverse_iterator(Lowerer *l, const SourceCall *call, const IrExpr *base,
                           ExprResult *result)
{
    CXType element;
    const IrExpr *address = storage_for(l, call->result_type, call->context);
    const IrExpr *field = base_field(l, lvalue_at(l, address, call->result_type), &element);
    if (!field)
        return false;
    store(l, field, base);
    *result = fresh_object(l, address, call->result_type, call->context);
    return true;
}

bool call_on_reverse_iterator(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    ExprResults operands = call->object.address ? one_operand(l, call->object) : (ExprResults){0};
    list_append(l->scratch, &operands, &call->arguments);
    CXType element;
    const IrExpr *field = operands.count ? base_field(l, operands.items[0], &element) : NULL;
    if (!field)
        return false;
    const IrExpr *other = operands.count == 2 ? base_field(l, operands.items[1], &element) : NULL;
    int step = is_called(call, "operator--") ? 1 : -1;
    const IrExpr *next = element_at(l, load(l, field), long_constant(l, step), element);
    if (other && is_called(call, "operator== operator!=")) {
        IrExprKind kind = is_called(call, "operator==") ? IR_EQUAL : IR_NOT_EQUAL;
        *result =
            value_result(l, call, arithmetic(l, kind, &truth_type, load(l, field), load(l, other)));
    } else if (other && is_called(call, "operator=")) {
        store(l, field, load(l, other));
        *result = operands.items[0];
    } else if (is_called(call, "operator++ operator--") &&
               (operands.count == 1 || call->context.is_discarded)) {
        store(l, field, next);
        *result = operands.items[0];
    } else if (is_called(call, "operator*")) {
        *result = element_result(l, call, next, element);
    } else if (is_called(call, "operator->")) {
        *result = value_result(l, call, next);
    } else {
        return false;
    }
    return true;
}
