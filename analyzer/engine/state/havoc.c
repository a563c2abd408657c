#include "analyzer/engine/state/havoc.h"

#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/memory.h"
#include "analyzer/engine/state/trace.h"

// One walk over all that is reachable. `visit` marks the regions that it has seen.
typedef struct {
    State *state;
    const Havoc *havoc;
    uint32_t visit;
    bool met_unknown_pointers;
} HavocWalk;

static void walk_value(HavocWalk *walk, Value value);

static void walk_held_value(HavocWalk *walk, Value value)
{
    if (value.kind == VALUE_POINTER && walk->havoc->fill)
        region_alias(walk->state->engine, value.region);
    walk_value(walk, value);
}

typedef LIST(Value) LostTargets;

static LostTargets *targets_of_gap(const Engine *engine, const Gap *gap)
{
    return gap ? table_find(&engine->lost_targets, &gap, sizeof gap) : NULL;
}

static const LostTargets *targets_of(const Engine *engine, Region *region)
{
    const Region *root = region_root(region);
    const Symbol *address = root->kind == REGION_UNKNOWN ? poly_as_symbol(root->address) : NULL;
    return address && !data_type_is_floating(region->element) ? targets_of_gap(engine, address->gap)
                                                              : NULL;
}

static void walk_targets(HavocWalk *walk, const LostTargets *targets)
{
    for (size_t i = 0; targets && i < targets->count; i++)
        walk_value(walk, targets->items[i]);
}

// Returns whether any field has an object.
static bool walk_contents(HavocWalk *walk, const Memory *memory, Region *region)
{
    const Object *object = memory_find(memory, region);
    bool has_fields = false;
    walk->met_unknown_pointers |= object && object->gap &&
                                  !data_type_is_floating(region->element) &&
                                  region->kind != REGION_OBJECT;
    if (object && object->gap && walk->havoc->fill)
        walk_targets(walk, targets_of_gap(walk->state->engine, object->gap));
    for (const Cell *cell = object ? object->cells : NULL; cell; cell = cell->older)
        walk_held_value(walk, cell->value);
    for (size_t i = 0; i < region->pointees.count; i++)
        walk_value(walk, (Value){.kind = VALUE_POINTER, .region = region->pointees.items[i]});
    for (size_t i = 0; i < region->fields.count; i++) {
        Region *field = region->fields.items[i];
        has_fields |= walk_contents(walk, memory, field) || memory_find(memory, field);
    }
    return has_fields;
}

// Walks the values that a field inherits from a copy of its whole record.
static void walk_inherited(HavocWalk *walk, const Memory *memory, Region *field)
{
    Value source;
    if (memory_find_source(walk->state, memory, field, &source)) {
        walk_value(walk, source);
        return;
    }
    for (Region *part = field; part->kind == REGION_FIELD; part = part->parent) {
        const Object *record = memory_find(memory, part->parent);
        for (const Cell *cell = record ? record->cells : NULL; cell; cell = cell->older)
            walk_held_value(walk, cell->value);
    }
}

// Whether a havoc would change nothing. Skipping it keeps paths mergeable and lets loops converge.
static bool is_unknown_already(const Object *object, const Region *region, Fill fill)
{
    return object && (object->fill == fill || object->fill == FILL_OVERWRITTEN) && !object->cells &&
           region->last_read < object->epoch && object->may_be_mapped && !object->mapping &&
           !object->unwritten && !object->unfetched && object->writes &&
           !object->writes->contents && !object->writes->older;
}

static bool is_first_visit(HavocWalk *walk, Value value)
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

// Whether the region may hold a positive integer. Zero and negative values are taken as
// placeholders, which the program replaces before it uses them as sizes.
static bool holds_a_size(const State *state, const Region *region)
{
    Object object = state_object(state, region);
    for (const Cell *cell = object.cells; cell; cell = cell->older)
        if (cell->value.kind == VALUE_INTEGER && !value_is_null(cell->value) &&
            !value_is_negative(cell->value))
            return true;
    list_each (Region *const, field, &region->fields)
        if (holds_a_size(state, *field))
            return true;
    return object.fill == FILL_OVERWRITTEN;
}

