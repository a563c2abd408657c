// Reading, writing and converting the results of expressions.
#include "analyzer/frontend/c/lower/operand.h"

const IrExpr *load(Lowerer *l, const IrExpr *address)
{
    return ir_load(l->arena, address);
}

void store(Lowerer *l, const IrExpr *address, const IrExpr *value)
{
    ir_store(&l->builder, address, fit_to_bit_field(l, address, value));
}

void havoc(Lowerer *l, const IrExpr *address, GapKind gap, IrEffects effects, const char *name)
{
    ir_havoc(&l->builder, address, gap, effects,
             name && *name ? string_copy(l->arena, name) : NULL);
}

void havoc_every_global(Lowerer *l, GapKind gap, IrEffects effects, const char *name)
{
    ir_emit(&l->builder,
            (IrInstruction){
                .kind = IR_HAVOC, .gap = gap, .effects = effects, .is_narrow = true, .text = name});
}

void havoc_contents(Lowerer *l, const IrExpr *address, GapKind gap)
{
    havoc(l, address, gap, MAY_WRITE, name_of(address));
}

// The value goes where the engine cannot see it, so any unknown pointer may be a copy of it.
void lose_track_of(Lowerer *l, const IrExpr *value)
{
    store(l, ir_unknown(l->arena, ir_pointer_to(l->arena, value->type)), value);
}

void release(Lowerer *l, const IrExpr *pointer)
{
    ir_emit(&l->builder, (IrInstruction){.kind = IR_RELEASE, .address = pointer});
}

void zero(Lowerer *l, const IrExpr *address)
{
    ir_emit(&l->builder, (IrInstruction){.kind = IR_ZERO, .address = address});
}

const IrExpr *temporary(Lowerer *l, const IrType *type)
{
    return ir_address(l->arena, ir_add_variable(&l->builder, "", type, STORAGE_TEMPORARY));
}

void zero_object(Lowerer *l, const IrExpr *address, CXType type)
{
    const RecordInfo *record = record_of(l->unit, type);
    const IrType *lowered = lower_type(l, type);
    if (lowered->kind != TYPE_RECORD && lowered->kind != TYPE_ARRAY) {
        store(l, address, zero_of(l, lowered));
    } else if (address->kind == IR_ADDRESS || address->kind == IR_FIELD) {
        zero(l, address);
    } else if (address == l->self && record) {
        // `this` may be a base class, and the rest of the whole object must keep its values.
        list_each (const CXType, base, &record->bases)
            zero_object(l, address, *base);
        list_each (const Field, field, &record->fields)
            zero_object(l, field_at(l, address, field), field->type);
    } else {
        const IrExpr *blank = temporary(l, lowered);
        zero(l, blank);
        store(l, address, load(l, blank));
    }
}

const IrExpr *snapshot(Lowerer *l, const IrExpr *value)
{
    if (value->kind == IR_INTEGER || value->kind == IR_REAL || value->kind == IR_ADDRESS ||
        value->kind == IR_FUNCTION)
        return value;
    const IrExpr *copy = temporary(l, value->type);
    store(l, copy, value);
    return load(l, copy);
}

const IrExpr *allocate(Lowerer *l, const IrExpr *bytes, CXType element, Space space,
                       const char *name)
{
    const IrType *type = lower_type(l, element);
    const IrExpr *pointer = temporary(l, ir_pointer_to(l->arena, type));
    ir_emit(&l->builder, (IrInstruction){.kind = IR_ALLOCATE,
                                         .address = pointer,
                                         .size = bytes,
                                         .type = type,
                                         .space = space,
                                         .text = name});
    return load(l, pointer);
}

const char *name_of(const IrExpr *address)
{
    while (address->kind == IR_LOAD || address->kind == IR_CAST)
        address = address->a;
    if (address->kind == IR_FIELD)
        return address->name;
    bool is_named = address->kind == IR_ADDRESS && address->variable->storage != STORAGE_TEMPORARY;
    return is_named ? address->variable->name : NULL;
}

