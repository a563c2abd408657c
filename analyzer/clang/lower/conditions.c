// `&&`, `||` and `?:`, which become branches.
#include "analyzer/clang/lower/context.h"

// Looks through what cannot change whether a value is zero.
static CXCursor tested_part(Lowerer *l, CXCursor condition)
{
    for (;;) {
        CXCursor inner = without_wrappers(l->scratch, condition);
        if (inner.kind == CXCursor_CallExpr && clang_Cursor_getNumArguments(inner) == 2 &&
            string_equal(spelling_of(l->scratch, inner), "__builtin_expect"))
            condition = clang_Cursor_getArgument(inner, 0);
        else if (inner.kind == CXCursor_CXXStaticCastExpr && type_of(inner).kind == CXType_Bool)
            condition = last_of(operands_of(l->scratch, inner));
        else
            return inner;
    }
}

static void branch_on(Lowerer *l, CXCursor condition, uint32_t if_true, uint32_t if_false,
                      bool is_full_expression)
{
    if (!descend(l, condition)) {
        branch(l, ir_unknown(l->arena, &truth_type), if_true, if_false);
        return;
    }
    CXCursor tested = tested_part(l, condition);
    CursorList operands = operands_of(l->scratch, tested);
    enum CXBinaryOperatorKind kind = tested.kind == CXCursor_BinaryOperator && operands.count == 2
                                         ? clang_getCursorBinaryOperatorKind(tested)
                                         : CXBinaryOperator_Invalid;
    if (kind == CXBinaryOperator_LAnd || kind == CXBinaryOperator_LOr) {
        uint32_t second = new_block(l);
        branch_on(l, operands.items[0], kind == CXBinaryOperator_LAnd ? second : if_true,
                  kind == CXBinaryOperator_LAnd ? if_false : second, false);
        l->builder.block = second;
        branch_on(l, operands.items[1], if_true, if_false, false);
    } else if (clang_getCursorUnaryOperatorKind(tested) == CXUnaryOperator_LNot) {
        // NOLINTNEXTLINE(readability-suspicious-call-argument): negation exchanges them
        branch_on(l, last_of(operands), if_false, if_true, is_full_expression);
    } else {
        size_t mark = l->cleanups.count;
        const IrExpr *value = truth_of(l, lower_value(l, condition));
        if (is_full_expression && l->cleanups.count > mark) {
            value = snapshot(l, value);
            finish_cleanups(l, mark);
        }
        abandon_cleanups(l, mark);
        branch(l, value, if_true, if_false);
    }
    l->depth--;
}

void lower_condition(Lowerer *l, CXCursor condition, uint32_t if_true, uint32_t if_false)
{
    branch_on(l, condition, if_true, if_false, true);
}

Value lower_logical(Lowerer *l, CXCursor expression)
{
    const IrExpr *result = temporary(l, &truth_type);
    uint32_t if_true = new_block(l), if_false = new_block(l);
    branch_on(l, expression, if_true, if_false, false);
    l->builder.block = if_true;
    store(l, result, ir_integer(l->arena, &truth_type, 1));
    uint32_t after = begin_else(l, if_false);
    store(l, result, ir_integer(l->arena, &truth_type, 0));
    end_if(l, after);
    return value_operand(load(l, result), type_of(expression));
}

// One side of `?:`, evaluated, with its block left open until both sides are known.
typedef struct {
    Value operand;
    uint32_t block;
} Arm;

static Arm lower_arm(Lowerer *l, CXCursor expression, uint32_t block, Use use)
{
    size_t mark = l->cleanups.count;
    l->builder.block = block;
    Value operand = evaluate(l, expression, use);
    if (type_of(expression).kind == CXType_Void)
        finish_cleanups(l, mark);
    abandon_cleanups(l, mark);
    return (Arm){operand, l->builder.block};
}

static bool is_lasting_place(Value operand)
{
    return operand.address && !operand.is_fresh && !operand.is_part;
}

static Value join_arms(Lowerer *l, const Arm arms[2], CXType type, Use use)
{
    bool is_class = is_object(l, type);
    bool has_result = type.kind != CXType_Void && !use.is_discarded;
    bool is_place = is_lasting_place(arms[0].operand) && is_lasting_place(arms[1].operand) &&
                    (is_class || !use.wants_value) &&
                    is_same_type(arms[0].operand.address->type, arms[1].operand.address->type);
    const IrExpr *result = NULL;
    if (has_result)
        result = temporary(l, is_place ? arms[0].operand.address->type : value_type(l, type));

    uint32_t after = new_block(l);
    for (int i = 0; i < 2; i++) {
        Value operand = arms[i].operand;
        l->builder.block = arms[i].block;
        if (has_result && is_place)
            store(l, result, operand.address);
        else if (has_result)
            store(l, result, value_of(l, convert(l, operand, type)));
        ir_jump(&l->builder, after);
    }
    l->builder.block = after;
    if (!has_result)
        return (Value){.type = type};
    if (is_place)
        return (Value){.address = load(l, result), .type = type};
    return is_class ? fresh_object(l, result, type, NO_USE) : value_operand(load(l, result), type);
}

Value lower_choice(Lowerer *l, CXCursor expression, Use use)
{
    CursorList operands = operands_of(l->scratch, expression);
    if (operands.count < 3)
        return lower_not_understood(l, expression);
    uint32_t if_true = new_block(l), if_false = new_block(l);
    use.into = NULL;
    Arm arms[2];
    if (operands.count == 3) {
        branch_on(l, operands.items[0], if_true, if_false, false);
        arms[0] = lower_arm(l, operands.items[1], if_true, use);
    } else {
        // GNU's `a ?: b`.
        const IrExpr *value = snapshot(l, lower_value(l, operands.items[0]));
        branch(l, truth_of(l, value), if_true, if_false);
        arms[0] = (Arm){value_operand(value, type_of(operands.items[0])), if_true};
    }
    arms[1] = lower_arm(l, last_of(operands), if_false, use);
    return join_arms(l, arms, type_of(expression), use);
}
