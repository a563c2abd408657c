// Fortran types as IR types, small pieces of IR, and the conversions of an ExprValue.
#include "analyzer/frontend/fortran/lower/lowering.h"

Location location_of(Lowering *lowering, const FortranToken *first, const FortranToken *last)
{
    return corpus_locate(lowering->program->corpus, first->position, last->position + last->length);
}

const char *spelling_of(Lowering *lowering, const FortranToken *token)
{
    const char *source = corpus_text(lowering->program->corpus, token->position);
    bool is_intact = strnlen(source, token->length) == token->length &&
                     (token->kind == TOKEN_NAME ? strlen(token->text) == token->length
                                                : !memchr(source, '\n', token->length));
    if (is_intact && !token->in_macro)
        return string_slice(lowering->arena, source, token->length);
    return token->kind == TOKEN_STRING
               ? string_format(lowering->arena, "%s%c", token->text, token->text[0])
               : token->text;
}

const char *text_of(Lowering *lowering, const Expr *expr)
{
    Text text = {.arena = lowering->arena};
    uint32_t length = corpus_length_in_line(lowering->program->corpus, expr->first->position,
                                            expr->last->position + expr->last->length);
    const char *source = corpus_text(lowering->program->corpus, expr->first->position);
    if (!expr->first[-1].in_macro && length) {
        char *copy = arena_array(lowering->arena, char, length + 1), *end = copy;
        for (uint32_t i = 0; i < length; i++)
            if (!is_blank(source[i]) || (i && !is_blank(source[i - 1])))
                *end++ = (char)(is_blank(source[i]) ? ' ' : source[i]);
        return copy;
    }
    for (const FortranToken *at = expr->first; at <= expr->last; at++)
        text_add(&text, spelling_of(lowering, at));
    return text_string(&text);
}

DataType data_type_of(Type type)
{
    static const DataType types[][9] = {
        [BASE_INTEGER] = {[1] = DATA_R_8I, [2] = DATA_R_16I, [4] = DATA_R_32I, [8] = DATA_R_64I},
        [BASE_REAL] = {[2] = DATA_R_16F, [4] = DATA_R_32F, [8] = DATA_R_64F},
        [BASE_COMPLEX] = {[2] = DATA_C_16F, [4] = DATA_C_32F, [8] = DATA_C_64F}};
    bool is_listed = type.base < LENGTH(types) && (size_t)type.kind < LENGTH(types[0]);
    return is_listed ? types[type.base][type.kind] : DATA_UNKNOWN;
}

const IrType *ir_type_of(Lowering *lowering, Type type)
{
    static const IrType unsized_integer = {.kind = TYPE_INTEGER}, real = {.kind = TYPE_REAL},
                        letter = {.kind = TYPE_INTEGER, .size = 1}, record = {.kind = TYPE_RECORD};
    DataType data = data_type_of(type);
    const IrType **known = &lowering->program->number_types[data];
    if (data != DATA_UNKNOWN)
        return *known ? *known : (*known = ir_number_type(lowering->arena, data));
    switch (type.base) {
    case BASE_INTEGER:
        return &unsized_integer;
    case BASE_REAL:
    case BASE_COMPLEX:
        return &real;
    case BASE_LOGICAL:
        return arena_new(lowering->arena, IrType, .kind = TYPE_INTEGER, .size = type.kind);
    case BASE_CHARACTER:
        return &letter;
    case BASE_ADDRESS:
        return &ir_address_type;
    case BASE_DERIVED:
        return &record;
    default:
        return &ir_unknown_type;
    }
}

const IrExpr *number(Lowering *lowering, int64_t value)
{
    static const IrExpr zero = {.kind = IR_INTEGER, .type = &ir_long_type},
                        one = {.kind = IR_INTEGER, .type = &ir_long_type, .integer = 1};
    return value == 0   ? &zero
           : value == 1 ? &one
                        : ir_integer(lowering->arena, &ir_long_type, value);
}

const IrExpr *unknown_number(Lowering *lowering)
{
    return ir_unknown(lowering->arena, &ir_long_type);
}

static bool is_small_literal(const IrExpr *expr)
{
    return expr->kind == IR_INTEGER && !expr->name && expr->integer >= INT32_MIN &&
           expr->integer <= INT32_MAX;
}

static bool is_literal(const IrExpr *expr, int64_t value)
{
    return is_small_literal(expr) && expr->integer == value;
}

const IrExpr *size_arithmetic(Lowering *lowering, IrExprKind kind, const IrExpr *a, const IrExpr *b)
{
    int64_t identity = kind == IR_MULTIPLY;
    if (a->kind == IR_UNKNOWN || is_literal(b, identity))
        return a;
    if (b->kind == IR_UNKNOWN ||
        ((kind == IR_ADD || kind == IR_MULTIPLY) && is_literal(a, identity)))
        return b;
    if (is_small_literal(a) && is_small_literal(b))
        return number(lowering, kind == IR_MULTIPLY ? a->integer * b->integer
                                : kind == IR_ADD    ? a->integer + b->integer
                                                    : a->integer - b->integer);
    return ir_binary(lowering->arena, kind, &ir_long_type, a, b);
}

const IrExpr *comparison(Lowering *lowering, IrExprKind kind, const IrExpr *a, const IrExpr *b)
{
    return ir_binary(lowering->arena, kind, &ir_int_type, a, b);
}

const IrExpr *extent_between(Lowering *lowering, const IrExpr *lower, const IrExpr *upper)
{
    return size_arithmetic(lowering, IR_SUBTRACT, upper,
                           size_arithmetic(lowering, IR_SUBTRACT, lower, number(lowering, 1)));
}

