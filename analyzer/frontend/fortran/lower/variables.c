// Where variables live in the IR.
//
// An array's bounds are hidden variables named as the user would ask for them: `size(a,1)`. Module
// variables, saved ones, and those that a host shares with its internal procedures are globals.
#include "analyzer/frontend/fortran/lower/lowering.h"

// Where one variable or component is stored. Its data and its hidden bounds are all locals, all
// globals, or all fields of one record.
typedef struct {
    Lowering *lowering;
    FortranSymbol *symbol;
    const char *name;
    const IrExpr *record; // the address of the record, for a component
    bool is_global;
    bool is_set_up_here; // this procedure initialises it, each time that it runs
} VariablePlace;

bool has_descriptor(const FortranSymbol *symbol)
{
    return symbol_has(symbol, ATTRIBUTE_ALLOCATABLE | ATTRIBUTE_POINTER);
}

bool is_assumed_shape(const FortranSymbol *symbol)
{
    if (!symbol_has(symbol, ATTRIBUTE_DUMMY) || has_descriptor(symbol) || !symbol->bounds.count)
        return false;
    return symbol->bounds.items[0]->kind == EXPR_RANGE && !symbol->bounds.items[0]->b;
}

static ScopingUnit *procedure_around(ScopingUnit *scope)
{
    while (scope->kind == SCOPE_BLOCK)
        scope = scope->parent;
    return scope;
}

FortranSymbol *variable_named(Lowering *lowering, const FortranToken *name)
{
    FortranProgram *program = lowering->program;
    FortranSymbol *symbol = scope_lookup(program, lowering->scope, name->text);
    if (symbol)
        return symbol;
    ScopingUnit *owner = procedure_around(lowering->scope);
    if (owner->parent && scope_is_executable(owner->parent) &&
        body_mentions(owner->parent, name->text, false))
        owner = owner->parent;
    symbol = scope_declare(program, owner, name);
    symbol->attributes |= ATTRIBUTE_UNDECLARED;
    if (is_library_name(name->text) || scope_has_unseen_names(program, lowering->scope) ||
        symbol_type(program, symbol).base == BASE_UNKNOWN) {
        symbol->kind = SYMBOL_FOREIGN;
        symbol->module = "";
    }
    return symbol;
}

static bool is_saved(const FortranSymbol *symbol)
{
    if (symbol->scope->kind == SCOPE_PROGRAM || symbol_has(symbol, ATTRIBUTE_DUMMY))
        return false;
    return symbol_has(symbol, ATTRIBUTE_SAVED) || symbol->scope->declared->saves_all;
}

static VariablePlace place_of(Lowering *lowering, FortranSymbol *symbol)
{
    ScopingUnit *owner = procedure_around(symbol->scope);
    bool is_static = !scope_is_executable(owner) || symbol->common || is_saved(symbol) ||
                     symbol->kind == SYMBOL_CONSTANT;
    bool is_own = owner == lowering->job.procedure;
    return (VariablePlace){.lowering = lowering,
                           .symbol = symbol,
                           .name = spelling_of(lowering, symbol->token),
                           .is_global = is_static || !is_own ||
                                        table_get(&lowering->inner_names, symbol->name),
                           .is_set_up_here = is_own && !is_static};
}

static IrVariable *global(Lowering *lowering, const char *key, const char *name, const IrType *type,
                          bool *is_new)
{
    IrVariable *variable = table_get(&lowering->file->globals, key);
    *is_new = !variable;
    if (variable)
        return variable;
    variable = arena_new(lowering->arena, IrVariable, .name = name, .type = type, .key = key,
                         .storage = STORAGE_GLOBAL, .location = lowering->ir.location);
    table_put(&lowering->file->globals, key, variable);
    list_push(lowering->arena, &lowering->file->unit->globals, variable);
    return variable;
}

const IrExpr *unknown_global(Lowering *lowering, const char *name, const IrType *type)
{
    bool is_new;
    const char *key = string_format(lowering->arena, "fortran:?%s", name);
    return ir_address(lowering->arena, global(lowering, key, name, type, &is_new));
}

static void add_initialiser(Lowering *outer, FortranSymbol *symbol, IrVariable *variable)
{
    IrFunction *function = arena_new(outer->arena, IrFunction, .name = variable->name,
                                     .key = variable->key, .location = variable->location);
    Table empty = {.arena = outer->scratch};
    Lowering lowering = {.arena = outer->arena,
                         .scratch = outer->scratch,
                         .program = outer->program,
                         .file = outer->file,
                         .jobs = outer->jobs,
                         .scope = symbol->scope,
                         .ir = ir_begin(outer->arena, function),
                         .variables = empty,
                         .labels = empty};
    ExprValue initial = lower_expr(&lowering, symbol->initial);
    ir_store(&lowering.ir, ir_address(outer->arena, variable),
             converted(&lowering, &initial, symbol_type(outer->program, symbol)));
    ir_return(&lowering.ir, NULL);
    variable->initialiser = function;
    variable->is_defined = true;
}

