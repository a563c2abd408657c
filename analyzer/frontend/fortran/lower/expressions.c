// Literals and operators. Arithmetic on whole arrays keeps only its shape.
#include "analyzer/frontend/fortran/lower/lowering.h"

#include <stdlib.h>

static const Type logical = {.base = BASE_LOGICAL, .kind = 4};

static ExprValue lower_literal(Lowering *lowering, const Expr *expr)
{
    Arena *arena = lowering->arena;
    Type type = literal_type(lowering->program, lowering->scope, expr);
    IrExpr *ir = arena_new(arena, IrExpr, .kind = IR_INTEGER, .type = ir_type_of(lowering, type));
    if (expr->kind == EXPR_REAL) {
        char *digits = string_copy(arena, expr->text), *exponent = strpbrk(digits, "dq");
        if (exponent)
            *exponent = 'e';
        ir->kind = IR_REAL;
        ir->real = strtod(digits, NULL);
    } else if (expr->kind == EXPR_STRING) {
        ir->integer = expr->text[1] ? (unsigned char)expr->text[1] : ' ';
    } else if (expr->kind == EXPR_LOGICAL) {
        ir->integer = string_equal(expr->text, ".true.");
    } else if (!constant_value(lowering->program, lowering->scope, expr, &ir->integer)) {
        ir->kind = IR_UNKNOWN;
    } else if (expr->first->in_macro && expr->first[-1].position != expr->first->position &&
               expr->first[1].position != expr->first->position) {
        // A macro that stands for one number is a named constant.
        const char *use = corpus_text(lowering->program->corpus, expr->first->position);
        const char *name = string_slice(arena, use, strnlen(use, expr->first->length));
        ir->name = is_digit(name[0]) || strchr(name, '(') ? NULL : name;
    }
    return scalar_value(type, ir);
}

static bool is_numeric(Type type)
{
    return type.base == BASE_INTEGER || type.base == BASE_REAL || type.base == BASE_COMPLEX;
}

static Type common_type(Type a, Type b)
{
    if (!is_numeric(a) || !is_numeric(b))
        return (Type){0};
    if ((a.base == BASE_INTEGER) != (b.base == BASE_INTEGER))
        return a.base == BASE_INTEGER ? b : a;
    Type type = !a.kind || (b.kind && a.kind >= b.kind) ? a : b;
    type.base = a.base > b.base ? a.base : b.base;
    return type;
}

// Whether an operand is an array. If so `result` gets its shape, as for `a + 1`.
static bool array_result(Lowering *lowering, const ExprValue *a, const ExprValue *b, Type type,
                         ExprValue *result)
{
    const ExprValue *array = a->rank > 0 ? a : b;
    *result = (ExprValue){
        .type = type, .rank = array->rank, .dimensions = bounds_from_one(lowering, array)};
    return array->rank > 0;
}

static ExprValue lower_complex(Lowering *lowering, const Expr *expr)
{
    ExprValue real = lower_expr(lowering, expr->a), imaginary = lower_expr(lowering, expr->b);
    Type type = common_type(real.type, imaginary.type);
    if (type.base == BASE_INTEGER)
        type = default_type(lowering->program, lowering->scope, BASE_COMPLEX);
    type.base = BASE_COMPLEX;
    return complex_value(lowering, &real, &imaginary, type);
}

ExprValue complex_value(Lowering *lowering, const ExprValue *real, const ExprValue *imaginary,
                        Type type)
{
    IrExpr ir = *converted(lowering, real, type);
    if (imaginary) {
        const IrExpr *part = converted(lowering, imaginary, type);
        if (part->kind != IR_REAL)
            return scalar_value(type, NULL);
        ir.imaginary = part->real;
    }
    return scalar_value(type,
                        ir.kind == IR_REAL ? arena_copy(lowering->arena, &ir, sizeof ir) : NULL);
}

static ExprValue lower_unary(Lowering *lowering, const Expr *expr)
{
    ExprValue operand = lower_expr(lowering, expr->a), result;
    if (array_result(lowering, &operand, &operand, operand.type, &result))
        return result;
    if (string_equal(expr->text, ".not."))
        return scalar_value(logical, ir_unary(lowering->arena, IR_NOT, &ir_int_type,
                                              integer_of(lowering, &operand)));
    if (!is_numeric(operand.type) || expr->text[0] == '.')
        return unknown_value();
    const IrExpr *ir = scalar_of(lowering, &operand);
    if (string_equal(expr->text, "+"))
        return scalar_value(operand.type, ir);
    if (ir->kind == IR_REAL)
        return scalar_value(operand.type,
                            arena_new(lowering->arena, IrExpr, .kind = IR_REAL, .type = ir->type,
                                      .real = 0 - ir->real, .imaginary = 0 - ir->imaginary));
    if (ir->kind == IR_INTEGER && !ir->name && ir->integer != INT64_MIN)
        return scalar_value(operand.type, ir_integer(lowering->arena, ir->type, -ir->integer));
    return scalar_value(operand.type, ir_unary(lowering->arena, IR_NEGATE, ir->type, ir));
}

