#include "analyzer/engine/state/merge.h"

#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/family.h"
#include "analyzer/engine/state/initialised.h"
#include "analyzer/engine/state/layout.h"
#include "analyzer/engine/state/memory.h"
#include "analyzer/engine/state/relevance.h"
#include "analyzer/engine/state/trace.h"
#include "analyzer/ir/build.h"

typedef struct {
    Engine *engine;
    State *sides[2];
    const Choice *choice, *opaque_choice;
    uint32_t parted; // when the sides diverged
    State *merged;   // NULL while only counting
    int losses;      // how many values that a check could use the merge would lose
    LIST(Value) lost;
} Merge;

typedef LIST(const ChangedFields *) ChangeList;

const IrType *cell_type(Engine *engine, const Cell *cell)
{
    int64_t size = 0;
    poly_is_constant(cell->bytes, &size);
    switch (cell->value.kind) {
    case VALUE_INTEGER:
        if (value_is_null(cell->value) && size == 8 && cell->value.type == DATA_UNKNOWN)
            return &ir_address_type;
        return arena_new(engine->arena, IrType, .kind = TYPE_INTEGER, .size = size);
    case VALUE_UNKNOWN:
    case VALUE_REAL:
        return arena_new(engine->arena, IrType, .kind = TYPE_REAL, .data = cell->value.type);
    default:
        return &ir_address_type;
    }
}

// A select of the two values. If the choice is too large, an opaque one is used, which keeps both.
static const Poly *select_between(Merge *merge, const Poly *a, const Poly *b)
{
    const Poly *select = poly_select(merge->choice, a, b);
    if (!select && !merge->opaque_choice)
        merge->opaque_choice = choice_made_opaque(merge->engine->algebra, merge->choice);
    return select ? select : poly_select(merge->opaque_choice, a, b);
}

// A side that is in no block may use the whole region.
static const PoolBlock *merge_blocks(Merge *merge, Value a, Value b)
{
    PoolBlock whole = {merge->engine->algebra->zero, a.region->bytes,
                       .location = (a.block ? a : b).block->location};
    const PoolBlock *x = a.block ? a.block : &whole, *y = b.block ? b.block : &whole;
    return arena_new(merge->engine->arena, PoolBlock,
                     value_integer(merge->engine, select_between(merge, x->start, y->start)).poly,
                     value_integer(merge->engine, select_between(merge, x->end, y->end)).poly,
                     whole.location, x->time > y->time ? x->time : y->time,
                     x->newest_until > y->newest_until ? x->newest_until : y->newest_until);
}

// Whether a side has a null pointer just because this one from outside is null there, as after
// `p ? p + offset : NULL`.
static bool is_null_for(const State *side, Value null, Value pointer)
{
    return value_is_null(null) && pointer.kind == VALUE_POINTER &&
           pointer.region->kind == REGION_UNKNOWN &&
           facts_contain(side->facts, (Test){ZERO, pointer.region->address});
}

// Whether the value is null, or points to numbers that only a caller knows about.
static bool is_callers_array(Value value)
{
    const Region *region = value.kind == VALUE_POINTER ? value.region : NULL;
    return value_is_null(value) ||
           (region && region->kind == REGION_UNKNOWN && data_type_is_floating(value.type) &&
            region->address->kinds & SYMBOL_CALLER && !(region->address->kinds & SYMBOL_GAP));
}

