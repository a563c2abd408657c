// The intrinsics that models of tensor libraries are written over, which
// frontend/models/model/cublas_tidy/intrinsics.h declares.
//
// A model's object has one field, a pointer. A list of sizes points to a region that stands for its
// Extents. A tensor points to a region that all its copies share, whose one field points to a
// region that stands for its TensorView. So a gap that reaches a tensor loses its view, as it
// would lose any other pointer.
#include "analyzer/engine/models/views.h"
#include "analyzer/ir/build.h"
#include "analyzer/program/library.h"
#include "analyzer/solver/equalities.h"
#include "analyzer/solver/rewrite.h"
#include "common/text.h"

#include <string.h>

#define OBJECT_FIELD "tidy_object"
#define COUNT_FIELD "tidy_count"
#define VIEW_FIELD "tidy_view"

// As in tensor.h of the models. These are bits.
enum {
    MADE_UNWRITTEN = 1,
    MADE_UNIFORM = 2,
    MADE_IN_ANY_ORDER = 4,
    MADE_WITH_ANY_STRIDES = 8,
    MADE_OR_SHARED = 16,
    MADE_PINNED = 32,
};

static Engine *engine_of(const Invocation *call)
{
    return call->at.state->engine;
}

static TensorView *view_of_region(const Engine *engine, const Region *region)
{
    return table_find(&engine->memos[MEMO_VIEW], &region, sizeof region);
}

static void attach_extents(Engine *engine, const Region *region, Extents *extents)
{
    table_insert(&engine->memos[MEMO_EXTENTS], &region, sizeof region, extents);
}

static Value load_field(const Invocation *call, Value record, const char *field)
{
    return record.kind == VALUE_POINTER
               ? memory_load(call->at.state, value_field(engine_of(call), record, field),
                             &ir_address_type)
               : (Value){0};
}

static void store_field(const Invocation *call, Value record, const char *field, Region *target)
{
    Engine *engine = engine_of(call);
    if (record.kind == VALUE_POINTER)
        memory_store(call->at.state, value_field(engine, record, field),
                     value_start_of(engine, target), ir_address_type.size);
}

static Region *new_object(const Invocation *call)
{
    return region_create(engine_of(call), (Region){.kind = REGION_OBJECT, .name = ""});
}

static const Poly *integer(const Invocation *call, int position)
{
    return value_poly(engine_of(call), nth_argument(call, position));
}

static bool constant(const Invocation *call, int position, int64_t *value)
{
    return facts_give_constant(call->at.state->facts, integer(call, position), value);
}

static void return_integer(const Invocation *call, const Poly *poly)
{
    return_value(call, value_integer(engine_of(call), poly));
}

// The program's name for the model's object, or NULL.
static const char *name_of(const Invocation *call, Value object)
{
    if (object.kind != VALUE_POINTER)
        return NULL;
    const Region *root = region_root(object.region);
    bool is_the_models = root->variable && !root->location.file;
    return is_the_models ? NULL : region_name(engine_of(call), object.region);
}

// Of what an unknown pointer leads to. The sizes of a caller's tensor are as free as parameters.
static Provenance provenance_of(const Invocation *call, Value object, Value pointer)
{
    const Symbol *address = pointer.kind == VALUE_POINTER && pointer.region->kind == REGION_UNKNOWN
                                ? poly_as_symbol(pointer.region->address)
                                : NULL;
    if (!address)
        return provenance_of_gap(engine_of(call));
    return (Provenance){address->kind & SYMBOL_GAP ? address->kind : SYMBOL_PARAMETER, address->gap,
                        name_of(call, object)};
}

static Extents *extents_argument(const Invocation *call, int position)
{
    Engine *engine = engine_of(call);
    Value object = nth_argument(call, position), pointer = load_field(call, object, OBJECT_FIELD);
    Extents *extents =
        table_find(&engine->memos[MEMO_EXTENTS], &pointer.region, sizeof pointer.region);
    if (!extents)
        extents = extents_unknown(engine, provenance_of(call, object, pointer), "at", NULL);
    if (pointer.kind == VALUE_POINTER && pointer.region->kind == REGION_UNKNOWN)
        attach_extents(engine, pointer.region, extents);
    return extents;
}

