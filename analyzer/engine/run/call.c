#include "analyzer/engine/run/run.h"
#include "analyzer/engine/state/merge.h"
#include "common/text.h"

enum { TINY = 40 }; // in instructions
enum { MAX_DEPTH = 2500, MAX_RECURSION = 6 };

StateList run_function(State *state, Frame given)
{
    Engine *engine = state->engine;
    const IrFunction *ir = given.function->ir;
    Frame *frame = arena_copy(engine->arena, &given, sizeof given);
    frame->locals = arena_array(engine->arena, Region *, ir->variables.count);
    frame->birth = ++engine->clock;
    engine->is_met[given.function->place] = true;
    engine->trace->frame = frame;
    frame->has_handlers = ir->has_handlers || (frame->caller && frame->caller->has_handlers);
    if (ir->is_damaged && !state->lost_statements)
        state->lost_statements = arena_new(engine->arena, Gap, GAP_DAMAGE, ir->location, ir->name);
    for (size_t i = 0; i < ir->parameter_count; i++) {
        const IrVariable *parameter = ir->variables.items[i];
        Region *region = variable_region(engine, frame, parameter);
        Value value = i < frame->given_count ? frame->given[i] : (Value){0};
        store((Point){state, frame, ir->location}, value_start_of(engine, region), value,
              parameter->type);
    }

    for (size_t i = ir->parameter_count; i < frame->given_count; i++) // `va_arg` is not followed
        memory_lose_pointer(state, frame->given[i]);

    Pass pass = {.frame = frame, .loop = &function_flow(engine->program, frame->function)->body};
    run_pass(&pass, (StateList){&state, 1, 1});

    engine->trace->frame = frame->caller;
    StateList returned = {0};
    list_each (const Edge, edge, &pass.exits) {
        for (size_t i = 0; i < ir->variables.count; i++)
            if (frame->locals[i])
                state_remove(edge->state, frame->locals[i]);
        list_push(engine->arena, &returned, edge->state);
    }
    states_merge(&returned, engine_path_limit(engine));
    return returned;
}

static bool moves_on(const Frame *last, Value before, Value now)
{
    if (now.kind == VALUE_POINTER && before.kind == VALUE_POINTER)
        return now.region != before.region && region_root(now.region)->kind != REGION_UNKNOWN &&
               region_root(now.region)->birth < last->birth;
    return now.kind == VALUE_INTEGER && poly_is_constant(now.poly, NULL) &&
           poly_is_constant(before.poly, NULL) && now.poly != before.poly;
}

// A recursion is inlined for a few levels, and only while each level has another constant, or
// another node of a tree that is known.
static bool is_endless_recursion(const Invocation *call, const Function *function)
{
    const Frame *last = NULL;
    int levels = 0;
    for (const Frame *frame = call->at.frame; frame; frame = frame->caller)
        if (frame->function == function && !levels++)
            last = frame;
    bool counts = false;
    for (size_t i = 0; last && i < call->count && i < last->given_count; i++)
        counts |= moves_on(last, last->given[i], call->arguments[i]);
    return last && (!counts || levels > MAX_RECURSION ||
                    engine_is_over_soft_budget(call->at.state->engine));
}

// Whether the object that the callee works on is one that the engine has lost track of. Its code
// would then show little that its effects do not.
static bool works_on_lost_object(const Invocation *call, const Function *function)
{
    Value object = nth_argument(call, 1);
    const Region *root = object.kind == VALUE_POINTER ? region_root(object.region) : NULL;
    return root && root->kind == REGION_UNKNOWN && !root->is_text &&
           root->address->kinds & SYMBOL_GAP && function_is_method(function->ir);
}

static bool is_worth_following(const Invocation *call, const Function *function, GapKind *why_not)
{
    Point at = call->at;
    *why_not = call->site->call->is_launch            ? GAP_KERNEL
               : call->site->call->is_repeated        ? GAP_DESTRUCTOR
               : at.frame->depth >= MAX_DEPTH         ? GAP_DEPTH
               : is_endless_recursion(call, function) ? GAP_RECURSION
                                                      : GAP_BUDGET;
    if (*why_not != GAP_BUDGET || at.state->engine->advice[function->place] == INLINE_TOO_LARGE)
        return false;
    if (!at.frame->caller && at.state->engine->skips_wrappers && function->reaches_cublas)
        return false;
    if (engine_may_reach_cublas(at.state->engine, function))
        return true;
    if (call->site->call->never_returns && !at.frame->has_handlers)
        return false; // it only reports an error
    if (function->cost > TINY && engine_is_costly(at.state->engine) &&
        works_on_lost_object(call, function))
        return false;
    return !engine_is_over_soft_budget(at.state->engine) && function_is_cheap(function);
}

static Callee resolve_pointer(Point at, const IrCall *call, const char **name)
{
    Value pointer = evaluate(at, call->pointer);
    if (pointer.kind != VALUE_FUNCTION)
        return program_callee(at.state->engine->program, call);
    *name = pointer.function->name;
    Function *function = program_function_at(at.state->engine->program, pointer.function);
    const Routine *routine = !function && *name ? routine_by_symbol(*name) : NULL;
    return (Callee){routine && (size_t)routine->arity == call->arguments.count ? routine : NULL,
                    function};
}

void execute_call(Point at, const IrInstruction *instruction, StateList *next)
{
    Engine *engine = at.state->engine;
    const IrCall *ir = instruction->call;
    Invocation call = {
        .at = at, .site = instruction, .name = ir->name, .count = ir->arguments.count};
    Value *arguments = call.arguments = arena_array(engine->arena, Value, call.count);
    for (size_t i = 0; i < call.count; i++)
        arguments[i] = evaluate(at, ir->arguments.items[i].value);
    call.result = ir->result ? evaluate(at, ir->result) : (Value){0};
    Callee callee =
        ir->pointer ? resolve_pointer(at, ir, &call.name) : program_callee(engine->program, ir);

    if (callee.function)
        engine->is_met[callee.function->place] = true;
    GapKind why_not = GAP_CALL;
    if (!callee.function && call.count)
        trace_note_seed(engine, call.name, arguments[call.count - 1]);
    if (call.count == 3 && string_equal(call.name, "memcmp"))
        trace_memcmp(at.state, arguments);
    if (callee.routine) {
        model_cublas(&call, callee.routine);
    } else if (model_declared_allocator(&call) || (!callee.function && model_library(&call))) {
        // The model has run.
    } else if (callee.function && is_worth_following(&call, callee.function, &why_not)) {
        uint32_t start = engine->clock;
        Frame frame = {.function = callee.function,
                       .caller = at.frame,
                       .site = instruction,
                       .depth = at.frame->depth + 1,
                       .given = arguments,
                       .given_count = call.count,
                       .result = call.result};
        StateList returned = run_function(at.state, frame);
        list_each (State *const, state, &returned) {
            note_pool_block(&call, *state, frame, start);
            list_push(engine->arena, next, *state);
        }
        return;
    } else if (!callee.function) {
        engine->trace->is_muted = trace_host_blas(&call);
        model_bodyless(&call, next);
    } else if (!ir->is_launch || !run_kernel(&call, callee.function)) {
        const State *end = ir->is_launch ? trace_kernel(&call, callee.function) : NULL;
        engine->trace->is_muted = end != NULL;
        move_to(engine, instruction->location);
        model_unfollowed(&call, callee.function, why_not, next);
        if (end)
            keep_kernel_layouts(&call, end);
    }
    engine->trace->is_muted = false;
    list_push(engine->arena, next, at.state);
}