static Value merge_values(Merge *merge, Value a, Value b)
{
    Value merged = a;
    merged.varies |= b.varies;
    merged.reading = a.reading ? a.reading : b.reading;
    merged.narrowing = a.narrowing ? a.narrowing : b.narrowing;
    merged.shape = a.shape == b.shape ? a.shape : NULL;
    merged.type = a.type == b.type ? a.type : DATA_UNKNOWN;
    merged.is_unmapped &= b.is_unmapped;
    merged.is_shadow &= b.is_shadow;
    merged.expr = merge->merged ? expr_choice(merge->engine, merge->choice, a, b) : NULL;
    if (a.block != b.block)
        merged.block = merge->merged && a.region == b.region ? merge_blocks(merge, a, b) : NULL;
    if (value_equal(a, b))
        return merged;
    if (a.kind == b.kind && a.region == b.region && a.poly) {
        if (merge->merged)
            merged.poly = value_integer(merge->engine, select_between(merge, a.poly, b.poly)).poly;
        return merged;
    }
    if (is_null_for(merge->sides[0], a, b) || is_null_for(merge->sides[1], b, a))
        return a.region ? a : b;
    if (text_number(a) && text_number(b)) {
        const Poly *number =
            merge->merged ? poly_select(merge->choice, text_number(a), text_number(b)) : NULL;
        merged.region = number ? region_of_text(merge->engine, number) : NULL;
        return number ? merged : (Value){0};
    }
    merge->losses += !merge->merged && (value_is_relevant(merge->sides[0], a) ||
                                        value_is_relevant(merge->sides[1], b));
    if (merge->merged) {
        list_push(merge->engine->arena, &merge->lost, a);
        list_push(merge->engine->arena, &merge->lost, b);
    }
    // Either way it is the caller's, as after `on_device ? device_data : host_data`.
    if (merge->merged && is_callers_array(a) && is_callers_array(b)) {
        Value either = value_fresh(merge->engine, &ir_address_type, SYMBOL_STATE, NULL);
        either.type = a.region ? a.type : b.type;
        return either;
    }
    return (Value){.type = a.region || b.region ? DATA_UNKNOWN : merged.type,
                   .varies = merged.varies,
                   .expr = merged.expr};
}

static bool has_cell_at(const Cell *cells, const Cell *end, const Poly *offset)
{
    for (; cells != end; cells = cells->older)
        if (cells->offset == offset)
            return true;
    return false;
}

static const Cell *cells_in_common(const Cell *a, const Cell *b)
{
    for (; a; a = a->older)
        for (const Cell *other = b; other; other = other->older)
            if (other == a)
                return a;
    return NULL;
}

static bool is_plain(const Cell *cell)
{
    return cell->value.kind != VALUE_COPY && !cell->counter;
}

// Records which sides assigned the value. A side that assigns a value for later use is taken not to
// end in a call that never returns.
static void note_assignments(const Merge *merge, const Object objects[2], Cell *merged)
{
    Symbol *select =
        merged->value.kind == VALUE_INTEGER ? poly_as_symbol(merged->value.poly) : NULL;
    for (int side = 0; side < 2; side++)
        for (const Cell *cell = objects[side].cells; cell; cell = cell->older) {
            if (cell->offset != merged->offset)
                continue;
            merged->time = cell->time > merged->time ? cell->time : merged->time;
            if (select && merge->merged && select->choice == merge->choice)
                select->is_assigned[side] |= cell->time > merge->parted;
        }
}

// A fill from outside wins over the other side's, which is taken as a placeholder if it is unset or
// zero.
static Fill merge_fills(Fill a, Fill b)
{
    if (a == FILL_OVERWRITTEN || b == FILL_OVERWRITTEN)
        return FILL_OVERWRITTEN;
    if (a == FILL_EXTERNAL || b == FILL_EXTERNAL)
        return FILL_EXTERNAL;
    return a == FILL_INPUT || b == FILL_INPUT ? FILL_INPUT : FILL_OPAQUE;
}

static bool is_superseded(const ChangedFields *change, const ChangeList *newer)
{
    list_each (const ChangedFields *const, each, newer)
        if ((*each)->names == change->names && (*each)->element == change->element)
            return true;
    return false;
}

// Adds to `a` the changes that only `b` has. A load sees just the newest change of a field, so
// repeats are dropped: with them, the list could double at every join.
static const ChangedFields *merge_changes(Engine *engine, const ChangedFields *a,
                                          const ChangedFields *b)
{
    ChangeList added = {0};
    for (const ChangedFields *shared = a; b; b = b->older) {
        while (shared && shared->epoch > b->epoch)
            shared = shared->older;
        if (shared == b)
            break;
        if (!is_superseded(b, &added))
            list_push(engine->arena, &added, b);
    }
    while (added.count) {
        ChangedFields change = *added.items[--added.count];
        change.older = a;
        change.epoch = ++engine->clock;
        a = arena_copy(engine->arena, &change, sizeof change);
    }
    return a;
}

