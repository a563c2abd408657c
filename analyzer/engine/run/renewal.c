// A loop such as `w = w - step` over a matrix class leaves a new block in `w` after each iteration.
// If the old block is out of reach by then, and the new one is just like it, the state is as it was
// up to the blocks' names. So the new block takes the old one's name, and the pointer is invariant.
#include "analyzer/engine/run/carried.h"
#include "analyzer/ir/build.h"

typedef struct {
    Region *from, *to; // what a pointer leads to at the end of the iteration, and did at its top
} Renaming;

typedef struct {
    const Carry *carry;
    const State *top;
    State *end;
    LIST(Renaming) renamings;
    Table visited_copies;
} Renewal;

static Region *new_name(const Renewal *renewal, const Region *root)
{
    list_each (const Renaming, renaming, &renewal->renamings)
        if (renaming->from == root)
            return renaming->to;
    return NULL;
}

static bool is_taken(const Renewal *renewal, const Region *root)
{
    list_each (const Renaming, renaming, &renewal->renamings)
        if (renaming->to == root)
            return true;
    return false;
}

// The host and the device may race on any other kind of memory.
static bool is_plain_block(const Region *region)
{
    return region->kind == REGION_HEAP && !region->prototype && !region->is_prototype &&
           !region->blocks.count && (region->space == SPACE_HOST || region->space == SPACE_DEVICE);
}

static bool are_alike(const Renewal *renewal, const Region *from, const Region *to)
{
    const Unwritten *unwritten = state_object(renewal->end, from).unwritten;
    return is_plain_block(from) && is_plain_block(to) && from->bytes == to->bytes &&
           from->space == to->space && from->element == to->element && from->device == to->device &&
           from->device_gap == to->device_gap && !from->narrowing == !to->narrowing &&
           (!unwritten || unwritten == state_object(renewal->top, to).unwritten);
}

static Value pointer_at_top(const Renewal *renewal, Region *holder, const Cell *cell)
{
    const State *top = renewal->top;
    return memory_peek(top, top->memory, NULL, value_pointer(top->engine, holder, cell->offset),
                       &ir_address_type);
}

// Pairs the blocks that `holder` and its fields point to with those that `twin` did at the top.
static void find_renamings(Renewal *renewal, Region *holder, Region *twin, bool with_fields)
{
    Engine *engine = renewal->top->engine;
    for (const Cell *cell = state_object(renewal->end, holder).cells; cell; cell = cell->older) {
        if (cell->value.kind != VALUE_POINTER || cell->counter)
            continue;
        Value old = pointer_at_top(renewal, twin, cell);
        Region *from = region_root(cell->value.region);
        Region *to = old.kind == VALUE_POINTER ? region_root(old.region) : from;
        if (from == to || new_name(renewal, from) || is_taken(renewal, to) ||
            !are_alike(renewal, from, to))
            continue;
        list_push(engine->arena, &renewal->renamings, (Renaming){from, to});
        find_renamings(renewal, from, to, true);
    }
    for (size_t i = 0; with_fields && i < holder->fields.count; i++) {
        Region *field = holder->fields.items[i];
        find_renamings(renewal, field, region_field(engine, twin, field->offset, field->field),
                       true);
    }
}

static bool is_in_copy(Renewal *renewal, Value copy);

static bool is_held_in(Renewal *renewal, const Memory *memory, const Region *region)
{
    const Object *object = memory_find(memory, region);
    for (const Cell *cell = object ? object->cells : NULL; cell; cell = cell->older) {
        const Region *root =
            cell->value.kind == VALUE_POINTER ? region_root(cell->value.region) : NULL;
        if (new_name(renewal, root) || is_taken(renewal, root) || is_in_copy(renewal, cell->value))
            return true;
    }
    list_each (Region *const, field, &region->fields)
        if (is_held_in(renewal, memory, *field))
            return true;
    return false;
}

// Whether a snapshot has a pointer to one of the blocks. A snapshot cannot be changed.
static bool is_in_copy(Renewal *renewal, Value copy)
{
    if (copy.kind != VALUE_COPY)
        return false;
    const Region *root = region_root(copy.region);
    const uintptr_t key[] = {(uintptr_t)copy.memory, (uintptr_t)root};
    return table_add(&renewal->visited_copies, key, sizeof key) &&
           is_held_in(renewal, copy.memory, root);
}

