// Types and constant integer expressions, which depend on each other through kinds.
#include "analyzer/frontend/fortran/meaning/symbols.h"
#include "rules/libraries.h"

#include <errno.h>
#include <stdlib.h>

Type default_type(const FortranProgram *program, const ScopingUnit *scope, BaseType base)
{
    const Source *source = program->sources[scope->source].given;
    if (base == BASE_REAL || base == BASE_COMPLEX)
        return (Type){base, source->flags.has_wide_reals ? 8 : 4,
                      .kind_is_default = source->may_assume_macros};
    if (base == BASE_INTEGER || base == BASE_LOGICAL)
        return (Type){.base = base, .kind = source->flags.has_wide_integers ? 8 : 4};
    return (Type){.base = base, .kind = base == BASE_CHARACTER};
}

static Type type_of_kind(FortranProgram *program, ScopingUnit *scope, BaseType base,
                         const Expr *kind)
{
    enum { LARGEST_KIND = 1 << 16 };
    int64_t value;
    if (!kind)
        return default_type(program, scope, base);
    bool is_known =
        constant_value(program, scope, kind, &value) && value > 0 && value < LARGEST_KIND;
    return (Type){.base = base, .kind = is_known ? (int)value : 0};
}

Type literal_type(FortranProgram *program, ScopingUnit *scope, const Expr *literal)
{
    switch (literal->kind) {
    case EXPR_INTEGER:
        return type_of_kind(program, scope, BASE_INTEGER, literal->a);
    case EXPR_LOGICAL:
        return type_of_kind(program, scope, BASE_LOGICAL, literal->a);
    case EXPR_STRING:
        return (Type){.base = BASE_CHARACTER, .kind = (int)strlen(literal->text) - 1};
    case EXPR_REAL:
        if (strpbrk(literal->text, "dq"))
            return (Type){.base = BASE_REAL, .kind = strchr(literal->text, 'd') ? 8 : 16};
        return type_of_kind(program, scope, BASE_REAL, literal->a);
    default:
        return (Type){0};
    }
}

// A type that only wraps an address for C, as NVIDIA's own cublasHandle does.
static bool wraps_address(FortranProgram *program, ScopingUnit *record)
{
    bool is_for_c = library_of_name(scope_name(record)) != NULL;
    for (const FortranToken *at = record->header; at < record->name; at++)
        is_for_c |= token_is(at, "bind");
    const FortranSymbolList *members = &scope_declarations(program, record)->in_order;
    if (!is_for_c || members->count != 1 || members->items[0]->bounds.count)
        return false;
    return symbol_type(program, members->items[0]).base == BASE_ADDRESS;
}

static Type derived_type(FortranProgram *program, ScopingUnit *scope, const TypeSpec *spec)
{
    const FortranSymbol *symbol = scope_lookup(program, scope, spec->name);
    if (symbol && symbol->kind == SYMBOL_TYPE) {
        ScopingUnit *record = symbol->definition;
        return (Type){.base = wraps_address(program, record) ? BASE_ADDRESS : BASE_DERIVED,
                      .is_polymorphic = spec->is_polymorphic,
                      .record = record};
    }
    BaseType base = library_type(symbol ? symbol->name : spec->name);
    return (Type){.base = base ? base : BASE_DERIVED, .kind = base == BASE_INTEGER ? 4 : 0};
}

static Type resolve(FortranProgram *program, ScopingUnit *scope, const TypeSpec *spec)
{
    if (spec->base == BASE_DERIVED)
        return derived_type(program, scope, spec);
    if (!spec->bytes)
        return type_of_kind(program, scope, spec->base, spec->kind);
    int bytes = spec->bytes > 0 ? spec->bytes : 0;
    return (Type){.base = spec->base, .kind = spec->base == BASE_COMPLEX ? bytes / 2 : bytes};
}

