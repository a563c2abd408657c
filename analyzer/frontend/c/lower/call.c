// Calls: who is called, how each argument is passed, and where the result goes.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/recovery.h"
#include "analyzer/frontend/c/lower/statement.h"
#include "analyzer/frontend/c/lower/std.h"
#include "rules/libraries.h"

#include <string.h>

// How many constant pointers are followed from a callee's name to the function.
enum { MAX_ALIASES = 8 };

ExprResults one_operand(Lowerer *l, ExprResult operand)
{
    ExprResults list = {0};
    list_push(l->scratch, &list, operand);
    return list;
}

ExprResults operands_from(ExprResults operands, size_t first)
{
    return first < operands.count ? (ExprResults){operands.items + first, operands.count - first,
                                                  operands.count - first}
                                  : (ExprResults){0};
}

static CXType parameter_type(CXType signature, size_t index)
{
    return clang_getCanonicalType(clang_getArgType(signature, (unsigned)index));
}

static const IrExpr *passed_object(Lowerer *l, ExprResult argument, CXType type)
{
    if (argument.is_fresh && is_same_class(argument.type, type)) {
        cancel_destruction(l, argument.address);
    } else if (!is_same_class(argument.type, type) || !is_plain_data(l->unit, type)) {
        const IrExpr *copy = storage_for(l, type, NO_CONTEXT);
        initialise_from(l, copy, type, argument);
        return load(l, copy);
    }
    return value_of(l, argument);
}

static IrArgument pass(Lowerer *l, const SourceCall *call, ExprResult argument, CXType type)
{
    bool is_indirect = is_reference(type) || type.kind == CXType_Pointer;
    IrArgument passed = {.is_read_only =
                             is_indirect && clang_isConstQualifiedType(target_of(type))};
    CXType referent = referent_of(type);
    // A library's `const int &` is passed by value, so that the engine sees the number.
    bool is_read = call->callee && call->callee->is_library && passed.is_read_only &&
                   !is_object(l, referent) && !is_array(referent);
    if (type.kind == CXType_Invalid)
        passed.value = value_of(l, argument);
    else if (is_reference(type) && !is_read)
        passed.value = address_of(l, convert(l, argument, referent));
    else if (is_object(l, type))
        passed.value = passed_object(l, argument, type);
    else
        passed.value = value_of(l, convert(l, argument, referent));
    if (is_read && is_reference(type) && passed.value->type->kind == TYPE_POINTER)
        passed.is_read_only = passed.value->type->target->is_const;
    return passed;
}

static ExprResult finish_call(Lowerer *l, IrCall *ir, const SourceCall *call)
{
    CXType type = call->result_type;
    const IrType *lowered = value_type(l, type);
    ExprContext context = call->context;
    if (context.into && (is_reference(type) || !is_same_type(context.into->type->target, lowered)))
        context.into = NULL;
    if (is_object(l, type) || (type.kind != CXType_Void && !context.is_discarded))
        ir->result = storage_for(l, type, context);
    ir->is_on_device = l->device_depth > 0;
    ir->drops_result = context.is_discarded && !context.is_cast_to_void && type.kind != CXType_Void;
    const FunctionSymbol *callee = call->callee;
    ir->never_returns = callee && callee->never_returns;
    ir->may_throw = callee ? callee->may_throw : l->unit->is_cxx;
    ir->may_throw &= !ir->is_launch && !ir->is_on_device && !l->running_cleanups;
    // The body of a function with C linkage may throw all the same.
    if (ir->may_throw || (l->unit->is_cxx && callee && !callee->is_library && !callee->is_noexcept))
        prepare_for_throw(l);
    ir_emit(&l->builder, (IrInstruction){.kind = IR_CALL,
                                         .location = name_location(l, call->name_cursor),
                                         .call = ir});
    if (callee && callee->is_undeclared)
        havoc_macro_arguments(l, call);
    if (ir->never_returns)
        ir_stop(&l->builder);

    if (!ir->result)
        return (ExprResult){.type = referent_of(type)};
    if (!is_reference(type))
        return fresh_object(l, ir->result, type, context);
    return (ExprResult){.address = load(l, ir->result),
                        .type = referent_of(type),
                        .is_movable = type.kind == CXType_RValueReference,
                        .is_foreign = ir->is_library};
}