const IrExpr *cast(Lowerer *l, const IrExpr *value, const IrType *type)
{
    if (is_same_type(value->type, type))
        return value;
    if (value->kind == IR_UNKNOWN)
        return ir_unknown(l->arena, type);
    if (value->kind == IR_INTEGER && type->kind == TYPE_REAL)
        return real_constant(l, type, (double)value->integer, 0);
    if (value->kind == IR_REAL && type->kind == TYPE_REAL)
        return real_constant(l, type, value->real, value->imaginary);
    if (value->kind == IR_FUNCTION && type->kind == TYPE_POINTER)
        return value;
    if (value->kind == IR_INTEGER &&
        (type->kind == TYPE_INTEGER ? fits(type, value->integer)
                                    : type->kind == TYPE_POINTER && !value->integer))
        return arena_new(l->arena, IrExpr, .kind = IR_INTEGER, .type = type,
                         .integer = value->integer,
                         .name = type->kind == TYPE_INTEGER ? value->name : NULL);
    // As in `(unsigned)-1`.
    if (value->kind == IR_INTEGER && value->integer < 0 && type->is_unsigned && !value->name)
        return ir_integer(l->arena, type,
                          type->size < 8 ? value->integer & ((INT64_C(1) << 8 * type->size) - 1)
                                         : value->integer);
    // `(int)(size_t)n` is `(int)n`: the inner cast loses none of the bits that are kept.
    if (value->kind == IR_CAST && type->kind == TYPE_INTEGER && value->type->kind == TYPE_INTEGER &&
        value->a->type->kind == TYPE_INTEGER && value->type->size >= type->size)
        return cast(l, value->a, type);
    return ir_unary(l->arena, IR_CAST, type, value);
}

const IrExpr *truth_of(Lowerer *l, const IrExpr *value)
{
    if (value->kind == IR_NOT || (value->kind >= IR_EQUAL && value->kind <= IR_GREATER_EQUAL))
        return value;
    if (value->kind == IR_INTEGER)
        return ir_integer(l->arena, &truth_type, value->integer != 0);
    if (is_same_type(value->type, &truth_type))
        return value;
    return arithmetic(l, IR_NOT_EQUAL, &truth_type, value, zero_of(l, value->type));
}

ExprResult lvalue_at(Lowerer *l, const IrExpr *address, CXType type)
{
    const IrType *target = lower_type(l, type);
    bool is_typed = address->type->kind == TYPE_POINTER &&
                    (is_same_type(address->type->target, target) || target->kind == TYPE_UNKNOWN);
    return (ExprResult){.address =
                            is_typed ? address : cast(l, address, ir_pointer_to(l->arena, target)),
                        .type = type};
}

ExprResult value_operand(const IrExpr *value, CXType type)
{
    return (ExprResult){.value = value, .type = type};
}

ExprResult unknown_operand(Lowerer *l, CXType type)
{
    if (!is_object(l, type))
        return value_operand(ir_unknown(l->arena, value_type(l, type)), type);
    const IrExpr *address = temporary(l, lower_type(l, type));
    havoc_contents(l, address, GAP_VALUE);
    return (ExprResult){.address = address, .type = type, .is_fresh = true};
}

const IrExpr *storage_for(Lowerer *l, CXType type, ExprContext context)
{
    if (context.into)
        return context.into;
    const IrExpr *address = temporary(l, lower_type(l, type));
    // In a loop, the new object must not inherit the fields of the previous iteration's.
    if (is_object(l, type))
        ir_emit(&l->builder, (IrInstruction){.kind = IR_DECLARE, .address = address});
    return address;
}

// The result for an object that was just constructed at `address`, which came from storage_for.
ExprResult fresh_object(Lowerer *l, const IrExpr *address, CXType type, ExprContext context)
{
    if (address != context.into)
        destroy_later(l, address, type);
    return (ExprResult){.address = address, .type = type, .is_fresh = true};
}

