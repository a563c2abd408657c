// What clang could not resolve: code with errors, and templates that are never instantiated.
// Whatever such code may have changed becomes unknown.
#include "analyzer/frontend/c/lower/recovery.h"
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/std.h"

#include <string.h>

// The operand may have been bound to a reference, or be a pointer that is written through, or be
// a function that is called.
void havoc_operand(Lowerer *l, ExprResult operand, const char *name)
{
    bool is_constant = operand.address && operand.address->type->target->is_const;
    expose_callable(l, operand, GAP_STATEMENT, name);
    if (operand.address && !operand.is_fresh && !is_constant) {
        havoc(l, operand.address, GAP_STATEMENT, MAY_WRITE | MAY_CALL, name);
        return;
    }
    const IrExpr *value = operand.address || operand.value ? value_of(l, operand) : NULL;
    if (value && value->type->kind == TYPE_POINTER && !value->type->target->is_const &&
        value->kind != IR_FUNCTION && value->kind != IR_STRING && value->kind != IR_UNKNOWN &&
        value->kind != IR_INTEGER)
        havoc(l, value, GAP_STATEMENT, MAY_WRITE | MAY_CALL, name);
}

// In C, `clamp(n, 100);` parses as a call even if it is a macro of a header that is missing. The
// repairs deal with names in capitals, which they take for macros outright.
void havoc_macro_arguments(Lowerer *l, const SourceCall *call)
{
    const char *name = call->callee->name;
    if (!l->unit->ir->missing_headers.count || !call->context.is_discarded ||
        !strpbrk(name, "abcdefghijklmnopqrstuvwxyz"))
        return;
    for (size_t i = 0; i < call->arguments.count; i++) {
        const IrExpr *address = call->arguments.items[i].address;
        if (!address && i < call->sources.count) { // it has been promoted, as a short is
            CXCursor variable = without_wrappers(l->scratch, call->sources.items[i]);
            if (variable.kind == CXCursor_DeclRefExpr)
                address = evaluate(l, variable, NO_CONTEXT).address;
        }
        if (address && !call->arguments.items[i].is_fresh && !address->type->target->is_const)
            ir_emit(&l->builder, (IrInstruction){.kind = IR_HAVOC,
                                                 .address = address,
                                                 .gap = GAP_STATEMENT,
                                                 .effects = MAY_WRITE,
                                                 .is_narrow = true,
                                                 .unless_defined = call->callee->key,
                                                 .text = name});
    }
}

ExprResult lower_not_understood(Lowerer *l, CXCursor expression)
{
    const IrExpr *constant = evaluated(l, expression, NULL);
    if (constant)
        return value_operand(constant, type_of(expression));
    CursorList operands = operands_of(l->scratch, expression);
    list_each (const CXCursor, operand, &operands)
        havoc_operand(l, evaluate(l, *operand, NO_CONTEXT), NULL);
    if (type_of(expression).kind == CXType_Dependent)
        l->builder.function->is_damaged = true;
    return unknown_operand(l, type_of(expression));
}

static CXCursor overloads_of(CXCursor name)
{
    CXCursor named = clang_getCursorReferenced(name);
    return named.kind == CXCursor_OverloadedDeclRef ? named : clang_getNullCursor();
}

// Of a call with an error, clang keeps the callee as a bare name, and the arguments that parsed.
bool is_unresolved_call(CXCursor expression, CursorList operands)
{
    if (!operands.count || (operands.items[0].kind != CXCursor_DeclRefExpr &&
                            operands.items[0].kind != CXCursor_MemberRefExpr))
        return false;
    CXCursor name = operands.items[0];
    if (is_null(overloads_of(name)) && !is_function(clang_getCursorReferenced(name)))
        return false;
    CXType type = type_of(expression);
    return operands.count > 1 || (!is_function_type(type) && !is_function_type(target_of(type)));
}

// The function that the name must mean, if there is only one.
static CXCursor only_candidate(CXCursor name)
{
    CXCursor overloads = overloads_of(name), named = clang_getCursorReferenced(name);
    if (!is_null(overloads))
        named = clang_getNumOverloadedDecls(overloads) == 1 ? clang_getOverloadedDecl(overloads, 0)
                                                            : clang_getNullCursor();
    return named.kind == CXCursor_FunctionDecl ? named : clang_getNullCursor();
}