static void make_extents(const Invocation *call, Extents *extents)
{
    Region *region = new_object(call);
    attach_extents(engine_of(call), region, extents);
    store_field(call, nth_argument(call, 1), OBJECT_FIELD, region);
}

static void attach_view(Engine *engine, Region *region, TensorView *view)
{
    table_insert(&engine->memos[MEMO_VIEW], &region, sizeof region, view);
    if (view->storage.kind == VALUE_POINTER)
        list_push(engine->arena, &region->pointees, region_root(view->storage.region));
    if (view->keeper)
        list_push(engine->arena, &region->pointees, view->keeper->count);
}

static Value view_pointer(const Invocation *call, int position)
{
    return load_field(call, load_field(call, nth_argument(call, position), OBJECT_FIELD),
                      VIEW_FIELD);
}

static TensorView *view_argument(const Invocation *call, int position)
{
    Engine *engine = engine_of(call);
    Value object = nth_argument(call, position), pointer = view_pointer(call, position);
    TensorView *view = view_of_region(engine, pointer.region);
    if (view)
        return view;
    Location declared = object.region ? object.region->location : (Location){0};
    view = view_unknown(engine, provenance_of(call, object, pointer),
                        declared.file ? declared : engine->location);
    if (pointer.kind == VALUE_POINTER && pointer.region->kind == REGION_UNKNOWN)
        attach_view(engine, pointer.region, view);
    return view;
}

static void count_owner(const Invocation *call, const Keeper *keeper, int change)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    if (!keeper || !memory_find(state->memory, keeper->count))
        return;
    Value address = value_field(engine, value_start_of(engine, keeper->count), COUNT_FIELD);
    const Poly *count =
        poly_plus(value_poly(engine, memory_load(state, address, &ir_long_type)), change);
    memory_store(state, address, value_integer(engine, count), ir_long_type.size);
    if (change > 0 || facts_prove_for_sizes(state->facts, poly_plus(count, -1)))
        return;
    gap_open(engine, GAP_DESTRUCTOR, keeper->storage->name); // for a life that is in doubt
    model_end_life(
        (Point){state, call->at.frame, engine->location}, keeper->storage,
        arena_new(engine->arena, IrInstruction, IR_RELEASE, .location = engine->location),
        poly_is(count, 0) && !keeper->may_be_shared);
}

static void set_view(const Invocation *call, Value shared, TensorView *view)
{
    Region *region = new_object(call);
    attach_view(engine_of(call), region, view);
    store_field(call, shared, VIEW_FIELD, region);
}

static void make_tensor(const Invocation *call, TensorView *view)
{
    Engine *engine = engine_of(call);
    Region *shared = new_object(call);
    memory_fill(call->at.state, shared, FILL_ZERO);
    set_view(call, value_start_of(engine, shared), view);
    store_field(call, nth_argument(call, 1), OBJECT_FIELD, shared);
    count_owner(call, view->keeper, 1);
}

// Lists.

static void list_of(const Invocation *call)
{
    Engine *engine = engine_of(call);
    Value first = nth_argument(call, 2);
    int64_t count, size;
    if (!constant(call, 3, &count) || count < 0 || count > MAX_RANK || !constant(call, 4, &size) ||
        (count && first.kind != VALUE_POINTER)) {
        make_extents(call,
                     extents_unknown(engine, provenance_of_gap(engine), "at", integer(call, 3)));
        return;
    }
    const Poly *items[MAX_RANK];
    for (int i = 0; i < count; i++)
        items[i] = value_poly(
            engine,
            memory_load(call->at.state,
                        value_pointer(engine, first.region, poly_plus(first.poly, i * size)),
                        size == ir_int_type.size ? &ir_int_type : &ir_long_type));
    make_extents(call, extents_of(engine, items, (int)count));
}

static void list_length(const Invocation *call)
{
    Extents *extents = extents_argument(call, 1);
    int rank = extents_rank(call->at.state, extents);
    return_integer(call, rank < 0 ? extents->rank : poly_constant(engine_of(call)->algebra, rank));
}

