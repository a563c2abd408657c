// Models the library functions that program/library.c lists.
#include "analyzer/program/library.h"

#include "analyzer/engine/models/models.h"
#include "analyzer/ir/build.h"

#include <string.h>

static const Poly *integer(const Invocation *call, int position)
{
    return value_poly(call->at.state->engine, nth_argument(call, position));
}

static Value size_argument(const Invocation *call, const LibraryFunction *function)
{
    Value bytes = nth_argument(call, function->size);
    if (function->factor && bytes.kind == VALUE_INTEGER)
        bytes.poly = poly_multiply(bytes.poly, integer(call, function->factor));
    return bytes;
}

static const Region *stream_argument(const Invocation *call, const LibraryFunction *function)
{
    Engine *engine = call->at.state->engine;
    bool is_given = function->stream && (size_t)function->stream <= call->count;
    return order_stream(engine,
                        is_given ? nth_argument(call, function->stream) : value_constant(engine, 0),
                        library_name_is_per_thread(call->name));
}

// An allocation or a free that is put on a stream counts as a write of the whole block there.
static void order_block(const Invocation *call, const LibraryFunction *function, Value block,
                        WorkKind work)
{
    if (function->stream && block.kind == VALUE_POINTER)
        order_enqueue(call->at.state,
                      (PendingAccess){block.region, block.poly, block.region->bytes,
                                      stream_argument(call, function), true, .work = work,
                                      call->at.location, .is_certain = true});
}

static void allocate(const Invocation *call, const LibraryFunction *function)
{
    Value pointer = model_allocate(call->at, function->space, size_argument(call, function));
    pointer.region->is_pooled = function->stream != 0;
    order_block(call, function, pointer, WORK_ALLOCATION);
    return_pointer(call, function->pointer, pointer);
}

static void allocate_zeros(const Invocation *call, const LibraryFunction *function)
{
    Value pointer = model_allocate(call->at, function->space, size_argument(call, function));
    model_zero(call->at, pointer, pointer.region->bytes);
    return_value(call, pointer);
}

static void reallocate(const Invocation *call, const LibraryFunction *function)
{
    Value pointer = model_allocate(call->at, function->space, size_argument(call, function));
    Value old = nth_argument(call, 1);
    if (old.kind == VALUE_POINTER) {
        pointer.type = pointer.region->element = old.region->element;
        model_copy(call->at, pointer, old, old.region->bytes);
    } else if (!value_is_null(old)) {
        memory_havoc(call->at.state, pointer);
    }
    model_release(call->at, old, call->site, FREES_HOST_MEMORY);
    return_value(call, pointer);
}

// The driver chooses the pitch. The model rounds each row up to 512 bytes.
static void allocate_pitched(const Invocation *call, const LibraryFunction *function)
{
    enum { ALIGNMENT = 512 };
    Engine *engine = call->at.state->engine;
    const Poly *rows = poly_quotient(poly_plus(integer(call, 3), ALIGNMENT - 1),
                                     poly_constant(engine->algebra, ALIGNMENT));
    Value pitch = value_integer(engine, poly_times(rows, ALIGNMENT));
    memory_store(call->at.state, nth_argument(call, 2), pitch, 8);
    Value bytes = value_integer(engine, poly_multiply(pitch.poly, integer(call, 4)));
    Value pointer = model_allocate(call->at, function->space, bytes);
    Object object = state_object(call->at.state, pointer.region);
    object.assumptions |= ASSUME_PITCH;
    state_put(call->at.state, pointer.region, object);
    return_pointer(call, 1, pointer);
}

static void release(const Invocation *call, const LibraryFunction *function)
{
    bool is_cudas = function->space != SPACE_HOST;
    order_block(call, function, nth_argument(call, 1), WORK_FREE);
    model_release(call->at, nth_argument(call, 1), call->site,
                  is_cudas ? FREES_CUDA_MEMORY : FREES_HOST_MEMORY);
    if (is_cudas && !function->stream) // cudaFree waits in practice, but does not promise to
        order_may_wait(call->at.state);
    return_success(call);
}

