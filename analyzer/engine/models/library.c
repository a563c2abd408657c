// The functions of C, CUDA, OpenACC and OpenMP that make, move or end memory.
#include "analyzer/engine/models/models.h"

#include "common/text.h"

#include <string.h>

// Positions count from 1; 0 is "none", or for `pointer` the result.
typedef struct LibraryFunction {
    const char *name;
    void (*run)(const Invocation *call, const struct LibraryFunction *function);
    Space space;
    int pointer, source, size, factor, stream;
    IrInstructionKind directive;
    IrMapKind map;
    bool is_query; // its result is an answer, not a status
    bool is_maximum;
} LibraryFunction;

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

static void allocate(const Invocation *call, const LibraryFunction *function)
{
    return_pointer(call, function->pointer,
                   model_allocate(call->at, function->space, size_argument(call, function)));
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
    memory_forget(call->at.state, nth_argument(call, 1));
    memory_forget(call->at.state, pointer);
    return_value(call, pointer);
}

// The pitch is up to the driver. This is what it picks on every current GPU.
static void allocate_pitched(const Invocation *call, const LibraryFunction *function)
{
    enum { ALIGNMENT = 512 };
    Engine *engine = call->at.state->engine;
    const Poly *rows = poly_quotient(poly_plus(integer(call, 3), ALIGNMENT - 1),
                                     poly_constant(engine->algebra, ALIGNMENT));
    Value pitch = value_integer(engine, poly_times(rows, ALIGNMENT));
    memory_store(call->at.state, nth_argument(call, 2), pitch, 8);
    Value bytes = value_integer(engine, poly_multiply(pitch.poly, integer(call, 4)));
    return_pointer(call, 1, model_allocate(call->at, function->space, bytes));
}

static void release(const Invocation *call, const LibraryFunction *function)
{
    State *state = call->at.state;
    model_release(call->at, nth_argument(call, 1), call->site);
    state->waits = function->stream ? state->waits : ++state->engine->clock;
    return_success(call);
}

static void finish_copy(const Invocation *call, const LibraryFunction *function, Value to,
                        Value from)
{
    State *state = call->at.state;
    Value stream = nth_argument(call, function->stream);
    if (function->stream)
        model_asynchronous_copy(call->at, to, from, stream);
    else if (function->space == SPACE_DEVICE)
        state->waits = ++state->engine->clock;
    return_value(call, function->space == SPACE_DEVICE ? value_constant(state->engine, 0) : to);
}

static void copy(const Invocation *call, const LibraryFunction *function)
{
    Value to = nth_argument(call, function->pointer), from = nth_argument(call, function->source);
    model_copy(call->at, to, from, integer(call, function->size));
    finish_copy(call, function, to, from);
}

static void copy_pitched(const Invocation *call, const LibraryFunction *function)
{
    PitchedCopy pitched = {nth_argument(call, 1), nth_argument(call, 3), integer(call, 2),
                           integer(call, 4),      integer(call, 5),      integer(call, 6),
                           call->at.location};
    model_pitched_copy(call->at, &pitched);
    finish_copy(call, function, pitched.to, pitched.from);
}

static void set(const Invocation *call, const LibraryFunction *function)
{
    Value to = nth_argument(call, 1);
    model_zero(call->at, to, integer(call, function->size));
    if (to.kind == VALUE_POINTER && !value_is_null(nth_argument(call, 2)))
        memory_blur(call->at.state, to.region);
    return_value(call,
                 function->space == SPACE_DEVICE ? value_constant(call->at.state->engine, 0) : to);
}

// The program has made the memory reachable, or is about to choose by where it lives.
static void lose_space(const Invocation *call, const LibraryFunction *function)
{
    State *state = call->at.state;
    Value pointer = nth_argument(call, function->source);
    if (pointer.kind == VALUE_POINTER) {
        Object object = state_object(state, region_root(pointer.region));
        object.space_is_unknown = true;
        state_put(state, region_root(pointer.region), object);
    }
    memory_forget(state, nth_argument(call, function->pointer));
    if (function->pointer)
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
        memory_forget(call->at.state, nth_argument(call, function->pointer));
    return_success(call);
}

static void create_stream(const Invocation *call, const LibraryFunction *function)
{
    enum { NON_BLOCKING = 1 };
    Value stream = model_create_object(call->at);
    stream.region->is_non_blocking =
        poly_is(nth_argument(call, function->source).poly, NON_BLOCKING);
    return_pointer(call, 1, stream);
}

static void wait(const Invocation *call, const LibraryFunction *function)
{
    model_wait_for(call->at.state, nth_argument(call, function->stream));
    if (function->is_query)
        return_unknown(call, SYMBOL_OPAQUE);
    else
        return_success(call);
}