static void list_at(const Invocation *call)
{
    State *state = call->at.state;
    Extents *extents = extents_argument(call, 1);
    int64_t index;
    // As in `x.size(x.dim() - 1)`.
    bool is_known =
        constant(call, 2, &index) ||
        (poly_is_constant(poly_subtract(integer(call, 2), extents->rank), &index) && index < 0);
    return_integer(call, is_known ? extents_at(state, extents, index) : NULL);
}

static void list_product(const Invocation *call)
{
    return_integer(call, extents_product(call->at.state, extents_argument(call, 1)));
}

static void list_equal(const Invocation *call)
{
    Extents *a = extents_argument(call, 1), *b = extents_argument(call, 2);
    return_integer(call, extents_equal(call->at.state, a, b));
}

static void list_splice(const Invocation *call)
{
    Extents *extents = extents_argument(call, 2);
    int64_t index, removed, added;
    bool is_known = constant(call, 3, &index) && constant(call, 4, &removed) &&
                    constant(call, 5, &added) && removed >= 0 && removed <= MAX_RANK;
    make_extents(call, is_known ? extents_splice(call->at.state, extents, index, (int)removed,
                                                 added ? integer(call, 6) : NULL)
                                : NULL);
}

static void list_copy(const Invocation *call)
{
    State *state = call->at.state;
    Extents *extents = extents_argument(call, 1);
    Value to = nth_argument(call, 2);
    int rank = extents_rank(state, extents);
    if (rank < 0 || to.kind != VALUE_POINTER) {
        memory_havoc(state, to);
        return;
    }
    for (int i = 0; i < rank; i++)
        memory_store(
            state,
            value_pointer(state->engine, to.region, poly_plus(to.poly, i * ir_long_type.size)),
            value_integer(state->engine, extents_at(state, extents, i)), ir_long_type.size);
}

// New tensors.

static void write_contents(const Invocation *call, TensorView *view, int64_t made)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    Value storage = view->storage;
    memory_havoc(state, storage);
    if (storage.kind != VALUE_POINTER)
        return;
    if (made & MADE_UNIFORM && view == view->whole)
        layout_note_write(state, storage, storage.region->bytes, CONTENTS_UNIFORM, engine->location)
            ->is_constant = true;
    if (state_space(state, storage) != SPACE_HOST)
        order_enqueue(state,
                      (PendingAccess){storage.region, .is_write = true, .work = WORK_OTHER,
                                      .stream = order_stream(engine, lent_stream(state), false),
                                      .location = engine->location});
}

static const Frame *frame_of_program(const Frame *frame)
{
    while (frame->caller && !frame->function->ir->location.file)
        frame = frame->caller;
    return frame;
}

static void allocate(const Invocation *call)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    int64_t made = MADE_WITH_ANY_STRIDES | MADE_OR_SHARED;
    constant(call, 5, &made);
    Keeper *keeper = arena_new(engine->arena, Keeper, new_object(call),
                               .may_be_shared = (made & MADE_OR_SHARED) != 0);
    TensorView *view =
        arena_new(engine->arena, TensorView, extents_argument(call, 2), .type = integer(call, 3),
                  .place = integer(call, 4), .offset = engine->algebra->zero,
                  .fills_in_any_order = !(made & MADE_WITH_ANY_STRIDES), .keeper = keeper,
                  .location = engine->location);
    view->whole = view;
    // What is not known of the storage, the caller decides, unless a gap has a part in it.
    SymbolList open = {0};
    poly_gather_symbols(view->type, &open);
    poly_gather_symbols(view->place, &open);
    poly_gather_symbols(view->sizes->rank, &open);
    Provenance provenance =
        open.count ? (Provenance){.kind = SYMBOL_PARAMETER} : provenance_of_gap(engine);
    list_each (Symbol *const, symbol, &open)
        if ((*symbol)->kind & SYMBOL_GAP)
            provenance = (Provenance){(*symbol)->kind, (*symbol)->gap, NULL};
    if (made & (MADE_IN_ANY_ORDER | MADE_WITH_ANY_STRIDES))
        view_forget_strides(engine, view, provenance);

    bool has_size = view->fills_in_any_order && extents_rank(state, view->sizes) >= 0;
    Value bytes = {VALUE_INTEGER, .poly = has_size
                                              ? poly_multiply(extents_product(state, view->sizes),
                                                              view_element_size(state, view->type))
                                              : NULL};
    view->storage = model_allocate_apart(
        (Point){state, (Frame *)frame_of_program(call->at.frame), engine->location},
        made & MADE_PINNED ? SPACE_PINNED : view_space(state, view), bytes);
    keeper->storage = view->storage.region;
    keeper->storage->device = NULL; // a model does not say which
    keeper->storage->address = provenance_symbol(engine, &provenance, "");
    memory_fill(state, keeper->count, FILL_ZERO);
    if (!(made & MADE_UNWRITTEN))
        write_contents(call, view, made);
    make_tensor(call, view);
}

