// Turns the numbers and pointers of a loop's symbolic iteration into those of a given iteration.
#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/family.h"
#include "analyzer/engine/state/memory.h"
#include "analyzer/ir/build.h"
#include "analyzer/solver/rewrite.h"

const LoopBinding *binding_create(Engine *engine, LoopBinding binding)
{
    LoopBinding *known = table_find(&engine->members, &binding, sizeof binding);
    if (!known) {
        known = arena_copy(engine->arena, &binding, sizeof binding);
        table_insert(&engine->members, &binding, sizeof binding, known);
    }
    return known;
}

const LoopBinding *binding_compose(const State *state, const LoopBinding *inner,
                                   const LoopBinding *outer)
{
    if (!inner || !outer)
        return inner ? inner : outer;
    return binding_create(state->engine,
                          (LoopBinding){inner->counter, bind_poly(state, outer, inner->index),
                                        binding_compose(state, inner->outer, outer)});
}

const LoopBinding *binding_at(Engine *engine, const LoopBinding *binding, uint32_t time)
{
    if (!binding)
        return NULL;
    const Family *family = binding->counter->family;
    const LoopBinding *outer = binding_at(engine, binding->outer, time);
    return family && family->start < time && time <= family->finish
               ? binding_create(engine, (LoopBinding){binding->counter, binding->index, outer})
               : outer;
}

// The innermost loop of the binding in whose iteration the symbol was made, or NULL.
static const LoopBinding *maker_of(const LoopBinding *binding, const Symbol *symbol)
{
    while (binding && binding->counter != symbol &&
           !(binding->counter->family && binding->counter->id < symbol->id &&
             symbol->id < binding->counter->family->symbol_limit))
        binding = binding->outer;
    return binding;
}

// A value that differs between iterations in a way that is not known. One iteration has one.
static Value unknown_in(Engine *engine, const LoopBinding *binding, const void *original,
                        const IrType *type, const char *name)
{
    const void *key[] = {binding, original, type, NULL};
    Value *known = table_find(&engine->members, key, sizeof key);
    if (!known) {
        Value value = value_fresh(engine, type, SYMBOL_OPAQUE, name);
        known = arena_copy(engine->arena, &value, sizeof value);
        table_insert(&engine->members, key, sizeof key, known);
    }
    return *known;
}

static const Poly *number_or_address(Value value)
{
    return value.kind == VALUE_POINTER ? value.region->address : value.poly;
}

// A symbol that was read from memory, as `dim[i]` is, is read again at the bound address. `maker`
// is its maker_of. The result is `same` if the symbol is the same in every iteration.
static Value bind_unknown(const State *state, const LoopBinding *maker, const Symbol *symbol,
                          const IrType *type, Value same)
{
    Engine *engine = state->engine;
    const Family *family = maker->counter->family;
    const LoadedFrom *from = symbol->loaded_from;
    if (from) {
        Value address = value_pointer(engine, from->region, from->offset);
        Value again = memory_peek(state, family->end, NULL, address, from->type);
        if (number_or_address(again) == symbol->poly)
            return memory_peek(state, family->end, maker, address, from->type);
    } else if (symbol->birth && symbol->birth <= family->start) {
        return same;
    }
    maker = binding_at(engine, maker, family->finish);
    if (symbol->original) { // it is of an earlier loop, at an index that this one gives
        maker = binding_compose(state, symbol->binding, maker);
        symbol = symbol->original;
        maker = binding_at(engine, maker, maker->counter->family->finish);
    }
    Value value = unknown_in(
        engine, maker, symbol, type,
        symbol->name ? element_name(engine, symbol->name, poly_text(maker->index)) : NULL);
    Symbol *bound = poly_as_symbol(number_or_address(value));
    bound->original = symbol;
    bound->binding = maker;
    bound->is_natural = symbol->is_natural;
    if (value.kind == VALUE_INTEGER && symbol->origin & SYMBOL_FREE)
        bound->origin = symbol->origin;
    bound->gap = symbol->gap ? symbol->gap : gap_here(engine);
    return value;
}

typedef struct {
    Rewriter rewriter;
    const State *state;
    const LoopBinding *binding;
} Binder;

static const Poly *bind_select(Binder *binder, const Symbol *select)
{
    const Poly *a = poly_rewrite(select->a, &binder->rewriter);
    const Poly *b = poly_rewrite(select->b, &binder->rewriter);
    SymbolList symbols = {0};
    fact_gather_symbols(&(Fact){.either = select->choice}, &symbols);
    bool varies = false;
    list_each (Symbol *const, symbol, &symbols)
        varies |= maker_of(binder->binding, *symbol) != NULL;
    if (!varies)
        return poly_select(select->choice, a, b);
    // As in `i == 0 ? inputs : hidden`.
    const Fact *first = select->choice->sides[0], *second = select->choice->sides[1];
    if (!first || !second || first->previous || second->previous || first->either ||
        second->either || test_negated(first->test).poly != second->test.poly ||
        test_negated(first->test).relation != second->test.relation)
        return NULL;
    Test test = {first->test.relation, poly_rewrite(first->test.poly, &binder->rewriter)};
    int64_t constant;
    if (poly_is_constant(test.poly, &constant))
        return test_holds_for(test.relation, constant) ? a : b;
    return poly_select(choice_of_test(test), a, b);
}