// Whether the next iteration cannot read the region.
static bool is_dead(const Renewal *renewal, Region *region)
{
    Region *root = region_root(region);
    return state_object(renewal->end, root).life == LIFE_ENDED ||
           (is_taken(renewal, root) && !new_name(renewal, root)) ||
           (root->kind == REGION_VARIABLE && carry_is_made_in_the_loop(renewal->carry, root));
}

// Whether the region has a pointer to a block that loses its name, or one that was invariant and
// would no longer be.
static bool is_in_the_way(Renewal *renewal, Region *holder)
{
    for (const Cell *cell = state_object(renewal->end, holder).cells; cell; cell = cell->older) {
        if (is_in_copy(renewal, cell->value))
            return true;
        if (cell->value.kind != VALUE_POINTER)
            continue;
        Region *root = region_root(cell->value.region);
        if (!new_name(renewal, root)
                ? is_taken(renewal, root)
                : root->birth < renewal->carry->start && !new_name(renewal, region_root(holder)) &&
                      value_equal(cell->value, pointer_at_top(renewal, holder, cell)))
            return true;
    }
    return false;
}

static Region *renamed(const Renewal *renewal, Region *region)
{
    Region *root = new_name(renewal, region_root(region));
    return root ? region_same_part(renewal->top->engine, region, root) : region;
}

static const Cell *renamed_cells(const Renewal *renewal, const Cell *cells)
{
    if (!cells)
        return NULL;
    Cell cell = *cells;
    cell.older = renamed_cells(renewal, cells->older);
    if (cell.value.kind == VALUE_POINTER)
        cell.value.region = renamed(renewal, cell.value.region);
    return cell.older == cells->older && cell.value.region == cells->value.region
               ? cells
               : arena_copy(renewal->top->engine->arena, &cell, sizeof cell);
}

static void move_object(const Renewal *renewal, Region *region, const Object *old)
{
    Region *target = renamed(renewal, region);
    Object object = *old, at_top = state_object(renewal->top, target);
    object.cells = renamed_cells(renewal, old->cells);
    if (target == region && object.cells == old->cells)
        return;
    if (target != region && object.fill == at_top.fill && object.fill <= FILL_ZERO)
        object.epoch = at_top.epoch;
    target->bytes = region->bytes;
    state_put(renewal->end, target, object);
}

static void rename_blocks(Renewal *renewal, const RegionList *live)
{
    State *end = renewal->end;
    Engine *engine = end->engine;
    const Memory *memory = state_snapshot(end);
    move_to(engine, renewal->carry->location);
    gap_open(engine, GAP_LOOP, NULL);
    list_each (const Renaming, renaming, &renewal->renamings) {
        trace_gap(end, renaming->to, FILL_OPAQUE);
        state_remove(end, renaming->from);
        state_remove(end, renaming->to);
        if (renaming->from->is_aliased)
            region_alias(engine, renaming->to);
        if (renaming->from->has_escaped)
            region_escape(renaming->to);
    }
    list_each (Region *const, region, live)
        move_object(renewal, *region, memory_find(memory, *region));
    for (const PendingAccess *access = end->pending; access; access = access->older) {
        PendingAccess moved = *access;
        moved.region = new_name(renewal, access->region);
        moved.older = end->pending;
        if (moved.region)
            end->pending = arena_copy(engine->arena, &moved, sizeof moved);
    }
}

void carry_renew(const Carry *carry, const State *top, State *end)
{
    Engine *engine = end->engine;
    // Work on other streams, and the views of tensors, name blocks too.
    if (engine->has_many_streams || engine->memos[MEMO_VIEW].count)
        return;
    Renewal renewal = {carry, top, end, .visited_copies.arena = engine->arena};
    RegionList changed = memory_differences(engine, top->memory, end->memory);
    list_each (Region *const, region, &changed)
        if (!carry_is_made_in_the_loop(carry, *region))
            find_renamings(&renewal, *region, *region, false);
    if (!renewal.renamings.count)
        return;
    RegionList all = memory_differences(engine, NULL, end->memory), live = {0};
    engine->steps += all.count / 8;
    list_each (Region *const, region, &all) {
        if (is_dead(&renewal, *region) && !new_name(&renewal, region_root(*region)))
            continue;
        if (is_in_the_way(&renewal, *region))
            return;
        list_push(engine->arena, &live, *region);
    }
    rename_blocks(&renewal, &live);
}
