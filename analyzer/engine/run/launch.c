// Runs a kernel for the trace alone, as six loops over its grid and block. For a kernel with no
// races any order of the threads gives the same numbers. The path itself goes on with the kernel's
// effects, as if it had not been run.
#include "analyzer/engine/run/run.h"
#include "analyzer/engine/state/merge.h"
#include "common/text.h"

enum { MAX_COST = 1200 };

static const char *const axis_names[GRID_AXES] = {"x", "y", "z"};
static const IrType index_type = {.kind = TYPE_INTEGER, .size = 4, .is_unsigned = true};

static void set_builtin(State *state, const Function *function, const char *name, int axis,
                        const Poly *value)
{
    Engine *engine = state->engine;
    list_each (Global *const, global, &function->globals)
        if (string_equal((*global)->ir->name, name)) {
            Region *region = variable_region(engine, NULL, (*global)->ir);
            memory_store(state,
                         value_field(engine, value_start_of(engine, region), axis_names[axis]),
                         value_integer(engine, value), index_type.size);
        }
}

// Opens a loop for each axis that is longer than 1.
static void enter_axes(State *state, const Function *kernel, Value lengths, bool is_block)
{
    Engine *engine = state->engine;
    for (int axis = GRID_AXES; axis-- > 0;) {
        const Poly *length =
            value_poly(engine, memory_load(state, value_field(engine, lengths, axis_names[axis]),
                                           &index_type));
        const Poly *index = engine->algebra->zero;
        Symbol *counter =
            poly_is(length, 1) ? NULL : symbol_create(engine->algebra, SYMBOL_COUNTER, NULL);
        GridAxis *counters = &engine->trace->grid[axis];
        *counters =
            is_block ? (GridAxis){counters->block, counter, length} : (GridAxis){.block = counter};
        if (counter) {
            index = counter->poly;
            counter->step = 1;
            counter->trips = length;
            counter->bound = poly_plus(poly_subtract(length, index), -1);
            trace_enter_loop(engine, counter, state->facts)->is_thread = is_block;
            if (counter->bound)
                state->facts = facts_push(engine->arena, state->facts,
                                          (Fact){.test = {NOT_NEGATIVE, counter->bound},
                                                 .origin = FROM_LOOP,
                                                 .share = 1});
        }
        set_builtin(state, kernel, is_block ? "blockDim" : "gridDim", axis, length);
        set_builtin(state, kernel, is_block ? "threadIdx" : "blockIdx", axis, index);
    }
}

const State *trace_kernel(const Invocation *call, Function *kernel)
{
    Engine *engine = call->at.state->engine;
    Trace *trace = engine->trace;
    const IrCall *ir = call->site->call;
    if (!ir->grid || !ir->block || kernel->cost > MAX_COST || kernel->reaches_cublas ||
        kernel->calls_pointers || kernel->ir->is_damaged || trace->is_in_kernel ||
        trace->is_abandoned || trace->kernel_steps > MAX_KERNEL_STEPS ||
        trace->kernel_bytes > MAX_KERNEL_BYTES || engine_is_over_soft_budget(engine))
        return NULL;
    Value grid = evaluate(call->at, ir->grid), block = evaluate(call->at, ir->block);
    if (grid.kind != VALUE_POINTER || block.kind != VALUE_POINTER)
        return NULL;

    // Saves the engine's budget and flags, so that the kernel's run does not affect the calls
    // around it.
    const Engine before = *engine;
    size_t effort = engine->algebra->effort, bytes = arena_size(engine->arena);
    const Nest *nest = trace->nest;
    TraceMark mark = trace_mark(engine);
    State *state = state_fork(call->at.state);
    trace->is_in_kernel = true;
    enter_axes(state, kernel, grid, false);
    enter_axes(state, kernel, block, true);
    StateList ends = run_function(state, (Frame){.function = kernel,
                                                 .caller = call->at.frame,
                                                 .site = call->site,
                                                 .depth = call->at.frame->depth + 1,
                                                 .given = call->arguments,
                                                 .given_count = call->count});
    states_merge(&ends, 1);
    bool is_followed = ends.count && !engine->gave_up && engine->lost_path == before.lost_path;
    if (!is_followed)
        trace_rewind(engine, mark);
    trace->is_in_kernel = false;
    trace->nest = nest;
    trace->kernel_steps += engine->steps - before.steps + (engine->algebra->effort - effort) / 8;
    trace->kernel_bytes += arena_size(engine->arena) - bytes;
    engine->algebra->effort = effort;
    engine->steps = before.steps;
    engine->gave_up = before.gave_up;
    engine->lost_path = before.lost_path;
    engine->ambiguous_loads = before.ambiguous_loads;
    engine->changed_globals = before.changed_globals;
    return is_followed ? ends.items[0] : NULL;
}

void keep_kernel_layouts(const Invocation *call, const State *end)
{
    for (size_t i = 0; i < call->count; i++) {
        const Region *region =
            call->arguments[i].kind == VALUE_POINTER ? call->arguments[i].region : NULL;
        const Write *write = region ? state_object(end, region).writes : NULL;
        if (!write || !write->contents || !write->contents->patterns.count)
            continue;
        Object object = state_object(call->at.state, region);
        object.writes = write;
        state_put(call->at.state, region, object);
    }
}
