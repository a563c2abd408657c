#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/havoc.h"
#include "analyzer/engine/state/initialised.h"
#include "analyzer/engine/state/layout.h"
#include "analyzer/engine/state/memory.h"
#include "analyzer/solver/rewrite.h"

enum { MAX_CELLS = 100 };

bool memory_holds_values(const State *state, const Region *region)
{
    if (state_object(state, region).cells || region->fields.count)
        return true;
    // A field may inherit a value from a copy of its record.
    return region->kind == REGION_FIELD;
}

// Forgets what the region and its fields hold.
static void reset(State *state, Region *region, Fill fill, uint32_t epoch)
{
    Object object = state_object(state, region);
    object.fill = fill;
    object.epoch = epoch;
    object.gap = fill >= FILL_EXTERNAL ? gap_here(state->engine) : NULL;
    object.cells = NULL;
    object.changed_fields = NULL;
    object.old_value = NULL;
    state_put(state, region, object);
    list_each (Region *const, field, &region->fields)
        state_remove(state, *field);
}

void memory_fill(State *state, Region *region, Fill fill)
{
    reset(state, region, fill, ++state->engine->clock);
    if (fill == FILL_UNDEFINED)
        initialised_clear(state, region);
    else
        initialised_note_write(state, (Value){.kind = VALUE_POINTER, .region = region}, NULL);
}

// Makes the region's own cells unknown, and leaves its fields alone.
static void havoc_cells(State *state, Region *region)
{
    Object object = state_object(state, region);
    const Cell *cells = object.cells;
    if (!cells && object.fill == FILL_OPAQUE)
        return;
    object.fill = FILL_OPAQUE;
    object.gap = gap_here(state->engine);
    object.epoch = ++state->engine->clock;
    object.cells = NULL;
    state_put(state, region, object);
    for (; cells; cells = cells->older)
        if (cells->value.kind == VALUE_POINTER)
            memory_lose_pointer(state, cells->value);
}

void memory_havoc_values(State *state, Region *region)
{
    havoc_cells(state, region);
    list_each (Region *const, field, &region->fields)
        state_remove(state, *field);
}

// `is_noted` means that the array's list of changed fields already makes a load unknown.
static void havoc_part_named(State *state, Region *field, const char *name, bool is_noted)
{
    if (field->field != name) {
        list_each (Region *const, part, &field->fields)
            havoc_part_named(state, *part, name, is_noted);
        return;
    }
    for (const Cell *cell = state_object(state, field).cells; cell; cell = cell->older)
        havoc_value(state, cell->value, &(Havoc){.aliases = true});
    if (is_noted)
        state_remove(state, field);
    else if (field->last_read || memory_find(state->memory, field) || field->fields.count)
        reset(state, field, FILL_OPAQUE, ++state->engine->clock);
}

// After `a[i].x = 1`, the `x` of every other element is unknown, and their other fields are not.
static void note_indexed_store(State *state, const Region *indexed, const char *name)
{
    Engine *engine = state->engine;
    Object object = state_object(state, indexed->parent);
    NameSet *names = arena_array(engine->arena, NameSet, 1);
    list_push(engine->arena, &names->names, name);
    object.changed_fields =
        arena_new(engine->arena, ChangedFields, names, gap_here(engine), FILL_OPAQUE,
                  ++engine->clock, object.changed_fields, indexed->offset);
    state_put(state, indexed->parent, object);
}

void memory_havoc_overlapping(State *state, Region *field)
{
    const char *name = field->field;
    for (; field->kind == REGION_FIELD; field = field->parent) {
        Region *parent = field->parent;
        Object object = state_object(state, parent);
        bool is_indexed = !poly_is_constant(field->offset, NULL);
        if (parent->kind == REGION_HEAP && !object.writes)
            layout_havoc(state, parent);
        if (object.cells && object.cells->value.kind != VALUE_COPY)
            havoc_cells(state, parent);
        if (is_indexed)
            note_indexed_store(state, field, name);
        for (size_t i = 0; parent->has_indexed_fields && i < parent->fields.count; i++) {
            Region *sibling = parent->fields.items[i];
            if (sibling != field && sibling->field == field->field &&
                !poly_is_constant(poly_subtract(sibling->offset, field->offset), NULL))
                havoc_part_named(state, sibling, name, is_indexed);
        }
    }
}

// Havocs the fields of the same name that a store may alias: a pointer from outside may point to
// any record that has escaped.
static void havoc_aliased_fields(State *state, Region *field)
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
        havoc_cells(state, region);
    // Fields have no offsets, so a single value that is stored among records may land in any.
    list_each (Region *const, field, &region->fields)
        if (cell.value.kind != VALUE_COPY || !is_outside((*field)->offset, &cell))
            state_remove(state, *field);
    Object object = state_object(state, region);
    cell.time = ++state->engine->clock;
    cell.older = without(state->engine->arena, object.cells, &cell);
    object.cells = arena_copy(state->engine->arena, &cell, sizeof cell);
    state_put(state, region, object);
}

