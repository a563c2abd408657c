#include "analyzer/engine/eval/eval.h"
#include "common/text.h"

#include <string.h>

static const Poly *size_of(Engine *engine, const IrType *type)
{
    return type->size ? poly_constant(engine->algebra, type->size) : NULL;
}

static Region *create_variable(Engine *engine, const IrVariable *variable)
{
    bool is_named = variable->storage != STORAGE_TEMPORARY;
    return region_create(engine, (Region){.kind = REGION_VARIABLE,
                                          .space = variable->space,
                                          .name = is_named ? variable->name : NULL,
                                          .location = variable->location,
                                          .bytes = size_of(engine, variable->type),
                                          .element = type_element(variable->type),
                                          .variable = variable});
}

static Region *global_region(Engine *engine, const IrVariable *variable)
{
    const Global *global = program_global(engine->program, variable);
    Region *region = table_find(&engine->globals, &global, sizeof global);
    if (!region) {
        region = create_variable(engine, global ? global->ir : variable);
        region->birth = 0;
        table_insert(&engine->globals, &global, sizeof global, region);
        if (global && global->is_constant)
            return region;
        list_push(engine->arena, &engine->mutable_globals, region);
        for (const ChangedFields *change = engine->changed_globals; change && !region->gap;
             change = change->older)
            region->gap = names_contain(change->names, variable->key) ? change->gap : NULL;
    }
    return region;
}

Region *variable_region(Engine *engine, Frame *frame, const IrVariable *variable)
{
    if (variable->storage == STORAGE_GLOBAL)
        return global_region(engine, variable);
    if (variable->index >= frame->function->ir->variables.count)
        return create_variable(engine, variable);
    Region **local = &frame->locals[variable->index];
    if (!*local) {
        *local = create_variable(engine, variable);
        (*local)->frame = frame;
    }
    return *local;
}

// Gives a pointer what its static type says of the memory behind it.
static Value view_as(Engine *engine, Value pointer, const IrType *type)
{
    if (pointer.kind != VALUE_POINTER || type->kind != TYPE_POINTER || !type->target)
        return pointer;
    const IrType *target = type->target;
    if (target->kind != TYPE_VOID)
        pointer.type = type_element(target);
    if (pointer.region->kind == REGION_HEAP && pointer.region->element == DATA_UNKNOWN)
        pointer.region->element = pointer.type;
    if (target->kind != TYPE_ARRAY || pointer.shape)
        return pointer;

    // A pointer to rows, as the name of `float a[M][K]` decays to, or to the whole array.
    const IrType *levels[8];
    size_t count = 0;
    for (; target->kind == TYPE_ARRAY && count < LENGTH(levels); target = target->target)
        levels[count++] = target;
    bool is_whole = poly_is(pointer.region->bytes, type->target->size);
    if (!target->size || !type->target->size || (is_whole && count == 1))
        return pointer;
    Shape *shape =
        arena_new(engine->arena, Shape, .start = pointer.poly, .element_size = target->size);
    while (count-- > 0)
        list_push(
            engine->arena, &shape->extents,
            poly_quotient(size_of(engine, levels[count]), size_of(engine, levels[count]->target)));
    if (!is_whole)
        list_push(engine->arena, &shape->extents, NULL);
    pointer.shape = shape;
    return pointer;
}

static Value evaluate_constant(Engine *engine, const IrExpr *constant)
{
    // Flags such as CUBLAS_OP_C, and values below 2, stay constants: they are not sizes that may
    // change.
    int64_t flag;
    if (!engine->constants_are_symbols || !constant->name || constant->integer < 2 ||
        constant_named(constant->name, &flag)) {
        Value value = value_constant(engine, constant->integer);
        value.type = constant->type->data;
        return value;
    }
    Symbol *symbol = table_get(&engine->constants, constant->name);
    if (!symbol) {
        symbol = symbol_create(engine->algebra, SYMBOL_PARAMETER, constant->name);
        table_put(&engine->constants, constant->name, symbol);
    }
    return value_integer(engine, symbol->poly);
}

// A dereference implies that the pointer is not null: after `n = p ? p->n : 0`, `p->x` decides n.
static void assume_not_null(State *state, Value address)
{
    const Region *root = address.kind == VALUE_POINTER ? region_root(address.region) : NULL;
    if (!root || root->kind != REGION_UNKNOWN || !root->is_tested)
        return;
    Test is_set = {NOT_ZERO, root->address};
    if (!facts_contain(state->facts, is_set))
        state->facts = facts_assume(state->facts, is_set);
}

static Value evaluate_load(Point at, const IrExpr *load)
{
    State *state = at.state;
    Value address = offload_redirect(state, evaluate(at, load->a));
    assume_not_null(state, address);
    Value value = memory_load(state, address, load->type);
    if (load->type->kind == TYPE_POINTER)
        return view_as(state->engine, value, load->type);
    if (address.kind != VALUE_POINTER || load->a->kind == IR_ADDRESS)
        return value;
    if (load->type->kind != TYPE_REAL && load->type->kind != TYPE_INTEGER)
        return value;
    offload_note_read(state, address, at.location);
    order_note_host_access(state, address, poly_constant(state->engine->algebra, load->type->size),
                           false);
    value.expr = expr_read(state->engine, address, load->type, value);
    return reading_begin(state, address, load->type, value, at.location);
}

