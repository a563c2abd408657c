#include "analyzer/engine/engine.h"
#include "analyzer/engine/state/layout.h"
#include "analyzer/engine/state/memory.h"
#include "common/text.h"

enum { MAX_CELLS = 100 };

static bool is_known(Fill fill)
{
    return fill == FILL_UNDEFINED || fill == FILL_ZERO;
}

bool memory_holds_values(const State *state, const Region *region)
{
    if (state_object(state, region).cells || region->fields.count)
        return true;
    // An inherited value may come from a copy of the record.
    return region->kind == REGION_FIELD;
}

void memory_fill(State *state, Region *region, Fill fill)
{
    Object object = state_object(state, region);
    object.fill = fill;
    object.epoch = ++state->engine->clock;
    object.cells = NULL;
    state_put(state, region, object);
    list_each (Region *const, field, &region->fields)
        state_remove(state, *field);
}

// Replaces all but the fields with unknown values.
static void blur_cells(State *state, Region *region)
{
    Object object = state_object(state, region);
    const Cell *cells = object.cells;
    if (!cells && object.fill == FILL_OPAQUE)
        return;
    object.fill = FILL_OPAQUE;
    object.epoch = ++state->engine->clock;
    object.cells = NULL;
    state_put(state, region, object);
    for (; cells; cells = cells->older)
        if (cells->value.kind == VALUE_POINTER)
            memory_forget(state, cells->value);
}

void memory_blur(State *state, Region *region)
{
    blur_cells(state, region);
    list_each (Region *const, field, &region->fields)
        state_remove(state, *field);
}

// A store to `a[i].x` may be one to any `a[j].x`, and a store to a part changes the whole.
static void disturb_records(State *state, Region *field)
{
    for (; field->kind == REGION_FIELD; field = field->parent) {
        Region *parent = field->parent;
        Object object = state_object(state, parent);
        bool is_indexed = !poly_is_constant(field->offset, NULL);
        if (parent->kind == REGION_HEAP && !object.writes)
            layout_forget(state, parent);
        if ((object.cells && object.cells->value.kind != VALUE_COPY) ||
            (is_indexed && (object.cells || is_known(object.fill) || parent->kind == REGION_FIELD)))
            blur_cells(state, parent);
        if (!is_indexed)
            continue;
        list_each (Region *const, sibling, &parent->fields)
            if (*sibling != field && (*sibling)->field == field->field &&
                !poly_is_constant(poly_subtract((*sibling)->offset, field->offset), NULL))
                state_remove(state, *sibling);
    }
}

// A pointer that came from elsewhere may lead to a record of ours that somebody else has seen.
static void disturb_namesakes(State *state, Region *field)
{
    if (field->kind != REGION_FIELD)
        return;
    const Region *root = region_root(field);
    Region *twin = root->kind == REGION_UNKNOWN ? NULL : field_twin(field);
    if (twin)
        memory_fill(state, twin, FILL_OPAQUE);
    if (root->kind != REGION_UNKNOWN || root->address->kinds == SYMBOL_PARAMETER)
        return;
    const RegionList *namesakes = table_get(&state->engine->fields_by_name, field->field);
    list_each (Region *const, other, namesakes) {
        const Region *owner = region_root(*other);
        if (owner->has_escaped && memory_find(state->memory, owner))
            memory_fill(state, *other, FILL_OPAQUE);
    }
}

static bool is_outside(const Poly *offset, const Cell *cell)
{
    int64_t inside, bytes;
    return poly_is_constant(poly_subtract(offset, cell->offset), &inside) &&
           (inside < 0 || (poly_is_constant(cell->bytes, &bytes) && inside >= bytes));
}

// The cells, less one that the new cell replaces.
static const Cell *without(Arena *arena, const Cell *cells, const Cell *newer)
{
    if (!cells ||
        (cells->offset == newer->offset && cells->bytes == newer->bytes && !cells->counter))
        return cells ? cells->older : NULL;
    Cell kept = *cells;
    kept.older = without(arena, cells->older, newer);
    return kept.older == cells->older ? cells : arena_copy(arena, &kept, sizeof kept);
}

