#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/family.h"
#include "analyzer/engine/state/memory.h"
#include "analyzer/engine/state/relevance.h"
#include "analyzer/engine/state/short_table.h"
#include "analyzer/solver/prove.h"
#include "analyzer/solver/rewrite.h"

// A memory location in some snapshot, and the result of looking it up.
typedef struct {
    const Memory *memory;
    Region *region;
    const Poly *offset;
    const LoopBinding *binding; // the iteration of a loop that the snapshot stands for, or NULL

    bool has_moved; // the location was filled by a copy, and the lookup goes on at its source
    uint32_t copy_time;

    const Cell *cell; // the cell that holds the value, or NULL
    Value value;
    Fill fill; // used if there is no cell
    uint32_t epoch;
    const Gap *gap;
    const Cell *obstacle; // a cell that may or may not overlap the location
    Test question;        // a test that tells whether it does: see memory_question
} Spot;

static const Poly *settled(const State *state, const Spot *spot, const Poly *poly)
{
    poly = bind_poly(state, spot->binding, poly);
    return state->scenario ? scenario_resolve(state->scenario, poly) : poly;
}

// `inside` receives the spot's offset within the cell.
static Answer covers(const State *state, const Cell *cell, Spot *spot, const Poly **inside)
{
    *inside = poly_subtract(spot->offset, cell->offset);
    if (*inside == state->engine->algebra->zero && !spot->binding && !state->scenario)
        return ANSWER_YES;
    const Poly *lead = settled(state, spot, *inside), *bytes = settled(state, spot, cell->bytes);
    if (poly_is(lead, 0) || cell->binding) {
        *inside = cell->binding ? *inside : lead;
        return ANSWER_YES;
    }
    Answer is_after_start = facts_decide(state->facts, SIZES, (Test){NOT_NEGATIVE, lead});
    if (is_after_start == ANSWER_NO)
        return ANSWER_NO;
    Answer is_after_end = facts_decide(state->facts, SIZES, test_at_least(lead, bytes));
    if (is_after_end == ANSWER_YES)
        return ANSWER_NO;
    bool is_inside = is_after_start == ANSWER_YES && is_after_end == ANSWER_NO;
    const Poly *cells_away = poly_divide_exactly(lead, bytes);
    if (!cells_away)
        return is_inside && cell->value.kind == VALUE_COPY ? ANSWER_YES : ANSWER_UNKNOWN;
    // A whole number of cells away, the spot is either this cell or outside it.
    *inside = state->engine->algebra->zero;
    spot->question =
        (Test){NOT_NEGATIVE, poly_plus(cells_away, is_after_start == ANSWER_YES ? -1 : 0)};
    return is_inside ? ANSWER_YES : facts_decide(state->facts, SIZES, (Test){ZERO, cells_away});
}

// Finds the iteration that stored at the spot.
static Answer covers_in_a_loop(const State *state, const Cell *cell, Spot *spot,
                               const Poly **iteration)
{
    const Symbol *counter = cell->counter;
    const Poly *first = poly_substitute(cell->offset, counter, state->engine->algebra->zero);
    *iteration = poly_divide_exactly(settled(state, spot, poly_subtract(spot->offset, first)),
                                     settled(state, spot, poly_coefficient(cell->offset, counter)));
    Test begun = {NOT_NEGATIVE, *iteration};
    Test ended = test_at_least(*iteration, settled(state, spot, counter->trips));
    Answer has_begun = facts_decide(state->facts, SIZES, begun);
    Answer has_ended = facts_decide(state->facts, SIZES, ended);
    if (has_begun == ANSWER_UNKNOWN && !poly_depends_on(*iteration, SYMBOL_COUNTER) &&
        facts_prove_for_sizes(state->facts, *iteration))
        has_begun = ANSWER_YES;
    if (has_ended == ANSWER_UNKNOWN &&
        facts_prove_for_sizes(state->facts, test_negated(ended).poly))
        has_ended = ANSWER_NO;
    if (has_begun == ANSWER_NO || has_ended == ANSWER_YES)
        return ANSWER_NO;
    spot->question = has_begun == ANSWER_YES ? ended : begun;
    return has_begun == ANSWER_YES && has_ended == ANSWER_NO ? ANSWER_YES : ANSWER_UNKNOWN;
}

static bool has_stored_fields(const Memory *memory, const Region *record)
{
    list_each (Region *const, field, &record->fields)
        if (memory_find(memory, *field) || has_stored_fields(memory, *field))
            return true;
    return false;
}