const IrExpr *value_of(Lowerer *l, ExprResult operand)
{
    if (operand.value)
        return operand.value;
    if (!operand.address)
        return ir_unknown(l->arena, value_type(l, operand.type));
    const IrExpr *value = load(l, operand.address);
    if (operand.is_part) {
        // The real or imaginary part is unknown, but the load stays: it shows how a matrix is
        // indexed.
        const IrType *type = lower_type(l, operand.type);
        return ir_binary(l->arena, IR_MULTIPLY, type, cast(l, value, type),
                         ir_unknown(l->arena, type));
    }
    if (value->type->kind == TYPE_ARRAY && operand.type.kind != CXType_Record)
        value = cast(l, operand.address, ir_pointer_to(l->arena, value->type->target));
    return value->type->kind == TYPE_POINTER ? apply_use_device(l, operand.address, value) : value;
}

const IrExpr *address_of(Lowerer *l, ExprResult operand)
{
    if (operand.is_part) {
        havoc_contents(l, operand.address, GAP_UNION);
        return ir_unknown(l->arena, ir_pointer_to(l->arena, lower_type(l, operand.type)));
    }
    if (operand.address)
        return operand.address;
    if (is_function_type(operand.type))
        return value_of(l, operand);
    const IrExpr *value = value_of(l, operand);
    const IrExpr *address = temporary(l, value->type);
    store(l, address, value);
    return address;
}

void assign(Lowerer *l, ExprResult target, const IrExpr *value)
{
    if (!target.address)
        return;
    const IrType *type = target.address->type->target;
    if (target.is_part)
        store(l, target.address, ir_unknown(l->arena, type));
    else if (target.type.kind == CXType_Bool)
        store(l, target.address, truth_of(l, value));
    else
        store(l, target.address, type->kind == TYPE_UNKNOWN ? value : cast(l, value, type));
    // After `map[key] = &object`, writes through the library's copy of the pointer go unseen.
    if (target.is_foreign && type->kind == TYPE_POINTER && value->kind != IR_INTEGER &&
        !type->target->is_const && type->target->kind != TYPE_REAL && type->target->size)
        havoc_contents(l, value, GAP_CONTAINER);
}

// Whether this converts a modelled class to one of its library bases. The model covers those too.
static bool hides_model(Lowerer *l, CXType from, CXType to)
{
    if (from.kind == CXType_Pointer && to.kind == CXType_Pointer)
        return hides_model(l, target_of(from), target_of(to));
    return model_of(l, from) > MODEL_OPAQUE && to.kind == CXType_Record &&
           model_of(l, to) <= MODEL_OPAQUE && is_in_library(clang_getTypeDeclaration(to));
}

ExprResult convert(Lowerer *l, ExprResult operand, CXType type)
{
    if (type.kind == CXType_Void)
        return (ExprResult){.type = type};
    if (hides_model(l, operand.type, type))
        return operand;
    if (model_of(l, operand.type) == MODEL_REFERENCE && model_of(l, type) != MODEL_REFERENCE)
        operand = lvalue_at(l, value_of(l, operand), record_of(l->unit, operand.type)->element);

    const IrType *target = lower_type(l, type);
    if (is_object(l, type)) {
        if (!operand.address || !is_object(l, operand.type))
            return unknown_operand(l, type);
        operand.is_fresh &= is_same_class(operand.type, type);
    } else if (is_function_type(type) || target->kind == TYPE_UNKNOWN) {
        return operand;
    } else if (is_object(l, operand.type)) {
        return unknown_operand(l, type);
    } else if (type.kind == CXType_Bool && operand.type.kind != CXType_Bool) {
        return value_operand(truth_of(l, value_of(l, operand)), type);
    } else if (may_cross_first_member(l, operand.type, type)) {
        return value_operand(cast_to_record(l, value_of(l, operand), operand.type, type), type);
    } else if (!operand.address || !is_same_type(operand.address->type->target, target)) {
        return value_operand(cast(l, value_of(l, operand), value_type(l, type)), type);
    }
    operand.type = type;
    return operand;
}

const IrExpr *element_at(Lowerer *l, const IrExpr *pointer, const IrExpr *index, CXType element)
{
    pointer = lvalue_at(l, pointer, element).address;
    return arena_new(l->arena, IrExpr, .kind = IR_INDEX, .type = pointer->type, .a = pointer,
                     .b = index, .c = size_of(l, element));
}