static Type implicit_type(FortranProgram *program, const FortranSymbol *symbol)
{
    char letter = symbol->name[0];
    if (letter < 'a' || letter > 'z')
        return (Type){0};
    ScopingUnit *scope = symbol->scope;
    Type by_letter =
        default_type(program, scope, letter >= 'i' && letter <= 'n' ? BASE_INTEGER : BASE_REAL);
    for (int depth = 0; scope && depth < DEEPEST_LOOKUP; depth++) {
        const Declarations *declared = scope_declarations(program, scope);
        if (declared->implicit[letter - 'a'].is_given)
            return resolve(program, scope, &declared->implicit[letter - 'a']);
        if (declared->has_implicit_none || declared->is_incomplete)
            return (Type){0};
        scope = scope->parent && scope->parent->kind == SCOPE_INTERFACE ? NULL : declared->host;
    }
    return by_letter;
}

Type symbol_type(FortranProgram *program, FortranSymbol *symbol)
{
    if (symbol->has_type || symbol->kind == SYMBOL_FOREIGN || program->depth > DEEPEST_LOOKUP)
        return symbol->type;
    symbol->has_type = true;
    program->depth++;
    if (symbol->spec.is_given)
        symbol->type = resolve(program, symbol->scope, &symbol->spec);
    else if (!symbol_has(symbol, ATTRIBUTE_OPAQUE))
        symbol->type = implicit_type(program, symbol);
    program->depth--;
    return symbol->type;
}

bool symbol_value(FortranProgram *program, FortranSymbol *symbol, int64_t *value)
{
    if (symbol->kind == SYMBOL_FOREIGN)
        return library_constant(symbol->name, value);
    if (symbol->kind == SYMBOL_CONSTANT && !symbol->is_evaluated &&
        program->depth <= DEEPEST_LOOKUP) {
        symbol->is_evaluated = true;
        program->depth++;
        if (symbol->initial)
            symbol->has_value =
                symbol_type(program, symbol).base == BASE_INTEGER && !symbol->bounds.count &&
                constant_value(program, symbol->scope, symbol->initial, &symbol->value);
        else if (symbol->previous && symbol_value(program, symbol->previous, &symbol->value))
            symbol->has_value = !__builtin_add_overflow(symbol->value, 1, &symbol->value);
        program->depth--;
    }
    *value = symbol->value;
    return symbol->has_value;
}

static bool power(int64_t base, int64_t exponent, int64_t *value)
{
    enum { LARGEST_EXPONENT = 63 };
    *value = 1;
    for (int64_t i = 0; i < exponent; i++)
        if (i == LARGEST_EXPONENT || __builtin_mul_overflow(*value, base, value))
            return false;
    return exponent >= 0;
}

static bool arithmetic(const char *operation, int64_t a, int64_t b, int64_t *value)
{
    if (string_equal(operation, "+"))
        return !__builtin_add_overflow(a, b, value);
    if (string_equal(operation, "-"))
        return !__builtin_sub_overflow(a, b, value);
    if (string_equal(operation, "*"))
        return !__builtin_mul_overflow(a, b, value);
    if (string_equal(operation, "**"))
        return power(a, b, value);
    if (word_is_among(operation, "min max"))
        *value = (a < b) == string_equal(operation, "min") ? a : b;
    else if (word_is_among(operation, "/ mod") && b > 0)
        *value = string_equal(operation, "/") ? a / b : a % b;
    else
        return false;
    return true;
}

static Type type_of_constant(FortranProgram *program, ScopingUnit *scope, const Expr *expr)
{
    while (expr->kind == EXPR_UNARY || expr->kind == EXPR_PARENTHESES || expr->kind == EXPR_COMPLEX)
        expr = expr->a;
    FortranSymbol *symbol =
        expr->kind == EXPR_NAME ? scope_lookup(program, scope, expr->text) : NULL;
    return symbol ? symbol_type(program, symbol) : literal_type(program, scope, expr);
}

static bool optional_value(FortranProgram *program, ScopingUnit *scope, const Expr *expr,
                           int64_t *value)
{
    *value = 0;
    return !expr || constant_value(program, scope, expr, value);
}