static void reset_device(const Invocation *call, const LibraryFunction *function)
{
    model_reset_device(call->at, call->site);
    wait(call, function);
}

static void set_device(const Invocation *call, const LibraryFunction *function)
{
    Engine *engine = call->at.state->engine;
    const Poly *device = integer(call, function->source);
    engine->switches_devices |= (engine->chosen_device && engine->chosen_device != device) ||
                                poly_depends_on(device, SYMBOL_COUNTER);
    engine->chosen_device = device;
    return_success(call);
}

static void map(const Invocation *call, const LibraryFunction *function)
{
    State *state = call->at.state;
    const IrInstruction *clause =
        arena_new(state->engine->arena, IrInstruction, function->directive, call->at.location,
                  .map = function->map);
    if (function->size)
        offload_apply(call->at, clause, nth_argument(call, 1), integer(call, function->size));
    return_value(call, offload_device_address(state, nth_argument(call, 1)));
}

static void extreme(const Invocation *call, const LibraryFunction *function)
{
    Value a = nth_argument(call, 1), b = call->count > 1 ? nth_argument(call, 2) : a;
    if (a.kind != VALUE_INTEGER || b.kind != VALUE_INTEGER || call->count > 2) {
        return_unknown(call, SYMBOL_OPAQUE);
        return;
    }
    const Poly *other = call->count > 1 ? b.poly : poly_times(a.poly, -1);
    return_value(call,
                 value_integer(call->at.state->engine,
                               poly_extreme(call->at.state, a.poly, other, function->is_maximum)));
}

static void first_argument(const Invocation *call, const LibraryFunction *function)
{
    return_value(call, nth_argument(call, function->source));
}

static void harmless(const Invocation *call, const LibraryFunction *function)
{
    (void)function;
    return_unknown(call, SYMBOL_OPAQUE);
}

#define HOST .space = SPACE_HOST
#define DEVICE .space = SPACE_DEVICE
#define PINNED .space = SPACE_PINNED
#define MANAGED .space = SPACE_MANAGED
#define COPY .pointer = 1, .source = 2, .size = 3