// What the fields of a record hold until they are assigned, if that is nothing or zero.
// FILL_INHERITED if it is anything else, or if the record was written as a whole.
static Fill plain_fill(const Memory *memory, const Region *record)
{
    for (; record; record = record->kind == REGION_FIELD ? record->parent : NULL) {
        const Object *object = memory_find(memory, record);
        if ((object && (object->cells || object->changed_fields)) || record->prototype ||
            (record->offset && !poly_is(record->offset, 0)))
            break;
        if (object && object->fill != FILL_INHERITED)
            return object->fill <= FILL_ZERO ? object->fill : FILL_INHERITED;
    }
    return FILL_INHERITED;
}

static bool is_one_small_record(const Region *region)
{
    enum { MAX_FIELDS = 32 };
    list_each (Region *const, field, &region->fields)
        if (!poly_is((*field)->offset, 0))
            return false;
    return region->fields.count && region->fields.count <= MAX_FIELDS;
}

static void copy_record(State *state, Region *to, const Memory *memory, const Region *from,
                        Fill fill);

static void copy_each_field(State *state, Region *to, const Memory *memory, const Region *from)
{
    Engine *engine = state->engine;
    for (size_t i = 0; i < from->fields.count; i++) {
        Region *source = from->fields.items[i];
        const Object *object = memory_find(memory, source);
        if (!object && !source->fields.count)
            continue;
        Region *target = region_field(engine, to, engine->algebra->zero, source->field);
        target->bytes = source->bytes;
        target->element = source->element;
        const Cell *cell = object ? object->cells : NULL;
        if (cell && !cell->older && !cell->counter && !cell->binding && poly_is(cell->offset, 0) &&
            (!source->bytes || source->bytes == cell->bytes) && !source->fields.count)
            add_cell(state, target, *cell);
        else if (!object && is_one_small_record(source))
            copy_each_field(state, target, memory, source);
        else if (object && object->fill <= FILL_ZERO && plain_fill(memory, source) &&
                 is_one_small_record(source))
            copy_record(state, target, memory, source, plain_fill(memory, source));
        else
            add_cell(state, target,
                     (Cell){engine->algebra->zero, source->bytes,
                            .value = {VALUE_COPY, .poly = engine->algebra->zero, .region = source,
                                      .memory = memory}});
    }
}

static void copy_record(State *state, Region *to, const Memory *memory, const Region *from,
                        Fill fill)
{
    Object old = state_object(state, to);
    reset(state, to, fill, old.fill == fill ? old.epoch : ++state->engine->clock);
    copy_each_field(state, to, memory, from);
}

// Copies a small record whose fields are all known one by one. Two paths can then be merged, and a
// loop summarised, field by field, where a snapshot would be lost as a whole.
static bool store_fields(State *state, Value address, Value copy, int64_t bytes)
{
    Region *to = address.region;
    Fill fill = plain_fill(copy.memory, copy.region);
    bool is_whole = to->kind == REGION_FIELD ? !to->bytes : poly_is(to->bytes, bytes);
    if (!fill || !is_whole || !poly_is(address.poly, 0) || !poly_is(copy.poly, 0) ||
        region_root(to)->prototype || !is_one_small_record(copy.region))
        return false;
    copy_record(state, to, copy.memory, copy.region, fill);
    return true;
}

// Of the numbers that are stored at a varying index, only those that a call may take as a size are
// worth a cell.
static bool may_be_a_size(Value value, int64_t bytes)
{
    if (value.kind != VALUE_INTEGER || bytes < 4)
        return false;
    SymbolList symbols = {0};
    poly_gather_symbols(value.poly, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->origin == SYMBOL_OPAQUE)
            return false;
    return true;
}

static void havoc_targets(State *state, const Region *record)
{
    list_each (Region *const, target, &record->pointees)
        memory_havoc_values(state, *target);
    list_each (Region *const, field, &record->fields)
        havoc_targets(state, *field);
}