static void finish_copy(const Invocation *call, const LibraryFunction *function, StreamCopy copy)
{
    copy.stream = stream_argument(call, function);
    copy.is_asynchronous = function->stream != 0;
    if (function->space == SPACE_DEVICE)
        model_order_copy(call->at, &copy);
    return_value(call, function->space == SPACE_DEVICE ? value_constant(call->at.state->engine, 0)
                                                       : copy.to);
}

// One side of a copy. CUDA takes a device variable by its name, which C++ passes as a reference and
// C as the array that it decays to.
static Value copy_argument(const Invocation *call, const LibraryFunction *function, int position)
{
    Value pointer = nth_argument(call, position);
    if (function->symbol != position || pointer.kind != VALUE_POINTER)
        return pointer;
    if ((size_t)function->offset <= call->count)
        pointer = value_pointer(call->at.state->engine, pointer.region,
                                poly_add(pointer.poly, integer(call, function->offset)));
    return pointer;
}

// Fields have no offsets here. So a write of part of a record, or one that runs on from a field to
// its neighbours, makes the whole record unknown.
static void havoc_if_across_fields(const Invocation *call, Value to, const Poly *bytes)
{
    const IrType *type = ir_inside_casts(call->site->call->arguments.items[0].value)->type->target;
    int64_t count;
    if (to.kind != VALUE_POINTER || !poly_is_constant(bytes, &count))
        return;
    bool runs_on =
        to.region->field_size && count > to.region->field_size && !data_type_is_floating(to.type);
    if (runs_on || (type && type->kind == TYPE_RECORD && type->size > count && count > 0))
        memory_havoc_values(call->at.state, runs_on ? to.region->parent : to.region);
}

static void copy(const Invocation *call, const LibraryFunction *function)
{
    Value to = copy_argument(call, function, function->pointer);
    Value from = copy_argument(call, function, function->source);
    const Poly *bytes = integer(call, function->size);
    Engine *engine = call->at.state->engine;
    if (function->symbol == function->pointer && !(to.region && to.region->variable)) {
        list_each (Region *const, global, &engine->mutable_globals)
            if ((*global)->space != SPACE_HOST)
                memory_havoc(call->at.state, value_start_of(engine, *global));
        to = (Value){0};
    }
    if (function->space == SPACE_HOST) {
        order_note_host_access(call->at.state, from, bytes, false);
        order_note_host_access(call->at.state, to, bytes, true);
    }
    model_copy(call->at, to, from, bytes);
    havoc_if_across_fields(call, to, bytes);
    finish_copy(call, function, (StreamCopy){to, from, bytes, .from_bytes = bytes});
}

static void copy_pitched(const Invocation *call, const LibraryFunction *function)
{
    PitchedCopy pitched = {nth_argument(call, 1), nth_argument(call, 3), integer(call, 2),
                           integer(call, 4),      integer(call, 5),      integer(call, 6),
                           call->at.location};
    model_pitched_copy(call->at, &pitched);
    finish_copy(call, function, (StreamCopy){pitched.to, .from = pitched.from});
}

static void set(const Invocation *call, const LibraryFunction *function)
{
    State *state = call->at.state;
    Value to = nth_argument(call, 1);
    const Poly *bytes = integer(call, function->size);
    model_zero(call->at, to, bytes);
    havoc_if_across_fields(call, to, bytes);
    if (to.kind == VALUE_POINTER && !value_is_null(nth_argument(call, 2))) {
        memory_havoc_values(state, to.region);
        trace_gap(state, to.region, FILL_OPAQUE);
    }
    // cudaMemset is asynchronous too, but such races seldom show, so they never count as certain.
    if (to.kind == VALUE_POINTER && function->space == SPACE_DEVICE)
        order_enqueue(state,
                      (PendingAccess){to.region, to.poly, bytes, stream_argument(call, function),
                                      .is_write = true, .work = WORK_COPY, call->at.location,
                                      .is_certain = function->stream != 0});
    if (function->space == SPACE_HOST)
        order_note_host_access(state, to, bytes, true);
    else if (!function->stream && state_space(state, to) != SPACE_DEVICE)
        order_may_wait(state); // it blocks if the memory is pinned
    return_value(call, function->space == SPACE_DEVICE ? value_constant(state->engine, 0) : to);
}

