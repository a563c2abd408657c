// Lowers designators: names, components, array elements and sections.
#include "analyzer/frontend/fortran/lower/lowering.h"

const Alias *alias_named(const Lowering *lowering, const char *name)
{
    for (size_t i = lowering->aliases.count; i--;)
        if (string_equal(lowering->aliases.items[i].name, name))
            return &lowering->aliases.items[i];
    return NULL;
}

// Whether the expression is a short formula in other constants. Each node uses up `budget`.
static bool is_formula(FortranProgram *program, ScopingUnit *scope, const Expr *expr, int *budget)
{
    if (--*budget < 0)
        return false;
    if (expr->kind == EXPR_NAME) {
        const FortranSymbol *symbol = scope_lookup(program, scope, expr->text);
        if (!symbol || !symbol->initial)
            return false;
        is_formula(program, symbol->scope, symbol->initial, budget);
        return *budget >= 0;
    }
    if (expr->kind == EXPR_PARENTHESES)
        return is_formula(program, scope, expr->a, budget);
    if (expr->kind != EXPR_BINARY || !word_is_among(expr->text, "+ - * /"))
        return false;
    bool has_name = is_formula(program, scope, expr->a, budget);
    return (is_formula(program, scope, expr->b, budget) || has_name) && *budget >= 0;
}

static ExprValue lower_initial(Lowering *lowering, const FortranSymbol *symbol)
{
    Lowering outer = *lowering;
    lowering->scope = symbol->scope;
    lowering->aliases.count = 0;
    lowering->program->depth += DEEPEST_LOOKUP / 16;
    ExprValue initial = lower_expr(lowering, symbol->initial);
    lowering->program->depth -= DEEPEST_LOOKUP / 16;
    lowering->scope = outer.scope;
    lowering->aliases.count = outer.aliases.count;
    return initial;
}

// After `parameter (lda = n)`, `lda` is lowered as `n` rather than as its number, so that the two
// stay equal when the square-only check treats `n` as a symbol.
static ExprValue integer_constant(Lowering *lowering, FortranSymbol *symbol, int64_t value)
{
    enum { LONGEST_FORMULA = 12 };
    Type type = symbol->kind == SYMBOL_FOREIGN ? (Type){.base = BASE_INTEGER, .kind = 4}
                                               : symbol_type(lowering->program, symbol);
    if (symbol->initial &&
        is_formula(lowering->program, symbol->scope, symbol->initial, &(int){LONGEST_FORMULA})) {
        ExprValue formula = lower_initial(lowering, symbol);
        return scalar_value(type, converted(lowering, &formula, type));
    }
    const FortranToken *name = symbol->token;
    return scalar_value(type, arena_new(lowering->arena, IrExpr, .kind = IR_INTEGER,
                                        .type = ir_type_of(lowering, type), .integer = value,
                                        .name = spelling_of(lowering, name)));
}

// The value of a real, logical or character constant, if it comes down to a literal.
static bool literal_constant(Lowering *lowering, FortranSymbol *symbol, ExprValue *value)
{
    FortranProgram *program = lowering->program;
    Type type = symbol_type(program, symbol);
    if (!symbol->initial || symbol->bounds.count || type.base == BASE_INTEGER ||
        type.base == BASE_DERIVED || program->depth > DEEPEST_LOOKUP)
        return false;
    if (!symbol->literal) {
        symbol->literal = ir_unknown(lowering->arena, ir_type_of(lowering, type));
        ExprValue initial = lower_initial(lowering, symbol);
        const IrExpr *ir = converted(lowering, &initial, type);
        if (ir->kind == IR_INTEGER || ir->kind == IR_REAL)
            symbol->literal = ir;
        if (type.base == BASE_CHARACTER && !type.kind)
            symbol->type.kind = initial.type.kind;
    }
    *value = scalar_value(symbol->type, symbol->literal);
    return true;
}

