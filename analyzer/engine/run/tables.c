// Tables that a loop fills: from the stores of its one symbolic iteration, to a cell that stands
// for those of all. See state/family.h for what the entries point to.
#include "analyzer/engine/run/carried.h"
#include "analyzer/engine/state/family.h"
#include "analyzer/solver/rewrite.h"

// Whether the iteration wrote or freed an object through a pointer that the loop made unknown. That
// may be an object of an earlier iteration, which then differs from the prototype.
static bool may_change_earlier_objects(const State *top, const State *end)
{
    RegionList differences = memory_differences(top->engine, top->memory, end->memory);
    list_each (Region *const, region, &differences) {
        const Region *root = region_root(*region);
        const Symbol *address = root->kind == REGION_UNKNOWN ? poly_as_symbol(root->address) : NULL;
        Object from = state_object(top, *region), to = state_object(end, *region);
        bool changes_values = !data_type_is_floating(root->element) &&
                              (from.cells != to.cells || from.epoch != to.epoch);
        if (address && address->kind == SYMBOL_OPAQUE && address->gap &&
            (address->gap->kind == GAP_LOOP || address->gap->kind == GAP_PATHS) &&
            ((*region)->kind == REGION_FIELD || (*region)->fields.count || changes_values ||
             from.life != to.life))
            return true;
    }
    return false;
}

// Whether the iteration that leaves has allocated too. Its region could not also be the prototype.
static bool leaves_with_an_allocation(const Carry *carry, const State *top, const State *exit)
{
    RegionList differences = memory_differences(top->engine, top->memory, exit->memory);
    list_each (Region *const, region, &differences)
        if (((*region)->kind == REGION_HEAP || (*region)->kind == REGION_OBJECT) &&
            (*region)->birth > carry->start && !(*region)->prototype)
            return true;
    return false;
}

