#include "analyzer/engine/run/carried.h"

#include "analyzer/engine/state/merge.h"
#include "analyzer/engine/state/relevance.h"
#include "analyzer/solver/rewrite.h"

enum { MAX_TRIES = 2 }; // guesses at a step: one from the IR, and one from a pass

Value carried_read(State *state, const Carried *carried)
{
    return memory_load(state, value_start_of(state->engine, carried->region), carried->type);
}

static Carried *find_carried(const Carry *carry, const Region *region)
{
    list_each (Carried, carried, &carry->carried)
        if (carried->region == region)
            return carried;
    return NULL;
}

// Takes `to - from` as the variable's step, if that is the same in every iteration.
static bool try_step(Carry *carry, Carried *carried, Value from, Value to)
{
    if (carried->steps_tried == MAX_TRIES || from.kind != to.kind || from.region != to.region ||
        !from.poly)
        return false;
    const Poly *step = poly_subtract(to.poly, from.poly);
    SymbolList symbols = {0};
    poly_gather_symbols(step, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->id >= carry->counter->id &&
            (*symbol)->kind & (SYMBOL_OPAQUE | SYMBOL_COUNTER))
            return false;
    if (!step || !carried_read(carry->before, carried).poly)
        return false;
    carried->kind = CARRY_STEPPED;
    carried->step = step;
    carried->steps_tried++;
    return true;
}

static bool is_scalar_type(const IrType *type)
{
    return type->kind == TYPE_INTEGER || type->kind == TYPE_POINTER || type->kind == TYPE_REAL;
}

typedef LIST(const IrInstruction *) InstructionList;

static InstructionList list_assignments(Arena *arena, const IrFunction *function, const Loop *loop)
{
    InstructionList assignments = {0};
    list_each (const uint32_t, block, &loop->blocks)
        list_each (const IrInstruction, instruction, &function->blocks.items[*block].instructions)
            if (instruction->kind == IR_STORE && instruction->address->kind == IR_ADDRESS &&
                is_scalar_type(instruction->address->variable->type))
                list_push(arena, &assignments, instruction);
    return assignments;
}

// Whether the variable points to a block that an earlier iteration made: see renewal.c.
static bool may_be_renewed(State *state, Region *variable, uint32_t began)
{
    const Cell *cell = state_object(state, variable).cells;
    const Region *target = cell && cell->value.kind == VALUE_POINTER ? cell->value.region : NULL;
    return target && target->kind == REGION_HEAP && target->birth > began;
}

Carry carry_guess(State *before, Frame *frame, const Loop *loop, uint32_t began)
{
    Engine *engine = before->engine;
    Carry carry = {.before = before,
                   .frame = frame,
                   .location = engine->location,
                   .start = ++engine->clock,
                   .pending = before->pending};
    carry.counter = symbol_create(engine->algebra, SYMBOL_COUNTER, NULL);
    InstructionList assignments = list_assignments(engine->arena, frame->function->ir, loop);
    list_each (const IrInstruction *const, assignment, &assignments) {
        const IrVariable *variable = (*assignment)->address->variable;
        Region *region = variable_region(engine, frame, variable);
        if (memory_find(before->memory, region) && !find_carried(&carry, region) &&
            !may_be_renewed(before, region, began))
            list_push(
                engine->arena, &carry.carried,
                (Carried){.region = region,
                          .kind = CARRY_SCALAR,
                          .type = variable->type,
                          .sign = variable->type->kind == TYPE_INTEGER ? SIGN_POSITIVE : SIGN_ANY});
    }
    State *top = carry_enter(&carry);
    list_each (const IrInstruction *const, assignment, &assignments) {
        const IrExpr *value = (*assignment)->value;
        Carried *carried =
            find_carried(&carry, variable_region(engine, frame, (*assignment)->address->variable));
        if (carried && !carried->steps_tried && value->a && value->kind != IR_LOAD &&
            carried->type->kind != TYPE_REAL)
            try_step(&carry, carried, carried_read(top, carried),
                     evaluate((Point){top, frame, (*assignment)->location}, value));
    }
    return carry;
}

static Value value_in_iteration(const Carry *carry, const Carried *carried, const Poly *iteration)
{
    Value value = carried_read(carry->before, carried);
    value.expr = NULL;
    value.poly = value_integer(carry->before->engine,
                               poly_add(value.poly, poly_multiply(carried->step, iteration)))
                     .poly;
    return value;
}