static Fill fill_for(const State *state, const Region *region, Fill fill)
{
    return fill == FILL_EXTERNAL && holds_a_size(state, region) ? FILL_OVERWRITTEN : fill;
}

static void overwrite(HavocWalk *walk, Region *region)
{
    State *state = walk->state;
    const IrType *type = region->variable ? region->variable->type : NULL;
    if (type && type->is_const && type->kind == TYPE_REAL && state_object(state, region).cells)
        return; // as alpha and beta often are, which an undeclared function is given
    state->engine->steps++;
    region_escape(region);
    trace_gap(state, region, walk->havoc->fill);
    memory_havoc_overlapping(state, region);
    Object old = state_object(state, region);
    memory_fill(state, region, fill_for(state, region, walk->havoc->fill));
    layout_havoc(state, region);
    Object object = state_object(state, region);
    if (region->variable && region->variable->type->kind == TYPE_INTEGER)
        object.old_value = old.cells ? old.cells->value.poly : old.old_value;
    object.may_be_mapped = true;
    object.unfetched = NULL;
    state_put(state, region, object);
}

static bool holds_words(const State *state, const Region *region)
{
    for (const Cell *cell = state_object(state, region).cells; cell; cell = cell->older)
        if (cell->value.kind != VALUE_REAL && cell->value.kind != VALUE_UNKNOWN)
            return true;
    return region->fields.count || region->element == DATA_POINTER ||
           (region->element != DATA_UNKNOWN && !data_type_is_floating(region->element));
}

// Havocs the fields that the effects name. A field that was never accessed has no region yet, so
// the names are also kept on the record, for later loads.
static void overwrite_named_fields(HavocWalk *walk, Region *record)
{
    Engine *engine = walk->state->engine;
    const NameSet *named = &walk->havoc->only->fields;
    bool is_record = !data_type_is_floating(record->element) && record->element != DATA_POINTER &&
                     (record->kind != REGION_FIELD || record->fields.count ||
                      !state_object(walk->state, record).cells);
    if (is_record && named->names.count) {
        Object object = state_object(walk->state, record);
        object.changed_fields =
            arena_new(engine->arena, ChangedFields, named, gap_here(engine), walk->havoc->fill,
                      ++engine->clock, .older = object.changed_fields);
        state_put(walk->state, record, object);
    }
    for (size_t i = 0; i < record->fields.count; i++) {
        Region *field = record->fields.items[i];
        if (names_contain(named, field->field))
            overwrite(walk, field);
        else if (memory_find(walk->state->memory, field) || field->fields.count)
            overwrite_named_fields(walk, field);
    }
}

// Havocs only what a function with these effects can write: arrays of the right kind, and named
// fields.
static void overwrite_part(HavocWalk *walk, Region *region)
{
    const Effects *only = walk->havoc->only;
    bool is_global = region->variable && !region->birth;
    bool has_elements = region->kind != REGION_OBJECT && !region->fields.count &&
                        !(region->variable && region->variable->type->kind == TYPE_RECORD) &&
                        (only->writes_words || !holds_words(walk->state, region));
    // A function can write a global that it does not name only through an alias.
    if (is_global && !region->is_aliased && !names_contain(&only->globals, region->variable->key) &&
        walk->havoc->spares_other_globals)
        return;
    if (only->fields.is_full || (has_elements && region->kind != REGION_UNKNOWN) ||
        (has_elements && (only->writes_words || data_type_is_floating(region->element))))
        overwrite(walk, region);
    else
        overwrite_named_fields(walk, region);
}

static Disposal disposal_that_ends(const Region *region)
{
    if (region->kind == REGION_OBJECT)
        return DESTROYS_OBJECTS;
    if (region->kind == REGION_UNKNOWN || (region->kind == REGION_HEAP && !region->space))
        return FREES_ANYTHING;
    if (region->kind != REGION_HEAP)
        return 0;
    return region->space == SPACE_HOST ? FREES_HOST_MEMORY : FREES_CUDA_MEMORY;
}

