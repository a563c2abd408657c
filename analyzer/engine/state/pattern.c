// The strides that a nest of loops or a declaration shows.
#include "analyzer/engine/state/engine.h"
#include "analyzer/solver/rewrite.h"

// A pattern that is being read off an offset.
typedef struct {
    Arena *arena;
    Pattern *pattern;
    int64_t element_size;
    bool is_contiguous; // some loop goes from one element to the next
} Strides;

static void add_dimension(Strides *strides, const Poly *stride, const Poly *count)
{
    if (poly_is(stride, strides->element_size)) {
        strides->pattern->run = strides->is_contiguous ? NULL : count;
        strides->is_contiguous = true;
    } else {
        list_push(strides->arena, &strides->pattern->dimensions, (Dimension){stride, count});
    }
}

// A loop over a triangle, such as `for (j = i; j < n; j++)`, starts each run one element later.
// Adds the stride without that element.
static void add_triangle(Strides *strides, const Poly *offset, const SymbolList *symbols)
{
    Pattern *pattern = strides->pattern;
    list_each (Symbol *const, symbol, symbols)
        if ((*symbol)->kind == SYMBOL_COUNTER &&
            poly_is(poly_coefficient(pattern->run, *symbol), -1))
            add_dimension(strides,
                          poly_plus(poly_coefficient(offset, *symbol), -strides->element_size),
                          NULL);
}

bool access_pattern(Engine *engine, const Poly *offset, int64_t element_size, Pattern *pattern)
{
    SymbolList symbols = {0};
    poly_list_symbols(offset, &symbols);
    pattern->start = poly_at_start(offset);
    pattern->bytes = poly_constant(engine->algebra, element_size);
    Strides strides = {engine->arena, pattern, .element_size = element_size};
    size_t counters = 0;
    bool is_linear = true;
    list_each (Symbol *const, symbol, &symbols) {
        const Symbol *counter = *symbol;
        if (counter->kind != SYMBOL_COUNTER) {
            is_linear &= !poly_depends_on(counter->poly, SYMBOL_COUNTER);
            continue;
        }
        counters++;
        const Poly *stride = poly_coefficient(offset, counter);
        is_linear &= poly_has_no_negative_term(stride) && !poly_depends_on(stride, SYMBOL_COUNTER);
        pattern->bytes =
            poly_add(pattern->bytes, poly_multiply(stride, poly_plus(counter->trips, -1)));
        // A loop whose variable is the index itself, and steps by more than one, walks in chunks.
        const Poly *step = poly_times(poly_coefficient(counter->bound, counter), -1);
        if (step && !poly_is(step, 1) && stride == poly_times(step, element_size)) {
            add_dimension(&strides, poly_constant(engine->algebra, element_size), NULL);
            continue;
        }
        add_dimension(&strides, stride, counter->trips);
        // A loop that takes every third row still shows the stride of one.
        const Poly *single =
            poly_divide_exactly(stride, poly_constant(engine->algebra, counter->step));
        if (single && single != stride)
            add_dimension(&strides, single, NULL);
    }
    if (is_linear)
        add_triangle(&strides, offset, &symbols);
    if (!is_linear || poly_depends_on(pattern->bytes, SYMBOL_COUNTER | SYMBOL_OPAQUE))
        pattern->bytes = NULL;
    return is_linear && counters > 1 && strides.is_contiguous && pattern->dimensions.count;
}

const Poly *shape_bytes(const Shape *shape)
{
    const Poly *bytes = poly_constant(shape->start->algebra, shape->element_size);
    list_each (const Poly *const, extent, &shape->extents)
        bytes = poly_multiply(bytes, *extent);
    return poly_depends_on(bytes, SYMBOL_OPAQUE) || poly_is(bytes, 0) ? NULL : bytes;
}

bool shape_pattern(Engine *engine, Value pointer, Pattern *pattern)
{
    const Shape *shape = pointer.shape;
    if (!shape || shape->extents.count < 2 || !shape->element_size)
        return false;
    *pattern = (Pattern){.start = shape->start,
                         .bytes = shape_bytes(shape),
                         .run = shape->extents.items[0],
                         .location = pointer.region->location,
                         .origin = PATTERN_DECLARED,
                         .weight = PATTERN_TELLS};
    const Poly *stride = poly_constant(engine->algebra, shape->element_size);
    for (size_t i = 1; i < shape->extents.count; i++) {
        stride = poly_multiply(stride, shape->extents.items[i - 1]);
        list_push(engine->arena, &pattern->dimensions,
                  (Dimension){stride, shape->extents.items[i]});
    }
    return true;
}
