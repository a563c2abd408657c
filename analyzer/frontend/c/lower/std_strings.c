// As much of std::string as keys and the names of options need: it holds a number that stands for
// its text. It is otherwise opaque, so an operation that has no model makes that unknown.
#include "analyzer/frontend/c/lower/std.h"

static bool is_string(Lowerer *l, CXType type)
{
    const RecordInfo *record = record_of(l->unit, type);
    return record && string_equal(record->name, "std::basic_string");
}

static const IrExpr *text_field(Lowerer *l, const IrExpr *string)
{
    return ir_field(l->arena, string, TEXT_FIELD, &ir_long_type);
}

const IrExpr *text_number_of(Lowerer *l, ExprResult text)
{
    if (is_string(l, text.type))
        return load(l, text_field(l, address_of(l, text)));
    return text.type.kind == CXType_Pointer || is_array(text.type)
               ? ir_unary(l->arena, IR_TEXT, &ir_long_type, value_of(l, text))
               : NULL;
}

void construct_string(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                      ExprResults arguments)
{
    const IrExpr *text = is_string(l, record->type) && arguments.count == 1
                             ? text_number_of(l, arguments.items[0])
                             : NULL;
    if (text)
        store(l, text_field(l, address), text);
}

static ExprResult new_string(Lowerer *l, const SourceCall *call, const IrExpr *text)
{
    const IrExpr *address = storage_for(l, call->result_type, call->context);
    text = snapshot(l, text);
    havoc(l, address, GAP_CONTAINER, MAY_WRITE, call->callee->name);
    store(l, text_field(l, address), text);
    return fresh_object(l, address, call->result_type, call->context);
}

static bool call_on_two_texts(Lowerer *l, const SourceCall *call, ExprResult a, ExprResult b,
                              ExprResult *result)
{
    const IrExpr *first = text_number_of(l, a), *second = text_number_of(l, b);
    if (!first || !second)
        return false;
    const IrExpr *both = ir_binary(l->arena, IR_JOIN, &ir_long_type, first, second);
    if (is_called(call, "operator= operator+=")) {
        store(l, text_field(l, a.address), is_called(call, "operator=") ? second : both);
        *result = a;
    } else if (is_called(call, "operator+")) {
        *result = new_string(l, call, both);
    } else {
        IrExprKind test = is_called(call, "operator==") ? IR_EQUAL : IR_NOT_EQUAL;
        *result = value_result(l, call, ir_binary(l->arena, test, &truth_type, first, second));
    }
    return true;
}

bool call_on_strings(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    const ExprResults *arguments = &call->arguments;
    if (string_equal(call->callee->name, "std::to_string") && arguments->count == 1 &&
        is_string(l, call->result_type) &&
        value_type(l, arguments->items[0].type)->kind == TYPE_INTEGER) {
        const IrExpr *number = value_of(l, arguments->items[0]);
        *result = new_string(l, call, ir_unary(l->arena, IR_TEXT, &ir_long_type, number));
        return true;
    }
    bool is_method = call->object.address != NULL;
    if (arguments->count + is_method != 2 || !string_starts_with(call->callee->name, "std::") ||
        !is_called(call, "operator== operator!= operator= operator+ operator+="))
        return false;
    ExprResult a = is_method ? call->object : arguments->items[0], b = *list_last(arguments);
    return (is_string(l, a.type) || (!is_method && is_string(l, b.type))) &&
           call_on_two_texts(l, call, a, b, result);
}