static void add_cell(State *state, Region *region, Cell cell)
{
    size_t count = 0;
    for (const Cell *old = state_object(state, region).cells; old; old = old->older)
        count++;
    if (count >= MAX_CELLS)
        blur_cells(state, region);
    // Fields have no offsets, so a single value that is stored among records may land in any.
    list_each (Region *const, field, &region->fields)
        if (cell.value.kind != VALUE_COPY || !is_outside((*field)->offset, &cell))
            state_remove(state, *field);
    Object object = state_object(state, region);
    cell.older = without(state->engine->arena, object.cells, &cell);
    object.cells = arena_copy(state->engine->arena, &cell, sizeof cell);
    state_put(state, region, object);
}

static const char *holder_name(Engine *engine, Value address)
{
    const Region *holder = address.region;
    const char *name = region_name(engine, holder);
    int64_t offset, bytes;
    if (!name || (holder->kind != REGION_HEAP &&
                  !(poly_is_constant(holder->bytes, &bytes) && bytes > (int64_t)sizeof(void *))))
        return name;
    return poly_is_constant(address.poly, &offset)
               ? string_format(engine->arena, "%s[%zu]", name, (size_t)offset / sizeof(void *))
               : string_format(engine->arena, "%s[i]", name);
}

static void name_symbol(Engine *engine, Symbol *symbol, const Region *holder)
{
    if (!symbol || symbol->name)
        return;
    symbol->name = region_name(engine, holder);
    if (symbol->name && symbol->kind == SYMBOL_SELECT) {
        name_symbol(engine, poly_as_symbol(symbol->a), holder);
        name_symbol(engine, poly_as_symbol(symbol->b), holder);
    }
}

// Messages call a symbol or an allocation after the first variable that holds it.
static void lend_name(State *state, Value address, Value value)
{
    Engine *engine = state->engine;
    Region *holder = address.region;
    if (value.kind == VALUE_INTEGER)
        name_symbol(engine, poly_as_symbol(value.poly), holder);
    Region *region = value.kind == VALUE_POINTER && !value.region->parent ? value.region : NULL;
    if (!region || (region->name && !region->named_after))
        return;
    // An allocator's own variable gives way to its caller's.
    const Region *owner = region->named_after ? region_root(region->named_after) : NULL;
    const IrVariable *variable = region_root(holder)->variable;
    bool is_outlived = owner && owner->variable &&
                       (owner->birth > region_root(holder)->birth ||
                        (owner->birth && !memory_find(state->memory, owner))) &&
                       !(variable && variable->storage == STORAGE_PARAMETER);
    const char *name = !owner || is_outlived ? holder_name(engine, address) : NULL;
    if (name) {
        region->name = name;
        region->named_after = holder;
    }
}

void memory_store(State *state, Value address, Value value, int64_t bytes)
{
    Engine *engine = state->engine;
    if (address.kind != VALUE_POINTER) {
        memory_forget(state, value);
        return;
    }
    Region *region = address.region, *root = region_root(region);
    lend_name(state, address, value);
    if (value.kind == VALUE_POINTER && (root->kind == REGION_UNKNOWN || root->birth == 0))
        value.region->has_escaped = true;
    disturb_records(state, region);
    disturb_namesakes(state, region);
    bool is_number =
        value.kind != VALUE_POINTER && value.kind != VALUE_COPY && value.kind != VALUE_FUNCTION;
    if (is_number && !poly_is_constant(address.poly, NULL))
        blur_cells(state, region);
    else
        add_cell(state, region,
                 (Cell){.offset = address.poly,
                        .bytes = poly_constant(engine->algebra, bytes ? bytes : 1),
                        .value = value});
}

void memory_copy(State *state, Value to, Value from, const Poly *bytes)
{
    if (to.kind != VALUE_POINTER) {
        memory_forget_beyond(state, from);
        return;
    }
    disturb_records(state, to.region);
    Cell cell = {.offset = to.poly, .bytes = bytes};
    if (from.kind == VALUE_POINTER && memory_holds_values(state, from.region)) {
        cell.value = memory_load(state, from, &(IrType){.kind = TYPE_RECORD});
        add_cell(state, to.region, cell);
    } else {
        memory_blur(state, to.region);
    }
}

