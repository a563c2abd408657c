// To a layout, `blockIdx.x * blockDim.x + threadIdx.x` is one loop, which the kernel's own test
// ends.
#include "analyzer/engine/state/engine.h"
#include "analyzer/engine/state/trace.h"
#include "analyzer/solver/rewrite.h"

static bool moves_with_the_grid(const Poly *poly, const GridAxis *axis)
{
    return !axis->block ||
           poly_coefficient(poly, axis->block) ==
               poly_multiply(poly_coefficient(poly, axis->thread), axis->block_length);
}

static const Poly *in_first_block(const Poly *poly, const GridAxis *axis)
{
    return axis->block ? poly_substitute(poly, axis->block, axis->block_length->algebra->zero)
                       : poly;
}

// The n of `if (i < n)`, or else the length of the whole axis.
static const Poly *threads_at_work(const State *state, const GridAxis *axis)
{
    for (const Fact *fact = state->facts; fact; fact = fact->previous) {
        const Poly *test = fact->either ? NULL : fact->test.poly;
        if (fact->origin != FROM_BRANCH || !poly_mentions(test, axis->thread))
            continue;
        const Poly *count = poly_plus(poly_add(in_first_block(test, axis), axis->thread->poly), 1);
        bool is_a_bound = fact->test.relation == NOT_NEGATIVE && moves_with_the_grid(test, axis) &&
                          !poly_depends_on(count, SYMBOL_COUNTER);
        return is_a_bound ? count : NULL;
    }
    return poly_multiply(axis->block_length,
                         axis->block ? axis->block->trips : axis->block_length->algebra->one);
}

const Poly *grid_offset(const State *state, const Poly *offset)
{
    Engine *engine = state->engine;
    for (int i = 0; i < GRID_AXES && engine->trace->is_in_kernel && offset; i++) {
        const GridAxis *axis = &engine->trace->grid[i];
        if (!axis->thread || !poly_mentions(offset, axis->thread))
            continue;
        const Poly *count = moves_with_the_grid(offset, axis) ? threads_at_work(state, axis) : NULL;
        if (!count)
            return NULL;
        const void *key[] = {axis->thread, count};
        Symbol *index =
            table_find(&engine->memos[MEMO_THREAD_INDEX], (const void *)key, sizeof key);
        if (!index) {
            index = symbol_create(engine->algebra, SYMBOL_COUNTER, NULL);
            index->trips = count;
            index->step = 1;
            table_insert(&engine->memos[MEMO_THREAD_INDEX], (const void *)key, sizeof key, index);
        }
        offset = poly_substitute(in_first_block(offset, axis), axis->thread, index->poly);
    }
    return offset;
}