static void dispose(State *state, const Region *region, Disposal disposal)
{
    if (!disposal)
        return;
    Object object = state_object(state, region);
    bool may_end = disposal & disposal_that_ends(region) && object.life == LIFE_LIVE;
    bool may_move = disposal & CHANGES_SPACE && region->space == SPACE_HOST && !object.space_gap;
    bool may_unmap = disposal & CHANGES_MAPPING && object.mapping;
    if (may_end) {
        object.life = LIFE_UNSURE;
        object.life_gap = gap_here(state->engine);
    }
    if (may_move)
        object.space_gap = gap_here(state->engine);
    if (may_unmap) {
        object.mapping = NULL;
        object.may_be_mapped = true;
    }
    if (may_end || may_move || may_unmap)
        state_put(state, region, object);
}

static void dispose_whole(State *state, const Region *region, Disposal disposal)
{
    const Region *whole = region->prototype ? region->prototype : region;
    if (disposal & (disposal_that_ends(whole) | CHANGES_SPACE | CHANGES_MAPPING) &&
        memory_find(state->memory, whole))
        dispose(state, whole, disposal);
}

static bool has_aliased_member(const Region *prototype)
{
    list_each (Region *const, member, &prototype->members)
        if ((*member)->is_aliased)
            return true;
    return false;
}

// The aliased regions run to thousands, so only those are visited that are new or have changed
// since the last call.
void memory_dispose_aliased(State *state, Disposal disposal)
{
    enum { FEW = 64 };
    Engine *engine = state->engine;
    engine->last_blind_free = ++engine->clock;
    size_t done = disposal & ~engine->disposed.disposal ? 0 : engine->disposed.count;
    RegionList changed =
        done ? memory_differences(engine, engine->disposed.memory, state->memory) : (RegionList){0};
    list_each (Region *const, region, &changed)
        if ((!(*region)->prototype && (*region)->is_aliased) || has_aliased_member(*region))
            dispose_whole(state, *region, disposal);
    for (size_t i = done; i < engine->aliased.count; i++)
        dispose_whole(state, engine->aliased.items[i], disposal);
    if (engine->aliased.count <= FEW)
        return;
    engine->disposed.memory = state_snapshot(state);
    engine->disposed.count = engine->aliased.count;
    engine->disposed.disposal = disposal;
}

static void note_assumption(State *state, const Region *region, Assumptions assumptions)
{
    const Object *old = assumptions ? memory_find(state->memory, region) : NULL;
    assumptions &= old && old->unwritten ? ~0U : ~(unsigned)ASSUME_WRITTEN;
    if (!old || !(assumptions & ~old->assumptions))
        return;
    Object object = *old;
    object.assumptions |= assumptions;
    state_put(state, region, object);
}

static void walk_value(HavocWalk *walk, Value value)
{
    State *state = walk->state;
    const Havoc *havoc = walk->havoc;
    if (value.kind == VALUE_FUNCTION && havoc->calls)
        engine_note_callback(state->engine, value.function);
    if ((value.kind != VALUE_POINTER && value.kind != VALUE_COPY) || value.region->is_text ||
        !is_first_visit(walk, value))
        return;
    Region *region = value.region;
    const Memory *memory = value.kind == VALUE_COPY ? value.memory : state->memory;
    bool has_fields =
        havoc->is_shallow ? region->fields.count > 0 : walk_contents(walk, memory, region);
    if (region->kind == REGION_FIELD && !havoc->is_shallow)
        walk_inherited(walk, memory, region);
    if (value.kind == VALUE_COPY)
        return;
    if (havoc->fill)
        walk_targets(walk, targets_of(state->engine, region));
    walk->met_unknown_pointers |=
        region->kind == REGION_UNKNOWN && poly_depends_on(region->address, SYMBOL_GAP);
    const Mapping *mapping = state_object(state, region).mapping;
    if (mapping)
        walk_value(walk, (Value){.kind = VALUE_POINTER, .region = mapping->mirror});
    if (havoc->aliases)
        region_alias(state->engine, region);
    if (havoc->escapes)
        region_escape(region_root(region));
    if (havoc->runs_on)
        order_add_unknown_work(state, region_root(region));
    note_assumption(state, region, havoc->assumptions);
    dispose(state, region, havoc->disposal);
    if (havoc->is_by_device && state_space(state, value) == SPACE_HOST &&
        !engine_shares_host_memory(state->engine, value))
        return;
    if (havoc->fill && havoc->only)
        overwrite_part(walk, region);
    else if (havoc->fill && (has_fields || !is_unknown_already(memory_find(state->memory, region),
                                                               region, havoc->fill)))
        overwrite(walk, region);
    else if (havoc->fill)
        trace_gap(state, region, havoc->fill);
}

