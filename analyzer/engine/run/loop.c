// A loop is analysed for one symbolic iteration. Each induction variable is its start plus a
// multiple of the counter, and whatever else changes is havocked. If the pass changes something
// that was assumed invariant, it is repeated. Short loops that allocate or call cuBLAS are unrolled
// instead.
#include "analyzer/engine/run/loop.h"

#include "analyzer/engine/state/merge.h"
#include "analyzer/solver/prove.h"
#include "analyzer/solver/rewrite.h"

enum {
    MAX_PASSES = 12,
    CHEAP_ITERATION = 2000, // in steps
    UNROLL_SETUP = 32,      // the most trips to unroll in a loop that allocates or fills tables
    UNROLL_CALLS = 6,       // in one that calls cuBLAS
    UNROLL_SWEEP = 16,      // in one that multiplies a size, as in `n *= 2`, or walks a list
    UNROLL_NEST = 64,       // the product of the trips in a nest of setup loops
    UNROLL_CALLS_NEST = 8,
};

// Whether the expression reads an array of integers, as in `total += sizes[i]`.
static bool reads_a_table(const IrExpr *expression)
{
    if (!expression || expression->type->kind != TYPE_INTEGER)
        return false;
    if (expression->kind == IR_LOAD)
        return expression->a->kind == IR_INDEX && expression->type->size >= 4;
    return reads_a_table(expression->a) || reads_a_table(expression->b);
}

static size_t unroll_limit(Engine *engine, const IrFunction *function, const Loop *loop)
{
    bool sets_up = false, calls_cublas = false;
    // A loop in a nest works on a matrix, whose layout shows only while the loop is symbolic.
    bool is_alone = !loop->parent->parent && loop->steps.count == loop->blocks.count;
    list_each (const uint32_t, block, &loop->blocks)
        list_each (const IrInstruction, instruction, &function->blocks.items[*block].instructions) {
            const IrCall *call = instruction->call;
            Callee callee = call ? program_callee(engine->program, call) : (Callee){0};
            calls_cublas |= callee.routine ||
                            (call && call->pointer && engine->has_cublas_pointers) ||
                            (callee.function && engine_may_reach_cublas(engine, callee.function));
            sets_up |= instruction->kind == IR_ALLOCATE || instruction->kind == IR_RELEASE ||
                       instruction->kind == IR_MAP ||
                       (callee.function && callee.function->allocates) ||
                       (call && !callee.function && call->is_library && call->arguments.count &&
                        call->arguments.items[0].value->type->kind == TYPE_POINTER &&
                        !call->arguments.items[0].is_read_only);
            if (instruction->kind == IR_STORE && instruction->address->kind == IR_ADDRESS)
                sets_up |= reads_a_table(instruction->value);
            else if (instruction->kind == IR_STORE)
                sets_up |= instruction->value->type->kind == TYPE_POINTER ||
                           (is_alone && reads_a_table(instruction->value));
        }
    size_t limit = calls_cublas ? UNROLL_CALLS : sets_up ? UNROLL_SETUP : 0;
    size_t room = engine_is_over_soft_budget(engine)
                      ? 0
                      : (calls_cublas ? UNROLL_CALLS_NEST : UNROLL_NEST) / engine->unrolling;
    return limit < room ? limit : room;
}

// Runs iterations one by one, and returns the states that are still in the loop after them.
static StateList unroll(Pass *outer, State *state, size_t iterations)
{
    Engine *engine = state->engine;
    StateList states = {0};
    list_push(engine->arena, &states, state);
    const Memory *before = state_snapshot(state);
    size_t around = engine->unrolling;
    engine->unrolling *= iterations;
    for (size_t i = 0; i < iterations && states.count; i++) {
        Pass pass = {.frame = outer->frame,
                     .loop = outer->loop,
                     .exits = outer->exits,
                     .is_first_trip = i == 0};
        run_pass(&pass, states);
        outer->exits = pass.exits;
        states = pass.repeats;
    }
    engine->unrolling = around;
    // The body's own variables are not carried to the iterations that remain.
    for (size_t i = 0; i < outer->frame->function->ir->variables.count; i++)
        list_each (State *const, each, &states)
            if (outer->frame->locals[i] && !memory_find(before, outer->frame->locals[i]))
                state_remove(*each, outer->frame->locals[i]);
    states_merge(&states, 1);
    return states;
}