// The bytes from one iteration's place to the next one's; NULL unless that is steady and not zero.
static const Poly *stride_of(const Carry *carry, const Poly *offset)
{
    const Poly *stride = poly_coefficient(offset, carry->counter);
    SymbolList symbols = {0};
    poly_gather_symbols(offset, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if (*symbol != carry->counter && (*symbol)->kind != SYMBOL_COUNTER &&
            (poly_mentions((*symbol)->poly, carry->counter) ||
             ((*symbol)->id > carry->counter->id && (*symbol)->kind == SYMBOL_OPAQUE)))
            return NULL;
    return poly_is(stride, 0) || poly_mentions(stride, carry->counter) ? NULL : stride;
}

// Two nested loops that fill `table[i*n + j] = pool + (i*n + j)*size` are as one of `m*n` trips.
static bool flatten(const Carry *carry, Cell *cell)
{
    const Symbol *inner = cell->counter, *outer = carry->counter;
    Engine *engine = carry->before->engine;
    const Poly *parts[] = {cell->offset, cell->value.poly};
    if (cell->value.kind != VALUE_POINTER || cell->value.block ||
        cell->value.region->birth > carry->start || poly_mentions(inner->trips, outer))
        return false;
    for (size_t i = 0; i < LENGTH(parts); i++) {
        const Poly *step = poly_multiply(poly_coefficient(parts[i], inner), inner->trips);
        if (!step || step != stride_of(carry, parts[i]))
            return false;
    }
    Symbol *both = symbol_create(engine->algebra, SYMBOL_COUNTER, NULL);
    both->trips = poly_multiply(inner->trips, outer->trips);
    cell->counter = both;
    cell->offset = poly_substitute(poly_substitute(cell->offset, outer, engine->algebra->zero),
                                   inner, both->poly);
    cell->value.poly = poly_substitute(
        poly_substitute(cell->value.poly, outer, engine->algebra->zero), inner, both->poly);
    return both->trips && cell->offset && cell->value.poly;
}

static const Poly *offset_in(const Cell *cell, const Poly *iteration)
{
    return poly_substitute(cell->offset, cell->counter, iteration);
}

// Whether all that `a` stands for comes before all of `b`. Each may run in either direction.
static bool lies_before(const Fact *facts, const Cell *a, const Cell *b)
{
    const Poly *zero = a->offset->algebra->zero;
    for (int ends = 0; ends < 4; ends++) {
        const Poly *low = offset_in(a, ends & 1 ? poly_plus(a->counter->trips, -1) : zero);
        const Poly *high = offset_in(b, ends & 2 ? poly_plus(b->counter->trips, -1) : zero);
        if (!facts_prove_for_sizes(facts, poly_subtract(high, poly_add(low, a->bytes))))
            return false;
    }
    return true;
}

// Whether no iteration stores with one cell where another does with the other, as it would with
// `t[i] = p; t[n - i] = q`.
static bool are_apart(const Fact *facts, const Cell *a, const Cell *b)
{
    int64_t stride, distance;
    if (poly_is_constant(poly_coefficient(a->offset, a->counter), &stride) && stride &&
        poly_is_constant(poly_subtract(a->offset, b->offset), &distance) && distance % stride)
        return true;
    return lies_before(facts, a, b) || lies_before(facts, b, a);
}

// The one element whose fields the iteration stored, as in `layers[i].rows = n`. False if the
// table's fields changed in any other way.
static bool find_stored_element(const Object *top, const Object *end, const Poly **offset)
{
    for (const ChangedFields *change = end->changed_fields; change != top->changed_fields;
         change = change->older) {
        if (!change || !change->element || (*offset && change->element != *offset))
            return false;
        *offset = change->element;
    }
    return true;
}

static bool spread_cells(const Carry *carry, const Object *end, const Poly *element, Object *result)
{
    const Cell *before = result->cells;
    for (const Cell *cell = end->cells; cell; cell = cell->older) {
        Cell spread = *cell;
        spread.older = result->cells;
        spread.counter = cell->counter ? cell->counter : carry->counter;
        if (!stride_of(carry, cell->offset) || cell->binding ||
            (cell->counter && !flatten(carry, &spread)) || (element && element != cell->offset))
            return false;
        for (const Cell *other = result->cells; other != before; other = other->older)
            if (!are_apart(carry->before->facts, &spread, other))
                return false;
        result->cells = arena_copy(carry->before->engine->arena, &spread, sizeof spread);
    }
    return true;
}

// Whether the iteration read a pointer from the entries that earlier ones stored.
static bool reads_earlier_entries(const Carry *carry, const Region *table)
{
    list_each (Region *const, pointee, &table->pointees)
        if ((*pointee)->kind == REGION_UNKNOWN &&
            poly_as_symbol((*pointee)->address)->id > carry->counter->id)
            return true;
    list_each (Region *const, field, &table->fields)
        if (reads_earlier_entries(carry, *field))
            return true;
    return false;
}

bool carry_spread(Carry *carry, const Carried *carried, const State *top, State *end, State *exit,
                  Object *result)
{
    Engine *engine = exit->engine;
    Region *table = carried->region;
    Object at_top = state_object(top, table), at_end = state_object(end, table);
    Object spread = *result, before = state_object(carry->before, table);
    const Poly *element = NULL;
    bool has_cells = carried->kind == CARRY_CELLS;
    if (result->cells != at_top.cells || result->changed_fields != at_top.changed_fields ||
        at_end.fill != at_top.fill || at_end.epoch != at_top.epoch ||
        !find_stored_element(&at_top, &at_end, &element) ||
        (has_cells ? !at_end.cells : !element) || (element && !stride_of(carry, element)))
        return false;
    spread.cells = before.cells;
    spread.fill = before.fill;
    spread.epoch = before.epoch;
    spread.changed_fields = before.changed_fields;
    if ((has_cells && !spread_cells(carry, &at_end, element, &spread)) ||
        may_change_earlier_objects(top, end) ||
        (!carry->counter->family && leaves_with_an_allocation(carry, top, exit)))
        return false;
    if (reads_earlier_entries(carry, table))
        memory_let_escape(end, memory_contents(end, value_start_of(engine, table)));
    if (element) {
        const Poly *stride = stride_of(carry, element);
        spread.cells =
            arena_new(engine->arena, Cell, element,
                      poly_has_no_negative_term(stride) ? stride : poly_times(stride, -1),
                      memory_contents(end, value_pointer(engine, table, element)), carry->counter,
                      .older = spread.cells, ++engine->clock);
    }
    if (!carry->counter->family)
        family_create(carry->counter, carry->start, end, exit);
    *result = spread;
    return true;
}
