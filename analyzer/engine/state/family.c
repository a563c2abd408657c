// Prototypes and members, and how a change to one reaches the others. binding.c has the bindings.
#include "analyzer/engine/state/family.h"

#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/initialised.h"
#include "analyzer/engine/state/memory.h"
#include "analyzer/engine/state/trace.h"
#include "analyzer/solver/prove.h"

void family_create(Symbol *counter, uint32_t start, State *end, State *exit)
{
    Engine *engine = exit->engine;
    const Memory *memory = state_snapshot(end);
    counter->family = arena_new(engine->arena, Family, start, engine->clock,
                                (uint32_t)engine->algebra->symbols.count, memory);
    engine->has_families = engine->has_tables = engine->is_updating_family = true;
    RegionList differences = memory_differences(engine, exit->memory, memory);
    list_each (Region *const, region, &differences) {
        Region *root = region_root(*region);
        const Object *object = memory_find(memory, *region);
        if (object && root->birth > start && !root->prototype &&
            (root->kind == REGION_HEAP || root->kind == REGION_OBJECT)) {
            root->is_prototype = true;
            Object kept = *object;
            // A later iteration may have freed it.
            if (engine->last_blind_free > start && root == *region && kept.life == LIFE_LIVE) {
                kept.life = LIFE_UNSURE;
                kept.life_gap = gap_here(engine);
            }
            state_put(exit, *region, kept);
        }
    }
    engine->is_updating_family = false;
}

// The cell is remembered so that two paths that both make the member agree on it.
static const Cell *copy_of_prototype(State *state, const Region *member)
{
    Engine *engine = state->engine;
    const void *key[] = {member, memory_find(state->memory, member->prototype)};
    Cell *cell = table_find(&engine->members, key, sizeof key);
    if (!cell) {
        cell = arena_new(engine->arena, Cell, engine->algebra->zero,
                         .value = memory_contents(state, value_start_of(engine, member->prototype)),
                         .binding = member->binding);
        table_insert(&engine->members, key, sizeof key, cell);
    }
    return cell;
}

void family_materialise(State *state, Region *region)
{
    Region *member = region_root(region);
    if (!member->prototype || memory_find(state->memory, member))
        return;
    Object object = state_object(state, member->prototype);
    bool has_values = memory_holds_values(state, member->prototype);
    object.cells = has_values ? copy_of_prototype(state, member) : NULL;
    object.changed_fields = has_values ? NULL : object.changed_fields;
    object.unwritten = unwritten_of_member(object.unwritten);
    object.may_be_mapped |= object.mapping != NULL;
    object.mapping = NULL;
    object.writes = NULL;
    object.unfetched = NULL;
    state->engine->is_updating_family = true;
    state_put(state, member, object);
    state->engine->is_updating_family = false;
}

static const Region *prototype_of(const Region *region)
{
    return region->prototype ? region->prototype : region;
}

bool family_may_alias(const Fact *facts, const Region *a, const Region *b)
{
    if (a == b || prototype_of(a) != prototype_of(b))
        return false;
    for (const LoopBinding *x = a->binding, *y = b->binding; x && y; x = x->outer, y = y->outer)
        if (x->counter == y->counter &&
            proves(facts, SIZES, test_negated(test_equal(x->index, y->index))))
            return false;
    return true;
}

static void havoc_fields_named(State *state, const Region *record, const NameSet *names)
{
    list_each (Region *const, field, &record->fields)
        if (names_contain(names, (*field)->field))
            memory_fill(state, *field, FILL_OPAQUE);
        else
            havoc_fields_named(state, *field, names);
}

// Pointers that are no longer tracked may come back as unknown ones.
static void let_pointers_escape(State *state, const Cell *cells)
{
    for (; cells; cells = cells->older)
        if (!cells->binding)
            memory_let_escape(state, cells->value);
}

static void weaken_values(State *state, Region *other, const Object *old, const Object *new)
{
    if (old->cells != new->cells || old->fill != new->fill || old->epoch != new->epoch) {
        Object object = state_object(state, other);
        let_pointers_escape(state, object.cells);
        memory_havoc_overlapping(state, other);
        if (object.cells || other->fields.count || object.fill != FILL_OPAQUE ||
            !data_type_is_floating(other->element)) {
            const Unwritten *unwritten = object.unwritten;
            memory_fill(state, other, FILL_OPAQUE);
            object = state_object(state, other);
            object.unwritten = unwritten;
            state_put(state, other, object);
        }
    }
    for (const ChangedFields *change = new->changed_fields; change && change != old->changed_fields;
         change = change->older) {
        havoc_fields_named(state, other, change->names);
        Object object = state_object(state, other);
        object.changed_fields =
            arena_new(state->engine->arena, ChangedFields, change->names, change->gap, FILL_OPAQUE,
                      ++state->engine->clock, .older = object.changed_fields);
        state_put(state, other, object);
    }
}

// `is_for_all` means that a loop makes the change, to one member after the other.
static void weaken(State *state, Region *other, const Object *old, const Object *new,
                   bool is_for_all)
{
    weaken_values(state, other, old, new);
    if (other->kind == REGION_FIELD)
        return;
    if (old->writes != new->writes && other->prototype) {
        layout_havoc(state, other);
        trace_gap(state, other, FILL_OPAQUE);
    }
    Object object = state_object(state, other);
    if (old->life != new->life && object.life == LIFE_LIVE) {
        object.life = LIFE_UNSURE;
        object.life_gap = new->life_gap;
    }
    if (object.unwritten && old->unwritten && !new->unwritten && is_for_all) {
        object.unwritten = NULL;
        object.assumptions |= ASSUME_WRITTEN;
    }
    object.space_gap = object.space_gap ? object.space_gap : new->space_gap;
    object.may_be_mapped |= new->may_be_mapped || old->mapping != new->mapping;
    object.mapping = old->mapping == new->mapping ? object.mapping : NULL;
    object.assumptions |= new->assumptions;
    state_put(state, other, object);
}

void family_note_change(State *state, const Region *region, const Object *old)
{
    Engine *engine = state->engine;
    const Region *root = region;
    while (root->kind == REGION_FIELD)
        root = root->parent;
    Region *prototype = engine->regions.items[prototype_of(root)->id];
    if (!prototype->is_prototype || engine->is_updating_family ||
        !memory_find(state->memory, prototype))
        return;
    engine->is_updating_family = true;
    Object new = state_object(state, region);
    bool is_for_all = !root->binding || root->binding->index->kinds & SYMBOL_COUNTER;
    if (root->prototype && old->cells != new.cells)
        let_pointers_escape(state, new.cells);
    if (root->prototype)
        weaken(state, region_same_part(engine, region, prototype), old, &new, is_for_all);
    for (size_t i = 0; i < prototype->members.count; i++) {
        Region *member = prototype->members.items[i];
        if (memory_find(state->memory, member) && family_may_alias(state->facts, root, member))
            weaken(state, region_same_part(engine, region, member), old, &new, !root->binding);
    }
    // The address of the prototype's Object tells copy_of_prototype whether any field has changed.
    state_put(state, prototype, state_object(state, prototype));
    engine->is_updating_family = false;
}
