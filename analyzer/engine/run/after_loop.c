// The state after a loop, made from the one symbolic iteration.
#include "analyzer/engine/run/carried.h"
#include "analyzer/solver/prove.h"
#include "analyzer/solver/rewrite.h"

static void leave_array(Carry *carry, const Carried *carried, const State *top, State *end,
                        State *exit, bool is_complete)
{
    Region *region = carried->region;
    Object at_top = state_object(top, region), at_end = state_object(end, region);
    Object result = state_object(exit, region), before = state_object(carry->before, region);
    if (result.writes == at_top.writes) {
        result.writes = at_end.writes;
        result.unfetched = at_end.unfetched;
    }
    // A loop that writes to an array is assumed to run at least once.
    if (at_end.unwritten != at_top.unwritten || carried->is_written)
        result.unwritten = unwritten_after_loop(end, at_end.unwritten, carry->counter);
    result.assumptions |=
        at_end.assumptions | (result.unwritten != before.unwritten ? ASSUME_WRITTEN : 0);
    result.may_be_mapped |= at_end.may_be_mapped;
    result.space_gap = result.space_gap ? result.space_gap : at_end.space_gap;
    if (carried->kind == CARRY_NUMBERS && result.epoch == at_top.epoch) {
        result.fill = at_end.fill;
        result.gap = at_end.gap;
        result.epoch = at_end.epoch;
    }
    bool is_spread = is_complete && carry_spread(carry, carried, top, end, exit, &result);
    state_put(exit, region, result);
    for (const Cell *cell = before.cells; cell && carried->kind == CARRY_CELLS && !is_spread;
         cell = cell->older)
        if (cell->value.kind == VALUE_POINTER)
            memory_lose_pointer(exit, cell->value);
    if (is_spread)
        return;
    // What the iterations stored is unknown from here on, and comes back as pointers from a gap.
    for (const Cell *cell = at_end.cells; cell && carried->kind == CARRY_CELLS; cell = cell->older)
        if (cell->value.kind == VALUE_POINTER || cell->value.kind == VALUE_COPY)
            memory_stand_for(end, at_top.gap, cell->value);
    for (const ChangedFields *change = at_end.changed_fields;
         change && change != at_top.changed_fields; change = change->older)
        if (change->element)
            memory_stand_for(
                end, change->gap,
                memory_contents(end, value_pointer(end->engine, region, change->element)));
}

// The trip count; NULL if it may be negative, in which case the loop is skipped.
static const Poly *completed_trips(const Carry *carry)
{
    const Poly *trips = carry->counter->trips;
    return proves(carry->before->facts, SIZES, (Test){NOT_NEGATIVE, trips}) ? trips : NULL;
}

// Whether the value is, on every path, either `kept` or a new input of this iteration.
static bool is_kept_or_input(const Carry *carry, const Poly *value, const Poly *kept)
{
    const Symbol *symbol = poly_as_symbol(value);
    if (symbol && symbol->kind == SYMBOL_SELECT)
        return is_kept_or_input(carry, symbol->a, kept) && is_kept_or_input(carry, symbol->b, kept);
    return value == kept || (symbol && symbol->kind & (SYMBOL_INPUT | SYMBOL_EXTERNAL) &&
                             symbol->id > carry->counter->id);
}

// An assignment of a constant that depends on the input: the one leaf of a tree of selects that
// does not keep the old value.
typedef struct {
    const Choice *choice;
    int side;
    const Poly *value;
} FlagAssignment;

static bool find_switch(const Poly *value, const Poly *kept, FlagAssignment here,
                        FlagAssignment *found)
{
    const Symbol *select = poly_as_symbol(value);
    if (select && select->kind == SYMBOL_SELECT)
        return find_switch(select->a, kept, (FlagAssignment){select->choice, 0, select->a},
                           found) &&
               find_switch(select->b, kept, (FlagAssignment){select->choice, 1, select->b}, found);
    if (value == kept || (here.choice == found->choice && here.side == found->side && here.choice))
        return true;
    if (found->choice || !here.choice || !poly_is_constant(value, NULL) ||
        !(here.choice->kinds & SYMBOL_INPUT) || here.choice->kinds & (SYMBOL_GAP | SYMBOL_CALLER))
        return false;
    *found = here;
    return true;
}

