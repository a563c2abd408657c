// Expressions: names, members, casts, and the dispatch to the other kinds.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/objects.h"
#include "analyzer/frontend/c/lower/recovery.h"
#include "analyzer/frontend/c/lower/statement.h"

#include <string.h>

const IrExpr *lower_value(Lowerer *l, CXCursor expression)
{
    return value_of(l, evaluate(l, expression, (ExprContext){.wants_value = true}));
}

const IrExpr *lower_address(Lowerer *l, CXCursor expression)
{
    return address_of(l, evaluate(l, expression, NO_CONTEXT));
}

static ExprResult constant_or_unknown(Lowerer *l, CXCursor expression, const char *name)
{
    const IrExpr *value = evaluated(l, expression, name);
    return value ? value_operand(value, type_of(expression))
                 : unknown_operand(l, type_of(expression));
}

static ExprResult lower_variable(Lowerer *l, CXCursor variable, CXType type)
{
    ExprResult operand = {.address = bound_address(l, variable), .type = type};
    operand.value = constant_value(l, variable);
    if (operand.address)
        return operand;
    bool is_indirect = is_reference(type_of(variable));
    if (clang_Cursor_hasVarDeclGlobalStorage(variable) > 0) {
        if (operand.value && is_in_library(variable))
            return operand;
        operand.address = ir_address(l->arena, global_of(l->unit, variable));
        if (is_indirect)
            operand.address = load(l, operand.address);
    } else if (!operand.value) {
        // libclang did not show the variable's declaration, as in `switch (int n = f(); n)`.
        const IrType *lowered = variable.kind == CXCursor_ParmDecl && !is_indirect
                                    ? value_type(l, type)
                                    : lower_type(l, type);
        operand.address = temporary(l, lowered);
        havoc(l, operand.address, GAP_VALUE, MAY_WRITE, spelling_of(l->scratch, variable));
    }
    return operand;
}

static ExprResult lower_name(Lowerer *l, CXCursor expression, CXCursor named)
{
    CXType type = type_of(expression);
    if (named.kind == CXCursor_VarDecl || named.kind == CXCursor_ParmDecl ||
        named.kind == CXCursor_UnexposedDecl)
        return lower_variable(l, named, type);
    if (named.kind == CXCursor_EnumConstantDecl)
        return constant_or_unknown(l, expression, spelling_of(l->arena, named));
    if (is_function(named))
        return value_operand(function_address(l, callee_of(l->unit, named)), type_of(named));

    // In an instantiation, a template parameter has its argument as a child.
    CXCursor argument = last_of(operands_of(l->scratch, expression));
    if (!is_null(argument) && is_null(named) &&
        (lower_type(l, type)->kind != TYPE_INTEGER ||
         clang_getCursorReferenced(argument).kind == CXCursor_VarDecl))
        return evaluate(l, argument, NO_CONTEXT);
    const char *text = spelled_text(l, expression);
    return constant_or_unknown(l, expression, string_slice(l->arena, text, word_length(text)));
}

// threadIdx.x and its kin are properties in clang's headers, and have no name in libclang.
static ExprResult lower_property(Lowerer *l, CXCursor expression, const IrExpr *object)
{
    static const IrType index = {
        .kind = TYPE_INTEGER, .size = 4, .is_unsigned = true, .data = DATA_R_32U};
    const char *text = next_token(next_token(spelled_text(l, expression)));
    const char *name = string_slice(l->arena, text, word_length(text));
    return value_operand(load(l, ir_field(l->arena, object, name, &index)), NO_TYPE);
}