// The program registers the memory or asks where it lives, so its space becomes unknown.
static void lose_space(const Invocation *call, const LibraryFunction *function)
{
    State *state = call->at.state;
    Value pointer = nth_argument(call, function->source);
    Space space = state_space(state, pointer);
    if (pointer.kind == VALUE_POINTER && space != SPACE_DEVICE) {
        Object object = state_object(state, region_root(pointer.region));
        gap_open(state->engine, GAP_CALL, call->name);
        object.space_gap = gap_here(state->engine);
        state_put(state, region_root(pointer.region), object);
    }
    memory_havoc(state, nth_argument(call, function->pointer));
    enum { DEVICE_MEMORY_TYPE = 2 };
    Value attributes = nth_argument(call, function->pointer);
    bool tells_type =
        function->source == 2 && space == SPACE_DEVICE && attributes.kind == VALUE_POINTER;
    if (tells_type) {
        Engine *engine = state->engine;
        memory_store(state, value_field(engine, attributes, "type"),
                     value_constant(engine, DEVICE_MEMORY_TYPE), ir_int_type.size);
    }
    if (function->pointer && !tells_type)
        return_unknown(call, SYMBOL_OPAQUE);
    else
        return_success(call);
}

static void same_pointer(const Invocation *call, const LibraryFunction *function)
{
    memory_store(call->at.state, nth_argument(call, function->pointer),
                 nth_argument(call, function->source), 8);
    return_success(call);
}

static void symbol_address(const Invocation *call, const LibraryFunction *function)
{
    Value address = nth_argument(call, function->source);
    address.is_shadow = false;
    if (address.kind == VALUE_POINTER && address.region->variable &&
        address.region->space == SPACE_DEVICE)
        memory_store(call->at.state, nth_argument(call, function->pointer), address, 8);
    else
        memory_havoc(call->at.state, nth_argument(call, function->pointer));
    return_success(call);
}

static void create_stream(const Invocation *call, const LibraryFunction *function)
{
    enum { NON_BLOCKING = 1 };
    Value stream = model_create_object(call->at, nth_argument(call, function->source));
    const Poly *flags = nth_argument(call, function->source).poly;
    stream.region->is_event = function->action == LIBRARY_CREATE_EVENT;
    stream.region->is_non_blocking = poly_is(flags, NON_BLOCKING);
    stream.region->has_unknown_flags = function->source && !poly_is_constant(flags, NULL);
    call->at.state->engine->has_made_streams |= !stream.region->is_event;
    return_pointer(call, 1, stream);
}

static void order_streams(const Invocation *call, const LibraryFunction *function)
{
    State *state = call->at.state;
    const Region *stream = stream_argument(call, function);
    if (function->action == LIBRARY_RECORD_EVENT)
        order_record_event(state, nth_argument(call, function->source), stream);
    else if (function->action == LIBRARY_WAIT_FOR_EVENT)
        order_wait_for_event(state, stream, nth_argument(call, function->source));
    else
        order_wait(state, function->stream ? stream : NULL);
    return_success(call);
}

static void use_graph(const Invocation *call, const LibraryFunction *function)
{
    const Region *stream = stream_argument(call, function);
    Value graph = nth_argument(call, 1);
    gap_open(call->at.state->engine, GAP_CALL, call->name);
    if (function->action == LIBRARY_BEGIN_CAPTURE) {
        model_begin_capture(call->at.state, stream);
    } else if (function->action == LIBRARY_END_CAPTURE) {
        model_end_capture(call->at, stream, nth_argument(call, function->pointer));
    } else if (function->action == LIBRARY_LAUNCH_GRAPH) {
        model_launch_graph(call->at, graph, stream);
    } else {
        if (graph.kind == VALUE_POINTER) // from now on it may hold the work of any
            graph.region->capture = NULL;
        for (int i = function->pointer; (size_t)i <= call->count; i++)
            memory_havoc(call->at.state, nth_argument(call, i));
    }
    return_success(call);
}

static void use_device(const Invocation *call, const LibraryFunction *function)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    gap_open(engine, GAP_CALL, call->name);
    if (function->action == LIBRARY_ENABLE_PEER)
        engine->peer_access = gap_here(engine);
    else if (function->pointer)
        memory_store(state, nth_argument(call, function->pointer),
                     value_integer(engine, current_device(state)), ir_int_type.size);
    else
        model_set_device(
            state,
            value_integer(engine, function->source ? integer(call, function->source) : NULL));
    return_success(call);
}

