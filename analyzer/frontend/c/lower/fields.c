// The addresses of fields. The IR knows fields by name alone, so unions and bit-fields need care.
#include "analyzer/frontend/c/lower/objects.h"

static bool has_field(Lowerer *l, const RecordInfo *record, const char *name)
{
    list_each (const Field, field, &record->fields)
        if (string_equal(field->name, name))
            return true;
    list_each (const CXType, base, &record->bases)
        if (has_field(l, record_of(l->unit, *base), name))
            return true;
    return false;
}

// All the members of a union go by the name of the first.
static const char *shared_name(Lowerer *l, const RecordInfo *record)
{
    const Field *first = record->fields.items;
    if (!first)
        return "";
    const RecordInfo *inner = record_of(l->unit, first->type);
    return *first->name || !inner ? first->name : shared_name(l, inner);
}

static const RecordInfo *parent_record(Lowerer *l, CXCursor declaration)
{
    return record_of(l->unit, type_of(clang_getCursorSemanticParent(declaration)));
}

// The outermost union that has the field as a member, if only through anonymous structs. Or NULL.
static const RecordInfo *union_around(Lowerer *l, const RecordInfo *owner)
{
    const RecordInfo *found = NULL;
    while (owner) {
        CXCursor declaration = clang_getTypeDeclaration(owner->type);
        found = owner->is_union ? owner : found;
        owner =
            clang_Cursor_isAnonymousRecordDecl(declaration) ? parent_record(l, declaration) : NULL;
    }
    return found;
}

static bool is_named_struct(Lowerer *l, const Field *field)
{
    return *field->name && is_object(l, innermost_element(field->type));
}

// Two structs in a union overlap, though their fields have different names. So the union notes
// which was used last, and its contents become unknown when the program turns to another.
static void switch_view(Lowerer *l, const IrExpr *object, const RecordInfo *owner,
                        const Field *field)
{
    bool has_rival = false;
    list_each (const Field, other, &owner->fields)
        has_rival |= is_named_struct(l, other) && !is_same_class(other->type, field->type) &&
                     !string_equal(other->name, field->name);
    if (!has_rival || !is_named_struct(l, field))
        return;
    const char *name = shared_name(l, owner);
    const IrExpr *view =
        ir_field(l->arena, object, string_format(l->arena, "view of %s", name), &ir_long_type);
    const IrExpr *wanted = type_identity(l, field->type);
    uint32_t is_unused = begin_if(l, surely(l, truth_of(l, load(l, view))));
    uint32_t is_same = begin_if(l, arithmetic(l, IR_NOT_EQUAL, &truth_type, load(l, view), wanted));
    havoc(l, ir_field(l->arena, object, name, lower_type(l, field->type)), GAP_UNION, MAY_WRITE,
          field->name);
    end_if(l, is_same);
    end_if(l, is_unused);
    store(l, view, wanted);
}

// In `union { struct { int rows, cols; }; int extents[2]; }`, `cols` is 4 bytes into the union.
static const IrExpr *union_member_at(Lowerer *l, const IrExpr *object, const RecordInfo *owner,
                                     const Field *field)
{
    const IrType *type = lower_type(l, field->type);
    const char *name = shared_name(l, owner);
    long long bits = clang_Type_getOffsetOf(owner->type, field->name);
    if (clang_Cursor_isBitField(field->cursor)) {
        const IrExpr *unknown = temporary(l, type);
        havoc(l, ir_field(l->arena, object, name, type), GAP_UNION, MAY_WRITE, field->name);
        havoc(l, unknown, GAP_UNION, MAY_WRITE, field->name);
        return unknown;
    }
    switch_view(l, object, owner, field);
    if (bits <= 0)
        return ir_field(l->arena, object, name, type);
    return arena_new(l->arena, IrExpr, .kind = IR_INDEX, .type = ir_pointer_to(l->arena, type),
                     .a = ir_field(l->arena, object, name, &ir_void_type),
                     .b = long_constant(l, bits / 8), .c = long_constant(l, 1));
}

// A field that hides one of a base class has its class in its name.
static const char *linking_name(Lowerer *l, const RecordInfo *owner, const Field *field)
{
    for (size_t i = 0; owner && i < owner->bases.count; i++)
        if (has_field(l, record_of(l->unit, owner->bases.items[i]), field->name))
            return string_format(l->arena, "%s::%s", owner->name, field->name);
    return field->name;
}

// The width of a bit-field that is narrower than its type, negated if it is signed; otherwise 0.
static int narrow_width(Lowerer *l, const Field *field)
{
    int width = clang_getFieldDeclBitWidth(field->cursor);
    CXType type = field->type.kind == CXType_Enum
                      ? clang_getEnumDeclIntegerType(clang_getTypeDeclaration(field->type))
                      : field->type;
    const IrType *lowered = lower_type(l, type);
    if (width <= 0 || width >= 8 * lowered->size || width > 62 || type.kind == CXType_Bool)
        return 0;
    return lowered->is_unsigned ? width : -width;
}