// Whether the field may alias the same field of another element: `a[i].x` and `a[0].x`.
static bool has_stored_sibling(const Spot *spot)
{
    const Region *field = spot->region;
    if (!field->parent->has_indexed_fields)
        return false;
    list_each (Region *const, sibling, &field->parent->fields)
        if (*sibling != field && (*sibling)->field == field->field &&
            !poly_is_constant(poly_subtract((*sibling)->offset, field->offset), NULL) &&
            (memory_find(spot->memory, *sibling) || has_stored_fields(spot->memory, *sibling)))
            return true;
    return false;
}

// A store at an unknown index has already made the fields at known ones unknown.
static bool may_be_a_sibling(const Spot *spot)
{
    return !poly_is_constant(spot->region->offset, NULL) && has_stored_sibling(spot);
}

static bool may_be_in_a_base(const Spot *spot)
{
    const Region *twin = field_twin(spot->region);
    return twin && memory_find(spot->memory, twin);
}

// Whether scalars were stored directly in a record, as through a union or a cast pointer.
static bool has_single_values(const Memory *memory, const Region *record)
{
    const Object *object = memory_find(memory, record);
    for (const Cell *cell = object ? object->cells : NULL; cell; cell = cell->older)
        if (cell->value.kind != VALUE_COPY)
            return true;
    return false;
}

// The last gap that may have written the field, since its record was last filled.
static const ChangedFields *last_change(const Memory *memory, const Region *field)
{
    for (const Region *part = field; part->kind == REGION_FIELD; part = part->parent) {
        const Object *record = memory_find(memory, part->parent);
        for (const ChangedFields *change = record ? record->changed_fields : NULL; change;
             change = change->older)
            if (names_contain(change->names, field->field))
                return change;
        if (record && record->fill != FILL_INHERITED)
            break;
    }
    return NULL;
}

static Spot look_once(const State *state, Spot spot);

static Spot look_in_record(const State *state, Spot spot)
{
    Region *field = spot.region, *entry = spot.binding ? NULL : short_table_field(state, field);
    if (entry)
        return (Spot){spot.memory, entry, spot.offset, .has_moved = true};
    const ChangedFields *change = last_change(spot.memory, field);
    Spot record = look_once(
        state, (Spot){spot.memory, field->parent, field->offset, .binding = spot.binding});
    if (change && !(record.has_moved && record.copy_time > change->epoch)) {
        spot.fill = change->fill == FILL_EXTERNAL ? FILL_OVERWRITTEN : change->fill;
        spot.epoch = change->epoch;
        spot.gap = change->gap;
        return spot;
    }
    bool is_punned = has_single_values(spot.memory, field->parent) ||
                     (record.has_moved && may_be_a_sibling(&spot));
    if (record.has_moved && !is_punned)
        return (Spot){record.memory,
                      region_field(state->engine, record.region, record.offset, field->field),
                      spot.offset,
                      record.binding,
                      .has_moved = true,
                      record.copy_time};
    spot.question = record.question;
    bool is_known = record.fill == FILL_UNDEFINED || record.fill == FILL_ZERO;
    bool is_as_at_entry = record.fill == FILL_INHERITED;
    spot.fill = record.cell || is_punned || (is_known && may_be_in_a_base(&spot)) ||
                        ((is_known || is_as_at_entry) && may_be_a_sibling(&spot))
                    ? FILL_OPAQUE
                    : record.fill;
    spot.epoch = record.epoch;
    spot.gap = record.gap;
    spot.obstacle = record.cell ? record.cell : record.obstacle;
    return spot;
}

static bool has_loop_cells(const Cell *cells)
{
    while (cells && !(cells->counter && cells->counter->family))
        cells = cells->older;
    return cells != NULL;
}