static void extreme(const Invocation *call, const LibraryFunction *function)
{
    Value a = nth_argument(call, 1), b = call->count > 1 ? nth_argument(call, 2) : a;
    if (a.kind != VALUE_INTEGER || b.kind != VALUE_INTEGER || call->count > 2) {
        return_unknown(call, SYMBOL_OPAQUE);
        return;
    }
    const Poly *other = call->count > 1 ? b.poly : poly_times(a.poly, -1);
    return_value(call, value_integer(call->at.state->engine,
                                     poly_extreme(call->at.state, a.poly, other,
                                                  function->action == LIBRARY_MAXIMUM)));
}

// The same text gives the same number.
static void parse_number(const Invocation *call, const LibraryFunction *function)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    Value text = nth_argument(call, function->source);
    const IrType *type =
        text.region ? call->site->call->arguments.items[0].value->type->target : NULL;
    if (type && type->kind == TYPE_RECORD)
        text = memory_load(state, value_field(engine, text, TEXT_FIELD), &ir_long_type);
    const Region *root = text.kind == VALUE_POINTER ? region_root(text.region) : NULL;
    bool is_input = root ? state_object(state, root).fill == FILL_INPUT ||
                               (root->kind == REGION_UNKNOWN &&
                                root->address->kinds & SYMBOL_INPUT && !root->is_text)
                         : text.poly && text.poly->kinds == SYMBOL_INPUT;
    gap_open(engine, GAP_CALL, call->name);
    if (call->count > 1) // the `endptr` of strtol
        memory_havoc(state, nth_argument(call, 2));
    if (!result_type(call))
        return;
    const uintptr_t key[] = {(uintptr_t)function, (uintptr_t)text.region, (uintptr_t)text.poly,
                             root        ? state_object(state, root).epoch
                             : text.poly ? 0
                                         : ++engine->clock};
    Value *number = table_find(&engine->memos[MEMO_PARSED_NUMBER], key, sizeof key);
    if (!number) {
        Value value = fresh_result(call, is_input ? SYMBOL_INPUT : SYMBOL_EXTERNAL);
        number = arena_copy(engine->arena, &value, sizeof value);
        table_insert(&engine->memos[MEMO_PARSED_NUMBER], key, sizeof key, number);
    }
    return_value(call, *number);
}

static void compare_texts(const Invocation *call)
{
    const Poly *difference =
        poly_subtract(text_number(nth_argument(call, 1)), text_number(nth_argument(call, 2)));
    gap_open(call->at.state->engine, GAP_CALL, call->name);
    return_value(call, value_integer(call->at.state->engine, difference));
}

static void read_option(const Invocation *call, const LibraryFunction *function)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    gap_open(engine, GAP_CALL, call->name);
    list_each (Region *const, global, &engine->mutable_globals)
        if ((*global)->variable->is_library)
            memory_fill(state, *global, FILL_INPUT);
    for (int i = function->pointer; i && (size_t)i <= call->count;
         i++) // flags that a table of options points to
        memory_havoc(state, nth_argument(call, i));
    return_unknown(call, SYMBOL_INPUT);
}

// One real number from a file is as good as a store of one that differs in each iteration.
static void note_number_read(const Invocation *call, int position)
{
    Engine *engine = call->at.state->engine;
    const IrExpr *address = call->site->call->arguments.items[position - 1].value;
    const IrType *type = address->type->target;
    if (type && type->kind == TYPE_REAL && nth_argument(call, position).kind == VALUE_POINTER &&
        (strstr(call->name, "scanf") || strstr(call->name, "operator>>")))
        store(call->at, nth_argument(call, position),
              (Value){.varies = engine->trace->nest != NULL, .expr = expr_random(engine, type)},
              type);
}

