#include "analyzer/engine/models/views.h"

#include "analyzer/engine/state/tensor.h"
#include "analyzer/solver/equalities.h"
#include "analyzer/solver/rewrite.h"
#include "common/text.h"

void view_forget_strides(Engine *engine, TensorView *view, Provenance provenance)
{
    view->strides = extents_unknown(engine, provenance, "stride", view->sizes->rank);
    view->is_dense = provenance_symbol(engine, &provenance, ".is_contiguous()");
    view->has_shown_strides = false;
}

TensorView *view_unknown(Engine *engine, Provenance provenance, Location location)
{
    Region *storage = region_create(
        engine, (Region){.kind = provenance.kind & SYMBOL_GAP ? REGION_UNKNOWN : REGION_HEAP,
                         .name = provenance.name,
                         .location = location,
                         .address = provenance_symbol(engine, &provenance, ""),
                         .has_escaped = true});
    storage->birth = 0;
    // The types and places of a caller's tensors go together, as the fields of an object do.
    Provenance related = provenance;
    related.kind = provenance.kind & SYMBOL_GAP ? provenance.kind : SYMBOL_STATE;
    TensorView *view = arena_new(engine->arena, TensorView,
                                 .sizes = extents_unknown(engine, provenance, "size", NULL),
                                 .type = provenance_symbol(engine, &related, ".dtype()"),
                                 .place = provenance_symbol(engine, &related, ".device()"),
                                 .storage = value_start_of(engine, storage),
                                 .offset = engine->algebra->zero, .location = location);
    view->whole = view;
    view_forget_strides(engine, view, provenance);
    return view;
}

static bool are_equal(const State *state, const Poly *a, const Poly *b)
{
    int64_t difference;
    return facts_give_constant(state->facts, poly_subtract(a, b), &difference) && !difference;
}

Answer view_is_dense(State *state, const TensorView *view)
{
    const Poly *one = state->engine->algebra->one;
    if (!view->strides || are_equal(state, view->is_dense, one))
        return ANSWER_YES;
    int rank = extents_rank(state, view->sizes);
    if (view->is_dense || rank < 0)
        return ANSWER_UNKNOWN;
    const Poly *expected = one;
    for (int i = rank; i-- > 0;) {
        const Poly *size = extents_at(state, view->sizes, i);
        const Poly *stride = extents_at(state, view->strides, i);
        if (!are_equal(state, size, one) && !are_equal(state, stride, expected)) {
            // As everywhere, sizes are taken to be above 1, so a transpose is not dense.
            bool is_sure = view->whole && view->whole != view && poly_is(expected, 1) &&
                           view_is_dense(state, view->whole) == ANSWER_YES;
            return is_sure ? ANSWER_NO : ANSWER_UNKNOWN;
        }
        expected = poly_multiply(expected, size);
    }
    return ANSWER_YES;
}

Extents *view_strides(State *state, TensorView *view)
{
    view->has_shown_strides = true;
    return view_is_dense(state, view) == ANSWER_YES
               ? extents_dense_strides(state->engine, view->sizes)
               : view->strides;
}

const Poly *view_element_size(const State *state, const Poly *type)
{
    int64_t code;
    int64_t size =
        facts_give_constant(state->facts, type, &code) ? data_type_size(tensor_data_type(code)) : 0;
    return size ? poly_constant(state->engine->algebra, size) : NULL;
}

Space view_space(const State *state, const TensorView *view)
{
    int64_t place;
    if (!facts_give_constant(state->facts, view->place, &place))
        return SPACE_UNKNOWN;
    // What a caller gives on the host may be pinned, and so within the device's reach.
    return place == TENSOR_ON_DEVICE                                               ? SPACE_DEVICE
           : place == TENSOR_PAGEABLE || (place == TENSOR_ON_HOST && view->keeper) ? SPACE_HOST
                                                                                   : SPACE_UNKNOWN;
}