// After a loop with `case 't': transposed = 1;`, whether the flag is set depends on a new input
// symbol. The variables that one option sets share that symbol.
static bool leave_switch(Carry *carry, const Carried *carried, Value at_top, Value at_end,
                         State *exit)
{
    Engine *engine = exit->engine;
    FlagAssignment found = {0};
    Value value = carried_read(carry->before, carried);
    if (value.kind != VALUE_INTEGER || at_end.kind != VALUE_INTEGER ||
        carried_read(exit, carried).poly != at_top.poly ||
        !find_switch(at_end.poly, at_top.poly, (FlagAssignment){0}, &found) || !found.choice)
        return false;
    const uintptr_t key[] = {(uintptr_t)found.choice, (uintptr_t)found.side,
                             (uintptr_t)carry->counter};
    Symbol *is_given = table_find(&engine->memos[MEMO_EARLY_EXIT], key, sizeof key);
    if (!is_given) {
        is_given = symbol_create(engine->algebra, SYMBOL_INPUT, NULL);
        table_insert(&engine->memos[MEMO_EARLY_EXIT], key, sizeof key, is_given);
    }
    value.poly = value_integer(engine, poly_select(choice_of_test((Test){NOT_ZERO, is_given->poly}),
                                                   found.value, value.poly))
                     .poly;
    carried_write(exit, carried, value);
    return true;
}

// After a loop that parses options, either each size is a free input or all have their defaults. A
// default below 2 is taken as a placeholder, and ignored.
static bool leave_option(Carry *carry, const Carried *carried, Value at_top, Value at_end,
                         State *exit)
{
    Engine *engine = exit->engine;
    if (carried->type->kind != TYPE_INTEGER || !poly_as_symbol(at_top.poly) || at_end.varies ||
        carried_read(exit, carried).poly != at_top.poly || at_end.poly == at_top.poly ||
        !is_kept_or_input(carry, at_end.poly, at_top.poly))
        return false;
    Value given =
        value_fresh(engine, carried->type, SYMBOL_INPUT, region_name(engine, carried->region));
    int64_t usual;
    if (poly_is_constant(carried_read(carry->before, carried).poly, &usual) && usual > 1 &&
        poly_mentions(at_end.poly, poly_as_symbol(at_top.poly))) {
        if (!carry->has_options)
            carry->has_options = choice_of_test(
                (Test){NOT_ZERO, symbol_create(engine->algebra, SYMBOL_INPUT, NULL)->poly});
        given.poly =
            poly_select(carry->has_options, given.poly, poly_constant(engine->algebra, usual));
    }
    carried_write(exit, carried, given);
    return true;
}

// A variable that each iteration sets afresh, as `cudaSetDevice(i)` does the current device, is
// left with the last one's value.
static bool leave_last_value(const Carry *carry, const Carried *carried, Value at_top, Value at_end,
                             State *exit)
{
    const Poly *last = poly_plus(carry->counter->trips, -1);
    if (at_end.kind != VALUE_INTEGER || carried_read(exit, carried).poly != at_top.poly ||
        !facts_prove_for_sizes(carry->before->facts, last))
        return false;
    SymbolList symbols = {0};
    poly_gather_symbols(at_end.poly, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->id > carry->counter->id && (*symbol)->kind != SYMBOL_QUOTIENT)
            return false;
    if (last->kinds)
        exit->engine->assumptions |= ASSUME_SIZES;
    carried_write(exit, carried,
                  value_integer(exit->engine, poly_substitute(at_end.poly, carry->counter, last)));
    return true;
}

// Whether the value depends on what the iteration read from an array or a file.
static bool depends_on_data(const Carry *carry, const Poly *value)
{
    SymbolList symbols = {0};
    poly_gather_symbols(value, &symbols);
    list_each (Symbol *const, each, &symbols) {
        const Symbol *symbol = *each;
        if (symbol->id > carry->counter->id &&
            (symbol->loaded_from || symbol->origin & SYMBOL_FREE ||
             (symbol->gap && symbol->gap->kind == GAP_DATA)))
            return true;
    }
    return false;
}