// One step of a lookup. It follows at most one copy, since the source may have been changed field
// by field.
static Spot look_once(const State *state, Spot spot)
{
    const Object *object = memory_find(spot.memory, spot.region);
    for (const Cell *cell = object ? object->cells : NULL; cell; cell = cell->older) {
        spot.value = cell->value;
        const Poly *inside = state->engine->algebra->zero, *iteration = NULL;
        Answer answer = cell->counter ? covers_in_a_loop(state, cell, &spot, &iteration)
                                      : covers(state, cell, &spot, &inside);
        if (answer == ANSWER_NO)
            continue;
        const Poly *source = poly_add(cell->value.poly, inside);
        if (answer != ANSWER_YES || (cell->value.kind == VALUE_COPY && !source)) {
            spot.fill = FILL_OPAQUE;
            spot.obstacle = cell;
            // The program does not ask, so neither answer may lead to an entry that was never set.
            if (answer == ANSWER_YES || !has_loop_cells(cell) || !cell->older ||
                value_is_null(cell->older->value))
                spot.question.poly = NULL;
            return spot;
        }
        spot.question.poly = NULL;
        spot.binding = binding_compose(state, cell->binding, spot.binding);
        if (iteration)
            spot.binding = binding_create(state->engine,
                                          (LoopBinding){cell->counter, iteration, spot.binding});
        if (cell->value.kind == VALUE_COPY)
            return (Spot){cell->value.memory, cell->value.region, source,
                          spot.binding,       .has_moved = true,  cell->time};
        spot.cell = cell;
        return spot;
    }
    spot.question.poly = NULL;
    if (object && object->fill != FILL_INHERITED) {
        spot.fill = object->fill;
        spot.epoch = object->epoch;
        spot.gap = object->gap;
        return spot;
    }
    if (spot.region->kind == REGION_FIELD)
        return look_in_record(state, spot);
    bool is_local = spot.region->variable && spot.region->variable->storage != STORAGE_GLOBAL;
    spot.fill = is_local ? FILL_OPAQUE : FILL_INHERITED;
    return spot;
}

static Spot look_up(const State *state, Spot spot)
{
    do {
        spot.has_moved = false;
        spot = look_once(state, spot);
    } while (spot.has_moved);
    return spot;
}

bool memory_find_source(const State *state, const Memory *memory, Region *field, Value *source)
{
    Spot spot =
        look_in_record(state, (Spot){memory, field, .offset = state->engine->algebra->zero});
    *source = spot.has_moved ? (Value){VALUE_COPY, .poly = spot.offset, .region = spot.region,
                                       .memory = spot.memory}
                             : (Value){0};
    return spot.has_moved || spot.fill != FILL_OPAQUE;
}

static const char *spot_name(Engine *engine, const Spot *spot, const IrType *type)
{
    const char *name = region_name(engine, spot->region);
    bool is_array =
        (spot->region->kind == REGION_UNKNOWN && !spot->region->is_referent) || spot->region->bytes;
    if (!name || !type->size || (poly_is(spot->region->bytes, type->size) || !is_array))
        return name;
    const Poly *index = poly_quotient(spot->offset, poly_constant(engine->algebra, type->size));
    return element_name(engine, name, poly_text(index));
}

// Whether this reads a global table at an index from outside, so that the value comes from outside
// too.
static bool is_a_lookup(const Spot *spot)
{
    const Region *root = region_root(spot->region);
    const Poly *index = spot->region == root ? spot->offset : spot->region->offset;
    return root->variable && !root->birth && index->kinds &&
           !(index->kinds & ~(unsigned)SYMBOL_FREE);
}

// The origin of what memory held at the entry, which is the origin of the pointer to it.
static SymbolKind origin_at_entry(const Engine *engine, Region *region)
{
    const Region *root = region_root(region);
    unsigned kinds = root->kind == REGION_UNKNOWN ? root->address->kinds : 0;
    if (root->is_text && !(kinds & SYMBOL_INPUT))
        return SYMBOL_OPAQUE;
    if (kinds & SYMBOL_GAP || root->gap || (!kinds && engine->starts_at_main))
        return SYMBOL_EXTERNAL;
    if (kinds & SYMBOL_INPUT)
        return SYMBOL_INPUT;
    return region->is_referent ? SYMBOL_PARAMETER : SYMBOL_STATE;
}

static SymbolKind origin_of(const Engine *engine, const Spot *spot)
{
    switch (spot->fill) {
    case FILL_INHERITED:
        return origin_at_entry(engine, spot->region);
    case FILL_INPUT:
        return SYMBOL_INPUT;
    case FILL_EXTERNAL:
    case FILL_OVERWRITTEN:
        return SYMBOL_EXTERNAL;
    default:
        return is_a_lookup(spot) ? SYMBOL_EXTERNAL : SYMBOL_OPAQUE;
    }
}

static const Gap *gap_of(Engine *engine, const Spot *spot, const char *name)
{
    const Region *root = region_root(spot->region);
    const Symbol *pointer = root->kind == REGION_UNKNOWN ? poly_as_symbol(root->address) : NULL;
    const Gap *known = spot->gap ? spot->gap : pointer ? pointer->gap : root->gap;
    if (known)
        return known;
    bool is_unset =
        spot->fill == FILL_UNDEFINED && root->kind == REGION_VARIABLE && !spot->obstacle;
    return arena_new(engine->arena, Gap, is_unset ? GAP_UNSET : GAP_VALUE, engine->location, name);
}