static void find_capacities(State *state, TensorView *whole, TensorLayout *layout)
{
    bool is_dense = whole->fills_in_any_order || view_is_dense(state, whole) == ANSWER_YES;
    if (is_dense || (whole->is_dense && !whole->has_shown_strides)) {
        layout->capacities = extents_products(state, whole->sizes);
        layout->untested = is_dense ? NULL : whole->is_dense;
        return;
    }
    int rank = extents_rank(state, whole->sizes);
    const Poly *span = state->engine->algebra->one;
    for (int i = 0; i < rank; i++)
        span = poly_add(span, poly_multiply(poly_plus(extents_at(state, whole->sizes, i), -1),
                                            extents_at(state, whole->strides, i)));
    if (rank >= 0 && span)
        list_push(state->engine->arena, &layout->capacities, span);
}

// Keeps the dimensions in order from the fastest, as far as their strides divide each other.
static void add_dimension(Arena *arena, Pattern *pattern, Dimension dimension)
{
    list_push(arena, &pattern->dimensions, dimension);
    for (Dimension *last = pattern->dimensions.items + pattern->dimensions.count - 1;
         last > pattern->dimensions.items && poly_divide_exactly(last[-1].stride, last->stride);
         last--) {
        *last = last[-1];
        last[-1] = dimension;
    }
}

static const Poly *without_other_sizes(Rewriter *rewriter, const Symbol *symbol)
{
    (void)rewriter;
    return symbol->name && string_ends_with(symbol->name, OTHER_SIZES) ? symbol->poly->algebra->one
                                                                       : symbol->poly;
}

static void find_pattern(State *state, TensorView *view, TensorLayout *layout)
{
    Engine *engine = state->engine;
    const Poly *one = engine->algebra->one, *elements = one;
    bool is_dense = view_is_dense(state, view) == ANSWER_YES;
    int rank = extents_rank(state, view->sizes);
    if (!is_dense && view->is_dense && (rank < 0 || !view->has_shown_strides))
        return;
    Rewriter closing = {without_other_sizes};
    Pattern pattern = {.bytes = one,
                       .location = view->location,
                       .origin = PATTERN_DECLARED,
                       .weight = PATTERN_TELLS};
    for (int i = rank < 0 ? view->sizes->front_read : rank; i-- > 0;) {
        const Poly *size = extents_at(state, view->sizes, i);
        const Poly *stride = is_dense ? elements : extents_at(state, view->strides, i);
        stride = rank < 0 && stride ? poly_rewrite(stride, &closing) : stride;
        if (!size || !stride)
            return;
        elements = poly_multiply(elements, size);
        pattern.bytes = poly_add(pattern.bytes, poly_multiply(stride, poly_plus(size, -1)));
        if (are_equal(state, size, one) || poly_is(stride, 0))
            continue;
        if (are_equal(state, stride, one) && !pattern.run)
            pattern.run = size;
        else
            add_dimension(engine->arena, &pattern, (Dimension){stride, size});
    }
    if (!pattern.run || !elements)
        return;
    layout->pattern = pattern;
    layout->read_elements = rank < 0 ? elements : NULL;
    layout->is_whole = view->whole == view;
}

Value view_data(State *state, TensorView *view)
{
    Engine *engine = state->engine;
    Value pointer = view->storage;
    if (pointer.kind != VALUE_POINTER)
        return pointer;
    const Poly *offset = poly_is(view->offset, 0)
                             ? view->offset
                             : poly_multiply(view->offset, view_element_size(state, view->type));
    pointer.poly = value_integer(engine, poly_add(pointer.poly, offset)).poly;
    int64_t code;
    pointer.type = facts_give_constant(state->facts, view->type, &code) ? tensor_data_type(code)
                                                                        : DATA_UNKNOWN;
    TensorLayout *layout = arena_new(engine->arena, TensorLayout, .type = view->type,
                                     .element_size = data_type_size(pointer.type));
    if (view->whole)
        find_capacities(state, view->whole, layout);
    find_pattern(state, view, layout);
    layout->pattern.start = pointer.poly;
    Shape *shape =
        arena_new(engine->arena, Shape, .start = pointer.poly,
                  .space = view->whole ? view_space(state, view) : SPACE_UNKNOWN, .tensor = layout);
    list_push(engine->arena, &shape->extents, NULL);
    pointer.shape = shape;
    return pointer;
}