// Without a declaration, the number of arguments tells the legacy routine from the current one.
static const Routine *routine_called(const SourceCall *call)
{
    const FunctionSymbol *callee = call->callee;
    int arity = (int)call->arguments.count;
    if (callee->routine && callee->routine->arity == arity)
        return callee->routine;
    bool is_undeclared = call->signature.kind != CXType_FunctionProto;
    return is_undeclared && library_of_name(callee->name) &&
                   is_null(clang_getCursorDefinition(callee->declaration))
               ? routine_by_spelling(callee->name, arity)
               : NULL;
}

static void describe_arguments(Lowerer *l, const SourceCall *call, const char *spelling,
                               IrArgument *arguments)
{
    WrittenArguments written = call->written;
    if (!written.count && call->sources.count)
        written = written_arguments(l, call->name_cursor, spelling, call->sources, false);
    for (size_t i = 0; i < written.count && i < call->arguments.count; i++) {
        arguments[i].text = written.items[i].text;
        arguments[i].location = written.items[i].location;
        arguments[i].is_editable = written.items[i].is_editable;
    }
}

// A routine with operands returns a status, and takes at least five arguments: first a handle, or
// a size as cublasSetVector does.
static bool has_type_of_routine(Lowerer *l, CXType signature)
{
    enum { FEWEST_ARGUMENTS = 5 };
    CXType result = clang_getCanonicalType(clang_getResultType(signature));
    CXType first = parameter_type(signature, 0);
    const RecordInfo *handle = record_of(l->unit, target_of(first));
    if (clang_getNumArgTypes(signature) < FEWEST_ARGUMENTS || result.kind != CXType_Enum)
        return false;
    const char *status = take_string(l->scratch, clang_getTypeSpelling(result));
    const CheckedLibrary *library = library_of_name(status);
    return library && string_equal(status, library->status_type) &&
           (lower_type(l, first)->kind == TYPE_INTEGER || target_of(first).kind == CXType_Void ||
            (handle && string_ends_with(handle->name, "Context")));
}

// The repairs declare an unknown C++ function as a template that takes anything.
static bool takes_anything(Lowerer *l, const FunctionSymbol *callee)
{
    CXCursor pattern = clang_getSpecializedCursorTemplate(callee->declaration);
    return !is_null(pattern) && is_null(clang_getCursorDefinition(pattern)) &&
           strstr(take_string(l->scratch, clang_getTypeSpelling(clang_getCursorType(pattern))),
                  "(A &&...)");
}

// The repairs declare an unknown C++ type as a class that is derived from theirs.
static bool is_guessed_type(Lowerer *l, CXType type)
{
    const RecordInfo *record = record_of(l->unit, type);
    const RecordInfo *base =
        record && record->bases.count ? record_of(l->unit, record->bases.items[0]) : record;
    return base && string_equal(base->name, "__tidy_unknown");
}

// Whether a library that is given this type may call a method of one of the project's classes. A
// closure does not count, since expose_callable shows the engine its body.
static bool has_own_class(Lowerer *l, CXType type)
{
    type = referent_of(type);
    while (type.kind == CXType_Pointer || is_array(type))
        type = target_of(type);
    const RecordInfo *record = record_of(l->unit, type);
    if (!record || record->is_closure || is_guessed_type(l, type))
        return record && record->is_closure && record->needs_destruction;
    if (!is_in_library(clang_getTypeDeclaration(type)))
        return true;
    for (int i = 0; i < clang_Type_getNumTemplateArguments(type); i++)
        if (has_own_class(l, template_argument(type, (unsigned)i)))
            return true;
    // These hide the type of what they hold, and a pack's types cannot be listed.
    return word_is_among(record->name, "std::function std::any std::thread std::packaged_task");
}

static bool is_third_party(Lowerer *l, const SourceCall *call, const IrCall *ir)
{
    bool is_missing =
        ir->is_guessed || call->callee->is_undeclared || is_guessed_type(l, call->object.type);
    list_each (const ExprResult, argument, &call->arguments)
        if (has_own_class(l, argument->type))
            return false;
    return (ir->is_library || (is_missing && l->unit->ir->lacks_only_libraries)) &&
           !has_own_class(l, call->object.type);
}

// A template has a body, but only a library's own code would have instantiated it for these types.
// Unlike a function whose source is elsewhere, it is not assumed to free nothing.
static void havoc_for_missing_instance(Lowerer *l, const FunctionSymbol *callee, const IrCall *ir)
{
    CXCursor pattern = clang_getSpecializedCursorTemplate(callee->declaration);
    if (ir->is_virtual || is_null(pattern) || is_null(clang_getCursorDefinition(pattern)) ||
        !is_null(clang_getCursorDefinition(callee->declaration)))
        return;
    list_each (const IrArgument, argument, &ir->arguments)
        if (argument->value->type->kind == TYPE_POINTER && !argument->is_read_only)
            ir_emit(&l->builder, (IrInstruction){.kind = IR_HAVOC,
                                                 .address = argument->value,
                                                 .gap = GAP_CALL,
                                                 .effects = MAY_FREE,
                                                 .unless_defined = callee->key,
                                                 .text = callee->name});
}