// One walk over all that is reachable. `visit` marks the regions that it has seen.
typedef struct {
    State *state;
    uint32_t visit;
} Forgetting;

static void forget_value(Forgetting *walk, Value value);

// Returns whether any field has an object.
static bool forget_held(Forgetting *walk, const Memory *memory, Region *region)
{
    const Object *object = memory_find(memory, region);
    bool has_fields = false;
    for (const Cell *cell = object ? object->cells : NULL; cell; cell = cell->older)
        forget_value(walk, cell->value);
    list_each (Region *const, pointee, &region->pointees)
        forget_value(walk, (Value){.kind = VALUE_POINTER, .region = *pointee});
    list_each (Region *const, field, &region->fields)
        has_fields |= forget_held(walk, memory, *field) || memory_find(memory, *field);
    return has_fields;
}

// A field may hold what was copied into its record.
static void forget_inherited(Forgetting *walk, const Memory *memory, Region *field)
{
    Value source;
    if (memory_find_source(walk->state, memory, field, &source)) {
        forget_value(walk, source);
        return;
    }
    for (Region *part = field; part->kind == REGION_FIELD; part = part->parent) {
        const Object *record = memory_find(memory, part->parent);
        for (const Cell *cell = record ? record->cells : NULL; cell; cell = cell->older)
            forget_value(walk, cell->value);
    }
}

// Leaving such an object as it is keeps paths alike, and loops from running again.
static bool is_forgotten(const Object *object, const Region *region)
{
    return object && object->fill == FILL_AMBIENT && !object->cells &&
           region->last_read < object->epoch && object->may_be_mapped && !object->mapping &&
           !object->transfer && !object->unfetched && object->writes && !object->writes->contents &&
           !object->writes->older;
}

static bool is_first_visit(Forgetting *walk, Value value)
{
    if (value.kind == VALUE_COPY) {
        const uintptr_t key[] = {walk->visit, (uintptr_t)value.memory, (uintptr_t)value.region};
        Table *visited = &walk->state->engine->visited_copies;
        bool is_first = !table_find(visited, key, sizeof key);
        table_insert(visited, key, sizeof key, value.region);
        return is_first;
    }
    bool is_first = value.region->visit != walk->visit;
    value.region->visit = walk->visit;
    return is_first;
}

static void forget_value(Forgetting *walk, Value value)
{
    if ((value.kind != VALUE_POINTER && value.kind != VALUE_COPY) || !is_first_visit(walk, value))
        return;
    State *state = walk->state;
    Region *region = value.region;
    const Memory *memory = value.kind == VALUE_COPY ? value.memory : state->memory;
    bool has_fields = forget_held(walk, memory, region);
    if (region->kind == REGION_FIELD)
        forget_inherited(walk, memory, region);
    if (value.kind == VALUE_COPY ||
        (!has_fields && is_forgotten(memory_find(state->memory, region), region)))
        return;
    state->engine->steps++;
    region->has_escaped = true;
    disturb_records(state, region);
    memory_fill(state, region, FILL_AMBIENT);
    layout_forget(state, region);
    Object object = state_object(state, region);
    object.may_be_mapped = true;
    object.transfer = object.unfetched = NULL;
    state_put(state, region, object);
    if (object.mapping)
        forget_value(walk, (Value){.kind = VALUE_POINTER, .region = object.mapping->mirror});
}

void memory_forget(State *state, Value value)
{
    forget_value(&(Forgetting){state, ++state->engine->clock}, value);
}

void memory_forget_beyond(State *state, Value value)
{
    if (value.kind == VALUE_POINTER)
        value = memory_load(state, value, &(IrType){.kind = TYPE_RECORD});
    memory_forget(state, value);
}

void memory_forget_numbers(State *state, Region *region)
{
    const Cell *cell = state_object(state, region).cells;
    if (cell && cell->value.kind == VALUE_INTEGER)
        memory_fill(state, region, FILL_AMBIENT);
    list_each (Region *const, field, &region->fields)
        memory_forget_numbers(state, *field);
}

void memory_forget_globals(State *state)
{
    Forgetting walk = {state, ++state->engine->clock};
    list_each (Region *const, global, &state->engine->mutable_globals)
        forget_value(&walk, (Value){.kind = VALUE_POINTER, .region = *global});
}