void carried_write(State *state, const Carried *carried, Value value)
{
    memory_store(state, value_start_of(state->engine, carried->region), value, carried->type->size);
}

// Keeps the fields, each of which is carried on its own if it changes.
static void replace_cells(State *state, Region *region, Fill fill)
{
    Object object = state_object(state, region);
    // The pointers that it held may come out of it again, as unknown ones.
    for (const Cell *cell = object.cells; cell; cell = cell->older)
        havoc_value(state, cell->value, &(Havoc){.aliases = true});
    object.cells = NULL;
    object.fill = fill;
    object.gap = gap_here(state->engine);
    object.epoch = ++state->engine->clock;
    state_put(state, region, object);
}

// The strongest sign that is proved for the value, up to `best`.
static Sign sign_of(const State *state, Value value, Sign best)
{
    while (best != SIGN_ANY &&
           (value.kind != VALUE_INTEGER ||
            !facts_prove_for_sizes(state->facts,
                                   poly_plus(value.poly, best == SIGN_POSITIVE ? -1 : 0))))
        best--;
    return best;
}

// Lets messages speak of the loop's variable, also where that does not count up from 0.
static void name_counter(const Carry *carry, const Carried *carried, Value value)
{
    Symbol *counter = carry->counter;
    if (counter->name || counter->in_named_terms || value.kind != VALUE_INTEGER ||
        !carried->region->name || (!poly_is(carried->step, 1) && !poly_is(carried->step, -1)))
        return;
    const Symbol *variable =
        symbol_create(value.poly->algebra, SYMBOL_OPAQUE, carried->region->name);
    const Poly *first = poly_substitute(value.poly, counter, value.poly->algebra->zero);
    counter->in_named_terms = poly_multiply(poly_subtract(variable->poly, first), carried->step);
}

// Notes that a store through the pointer may change a variable or a table. False if that is not
// new. Stores to the fields of a record are traced by the fields' names instead.
static bool add_target(const State *state, Carried *carried, Value pointer)
{
    Region *region = pointer.kind == VALUE_POINTER ? pointer.region : NULL;
    const Cell *cell = region ? state_object(state, region).cells : NULL;
    if (!cell || region->fields.count ||
        (cell->value.kind != VALUE_POINTER && cell->value.kind != VALUE_INTEGER) ||
        region_root(region)->kind == REGION_UNKNOWN)
        return false;
    list_each (Region *const, target, &carried->targets)
        if (*target == region)
            return false;
    list_push(state->engine->arena, &carried->targets, region);
    return true;
}

static void enter_one(Carry *carry, Carried *carried, State *top)
{
    Region *region = carried->region;
    Engine *engine = top->engine;
    const Unwritten *unwritten = state_object(top, region).unwritten;
    move_to(engine, carry->location);
    gap_open(engine, GAP_LOOP, region_name(engine, region));
    if (carried->kind == CARRY_STEPPED) {
        Value value = value_in_iteration(carry, carried, carry->counter->poly);
        carried_write(top, carried, value);
        name_counter(carry, carried, value);
    } else if (carried->kind == CARRY_SCALAR) {
        Value first = carried_read(top, carried);
        Value value = value_fresh(engine, carried->type, SYMBOL_OPAQUE, NULL);
        value.expr = carried->expr = value.region ? NULL : expr_carried(engine, first);
        carried->sign = sign_of(top, first, carried->sign);
        if (carried->sign != SIGN_ANY) {
            poly_as_symbol(value.poly)->is_natural = true;
            poly_as_symbol(value.poly)->is_positive = carried->sign == SIGN_POSITIVE;
        }
        if (first.kind == VALUE_POINTER) { // it may go on to all that it leads to, as along a list
            havoc_value(top, first, &(Havoc){.aliases = true});
            add_target(top, carried, first);
        }
        list_each (Region *const, target, &carried->targets)
            memory_stand_for(top, gap_here(engine), value_start_of(engine, *target));
        carried_write(top, carried, value);
    } else if (carried->kind == CARRY_CELLS) {
        replace_cells(top, region, carried->fill);
    }
    if (carried->ends_layout)
        layout_havoc(top, region);
    Object object = state_object(top, region);
    if (carried->changes_life) {
        object.life = LIFE_UNSURE;
        object.life_gap = gap_here(engine);
    }
    if (carried->changes_mapping) {
        object.mapping = NULL;
        object.may_be_mapped = true;
    }
    object.changed_fields =
        carried->changed_fields ? carried->changed_fields : object.changed_fields;
    if (unwritten && carried->is_written)
        object.unwritten = unwritten_merge(
            engine, choice_of_test((Test){ZERO, carry->counter->poly}), unwritten, NULL);
    if (carried->changes_life || carried->changes_mapping || carried->changed_fields ||
        carried->is_written)
        state_put(top, region, object);
}