static bool grows_by_at_most_one(const Poly *before, const Poly *after)
{
    const Symbol *select = poly_as_symbol(after);
    if (select && select->kind == SYMBOL_SELECT)
        return grows_by_at_most_one(before, select->a) && grows_by_at_most_one(before, select->b);
    return after == before || after == poly_plus(before, 1);
}

// What a loop counts in its data, or the largest that it finds there, is a size like one that is
// read. It gets a new symbol, since inside the loop it may still have been zero.
static void leave_size_of_data(const Carry *carry, const Carried *carried, Value at_top,
                               Value at_end, State *exit, bool is_complete)
{
    Value value = carried_read(exit, carried);
    if (carried->sign != SIGN_NATURAL || value.poly != at_top.poly ||
        !depends_on_data(carry, at_end.poly))
        return;
    const Symbol *running = poly_as_symbol(value.poly);
    Symbol *size = symbol_create(value.poly->algebra, SYMBOL_OPAQUE, running->name);
    size->gap = running->gap;
    size->origin = SYMBOL_EXTERNAL;
    size->is_natural = size->may_be_one = true;
    // A count goes up by one at a time, and so is at most the number of trips.
    const Poly *trips = is_complete ? completed_trips(carry) : NULL;
    const Poly *most = poly_add(carried_read(carry->before, carried).poly, trips);
    if (most && grows_by_at_most_one(at_top.poly, at_end.poly))
        exit->facts = facts_assume(exit->facts, test_at_least(most, size->poly));
    value.poly = size->poly;
    carried_write(exit, carried, value);
}

void carry_leave(Carry *carry, State *top, State *end, State *exit, bool is_complete)
{
    Engine *engine = exit->engine;
    move_to(engine, carry->location);
    gap_open(engine, GAP_LOOP, NULL);
    if (end->last_implicit_wait > exit->last_implicit_wait)
        exit->last_implicit_wait = end->last_implicit_wait;
    if (end->last_possible_wait > exit->last_possible_wait)
        exit->last_possible_wait = end->last_possible_wait;
    if (!exit->lost_statements)
        exit->lost_statements = end->lost_statements;
    list_each (const Carried, carried, &carry->carried) {
        if (carried->kind == CARRY_CELLS || carried->kind == CARRY_NUMBERS) {
            leave_array(carry, carried, top, end, exit, is_complete);
            continue;
        }
        if (carried->kind == CARRY_SCALAR) {
            Value at_top = carried_read(top, carried), at_end = carried_read(end, carried);
            if (leave_option(carry, carried, at_top, at_end, exit) ||
                leave_switch(carry, carried, at_top, at_end, exit) ||
                (is_complete && leave_last_value(carry, carried, at_top, at_end, exit)))
                continue;
            leave_size_of_data(carry, carried, at_top, at_end, exit, is_complete);
        }
        Value value = carried_read(exit, carried);
        if (carried->kind == CARRY_SCALAR && carried->expr && !value.region) {
            value.expr = expr_after_loop(engine, carried->expr, carried_read(end, carried), value);
            carried_write(exit, carried, value);
        }
        if (carried->kind == CARRY_SCALAR && carried->type->kind == TYPE_POINTER) {
            // The variable may still hold its first pointer, which the engine no longer tracks.
            memory_lose_pointer(exit, carried_read(carry->before, carried));
            Value stored = carried_read(end, carried);
            const Symbol *lost = value.region ? poly_as_symbol(value.region->address) : NULL;
            if (stored.kind == VALUE_POINTER && stored.region != value.region)
                memory_stand_for(end, lost ? lost->gap : NULL, stored);
        } else if (carried->kind == CARRY_SCALAR && carried_read(end, carried).varies) {
            value.varies = true; // a sum over the inner index still varies with the outer ones
            carried_write(exit, carried, value);
        } else if (poly_mentions(value.poly, carry->counter)) {
            const Poly *trips = is_complete ? completed_trips(carry) : NULL;
            trips = trips ? trips : carry->iterations;
            value.poly =
                value_integer(engine, poly_substitute(value.poly, carry->counter, trips)).poly;
            carried_write(exit, carried, value);
        }
    }
    // Last, because work on the iteration's own memory is kept only if a pointer to it remains.
    exit->pending = order_merge(engine, exit->pending, end->pending, carry->start);
}
