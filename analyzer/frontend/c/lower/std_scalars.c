// Classes that are lowered as numbers or pointers: half and complex types, and iterators.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/std.h"

#include <string.h>

DataType complex_of(CXType part)
{
    enum CXTypeKind kind = clang_getCanonicalType(part).kind;
    return kind == CXType_Float ? DATA_C_32F : kind == CXType_Double ? DATA_C_64F : DATA_UNKNOWN;
}

const IrExpr *complex_from(Lowerer *l, const IrType *type, ExprResults parts)
{
    if (!parts.count)
        return zero_of(l, type);
    if (type->kind != TYPE_REAL || is_object(l, parts.items[0].type))
        return ir_unknown(l->arena, type);
    const IrExpr *real = cast(l, value_of(l, parts.items[0]), type);
    if (parts.count == 1)
        return real;
    const IrExpr *imaginary = cast(l, value_of(l, parts.items[1]), type);
    if (imaginary->kind == IR_REAL && real->kind == IR_REAL)
        return real_constant(l, type, real->real, imaginary->real);
    if (imaginary->kind == IR_REAL && imaginary->real == 0)
        return real;
    return ir_binary(
        l->arena, IR_ADD, type, real,
        ir_binary(l->arena, IR_MULTIPLY, type, imaginary, real_constant(l, type, 0, 1)));
}

void construct_scalar(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                      ExprResults arguments)
{
    const IrType *type = lower_type(l, record->type);
    if (record->model == MODEL_NUMBER || !arguments.count)
        store(l, address, complex_from(l, type, arguments));
    else if (string_equal(record->name, "std::reference_wrapper"))
        store(l, address, address_of(l, arguments.items[0]));
    else
        store(l, address, value_of(l, convert(l, arguments.items[0], record->type)));
}

ExprResult value_result(Lowerer *l, const SourceCall *call, const IrExpr *value)
{
    CXType type = referent_of(call->result_type);
    if (is_object(l, type))
        return unknown_operand(l, type);
    return value_operand(
        type.kind == CXType_Bool ? truth_of(l, value) : cast(l, value, value_type(l, type)), type);
}

// A reference to an element, which for Thrust is a class that holds the address.
ExprResult element_result(Lowerer *l, const SourceCall *call, const IrExpr *address, CXType element)
{
    CXType type = referent_of(call->result_type);
    if (model_of(l, type) == MODEL_REFERENCE && !is_same_class(type, element)) {
        ir_may_wait(&l->builder); // Thrust reads and writes it by a copy
        return value_operand(address, type);
    }
    if (is_reference(call->result_type) || !is_object(l, type))
        return lvalue_at(l, address, element);
    havoc_contents(l, address, GAP_CONTAINER);
    return unknown_operand(l, type);
}

static enum CXBinaryOperatorKind binary_kind(Lowerer *l, const char *symbol)
{
    for (enum CXBinaryOperatorKind kind = CXBinaryOperator_Mul; kind < CXBinaryOperator_Comma;
         kind++)
        if (kind != CXBinaryOperator_LAnd && kind != CXBinaryOperator_LOr &&
            string_equal(take_string(l->scratch, clang_getBinaryOperatorKindSpelling(kind)),
                         symbol))
            return kind;
    return CXBinaryOperator_Invalid;
}

static ExprResult referred_to(Lowerer *l, ExprResult operand)
{
    const RecordInfo *record = record_of(l->unit, operand.type);
    return record && record->model == MODEL_REFERENCE
               ? lvalue_at(l, value_of(l, operand), record->element)
               : operand;
}

static bool apply_operator(Lowerer *l, const SourceCall *call, ExprResults operands,
                           ExprResult *result)
{
    const char *symbol = call->callee->simple_name + strlen("operator");
    ExprResult a = referred_to(l, operands.items[0]);
    const RecordInfo *record = record_of(l->unit, a.type);
    bool is_pointer = record && record->model == MODEL_ITERATOR;
    const RecordInfo *wrapper = record_of(l->unit, operands.items[0].type);
    if (wrapper && string_equal(wrapper->name, "std::reference_wrapper") &&
        is_called(call, "operator=")) {
        // The wrapper is rebound, and what it referred to stays as it is.
        assign(l, operands.items[0], value_of(l, operands.items[1]));
        *result = operands.items[0];
    } else if (is_called(call, "operator++ operator--")) {
        *result = apply_step(l, a, *symbol == '+' ? 1 : -1,
                             operands.count == 2 && !call->context.is_discarded);
    } else if (is_pointer && is_called(call, "operator->")) {
        *result = value_result(l, call, value_of(l, a));
    } else if (is_pointer && operands.count == 1 && is_called(call, "operator*")) {
        *result = element_result(l, call, value_of(l, a), record->element);
    } else if (is_pointer && is_called(call, "operator[]")) {
        const IrExpr *index = value_of(l, operands.items[1]);
        *result = element_result(l, call, element_at(l, value_of(l, a), index, record->element),
                                 record->element);
    } else if (operands.count == 1 && is_called(call, "operator&") && a.address) {
        *result = value_result(l, call, a.address);
    } else if (operands.count == 2 && binary_kind(l, symbol) != CXBinaryOperator_Invalid) {
        CXType type = referent_of(call->result_type);
        enum CXBinaryOperatorKind kind = binary_kind(l, symbol);
        *result = apply_binary(l, kind, a, referred_to(l, operands.items[1]), type);
        if (kind < CXBinaryOperator_Assign)
            *result = value_result(l, call, result->value);
        else if (model_of(l, operands.items[0].type) == MODEL_REFERENCE)
            *result = operands.items[0];
    } else {
        return false;
    }
    return true;
}

// Whether the function converts one number, as __float2half_rn does. Bit casts and pairs do not
// count.
static bool is_conversion(Lowerer *l, const SourceCall *call)
{
    const char *name = call->callee->simple_name;
    if (is_called(call, "cuComplexDoubleToFloat cuComplexFloatToDouble"))
        return true;
    return string_starts_with(name, "__") && strchr(name, '2') && !strstr(name, "_as_") &&
           !strstr(name, "low") && !strstr(name, "high") && call->arguments.count == 1 &&
           lower_type(l, call->result_type)->kind == TYPE_REAL &&
           !is_object(l, call->arguments.items[0].type);
}

bool call_on_scalars(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    if (is_conversion(l, call) ||
        is_called(call, "make_cuComplex make_cuFloatComplex make_cuDoubleComplex make_float2 "
                        "make_double2")) {
        *result = value_result(l, call,
                               complex_from(l, lower_type(l, call->result_type), call->arguments));
        return true;
    }
    ExprResults operands = call->object.address ? one_operand(l, call->object) : (ExprResults){0};
    list_append(l->scratch, &operands, &call->arguments);
    bool has_class = false;
    list_each (const ExprResult, operand, &operands) {
        if (is_object(l, operand->type))
            return false;
        has_class |= operand->type.kind == CXType_Record;
    }
    if (!has_class)
        return false;

    ExprResult first = operands.items[0];
    ClassModel model = model_of(l, first.type);
    if (call->callee->declaration.kind == CXCursor_ConversionFunction ||
        (model == MODEL_REFERENCE && is_called(call, "get raw_reference_cast"))) {
        *result = convert(l, referred_to(l, first), referent_of(call->result_type));
        return true;
    }
    if (model == MODEL_ITERATOR && operands.count == 1 && is_called(call, "get base")) {
        *result = value_result(l, call, value_of(l, first));
        return true;
    }
    return string_starts_with(call->callee->simple_name, "operator") &&
           apply_operator(l, call, operands, result);
}
