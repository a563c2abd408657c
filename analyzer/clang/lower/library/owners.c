// std::unique_ptr and std::shared_ptr: a record with `get()`, and for the former a `deleter`.
// sharing.c has the rest of the latter.
#include "analyzer/clang/lower/library/library.h"

bool is_owner(const Record *record)
{
    return record &&
           (record->model == MODEL_UNIQUE_POINTER || record->model == MODEL_SHARED_POINTER);
}

static const IrExpr *pointer_of(Lowerer *l, const IrExpr *owner, const Record *record)
{
    return ir_field(l->arena, owner, "get()",
                    ir_pointer_to(l->arena, lower_type(l, record->element)));
}

// Has no address where the deleter is the default one.
static Value deleter_of(Lowerer *l, const IrExpr *owner, const Record *record)
{
    CXType type = template_argument(record->type, 1);
    const Record *deleter = record_of(l->unit, type);
    if (record->model != MODEL_UNIQUE_POINTER ||
        (deleter && string_equal(deleter->name, "std::default_delete")))
        return (Value){0};
    return (Value){.address = ir_field(l->arena, owner, "deleter", lower_type(l, type)),
                   .type = type};
}

static void set_pointer(Lowerer *l, const IrExpr *owner, const Record *record, const IrExpr *value)
{
    const IrExpr *field = pointer_of(l, owner, record);
    store(l, field, cast(l, value ? value : zero_of(l, &ir_address_type), field->type->target));
}

// The pointer that an owner holds, or any other operand's own value.
static const IrExpr *held_pointer(Lowerer *l, Value operand)
{
    const Record *record = record_of(l->unit, operand.type);
    if (is_owner(record))
        return load(l, pointer_of(l, address_of(l, operand), record));
    return is_object(l, operand.type) ? ir_unknown(l->arena, &ir_address_type)
                                      : value_of(l, operand);
}

static void construct_share(Lowerer *l, const IrExpr *address, const Record *record,
                            ValueList arguments)
{
    const Record *giver = arguments.count ? record_of(l->unit, arguments.items[0].type) : NULL;
    if (giver && giver->model == MODEL_SHARED_POINTER)
        share_join(l, address, arguments.items[0]);
    else if (arguments.count && arguments.items[0].type.kind == CXType_Pointer)
        share_begin(l, address, load(l, pointer_of(l, address, record)),
                    operands_from(arguments, 1));
    else
        share_nothing(l, address);
}

void construct_owner(Lowerer *l, const IrExpr *address, const Record *record, ValueList arguments)
{
    Value deleter = deleter_of(l, address, record);
    Value source = arguments.count ? arguments.items[0] : (Value){0};
    const Record *giver = record_of(l->unit, source.type);
    // A shared_ptr may share one object and point to another.
    if (is_owner(giver) && arguments.count == 2)
        source = arguments.items[1];
    set_pointer(l, address, record, arguments.count ? held_pointer(l, source) : NULL);
    if (giver && giver->model == MODEL_UNIQUE_POINTER)
        set_pointer(l, arguments.items[0].address, giver, NULL);
    if (record->model == MODEL_SHARED_POINTER)
        construct_share(l, address, record, arguments);

    if (!deleter.address)
        return;
    if (is_owner(giver) && deleter_of(l, source.address, giver).address)
        store(l, deleter.address, load(l, deleter_of(l, source.address, giver).address));
    else if (arguments.count == 2)
        initialise_from(l, deleter.address, deleter.type, arguments.items[1]);
    else
        construct(l, deleter.address, deleter.type, (ValueList){0});
}

static void dispose_of(Lowerer *l, const IrExpr *pointer, const IrExpr *owner, const Record *record)
{
    Value deleter = deleter_of(l, owner, record);
    if (is_reference(deleter.type))
        return;
    if (!deleter.address) {
        bool is_of_array = is_array(template_argument(record->type, 0));
        delete_object(l, pointer, is_of_array ? NO_TYPE : record->element);
        return;
    }
    uint32_t after = begin_if(l, truth_of(l, pointer));
    size_t mark = l->cleanups.count;
    invoke(l, deleter, one_operand(l, value_operand(pointer, NO_TYPE)));
    abandon_cleanups(l, mark);
    end_if(l, after);
}

