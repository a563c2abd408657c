#include "analyzer/engine/state/short_table.h"

#include "analyzer/engine/state/engine.h"
#include "analyzer/solver/prove.h"
#include "analyzer/solver/rewrite.h"

// A loop that walks the table in order is unrolled instead.
static bool may_pick_an_entry(const Poly *offset)
{
    if (!offset->kinds)
        return false;
    const Algebra *algebra = offset->algebra;
    for (size_t i = 0; i < offset->count; i++)
        if (offset->terms[i].factors[0] &&
            algebra->symbols.items[offset->terms[i].factors[0]]->kind != SYMBOL_COUNTER)
            return true;
    return false;
}

static bool is_entry(const State *state, const Poly *offset, const Poly *entry)
{
    return proves(state->facts, SIZES, test_equal(offset, entry));
}

static TableIndex index_into(const State *state, const Region *table, const Poly *offset,
                             int64_t length)
{
    int64_t bytes;
    if (length < 2 || length > MAX_PATHS || !poly_is_constant(table->bytes, &bytes) ||
        bytes % length)
        return (TableIndex){0};
    Algebra *algebra = offset->algebra;
    for (int64_t i = 0; i < length; i++)
        if (is_entry(state, offset, poly_constant(algebra, i * (bytes / length))))
            return (TableIndex){0};
    return (TableIndex){poly_divide_exactly(offset, poly_constant(algebra, bytes / length)),
                        length};
}

static bool is_fixed_sibling(const Region *other, const Region *field)
{
    return other->field == field->field && !other->offset->kinds;
}

TableIndex short_table_index(const State *state, const Region *region, const Poly *offset)
{
    int64_t length = 0;
    if (may_pick_an_entry(offset)) {
        for (const Cell *cell = state_object(state, region).cells; cell; cell = cell->older)
            length += !cell->offset->kinds && cell->value.kind != VALUE_UNKNOWN;
        return poly_is(region->bytes, length * (int64_t)sizeof(void *))
                   ? index_into(state, region, offset, length)
                   : (TableIndex){0};
    }
    while (region->kind == REGION_FIELD && !may_pick_an_entry(region->offset))
        region = region->parent;
    if (region->kind != REGION_FIELD || memory_find(state->memory, region))
        return (TableIndex){0};
    list_each (Region *const, sibling, &region->parent->fields)
        length += is_fixed_sibling(*sibling, region);
    return index_into(state, region->parent, region->offset, length);
}

Region *short_table_field(const State *state, const Region *field)
{
    if (!state->engine->has_split_on_index || !may_pick_an_entry(field->offset))
        return NULL;
    list_each (Region *const, sibling, &field->parent->fields)
        if (is_fixed_sibling(*sibling, field) && is_entry(state, field->offset, (*sibling)->offset))
            return *sibling;
    return NULL;
}
