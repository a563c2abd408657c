// std::function, and the library functions that call back into the program.
//
// A std::function is a record with `target`, the address of a function, and `closure`, which is
// that function's `this`, or null if it takes none.
#include "analyzer/clang/lower/library/library.h"

static const IrExpr *target_field(Lowerer *l, const IrExpr *function)
{
    return ir_field(l->arena, function, "target", &ir_address_type);
}

static const IrExpr *closure_field(Lowerer *l, const IrExpr *function)
{
    return ir_field(l->arena, function, "closure", &ir_address_type);
}

// The library would adapt a value to a reference, or one class to another; the model does not.
static bool passes_alike(Lowerer *l, CXType a, CXType b)
{
    a = clang_getCanonicalType(a);
    b = clang_getCanonicalType(b);
    return is_reference(a) == is_reference(b) && is_object(l, a) == is_object(l, b);
}

static bool is_called_alike(Lowerer *l, CXType signature, CXType function)
{
    int count = clang_getNumArgTypes(signature);
    for (int i = 0; i < count; i++)
        if (!passes_alike(l, clang_getArgType(signature, (unsigned)i),
                          clang_getArgType(function, (unsigned)i)))
            return false;
    return count == clang_getNumArgTypes(function) &&
           passes_alike(l, clang_getResultType(signature), clang_getResultType(function));
}

void construct_function(Lowerer *l, const IrExpr *address, const Record *record,
                        ValueList arguments)
{
    const IrExpr *target = zero_of(l, &ir_address_type), *closure = target;
    Value source = arguments.count ? arguments.items[0] : (Value){0};
    const Record *functor = record_of(l->unit, source.type);
    CXCursor body = functor ? call_operator(l, functor, SIZE_MAX) : clang_getNullCursor();
    CXType plain = is_function_type(source.type) ? source.type : target_of(source.type);
    if (!is_null(body) && is_called_alike(l, record->element, type_of(body))) {
        Callee *callee = callee_of(l->unit, body);
        target = function_address(l, callee);
        if (callee->has_this) {
            closure = allocate(l, size_of(l, source.type), source.type, SPACE_HOST, NULL);
            initialise_from(l, closure, source.type, source);
        }
    } else if (is_function_type(plain) && is_called_alike(l, record->element, plain)) {
        target = value_of(l, source);
    } else if (arguments.count && source.type.kind != CXType_NullPtr) {
        // Calling it must still make what it has captured unknown.
        target = ir_unknown(l->arena, &ir_address_type);
        if (functor) {
            closure = allocate(l, size_of(l, source.type), source.type, SPACE_HOST, NULL);
            store(l, closure, value_of(l, source));
        }
    }
    store(l, target_field(l, address), target);
    store(l, closure_field(l, address), closure);
}

Value call_held_function(Lowerer *l, const IrExpr *address, const Record *record,
                         ValueList arguments)
{
    CXType type = clang_getCanonicalType(clang_getResultType(record->element));
    Call call = {.name_cursor = clang_getNullCursor(),
                 .pointer = load(l, target_field(l, address)),
                 .signature = record->element,
                 .arguments = arguments,
                 .result_type = type};
    const IrExpr *result = type.kind == CXType_Void ? NULL : room_for(l, type, NO_USE);
    call.use.into = result;
    const IrExpr *closure = load(l, closure_field(l, address));
    uint32_t block = begin_if(l, truth_of(l, closure));
    for (int has_closure = 1; has_closure >= 0; has_closure--) {
        call.object.address = has_closure ? closure : NULL;
        Value returned = emit_call(l, &call);
        if (is_reference(type))
            store(l, result, returned.address);
        if (has_closure)
            block = begin_else(l, block);
    }
    end_if(l, block);
    if (is_reference(type))
        return place_at(l, load(l, result), referent_of(type));
    return result ? fresh_object(l, result, type, NO_USE) : (Value){.type = type};
}

bool call_on_function(Lowerer *l, const Call *call, const Record *record, Value *result)
{
    const IrExpr *function = call->object.address;
    if (is_called(call, "operator()")) {
        *result = call_held_function(l, function, record, call->arguments);
    } else if (is_called(call, "operator=")) {
        construct_function(l, function, record, call->arguments);
        *result = call->object;
    } else if (call->callee->declaration.kind == CXCursor_ConversionFunction) {
        *result = value_result(l, call, load(l, target_field(l, function)));
    } else {
        return false;
    }
    return true;
}

// A thread is taken to run at once. A pointer to a method takes its object as the first argument,
// just as the method's function does.
void run_callback(Lowerer *l, ValueList callable_and_arguments)
{
    if (!callable_and_arguments.count)
        return;
    Value callable = callable_and_arguments.items[0];
    if (callable.type.kind == CXType_MemberPointer)
        callable = value_operand(ir_unknown(l->arena, &ir_address_type), NO_TYPE);
    invoke(l, callable, operands_from(callable_and_arguments, 1));
}

static bool call_for_each(Lowerer *l, ValueList arguments)
{
    Elements row;
    if (arguments.count != 3 || !find_range(l, arguments.items[0], arguments.items[1], &row))
        return false;
    row.first = snapshot(l, row.first);
    CountedLoop loop = begin_counting(l, row.count);
    size_t mark = l->cleanups.count;
    invoke(l, arguments.items[2],
           one_operand(l, place_at(l, element_at(l, row.first, loop.index, row.type), row.type)));
    finish_cleanups(l, mark);
    end_counting(l, loop);
    return true;
}

bool call_with_callback(Lowerer *l, const Call *call, Value *result)
{
    const char *name = call->callee->name;
    ValueList arguments = call->arguments;
    if (string_equal(name, "std::invoke") && arguments.items[0].type.kind != CXType_MemberPointer) {
        *result = invoke(l, arguments.items[0], operands_from(arguments, 1));
        return true;
    }
    // The flag is not followed: either way, what the callback sets up is there afterwards.
    if (string_equal(name, "std::call_once") || string_equal(name, "pthread_once"))
        run_callback(l, operands_from(arguments, 1));
    else if (string_equal(name, "std::async"))
        run_callback(l, operands_from(arguments, arguments.items[0].type.kind == CXType_Enum));
    else if (!string_equal(name, "std::for_each") || !call_for_each(l, arguments))
        return false;
    *result = unknown_operand(l, referent_of(call->result_type));
    return true;
}