// Whether to run each iteration of a loop that reads a table of known sizes or objects, such as a
// list of layers. `cost` is that of one symbolic iteration.
static bool can_afford_all_trips(const Carry *carry, size_t cost)
{
    enum { SHARE = 8 }; // a loop around this one may run it several times
    int64_t trips;
    return poly_is_constant(carry->counter->trips, &trips) && trips <= UNROLL_SETUP &&
           cost * (size_t)trips * SHARE < engine_work_left(carry->before->engine);
}

// How many iterations to unroll before the rest are summarised.
static size_t trips_to_unroll(const Carry *carry, const Pass *pass, State *top,
                              bool may_call_cublas, bool is_settled, bool loses_pointers)
{
    const Engine *engine = top->engine;
    if (pass->wants_unrolling)
        return (size_t)poly_constant_term(carry->counter->trips) + 1;
    bool may_sweep = !carry->counter->bound && pass->repeats.count && engine->unrolling == 1 &&
                     !engine_is_over_soft_budget(engine);
    if (may_sweep && may_call_cublas && carry_multiplies(carry, top, pass->repeats.items[0]))
        return UNROLL_SWEEP;
    if (may_sweep && (may_call_cublas || !engine_is_costly(engine)) && carry_walks_a_list(carry))
        return UNROLL_SWEEP;
    // Two iterations show what one leaves to the next, such as freed memory or another pointer
    // mode, and which buffers come out of a table.
    return carry->ends_a_life || (is_settled && loses_pointers && pass->unroll_limit >= 2) ? 2 : 0;
}

static bool allocates_unknown_sizes(const Engine *engine, size_t first_region)
{
    for (size_t i = first_region; i < engine->regions.count; i++) {
        const Region *region = engine->regions.items[i];
        if (region->kind == REGION_HEAP && region->space != SPACE_HOST &&
            poly_depends_on(region->bytes, SYMBOL_OPAQUE))
            return true;
    }
    return false;
}

// A loop that makes as many layers as an option says, of sizes that are not followed, is also run
// for the option's default, where each has known sizes. Gives the test for the default.
static Test find_default(const Pass *pass, const State *state)
{
    Scenario open = scenario_begin(NULL);
    const Poly *trips = pass->counter->trips;
    scenario_resolve(&open, trips);
    if (!open.pending || pass->unroll_limit <= UNROLL_CALLS ||
        state->engine->has_split_on_default || engine_is_costly(state->engine) ||
        !(open.pending->kinds & SYMBOL_INPUT))
        return (Test){0};
    for (int side = 0; side < 2; side++) {
        Scenario decided = scenario_begin(NULL);
        decided.decisions = &(Decision){open.pending, side, NULL};
        int64_t usual;
        if (poly_is_constant(scenario_resolve(&decided, trips), &usual) && usual > 1 &&
            (size_t)usual <= pass->unroll_limit &&
            !facts_refute(state->facts, ANY_SIGN, open.pending->sides[side]))
            return (Test){NOT_ZERO,
                          poly_select(open.pending, trips->algebra->one, trips->algebra->zero)};
    }
    return (Test){0};
}

// A first iteration that sets things up is run by itself. After some more have been unrolled, the
// rest may turn out to be one last test.
typedef enum { AT_START, AFTER_SETUP, AFTER_UNROLLING, AFTER_LAST_TEST } LoopStage;

// A loop that swaps two buffers has known pointers if two of its iterations are taken as one, and
// one that rotates three, as a three-term recurrence does, if three are.
typedef enum { STRIDE_ONE, STRIDE_TWO, STRIDE_THREE, STRIDE_ONE_AFTER_ALL } LoopStride;

static bool is_long(LoopStride stride)
{
    return stride == STRIDE_TWO || stride == STRIDE_THREE;
}

static void run_iteration(Pass *pass, State *entry, LoopStride stride)
{
    run_pass(pass, (StateList){&entry, 1, 1});
    for (LoopStride done = STRIDE_ONE; is_long(stride) && done < stride && pass->repeats.count;
         done++) {
        StateList again = pass->repeats;
        pass->repeats = (StateList){0};
        run_pass(pass, again);
    }
}