// Two pointers from an unknown table are the same if their indices are, as `t[i]` and `t[0]` may
// be.
static void havoc_other_entries(State *state, const Region *root)
{
    const Symbol *pointer = root->kind == REGION_UNKNOWN ? poly_as_symbol(root->address) : NULL;
    const LoadedFrom *entry = pointer ? pointer->loaded_from : NULL;
    if (!entry)
        return;
    list_each (Region *const, other, &entry->region->pointees) {
        const Symbol *twin = *other != root && (*other)->kind == REGION_UNKNOWN
                                 ? poly_as_symbol((*other)->address)
                                 : NULL;
        if (twin && twin->loaded_from &&
            !poly_is_constant(poly_subtract(twin->loaded_from->offset, entry->offset), NULL))
            memory_havoc_values(state, *other);
    }
    // Likewise if the pointer is a field of the entry, as in a table of vectors.
    for (const Region *field = entry->region; field->kind == REGION_FIELD; field = field->parent)
        for (size_t i = 0; field->parent->has_indexed_fields && i < field->parent->fields.count;
             i++) {
            const Region *other = field->parent->fields.items[i];
            if (other->field == field->field &&
                !poly_is_constant(poly_subtract(other->offset, field->offset), NULL))
                havoc_targets(state, other);
        }
}

void memory_store(State *state, Value address, Value value, int64_t bytes)
{
    Engine *engine = state->engine;
    if (address.kind != VALUE_POINTER) {
        memory_lose_pointer(state, value);
        return;
    }
    Region *region = address.region, *root = region_root(region);
    memory_name_value(state, address, value);
    if (value.kind == VALUE_POINTER && (root->kind == REGION_UNKNOWN || root->birth == 0))
        region_escape(value.region);
    // As after `map[key] = p`: another pointer from a gap may lead to the same place.
    if ((value.kind == VALUE_POINTER || value.kind == VALUE_COPY) && root->kind == REGION_UNKNOWN &&
        poly_depends_on(root->address, SYMBOL_GAP))
        havoc_value(state, value, &(Havoc){.aliases = true});
    initialised_note_write(state, address, bytes ? poly_constant(engine->algebra, bytes) : NULL);
    if (region == root || value.kind == VALUE_COPY || !poly_is(address.poly, 0))
        memory_havoc_stood_for(state, region);
    memory_havoc_overlapping(state, region);
    havoc_aliased_fields(state, region);
    if (value.kind == VALUE_POINTER || may_be_a_size(value, bytes))
        havoc_other_entries(state, root);
    if (value.kind == VALUE_POINTER || value.kind == VALUE_FUNCTION)
        engine->has_tables |=
            !poly_is(address.poly, 0) || (region->offset && !poly_is(region->offset, 0));
    bool is_number =
        value.kind != VALUE_POINTER && value.kind != VALUE_COPY && value.kind != VALUE_FUNCTION;
    if (is_number && !poly_is_constant(address.poly, NULL) && !may_be_a_size(value, bytes))
        havoc_cells(state, region);
    else if (value.kind != VALUE_COPY || !store_fields(state, address, value, bytes))
        add_cell(state, region,
                 (Cell){.offset = address.poly,
                        .bytes = poly_constant(engine->algebra, bytes ? bytes : 1),
                        .value = value});
}

// Copies a few integers one by one, as those of a shape, so that paths and iterations can be
// compared. False unless they are all known, and make up the whole of a new block.
static bool copy_integers(State *state, Value to, Value from, const Poly *bytes)
{
    enum { MAX_BYTES = 64 };
    Object source = state_object(state, from.region);
    int64_t total, offset, size, covered = 0;
    if (!poly_is_constant(bytes, &total) || total > MAX_BYTES || !poly_is(to.poly, 0) ||
        !poly_is(from.poly, 0) || to.region->bytes != bytes || from.region->fields.count ||
        state_object(state, to.region).cells)
        return false;
    const Cell *cells[MAX_BYTES] = {0};
    for (const Cell *cell = source.cells; cell; cell = cell->older) {
        if (cell->value.kind != VALUE_INTEGER || cell->counter ||
            !poly_is_constant(cell->offset, &offset) || !poly_is_constant(cell->bytes, &size) ||
            cell->bytes != source.cells->bytes || offset % size || offset < 0 ||
            offset + size > total || cells[offset])
            return false;
        cells[offset] = cell;
        covered += size;
    }
    for (offset = 0; covered == total && offset < total; offset++)
        if (cells[offset])
            add_cell(state, to.region, *cells[offset]);
    return covered == total;
}

void memory_copy(State *state, Value to, Value from, const Poly *bytes)
{
    if (to.kind != VALUE_POINTER) {
        memory_havoc_beyond(state, from);
        return;
    }
    initialised_note_copy(state, to, from, bytes);
    memory_havoc_stood_for(state, to.region);
    memory_havoc_overlapping(state, to.region);
    if (from.kind == VALUE_POINTER && copy_integers(state, to, from, bytes))
        return;
    Cell cell = {.offset = to.poly, .bytes = bytes};
    if (from.kind == VALUE_POINTER && memory_holds_values(state, from.region)) {
        cell.value = memory_load(state, from, &(IrType){.kind = TYPE_RECORD});
        add_cell(state, to.region, cell);
    } else {
        memory_havoc_values(state, to.region);
    }
}