static IrVariable *global_part(const VariablePlace *place, const char *name, const IrType *type,
                               Space space)
{
    Lowering *lowering = place->lowering;
    FortranSymbol *symbol = place->symbol;
    const char *key = symbol->common && name == place->name
                          ? string_format(lowering->arena, "fortran:/%s/%zu:%lld", symbol->common,
                                          symbol->common_place, (long long)type->size)
                          : string_format(lowering->arena, "%s/%s",
                                          scope_key(lowering->program, symbol->scope), name);
    bool is_new;
    IrVariable *variable = global(lowering, key, name, type, &is_new);
    if (!is_new)
        return variable;
    variable->location = location_of(lowering, symbol->token, symbol->token);
    variable->is_internal = scope_is_executable(procedure_around(symbol->scope)) && !symbol->common;
    variable->space = space;
    FortranSource *owner = &lowering->program->sources[symbol->scope->source];
    if (owner != lowering->file) { // only one unit may define it, or each would have a copy
        Lowering there = *lowering;
        VariablePlace place_there = *place;
        there.file = owner;
        place_there.lowering = &there;
        global_part(&place_there, name, type, space);
        return variable;
    }

    // A defined global starts as zeros in the IR. Fortran does not promise that, so only a variable
    // with an initial value is marked as defined.
    bool is_static = !variable->is_internal || is_saved(symbol);
    if (has_descriptor(symbol))
        variable->is_defined = is_static && !symbol->common;
    else if (symbol->initial && !symbol->bounds.count && is_static && type->kind != TYPE_RECORD)
        add_initialiser(lowering, symbol, variable);
    else
        variable->is_defined = is_static && !symbol->common && type->kind == TYPE_POINTER;
    return variable;
}

// The address of the IR variable or field that holds one part of the symbol: its data, or a bound.
static const IrExpr *part(const VariablePlace *place, const char *name, const IrType *type,
                          Space space)
{
    Lowering *lowering = place->lowering;
    if (place->record)
        return ir_field(lowering->arena, place->record, name, type);
    IrVariable *variable = place->is_global ? global_part(place, name, type, space)
                           : symbol_has(place->symbol, ATTRIBUTE_DUMMY)
                               ? table_get(&lowering->parameters, name)
                               : NULL;
    if (!variable) {
        variable = ir_add_variable(&lowering->ir, name, type, STORAGE_LOCAL);
        variable->location = location_of(lowering, place->symbol->token, place->symbol->token);
    }
    variable->space = space;
    return ir_address(lowering->arena, variable);
}

static const IrType *reference_type(Arena *arena, const IrType *target)
{
    return arena_new(arena, IrType, .kind = TYPE_POINTER, .size = 8, .is_reference = true,
                     .target = target);
}

// As `part`, for a part that a dummy argument gets by reference from its caller.
static const IrExpr *shared_part(const VariablePlace *place, const char *name, const IrType *type,
                                 Space space)
{
    Arena *arena = place->lowering->arena;
    if (!symbol_has(place->symbol, ATTRIBUTE_DUMMY))
        return part(place, name, type, space);
    return ir_load(arena, part(place, name, reference_type(arena, type), SPACE_HOST));
}

static const char *part_name(const VariablePlace *place, const char *inquiry, int dimension)
{
    Arena *arena = place->lowering->arena;
    return dimension < 0 ? string_format(arena, "%s(%s)", inquiry, place->name)
                         : string_format(arena, "%s(%s,%d)", inquiry, place->name, dimension + 1);
}

Space allocation_space(Lowering *lowering, const FortranSymbol *symbol)
{
    MemoryModel memory = memory_model_of(lowering->file->given->flags.memory);
    if (symbol->space != SPACE_UNKNOWN)
        return symbol->space;
    if (symbol->bounds.count && symbol->scope->declared->is_device_only)
        return SPACE_DEVICE;
    bool is_managed = has_descriptor(symbol) ? memory >= MEMORY_MANAGED
                                             : memory == MEMORY_UNIFIED && symbol->bounds.count;
    return is_managed ? SPACE_MANAGED : SPACE_HOST;
}