State *carry_enter(Carry *carry)
{
    State *top = state_fork(carry->before);
    list_each (Carried, carried, &carry->carried)
        enter_one(carry, carried, top);
    top->pending = carry->pending;
    Test in_range = test_at_least(carry->last_iteration, carry->counter->poly);
    if (in_range.poly)
        top->facts = facts_push(top->engine->arena, top->facts,
                                (Fact){.test = in_range, .origin = FROM_LOOP, .share = 1});
    return top;
}

bool carry_is_made_in_the_loop(const Carry *carry, Region *region)
{
    const Region *root = region_root(region);
    return region->birth > carry->start ||
           ((root->kind == REGION_VARIABLE || root->prototype) && root->birth &&
            !memory_find(carry->before->memory, root));
}

// The invariant that the loop last had under this call string.
static const Carry **last_carry(const Carry *carry, const Loop *loop)
{
    Engine *engine = carry->before->engine;
    CallString key = call_string_of(engine, carry->frame);
    list_push(engine->arena, &key, (uintptr_t)loop);
    return table_value_or(&engine->settled_loops, key.items, key.count * sizeof *key.items,
                          &(const Carry *){NULL}, sizeof(const Carry *));
}

void carry_remember(const Carry *carry, const Loop *loop)
{
    *last_carry(carry, loop) = arena_copy(carry->before->engine->arena, carry, sizeof *carry);
}

static bool is_worth_recalling(const Carried *old, bool is_assigned)
{
    // Each pass has its own regions for the pointers that it has lost track of.
    const Region *root = region_root(old->region);
    if (root->kind == REGION_UNKNOWN && root->address->kinds & SYMBOL_GAP)
        return false;
    // A pointer that changed on one path may well stay as it is on this one.
    return old->kind != CARRY_STEPPED &&
           (is_assigned || old->kind != CARRY_SCALAR || old->type->kind != TYPE_POINTER);
}

void carry_recall(Carry *carry, const Loop *loop)
{
    Engine *engine = carry->before->engine;
    const Carry *last = engine_is_costly(engine) ? *last_carry(carry, loop) : NULL;
    if (!last)
        return;
    list_each (const Carried, old, &last->carried) {
        Carried seed = *old;
        if (seed.region->variable && seed.region->frame == last->frame)
            seed.region = variable_region(engine, carry->frame, seed.region->variable);
        Carried *guess = find_carried(carry, seed.region);
        seed.steps_tried = MAX_TRIES;
        seed.targets = (RegionList){0};
        if (!is_worth_recalling(&seed, guess != NULL) ||
            carry_is_made_in_the_loop(carry, seed.region))
            continue;
        if (guess)
            *guess = seed;
        else
            list_push(engine->arena, &carry->carried, seed);
    }
}

// The one cell of a variable or field that holds a single value, or NULL.
static const Cell *only_cell(const Object *object, const Region *region)
{
    const Cell *cell = object->cells;
    bool is_single = cell && !cell->older && poly_is(cell->offset, 0) &&
                     cell->value.kind != VALUE_COPY && !cell->counter;
    return is_single &&
                   (region->bytes ? region->bytes == cell->bytes : region->kind == REGION_FIELD)
               ? cell
               : NULL;
}