static bool kind_function(FortranProgram *program, ScopingUnit *scope, const char *name,
                          const ExprList *items, int64_t *value)
{
    int64_t digits, range;
    if (string_equal(name, "kind")) {
        Type type = type_of_constant(program, scope, items->items[0]);
        *value = type.base == BASE_CHARACTER ? 1 : type.kind;
        return *value > 0;
    }
    if (string_equal(name, "selected_int_kind") &&
        constant_value(program, scope, items->items[0], &range)) {
        *value = range <= 2 ? 1 : range <= 4 ? 2 : range <= 9 ? 4 : 8;
        return true;
    }
    if (string_equal(name, "selected_real_kind") &&
        optional_value(program, scope, item_of(items, 0, "p"), &digits) &&
        optional_value(program, scope, item_of(items, 1, "r"), &range)) {
        *value = digits <= 6 && range <= 37 ? 4 : digits <= 15 && range <= 307 ? 8 : 16;
        return true;
    }
    return false;
}

static bool element_value(FortranProgram *program, FortranSymbol *array, const ExprList *subscripts,
                          int64_t index, int64_t *value)
{
    const Expr *initial = array->initial;
    if (array->kind != SYMBOL_CONSTANT || !initial || initial->kind != EXPR_ARRAY ||
        subscripts->count != 1 || array->bounds.count != 1 ||
        array->bounds.items[0]->kind == EXPR_RANGE || index < 1 ||
        index > (int64_t)initial->items.count || symbol_type(program, array).base != BASE_INTEGER)
        return false;
    for (int64_t i = 0; i < index - 1; i++)
        if (initial->items.items[i]->kind != EXPR_INTEGER)
            return false;
    const Expr *element = initial->items.items[index - 1];
    return element->kind != EXPR_APPLY && constant_value(program, array->scope, element, value);
}

static bool function_value(FortranProgram *program, ScopingUnit *scope, const Expr *call,
                           int64_t *value)
{
    const ExprList *items = &call->items;
    if (call->a->kind != EXPR_NAME || !items->count)
        return false;
    const char *name = call->a->text;
    FortranSymbol *symbol = scope_lookup(program, scope, name);
    if (!symbol && word_is_among(name, "kind selected_int_kind selected_real_kind"))
        return kind_function(program, scope, name, items, value);
    if ((!symbol && !word_is_among(name, "int min max mod")) ||
        !constant_value(program, scope, items->items[0], value))
        return false;
    if (symbol)
        return element_value(program, symbol, items, *value, value);
    for (size_t i = 1; i < items->count && !string_equal(name, "int"); i++) {
        int64_t next;
        if (!constant_value(program, scope, items->items[i], &next) ||
            !arithmetic(name, *value, next, value))
            return false;
    }
    return true;
}

static bool evaluate(FortranProgram *program, ScopingUnit *scope, const Expr *expr, int64_t *value)
{
    int64_t a, b;
    switch (expr->kind) {
    case EXPR_INTEGER:
        errno = 0;
        *value = strtoll(expr->text, NULL, 10);
        return errno == 0 && is_digit(expr->text[0]);
    case EXPR_NAME: {
        FortranSymbol *symbol = scope_lookup(program, scope, expr->text);
        return symbol ? symbol_value(program, symbol, value) : library_constant(expr->text, value);
    }
    case EXPR_PARENTHESES:
        return constant_value(program, scope, expr->a, value);
    case EXPR_UNARY:
        return constant_value(program, scope, expr->a, &b) && arithmetic(expr->text, 0, b, value);
    case EXPR_BINARY:
        return constant_value(program, scope, expr->a, &a) &&
               constant_value(program, scope, expr->b, &b) && arithmetic(expr->text, a, b, value);
    case EXPR_APPLY:
        return function_value(program, scope, expr, value);
    default:
        return false;
    }
}

bool constant_value(FortranProgram *program, ScopingUnit *scope, const Expr *expr, int64_t *value)
{
    if (program->depth > DEEPEST_LOOKUP)
        return false;
    program->depth++;
    bool is_constant = evaluate(program, scope, expr, value);
    program->depth--;
    return is_constant;
}