// Merges the cells that the sides do not share, reading from each what it has at those places.
static void merge_cells(Merge *merge, Region *region, const Object objects[2], Object *merged)
{
    Engine *engine = merge->engine;
    bool has_one_fill = objects[0].fill == objects[1].fill &&
                        (objects[0].epoch == objects[1].epoch || objects[0].fill <= FILL_ZERO);
    const Cell *common = cells_in_common(objects[0].cells, objects[1].cells);
    merged->cells = common;
    for (int side = 0; side < 2; side++)
        for (const Cell *cell = objects[side].cells; cell != common; cell = cell->older) {
            Cell both = {cell->offset, cell->bytes, .older = merged->cells};
            if (!is_plain(cell)) {
                merge->losses +=
                    !merge->merged && (!engine_is_costly(engine) ||
                                       value_is_relevant(merge->sides[side], cell->value));
                list_push(engine->arena, &merge->lost, cell->value);
                both.bytes = cell->counter ? NULL : cell->bytes;
                both.offset = cell->counter ? engine->algebra->zero : cell->offset;
            } else if (side == 1 && has_cell_at(objects[0].cells, common, cell->offset)) {
                continue;
            } else {
                Value address = value_pointer(engine, region, cell->offset);
                const IrType *type = cell_type(engine, cell);
                both.value = merge_values(merge, memory_load(merge->sides[0], address, type),
                                          memory_load(merge->sides[1], address, type));
                note_assignments(merge, objects, &both);
                if (merge->merged && region->name && both.value.kind == VALUE_INTEGER)
                    memory_name_value(merge->merged, address, both.value);
            }
            both.gap = merge->merged && both.value.kind == VALUE_UNKNOWN ? gap_here(engine) : NULL;
            if (merge->merged)
                merged->cells = arena_copy(engine->arena, &both, sizeof both);
        }
    if (!has_one_fill) {
        merged->fill = merge_fills(objects[0].fill, objects[1].fill);
        merged->gap = objects[0].gap ? objects[0].gap : objects[1].gap;
        merged->epoch = ++engine->clock;
    }
}

static void merge_objects(Merge *merge, Region *region, const Object objects[2])
{
    const Object *a = &objects[0], *b = &objects[1];
    Object merged = *a;
    merge_cells(merge, region, objects, &merged);
    // Two states are worth keeping only if one of them is sure to show a fault.
    merge->losses +=
        (region_may_be_operand(region) && (a->life == LIFE_ENDED) != (b->life == LIFE_ENDED)) +
        (a->mapping != b->mapping);
    if (!merge->merged)
        return;
    merged.life = a->life == b->life ? a->life : LIFE_UNSURE;
    if (merged.life == LIFE_UNSURE && !merged.life_gap)
        merged.life_gap = b->life_gap ? b->life_gap : gap_here(merge->engine);
    merged.space_gap = a->space_gap ? a->space_gap : b->space_gap;
    merged.assumptions |= b->assumptions;
    merged.changed_fields = merge_changes(merge->engine, a->changed_fields, b->changed_fields);
    merged.unwritten = unwritten_merge(merge->engine, merge->choice, a->unwritten, b->unwritten);
    merged.may_be_mapped |= b->may_be_mapped || a->mapping != b->mapping;
    merged.mapping = a->mapping == b->mapping ? a->mapping : NULL;
    merged.old_value = a->old_value == b->old_value ? a->old_value : NULL;
    merged.unfetched = a->unfetched == b->unfetched ? a->unfetched : NULL;
    // A store under a test of the indices, as into one triangle, shows the layout all the same.
    bool is_by_index = merge->choice->kinds & SYMBOL_COUNTER;
    if (b->writes && (!a->writes || b->writes->older == a->writes))
        merged.writes = b->writes;
    state_put(merge->merged, region, merged);
    const Write *last = merged.writes;
    bool has_no_layout = last && !last->contents && !last->older && !last->lent;
    if (a->writes != b->writes && !is_by_index && !has_no_layout)
        layout_havoc(merge->merged, region);
}

// An allocation or a local that one side never made cannot matter to it. Nor can what a pointer
// from outside leads to, on a side where it is null.
static bool is_absent(const State *state, Region *region)
{
    const Region *root = region_root(region);
    if (root->kind == REGION_UNKNOWN)
        return root->is_tested && facts_contain(state->facts, (Test){ZERO, root->address});
    return root->birth && !memory_find(state->memory, root);
}