static bool scalar_holds(Carry *carry, Carried *carried, State *top, State *end)
{
    Value from = carried_read(top, carried), to = carried_read(end, carried);
    if (carried->kind == CARRY_SCALAR) {
        Sign assumed = carried->sign;
        carried->sign = sign_of(end, to, assumed);
        // The next iteration may free the target through the pointer, which is unknown there.
        Region *target = to.kind == VALUE_POINTER ? region_root(to.region) : NULL;
        bool is_newly_aliased = target && target->kind != REGION_UNKNOWN && !target->is_aliased &&
                                target->birth < carry->start &&
                                top->engine->last_blind_free > carry->start;
        if (is_newly_aliased)
            havoc_value(end, to, &(Havoc){.aliases = true});
        bool has_new_target = add_target(carry->before, carried, to);
        return !try_step(carry, carried, from, to) && carried->sign == assumed &&
               !is_newly_aliased && !has_new_target;
    }
    if (to.kind == from.kind && to.region == from.region &&
        poly_subtract(to.poly, from.poly) == carried->step)
        return true;
    if (!try_step(carry, carried, from, to))
        carried->kind = CARRY_SCALAR;
    return false;
}

static bool are_equal_cells(const Cell *a, const Cell *b)
{
    for (; a != b; a = a->older, b = b->older)
        if (!a || !b || a->offset != b->offset || a->bytes != b->bytes || a->counter ||
            b->counter || a->binding != b->binding || a->value.kind == VALUE_UNKNOWN ||
            !value_equal(a->value, b->value))
            return false;
    return true;
}

// Decides how to carry a region whose values were not expected to change. True if they did not, or
// if nothing was known of them anyway.
static bool values_hold(Carry *carry, Carried *carried, State *top, State *end)
{
    Object from = state_object(top, carried->region), to = state_object(end, carried->region);
    if (are_equal_cells(from.cells, to.cells) && from.fill == to.fill && from.epoch == to.epoch)
        return true;
    const Cell *cell = only_cell(&to, carried->region);
    if (cell) {
        carried->type = cell_type(top->engine, cell);
        Value first = carried_read(top, carried);
        if (value_equal(first, cell->value))
            return true;
        if (!try_step(carry, carried, first, cell->value))
            carried->kind = CARRY_SCALAR;
        return false;
    }
    bool knew_nothing = !from.cells && from.fill != FILL_ZERO && !carried->region->fields.count &&
                        data_type_is_floating(carried->region->element);
    if (knew_nothing && !to.cells)
        return true;
    carried->kind = CARRY_CELLS;
    carried->fill = to.fill >= FILL_INPUT ? to.fill : FILL_OPAQUE;
    return false;
}

static bool is_among(const ChangedFields *changes, const char *name)
{
    for (; changes; changes = changes->older)
        if (name ? names_contain(changes->names, name) : changes->names->is_full)
            return true;
    return false;
}

// Whether the changes from `top` to `end` name a field that the invariant does not.
static bool changes_other_fields(const ChangedFields *invariant, const ChangedFields *top,
                                 const ChangedFields *end)
{
    for (; end && end != top; end = end->older) {
        if (end->names->is_full && !is_among(invariant, NULL))
            return true;
        list_each (const char *const, name, &end->names->names)
            if (!is_among(invariant, *name))
                return true;
    }
    return false;
}

static bool region_holds(Carry *carry, Region *region, State *top, State *end, bool calls_cublas)
{
    Carried *carried = find_carried(carry, region);
    if (!carried) {
        list_push(top->engine->arena, &carry->carried, (Carried){region, .kind = CARRY_NUMBERS});
        carried = &carry->carried.items[carry->carried.count - 1];
    }
    bool holds = carried->kind != CARRY_NUMBERS || values_hold(carry, carried, top, end);

    Object from = state_object(top, region), to = state_object(end, region);
    if (!carried->changes_life && from.life != to.life) {
        carry->ends_a_life |= to.life == LIFE_ENDED && region_may_be_operand(region);
        carried->changes_life = true;
        holds = false;
    }
    if (!carried->changes_mapping && from.mapping != to.mapping) {
        carried->changes_mapping = true;
        holds = false;
    }
    if (changes_other_fields(carried->changed_fields, from.changed_fields, to.changed_fields)) {
        carried->changed_fields = to.changed_fields;
        holds = false;
    }
    if (!carried->is_written && calls_cublas && from.unwritten != to.unwritten) {
        carried->is_written = true;
        holds = false;
    }
    if (!carried->ends_layout && calls_cublas && from.writes != to.writes) {
        carried->ends_layout = true;
        holds = false;
    }
    return holds;
}