ExprResult emit_call(Lowerer *l, const SourceCall *call)
{
    FunctionSymbol *callee = call->callee;
    IrCall *ir = arena_new(l->arena, IrCall, .pointer = call->pointer, .stream = call->stream,
                           .grid = call->grid, .block = call->block, .is_launch = call->is_launch,
                           .is_virtual = call->is_virtual, .is_repeated = call->is_repeated);
    const char *spelling = "";
    CXType signature = call->signature;
    ir->may_be_cublas =
        call->pointer && !call->object.address && has_type_of_routine(l, call->signature);
    if (callee) {
        const Routine *routine = routine_called(call);
        queue_function(l->unit, callee);
        ir->name = routine ? routine->symbol : callee->routine ? "(miscalled)" : callee->name;
        ir->key = routine ? NULL : callee->key;
        ir->is_library = routine || callee->is_library;
        ir->is_on_guessed_type = string_starts_with(callee->name, "__tidy_unknown::operator");
        if (takes_anything(l, callee) && name_is_of_a_cuda_library(callee->name)) {
            ir->is_library = true;
            signature = NO_TYPE; // a C function takes its arguments by value
        } else {
            ir->is_guessed = l->unit->ir->missing_headers.count && takes_anything(l, callee);
        }
        ir->is_third_party = !routine && is_third_party(l, call, ir);
        spelling = routine ? routine->spelling : callee->simple_name;
        if (call->is_virtual)
            ir->pointer = virtual_target(l, call->object.address, callee->declaration);
    }
    if (call->object.address)
        list_push(
            l->arena, &ir->arguments,
            (IrArgument){.value = call->object.address,
                         .is_read_only = callee && clang_CXXMethod_isConst(callee->declaration)});
    size_t first = ir->arguments.count;
    for (size_t i = 0; i < call->arguments.count; i++) {
        IrArgument argument = pass(l, call, call->arguments.items[i], parameter_type(signature, i));
        list_push(l->arena, &ir->arguments, argument);
    }
    if (call->arguments.count)
        describe_arguments(l, call, spelling, ir->arguments.items + first);
    if (callee && !callee->is_library && is_null(call->cursor))
        havoc_for_missing_instance(l, callee, ir);
    return finish_call(l, ir, call);
}

// A library's default arguments of class type, such as allocators, are left out.
static void add_default_arguments(Lowerer *l, SourceCall *call, CXCursor function)
{
    int count = clang_Cursor_getNumArguments(function);
    for (int i = (int)call->arguments.count; i < count; i++) {
        CXCursor parameter = clang_Cursor_getArgument(function, (unsigned)i);
        CXType type = referent_of(type_of(parameter));
        if (call->callee->is_library && is_object(l, type))
            return;
        CXCursor value = clang_Cursor_getVarDeclInitializer(parameter);
        ExprResult argument =
            is_null(value) ? unknown_operand(l, type) : evaluate(l, value, NO_CONTEXT);
        list_push(l->scratch, &call->arguments, argument);
    }
}

SourceCall call_to(Lowerer *l, CXCursor function, const IrExpr *object, ExprResults arguments)
{
    SourceCall call = {.cursor = clang_getNullCursor(),
                       .name_cursor = clang_getNullCursor(),
                       .callee = callee_of(l->unit, function),
                       .signature = type_of(function),
                       .arguments = arguments};
    call.result_type = clang_getCanonicalType(clang_getResultType(call.signature));
    if (call.callee->has_this)
        call.object =
            (ExprResult){.address = object ? object : ir_unknown(l->arena, &ir_address_type)};
    add_default_arguments(l, &call, function);
    return call;
}

static bool is_default_argument(Lowerer *l, CXCursor argument)
{
    return argument.kind == CXCursor_UnexposedExpr &&
           clang_Range_isNull(clang_getCursorExtent(argument)) &&
           !children_of(l->scratch, argument).count;
}

