// Allocating, copying and freeing, however the program spells them.
#include "analyzer/engine/models/models.h"
#include "analyzer/engine/state/initialised.h"
#include "analyzer/engine/state/trace.h"

static Region describe(Point at, Space space, Value bytes)
{
    // A size from 2^63 up is kept as a negative number.
    return (Region){.kind = REGION_HEAP,
                    .space = space,
                    .location = at.location,
                    .frame = at.frame,
                    .bytes = bytes.kind == VALUE_INTEGER && !value_is_negative(bytes) ? bytes.poly
                                                                                      : NULL,
                    .narrowing = bytes.narrowing,
                    .device = space == SPACE_HOST ? NULL : current_device(at.state),
                    .device_gap = at.state->device_gap};
}

static Value begin_life(State *state, Region *region)
{
    memory_fill(state, region, FILL_UNDEFINED);
    state->facts_at_possible_exit = NULL; // a path that allocates is not an error exit
    return value_start_of(state->engine, region);
}

// Paths that make the same allocation get the same region. Otherwise they would hold different
// pointers from here on, and could never be merged again.
static Region *region_for(Point at, Region wanted)
{
    Engine *engine = at.state->engine;
    const uintptr_t traits[] = {wanted.space,
                                (uintptr_t)wanted.location.file,
                                wanted.location.offset,
                                (uintptr_t)wanted.bytes,
                                (uintptr_t)wanted.device,
                                wanted.device_gap != NULL,
                                wanted.narrowing != NULL,
                                (uintptr_t)engine->trace->nest};
    // A function that calls cuBLAS and allocates on first use does so alike for all its callers.
    CallString key = {0};
    for (const Frame *frame = at.frame; frame && !frame->function->reaches_cublas;
         frame = frame->caller)
        list_push(engine->arena, &key, (uintptr_t)frame->site);
    for (size_t i = 0; i < LENGTH(traits); i++)
        list_push(engine->arena, &key, traits[i]);
    RegionList *made =
        table_value_or(&engine->allocations, key.items, key.count * sizeof *key.items,
                       &(RegionList){0}, sizeof *made);
    list_each (Region *const, region, made)
        if (!memory_find(at.state->memory, *region)) {
            (*region)->birth = ++engine->clock;
            return *region;
        }
    list_push(engine->arena, made, region_create(engine, wanted));
    return *list_last(made);
}

Value model_allocate(Point at, Space space, Value bytes)
{
    return begin_life(at.state, region_for(at, describe(at, space, bytes)));
}

Value model_allocate_apart(Point at, Space space, Value bytes)
{
    return begin_life(at.state, region_create(at.state->engine, describe(at, space, bytes)));
}

Value model_create_object(Point at, Value flags)
{
    Value object = model_allocate(at, SPACE_UNKNOWN, flags);
    object.region->kind = REGION_OBJECT;
    object.region->bytes = NULL;
    memory_fill(at.state, object.region, FILL_EXTERNAL);
    return object;
}

void model_end_life(Point at, const Region *region, const IrInstruction *ending, bool is_sure)
{
    State *state = at.state;
    Object object = state_object(state, region);
    if (object.life == LIFE_ENDED)
        return;
    if (region->is_key && !state->engine->first_freed_key)
        state->engine->first_freed_key = state->engine->clock;
    object.life = is_sure && !region->is_prototype ? LIFE_ENDED : LIFE_UNSURE;
    object.life_gap = gap_here(state->engine);
    object.ending = arena_new(state->engine->arena, Ending, ending, at.frame);
    state_put(state, region, object);
}

void model_release(Point at, Value pointer, const IrInstruction *ending, Disposal disposal)
{
    // A pointer from a gap may alias memory that the engine tracks.
    if (pointer.kind == VALUE_POINTER ? pointer.region->kind == REGION_UNKNOWN &&
                                            poly_depends_on(pointer.region->address, SYMBOL_GAP)
                                      : pointer.kind != VALUE_UNDEFINED && !value_is_null(pointer))
        memory_dispose_aliased(at.state, disposal);
    if (pointer.kind == VALUE_POINTER && pointer.region->kind != REGION_VARIABLE &&
        pointer.region->kind != REGION_FIELD)
        model_end_life(at, pointer.region, ending, poly_is(pointer.poly, 0));
}