static void summarise(Pass *outer, State *state, LoopStage stage, LoopStride stride)
{
    bool may_unroll = stage < AFTER_UNROLLING;
    Engine *engine = state->engine;
    size_t record_count = engine->records.count, ambiguous_loads = engine->ambiguous_loads;
    size_t limit = may_unroll ? unroll_limit(engine, outer->frame->function->ir, outer->loop) : 0;
    size_t skipped_count = engine->skipped.count, unresolved_count = engine->unresolved_calls.count;
    size_t ambiguous_sizes = engine->ambiguous_sizes, regions = engine->regions.count;
    TraceMark mark = trace_mark(engine);
    Carry carry = carry_guess(state, outer->frame, outer->loop, outer->began);
    if (!is_long(stride))
        carry_recall(&carry, outer->loop);
    for (int i = 0; i < MAX_PASSES && !engine->gave_up; i++) {
        carry.counter = symbol_create(engine->algebra, SYMBOL_COUNTER, NULL);
        carry.counter->is_trusted = !carry.may_wrap;
        Nest *nest = trace_enter_loop(engine, carry.counter, state->facts);
        State *top = carry_enter(&carry), *entry = state_fork(top);
        order_begin_iteration(carry.pending, carry.start);
        Pass pass = {outer->frame,
                     outer->loop,
                     carry.counter,
                     .unroll_limit = limit,
                     .records_at_top = record_count,
                     .facts_before = state->facts};
        size_t work = engine_work(engine), loads_at_top = engine->ambiguous_loads;
        run_iteration(&pass, entry, stride);
        work = engine_work(engine) - work;
        find_hidden_bound(&pass, top);
        pass.wants_unrolling |= may_unroll &&
                                (engine->ambiguous_loads > ambiguous_loads ||
                                 engine->ambiguous_sizes > ambiguous_sizes) &&
                                can_afford_all_trips(&carry, work);
        list_each (State *const, end, &pass.repeats)
            if (stage != AT_START && !pass.wants_unrolling)
                carry_renew(&carry, top, *end);
        trace_leave_loop(engine);
        carry.counter->is_trusted = false;
        bool holds = true, calls_cublas = engine->records.count > record_count;
        list_each (State *const, end, &pass.repeats)
            holds &= carry_holds(&carry, top, *end, calls_cublas);
        holds = holds &&
                (pass.wants_unrolling || (signs_hold(&carry, &pass) && range_holds(&carry, &pass)));
        bool loses_now = engine->ambiguous_loads > loads_at_top;
        bool loses_pointers =
            engine->ambiguous_loads > ambiguous_loads || carry_lost_pointers(&carry);
        size_t trips = may_unroll || pass.wants_unrolling
                           ? trips_to_unroll(&carry, &pass, top,
                                             calls_cublas || engine->skipped.count > skipped_count,
                                             holds && calls_cublas, loses_pointers)
                           : 0;
        bool sets_up = false;
        list_each (State *const, end, &pass.repeats)
            sets_up |= stage == AT_START && !trips && calls_cublas && carry_sets_up(&carry, *end);
        bool changes_stride =
            holds && !trips && !may_unroll &&
            (stride == STRIDE_ONE ? loses_pointers && calls_cublas && work < CHEAP_ITERATION
                                  : is_long(stride) && (loses_now || carry_lost_pointers(&carry)));
        Test is_usual = stage == AT_START && !trips && allocates_unknown_sizes(engine, regions)
                            ? find_default(&pass, state)
                            : (Test){0};
        if (holds && !trips && !changes_stride && !sets_up && !is_usual.poly) {
            carry_remember(&carry, outer->loop);
            take_exits(outer, &carry, &pass, top, nest);
            bound_endless_loop(&carry, &pass, top);
            return;
        }
        engine->records.count = record_count;
        engine->skipped.count = skipped_count;
        engine->unresolved_calls.count = unresolved_count;
        trace_rewind(engine, mark);
        if (is_usual.poly) {
            State *sides[2];
            split(state, is_usual, (const Fact[2]){0}, sides);
            engine->has_split_on_default = true;
            for (int side = 0; side < 2; side++)
                if (sides[side])
                    summarise(outer, sides[side], AT_START, STRIDE_ONE);
            return;
        }
        if (changes_stride || (trips && is_long(stride))) {
            bool may_rotate = stride == STRIDE_ONE || (!trips && carry_lost_pointers(&carry) >= 3);
            summarise(outer, state, stage, may_rotate ? stride + 1 : STRIDE_ONE_AFTER_ALL);
            return;
        }
        if (trips && stage == AFTER_LAST_TEST)
            break;
        if (trips || sets_up) {
            StateList rest = unroll(outer, state, sets_up ? 1 : trips);
            if (rest.count)
                summarise(outer, rest.items[0],
                          sets_up      ? AFTER_SETUP
                          : may_unroll ? AFTER_UNROLLING
                                       : AFTER_LAST_TEST,
                          STRIDE_ONE);
            return;
        }
    }
    engine->gave_up = true;
}

void run_loop(Pass *outer, State *state)
{
    outer->began = state->engine->clock;
    summarise(outer, state, AT_START, STRIDE_ONE);
}