// Evaluates the written arguments from `first` on.
static ExprResults evaluate_arguments(Lowerer *l, CXCursor expression, int first, CXType signature,
                                      CursorList *sources)
{
    ExprResults arguments = {0};
    for (int i = first, count = clang_Cursor_getNumArguments(expression); i < count; i++) {
        CXCursor source = clang_Cursor_getArgument(expression, (unsigned)i);
        if (is_default_argument(l, source))
            break;
        CXType type = parameter_type(signature, arguments.count);
        ExprResult argument =
            evaluate(l, source, (ExprContext){.wants_value = !is_reference(type)});
        list_push(l->scratch, &arguments, argument);
        list_push(l->scratch, sources, source);
    }
    return arguments;
}

static ExprResult object_of(Lowerer *l, CXCursor expression, ExprContext context)
{
    if (is_null(expression))
        return (ExprResult){.address = l->self, .type = l->owner ? l->owner->type : NO_TYPE};
    ExprResult object = evaluate(l, expression, context);
    if (object.type.kind == CXType_Pointer || is_array(object.type))
        return lvalue_at(l, value_of(l, object), target_of(object.type));
    object.address = address_of(l, object);
    return object;
}

// An implicit assignment operator, destructor or closure conversion is lowered in place.
static bool lower_implicit_member(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    CXCursor method = call->callee->declaration;
    CXType class = type_of(clang_getCursorSemanticParent(method));
    const RecordInfo *record = record_of(l->unit, class);
    if (!record || record->model != MODEL_NONE)
        return false;
    if (record->is_closure && method.kind == CXCursor_ConversionFunction) {
        CXCursor body = call_operator(l, record, SIZE_MAX);
        *result = is_null(body) ? unknown_operand(l, call->result_type)
                                : value_operand(function_address(l, callee_of(l->unit, body)),
                                                call->result_type);
        return true;
    }
    if (!call->object.address || !is_compiler_written(method))
        return false;
    *result = call->object;
    result->is_fresh = false;
    if (method.kind == CXCursor_Destructor) {
        destroy(l, call->object.address, class);
        return true;
    }
    if (!is_copier(method, COPY_ASSIGNS) || call->arguments.count != 1)
        return false;
    ExprResult source = call->arguments.items[0];
    source.is_movable = is_mover(method);
    // Through a pointer or reference, the object may be of a derived class, whose own fields stay.
    if (ir_inside_casts(call->object.address)->kind == IR_LOAD && record &&
        record->model == MODEL_NONE && !record->is_union && !record->is_closure)
        copy_members(l, call->object.address, record, source, COPY_ASSIGNS);
    else
        copy_object(l, call->object.address, class, source, COPY_ASSIGNS);
    return true;
}

static void note_launch(Lowerer *l, SourceCall *call, CXCursor configuration)
{
    enum { STREAM_ARGUMENT = 3 };
    CursorList sources = {0};
    ExprResults settings = evaluate_arguments(l, configuration, 0, NO_TYPE, &sources);
    call->is_launch = true;
    if (settings.count > 1) {
        call->grid = address_of(l, settings.items[0]);
        call->block = address_of(l, settings.items[1]);
    }
    call->stream = settings.count > STREAM_ARGUMENT ? value_of(l, settings.items[STREAM_ARGUMENT])
                                                    : zero_of(l, &ir_address_type);
}

static bool is_launch(Lowerer *l, CXCursor expression, CursorList children)
{
    return (int)children.count == clang_Cursor_getNumArguments(expression) + 2 &&
           without_wrappers(l->scratch, children.items[1]).kind == CXCursor_CallExpr;
}

// The function behind a name, through constant pointers and template arguments, as in
// `static constexpr auto gemm = cublasSgemm;`. The null cursor if there is none.
static CXCursor function_behind(Lowerer *l, CXCursor name)
{
    for (int step = 0; step < MAX_ALIASES; step++) {
        CXCursor named = clang_getCursorReferenced(name);
        bool is_name = name.kind == CXCursor_DeclRefExpr || name.kind == CXCursor_MemberRefExpr;
        enum CXUnaryOperatorKind kind = clang_getCursorUnaryOperatorKind(name);
        if (is_name && is_function(named) && named.kind != CXCursor_FunctionTemplate)
            return step == 0 || !callee_of(l->unit, named)->has_this ? named
                                                                     : clang_getNullCursor();
        if (kind == CXUnaryOperator_AddrOf || kind == CXUnaryOperator_Deref ||
            (name.kind == CXCursor_DeclRefExpr && is_null(named)))
            name = last_of(operands_of(l->scratch, name));
        else if (is_name && named.kind == CXCursor_VarDecl &&
                 (clang_isConstQualifiedType(type_of(named)) ||
                  is_function_type(referent_of(type_of(named)))))
            name = clang_Cursor_getVarDeclInitializer(named);
        else
            break;
        name = without_wrappers(l->scratch, name);
    }
    return clang_getNullCursor();
}

