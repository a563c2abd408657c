#include "analyzer/engine/models/extents.h"

#include "analyzer/solver/equalities.h"
#include "common/text.h"

const Poly *provenance_symbol(Engine *engine, const Provenance *provenance, const char *suffix)
{
    const char *name =
        provenance->name ? string_format(engine->arena, "%s%s", provenance->name, suffix) : NULL;
    Symbol *symbol = symbol_create(engine->algebra, provenance->kind, name);
    symbol->gap = provenance->gap;
    symbol->is_natural = true;
    return symbol->poly;
}

Provenance provenance_of_gap(Engine *engine)
{
    return (Provenance){SYMBOL_OPAQUE, gap_here(engine), NULL};
}

Extents *extents_unknown(Engine *engine, Provenance provenance, const char *accessor,
                         const Poly *rank)
{
    return arena_new(engine->arena, Extents,
                     .rank = rank ? rank : provenance_symbol(engine, &provenance, ".dim()"),
                     .provenance = provenance, .accessor = accessor);
}

Extents *extents_of(Engine *engine, const Poly *const *items, int count)
{
    Extents *extents = extents_unknown(engine, provenance_of_gap(engine), "size",
                                       poly_constant(engine->algebra, count));
    for (int i = 0; i < count; i++)
        extents->front[i] = items[i];
    return extents;
}

Extents *extents_dense_strides(Engine *engine, Extents *sizes)
{
    Extents *strides = extents_unknown(engine, sizes->provenance, "stride", sizes->rank);
    strides->dense_of = sizes;
    return strides;
}

int extents_rank(const State *state, const Extents *extents)
{
    int64_t rank;
    return facts_give_constant(state->facts, extents->rank, &rank) && rank >= 0 && rank <= MAX_RANK
               ? (int)rank
               : -1;
}

// Two symbols turn out to stand for one number, once the path knows the rank.
static void identify(State *state, const Poly *a, const Poly *b)
{
    if (a && b && a != b && !facts_contain(state->facts, test_equal(a, b)))
        state->facts = facts_assume(state->facts, test_equal(a, b));
}

static const Poly *item(Engine *engine, Extents *extents, int64_t index)
{
    const Poly **slot = index < 0 ? &extents->back[-1 - index] : &extents->front[index];
    if (!*slot)
        *slot = provenance_symbol(
            engine, &extents->provenance,
            string_format(engine->arena, ".%s(%d)", extents->accessor, (int)index));
    return *slot;
}

// Of a list of unknown rank: the product of its items but for the first `skipped` at one end.
static const Poly *open_product(Engine *engine, Extents *extents, bool is_from_back, int skipped)
{
    int read = is_from_back ? extents->back_read : extents->front_read;
    read = read > skipped ? read : skipped;
    const Poly **rest = &extents->rests[is_from_back][read];
    if (!*rest) {
        Provenance named = extents->provenance;
        named.name = named.name ? named.name : "tensor";
        *rest = provenance_symbol(engine, &named, OTHER_SIZES);
        poly_as_symbol(*rest)->may_be_one = true;
    }
    const Poly *product = *rest;
    for (int i = skipped; i < read; i++)
        product = poly_multiply(product, item(engine, extents, is_from_back ? -1 - i : i));
    return product;
}

static const Poly *dense_stride(State *state, Extents *sizes, int rank, int64_t index)
{
    if (rank < 0 && index >= 0)
        return open_product(state->engine, sizes, false, (int)index + 1);
    const Poly *stride = state->engine->algebra->one;
    for (int64_t i = index + 1; i < (rank < 0 ? 0 : rank); i++)
        stride = poly_multiply(stride, extents_at(state, sizes, i));
    return stride;
}

const Poly *extents_at(State *state, Extents *extents, int64_t index)
{
    int rank = extents_rank(state, extents), limit = rank < 0 ? MAX_RANK : rank;
    if (index >= limit || index < -limit)
        return NULL;
    index += index < 0 && rank >= 0 ? rank : 0;
    if (extents->dense_of)
        return dense_stride(state, extents->dense_of, rank, index);
    if (rank < 0) {
        int *read = index < 0 ? &extents->back_read : &extents->front_read;
        int count = (int)(index < 0 ? -index : index + 1);
        *read = count > *read ? count : *read;
        return item(state->engine, extents, index);
    }
    if (extents->product) { // which was asked for before the rank was known
        const Poly *product = state->engine->algebra->one;
        for (int i = 0; i < rank; i++)
            product = poly_multiply(product, item(state->engine, extents, i));
        identify(state, product, extents->product);
    }
    const Poly *from_back = extents->back[rank - 1 - index];
    identify(state, extents->front[index], from_back);
    return from_back && !extents->front[index] ? from_back : item(state->engine, extents, index);
}