static ExprResult lower_member(Lowerer *l, CXCursor expression)
{
    CXCursor member = clang_getCursorReferenced(expression);
    CursorList operands = operands_of(l->scratch, expression);
    CXType type = type_of(expression);
    ExprResult object = {.address = l->self, .type = l->owner ? l->owner->type : NO_TYPE};
    if (operands.count) {
        object = evaluate(l, operands.items[0], NO_CONTEXT);
        if (object.type.kind == CXType_Pointer || is_array(object.type))
            object = lvalue_at(l, value_of(l, object), target_of(object.type));
    }
    if (member.kind != CXCursor_FieldDecl && clang_isDeclaration(member.kind) &&
        member.kind != CXCursor_UnexposedDecl)
        return lower_name(l, expression, member);
    if (!object.address && !object.value)
        return unknown_operand(l, type);

    const IrExpr *address = address_of(l, object);
    if (member.kind != CXCursor_FieldDecl) {
        const RecordInfo *record = record_of(l->unit, object.type);
        if (record && string_starts_with(record->name, "__cuda_builtin_"))
            return lower_property(l, expression, address);
        return lvalue_at(l, ir_unknown(l->arena, &ir_address_type), type);
    }
    if (model_of(l, object.type) == MODEL_NUMBER)
        return (ExprResult){.address = address, .type = type, .is_part = true};
    return (ExprResult){.address = member_at(l, address, member), .type = type};
}

static ExprResult lower_subscript(Lowerer *l, CXCursor expression)
{
    CursorList operands = operands_of(l->scratch, expression);
    CXType type = type_of(expression);
    if (operands.count != 2)
        return lower_not_understood(l, expression);
    ExprResult base = evaluate(l, operands.items[0], (ExprContext){.wants_value = true});
    const IrExpr *pointer = value_of(l, base), *index = lower_value(l, operands.items[1]);
    if (index->type->kind == TYPE_POINTER)
        return (ExprResult){.address = element_at(l, index, pointer, type), .type = type};
    if (pointer->type->kind != TYPE_POINTER) {
        if (base.address && !clang_isConstQualifiedType(base.type))
            havoc_contents(l, base.address, GAP_STATEMENT);
        return lvalue_at(l, ir_unknown(l->arena, &ir_address_type), type);
    }
    if (type.kind == CXType_Dependent)
        type = target_of(base.type);
    return (ExprResult){.address = element_at(l, pointer, index, type), .type = type};
}

static ExprContext passed_through(Lowerer *l, ExprContext context, CXType from, CXType to)
{
    bool is_same = is_object(l, to) ? is_same_class(from, to)
                                    : is_same_type(lower_type(l, from), lower_type(l, to));
    if (!is_same)
        context.into = NULL;
    if (!is_same && !is_object(l, to) && model_of(l, to) == MODEL_NONE)
        context.wants_value = true;
    return context;
}

// libclang gives implicit casts, temporaries, default arguments and recovered errors all one kind.
static ExprResult lower_unexposed(Lowerer *l, CXCursor expression, ExprContext context)
{
    CursorList operands = operands_of(l->scratch, expression);
    CXType type = type_of(expression);
    if (is_unresolved_call(expression, operands))
        return lower_unresolved_call(l, expression, operands, context);
    if (operands.count == 4 && clang_equalRanges(clang_getCursorExtent(operands.items[0]),
                                                 clang_getCursorExtent(operands.items[1])))
        return lower_choice(l, expression, context);
    if (operands.count == 0)
        return constant_or_unknown(l, expression, NULL);
    if (operands.count > 1 || type.kind == CXType_Dependent || type.kind == CXType_Invalid)
        return lower_not_understood(l, expression);

    CXCursor inner = operands.items[0];
    CXType from = type_of(inner);
    if (model_of(l, type) == MODEL_VIEW && is_array(from)) {
        const IrExpr *view = storage_for(l, type, context);
        construct(l, view, type, one_operand(l, evaluate(l, inner, NO_CONTEXT)));
        return fresh_object(l, view, type, context);
    }
    ExprResult operand = evaluate(l, inner, passed_through(l, context, from, type));
    // libclang shows `va_arg` and `offsetof` as it shows an implicit cast.
    const RecordInfo *target =
        from.kind == CXType_Pointer ? record_of(l->unit, target_of(from)) : NULL;
    bool may_be_builtin =
        from.kind != type.kind || (target && string_equal(target->name, "__va_list_tag"));
    const char *text = may_be_builtin ? spelled_text(l, expression) : "";
    if (is_word(text, "__builtin_va_arg") || is_word(text, "__builtin_offsetof"))
        return constant_or_unknown(l, expression, NULL);
    return convert(l, operand, type);
}

