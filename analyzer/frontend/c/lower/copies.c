// Copying, moving and destroying objects.
#include "analyzer/frontend/c/lower/std.h"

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

// A member that is defaulted outside its class does not count: other units call it, so it needs a
// body.
bool is_compiler_written(CXCursor method)
{
    return clang_CXXMethod_isDefaulted(clang_getCanonicalCursor(method));
}

bool is_implicit_destructor(CXCursor method)
{
    return method.kind == CXCursor_Destructor && is_compiler_written(method);
}

static CXCursor find_copier(const RecordInfo *record, CopyKind kind, bool may_move)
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

void copy_members(Lowerer *l, const IrExpr *address, const RecordInfo *record, ExprResult source,
                  CopyKind kind)
{
    ExprResult part = {.address = address_of(l, source), .is_movable = source.is_movable};
    const IrExpr *whole = part.address;
    list_each (const CXType, base, &record->bases) {
        const RecordInfo *inner = record_of(l->unit, *base);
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

// The closure's fields that are not its own captures, such as `this`, go with the bitwise copy.
static void copy_closure(Lowerer *l, const IrExpr *address, const RecordInfo *closure,
                         ExprResult source)
{
    const IrExpr *original = address_of(l, source);
    store(l, address, load(l, original));
    list_each (const Field, field, &closure->fields) {
        if (!is_owned_member(closure, field) || is_plain_data(l->unit, field->type))
            continue;
        ExprResult part = field_operand(l, original, field);
        part.is_movable = source.is_movable && !clang_isConstQualifiedType(field->type);
        copy_object(l, field_at(l, address, field), field->type, part, COPY_CONSTRUCTS);
    }
}

void copy_object(Lowerer *l, const IrExpr *address, CXType type, ExprResult source, CopyKind kind)
{
    const RecordInfo *record = record_of(l->unit, type);
    bool is_base = address == l->self && record && record != l->owner;
    source.is_movable |= source.is_fresh;
    if (is_plain_data(l->unit, type) && !(is_base && record->model == MODEL_NONE)) {
        store(l, address, source.address ? load(l, source.address) : value_of(l, source));
        if (record && record->model == MODEL_FUNCTION)
            unshare_closure(l, address);
    } else if (!record) {
        copy_array(l, address, type, source, kind);
    } else if (record->is_closure) {
        copy_closure(l, address, record, source);
    } else if (record->model == MODEL_ARRAY) {
        copy_members(l, address, record, source, kind);
    } else if (record->model != MODEL_NONE && record->model != MODEL_TUPLE) {
        model_copy(l, address, record, source, kind);
    } else {
        CXCursor copier = find_copier(record, kind, source.is_movable);
        if (is_null(copier) || is_compiler_written(copier)) {
            copy_members(l, address, record, source, kind);
        } else {
            SourceCall call = call_to(l, copier, address, one_operand(l, source));
            call.context = (ExprContext){.is_discarded = true, .is_cast_to_void = true};
            emit_call(l, &call);
        }
    }
}

// Whether moving an object and then destroying the original, as a growing vector does, leaves what
// it owns alone. A vector copies instead if the class has no move constructor, or one that may
// throw.
bool is_relocated_unchanged(Lowerer *l, CXType type)
{
    const RecordInfo *record = record_of(l->unit, innermost_element(type));
    if (!record || (record->is_plain_data && !record->needs_destruction) ||
        (record->model != MODEL_NONE && record->model != MODEL_TUPLE &&
         record->model != MODEL_ARRAY))
        return true;
    CXCursor mover = find_copier(record, COPY_CONSTRUCTS, true);
    if (is_mover(mover) && !is_compiler_written(mover))
        return callee_of(l->unit, mover)->is_noexcept ||
               is_null(find_copier(record, COPY_CONSTRUCTS, false));
    // A written destructor takes away the implicit move constructor.
    if (!is_mover(mover) &&
        (!is_null(record->destructor) || (!is_null(mover) && !is_compiler_written(mover))))
        return false;
    bool is_unchanged = is_null(record->destructor) || !record->is_plain_data;
    list_each (const CXType, base, &record->bases)
        is_unchanged &= is_relocated_unchanged(l, *base);
    list_each (const Field, field, &record->fields)
        is_unchanged &= is_relocated_unchanged(l, field->type);
    return is_unchanged;
}

// std::swap moves by way of a third object. That is an exchange of bytes, unless the class copies
// where it should move, or lets the third free what the others still hold.
void swap_by_moves(Lowerer *l, ExprResult a, ExprResult b)
{
    const RecordInfo *record = record_of(l->unit, a.type);
    bool is_own = record && record->model == MODEL_NONE;
    CXCursor assignment = is_own ? find_copier(record, COPY_ASSIGNS, true) : clang_getNullCursor();
    if (!is_own ||
        (is_relocated_unchanged(l, a.type) &&
         (is_null(assignment) || is_mover(assignment) || is_compiler_written(assignment)))) {
        swap_objects(l, a, b);
        return;
    }
    ExprResult ring[] = {lvalue_at(l, storage_for(l, a.type, NO_CONTEXT), a.type),
                         lvalue_at(l, snapshot(l, address_of(l, a)), a.type),
                         lvalue_at(l, snapshot(l, address_of(l, b)), a.type)};
    for (size_t i = 0; i < LENGTH(ring); i++) {
        ExprResult source = ring[(i + 1) % LENGTH(ring)];
        source.is_movable = true;
        copy_object(l, ring[i].address, a.type, source, i ? COPY_ASSIGNS : COPY_CONSTRUCTS);
    }
    destroy(l, ring[0].address, a.type);
}

void destroy(Lowerer *l, const IrExpr *address, CXType type)
{
    if (!needs_destruction(l->unit, type))
        return;
    const RecordInfo *record = record_of(l->unit, type);
    if (!record) {
        destroy_elements(l, array_elements(l, address, type));
        return;
    }
    if (!is_null(record->destructor)) {
        SourceCall call = call_to(l, record->destructor, address, (ExprResults){0});
        emit_call(l, &call);
        return;
    }
    model_destroy(l, address, record);
    for (size_t i = record->fields.count; i-- > 0;) {
        const Field *field = &record->fields.items[i];
        if (is_owned_member(record, field) && needs_destruction(l->unit, field->type))
            destroy(l, field_at(l, address, field), field->type);
    }
    for (size_t i = record->bases.count; i-- > 0;)
        destroy(l, address, record->bases.items[i]);
}

typedef LIST(const RecordInfo *) RecordInfoList;

// Adds the classes whose objects may end when one of the type does.
static void add_owned_classes(Lowerer *l, CXType type, RecordInfoList *classes)
{
    const RecordInfo *record = record_of(l->unit, innermost_element(type));
    if (!record || !record->needs_destruction)
        return;
    list_each (const RecordInfo *const, known, classes)
        if (*known == record)
            return;
    list_push(l->scratch, classes, record);
    if (!is_null(record->destructor))
        return; // its body destroys the members too
    list_each (const Field, field, &record->fields)
        add_owned_classes(l, field->type, classes);
    list_each (const CXType, base, &record->bases)
        add_owned_classes(l, *base, classes);
    for (int i = 0; record->model && i < clang_Type_getNumTemplateArguments(record->type); i++)
        add_owned_classes(l, template_argument(record->type, (unsigned)i), classes);
}

void skip_destruction(Lowerer *l, const IrExpr *address, CXType type)
{
    const RecordInfo *record = record_of(l->unit, innermost_element(type));
    havoc(l, address, GAP_DESTRUCTOR, MAY_FREE, record->name);
    RecordInfoList classes = {0};
    add_owned_classes(l, type, &classes);
    list_each (const RecordInfo *const, class, &classes) {
        CXCursor destructor = (*class)->destructor;
        if (is_null(destructor))
            continue;
        SourceCall call = call_to(l, destructor, address, (ExprResults){0});
        call.is_repeated = true;
        if (!call.callee->is_library)
            emit_call(l, &call);
    }
}