static void describe_dynamic(const VariablePlace *place, ExprValue *value,
                             DimensionBounds *dimensions)
{
    Lowering *lowering = place->lowering;
    Arena *arena = lowering->arena;
    const IrType *pointer = ir_pointer_to(arena, ir_type_of(lowering, value->type));
    Descriptor *descriptor = arena_array(lowering->scratch, Descriptor, 1);
    descriptor->data = shared_part(place, place->name, pointer, SPACE_HOST);
    descriptor->is_set =
        shared_part(place, part_name(place, "allocated", -1), &ir_int_type, SPACE_HOST);
    ArrayUsage array_usage = *program_array_usage(lowering->program, place->symbol->name);
    bool starts_at_one = array_usage.is_allocated && !array_usage.has_other_bounds &&
                         !symbol_has(place->symbol, ATTRIBUTE_DUMMY);
    for (int i = 0; i < value->rank; i++) {
        descriptor->lower[i] =
            shared_part(place, part_name(place, "lbound", i), &ir_long_type, SPACE_HOST);
        descriptor->extent[i] =
            shared_part(place, part_name(place, "size", i), &ir_long_type, SPACE_HOST);
        dimensions[i].lower =
            starts_at_one ? number(lowering, 1) : ir_load(arena, descriptor->lower[i]);
        dimensions[i].extent = ir_load(arena, descriptor->extent[i]);
    }
    value->descriptor = descriptor;
    value->address = ir_load(arena, descriptor->data);
    if (place->is_set_up_here && !symbol_has(place->symbol, ATTRIBUTE_DUMMY)) {
        ir_store(&lowering->ir, descriptor->data, ir_integer(arena, pointer, 0));
        ir_store(&lowering->ir, descriptor->is_set, number(lowering, 0));
    }
}

// Saves a bound such as the `n` of `real a(n)` on entry, since assigning to `n` does not change it.
static const IrExpr *fixed_bound(const VariablePlace *place, const IrExpr *bound, const char *name)
{
    const IrExpr *address = part(place, name, &ir_long_type, SPACE_HOST);
    if (place->is_set_up_here)
        ir_store(&place->lowering->ir, address, bound);
    return ir_load(place->lowering->arena, address);
}

// Returns the number of elements if it is constant, or else -1.
static int64_t describe_bounds(const VariablePlace *place, DimensionBounds *dimensions)
{
    Lowering *lowering = place->lowering;
    const FortranSymbol *symbol = place->symbol;
    bool may_vary = !place->record && scope_is_executable(procedure_around(symbol->scope)) &&
                    !symbol->common && !is_saved(symbol);
    int64_t count = 1;
    for (int i = 0; i < (int)symbol->bounds.count; i++) {
        const Expr *bound = symbol->bounds.items[i];
        const Expr *lower = bound->kind == EXPR_RANGE ? bound->a : NULL;
        const Expr *upper = bound->kind == EXPR_RANGE ? bound->b : bound;
        int64_t first = 1, last = 0;
        bool is_lower_constant =
            !lower || constant_value(lowering->program, symbol->scope, lower, &first);
        bool is_constant = is_lower_constant && upper &&
                           constant_value(lowering->program, symbol->scope, upper, &last);
        if (!is_constant || count < 0 || __builtin_sub_overflow(last, first, &last) || last < 0 ||
            __builtin_add_overflow(last, 1, &last) || __builtin_mul_overflow(count, last, &count))
            count = -1;

        DimensionBounds *dimension = &dimensions[i];
        dimension->lower = lower ? lower_integer(lowering, lower) : number(lowering, 1);
        if (may_vary && !is_lower_constant)
            dimension->lower = fixed_bound(place, dimension->lower, part_name(place, "lbound", i));

        // Old code ends a dummy's bounds with 1 where new code writes `*`.
        bool is_assumed_size = upper && symbol_has(symbol, ATTRIBUTE_DUMMY) &&
                               i + 1 == (int)symbol->bounds.count &&
                               (upper->kind == EXPR_STAR || string_equal(upper->text, "1"));
        const char *name = part_name(place, "size", i);
        if (is_assumed_shape(symbol)) {
            dimension->extent =
                ir_load(lowering->arena, part(place, name, &ir_long_type, SPACE_HOST));
        } else if (!upper || is_assumed_size) {
            dimension->extent = unknown_number(lowering);
        } else {
            dimension->extent =
                extent_between(lowering, dimension->lower, lower_integer(lowering, upper));
            if (may_vary && !is_constant)
                dimension->extent = fixed_bound(place, dimension->extent, name);
        }
    }
    return count;
}