const Poly *extents_product(State *state, Extents *extents)
{
    int rank = extents_rank(state, extents);
    if (rank < 0 && !extents->product)
        extents->product = provenance_symbol(state->engine, &extents->provenance, ".numel()");
    if (rank < 0)
        return extents->product;
    const Poly *product = state->engine->algebra->one;
    for (int i = 0; i < rank; i++)
        product = poly_multiply(product, extents_at(state, extents, i));
    return product;
}

PolyList extents_products(State *state, Extents *extents)
{
    Engine *engine = state->engine;
    PolyList products = {0};
    if (extents_rank(state, extents) >= 0) {
        list_push(engine->arena, &products, extents_product(state, extents));
        return products;
    }
    list_push(engine->arena, &products, open_product(engine, extents, false, 0));
    if (extents->back_read)
        list_push(engine->arena, &products, open_product(engine, extents, true, 0));
    if (extents->product)
        list_push(engine->arena, &products, extents->product);
    return products;
}

Extents *extents_splice(State *state, Extents *extents, int64_t index, int removed,
                        const Poly *added)
{
    Engine *engine = state->engine;
    int rank = extents_rank(state, extents), growth = (added != NULL) - removed;
    index += index < 0 && rank >= 0 ? rank + !removed : 0;
    if (rank >= 0 && index < 0)
        return NULL;
    // With an unknown rank, only the end that the index counts from is kept.
    bool is_from_back = index < 0;
    int64_t place = is_from_back ? -1 - index : index;
    const Extents *read = extents->dense_of ? extents->dense_of : extents;
    int64_t count = rank >= 0 ? rank : is_from_back ? read->back_read : read->front_read;
    count = rank < 0 && count < place + removed ? place + removed : count;
    if (place + removed > count || count > MAX_RANK || count + growth > MAX_RANK)
        return NULL;
    Provenance nameless = {extents->provenance.kind, extents->provenance.gap, NULL};
    Extents *result = extents_unknown(
        engine, nameless, extents->accessor,
        poly_plus(rank < 0 ? extents->rank : poly_constant(engine->algebra, rank), growth));
    const Poly **next = is_from_back ? result->back : result->front;
    for (int64_t i = 0; i <= count; i++) {
        if (i == place && added)
            *next++ = added;
        if (i < count && (i < place || i >= place + removed))
            *next++ = extents_at(state, extents, is_from_back ? -1 - i : i);
    }
    *(is_from_back ? &result->back_read : &result->front_read) = (int)count + growth;
    return result;
}

Extents *extents_infer(State *state, Extents *wanted, Extents *old)
{
    int rank = extents_rank(state, wanted), open = -1;
    const Poly *others = state->engine->algebra->one;
    for (int i = 0; i < rank; i++) {
        const Poly *size = extents_at(state, wanted, i);
        if (poly_is(size, -1))
            open = i;
        else
            others = poly_multiply(others, size);
    }
    if (open < 0)
        return wanted;
    const Poly *all = extents_product(state, old), *exact = poly_divide_exactly(all, others);
    const Poly *size = exact ? exact : poly_quotient(all, others);
    return size ? extents_splice(state, wanted, open, 1, size) : NULL;
}

const Poly *extents_equal(State *state, Extents *a, Extents *b)
{
    Engine *engine = state->engine;
    if (a == b)
        return engine->algebra->one;
    // One new symbol stands for the answer, and the side on which it is true has the equalities.
    Provenance either = a->provenance.name || !b->provenance.name ? a->provenance : b->provenance;
    either.name = NULL;
    Choice choice = *choice_of_test((Test){NOT_ZERO, provenance_symbol(engine, &either, "")});
    int rank = extents_rank(state, a) >= 0 ? extents_rank(state, a) : extents_rank(state, b);
    int count = rank >= 0 ? rank : a->front_read > b->front_read ? a->front_read : b->front_read;
    bool is_same = rank >= 0;
    for (int i = -1; i < count; i++) {
        Test test = i < 0 ? test_equal(a->rank, b->rank)
                          : test_equal(extents_at(state, a, i), extents_at(state, b, i));
        int64_t difference = 1;
        if (facts_give_constant(state->facts, test.poly, &difference) && difference)
            return engine->algebra->zero;
        is_same &= !difference;
        if (!test.poly || !difference)
            continue;
        choice.sides[0] =
            facts_push(engine->arena, choice.sides[0], (Fact){.test = test, .share = 1});
        choice.kinds |= test.poly->kinds;
        choice.filter |= test.poly->filter;
    }
    return is_same ? engine->algebra->one
                   : poly_select(arena_copy(engine->arena, &choice, sizeof choice),
                                 engine->algebra->one, engine->algebra->zero);
}
