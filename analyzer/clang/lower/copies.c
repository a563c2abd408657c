// Copying, moving and destroying objects.
#include "analyzer/clang/lower/library/library.h"

bool is_mover(CXCursor method)
{
    return clang_CXXConstructor_isMoveConstructor(method) ||
           clang_CXXMethod_isMoveAssignmentOperator(method);
}

bool is_copier(CXCursor method, CopyKind kind)
{
    if (kind == COPY_CONSTRUCTS)
        return clang_CXXConstructor_isCopyConstructor(method) ||
               clang_CXXConstructor_isMoveConstructor(method);
    return clang_CXXMethod_isCopyAssignmentOperator(method) ||
           clang_CXXMethod_isMoveAssignmentOperator(method);
}

// One that is defaulted outside its class may be called from other units, so it needs a body.
bool is_compiler_written(CXCursor method)
{
    return clang_CXXMethod_isDefaulted(clang_getCanonicalCursor(method));
}

static CXCursor find_copier(const Record *record, CopyKind kind, bool may_move)
{
    CXCursor found = clang_getNullCursor();
    list_each (const CXCursor, method, &record->methods) {
        if (!is_copier(*method, kind) || clang_CXXMethod_isDeleted(*method))
            continue;
        if (is_mover(*method) == may_move)
            return *method;
        if (may_move)
            found = *method;
    }
    return found;
}

void copy_members(Lowerer *l, const IrExpr *address, const Record *record, Value source,
                  CopyKind kind)
{
    Value part = {.address = address_of(l, source), .is_movable = source.is_movable};
    const IrExpr *whole = part.address;
    list_each (const CXType, base, &record->bases) {
        const Record *inner = record_of(l->unit, *base);
        part.type = *base;
        // Storing the base as a whole would replace the fields of the whole object.
        if (inner->model == MODEL_NONE && inner->is_plain_data)
            copy_members(l, address, inner, part, kind);
        else if (inner->model != MODEL_OPAQUE)
            copy_object(l, address, *base, part, kind);
    }
    if (kind == COPY_CONSTRUCTS)
        install_virtual_methods(l, address, record);
    list_each (const Field, field, &record->fields) {
        part.address = field_at(l, whole, field);
        part.type = field->type;
        if (!*field->name && field->type.kind == CXType_Record)
            copy_members(l, address, record_of(l->unit, field->type), part, kind);
        else
            copy_object(l, field_at(l, address, field), field->type, part, kind);
    }
}

void copy_object(Lowerer *l, const IrExpr *address, CXType type, Value source, CopyKind kind)
{
    const Record *record = record_of(l->unit, type);
    bool is_base = address == l->self && record && record != l->owner;
    source.is_movable |= source.is_fresh;
    if (is_plain_data(l->unit, type) && !(is_base && record->model == MODEL_NONE)) {
        store(l, address, source.address ? load(l, source.address) : value_of(l, source));
    } else if (!record || record->model == MODEL_ARRAY) {
        forget(l, address);
        if (source.is_movable)
            forget(l, address_of(l, source));
    } else if (record->model != MODEL_NONE && record->model != MODEL_TUPLE) {
        model_copy(l, address, record, source, kind);
    } else {
        CXCursor copier = find_copier(record, kind, source.is_movable);
        if (is_null(copier) || is_compiler_written(copier)) {
            copy_members(l, address, record, source, kind);
        } else {
            Call call = call_to(l, copier, address, one_operand(l, source));
            call.use = (Use){.is_discarded = true, .is_cast_to_void = true};
            emit_call(l, &call);
        }
    }
}

void destroy(Lowerer *l, const IrExpr *address, CXType type)
{
    if (!needs_destruction(l->unit, type))
        return;
    const Record *record = record_of(l->unit, type);
    if (!is_null(record->destructor)) {
        Call call = call_to(l, record->destructor, address, (ValueList){0});
        emit_call(l, &call);
        return;
    }
    model_destroy(l, address, record);
    for (size_t i = record->fields.count; i-- > 0;)
        destroy(l, field_at(l, address, &record->fields.items[i]), record->fields.items[i].type);
    for (size_t i = record->bases.count; i-- > 0;)
        destroy(l, address, record->bases.items[i]);
}