static const Poly *bind_symbol(Rewriter *rewriter, const Symbol *symbol)
{
    Binder *binder = (Binder *)rewriter;
    const LoopBinding *maker = maker_of(binder->binding, symbol);
    if (maker && maker->counter == symbol)
        return maker->index;
    if (symbol->kind == SYMBOL_QUOTIENT)
        return poly_quotient(poly_rewrite(symbol->a, rewriter), poly_rewrite(symbol->b, rewriter));
    if (symbol->kind == SYMBOL_SELECT)
        return bind_select(binder, symbol);
    if (!maker)
        return symbol->poly;
    Value same = {VALUE_INTEGER, .poly = symbol->poly};
    return number_or_address(bind_unknown(binder->state, maker, symbol, &ir_long_type, same));
}

const Poly *bind_poly(const State *state, const LoopBinding *binding, const Poly *poly)
{
    if (!binding || !poly)
        return poly;
    const Poly *bound = poly_rewrite(poly, &(Binder){{bind_symbol}, state, binding}.rewriter);
    return bound ? bound : unknown_in(state->engine, binding, poly, &ir_long_type, NULL).poly;
}

static Region *member_of(const State *state, Region *prototype, const LoopBinding *binding)
{
    Engine *engine = state->engine;
    binding = binding_at(engine, binding, prototype->birth);
    if (!binding)
        return prototype;
    list_each (Region *const, member, &prototype->members)
        if ((*member)->binding == binding)
            return *member;
    Region member = *prototype;
    member.bytes = bind_poly(state, binding, prototype->bytes);
    member.device = bind_poly(state, binding, prototype->device);
    member.narrowing = NULL;
    member.last_event = NULL;
    member.fields = member.pointees = member.members = (RegionList){0};
    member.is_prototype = member.is_aliased = false;
    member.prototype = prototype;
    member.binding = binding;
    Region *made = region_create(engine, member);
    list_push(engine->arena, &prototype->members, made);
    return made;
}

// The start of the region in the bound iteration.
static Value bind_region(const State *state, const LoopBinding *binding, Region *region)
{
    Engine *engine = state->engine;
    Value same = value_start_of(engine, region);
    if (region->kind == REGION_FIELD) {
        Value record =
            bind_value(state, binding, value_pointer(engine, region->parent, region->offset));
        return record.kind == VALUE_POINTER ? value_field(engine, record, region->field) : record;
    }
    if (region->prototype)
        return value_start_of(engine, member_of(state, region->prototype,
                                                binding_compose(state, region->binding, binding)));
    if (region->is_prototype)
        return value_start_of(engine, member_of(state, region, binding));
    const Symbol *address = region->kind == REGION_UNKNOWN ? poly_as_symbol(region->address) : NULL;
    const LoopBinding *maker = address ? maker_of(binding, address) : NULL;
    if (maker)
        return bind_unknown(state, maker, address, &ir_address_type, same);
    if (address || region->is_text || !binding_at(engine, binding, region->birth) ||
        (region->variable && region->frame && !binding_at(engine, binding, region->frame->birth)))
        return same;
    return unknown_in(engine, binding, region, &ir_address_type, region->name);
}

Region *bind_outside_region(const State *state, const LoopBinding *binding, Region *region)
{
    const Region *root = region_root(region);
    if (root->kind != REGION_UNKNOWN && binding_at(state->engine, binding, root->birth))
        return region;
    Value start = bind_region(state, binding, region);
    return start.kind == VALUE_POINTER && poly_is(start.poly, 0) ? start.region : NULL;
}

Value bind_value(const State *state, const LoopBinding *binding, Value value)
{
    if (!binding || value.kind == VALUE_UNDEFINED)
        return value;
    value.expr = NULL;
    value.reading = NULL;
    value.narrowing = NULL;
    value.shape = NULL;
    if (value.kind == VALUE_UNKNOWN)
        value.fraction = (Fraction){0};
    if (value.block)
        value.block = arena_new(state->engine->arena, PoolBlock,
                                bind_poly(state, binding, value.block->start),
                                bind_poly(state, binding, value.block->end), value.block->location,
                                .time = value.block->time);
    value.poly = bind_poly(state, binding, value.poly);
    if (value.kind != VALUE_POINTER)
        return value;
    Value start = bind_region(state, binding, value.region);
    if (start.kind != VALUE_POINTER)
        return (Value){0};
    value.region = start.region;
    value.poly = value_integer(state->engine, poly_add(start.poly, value.poly)).poly;
    return value;
}