static const LibraryFunction functions[] = {
    {"malloc", allocate, HOST, .size = 1},
    {"alloca", allocate, HOST, .size = 1},
    {"valloc", allocate, HOST, .size = 1},
    {"_mm_malloc", allocate, HOST, .size = 1},
    {"mkl_malloc", allocate, HOST, .size = 1},
    {"aligned_alloc", allocate, HOST, .size = 2},
    {"memalign", allocate, HOST, .size = 2},
    {"posix_memalign", allocate, HOST, .pointer = 1, .size = 3},
    {"calloc", allocate_zeros, HOST, .size = 1, .factor = 2},
    {"realloc", reallocate, HOST, .size = 2},
    {"cudaMalloc", allocate, DEVICE, .pointer = 1, .size = 2},
    {"cudaMallocAsync", allocate, DEVICE, .pointer = 1, .size = 2},
    {"cudaMallocFromPoolAsync", allocate, DEVICE, .pointer = 1, .size = 2},
    {"cudaMallocManaged", allocate, MANAGED, .pointer = 1, .size = 2},
    {"cudaMallocHost", allocate, PINNED, .pointer = 1, .size = 2},
    {"cudaHostAlloc", allocate, PINNED, .pointer = 1, .size = 2},
    {"cudaMallocPitch", allocate_pitched, DEVICE},
    {"cuMemAlloc", allocate, DEVICE, .pointer = 1, .size = 2},
    {"cuMemAllocAsync", allocate, DEVICE, .pointer = 1, .size = 2},
    {"cuMemAllocManaged", allocate, MANAGED, .pointer = 1, .size = 2},
    {"cuMemAllocHost", allocate, PINNED, .pointer = 1, .size = 2},
    {"cuMemHostAlloc", allocate, PINNED, .pointer = 1, .size = 2},
    {"cuMemAllocPitch", allocate_pitched, DEVICE},
    {"acc_malloc", allocate, DEVICE, .size = 1},
    {"omp_target_alloc", allocate, DEVICE, .size = 1},

    {"free", release, HOST},
    {"_mm_free", release, HOST},
    {"mkl_free", release, HOST},
    {"cudaFree", release, DEVICE},
    {"cudaFreeHost", release, PINNED},
    {"cudaFreeAsync", release, .stream = 2},
    {"cuMemFree", release, DEVICE},
    {"cuMemFreeHost", release, PINNED},
    {"cuMemFreeAsync", release, .stream = 2},
    {"acc_free", release, DEVICE},
    {"omp_target_free", release, DEVICE},

    {"memcpy", copy, HOST, COPY},
    {"memmove", copy, HOST, COPY},
    {"cudaMemcpy", copy, DEVICE, COPY},
    {"cudaMemcpyAsync", copy, DEVICE, COPY, .stream = 5},
    {"cuMemcpy", copy, DEVICE, COPY},
    {"cuMemcpyHtoD", copy, DEVICE, COPY},
    {"cuMemcpyDtoH", copy, DEVICE, COPY},
    {"cuMemcpyDtoD", copy, DEVICE, COPY},
    {"cuMemcpyHtoDAsync", copy, DEVICE, COPY, .stream = 4},
    {"cuMemcpyDtoHAsync", copy, DEVICE, COPY, .stream = 4},
    {"acc_memcpy_to_device", copy, DEVICE, COPY},
    {"acc_memcpy_from_device", copy, DEVICE, COPY},
    {"cudaMemcpy2D", copy_pitched, DEVICE},
    {"cudaMemcpy2DAsync", copy_pitched, DEVICE, .stream = 8},
    {"memset", set, HOST, .size = 3},
    {"cudaMemset", set, DEVICE, .size = 3},
    {"cudaMemsetAsync", set, DEVICE, .size = 3},

    {"cudaHostRegister", lose_space, .source = 1},
    {"cuMemHostRegister", lose_space, .source = 1},
    {"cudaPointerGetAttributes", lose_space, .pointer = 1, .source = 2},
    {"cuPointerGetAttribute", lose_space, .pointer = 1, .source = 3},
    {"cudaHostGetDevicePointer", same_pointer, .pointer = 1, .source = 2},
    {"cuMemHostGetDevicePointer", same_pointer, .pointer = 1, .source = 2},
    {"cudaGetSymbolAddress", symbol_address, .pointer = 1, .source = 2},

    {"cudaStreamCreate", .run = create_stream},
    {"cudaStreamCreateWithFlags", create_stream, .source = 2},
    {"cudaStreamCreateWithPriority", create_stream, .source = 2},
    {"cudaDeviceSynchronize", .run = wait},
    {"cudaThreadSynchronize", .run = wait},
    {"cudaStreamSynchronize", wait, .stream = 1},
    {"cudaEventSynchronize", .run = wait},
    {"cudaStreamWaitEvent", .run = wait},
    {"cuCtxSynchronize", .run = wait},
    {"cuStreamSynchronize", .run = wait},
    {"cuEventSynchronize", .run = wait},
    {"cuStreamWaitEvent", .run = wait},
    {"cudaStreamQuery", wait, .is_query = true},
    {"cudaEventQuery", wait, .is_query = true},
    {"cudaDeviceReset", .run = reset_device},
    {"cudaThreadExit", .run = reset_device},
    {"cudaSetDevice", set_device, .source = 1},

    {"acc_copyin", map, .size = 2, .directive = IR_MAP, .map = MAP_TO},
    {"acc_create", map, .size = 2, .directive = IR_MAP, .map = MAP_CREATE},
    {"acc_copyout", map, .size = 2, .directive = IR_UNMAP, .map = MAP_FROM},
    {"acc_delete", map, .size = 2, .directive = IR_UNMAP, .map = MAP_CREATE},
    {"acc_update_device", map, .size = 2, .directive = IR_UPDATE, .map = MAP_TO},
    {"acc_update_self", map, .size = 2, .directive = IR_UPDATE, .map = MAP_FROM},
    {"acc_deviceptr", .run = map},
    {"omp_get_mapped_ptr", .run = map},

    {"min", extreme, .is_maximum = false},
    {"max", extreme, .is_maximum = true},
    {"abs", extreme, .is_maximum = true},
    {"labs", extreme, .is_maximum = true},
    {"llabs", extreme, .is_maximum = true},
    {"expect", first_argument, .source = 1},
    {"assume_aligned", first_argument, .source = 1},
    {"printf", .run = harmless},
    {"fprintf", .run = harmless},
    {"rand", .run = harmless},
    {"random", .run = harmless},
};

// `std::malloc`, `__builtin_memcpy` and `cuMemAlloc_v2` go by their plain names.
static const LibraryFunction *find_function(const char *name)
{
    static const char *const prefixes[] = {"::", "std::", "__builtin_"};
    for (size_t i = 0; i < LENGTH(prefixes); i++)
        if (string_starts_with(name, prefixes[i]))
            name += strlen(prefixes[i]);
    size_t length = strlen(name) - (string_ends_with(name, "_v2") ? 3 : 0);
    for (size_t i = 0; i < LENGTH(functions); i++)
        if (strncmp(functions[i].name, name, length) == 0 && !functions[i].name[length])
            return &functions[i];
    return NULL;
}

bool model_library(const Invocation *call)
{
    const LibraryFunction *function = call->name ? find_function(call->name) : NULL;
    if (function)
        function->run(call, function);
    return function != NULL;
}