static void borrow(const Invocation *call)
{
    Engine *engine = engine_of(call);
    make_tensor(call, arena_new(engine->arena, TensorView, extents_argument(call, 2),
                                .type = integer(call, 3), .place = integer(call, 4),
                                .storage = nth_argument(call, 5), .offset = engine->algebra->zero,
                                .location = engine->location));
}

static TensorView *another_view(const Invocation *call, const TensorView *base)
{
    TensorView *view = arena_copy(engine_of(call)->arena, base, sizeof *base);
    view->is_dense = NULL;
    view->fills_in_any_order = false;
    view->location = engine_of(call)->location;
    return view;
}

static void restride(const Invocation *call)
{
    TensorView *view = another_view(call, view_argument(call, 2));
    view->sizes = extents_argument(call, 3);
    view->strides = extents_argument(call, 4);
    view->offset = value_integer(engine_of(call), poly_add(view->offset, integer(call, 5))).poly;
    make_tensor(call, view);
}

static void reshape(const Invocation *call)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    TensorView *base = view_argument(call, 2), *view = another_view(call, base);
    view->sizes = extents_infer(state, extents_argument(call, 3), base->sizes);
    if (!view->sizes)
        view->sizes = extents_unknown(engine, provenance_of_gap(engine), "size", NULL);
    view->strides = NULL;
    // The library checks that the new sizes have the same product, so they give the capacity too.
    view->whole = base->whole == base ? view : base->whole;
    if (view_is_dense(state, base) != ANSWER_YES) {
        const Symbol *flag = poly_as_symbol(base->is_dense);
        view_forget_strides(engine, view,
                            flag ? (Provenance){flag->kind, flag->gap, NULL}
                                 : provenance_of_gap(engine));
        view->fills_in_any_order = base->fills_in_any_order;
    }
    make_tensor(call, view);
}

static void unknown_view(const Invocation *call)
{
    Engine *engine = engine_of(call);
    TensorView *base = view_argument(call, 2), *view = another_view(call, base);
    Provenance provenance = provenance_of_gap(engine);
    base->has_shown_strides = true;
    view->sizes = extents_unknown(engine, provenance, "size", NULL);
    view->offset = provenance_symbol(engine, &provenance, "");
    view_forget_strides(engine, view, provenance);
    make_tensor(call, view);
}

// What is done to a tensor.

static void replace(const Invocation *call)
{
    const Keeper *keeper = view_argument(call, 1)->keeper;
    TensorView *given = view_argument(call, 2);
    TensorView *view = arena_copy(engine_of(call)->arena, given, sizeof *given);
    view->whole = given->whole == given ? view : given->whole;
    // Its copies are counted by the old keeper, so new storage is never freed.
    if (given->keeper != keeper)
        count_owner(call, given->keeper, 1);
    view->keeper = keeper;
    set_view(call, load_field(call, nth_argument(call, 1), OBJECT_FIELD), view);
}

static void count_copy(const Invocation *call)
{
    const TensorView *view = view_of_region(engine_of(call), view_pointer(call, 1).region);
    int64_t change;
    if (view && constant(call, 2, &change))
        count_owner(call, view->keeper, (int)change);
}

static void write_tensor(const Invocation *call)
{
    int64_t made = 0;
    constant(call, 2, &made);
    write_contents(call, view_argument(call, 1), made);
}

// What is asked of a tensor.

static void sizes(const Invocation *call)
{
    make_extents(call, view_argument(call, 2)->sizes);
}

static void strides(const Invocation *call)
{
    make_extents(call, view_strides(call->at.state, view_argument(call, 2)));
}