const IrExpr *choose(Lowering *lowering, const IrType *type, const IrExpr *test,
                     const IrExpr *if_true, const IrExpr *if_false)
{
    const IrExpr *result = ir_temporary(&lowering->ir, type);
    uint32_t holds = ir_add_block(&lowering->ir), after = ir_add_block(&lowering->ir);
    ir_store(&lowering->ir, result, if_false);
    ir_branch(&lowering->ir, test, holds, after);
    lowering->ir.block = holds;
    ir_store(&lowering->ir, result, if_true);
    continue_at(lowering, after);
    return ir_load(lowering->arena, result);
}

ExprValue unknown_value(void)
{
    return (ExprValue){.rank = UNKNOWN_RANK};
}

ExprValue scalar_value(Type type, const IrExpr *ir)
{
    return (ExprValue){.type = type, .ir = ir};
}

ExprValue integer_value(Lowering *lowering, const IrExpr *ir)
{
    return scalar_value(default_type(lowering->program, lowering->scope, BASE_INTEGER), ir);
}

const IrExpr *scalar_of(Lowering *lowering, const ExprValue *value)
{
    if (value->ir)
        return value->ir;
    if (value->address && value->rank <= 0)
        return ir_load(lowering->arena, value->address);
    return ir_unknown(lowering->arena, ir_type_of(lowering, value->type));
}

const IrExpr *integer_of(Lowering *lowering, const ExprValue *value)
{
    const IrExpr *scalar = scalar_of(lowering, value);
    if (scalar->type->kind == TYPE_INTEGER)
        return scalar;
    if (scalar->type->kind == TYPE_UNKNOWN && scalar->kind == IR_LOAD)
        return ir_unary(lowering->arena, IR_LOAD, &ir_int_type, scalar->a);
    return ir_unknown(lowering->arena, &ir_int_type);
}

const IrExpr *converted(Lowering *lowering, const ExprValue *value, Type type)
{
    const IrType *wanted = ir_type_of(lowering, type);
    bool is_untyped = value->type.base == BASE_UNKNOWN;
    const IrExpr *scalar = wanted->kind == TYPE_INTEGER && is_untyped ? integer_of(lowering, value)
                                                                      : scalar_of(lowering, value);
    const IrType *given = scalar->type;
    if (wanted->kind == TYPE_REAL && (scalar->kind == IR_INTEGER || scalar->kind == IR_REAL))
        return arena_new(lowering->arena, IrExpr, .kind = IR_REAL, .type = wanted,
                         .real = scalar->kind == IR_REAL ? scalar->real : (double)scalar->integer,
                         .imaginary = type.base == BASE_COMPLEX ? scalar->imaginary : 0);
    if ((wanted->kind == given->kind && (wanted->data == given->data || !wanted->size)) ||
        wanted->kind == TYPE_UNKNOWN || wanted->kind == TYPE_POINTER || given->kind == TYPE_POINTER)
        return scalar;
    if (wanted->kind == TYPE_REAL || (wanted->kind == TYPE_INTEGER && given->kind == TYPE_INTEGER))
        return ir_unary(lowering->arena, IR_CAST, wanted, scalar);
    return ir_unknown(lowering->arena, wanted);
}

const IrExpr *element_size(Lowering *lowering, Type type)
{
    // The IR finds a field by its name, so a derived type's size only has to keep array elements
    // apart.
    enum { RECORD_STRIDE = 1 << 10 };
    int64_t size = type.base == BASE_DERIVED     ? RECORD_STRIDE
                   : type.base == BASE_CHARACTER ? type.kind
                                                 : ir_type_of(lowering, type)->size;
    return size ? number(lowering, size) : unknown_number(lowering);
}

const DimensionBounds *bounds_from_one(Lowering *lowering, const ExprValue *array)
{
    if (array->rank <= 0 || !array->dimensions)
        return NULL;
    DimensionBounds *bounds = arena_array(lowering->scratch, DimensionBounds, (size_t)array->rank);
    for (int i = 0; i < array->rank; i++)
        bounds[i] = (DimensionBounds){number(lowering, 1), array->dimensions[i].extent};
    return bounds;
}

const IrExpr *element_count(Lowering *lowering, const ExprValue *value)
{
    if (value->rank && !value->dimensions)
        return unknown_number(lowering);
    const IrExpr *count = number(lowering, 1);
    for (int i = 0; i < value->rank; i++)
        count = size_arithmetic(lowering, IR_MULTIPLY, count, value->dimensions[i].extent);
    return count;
}

const IrExpr *byte_size(Lowering *lowering, const ExprValue *value)
{
    return size_arithmetic(lowering, IR_MULTIPLY, element_count(lowering, value),
                           element_size(lowering, value->type));
}

const IrExpr *shaped(Lowering *lowering, const IrExpr *address, const ExprValue *like)
{
    Arena *arena = lowering->arena;
    IrExprList extents = {0};
    for (int i = 0; like->dimensions && i < like->rank; i++)
        list_push(arena, &extents, like->dimensions[i].extent);
    if (!extents.count)
        list_push(arena, &extents, unknown_number(lowering));
    return ir_shaped(arena, ir_pointer_to(arena, ir_type_of(lowering, like->type)), address,
                     extents, like->space);
}

const IrExpr *reference_to(Lowering *lowering, const ExprValue *value)
{
    if (value->rank == UNKNOWN_RANK)
        return &ir_unknown_address;
    if (value->rank && (value->is_scattered || !value->address))
        return shaped(lowering, &ir_unknown_address, value);
    if (value->address)
        return value->address;
    if (value->storage)
        return &ir_unknown_address;
    const IrExpr *temporary = ir_temporary(&lowering->ir, ir_type_of(lowering, value->type));
    ir_store(&lowering->ir, temporary, scalar_of(lowering, value));
    return temporary;
}