static bool has_field(const Region *record, const char *name)
{
    list_each (Region *const, field, &record->fields)
        if (string_equal((*field)->field, name))
            return true;
    return false;
}

// An address before the start of a field, as `container_of` makes, is that of a record around it:
// the nearest that is known to have the wanted field.
static Value enclosing_record(Value pointer, const char *field)
{
    int64_t offset;
    if (!pointer.region->field_size || !poly_is_constant(pointer.poly, &offset) || offset >= 0)
        return pointer;
    const Region *part = pointer.region;
    while (part->kind == REGION_FIELD && !has_field(part->parent, field))
        part = part->parent;
    part = part->kind == REGION_FIELD ? part : pointer.region;
    return (Value){.kind = VALUE_POINTER, .region = part->parent, .poly = part->offset};
}

static Value evaluate_field(Point at, const IrExpr *field)
{
    Engine *engine = at.state->engine;
    Value record = evaluate(at, field->a);
    if (record.kind != VALUE_POINTER || !field->name ||
        table_get(&engine->ambiguous_fields, field->name))
        return value_fresh(engine, field->type, SYMBOL_OPAQUE, NULL);
    record = enclosing_record(record, field->name);
    Region *region = region_field(engine, record.region, record.poly, field->name);
    const IrType *type = field->type->target;
    // Only an array's size is a bound: a pointer to a first field may well run over its neighbours,
    // and an array of one is how old code ends a record of variable length.
    if (type && type->kind == TYPE_ARRAY && type->size > type->target->size) {
        region->bytes = size_of(engine, type);
        region->element = type_element(type);
    }
    if (type && (type->kind == TYPE_REAL || type->kind == TYPE_INTEGER))
        region->scalar_size = type->size;
    if (type && type->kind != TYPE_ARRAY)
        region->field_size = type->size;
    return view_as(engine, value_start_of(engine, region), field->type);
}

// Whether the object is one of many that a running loop makes, or may have the address of a key
// that has been freed.
static bool has_unclear_address(const Engine *engine, const Region *root)
{
    const Nest *outermost = engine->trace->nest;
    while (outermost && outermost->outer)
        outermost = outermost->outer;
    return root->kind == REGION_UNKNOWN || root->prototype || root->is_prototype ||
           (outermost && root->birth > outermost->start) ||
           (engine->first_freed_key && root->birth > engine->first_freed_key);
}

// A map may have pointers for keys. One into a known object, or to a record that is its field, gets
// a number of its own.
static const Poly *index_of(Engine *engine, Value position)
{
    int64_t offset;
    if (position.kind != VALUE_POINTER || !poly_is_constant(position.poly, &offset))
        return value_poly(engine, position);
    Region *region = position.region, *root = region_root(region);
    if (has_unclear_address(engine, root) || offset < 0 || offset >= INT32_MAX ||
        (region != root &&
         (region->parent != root || region->offset->kinds || !region->fields.count)))
        return value_poly(engine, position);
    root->is_key = true;
    return poly_constant(engine->algebra, ((int64_t)region->id + 1) * INT32_MAX + offset);
}

static Value evaluate_index(Point at, const IrExpr *index)
{
    Engine *engine = at.state->engine;
    Value base = view_as(engine, evaluate(at, index->a), index->a->type);
    Value position = evaluate(at, index->b);
    if (base.kind == VALUE_UNDEFINED || value_is_null(base))
        return base;
    if (base.kind != VALUE_POINTER)
        return value_fresh(engine, index->type, SYMBOL_OPAQUE, NULL);
    const Poly *bytes = poly_multiply(index_of(engine, position), evaluate_integer(at, index->c));
    base.poly = value_integer(engine, poly_add(base.poly, bytes)).poly;
    base.narrowing = position.narrowing ? position.narrowing : base.narrowing;
    return base;
}

static Value evaluate_shaped(Point at, const IrExpr *shaped)
{
    Engine *engine = at.state->engine;
    Value pointer = evaluate(at, shaped->a);
    if (pointer.kind != VALUE_POINTER || shaped->type->kind != TYPE_POINTER)
        return pointer;
    Shape *shape = arena_new(engine->arena, Shape, .start = pointer.poly,
                             .element_size = shaped->type->target->size, .space = shaped->space);
    list_each (const IrExpr *const, extent, shaped->extents) {
        const Poly *poly = (*extent)->kind == IR_UNKNOWN ? NULL : evaluate_integer(at, *extent);
        list_push(engine->arena, &shape->extents, poly);
    }
    if (shape->space == SPACE_UNKNOWN && pointer.shape)
        shape->space = pointer.shape->space;
    // An assumed-size dummy says less of the array than its caller's declaration does.
    const Shape *outer = pointer.shape;
    if (outer && shape->extents.count && !shape->extents.items[shape->extents.count - 1] &&
        outer->extents.items[outer->extents.count - 1]) {
        Space space = shape->space;
        *shape = *outer;
        shape->space = space;
    }
    pointer.shape = shape;
    return view_as(engine, pointer, shaped->type);
}