static void return_as_known(const Invocation *call, const Poly *poly)
{
    return_integer(call, poly_in_terms_of(call->at.state->facts, poly, &(SymbolList){0}));
}

static void type(const Invocation *call)
{
    return_as_known(call, view_argument(call, 1)->type);
}

static void place(const Invocation *call)
{
    return_as_known(call, view_argument(call, 1)->place);
}

static void is_dense(const Invocation *call)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    TensorView *view = view_argument(call, 1);
    Answer answer = view_is_dense(state, view);
    if (answer != ANSWER_UNKNOWN)
        return_value(call, value_constant(engine, answer == ANSWER_YES));
    else if (view->is_dense)
        return_value(call, truth_value(state, test_equal(view->is_dense, engine->algebra->one)));
    else
        return_integer(
            call, extents_equal(state, view->strides, extents_dense_strides(engine, view->sizes)));
}

static void data(const Invocation *call)
{
    TensorView *view = view_argument(call, 1);
    Region *storage = view->storage.region;
    if (view->keeper && storage && view->whole && (!storage->name || view->whole == view)) {
        const char *name = name_of(call, nth_argument(call, 1));
        storage->name = name ? name : storage->name;
    }
    return_value(call, view_data(call->at.state, view));
}

static void element_size(const Invocation *call)
{
    Engine *engine = engine_of(call);
    const Poly *code = integer(call, 1), *size = view_element_size(call->at.state, code);
    Symbol *symbol = table_find(&engine->memos[MEMO_ELEMENT_SIZE], &code, sizeof code);
    if (!size && !symbol) {
        Provenance provenance = poly_depends_on(code, SYMBOL_GAP)
                                    ? provenance_of_gap(engine)
                                    : (Provenance){SYMBOL_PARAMETER, NULL, "element_size()"};
        symbol = poly_as_symbol(provenance_symbol(engine, &provenance, ""));
        symbol->may_be_one = true;
        table_insert(&engine->memos[MEMO_ELEMENT_SIZE], &code, sizeof code, symbol);
    }
    return_integer(call, size ? size : symbol->poly);
}

static void is_known(const Invocation *call)
{
    return_value(call, value_constant(engine_of(call), constant(call, 1, NULL)));
}

static void unknown_number(const Invocation *call)
{
    return_unknown(call, SYMBOL_EXTERNAL);
}

static void handle(const Invocation *call)
{
    return_value(call, lend_handle(call->at.state));
}

static void stream(const Invocation *call)
{
    return_value(call, lent_stream(call->at.state));
}

static void set_stream(const Invocation *call)
{
    set_lent_stream(call->at.state, nth_argument(call, 1));
}

void model_intrinsic(const Invocation *call)
{
    static const struct {
        const char *name;
        void (*run)(const Invocation *);
    } intrinsics[] = {
        {"list", list_of},
        {"length", list_length},
        {"at", list_at},
        {"product", list_product},
        {"equal", list_equal},
        {"splice", list_splice},
        {"copy", list_copy},
        {"allocate", allocate},
        {"borrow", borrow},
        {"restride", restride},
        {"reshape", reshape},
        {"unknown_view", unknown_view},
        {"replace", replace},
        {"count", count_copy},
        {"write", write_tensor},
        {"sizes", sizes},
        {"strides", strides},
        {"type", type},
        {"place", place},
        {"is_dense", is_dense},
        {"data", data},
        {"element_size", element_size},
        {"is_known", is_known},
        {"unknown", unknown_number},
        {"handle", handle},
        {"stream", stream},
        {"set_stream", set_stream},
    };
    // What becomes unknown is blamed on the function of the model that the program called.
    const Frame *entered = NULL;
    for (const Frame *frame = call->at.frame; frame != frame_of_program(call->at.frame);
         frame = frame->caller)
        entered = frame;
    gap_open(engine_of(call), GAP_CONTAINER, entered ? entered->function->ir->name : NULL);
    for (size_t i = 0; i < LENGTH(intrinsics); i++)
        if (string_equal(call->name + strlen(INTRINSIC_PREFIX), intrinsics[i].name)) {
            intrinsics[i].run(call);
            return;
        }
    unknown_number(call);
}