const IrExpr *characters_equal(Lowering *lowering, const ExprValue *a, const ExprValue *b)
{
    const IrExpr *same =
        comparison(lowering, IR_EQUAL, integer_of(lowering, a), integer_of(lowering, b));
    // Strings are compared by their first letters, since most are flags such as `trans`.
    if (a->type.kind <= 1 && b->type.kind <= 1 && a->type.kind + b->type.kind)
        return same;
    return choose(lowering, &ir_int_type, same, ir_unknown(lowering->arena, &ir_int_type),
                  number(lowering, 0));
}

static bool is_integral(const ExprValue *value)
{
    return value->type.base == BASE_INTEGER || value->type.base == BASE_LOGICAL ||
           value->type.base == BASE_UNKNOWN;
}

static ExprValue lower_comparison(Lowering *lowering, IrExprKind kind, const ExprValue *a,
                                  const ExprValue *b)
{
    if (a->type.base == BASE_CHARACTER || b->type.base == BASE_CHARACTER) {
        if (kind != IR_EQUAL && kind != IR_NOT_EQUAL)
            return scalar_value(logical, NULL);
        const IrExpr *equal = characters_equal(lowering, a, b);
        return scalar_value(logical, kind == IR_EQUAL
                                         ? equal
                                         : ir_unary(lowering->arena, IR_NOT, &ir_int_type, equal));
    }
    if (is_integral(a) && is_integral(b))
        return scalar_value(
            logical, comparison(lowering, kind, integer_of(lowering, a), integer_of(lowering, b)));
    Type type = common_type(a->type, b->type);
    if (!is_numeric(type))
        return scalar_value(logical, NULL);
    return scalar_value(logical, comparison(lowering, kind, converted(lowering, a, type),
                                            converted(lowering, b, type)));
}

static ExprValue lower_power(Lowering *lowering, const Expr *expr, const ExprValue *base,
                             const ExprValue *exponent, Type type)
{
    enum { LARGEST_EXPANDED = 4 };
    const IrType *ir_type = ir_type_of(lowering, type);
    int64_t value;
    if (type.base != BASE_INTEGER)
        return scalar_value(type, NULL);
    if (constant_value(lowering->program, lowering->scope, expr, &value))
        return scalar_value(type, ir_integer(lowering->arena, ir_type, value));
    const IrExpr *times = scalar_of(lowering, exponent);
    if (times->kind != IR_INTEGER || times->integer < 1 || times->integer > LARGEST_EXPANDED)
        return scalar_value(type, NULL);
    const IrExpr *factor = ir_snapshot(&lowering->ir, scalar_of(lowering, base)), *product = factor;
    for (int64_t i = 1; i < times->integer; i++)
        product = ir_binary(lowering->arena, IR_MULTIPLY, ir_type, product, factor);
    return scalar_value(type, product);
}

ExprValue arithmetic_value(Lowering *lowering, IrExprKind kind, const ExprValue *a,
                           const ExprValue *b)
{
    Type type = common_type(a->type, b->type);
    ExprValue result;
    if (array_result(lowering, a, b, type, &result))
        return result;
    if (!is_integral(a) || !is_integral(b)) {
        if (!is_numeric(type))
            return unknown_value();
        return scalar_value(type,
                            ir_binary(lowering->arena, kind, ir_type_of(lowering, type),
                                      converted(lowering, a, type), converted(lowering, b, type)));
    }
    // An integer may hold an address, as with `fortran.c`. An operand of unknown type gives a
    // result of unknown type, which can still be used as a size.
    const IrType *ir_type = type.base == BASE_INTEGER ? ir_type_of(lowering, type) : &ir_long_type;
    const IrExpr *left =
        a->type.base == BASE_INTEGER ? scalar_of(lowering, a) : integer_of(lowering, a);
    const IrExpr *right =
        b->type.base == BASE_INTEGER ? scalar_of(lowering, b) : integer_of(lowering, b);
    result = scalar_value(type, ir_binary(lowering->arena, kind, ir_type, left, right));
    result.rank = a->rank || b->rank ? UNKNOWN_RANK : 0;
    return result;
}

static ExprValue lower_logic(Lowering *lowering, const Expr *expr)
{
    const IrExpr *result = ir_temporary(&lowering->ir, &ir_int_type);
    uint32_t holds = ir_add_block(&lowering->ir), after = ir_add_block(&lowering->ir);
    ir_store(&lowering->ir, result, number(lowering, 0));
    lower_condition(lowering, expr, holds, after);
    lowering->ir.block = holds;
    ir_store(&lowering->ir, result, number(lowering, 1));
    continue_at(lowering, after);
    ExprValue value = scalar_value(logical, ir_load(lowering->arena, result));
    value.rank = UNKNOWN_RANK;
    return value;
}