// How many `&` end the type that is written in a cast.
static int ampersands_in_cast(Lowerer *l, CXCursor expression)
{
    const char *text = spelled_text(l, expression), *end;
    if (*text == '(') {
        end = group_end(text);
    } else {
        text = next_token(text);
        end = after_angles(text);
    }
    int count = 0;
    for (; text < end && next_token(text) < end; text = next_token(text))
        count = *text == '&' ? count + 1 : 0;
    return count;
}

static ExprResult lower_cast(Lowerer *l, CXCursor expression, ExprContext context)
{
    CursorList operands = operands_of(l->scratch, expression);
    CXType type = type_of(expression);
    if (!operands.count)
        return unknown_operand(l, type);
    CXCursor inner = operands.items[--operands.count];
    note_variable_extents(l, type, operands);
    if (type.kind == CXType_Void) {
        evaluate(l, inner, (ExprContext){.is_discarded = true, .is_cast_to_void = true});
        return (ExprResult){.type = type};
    }
    if (inner.kind == CXCursor_InitListExpr)
        return lower_braces(l, inner, type, context);
    if (expression.kind == CXCursor_CXXDynamicCastExpr)
        return lower_dynamic_cast(l, inner, type);
    int ampersands = ampersands_in_cast(l, expression);
    if (ampersands) {
        ExprResult operand = lvalue_at(l, lower_address(l, inner), type);
        operand.is_movable = ampersands > 1;
        return operand;
    }
    ExprResult operand = evaluate(l, inner, passed_through(l, context, type_of(inner), type));
    if (lower_type(l, type)->kind == TYPE_UNKNOWN)
        return unknown_operand(l, type);
    return convert(l, operand, type);
}

static ExprResult lower_sizeof(Lowerer *l, CXCursor expression)
{
    CXCursor operand = last_of(operands_of(l->scratch, expression));
    CXType type = type_of(expression);
    if (!is_null(operand) && type_of(operand).kind == CXType_VariableArray &&
        !evaluated(l, expression, NULL))
        return value_operand(cast(l, size_of(l, type_of(operand)), lower_type(l, type)), type);
    return constant_or_unknown(l, expression, NULL);
}

static ExprResult lower_parentheses(Lowerer *l, CXCursor expression, ExprContext context)
{
    ExprResult operand = evaluate(l, last_of(operands_of(l->scratch, expression)), context);
    if (operand.value && !operand.address)
        operand.value = named_after_macro(l, expression, operand.value);
    return operand;
}

static ExprResult lower_literal(Lowerer *l, CXCursor expression)
{
    ExprResult operand = constant_or_unknown(l, expression, NULL);
    operand.value = named_after_macro(l, expression, operand.value);
    return operand;
}

// libclang does not say which association was chosen, but often only one has the right type.
static ExprResult lower_generic_selection(Lowerer *l, CXCursor expression, ExprContext context)
{
    CursorList operands = operands_of(l->scratch, expression), matches = {0};
    for (size_t i = 1; i < operands.count; i++)
        if (clang_equalTypes(type_of(operands.items[i]), type_of(expression)))
            list_push(l->scratch, &matches, operands.items[i]);
    if (matches.count == 1)
        return evaluate(l, matches.items[0], context);
    if (!evaluated(l, expression, NULL))
        lose_code(l, expression);
    return constant_or_unknown(l, expression, NULL);
}

// A short literal may be an option or a name, which the program compares with others.
static const IrExpr *lower_string(Lowerer *l, CXCursor literal, CXType type)
{
    enum { MAX_NAME_BYTES = 48 };
    long long bytes = clang_Type_getSizeOf(type);
    const char *spelling =
        bytes > 0 && bytes <= MAX_NAME_BYTES ? spelling_of(l->arena, literal) : "";
    // With a prefix or a null character, two spellings may be of one text.
    bool is_plain = *spelling == '"' && !strstr(spelling, "\\0");
    return arena_new(l->arena, IrExpr, .kind = IR_STRING, .type = value_type(l, type),
                     .name = is_plain ? spelling : NULL);
}