// The address of a bit-field carries its narrow_width in `integer`, for fit_to_bit_field.
const IrExpr *field_at(Lowerer *l, const IrExpr *object, const Field *field)
{
    const IrType *type = lower_type(l, field->type);
    if (!*field->name)
        return object;
    // The one member of a std::array is the array.
    if (object->type->kind == TYPE_POINTER && object->type->target->kind == TYPE_ARRAY)
        return cast(l, object, ir_pointer_to(l->arena, type));
    const RecordInfo *owner = parent_record(l, field->cursor), *overlay = union_around(l, owner);
    if (overlay)
        return union_member_at(l, object, overlay, field);
    // A kernel views four elements of an array as a float4, so its members are those elements.
    if (l->device_depth && owner && string_equal(owner->name, "float4"))
        return arena_new(l->arena, IrExpr, .kind = IR_INDEX, .type = ir_pointer_to(l->arena, type),
                         .a = cast(l, object, ir_pointer_to(l->arena, type)),
                         .b = long_constant(l, clang_Cursor_getOffsetOfField(field->cursor) / 8),
                         .c = long_constant(l, 1));
    return arena_new(l->arena, IrExpr, .kind = IR_FIELD, .type = ir_pointer_to(l->arena, type),
                     .a = object, .name = linking_name(l, owner, field),
                     .integer = narrow_width(l, field));
}

const IrExpr *fit_to_bit_field(Lowerer *l, const IrExpr *address, const IrExpr *value)
{
    if (address->kind != IR_FIELD || !address->integer)
        return value;
    bool is_signed = address->integer < 0;
    int64_t values = INT64_C(1) << (is_signed ? -address->integer : address->integer);
    int64_t least = is_signed ? -values / 2 : 0;
    if (value->kind == IR_INTEGER && value->integer >= least && value->integer < least + values)
        return value;
    const IrExpr *bits = cast(l, value, &ir_long_type), *offset = long_constant(l, -least);
    if (is_signed)
        bits = arithmetic(l, IR_ADD, &ir_long_type, bits, offset);
    bits = arithmetic(l, IR_BIT_AND, &ir_long_type, bits, long_constant(l, values - 1));
    if (is_signed)
        bits = arithmetic(l, IR_SUBTRACT, &ir_long_type, bits, offset);
    return cast(l, bits, address->type->target);
}

ExprResult field_operand(Lowerer *l, const IrExpr *object, const Field *field)
{
    const IrExpr *address = field_at(l, object, field);
    return (ExprResult){.address = is_reference(field->type) ? load(l, address) : address,
                        .type = referent_of(field->type)};
}

const IrExpr *member_at(Lowerer *l, const IrExpr *object, CXCursor field)
{
    bool is_anonymous =
        clang_Cursor_isAnonymousRecordDecl(clang_getTypeDeclaration(type_of(field)));
    Field member = {is_anonymous ? "" : spelling_of(l->arena, field), type_of(field), field};
    return field_operand(l, object, &member).address;
}

// The first member of a struct, if that is a struct too and has the same address; or NULL.
static const Field *inner_record(Lowerer *l, CXType type)
{
    const RecordInfo *record = record_of(l->unit, type);
    const Field *first = record && record->model == MODEL_NONE && !record->is_union &&
                                 !record->is_polymorphic && !record->bases.count
                             ? record->fields.items
                             : NULL;
    return first && *first->name && first->type.kind == CXType_Record &&
                   model_of(l, first->type) == MODEL_NONE
               ? first
               : NULL;
}

static bool begins_with(Lowerer *l, CXType outer, CXType inner)
{
    const Field *first = inner_record(l, outer);
    return first && (is_same_class(first->type, inner) || begins_with(l, first->type, inner));
}

bool may_cross_first_member(Lowerer *l, CXType from, CXType to)
{
    return from.kind == CXType_Pointer && to.kind == CXType_Pointer &&
           !is_same_class(target_of(from), target_of(to)) &&
           (inner_record(l, target_of(to)) || begins_with(l, target_of(from), target_of(to)));
}

// Only the engine knows whether the pointer is to the first member, at any depth, or to the whole.
static const IrExpr *climb_to(Lowerer *l, const IrExpr *pointer, CXType record)
{
    const Field *first = inner_record(l, record);
    if (!first)
        return pointer;
    return arena_new(l->arena, IrExpr, .kind = IR_CAST,
                     .type = ir_pointer_to(l->arena, lower_type(l, record)),
                     .a = climb_to(l, pointer, first->type), .name = first->name,
                     .integer = lower_type(l, first->type)->size);
}

const IrExpr *cast_to_record(Lowerer *l, const IrExpr *pointer, CXType from, CXType to)
{
    CXType record = target_of(from), wanted = target_of(to);
    if (pointer->kind == IR_INTEGER || !begins_with(l, record, wanted))
        return cast(l, pointer->kind == IR_INTEGER ? pointer : climb_to(l, pointer, wanted),
                    lower_type(l, to));
    const IrExpr *result = temporary(l, lower_type(l, to));
    pointer = snapshot(l, pointer);
    store(l, result, zero_of(l, &ir_address_type));
    uint32_t after = begin_if(l, truth_of(l, pointer));
    for (const Field *first; !is_same_class(record, wanted) && (first = inner_record(l, record));
         record = first->type)
        pointer = field_at(l, pointer, first);
    store(l, result, pointer);
    end_if(l, after);
    return load(l, result);
}