static ExprValue lower_name(Lowering *lowering, const Expr *expr)
{
    const Alias *alias = alias_named(lowering, expr->text);
    if (alias)
        return alias->value;
    FortranProgram *program = lowering->program;
    FortranSymbol *symbol = variable_named(lowering, expr->first);
    int64_t integer;
    if (!symbol->token)
        symbol->token = expr->first;
    if (symbol_value(program, symbol, &integer))
        return integer_constant(lowering, symbol, integer);
    if (symbol->kind == SYMBOL_FOREIGN && word_is_among(symbol->name, "c_null_ptr c_null_devptr"))
        return scalar_value((Type){.base = BASE_ADDRESS}, &ir_null);
    ExprValue value;
    if (symbol->kind == SYMBOL_CONSTANT && literal_constant(lowering, symbol, &value))
        return value;
    return variable_value(lowering, symbol);
}

static ExprValue part_of_unknown(const ExprValue *whole)
{
    return (ExprValue){.rank = UNKNOWN_RANK, .storage = whole->storage};
}

static ExprValue lower_component(Lowering *lowering, const ExprValue *record, const char *name)
{
    if (record->type.base == BASE_ADDRESS)
        return *record;
    FortranSymbol *component = type_member(lowering->program, record->type.record, name);
    if (!component || component->kind != SYMBOL_VARIABLE || record->rank || !record->address)
        return part_of_unknown(record);
    return component_value(lowering, record, component);
}

// What a subscript selects of one dimension.
typedef struct {
    const IrExpr *start;
    const IrExpr *extent; // NULL for a single index
    bool is_whole, is_dense;
} Selection;

static bool select_along(Lowering *lowering, const Expr *subscript, DimensionBounds dimension,
                         Selection *selection)
{
    if (subscript->kind != EXPR_RANGE) {
        ExprValue index = lower_expr(lowering, subscript);
        *selection = (Selection){.start = integer_of(lowering, &index)};
        return index.rank <= 0;
    }
    const IrExpr *one = number(lowering, 1);
    const IrExpr *start = subscript->a ? lower_integer(lowering, subscript->a) : dimension.lower;
    const IrExpr *end =
        subscript->b
            ? lower_integer(lowering, subscript->b)
            : size_arithmetic(lowering, IR_ADD, dimension.extent,
                              size_arithmetic(lowering, IR_SUBTRACT, dimension.lower, one));
    const IrExpr *step = subscript->c ? lower_integer(lowering, subscript->c) : one;
    *selection = (Selection){.start = start,
                             .extent = extent_between(lowering, start, end),
                             .is_whole = !subscript->a && !subscript->b,
                             .is_dense = step->kind == IR_INTEGER && step->integer == 1};
    if (!selection->is_dense)
        selection->extent = unknown_number(lowering);
    else if (selection->is_whole)
        selection->extent = dimension.extent;
    return true;
}

static ExprValue lower_subscripts(Lowering *lowering, const ExprValue *array,
                                  const ExprList *subscripts)
{
    DimensionBounds *dimensions =
        arena_array(lowering->scratch, DimensionBounds, subscripts->count);
    ExprValue part = {.type = array->type,
                      .storage = array->storage,
                      .dimensions = dimensions,
                      .symbol = array->symbol,
                      .space = array->space,
                      .is_scattered = array->is_scattered};
    const IrExpr *offsets[MAX_RANK], *strides[MAX_RANK];
    const IrExpr *stride = element_size(lowering, array->type);
    bool is_followed = true, is_whole_so_far = true;
    for (int i = 0; i < array->rank; i++) {
        Selection selection;
        is_followed &=
            select_along(lowering, subscripts->items[i], array->dimensions[i], &selection);
        offsets[i] =
            size_arithmetic(lowering, IR_SUBTRACT, selection.start, array->dimensions[i].lower);
        if (selection.start == array->dimensions[i].lower)
            offsets[i] = number(lowering, 0);
        strides[i] = stride;
        stride = size_arithmetic(lowering, IR_MULTIPLY, stride, array->dimensions[i].extent);
        if (selection.extent) {
            dimensions[part.rank++] = (DimensionBounds){number(lowering, 1), selection.extent};
            part.is_scattered |= !is_whole_so_far || !selection.is_dense;
        }
        is_whole_so_far &= selection.is_whole && selection.is_dense;
    }
    if (!is_followed || !array->address || array->is_scattered)
        return part_of_unknown(array);
    part.is_element = part.rank == 0;
    part.address = array->address;
    for (int i = array->rank; i--;)
        if (offsets[i]->kind != IR_INTEGER || offsets[i]->integer)
            part.address =
                arena_new(lowering->arena, IrExpr, .kind = IR_INDEX, .type = part.address->type,
                          .a = part.address, .b = offsets[i], .c = strides[i]);
    return part;
}