// A pass that took a vector's size to stand still has stored to one element, where the loop really
// stores to each in turn. So if a pass finds a new step, what it found of elements is not kept.
static void drop_elements(Carry *carry, size_t first_new)
{
    Carried *all = carry->carried.items;
    const Region *stepper = NULL;
    for (size_t i = first_new; i < carry->carried.count; i++)
        if (all[i].kind == CARRY_STEPPED)
            stepper = region_root(all[i].region);
    size_t kept = first_new;
    for (size_t i = first_new; i < carry->carried.count; i++) {
        const Region *root = region_root(all[i].region);
        if (!stepper || all[i].kind != CARRY_SCALAR || root->kind != REGION_HEAP || root == stepper)
            all[kept++] = all[i];
    }
    carry->carried.count = kept;
}

bool carry_holds(Carry *carry, State *top, State *end, bool calls_cublas)
{
    bool holds = true;
    size_t known = carry->carried.count;
    // A variable that was expected to step, and stood still, is not among the differences.
    list_each (Carried, carried, &carry->carried)
        if (carried->kind == CARRY_STEPPED || carried->kind == CARRY_SCALAR)
            holds &= scalar_holds(carry, carried, top, end);
    RegionList differences = memory_differences(top->engine, top->memory, end->memory);
    list_each (Region *const, region, &differences)
        if (!carry_is_made_in_the_loop(carry, *region))
            holds &= region_holds(carry, *region, top, end, calls_cublas);
    drop_elements(carry, known);
    Engine *engine = top->engine;
    if (calls_cublas && engine->has_many_streams &&
        !order_covers(engine, carry->pending, end->pending, carry->start)) {
        carry->pending = order_merge(engine, carry->pending, end->pending, carry->start);
        if (++carry->pending_changes > 2)
            carry->pending = order_widen(engine, carry->pending);
        holds = false;
    }
    return holds;
}

size_t carry_lost_pointers(const Carry *carry)
{
    size_t count = 0;
    list_each (const Carried, carried, &carry->carried)
        count += carried->kind == CARRY_SCALAR &&
                 (region_root(carried->region)->kind == REGION_OBJECT ||
                  (carried->type->kind == TYPE_POINTER &&
                   carried_read(carry->before, carried).kind == VALUE_POINTER &&
                   (!engine_is_costly(carry->before->engine) ||
                    value_is_relevant(carry->before, carried_read(carry->before, carried)))));
    return count;
}

static bool stops_being_zero(Value before, Value after)
{
    return before.kind == VALUE_REAL && after.kind == VALUE_REAL && before.real == 0 &&
           after.real != 0;
}

bool carry_sets_up(const Carry *carry, State *end)
{
    list_each (const Carried, carried, &carry->carried) {
        if (carried->kind == CARRY_SCALAR && carried->type->kind == TYPE_REAL &&
            stops_being_zero(carried_read(carry->before, carried), carried_read(end, carried)))
            return true;
        if (carried->kind != CARRY_SCALAR || carried->type->kind != TYPE_POINTER ||
            !value_is_null(carried_read(carry->before, carried)))
            continue;
        const Region *made = carried_read(end, carried).region;
        if (made && made->birth > carry->start &&
            (made->kind == REGION_OBJECT ||
             (made->kind == REGION_HEAP && made->space != SPACE_HOST)))
            return true;
    }
    return false;
}

bool carry_walks_a_list(const Carry *carry)
{
    list_each (const Carried, carried, &carry->carried) {
        const Region *first = carried->kind == CARRY_SCALAR && carried->type->kind == TYPE_POINTER
                                  ? carried_read(carry->before, carried).region
                                  : NULL;
        if (first && first->kind != REGION_UNKNOWN && first->kind != REGION_OBJECT &&
            first->fields.count)
            return true;
    }
    return false;
}

bool carry_multiplies(const Carry *carry, State *top, State *end)
{
    list_each (const Carried, carried, &carry->carried) {
        int64_t factor;
        if (carried->kind == CARRY_SCALAR && carried->type->kind == TYPE_INTEGER &&
            poly_is_constant(carried_read(carry->before, carried).poly, NULL) &&
            poly_is_constant(poly_divide_exactly(carried_read(end, carried).poly,
                                                 carried_read(top, carried).poly),
                             &factor) &&
            factor > 1)
            return true;
    }
    return false;
}