// Reading the same unknown place twice gives the same symbol.
static Value unknown_value(const State *state, Spot *spot, const IrType *type)
{
    Engine *engine = state->engine;
    if (type->kind != TYPE_INTEGER && type->kind != TYPE_POINTER)
        return (Value){.type = type->data};
    // What an iteration made or overwrote is another unknown in each iteration.
    const LoopBinding *scope = NULL;
    if (spot->binding) {
        const Region *root = region_root(spot->region);
        bool is_own =
            binding_at(engine, spot->binding, spot->epoch) ||
            (spot->obstacle && binding_at(engine, spot->binding, spot->obstacle->time)) ||
            (root->kind != REGION_UNKNOWN && binding_at(engine, spot->binding, root->birth));
        Region *region = bind_outside_region(state, spot->binding, spot->region);
        scope = is_own || !region ? spot->binding : NULL;
        spot->region = region ? region : spot->region;
        spot->offset = bind_poly(state, spot->binding, spot->offset);
    }
    spot->region->last_read = engine->clock;
    for (Region *record = spot->region->parent; record; record = record->parent)
        record->last_read = engine->clock;
    const uintptr_t key[] = {(uintptr_t)spot->region,
                             (uintptr_t)spot->offset,
                             (uintptr_t)spot->obstacle,
                             spot->epoch,
                             type->kind,
                             (uintptr_t)scope};
    Value *known = table_find(&engine->memos[MEMO_LOAD], key, sizeof key);
    if (known)
        return *known;
    bool is_element = scope || poly_depends_on(spot->offset, SYMBOL_COUNTER | SYMBOL_OPAQUE) ||
                      (spot->region->offset && spot->region->offset->kinds & SYMBOL_COUNTER);
    const char *name = spot_name(engine, spot, type);
    SymbolKind origin = origin_of(engine, spot);
    bool is_argument = origin == SYMBOL_INPUT && type->kind == TYPE_POINTER; // as `argv[i]` is
    Value value =
        value_fresh(engine, type, is_element && !is_argument ? SYMBOL_OPAQUE : origin, name);
    Symbol *symbol = poly_as_symbol(value.region ? value.region->address : value.poly);
    if (symbol->gap)
        symbol->gap = gap_of(engine, spot, name);
    if (!scope)
        symbol->loaded_from = arena_new(engine->arena, LoadedFrom, spot->region, spot->offset,
                                        arena_copy(engine->arena, type, sizeof *type));
    uint32_t birth = birth_of_place(spot->region, spot->offset);
    birth = spot->epoch > birth ? spot->epoch : birth;
    if (!scope && origin & (SYMBOL_INPUT | SYMBOL_CALLER))
        symbol->origin = origin;
    if (value.region) {
        if (!is_element && !spot->obstacle)
            value.region->birth = birth;
        list_push(engine->arena, &spot->region->pointees, value.region);
    } else {
        symbol->birth = birth;
        symbol->may_be_unchanged = spot->fill == FILL_OVERWRITTEN;
        const Object *object = memory_find(spot->memory, spot->region);
        symbol->old_value = object ? object->old_value : NULL;
        symbol->may_be_one =
            symbol->may_be_unchanged || (!spot->epoch && !spot->region->is_referent);
    }
    table_insert(&engine->memos[MEMO_LOAD], key, sizeof key,
                 arena_copy(engine->arena, &value, sizeof value));
    return value;
}

// A load gave an unknown pointer that may equal any pointer stored there, so their targets are
// havocked.
static void havoc_candidates(State *state, const Spot *spot)
{
    bool is_relevant = spot->obstacle && !engine_is_costly(state->engine);
    for (const Cell *cell = spot->obstacle; cell && !is_relevant; cell = cell->older)
        is_relevant = value_is_relevant(state, cell->value);
    const Object *object = memory_find(spot->memory, spot->region);
    for (const Cell *cell = object ? object->cells : NULL; cell; cell = cell->older)
        memory_lose_pointer(state, cell->value);
    // The field's record may be any that was copied into its array, or stored there by a loop.
    if (spot->region->kind == REGION_FIELD)
        for (const Cell *cell = spot->obstacle; cell; cell = cell->older)
            if (cell->value.kind == VALUE_COPY)
                memory_lose_pointer(state, cell->value);
    state->engine->ambiguous_loads += is_relevant;
}

