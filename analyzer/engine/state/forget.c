// What code that was not followed may have changed.
#include "analyzer/engine/engine.h"
#include "analyzer/engine/state/memory.h"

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
    memory_disturb_records(state, region);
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