static void describe_array(const VariablePlace *place, ExprValue *value,
                           DimensionBounds *dimensions)
{
    Lowering *lowering = place->lowering;
    Arena *arena = lowering->arena;
    const FortranSymbol *symbol = place->symbol;
    int64_t count = describe_bounds(place, dimensions), bytes;
    const IrType *element = ir_type_of(lowering, value->type);
    const IrType *pointer = ir_pointer_to(arena, element);
    const IrExpr *size = element_size(lowering, value->type);
    if (count < 0 || size->kind != IR_INTEGER ||
        __builtin_mul_overflow(count, size->integer, &bytes))
        bytes = 0;
    Space space = allocation_space(lowering, symbol);

    bool is_automatic = !bytes && !place->record && !symbol->common && !is_saved(symbol) &&
                        symbol->kind == SYMBOL_VARIABLE &&
                        scope_is_executable(procedure_around(symbol->scope));
    if (symbol_has(symbol, ATTRIBUTE_DUMMY) || is_automatic) {
        const IrExpr *address = part(place, place->name, pointer, SPACE_HOST);
        value->address = ir_load(arena, address);
        if (place->is_set_up_here && !symbol_has(symbol, ATTRIBUTE_DUMMY))
            ir_emit(&lowering->ir,
                    (IrInstruction){.kind = IR_ALLOCATE,
                                    .location = location_of(lowering, symbol->token, symbol->token),
                                    .address = address,
                                    .size = byte_size(lowering, value),
                                    .type = element,
                                    .space = space,
                                    .text = place->name});
        return;
    }
    const IrType *array =
        arena_new(arena, IrType, .kind = TYPE_ARRAY, .size = bytes, .target = element);
    const IrExpr *address = part(place, place->name, array, space);
    value->address = ir_unary(arena, IR_CAST, pointer, address);
    if (place->is_set_up_here)
        ir_emit(&lowering->ir, (IrInstruction){.kind = IR_DECLARE, .address = address});
}

static void describe_scalar(const VariablePlace *place, ExprValue *value)
{
    Lowering *lowering = place->lowering;
    const FortranSymbol *symbol = place->symbol;
    const IrType *type = ir_type_of(lowering, value->type);
    if (symbol_has(symbol, ATTRIBUTE_VALUE)) {
        value->address = part(place, place->name, type, SPACE_HOST);
        return;
    }
    value->address = shared_part(place, place->name, type, allocation_space(lowering, symbol));
    if (!place->is_set_up_here || symbol_has(symbol, ATTRIBUTE_DUMMY | ATTRIBUTE_UNDECLARED))
        return;
    ir_emit(&lowering->ir, (IrInstruction){.kind = IR_DECLARE, .address = value->address});
    if (value->type.base == BASE_DERIVED) // its components may have defaults
        havoc_contents(lowering, value);
}

static void set_initial_value(const VariablePlace *place, const ExprValue *value)
{
    Lowering *lowering = place->lowering;
    const FortranSymbol *symbol = place->symbol;
    if (!place->is_set_up_here || value->descriptor || !symbol_has(symbol, ATTRIBUTE_SAVED))
        return;
    if (symbol->initial && value->rank == 0 && value->type.base != BASE_DERIVED) {
        ExprValue initial = lower_expr(lowering, symbol->initial);
        ir_store(&lowering->ir, value->address, converted(lowering, &initial, value->type));
    } else if (symbol->initial || symbol_has(symbol, ATTRIBUTE_HAS_DATA)) {
        ir_havoc(&lowering->ir, value->address, GAP_VALUE, MAY_WRITE, place->name);
    }
}

static ExprValue describe(const VariablePlace *place)
{
    Lowering *lowering = place->lowering;
    FortranSymbol *symbol = place->symbol;
    if (symbol_has(symbol, ATTRIBUTE_OPAQUE) || lowering->program->depth > DEEPEST_LOOKUP)
        return unknown_value();
    ExprValue value = {.type = symbol_type(lowering->program, symbol),
                       .rank = (int)symbol->bounds.count,
                       .symbol = symbol,
                       .space = symbol->space};
    DimensionBounds *dimensions =
        arena_array(lowering->scratch, DimensionBounds, symbol->bounds.count);
    value.dimensions = dimensions;

    // The names in the bounds are looked up in the scope that declares the array.
    Lowering outer = *lowering;
    lowering->scope = symbol->scope;
    lowering->aliases.count = lowering->regions.count = 0;
    lowering->program->depth += DEEPEST_LOOKUP / 16;
    if (has_descriptor(symbol))
        describe_dynamic(place, &value, dimensions);
    else if (value.rank)
        describe_array(place, &value, dimensions);
    else
        describe_scalar(place, &value);
    value.storage = value.address;
    set_initial_value(place, &value);
    lowering->program->depth -= DEEPEST_LOOKUP / 16;
    lowering->scope = outer.scope;
    lowering->aliases.count = outer.aliases.count;
    lowering->regions.count = outer.regions.count;
    return value;
}