void destroy_owner(Lowerer *l, const IrExpr *address, const Record *record)
{
    if (record->model == MODEL_SHARED_POINTER)
        share_end(l, address, record);
    else
        dispose_of(l, load(l, pointer_of(l, address, record)), address, record);
}

void replace_owned(Lowerer *l, const IrExpr *address, const Record *record, ValueList arguments)
{
    const IrExpr *old = temporary(l, lower_type(l, record->type));
    store(l, old, load(l, address));
    construct_owner(l, address, record, arguments);
    destroy_owner(l, old, record);
}

bool call_on_owner(Lowerer *l, const Call *call, const Record *record, Value *result)
{
    const IrExpr *owner = call->object.address, *pointer = held_pointer(l, call->object);
    ValueList arguments = call->arguments;
    bool takes_owner = arguments.count && is_owner(record_of(l->unit, arguments.items[0].type));
    if (is_called(call, "get operator->") ||
        call->callee->declaration.kind == CXCursor_ConversionFunction) {
        *result = value_result(l, call, pointer);
    } else if (is_called(call, "operator*")) {
        *result = place_at(l, pointer, record->element);
    } else if (is_called(call, "operator[]")) {
        const IrExpr *index = value_of(l, arguments.items[0]);
        *result = place_at(l, element_at(l, pointer, index, record->element), record->element);
    } else if (is_called(call, "release")) {
        *result = value_result(l, call, snapshot(l, pointer));
        set_pointer(l, owner, record, NULL);
    } else if (is_called(call, "reset operator=") &&
               (takes_owner || record->model == MODEL_SHARED_POINTER)) {
        replace_owned(l, owner, record, arguments);
        *result = call->object;
    } else if (is_called(call, "reset operator=")) {
        pointer = snapshot(l, pointer);
        set_pointer(l, owner, record, arguments.count ? held_pointer(l, arguments.items[0]) : NULL);
        dispose_of(l, pointer, owner, record);
        *result = call->object;
    } else {
        return false;
    }
    return true;
}

static const IrExpr *make_owned(Lowerer *l, const Call *call, const Record *record)
{
    const IrExpr *bytes = size_of(l, record->element);
    bool is_of_array = is_array(template_argument(record->type, 0));
    if (is_of_array)
        bytes =
            call->arguments.count
                ? arithmetic(l, IR_MULTIPLY, &ir_long_type,
                             cast(l, value_of(l, call->arguments.items[0]), &ir_long_type), bytes)
                : ir_unknown(l->arena, &ir_long_type);
    const IrExpr *pointer = allocate(l, bytes, record->element, SPACE_HOST, call->use.name);
    if (!is_of_array)
        construct(l, pointer, record->element, forwarded(l, call->arguments));
    else if (call->arguments.count == 1 && clang_isPODType(record->element))
        zero(l, pointer);
    else
        forget(l, pointer);
    return pointer;
}

bool call_about_owners(Lowerer *l, const Call *call, Value *result)
{
    ValueList arguments = call->arguments;
    const Record *made = record_of(l->unit, call->result_type);
    bool is_cast =
        is_called(call, "static_pointer_cast const_pointer_cast reinterpret_pointer_cast");
    if (is_owner(made) && (is_cast || is_called(call, "make_unique make_shared"))) {
        const IrExpr *pointer =
            is_cast ? held_pointer(l, arguments.items[0]) : make_owned(l, call, made);
        const IrExpr *address = room_for(l, call->result_type, call->use);
        set_pointer(l, address, made, pointer);
        if (is_cast)
            share_join(l, address, arguments.items[0]);
        else if (made->model == MODEL_SHARED_POINTER)
            share_begin(l, address, pointer, (ValueList){0});
        *result = fresh_object(l, address, call->result_type, call->use);
        return true;
    }
    if (arguments.count != 2 || !is_called(call, "operator== operator!=") ||
        (!is_owner(record_of(l->unit, arguments.items[0].type)) &&
         !is_owner(record_of(l->unit, arguments.items[1].type))))
        return false;
    const IrExpr *a = held_pointer(l, arguments.items[0]), *b = held_pointer(l, arguments.items[1]);
    IrExprKind kind = is_called(call, "operator==") ? IR_EQUAL : IR_NOT_EQUAL;
    *result = value_result(l, call, arithmetic(l, kind, &truth_type, a, b));
    return true;
}