static ExprResult dispatch(Lowerer *l, CXCursor expression, ExprContext context)
{
    CXType type = type_of(expression);
    switch (expression.kind) {
    case CXCursor_UnexposedExpr:
        return lower_unexposed(l, expression, context);
    case CXCursor_ParenExpr:
        return lower_parentheses(l, expression, context);
    case CXCursor_DeclRefExpr:
        return lower_name(l, expression, clang_getCursorReferenced(expression));
    case CXCursor_MemberRefExpr:
        return lower_member(l, expression);
    case CXCursor_ArraySubscriptExpr:
        return lower_subscript(l, expression);
    case CXCursor_IntegerLiteral:
    case CXCursor_CharacterLiteral:
        return lower_literal(l, expression);
    case CXCursor_FloatingLiteral:
    case CXCursor_ImaginaryLiteral:
    case CXCursor_CXXBoolLiteralExpr:
    case CXCursor_SizeOfPackExpr:
    case CXCursor_ConceptSpecializationExpr:
    case CXCursor_RequiresExpr:
        return constant_or_unknown(l, expression, NULL);
    case CXCursor_CXXTypeidExpr:
        return lower_typeid(l, expression);
    case CXCursor_AddrLabelExpr:
        return lower_label_address(l, expression);
    case CXCursor_CXXNullPtrLiteralExpr:
    case CXCursor_GNUNullExpr:
        return value_operand(zero_of(l, &ir_address_type), type);
    case CXCursor_StringLiteral:
        return value_operand(lower_string(l, expression, type), type);
    case CXCursor_CXXThisExpr:
        return l->self ? value_operand(l->self, type) : unknown_operand(l, type);
    case CXCursor_UnaryExpr:
        return lower_sizeof(l, expression);
    case CXCursor_UnaryOperator:
        return lower_unary(l, expression, context);
    case CXCursor_BinaryOperator:
    case CXCursor_CompoundAssignOperator:
        return lower_binary(l, expression, context);
    case CXCursor_ConditionalOperator:
        return lower_choice(l, expression, context);
    case CXCursor_CStyleCastExpr:
    case CXCursor_CXXStaticCastExpr:
    case CXCursor_CXXDynamicCastExpr:
    case CXCursor_CXXReinterpretCastExpr:
    case CXCursor_CXXConstCastExpr:
    case CXCursor_CXXFunctionalCastExpr:
        return lower_cast(l, expression, context);
    case CXCursor_CallExpr:
        return lower_call(l, expression, context);
    case CXCursor_InitListExpr:
    case CXCursor_CXXParenListInitExpr:
        return lower_braces(l, expression, type, context);
    case CXCursor_CompoundLiteralExpr:
        return lower_braces(l, last_of(operands_of(l->scratch, expression)), type, context);
    case CXCursor_StmtExpr:
        return lower_statement_expression(l, expression);
    case CXCursor_GenericSelectionExpr:
        return lower_generic_selection(l, expression, context);
    case CXCursor_LambdaExpr:
        return lower_lambda(l, expression, context);
    case CXCursor_CXXNewExpr:
        return lower_new(l, expression, context);
    case CXCursor_CXXDeleteExpr:
        lower_delete(l, expression);
        return (ExprResult){.type = type};
    case CXCursor_CXXThrowExpr:
        lower_throw(l, expression);
        return (ExprResult){.type = type};
    default:
        return lower_not_understood(l, expression);
    }
}

ExprResult evaluate(Lowerer *l, CXCursor expression, ExprContext context)
{
    if (is_null(expression) || !enter_nested(l, expression))
        return unknown_operand(l, type_of(expression));
    ExprResult operand = dispatch(l, expression, context);
    l->depth--;
    return operand;
}