static void finish(const HavocWalk *walk)
{
    if (walk->met_unknown_pointers && walk->havoc->disposal)
        memory_dispose_aliased(walk->state, walk->havoc->disposal);
}

void havoc_value(State *state, Value value, const Havoc *havoc)
{
    HavocWalk walk = {state, havoc, .visit = ++state->engine->clock};
    walk.met_unknown_pointers = value.kind == VALUE_UNKNOWN && !data_type_is_floating(value.type);
    walk_value(&walk, value);
    finish(&walk);
}

void havoc_later_globals(Engine *engine, const NameSet *keys)
{
    const ChangedFields *last = engine->changed_globals;
    if ((keys->is_full || keys->names.count) &&
        !(last && (last->names == keys || last->names->is_full)))
        engine->changed_globals =
            arena_new(engine->arena, ChangedFields, keys, gap_here(engine), .older = last);
}

void havoc_globals(State *state, const Havoc *havoc)
{
    const NameSet *roots = havoc->roots ? havoc->roots : &every_name;
    if (havoc->fill && !havoc->only)
        havoc_later_globals(state->engine, roots);
    HavocWalk walk = {state, havoc, .visit = ++state->engine->clock};
    list_each (Region *const, global, &state->engine->mutable_globals)
        if ((*global)->is_aliased || names_contain(roots, (*global)->variable->key))
            walk_value(&walk, (Value){.kind = VALUE_POINTER, .region = *global});
    finish(&walk);
}

Value memory_contents(State *state, Value value)
{
    return value.kind == VALUE_POINTER ? memory_load(state, value, &(IrType){.kind = TYPE_RECORD})
                                       : value;
}

void memory_havoc(State *state, Value value)
{
    havoc_value(state, value, &(Havoc){.fill = FILL_EXTERNAL});
}

void memory_havoc_beyond(State *state, Value value)
{
    memory_havoc(state, memory_contents(state, value));
}

void memory_lose_pointer(State *state, Value value)
{
    if (value.kind == VALUE_POINTER)
        region_alias(state->engine, value.region);
    memory_havoc(state, value);
}

void memory_let_escape(State *state, Value value)
{
    havoc_value(state, value, &(Havoc){.aliases = true, .escapes = true});
}

void memory_stand_for(State *state, const Gap *gap, Value target)
{
    Engine *engine = state->engine;
    memory_let_escape(state, target);
    if (!gap || (target.kind == VALUE_POINTER && !memory_holds_values(state, target.region)))
        return;
    LostTargets *targets = targets_of_gap(engine, gap);
    if (!targets)
        table_insert(&engine->lost_targets, &gap, sizeof gap,
                     targets = arena_array(engine->arena, LostTargets, 1));
    list_push(engine->arena, targets, target);
}

void memory_havoc_stood_for(State *state, Region *region)
{
    const LostTargets *targets = targets_of(state->engine, region);
    if (!targets)
        return;
    HavocWalk walk = {state, &(Havoc){.fill = FILL_OPAQUE}, .visit = ++state->engine->clock};
    walk_targets(&walk, targets);
}

void memory_havoc_numbers(State *state, Region *region)
{
    const Cell *cell = state_object(state, region).cells;
    if (cell && cell->value.kind == VALUE_INTEGER)
        memory_fill(state, region, fill_for(state, region, FILL_EXTERNAL));
    list_each (Region *const, field, &region->fields)
        memory_havoc_numbers(state, *field);
}
