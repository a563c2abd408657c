// std::function, and the library functions that call back into the program.
//
// A std::function is a record with `target`, the address of a function, and `closure`, which is
// that function's `this`, or null if it takes none. `owned` is the closure again if its captures
// need destroying. Copies share what the closure owns, so the end of any one of them may free it.
// They share the closure too, unless a call may change it: then `state` is its size in bytes.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/std.h"

static const IrExpr *target_field(Lowerer *l, const IrExpr *function)
{
    return ir_field(l->arena, function, "target", &ir_address_type);
}

static const IrExpr *closure_field(Lowerer *l, const IrExpr *function)
{
    return ir_field(l->arena, function, "closure", &ir_address_type);
}

static const IrExpr *owned_field(Lowerer *l, const IrExpr *function)
{
    return ir_field(l->arena, function, "owned", &ir_address_type);
}

static const IrExpr *state_field(Lowerer *l, const IrExpr *function)
{
    return ir_field(l->arena, function, "state", &ir_long_type);
}

// Whether two types are passed the same way. The library would convert between others, but the
// model calls the target directly.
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

void construct_function(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                        ExprResults arguments)
{
    const IrExpr *target = zero_of(l, &ir_address_type), *closure = target;
    ExprResult source = arguments.count ? arguments.items[0] : (ExprResult){0};
    const RecordInfo *functor = record_of(l->unit, source.type);
    CXCursor body = functor ? call_operator(l, functor, SIZE_MAX) : clang_getNullCursor();
    CXType plain = is_function_type(source.type) ? source.type : target_of(source.type);
    if (!is_null(body) && is_called_alike(l, record->element, type_of(body))) {
        FunctionSymbol *callee = callee_of(l->unit, body);
        target = function_address(l, callee);
        if (callee->has_this) {
            closure = allocate(l, size_of(l, source.type), source.type, SPACE_HOST, NULL);
            initialise_from(l, closure, source.type, source);
        }
    } else if (is_function_type(plain) && is_called_alike(l, record->element, plain)) {
        target = value_of(l, source);
    } else if (arguments.count && source.type.kind != CXType_NullPtr) {
        // The target is not followed, but a call must still make its captures unknown.
        target = ir_unknown(l->arena, &ir_address_type);
        if (is_function_type(plain))
            expose_function(l, value_of(l, source), NULL, GAP_CONTAINER, record->name);
        expose_callable(l, source, GAP_CONTAINER, record->name);
        if (functor) {
            closure = allocate(l, size_of(l, source.type), source.type, SPACE_HOST, NULL);
            store(l, closure, value_of(l, source));
        }
    }
    store(l, target_field(l, address), target);
    store(l, state_field(l, address),
          !is_null(body) && !clang_CXXMethod_isConst(body) ? size_of(l, source.type)
                                                           : long_constant(l, 0));
    store(l, closure_field(l, address), closure);
    store(l, owned_field(l, address),
          needs_destruction(l->unit, source.type) ? closure : zero_of(l, &ir_address_type));
}

void unshare_closure(Lowerer *l, const IrExpr *copy)
{
    const IrExpr *bytes = load(l, state_field(l, copy)), *closure = closure_field(l, copy);
    uint32_t after = begin_if(l, surely(l, truth_of(l, bytes)));
    const IrExpr *own = allocate(l, bytes, NO_TYPE, SPACE_HOST, NULL);
    ir_emit(
        &l->builder,
        (IrInstruction){.kind = IR_COPY, .address = own, .value = load(l, closure), .size = bytes});
    store(l, closure, own);
    end_if(l, after);
}

void destroy_function(Lowerer *l, const IrExpr *address)
{
    havoc(l, load(l, owned_field(l, address)), GAP_DESTRUCTOR, MAY_FREE, "std::function");
}

ExprResult call_held_function(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                              ExprResults arguments, CXCursor name)
{
    CXType type = clang_getCanonicalType(clang_getResultType(record->element));
    SourceCall call = {.name_cursor = name,
                       .pointer = load(l, target_field(l, address)),
                       .signature = record->element,
                       .arguments = arguments,
                       .result_type = type};
    const IrExpr *result = type.kind == CXType_Void ? NULL : storage_for(l, type, NO_CONTEXT);
    call.context.into = result;
    const IrExpr *closure = load(l, closure_field(l, address));
    uint32_t block = begin_if(l, truth_of(l, closure));
    for (int has_closure = 1; has_closure >= 0; has_closure--) {
        call.object.address = has_closure ? closure : NULL;
        ExprResult returned = emit_call(l, &call);
        if (is_reference(type))
            store(l, result, returned.address);
        if (has_closure)
            block = begin_else(l, block);
    }
    end_if(l, block);
    if (is_reference(type))
        return lvalue_at(l, load(l, result), referent_of(type));
    return result ? fresh_object(l, result, type, NO_CONTEXT) : (ExprResult){.type = type};
}