static bool names_procedure(Lowering *lowering, const Expr *apply)
{
    if (apply->a->kind != EXPR_NAME || alias_named(lowering, apply->a->text))
        return false;
    list_each (const Expr *const, item, &apply->items)
        if ((*item)->kind == EXPR_RANGE)
            return false;
    const FortranSymbol *symbol = scope_lookup(lowering->program, lowering->scope, apply->a->text);
    return !symbol || (!symbol->bounds.count && !symbol_has(symbol, ATTRIBUTE_OPAQUE)) ||
           symbol->kind == SYMBOL_PROCEDURE;
}

static ExprValue finish_part(Lowering *lowering, const Expr *expr, ExprValue value)
{
    apply_regions(lowering, expr, &value);
    bool is_device_scalar =
        value.space == SPACE_DEVICE && symbol_has(value.symbol, ATTRIBUTE_DUMMY);
    if (value.address && value.address->kind != IR_SHAPED && (value.rank > 0 || is_device_scalar))
        value.address = shaped(lowering, value.address, &value);
    return value;
}

static ExprValue lower_apply(Lowering *lowering, const Expr *expr)
{
    if (names_procedure(lowering, expr)) {
        ProcedureCall site = lower_arguments(lowering, expr->a, &expr->items);
        return lower_call(lowering, &site);
    }
    ExprValue base;
    if (expr->a->kind == EXPR_COMPONENT) {
        ExprValue record = lower_expr(lowering, expr->a->a);
        const FortranSymbol *member =
            type_member(lowering->program, record.type.record, expr->a->text);
        if (member && member->kind == SYMBOL_PROCEDURE) {
            ProcedureCall site = lower_arguments(lowering, expr->a, &expr->items);
            site.object = &record;
            return lower_call(lowering, &site);
        }
        base = finish_part(lowering, expr->a, lower_component(lowering, &record, expr->a->text));
    } else {
        base = lower_expr(lowering, expr->a);
    }
    if (base.rank > 0 && base.rank == (int)expr->items.count && base.dimensions)
        return lower_subscripts(lowering, &base, &expr->items);

    list_each (const Expr *const, item, &expr->items)
        lower_expr(lowering, *item);
    const Expr *range = expr->items.count == 1 ? expr->items.items[0] : NULL;
    if (base.rank || base.type.base != BASE_CHARACTER || !range || range->kind != EXPR_RANGE)
        return part_of_unknown(&base);
    ExprValue substring = {.type = {.base = BASE_CHARACTER}, .storage = base.storage};
    if (!range->a || string_equal(range->a->text, "1")) {
        substring.ir = scalar_of(lowering, &base);
        substring.type.kind = range->b && string_equal(range->b->text, "1");
    }
    return substring;
}

ExprValue lower_designator(Lowering *lowering, const Expr *expr)
{
    if (expr->kind == EXPR_APPLY)
        return lower_apply(lowering, expr);
    if (expr->kind == EXPR_NAME)
        return finish_part(lowering, expr, lower_name(lowering, expr));
    ExprValue record = lower_expr(lowering, expr->a);
    return finish_part(lowering, expr, lower_component(lowering, &record, expr->text));
}