static Value evaluate_address(Point at, const IrExpr *address)
{
    Engine *engine = at.state->engine;
    const Function *function = at.frame->function;
    Region *region = variable_region(engine, at.frame, address->variable);
    Value pointer = value_start_of(engine, region);
    pointer.is_shadow = address->variable->storage == STORAGE_GLOBAL &&
                        region->space == SPACE_DEVICE && !function->unit->names_device_memory &&
                        !function->ir->is_device_only && function->ir->key &&
                        !at.state->device_depth;
    return view_as(engine, pointer, address->type);
}

static Value evaluate_cast(Point at, const IrExpr *cast)
{
    Value value = apply_cast(at, cast, evaluate(at, cast->a));
    const Region *member = value.region;
    if (value.kind == VALUE_POINTER && cast->name && member->kind == REGION_FIELD &&
        poly_is(value.poly, 0) && member->field_size == cast->integer &&
        string_equal(member->field, cast->name))
        value = value_pointer(at.state->engine, member->parent, member->offset);
    return view_as(at.state->engine, value, cast->type);
}

static Value evaluate_comparison(Point at, const IrExpr *comparison)
{
    Test test = evaluate_test(at, comparison);
    Value truth = truth_value(at.state, test);
    truth.varies = test.poly->kinds & SYMBOL_COUNTER;
    return truth;
}

static Value evaluate_catches(State *state, const char *handled)
{
    const char *types = state->exception.types;
    if (!types || !*types)
        return value_integer(state->engine, NULL);
    size_t length = strlen(handled);
    for (const char *end; (end = strchr(types, ';')); types = end + 1)
        if ((size_t)(end - types) == length && string_starts_with(types, handled))
            return value_constant(state->engine, 1);
    return value_constant(state->engine, 0);
}

static Value evaluate_by_kind(Point at, const IrExpr *expression)
{
    Engine *engine = at.state->engine;
    const IrType *type = expression->type;
    switch (expression->kind) {
    case IR_UNKNOWN:
        return value_fresh(engine, type, SYMBOL_OPAQUE, NULL);
    case IR_STRING:
        return expression->name ? text_of_literal(engine, expression->name)
                                : value_fresh(engine, type, SYMBOL_OPAQUE, NULL);
    case IR_TEXT:
        return text_of_value(engine, evaluate(at, expression->a));
    case IR_JOIN: {
        Value head = evaluate(at, expression->a);
        return text_join(engine, head, evaluate(at, expression->b));
    }
    case IR_CATCHES:
        return evaluate_catches(at.state, expression->name);
    case IR_INTEGER:
        return evaluate_constant(engine, expression);
    case IR_REAL:
        return (Value){.kind = VALUE_REAL,
                       .type = type->data,
                       .real = expression->real,
                       .imaginary = expression->imaginary};
    case IR_ADDRESS:
        return evaluate_address(at, expression);
    case IR_FUNCTION:
        return (Value){.kind = VALUE_FUNCTION, .function = expression};
    case IR_LOAD:
        return evaluate_load(at, expression);
    case IR_FIELD:
        return evaluate_field(at, expression);
    case IR_INDEX:
        return evaluate_index(at, expression);
    case IR_CAST:
        return evaluate_cast(at, expression);
    case IR_SHAPED:
        return evaluate_shaped(at, expression);
    case IR_DEVICE_ADDRESS:
        return offload_device_address(at.state, evaluate(at, expression->a));
    case IR_IS_CONSTANT:
        return value_constant(engine, poly_is_constant(evaluate_integer(at, expression->a), NULL));
    case IR_NOT:
    case IR_EQUAL:
    case IR_NOT_EQUAL:
    case IR_LESS:
    case IR_LESS_EQUAL:
    case IR_GREATER:
    case IR_GREATER_EQUAL:
        return evaluate_comparison(at, expression);
    default: {
        Value a = evaluate(at, expression->a);
        Value b = expression->b ? evaluate(at, expression->b) : a;
        Value result = apply_operator(at, expression, a, b);
        result.expr = expr_operator(at.state, expression, (Value[]){a, b}, result);
        return result;
    }
    }
}

Value evaluate(Point at, const IrExpr *expression)
{
    Value value = evaluate_by_kind(at, expression);
    if (value.expr)
        trace_define(at.state->engine, value);
    return value;
}

const Poly *evaluate_integer(Point at, const IrExpr *expression)
{
    return value_poly(at.state->engine, evaluate(at, expression));
}