// Likewise for the pointers that were stored in `a[0].p`, if the load was from `a[i].p`.
static void havoc_siblings(State *state, Spot spot)
{
    while (spot.region->kind == REGION_FIELD && !has_stored_sibling(&spot))
        spot.region = spot.region->parent; // as from `a[i].pair.p`
    if (spot.region->kind != REGION_FIELD)
        return;
    state->engine->ambiguous_loads += spot.fill == FILL_OPAQUE;
    list_each (Region *const, sibling, &spot.region->parent->fields)
        if ((*sibling)->field == spot.region->field)
            memory_havoc_beyond(state, value_pointer(state->engine, *sibling, spot.offset));
}

bool memory_is_unset(const State *state, Value address)
{
    if (address.kind != VALUE_POINTER)
        return false;
    Spot spot = look_up(state, (Spot){.memory = state->memory, address.region, address.poly});
    return !spot.cell && spot.fill == FILL_UNDEFINED &&
           !has_stored_fields(spot.memory, spot.region);
}

static Value value_at(const State *state, Spot *spot, const IrType *type)
{
    Engine *engine = state->engine;
    if (!spot->cell && has_stored_fields(spot->memory, spot->region)) {
        spot->fill = FILL_INHERITED;
        return value_fresh(engine, type, SYMBOL_OPAQUE, NULL);
    }
    if (spot->cell) {
        bool is_punned = type->kind == TYPE_INTEGER && spot->value.kind == VALUE_INTEGER &&
                         !poly_is(spot->cell->bytes, type->size);
        if (!is_punned && (spot->value.kind != VALUE_UNKNOWN || type->kind == TYPE_REAL ||
                           type->kind == TYPE_UNKNOWN))
            return bind_value(state, spot->binding, spot->value);
        spot->obstacle = spot->cell;
        spot->fill = FILL_OPAQUE;
        spot->gap = spot->cell->gap;
    } else if (spot->fill == FILL_ZERO) {
        return type->kind == TYPE_REAL ? (Value){.kind = VALUE_REAL, .type = type->data}
                                       : value_constant(engine, 0);
    } else if (spot->fill == FILL_UNDEFINED && type->kind == TYPE_POINTER) {
        return (Value){.kind = VALUE_UNDEFINED, .region = spot->region};
    }
    Spot bound = *spot;
    return unknown_value(state, &bound, type);
}

Value memory_peek(const State *state, const Memory *memory, const LoopBinding *binding,
                  Value address, const IrType *type)
{
    Spot spot = look_up(state, (Spot){memory, address.region, address.poly, .binding = binding});
    return value_at(state, &spot, type);
}

Test memory_question(const State *state, Value address)
{
    return address.kind == VALUE_POINTER
               ? look_up(state, (Spot){.memory = state->memory, address.region, address.poly})
                     .question
               : (Test){0};
}

// An integer of a table is a select of the entries that it may be, so that the path need not split.
static const Poly *integer_by_cases(const State *state, Value address, const IrType *type,
                                    int depth)
{
    Spot spot = look_up(state, (Spot){.memory = state->memory, address.region, address.poly});
    if (!spot.question.poly || !depth)
        return value_poly(state->engine, value_at(state, &spot, type));
    const Poly *cases[2];
    for (int side = 0; side < 2; side++) {
        State narrowed = *state;
        narrowed.facts =
            facts_assume(state->facts, side ? test_negated(spot.question) : spot.question);
        cases[side] = integer_by_cases(&narrowed, address, type, depth - 1);
    }
    return poly_select(choice_of_test(spot.question), cases[0], cases[1]);
}

Value memory_load(State *state, Value address, const IrType *type)
{
    if (address.kind != VALUE_POINTER)
        return value_fresh(state->engine, type, SYMBOL_OPAQUE, NULL);
    if (type->kind == TYPE_RECORD || type->kind == TYPE_ARRAY)
        return (Value){.kind = VALUE_COPY,
                       .poly = address.poly,
                       .region = address.region,
                       .memory = state_snapshot(state)};
    Spot spot = look_up(state, (Spot){.memory = state->memory, address.region, address.poly});
    if (spot.question.poly && type->kind == TYPE_INTEGER)
        return value_integer(state->engine, integer_by_cases(state, address, type, MAX_QUESTIONS));
    Value value = value_at(state, &spot, type);
    if (!spot.cell && type->kind == TYPE_POINTER)
        havoc_siblings(state, spot);
    if (!spot.cell && spot.fill == FILL_OPAQUE && type->kind == TYPE_POINTER)
        havoc_candidates(state, &spot);
    else if (!spot.cell && type->kind == TYPE_INTEGER && type->size >= 4)
        state->engine->ambiguous_sizes +=
            spot.obstacle || (spot.region->kind == REGION_FIELD && may_be_a_sibling(&spot));
    if (value.kind == VALUE_POINTER)
        family_materialise(state, value.region);
    return value;
}
