// Recognises a project's own allocator, such as `take(&arena, bytes)`, by what it does: called once
// more, it would give a pointer further into the same memory. What lies between is the block.
#include "analyzer/engine/run/run.h"

enum { MAX_COST = 400, MAX_PADDING = 4096 };

// The product of the integer arguments, or with `position` one of them.
static const Poly *number_given(const Invocation *call, size_t position)
{
    const Poly *product = NULL;
    for (size_t i = 0; i < call->count; i++)
        if (call->arguments[i].kind == VALUE_INTEGER && (position == i || position == call->count))
            product =
                product ? poly_multiply(product, call->arguments[i].poly) : call->arguments[i].poly;
    return product;
}

// The bytes that the caller asked for, given that the pool moves on by `step`. For a constant that
// is the step itself, since padding hides the unit. NULL if no argument accounts for the step.
static const Poly *size_asked(const Invocation *call, const Fact *facts, const Poly *step)
{
    static const int64_t units[] = {16, 8, 4, 2, 1};
    const Poly *size = NULL;
    for (size_t i = 0; i <= call->count; i++)
        for (size_t j = 0; j < LENGTH(units); j++) {
            const Poly *asked = poly_times(number_given(call, i), units[j]);
            const Poly *padding = poly_subtract(step, asked);
            if (!facts_prove_for_sizes(facts, poly_plus(asked, -1)) ||
                !facts_prove_for_sizes(facts, padding))
                continue;
            if (asked->kinds &&
                facts_prove_for_sizes(facts, poly_plus(poly_times(padding, -1), MAX_PADDING)))
                return asked;
            size = step;
        }
    return size;
}

// What a second call would return, on the one path where it gives the same memory.
static Value next_result(const Invocation *call, State *state, Frame frame, const Region *pool)
{
    Engine *engine = state->engine;
    TraceMark mark = trace_mark(engine);
    engine->is_trying_allocator = true;
    StateList ends = run_function(state_fork(state), frame);
    engine->is_trying_allocator = false;
    trace_rewind(engine, mark);
    Value next = {0};
    list_each (State *const, end, &ends) {
        Value result = memory_load(*end, call->result, result_type(call));
        if (result.region == pool && next.region)
            return (Value){0};
        next = result.region == pool ? result : next;
    }
    return next;
}

// Whether the function moves on by its argument before it answers, as `skip(&cursor, n)` does.
// Where an allocator's block starts does not depend on its size.
static bool skips_ahead(const Invocation *call, State *state, Frame frame, Value next,
                        const Poly *size)
{
    Value *doubled = arena_copy(state->engine->arena, frame.given, call->count * sizeof *doubled);
    for (size_t i = 0; i < call->count; i++)
        if (doubled[i].kind == VALUE_INTEGER)
            doubled[i] = value_integer(state->engine, poly_times(doubled[i].poly, 2));
    frame.given = doubled;
    const Poly *other = next_result(call, state, frame, next.region).poly;
    return facts_prove_for_sizes(state->facts, poly_subtract(other, poly_add(next.poly, size)));
}

void note_pool_block(const Invocation *call, State *state, Frame frame, uint32_t start)
{
    Engine *engine = state->engine;
    const IrType *type = result_type(call);
    Function *function = frame.function;
    if (!type || type->kind != TYPE_POINTER || engine->is_trying_allocator ||
        function->reaches_cublas || function->cost > MAX_COST || !number_given(call, call->count) ||
        state->exception.is_in_flight)
        return;
    const Effects *effects = function_effects(engine->program, function);
    if (!effects->writes && !effects->globals.names.count)
        return;
    Value pointer = memory_load(state, call->result, type);
    // A block from before the call is one that the pool was rewound to, or was carved from.
    if (pointer.kind != VALUE_POINTER || (pointer.block && pointer.block->time > start) ||
        pointer.region->birth > start || pointer.region->is_text)
        return;
    Value next = next_result(call, state, frame, pointer.region);
    const Poly *size = size_asked(call, state->facts, poly_subtract(next.poly, pointer.poly));
    if (!size || skips_ahead(call, state, frame, next, size))
        return;
    PoolBlock *block =
        arena_new(engine->arena, PoolBlock, pointer.poly, poly_add(pointer.poly, size),
                  call->at.location, ++engine->clock, UINT32_MAX);
    if (pointer.region->blocks.count)
        (*list_last(&pointer.region->blocks))->newest_until = block->time;
    list_push(engine->arena, &pointer.region->blocks, block);
    pointer.block = block;
    memory_store(state, call->result, pointer, type->size);
}