static ExprValue lower_binary(Lowering *lowering, const Expr *expr)
{
    static const struct {
        const char *symbol;
        IrExprKind kind;
    } operators[] = {
        {"+", IR_ADD},     {"-", IR_SUBTRACT},       {"*", IR_MULTIPLY},  {"/", IR_DIVIDE},
        {"==", IR_EQUAL},  {"/=", IR_NOT_EQUAL},     {"<", IR_LESS},      {"<=", IR_LESS_EQUAL},
        {">", IR_GREATER}, {">=", IR_GREATER_EQUAL}, {".eqv.", IR_EQUAL}, {".neqv.", IR_NOT_EQUAL}};
    if (word_is_among(expr->text, ".and. .or."))
        return lower_logic(lowering, expr);
    ExprValue a = lower_expr(lowering, expr->a), b = lower_expr(lowering, expr->b), result;
    for (size_t i = 0; i < LENGTH(operators); i++) {
        if (!string_equal(expr->text, operators[i].symbol))
            continue;
        if (operators[i].kind < IR_EQUAL)
            return arithmetic_value(lowering, operators[i].kind, &a, &b);
        return array_result(lowering, &a, &b, logical, &result)
                   ? result
                   : lower_comparison(lowering, operators[i].kind, &a, &b);
    }
    if (string_equal(expr->text, "**")) {
        Type type = common_type(a.type, b.type);
        if (array_result(lowering, &a, &b, type, &result))
            return result;
        return is_numeric(type) ? lower_power(lowering, expr, &a, &b, type) : unknown_value();
    }
    if (string_equal(expr->text, "//") && a.rank == 0)
        return scalar_value((Type){.base = BASE_CHARACTER, .kind = 2},
                            a.type.kind ? integer_of(lowering, &a) : NULL);
    return unknown_value();
}

static ExprValue lower_items(Lowering *lowering, const Expr *expr)
{
    ExprValue array = {.rank = 1};
    bool has_only_scalars = expr->kind == EXPR_ARRAY;
    list_each (const Expr *const, item, &expr->items) {
        if ((*item)->keyword) {
            ExprValue index =
                variable_value(lowering, variable_named(lowering, (*item)->first - 2));
            if (expr->kind == EXPR_IMPLIED_DO)
                havoc_contents(lowering, &index);
        }
    }
    list_each (const Expr *const, item, &expr->items) {
        ExprValue element = lower_expr(lowering, *item);
        has_only_scalars &= element.rank == 0;
        if (item == expr->items.items)
            array.type = element.type;
        list_push(lowering->scratch, &array.elements, scalar_of(lowering, &element));
    }
    if (has_only_scalars)
        array.dimensions = arena_new(lowering->scratch, DimensionBounds, number(lowering, 1),
                                     number(lowering, (int64_t)expr->items.count));
    else
        array.elements.count = 0;
    return array;
}

static ExprValue lower_by_kind(Lowering *lowering, const Expr *expr)
{
    switch (expr->kind) {
    case EXPR_NAME:
    case EXPR_APPLY:
    case EXPR_COMPONENT:
        return lower_designator(lowering, expr);
    case EXPR_INTEGER:
    case EXPR_REAL:
    case EXPR_STRING:
    case EXPR_LOGICAL:
        return lower_literal(lowering, expr);
    case EXPR_COMPLEX:
        return lower_complex(lowering, expr);
    case EXPR_PARENTHESES: {
        ExprValue inner = lower_expr(lowering, expr->a);
        return (ExprValue){.type = inner.type,
                           .rank = inner.rank,
                           .dimensions = bounds_from_one(lowering, &inner),
                           .ir = inner.rank > 0 ? NULL : scalar_of(lowering, &inner)};
    }
    case EXPR_UNARY:
        return lower_unary(lowering, expr);
    case EXPR_BINARY:
        return lower_binary(lowering, expr);
    case EXPR_ARRAY:
    case EXPR_IMPLIED_DO:
        return lower_items(lowering, expr);
    case EXPR_UNREAD:
        skip_tokens(lowering, expr->first, expr->last);
        break;
    case EXPR_RANGE:
    case EXPR_STAR:
        break;
    }
    return unknown_value();
}

ExprValue lower_expr(Lowering *lowering, const Expr *expr)
{
    ExprValue value = lower_by_kind(lowering, expr);
    value.expr = expr;
    return value;
}

const IrExpr *lower_integer(Lowering *lowering, const Expr *expr)
{
    ExprValue value = lower_expr(lowering, expr);
    return integer_of(lowering, &value);
}

void lower_condition(Lowering *lowering, const Expr *expr, uint32_t if_true, uint32_t if_false)
{
    if (expr->kind == EXPR_PARENTHESES) {
        lower_condition(lowering, expr->a, if_true, if_false);
    } else if (expr->kind == EXPR_UNARY && string_equal(expr->text, ".not.")) {
        lower_condition(lowering, expr->a, if_false, if_true);
    } else if (expr->kind == EXPR_BINARY && word_is_among(expr->text, ".and. .or.")) {
        uint32_t second = ir_add_block(&lowering->ir);
        bool needs_both = string_equal(expr->text, ".and.");
        lower_condition(lowering, expr->a, needs_both ? second : if_true,
                        needs_both ? if_false : second);
        lowering->ir.block = second;
        lower_condition(lowering, expr->b, if_true, if_false);
    } else {
        const IrExpr *condition = lower_integer(lowering, expr);
        ir_branch(&lowering->ir, condition, if_true, if_false);
    }
}