static ExprResult call_function(Lowerer *l, CXCursor expression, CursorList children, CXCursor name,
                                bool is_operator, ExprContext context)
{
    CXCursor function = function_behind(l, name);
    bool is_member = function.kind != CXCursor_FunctionDecl;
    ExprResult object = {0};
    if (is_member && is_operator)
        object = object_of(l, children.items[0], NO_CONTEXT);
    else if (name.kind == CXCursor_MemberRefExpr)
        object = object_of(l, object_of_member(l->scratch, name),
                           (ExprContext){.is_awaited = is_wait(callee_of(l->unit, function))});

    CursorList sources = {0};
    ExprResults arguments =
        evaluate_arguments(l, expression, is_member && is_operator, type_of(function), &sources);
    SourceCall call = call_to(l, function, object.address, arguments);
    call.cursor = expression;
    call.name_cursor = name;
    call.sources = sources;
    call.context = context;
    call.is_virtual = call.object.address && clang_Cursor_isDynamicCall(expression);
    if (call.object.address && object.address)
        call.object = object;
    if (is_launch(l, expression, children))
        note_launch(l, &call, without_wrappers(l->scratch, children.items[1]));

    ExprResult result;
    if (lower_implicit_member(l, &call, &result) ||
        (call.callee->is_library && !call.callee->routine && model_call(l, &call, &result)))
        return result;
    if (call.callee->is_library && !call.callee->routine)
        note_unmodelled_call(l, &call);
    return emit_call(l, &call);
}

static ExprResult call_pointer(Lowerer *l, CXCursor expression, CursorList children,
                               ExprContext context)
{
    CXCursor target = children.items[0];
    CXType signature = type_of(target);
    SourceCall call = {.cursor = expression,
                       .name_cursor = without_wrappers(l->scratch, target),
                       .pointer = lower_value(l, target),
                       .signature =
                           signature.kind == CXType_Pointer ? target_of(signature) : signature,
                       .context = context};
    call.result_type = clang_getCanonicalType(clang_getResultType(call.signature));
    call.arguments = evaluate_arguments(l, expression, 0, call.signature, &call.sources);
    if (is_launch(l, expression, children))
        note_launch(l, &call, without_wrappers(l->scratch, children.items[1]));
    return emit_call(l, &call);
}

static ExprResult call_constructor(Lowerer *l, CXCursor expression, CXCursor constructor,
                                   ExprContext context)
{
    CursorList sources = {0};
    ExprResults arguments = evaluate_arguments(l, expression, 0, type_of(constructor), &sources);
    SourceCall call = call_to(l, constructor, NULL, arguments);
    call.cursor = call.name_cursor = expression;
    call.sources = sources;
    call.context = context;
    return lower_construction(l, &call);
}

ExprResult lower_call(Lowerer *l, CXCursor expression, ExprContext context)
{
    CursorList children = operands_of(l->scratch, expression);
    CXCursor named = clang_getCursorReferenced(expression);
    int count = clang_Cursor_getNumArguments(expression);
    if (named.kind == CXCursor_Constructor)
        return call_constructor(l, expression, named, context);
    if (count < 0 || !children.count)
        return lower_not_understood(l, expression);
    // A copy that is elided, before C++17, refers to no constructor.
    if (count == 1 && is_null(named) &&
        is_same_class(type_of(expression), type_of(last_of(children))) &&
        (children.count == 1 || type_of(children.items[0]).kind != CXType_Pointer))
        return evaluate(l, last_of(children), context);

    // For an overloaded operator, libclang lists the first operand before the function.
    if (children.count > 1 && string_starts_with(spelling_of(l->scratch, named), "operator")) {
        CXCursor name = without_wrappers(l->scratch, children.items[1]);
        if (clang_equalCursors(function_behind(l, name), named))
            return call_function(l, expression, children, name, true, context);
    }
    CXCursor name = without_wrappers(l->scratch, children.items[0]);
    if (!is_null(function_behind(l, name)))
        return call_function(l, expression, children, name, false, context);
    CXType target = type_of(children.items[0]);
    if (is_function_type(target) || is_function_type(target_of(target)))
        return call_pointer(l, expression, children, context);
    return lower_unresolved_call(l, expression, children, context);
}