static void read_input(const Invocation *call, const LibraryFunction *function)
{
    gap_open(call->at.state->engine, GAP_CALL, call->name);
    for (int i = function->pointer; (size_t)i <= call->count; i++) {
        havoc_value(call->at.state, nth_argument(call, i), &(Havoc){.fill = FILL_INPUT});
        note_number_read(call, i);
    }
    if (function->source) { // a C++ stream changes, and is returned
        memory_havoc(call->at.state, nth_argument(call, function->source));
        return_value(call, nth_argument(call, function->source));
    } else {
        return_unknown(call, SYMBOL_EXTERNAL);
    }
}

static bool model_math(const Invocation *call)
{
    const IrType *type = result_type(call);
    bool is_real = call->name && call->site->call->is_library && type &&
                   (type->data == DATA_R_32F || type->data == DATA_R_64F);
    const MathFunction *function = is_real ? math_function(call->name, call->count) : NULL;
    Value a = nth_argument(call, 1), b = nth_argument(call, (int)call->count);
    if (!function || a.region || b.region)
        return false;
    Value traced = fresh_result(call, SYMBOL_EXTERNAL);
    Value result = to_real(apply_math(call->at.state->engine, function, a, b), type->data);
    result.type = traced.type;
    result.varies = traced.varies;
    result.reading = traced.reading;
    result.expr = traced.expr;
    return_value(call, result);
    return true;
}

bool model_library(const Invocation *call)
{
    const LibraryFunction *function = library_function(call->name);
    if (!function)
        return model_math(call);
    switch (function->action) {
    case LIBRARY_QUERY:
        order_may_wait(call->at.state);
        // fall through
    case LIBRARY_HARMLESS:
        return_unknown(call, SYMBOL_OPAQUE);
        break;
    case LIBRARY_IDENTITY:
        return_value(call, nth_argument(call, function->source));
        break;
    case LIBRARY_MINIMUM:
    case LIBRARY_MAXIMUM:
        extreme(call, function);
        break;
    case LIBRARY_MEASURE:
        return_unknown(call, SYMBOL_INPUT);
        break;
    case LIBRARY_PARSE:
        parse_number(call, function);
        break;
    case LIBRARY_COMPARE:
        compare_texts(call);
        break;
    case LIBRARY_OPTION:
        read_option(call, function);
        break;
    case LIBRARY_READ:
        read_input(call, function);
        break;
    case LIBRARY_ALLOCATE:
        allocate(call, function);
        break;
    case LIBRARY_ALLOCATE_ZEROS:
        allocate_zeros(call, function);
        break;
    case LIBRARY_ALLOCATE_PITCHED:
        allocate_pitched(call, function);
        break;
    case LIBRARY_REALLOCATE:
        reallocate(call, function);
        break;
    case LIBRARY_FREE:
        release(call, function);
        break;
    case LIBRARY_COPY:
        copy(call, function);
        break;
    case LIBRARY_COPY_PITCHED:
        copy_pitched(call, function);
        break;
    case LIBRARY_SET:
        set(call, function);
        break;
    case LIBRARY_RELOCATE:
        lose_space(call, function);
        break;
    case LIBRARY_SAME_POINTER:
        same_pointer(call, function);
        break;
    case LIBRARY_SYMBOL_ADDRESS:
        symbol_address(call, function);
        break;
    case LIBRARY_INTRINSIC:
        model_intrinsic(call);
        break;
    case LIBRARY_MAP:
        offload_call(call);
        break;
    case LIBRARY_CREATE_STREAM:
    case LIBRARY_CREATE_EVENT:
        create_stream(call, function);
        break;
    case LIBRARY_RECORD_EVENT:
    case LIBRARY_WAIT_FOR_EVENT:
    case LIBRARY_WAIT:
        order_streams(call, function);
        break;
    case LIBRARY_BEGIN_CAPTURE:
    case LIBRARY_END_CAPTURE:
    case LIBRARY_UPDATE_GRAPH:
    case LIBRARY_LAUNCH_GRAPH:
        use_graph(call, function);
        break;
    case LIBRARY_DEVICE:
    case LIBRARY_ENABLE_PEER:
        use_device(call, function);
        break;
    case LIBRARY_DESTROY_STREAM:
        model_release(call->at, nth_argument(call, 1), call->site, DESTROYS_OBJECTS);
        return_success(call);
        break;
    case LIBRARY_RESET_DEVICE:
        model_reset_device(call->at, call->site, true);
        order_streams(call, function);
        break;
    }
    return true;
}