// Whether the function accepts the arguments. If not, an overload from a missing header is meant.
static bool may_take(Lowerer *l, CXCursor function, ExprResults arguments)
{
    if (clang_Cursor_getNumArguments(function) != (int)arguments.count)
        return false;
    for (size_t i = 0; i < arguments.count; i++) {
        CXType parameter = referent_of(type_of(clang_Cursor_getArgument(function, (unsigned)i)));
        IrTypeKind wanted = value_type(l, parameter)->kind,
                   given = value_type(l, arguments.items[i].type)->kind;
        if ((wanted == TYPE_POINTER && given == TYPE_REAL) ||
            (wanted == TYPE_REAL && given == TYPE_POINTER))
            return false;
    }
    return true;
}

static ExprResults evaluate_written(Lowerer *l, WrittenArguments written)
{
    ExprResults arguments = {0};
    list_each (const WrittenArgument, argument, &written) {
        if (is_null(argument->cursor))
            havoc_text(l, argument->text, argument->text + strlen(argument->text));
        ExprResult operand = evaluate(l, argument->cursor, NO_CONTEXT);
        list_push(l->scratch, &arguments, operand);
    }
    return arguments;
}

static const Routine *routine_by_name(const char *name, size_t arity)
{
    const Routine *routine = routine_by_symbol(name);
    if (routine && routine->arity == (int)arity)
        return routine;
    return routine_by_spelling(name, (int)arity);
}

static FunctionSymbol *undeclared_callee(Lowerer *l, const char *name, const Routine *routine,
                                         bool is_library)
{
    return arena_new(l->scratch, FunctionSymbol, .declaration = clang_getNullCursor(),
                     .name = routine ? routine->symbol : name, .simple_name = name,
                     .routine = routine, .is_library = is_library, .may_throw = !is_library,
                     .is_queued = true);
}

ExprResult lower_unresolved_call(Lowerer *l, CXCursor expression, CursorList operands,
                                 ExprContext context)
{
    // `a == b` is a call too, with the operator's name after `a`. It is no call of `a`.
    if (operands.count > 1 &&
        string_starts_with(spelling_of(l->scratch, overloads_of(operands.items[1])), "operator"))
        return lower_not_understood(l, expression);
    CXCursor name = operands.items[0];
    if (name.kind != CXCursor_DeclRefExpr && name.kind != CXCursor_MemberRefExpr)
        name = without_wrappers(l->scratch, name);
    CXCursor overloads = overloads_of(name), function = only_candidate(name);
    const char *spelling = spelling_of(l->arena, is_null(overloads) ? name : overloads);
    const Routine *known = routine_by_symbol(spelling);
    l->builder.function->is_damaged = true;

    CursorList sources = {operands.items + 1, operands.count - 1, 0};
    WrittenArguments written = written_arguments(l, name, known ? known->spelling : spelling,
                                                 sources, expression.kind != CXCursor_CallExpr);
    const Routine *routine = routine_by_name(spelling, written.count);
    if (name.kind == CXCursor_MemberRefExpr) {
        routine = known = NULL;
        CXCursor object = object_of_member(l->scratch, name);
        havoc_operand(
            l, is_null(object) ? value_operand(l->self, NO_TYPE) : evaluate(l, object, NO_CONTEXT),
            spelling);
    } else if (is_null(overloads) && is_null(function)) {
        havoc_operand(l, evaluate(l, operands.items[0], NO_CONTEXT), spelling);
    }
    ExprResults arguments = evaluate_written(l, written);
    if (string_equal(spelling, "assert") && arguments.count == 1) {
        assume(l, value_of(l, arguments.items[0]));
        return (ExprResult){0};
    }

    SourceCall call = {.arguments = arguments, .result_type = type_of(expression)};
    bool is_runtime = string_starts_with(spelling, "cuda") &&
                      (is_null(function) || is_in_library(function)) && !is_null(overloads) &&
                      clang_getNumOverloadedDecls(overloads) > 0 &&
                      is_in_library(clang_getOverloadedDecl(overloads, 0));
    if (!is_null(function) && !routine && may_take(l, function, arguments)) {
        call = call_to(l, function, NULL, arguments);
    } else if (routine || is_runtime) {
        call.callee = undeclared_callee(l, spelling, routine, true);
    } else {
        list_each (const ExprResult, argument, &arguments)
            if (is_null(function) || !is_in_library(function))
                havoc_operand(l, *argument, spelling);
        call.callee =
            undeclared_callee(l, known || !*spelling ? "(unresolved)" : spelling, NULL, false);
    }
    call.cursor = expression;
    call.name_cursor = name;
    call.written = written;
    call.context = context;
    return emit_call(l, &call);
}