bool call_on_function(Lowerer *l, const SourceCall *call, const RecordInfo *record,
                      ExprResult *result)
{
    const IrExpr *function = call->object.address;
    if (is_called(call, "operator()")) {
        *result = call_held_function(l, function, record, call->arguments, call->cursor);
    } else if (is_called(call, "operator=")) {
        destroy_function(l, function);
        construct_function(l, function, record, call->arguments);
        *result = call->object;
    } else if (call->callee->declaration.kind == CXCursor_ConversionFunction) {
        *result = value_result(l, call, load(l, target_field(l, function)));
    } else {
        return false;
    }
    return true;
}

static bool call_for_each(Lowerer *l, ExprResults arguments)
{
    Elements row;
    if (arguments.count != 3 || !find_range(l, arguments.items[0], arguments.items[1], &row))
        return false;
    row.first = snapshot(l, row.first);
    CountedLoop loop = begin_counting(l, row.count);
    size_t mark = l->cleanups.count;
    invoke(l, arguments.items[2],
           one_operand(l, lvalue_at(l, element_at(l, row.first, loop.index, row.type), row.type)));
    finish_cleanups(l, mark);
    end_counting(l, loop);
    return true;
}

// Followed only if the function calls cuBLAS. Any other just makes data, and is not worth a loop.
static bool call_transform(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    ExprResults arguments = call->arguments;
    const RecordInfo *functor =
        arguments.count == 4 ? record_of(l->unit, arguments.items[3].type) : NULL;
    CXCursor body = functor ? call_operator(l, functor, 1) : clang_getNullCursor();
    Elements from, to;
    if (is_null(body) || !mentions_cublas(l->unit, body) ||
        !find_range(l, arguments.items[0], arguments.items[1], &from) ||
        !find_range(l, arguments.items[2], arguments.items[2], &to) || is_object(l, to.type))
        return false;
    from.first = snapshot(l, from.first);
    to.first = snapshot(l, to.first);
    CountedLoop loop = begin_counting(l, from.count);
    size_t mark = l->cleanups.count;
    ExprResult element = lvalue_at(l, element_at(l, from.first, loop.index, from.type), from.type);
    ExprResult image = invoke(l, arguments.items[3], one_operand(l, element));
    assign(l, lvalue_at(l, element_at(l, to.first, loop.index, to.type), to.type),
           value_of(l, image));
    finish_cleanups(l, mark);
    end_counting(l, loop);
    *result = value_result(l, call, element_at(l, to.first, from.count, to.type));
    return true;
}

// The numbers matter where a result is compared with a reference.
static bool call_generate(Lowerer *l, ExprResults arguments)
{
    Elements row;
    if (arguments.count != 3 || !find_range(l, arguments.items[0], arguments.items[1], &row) ||
        lower_type(l, row.type)->kind != TYPE_REAL)
        return false;
    row.first = snapshot(l, row.first);
    CountedLoop loop = begin_counting(l, row.count);
    size_t mark = l->cleanups.count;
    ExprResult number = invoke(l, arguments.items[2], (ExprResults){0});
    assign(l, lvalue_at(l, element_at(l, row.first, loop.index, row.type), row.type),
           cast(l, value_of(l, number), lower_type(l, row.type)));
    finish_cleanups(l, mark);
    end_counting(l, loop);
    return true;
}

// dlsym(library, "cublasSgemm_v2") is the address of that routine.
static bool look_up_routine(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    CXEvalResult literal =
        call->sources.count > 1 ? clang_Cursor_Evaluate(call->sources.items[1]) : NULL;
    if (!literal)
        return false;
    const Routine *routine = clang_EvalResult_getKind(literal) == CXEval_StrLiteral
                                 ? routine_by_symbol(clang_EvalResult_getAsStr(literal))
                                 : NULL;
    clang_EvalResult_dispose(literal);
    if (routine)
        *result = value_operand(arena_new(l->arena, IrExpr, .kind = IR_FUNCTION,
                                          .type = &ir_address_type, .name = routine->symbol),
                                call->result_type);
    return routine != NULL;
}

bool call_with_callback(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    const char *name = call->callee->name;
    ExprResults arguments = call->arguments;
    if (string_equal(name, "dlsym") || string_equal(name, "dlvsym"))
        return look_up_routine(l, call, result);
    if (string_equal(name, "std::transform"))
        return call_transform(l, call, result);
    if (string_equal(name, "std::generate"))
        return call_generate(l, arguments);
    if (string_equal(name, "std::invoke") &&
        (arguments.items[0].type.kind != CXType_MemberPointer ||
         is_function_type(target_of(arguments.items[0].type)))) {
        *result = invoke(l, arguments.items[0], operands_from(arguments, 1));
        return true;
    }
    if (!string_equal(name, "std::for_each") || !call_for_each(l, arguments))
        return false;
    *result = arguments.items[2]; // it returns the function
    return true;
}