static void merge_region(Merge *merge, Region *region)
{
    State *a = merge->sides[0], *b = merge->sides[1];
    const Object objects[2] = {state_object(a, region), state_object(b, region)};
    const Region *root = region_root(region);
    if (!merge->merged && root->kind == REGION_UNKNOWN && root->address->kinds & SYMBOL_GAP &&
        engine_is_costly(merge->engine))
        return; // nothing is decided about memory that the engine has lost track of
    if (is_absent(a, region) && merge->merged)
        state_put(merge->merged, region, objects[1]);
    else if (!is_absent(a, region) && !is_absent(b, region))
        merge_objects(merge, region, objects);
}

static RegionList list_differences(Merge *merge)
{
    State *a = merge->sides[0], *b = merge->sides[1];
    RegionList differences = memory_differences(merge->engine, a->memory, b->memory);
    if (!merge->engine->has_families)
        return differences;
    // A side that has not used a member of a family has it as its prototype is.
    list_each (Region *const, region, &differences) {
        State *states[] = {a, b, merge->merged};
        for (size_t i = 0; i < LENGTH(states) && (*region)->prototype; i++)
            if (states[i] && memory_find(states[i]->memory, (*region)->prototype))
                family_materialise(states[i], *region);
    }
    return memory_differences(merge->engine, a->memory, b->memory);
}

// Paths that stay apart are compared at every join, and mostly still differ where some last did.
static bool has_known_conflict(Merge *merge)
{
    Engine *engine = merge->engine;
    for (size_t i = 0; i < LENGTH(engine->conflicts) && !merge->losses; i++) {
        Region *region = engine->conflicts[i];
        if (region && memory_find(merge->sides[0]->memory, region) !=
                          memory_find(merge->sides[1]->memory, region))
            merge_region(merge, region);
    }
    return merge->losses > 0;
}

// Counts no further than `enough`.
static int count_losses(State *a, State *b, int enough)
{
    Engine *engine = a->engine;
    State sides[2] = {*a, *b}; // a load may change a state, so copies are read
    for (int side = 0; side < 2; side++) {
        state_snapshot(side ? b : a);
        state_snapshot(&sides[side]);
    }
    Merge merge = {.engine = engine, .sides = {&sides[0], &sides[1]}};
    merge.losses =
        a->exception.types && b->exception.types && a->exception.types != b->exception.types;
    if (enough == 1 && has_known_conflict(&merge))
        return 1;
    RegionList differences = list_differences(&merge);
    Region *last = NULL;
    size_t compared = 0;
    while (compared < differences.count && merge.losses < enough)
        merge_region(&merge, last = differences.items[compared++]);
    engine->steps += compared / 4 + differences.count / 32;
    if (enough == 1 && merge.losses && last && !region_root(last)->prototype)
        engine->conflicts[engine->conflict_count++ % LENGTH(engine->conflicts)] = last;
    return merge.losses;
}

static size_t depth_of(const Fact *facts)
{
    return facts ? facts->depth : 0;
}

static uint32_t time_of_parting(const Fact *a, const Fact *b)
{
    const Fact *common = facts_in_common(a, b);
    uint32_t time = UINT32_MAX;
    for (; a != common; a = a->previous)
        time = a->time && a->time < time ? a->time : time;
    return time;
}

static State *merge_pair(State *a, State *b)
{
    Merge merge = {.engine = a->engine, .sides = {a, b}, .merged = state_fork(a)};
    State *merged = merge.merged;
    gap_open(a->engine, GAP_PATHS, NULL);
    merged->exit_gap = b->exit_gap ? a->exit_gap : NULL;
    const Gap *exits[] = {b->exit_gap ? NULL : a->exit_gap, a->exit_gap ? NULL : b->exit_gap};
    merge.parted = time_of_parting(a->facts, b->facts);
    merged->facts =
        facts_merge(a->engine->algebra, (const Fact *[]){a->facts, b->facts}, exits, &merge.choice);
    merged->facts_at_possible_exit =
        facts_in_common(a->facts_at_possible_exit, b->facts_at_possible_exit);
    merged->facts_at_pointer_store =
        facts_in_common(a->facts_at_pointer_store, b->facts_at_pointer_store);
    merged->lost_statements = a->lost_statements ? a->lost_statements : b->lost_statements;
    if (a->exception.types != b->exception.types)
        merged->exception.types = "";
    merged->exception.is_from_gap &= b->exception.is_from_gap;
    merged->pending = order_merge(a->engine, a->pending, b->pending, 0);
    if (!a->capture_stream) {
        merged->capture_stream = b->capture_stream;
        merged->capture_start = b->capture_start;
    }
    if (b->device_gap_time > a->device_gap_time) {
        merged->device_gap = b->device_gap;
        merged->device_gap_time = b->device_gap_time;
    }
    if (b->last_possible_wait > a->last_possible_wait)
        merged->last_possible_wait = b->last_possible_wait;
    if (a->capture_stream != b->capture_stream)
        order_may_wait(merged); // the capture is no longer sure
    if (b->last_implicit_wait > a->last_implicit_wait)
        merged->last_implicit_wait = b->last_implicit_wait;
    RegionList differences = list_differences(&merge);
    a->engine->steps += differences.count / 4;
    list_each (Region *const, region, &differences)
        merge_region(&merge, *region);
    list_each (const Value, value, &merge.lost)
        memory_lose_pointer(merged, *value);
    return merged;
}