ExprValue variable_value(Lowering *lowering, FortranSymbol *symbol)
{
    ExprValue *value = table_find(&lowering->variables, &symbol, sizeof symbol);
    if (value)
        return *value;
    value = arena_new(lowering->scratch, ExprValue, .rank = UNKNOWN_RANK);
    table_insert(&lowering->variables, &symbol, sizeof symbol, value);
    if (symbol->kind == SYMBOL_FOREIGN) {
        value->storage = value->address = unknown_global(lowering, symbol->name, &ir_unknown_type);
    } else if (symbol->kind == SYMBOL_VARIABLE || symbol->kind == SYMBOL_CONSTANT) {
        VariablePlace place = place_of(lowering, symbol);
        *value = describe(&place);
    }
    return *value;
}

void stop_following_variable(Lowering *lowering, FortranSymbol *symbol)
{
    ExprValue *value = table_find(&lowering->variables, &symbol, sizeof symbol);
    *value = (ExprValue){.rank = UNKNOWN_RANK, .storage = value->storage};
}

ExprValue component_value(Lowering *lowering, const ExprValue *record, FortranSymbol *component)
{
    const char *name = spelling_of(lowering, component->token);
    VariablePlace place = {lowering, component, name, .record = record->address};
    ExprValue value = describe(&place);
    if (value.space == SPACE_UNKNOWN && !value.descriptor)
        value.space = record->space;
    return value;
}

static void add_parameter(const VariablePlace *place, const char *name, const IrType *type)
{
    Lowering *lowering = place->lowering;
    IrVariable *parameter = ir_add_variable(&lowering->ir, name, type, STORAGE_PARAMETER);
    parameter->location = location_of(lowering, place->symbol->token, place->symbol->token);
    table_put(&lowering->parameters, name, parameter);
    if (place->is_global)
        ir_store(&lowering->ir, part(place, name, type, SPACE_HOST),
                 ir_load(lowering->arena, ir_address(lowering->arena, parameter)));
}

static void add_hidden_parameters(const VariablePlace *place)
{
    Arena *arena = place->lowering->arena;
    const IrType *bound = reference_type(arena, &ir_long_type);
    if (has_descriptor(place->symbol))
        add_parameter(place, part_name(place, "allocated", -1),
                      reference_type(arena, &ir_int_type));
    for (int i = 0; i < (int)place->symbol->bounds.count; i++) {
        if (has_descriptor(place->symbol)) {
            add_parameter(place, part_name(place, "lbound", i), bound);
            add_parameter(place, part_name(place, "size", i), bound);
        } else if (is_assumed_shape(place->symbol)) {
            add_parameter(place, part_name(place, "size", i), &ir_long_type);
        }
    }
}

void add_parameters(Lowering *lowering)
{
    Arena *arena = lowering->arena;
    const FortranSymbolList *dummies = &lowering->job.procedure->declared->dummies;
    list_each (FortranSymbol *const, dummy, dummies) {
        if (!*dummy)
            continue;
        VariablePlace place = place_of(lowering, *dummy);
        const IrType *type = ir_type_of(lowering, symbol_type(lowering->program, *dummy));
        if (has_descriptor(*dummy))
            type = ir_pointer_to(arena, type);
        if ((*dummy)->bounds.count && !has_descriptor(*dummy))
            type = ir_pointer_to(arena, type);
        else if (!symbol_has(*dummy, ATTRIBUTE_VALUE))
            type = reference_type(arena, type);
        add_parameter(&place, place.name, type);
    }
    list_each (FortranSymbol *const, dummy, dummies) {
        if (*dummy) {
            VariablePlace place = place_of(lowering, *dummy);
            add_hidden_parameters(&place);
        }
    }
}

void enter_scope(Lowering *lowering, ScopingUnit *scope)
{
    lowering->scope = scope;
    if (!table_add(&lowering->variables, &scope, sizeof scope))
        return;
    if (scope->kind == SCOPE_BLOCK)
        enter_scope(lowering, scope->parent);
    lowering->scope = scope;
    const FortranSymbolList *symbols = &scope_declarations(lowering->program, scope)->in_order;
    for (size_t i = 0; i < symbols->count; i++) {
        FortranSymbol *symbol = symbols->items[i];
        if (symbol->kind == SYMBOL_VARIABLE && place_of(lowering, symbol).is_set_up_here)
            variable_value(lowering, symbol);
    }
}
