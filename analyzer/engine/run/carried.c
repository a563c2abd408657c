#include "analyzer/engine/run/carried.h"

#include "analyzer/engine/state/merge.h"
#include "analyzer/symbolic/prove.h"
#include "analyzer/symbolic/rewrite.h"

static Value start_of(Engine *engine, Region *region)
{
    return value_pointer(engine, region, engine->algebra->zero);
}

static Value read_scalar(State *state, const Carried *carried)
{
    return memory_load(state, start_of(state->engine, carried->region), carried->type);
}

static Carried *find_carried(const Carry *carry, const Region *region)
{
    list_each (Carried, carried, &carry->carried)
        if (carried->region == region)
            return carried;
    return NULL;
}

// Takes the difference for the step, if it is the same in every iteration.
static bool try_step(Carry *carry, Carried *carried, Value from, Value to)
{
    enum { MAX_TRIES = 2 }; // a guess from the text, and one from a run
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
    if (!step || !read_scalar(carry->before, carried).poly)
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

Carry carry_guess(State *before, Frame *frame, const Loop *loop)
{
    Engine *engine = before->engine;
    Carry carry = {.before = before, .frame = frame, .start = ++engine->clock};
    carry.counter = symbol_create(engine->algebra, SYMBOL_COUNTER, NULL);
    InstructionList assignments = list_assignments(engine->arena, frame->function->ir, loop);
    list_each (const IrInstruction *const, assignment, &assignments) {
        const IrVariable *variable = (*assignment)->address->variable;
        Region *region = variable_region(engine, frame, variable);
        if (memory_find(before->memory, region) && !find_carried(&carry, region))
            list_push(engine->arena, &carry.carried,
                      (Carried){.region = region, .kind = CARRY_SCALAR, .type = variable->type});
    }
    State *top = carry_enter(&carry);
    list_each (const IrInstruction *const, assignment, &assignments) {
        const IrExpr *value = (*assignment)->value;
        Carried *carried =
            find_carried(&carry, variable_region(engine, frame, (*assignment)->address->variable));
        if (carried && !carried->steps_tried && value->a && value->kind != IR_LOAD &&
            carried->type->kind != TYPE_REAL)
            try_step(&carry, carried, read_scalar(top, carried),
                     evaluate((Point){top, frame, (*assignment)->location}, value));
    }
    return carry;
}

static Value value_in_iteration(const Carry *carry, const Carried *carried, const Poly *iteration)
{
    Value value = read_scalar(carry->before, carried);
    value.poly = value_integer(carry->before->engine,
                               poly_add(value.poly, poly_multiply(carried->step, iteration)))
                     .poly;
    return value;
}

static void write_scalar(State *state, const Carried *carried, Value value)
{
    memory_store(state, start_of(state->engine, carried->region), value, carried->type->size);
}

// Keeps the fields, each of which is carried on its own if it changes.
static void replace_cells(State *state, Region *region, Fill fill)
{
    Object object = state_object(state, region);
    object.cells = NULL;
    object.fill = fill;
    object.epoch = ++state->engine->clock;
    state_put(state, region, object);
}

static void enter_one(Carry *carry, const Carried *carried, State *top)
{
    Region *region = carried->region;
    if (carried->kind == CARRY_STEPPED) {
        Value value = value_in_iteration(carry, carried, carry->counter->poly);
        write_scalar(top, carried, value);
    } else if (carried->kind == CARRY_SCALAR) {
        write_scalar(top, carried, value_fresh(top->engine, carried->type, SYMBOL_OPAQUE, NULL));
    } else if (carried->kind == CARRY_CELLS) {
        replace_cells(top, region, carried->fill);
    }
    if (carried->ends_layout)
        layout_forget(top, region);
    if (carried->changes_life) {
        Object object = state_object(top, region);
        object.life = LIFE_UNSURE;
        object.mapping = NULL;
        object.may_be_mapped = true;
        state_put(top, region, object);
    }
}

State *carry_enter(Carry *carry)
{
    State *top = state_fork(carry->before);
    list_each (const Carried, carried, &carry->carried)
        enter_one(carry, carried, top);
    return top;
}

static bool is_made_in_the_loop(const Carry *carry, Region *region)
{
    const Region *root = region_root(region);
    return region->birth > carry->start || (root->kind == REGION_VARIABLE && root->birth &&
                                            !memory_find(carry->before->memory, root));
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
    Value from = read_scalar(top, carried), to = read_scalar(end, carried);
    if (carried->kind == CARRY_SCALAR)
        return !try_step(carry, carried, from, to);
    if (to.kind == from.kind && to.region == from.region &&
        poly_subtract(to.poly, from.poly) == carried->step)
        return true;
    if (!try_step(carry, carried, from, to))
        carried->kind = CARRY_SCALAR;
    return false;
}

// Decides how to carry a region whose values were not expected to change. True if they did not, or
// if nothing was known of them anyway.
static bool values_hold(Carry *carry, Carried *carried, State *top, State *end)
{
    Object from = state_object(top, carried->region), to = state_object(end, carried->region);
    if (from.cells == to.cells && from.fill == to.fill && from.epoch == to.epoch)
        return true;
    const Cell *cell = only_cell(&to, carried->region);
    if (cell) {
        carried->type = cell_type(top->engine, cell);
        Value first = read_scalar(top, carried);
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
    carried->fill = to.fill == FILL_AMBIENT ? FILL_AMBIENT : FILL_OPAQUE;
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
    if (!carried->changes_life && (from.life != to.life || from.mapping != to.mapping)) {
        carry->ends_a_life |= to.life == LIFE_ENDED;
        carried->changes_life = true;
        holds = false;
    }
    if (!carried->ends_layout && calls_cublas && from.writes != to.writes) {
        carried->ends_layout = true;
        holds = false;
    }
    return holds;
}

bool carry_holds(Carry *carry, State *top, State *end, bool calls_cublas)
{
    bool holds = true;
    // A variable that was expected to step, and stood still, is not among the differences.
    list_each (Carried, carried, &carry->carried)
        if (carried->kind == CARRY_STEPPED || carried->kind == CARRY_SCALAR)
            holds &= scalar_holds(carry, carried, top, end);
    RegionList differences = memory_differences(top->engine, top->memory, end->memory);
    list_each (Region *const, region, &differences)
        if (!is_made_in_the_loop(carry, *region))
            holds &= region_holds(carry, *region, top, end, calls_cublas);
    return holds;
}

bool carry_loses_pointers(const Carry *carry)
{
    list_each (const Carried, carried, &carry->carried)
        if (carried->kind == CARRY_SCALAR &&
            (region_root(carried->region)->kind == REGION_OBJECT ||
             (carried->type->kind == TYPE_POINTER &&
              read_scalar(carry->before, carried).kind == VALUE_POINTER)))
            return true;
    return false;
}

// What each iteration allocated, as one region.
static Value generalise(Carry *carry, Value value)
{
    if (value.kind != VALUE_POINTER || value.region->birth <= carry->start)
        return value;
    const Region *one = value.region;
    bool is_heap = one->kind == REGION_HEAP;
    Value many =
        value_fresh(carry->before->engine, &(IrType){.kind = TYPE_POINTER, .target = &(IrType){0}},
                    SYMBOL_OPAQUE, one->name);
    many.region->is_many = true;
    if (!is_heap)
        return many;
    many.region->kind = REGION_HEAP;
    many.region->space = one->space;
    many.region->location = one->location;
    many.region->element = one->element;
    many.region->bytes = poly_mentions(one->bytes, carry->counter) ? NULL : one->bytes;
    value.region = many.region;
    return value;
}

// If all that an iteration did to an array was to store pointers at its own index, the array holds
// them for every index. False if it did something else.
static bool spread_cells(Carry *carry, const Object *top, const Object *end, Object *result)
{
    if (end->fill != top->fill || end->epoch != top->epoch)
        return false;
    for (const Cell *cell = end->cells; cell; cell = cell->older) {
        const Poly *stride = poly_coefficient(cell->offset, carry->counter);
        if (cell->counter || cell->value.kind != VALUE_POINTER || !stride || poly_is(stride, 0))
            return false;
        result->cells = arena_new(carry->before->engine->arena, Cell, cell->offset, cell->bytes,
                                  generalise(carry, cell->value), carry->counter, result->cells);
    }
    return true;
}

static void leave_array(Carry *carry, const Carried *carried, const State *top, const State *end,
                        State *exit, bool is_complete)
{
    Region *region = carried->region;
    Object at_top = state_object(top, region), at_end = state_object(end, region);
    Object result = state_object(exit, region), before = state_object(carry->before, region);
    if (result.writes == at_top.writes) {
        result.writes = at_end.writes;
        result.transfer = at_end.transfer;
        result.unfetched = at_end.unfetched;
    }
    result.may_be_mapped |= at_end.may_be_mapped;
    result.space_is_unknown |= at_end.space_is_unknown;
    if (carried->kind == CARRY_NUMBERS && result.epoch == at_top.epoch) {
        result.fill = at_end.fill;
        result.epoch = at_end.epoch;
    }
    Object spread = result;
    spread.cells = before.cells;
    spread.fill = before.fill;
    spread.epoch = before.epoch;
    bool is_spread = carried->kind == CARRY_CELLS && is_complete && at_end.cells &&
                     result.cells == at_top.cells && spread_cells(carry, &at_top, &at_end, &spread);
    state_put(exit, region, is_spread ? spread : result);
    for (const Cell *cell = before.cells; cell && carried->kind == CARRY_CELLS && !is_spread;
         cell = cell->older)
        if (cell->value.kind == VALUE_POINTER)
            memory_forget(exit, cell->value);
}

// The number of iterations, where the loop is sure not to have been skipped for a negative count.
static const Poly *completed_trips(const Carry *carry)
{
    const Poly *trips = carry->counter->trips;
    return proves(carry->before->facts, SIZES, (Test){NOT_NEGATIVE, trips}) ? trips : NULL;
}

// Whether the value is either `kept` or, each time anew, something from outside.
static bool is_kept_or_input(const Carry *carry, const Poly *value, const Poly *kept)
{
    const Symbol *symbol = poly_as_symbol(value);
    if (symbol && symbol->kind == SYMBOL_SELECT)
        return is_kept_or_input(carry, symbol->a, kept) && is_kept_or_input(carry, symbol->b, kept);
    return value == kept ||
           (symbol && symbol->kind == SYMBOL_AMBIENT && symbol->id > carry->counter->id);
}

// A loop that reads options leaves each size free, or else all of them at their defaults. A default
// below 2 is more likely a placeholder.
static bool leave_option(Carry *carry, const Carried *carried, Value at_top, Value at_end,
                         State *exit)
{
    Engine *engine = exit->engine;
    if (carried->type->kind != TYPE_INTEGER || !poly_as_symbol(at_top.poly) || at_end.varies ||
        read_scalar(exit, carried).poly != at_top.poly || at_end.poly == at_top.poly ||
        !is_kept_or_input(carry, at_end.poly, at_top.poly))
        return false;
    Value given =
        value_fresh(engine, carried->type, SYMBOL_AMBIENT, region_name(engine, carried->region));
    int64_t usual;
    if (poly_is_constant(read_scalar(carry->before, carried).poly, &usual) && usual > 1 &&
        poly_mentions(at_end.poly, poly_as_symbol(at_top.poly))) {
        if (!carry->has_options)
            carry->has_options = choice_of_test(
                (Test){NOT_ZERO, symbol_create(engine->algebra, SYMBOL_PARAMETER, NULL)->poly});
        given.poly =
            poly_select(carry->has_options, given.poly, poly_constant(engine->algebra, usual));
    }
    write_scalar(exit, carried, given);
    return true;
}

void carry_leave(Carry *carry, State *top, State *end, State *exit, bool is_complete)
{
    Engine *engine = exit->engine;
    list_each (const Carried, carried, &carry->carried) {
        if (carried->kind == CARRY_CELLS || carried->kind == CARRY_NUMBERS) {
            leave_array(carry, carried, top, end, exit, is_complete);
            continue;
        }
        if (carried->kind == CARRY_SCALAR && leave_option(carry, carried, read_scalar(top, carried),
                                                          read_scalar(end, carried), exit))
            continue;
        Value value = read_scalar(exit, carried);
        if (carried->kind == CARRY_SCALAR && carried->type->kind == TYPE_POINTER) {
            // The pointer that it held is out of sight now, and so is whatever is stored through
            // it.
            memory_forget(exit, read_scalar(carry->before, carried));
        } else if (carried->kind == CARRY_SCALAR && read_scalar(end, carried).varies) {
            value.varies = true; // a sum over the inner index still varies with the outer ones
            write_scalar(exit, carried, value);
        } else if (poly_mentions(value.poly, carry->counter)) {
            const Poly *trips = is_complete ? completed_trips(carry) : NULL;
            value.poly =
                value_integer(engine, poly_substitute(value.poly, carry->counter, trips)).poly;
            write_scalar(exit, carried, value);
        }
    }
}