// Marks each path that made a call that may not return after it diverged from another path. A path
// that also stores a pointer is not marked, since an error handler would not.
static void mark_possible_exits(const StateList *states)
{
    enum { NEIGHBOURS = 16 }; // paths compared on each side, since there may be thousands
    for (size_t i = 0; i < states->count; i++) {
        State *state = states->items[i];
        for (size_t j = i < NEIGHBOURS ? 0 : i - NEIGHBOURS;
             j < states->count && j <= i + NEIGHBOURS && !state->exit_gap; j++) {
            const State *other = states->items[j];
            size_t shared = depth_of(facts_in_common(state->facts, other->facts));
            if (depth_of(state->facts_at_possible_exit) > shared &&
                depth_of(other->facts_at_possible_exit) <= shared &&
                depth_of(state->facts_at_pointer_store) <= shared)
                state->exit_gap = state->possible_exit;
        }
    }
}

// Among the earlier states, finds the one whose merge loses least, and then shares the most facts.
// Returns `index` if each loses something and the merge is not forced.
static size_t best_partner(const StateList *states, size_t index, bool is_forced)
{
    State *state = states->items[index];
    size_t best = index, best_depth = 0;
    int least = is_forced ? INT32_MAX - 1 : 0;
    if (is_forced && index == 1)
        return 0;
    for (size_t i = index; i-- > 0;) {
        size_t depth = depth_of(facts_in_common(states->items[i]->facts, state->facts));
        int enough = best == index || depth > best_depth ? least + 1 : least;
        int losses = enough ? count_losses(states->items[i], state, enough) : 0;
        if (losses < enough) {
            best = i;
            best_depth = depth;
            least = losses;
        }
    }
    return best;
}

static void merge_alike(StateList *states, size_t limit)
{
    if (states->count < 2)
        return;
    // Paths that diverged last are merged first, so that their opposite tests cancel.
    for (size_t i = 1; i < states->count; i++)
        for (size_t j = i;
             j > 0 && depth_of(states->items[j]->facts) > depth_of(states->items[j - 1]->facts);
             j--) {
            State *deeper = states->items[j];
            states->items[j] = states->items[j - 1];
            states->items[j - 1] = deeper;
        }
    mark_possible_exits(states);
    size_t kept = 1;
    for (size_t i = 1; i < states->count && !engine_is_over_hard_budget(states->items[0]->engine);
         i++) {
        states->items[kept] = states->items[i];
        size_t partner = best_partner(states, kept, kept == limit);
        if (partner < kept)
            states->items[partner] = merge_pair(states->items[partner], states->items[kept]);
        else
            kept++;
    }
    states->count = kept;
}

void states_merge(StateList *states, size_t limit)
{
    // Paths with an exception in flight go to a different block, so they are merged only with each
    // other.
    size_t normal = 0;
    for (size_t i = 0; i < states->count; i++) {
        State *state = states->items[i];
        if (state->exception.is_in_flight)
            continue;
        states->items[i] = states->items[normal];
        states->items[normal++] = state;
    }
    if (states->count < 2)
        return;
    StateList throwing = {states->items + normal, states->count - normal, 0};
    states->count = normal;
    merge_alike(states, limit);
    merge_alike(&throwing, limit);
    list_each (State *const, state, &throwing)
        states->items[states->count++] = *state;
}