void model_reset_device(Point at, const IrInstruction *ending, bool is_sure)
{
    const State *state = at.state;
    Engine *engine = state->engine;
    const Poly *device = current_device(at.state);
    engine->last_blind_free = ++engine->clock;
    list_each (Region *const, each, &engine->regions) {
        const Region *region = *each;
        bool is_cudas =
            (region->kind == REGION_HEAP && region->space != SPACE_HOST && !region->is_pooled) ||
            region_is_handle(region);
        const Poly *apart = poly_subtract(region->device, device);
        if (is_cudas && memory_find(state->memory, region) &&
            (poly_is(apart, 0) || !poly_is_constant(apart, NULL) || !is_sure))
            model_end_life(at, region, ending, is_sure && poly_is(apart, 0));
    }
}

void model_copy(Point at, Value to, Value from, const Poly *bytes)
{
    if (from.kind == VALUE_POINTER)
        offload_note_read(at.state, from, at.location);
    trace_copy(at.state, (PitchedCopy){to, from, .run_bytes = bytes, .location = at.location});
    memory_copy(at.state, to, from, bytes);
    layout_note_copy(at.state, to, from, bytes, at.location);
}

void model_pitched_copy(Point at, const PitchedCopy *copy)
{
    PitchedCopy traced = *copy;
    traced.run_bytes = copy->runs ? copy->run_bytes : NULL;
    trace_copy(at.state, traced);
    if (copy->to_pitch == copy->run_bytes && copy->from_pitch == copy->run_bytes)
        memory_copy(at.state, copy->to, copy->from, poly_multiply(copy->run_bytes, copy->runs));
    else if (copy->to.kind == VALUE_POINTER)
        memory_havoc_values(at.state, copy->to.region);
    if (copy->to_pitch == copy->from_pitch)
        initialised_note_copy(at.state, copy->to, copy->from,
                              poly_multiply(copy->to_pitch, copy->runs));
    else
        initialised_note_write(at.state, copy->to, poly_multiply(copy->to_pitch, copy->runs));
    layout_note_pitched_copy(at.state, copy);
}

void model_order_copy(Point at, const StreamCopy *copy)
{
    PendingAccess access = {
        .stream = copy->stream, .work = WORK_COPY, .location = at.location, .is_certain = true};
    const Value sides[] = {copy->from, copy->to};
    for (size_t i = 0; i < LENGTH(sides); i++) {
        access.region = sides[i].region;
        access.offset = sides[i].poly;
        access.is_write = i == 1;
        access.bytes = access.is_write ? copy->to_bytes : copy->from_bytes;
        if (sides[i].kind == VALUE_POINTER && state_space(at.state, sides[i]) != SPACE_HOST)
            order_enqueue(at.state, access);
    }
    // CUDA finishes a copy into pageable memory before it returns, whatever the function's name.
    if (!copy->is_asynchronous || state_space(at.state, copy->to) == SPACE_HOST)
        order_wait(at.state, copy->stream);
}

void model_zero(Point at, Value address, const Poly *bytes)
{
    if (address.kind != VALUE_POINTER)
        return;
    State *state = at.state;
    Region *region = address.region;
    trace_zero(state, address, bytes);
    if (poly_is(address.poly, 0) && bytes == region->bytes) {
        memory_fill(state, region, FILL_ZERO);
    } else { // only a part is zeroed: model it as a copy from a block of zeros
        Value zeros = model_allocate_apart(at, SPACE_HOST, (Value){0});
        memory_fill(state, zeros.region, FILL_ZERO);
        int64_t size;
        if (data_type_is_floating(region->element) || !poly_is_constant(bytes, &size))
            memory_havoc_values(state, region);
        else
            memory_store(state, address, memory_load(state, zeros, &(IrType){.kind = TYPE_RECORD}),
                         size);
        state_remove(state, zeros.region);
    }
    initialised_note_write(state, address, bytes);
    address.type = DATA_UNKNOWN; // zero is zero in every type
    layout_note_write(state, address, bytes, CONTENTS_UNIFORM, at.location)->is_constant = true;
}
