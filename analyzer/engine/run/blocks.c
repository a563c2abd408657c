// Runs blocks in reverse postorder, so that all paths into a block are merged before it starts.
#include "analyzer/engine/run/run.h"
#include "analyzer/engine/state/merge.h"

typedef struct {
    Pass *pass;
    const Flow *flow;
    Engine *engine;
    LIST(Edge) waiting;
} BlockWalk;

static void send(BlockWalk *walk, State *state, uint32_t target)
{
    Pass *pass = walk->pass;
    Arena *arena = walk->engine->arena;
    if (!state)
        return;
    if (target == RETURNED || !loop_contains(walk->flow, pass->loop, target))
        list_push(arena, &pass->exits, (Edge){state, target});
    else if (target == pass->loop->header && pass->loop->parent)
        list_push(arena, &pass->repeats, state);
    else
        list_push(arena, &walk->waiting, (Edge){state, target});
}

static void unwind(BlockWalk *walk, State *state, const IrBlock *block)
{
    state->exception.is_in_flight = !block->unwind;
    if (walk->pass->frame->has_handlers)
        send(walk, state, block->unwind ? block->unwind : RETURNED);
}

static void take_branch(BlockWalk *walk, Point at, const IrBlock *block)
{
    Pass *pass = walk->pass;
    Test test = evaluate_test(at, block->value);
    uint32_t targets[2] = {block->next, block->other};
    bool stays[2] = {loop_contains(walk->flow, pass->loop, targets[0]),
                     loop_contains(walk->flow, pass->loop, targets[1])};
    if (!stays[0] && stays[1]) {
        test = test_negated(test);
        targets[0] = block->other;
        targets[1] = block->next;
    }
    State *outcomes[2];
    if (stays[0] != stays[1] && note_loop_test(pass, &test)) {
        pass->facts_at_bound = at.state->facts;
        pass->counter->tests_late = walk->engine->records.count > pass->records_at_top;
        pass->bound_exit = outcomes[1] = state_fork(at.state);
        outcomes[0] = pass->wants_unrolling ? NULL : at.state;
        at.state->facts = facts_push(walk->engine->arena, at.state->facts,
                                     (Fact){.test = test, .origin = FROM_LOOP, .share = 1});
    } else {
        const bool *can_return = walk->flow->can_return;
        const Fact roles[] = {{.is_assertion = can_return[targets[0]] && !can_return[targets[1]],
                               .repeats_loop = stays[0] != stays[1],
                               .starts_second_trip = stays[0] != stays[1] && pass->is_first_trip},
                              {.is_assertion = can_return[targets[1]] && !can_return[targets[0]]}};
        split(at.state, test, roles, outcomes);
    }
    send(walk, outcomes[0], targets[0]);
    send(walk, outcomes[1], targets[1]);
}

static void take_exit(BlockWalk *walk, State *state, const IrBlock *block)
{
    Frame *frame = walk->pass->frame;
    Point at = {state, frame, block->location};
    move_to(walk->engine, block->location);
    switch (block->exit) {
    case EXIT_STOP:
        break;
    case EXIT_THROW:
        if (block->thrown)
            state->exception = (Exception){.types = block->thrown};
        unwind(walk, state, block);
        break;
    case EXIT_UNKNOWN:
        gap_open(walk->engine, GAP_JUMP, NULL);
        walk->engine->lost_path = gap_here(walk->engine);
        break;
    case EXIT_JUMP:
        send(walk, state, block->next);
        break;
    case EXIT_BRANCH:
        take_branch(walk, at, block);
        break;
    case EXIT_RETURN:
        if (block->value) {
            Value value = evaluate(at, block->value);
            if (frame->result.kind == VALUE_POINTER)
                store(at, frame->result, value, block->value->type);
            else if (!frame->caller)
                memory_havoc(state, value); // the result escapes to an unknown caller
        }
        send(walk, state, RETURNED);
        break;
    }
}

static StateList split_by_entries(Frame *frame, StateList states, const IrExpr *expression)
{
    if (!expression || !states.count || !states.items[0]->engine->has_tables)
        return states;
    StateList next = {0};
    list_each (State *const, state, &states)
        split_on_tables((Point){*state, frame, (*state)->engine->location}, expression,
                        states.count < MAX_PATHS ? MAX_QUESTIONS : 0, &next);
    return next;
}

static StateList split_for_instruction(Frame *frame, StateList states,
                                       const IrInstruction *instruction)
{
    states = split_by_entries(frame, states, instruction->address);
    states = split_by_entries(frame, states, instruction->value);
    if (!instruction->call)
        return states;
    list_each (const IrArgument, argument, &instruction->call->arguments)
        states = split_by_entries(frame, states, argument->value);
    return split_by_entries(frame, states, instruction->call->pointer);
}

// What the engine had spent when it began to run the same code for a second path.
typedef struct {
    size_t work, repeated_work;
} Spent;

static Spent spent_so_far(const Engine *engine)
{
    return (Spent){engine_work(engine), engine->repeated_work};
}

static void count_as_repeated(Engine *engine, Spent before)
{
    engine->repeated_work = before.repeated_work + engine_work(engine) - before.work;
}

static void run_block(BlockWalk *walk, const IrBlock *block, StateList states)
{
    Frame *frame = walk->pass->frame;
    StateList next = {0};
    walk->engine->steps++;
    list_each (const IrInstruction, instruction, &block->instructions) {
        next.count = 0;
        states = split_for_instruction(frame, states, instruction);
        for (size_t i = 0; i < states.count; i++) {
            Spent before = i ? spent_so_far(walk->engine) : (Spent){0};
            execute((Point){states.items[i], frame, instruction->location}, instruction, &next);
            if (i)
                count_as_repeated(walk->engine, before);
        }
        size_t kept = 0;
        list_each (State *const, state, &next)
            if ((*state)->exception.is_in_flight)
                unwind(walk, *state, block);
            else
                next.items[kept++] = *state;
        next.count = kept;
        if (next.count > states.count)
            states_merge(&next, engine_path_limit(walk->engine));
        StateList used = states;
        states = next;
        next = used;
    }
    states = split_by_entries(frame, states, block->value);
    list_each (State *const, state, &states)
        take_exit(walk, *state, block);
}

static void run_inner_loop(BlockWalk *walk, const Loop *loop, StateList states)
{
    Pass inner = {.frame = walk->pass->frame, .loop = loop};
    for (size_t i = 0; i < states.count; i++) {
        Spent before = spent_so_far(walk->engine);
        run_loop(&inner, states.items[i]);
        if (i)
            count_as_repeated(walk->engine, before);
    }
    list_each (const Edge, edge, &inner.exits)
        send(walk, edge->state, edge->target);
}

static StateList take_waiting(BlockWalk *walk, uint32_t block)
{
    StateList states = {0};
    size_t kept = 0;
    list_each (const Edge, edge, &walk->waiting)
        if (edge->target == block)
            list_push(walk->engine->arena, &states, edge->state);
        else
            walk->waiting.items[kept++] = *edge;
    walk->waiting.count = kept;
    return states;
}

void run_pass(Pass *pass, StateList entries)
{
    Engine *engine = entries.items[0]->engine;
    Function *function = pass->frame->function;
    BlockWalk walk = {
        .pass = pass, .flow = function_flow(engine->program, function), .engine = engine};
    list_each (State *const, state, &entries)
        list_push(engine->arena, &walk.waiting, (Edge){*state, pass->loop->header});
    list_each (const uint32_t, block, &pass->loop->steps) {
        StateList states = take_waiting(&walk, *block);
        if (!states.count || engine_is_over_hard_budget(engine))
            continue;
        const IrBlock *code = &function->ir->blocks.items[*block];
        move_to(engine,
                code->instructions.count ? code->instructions.items[0].location : code->location);
        states_merge(&states, engine_path_limit(engine));
        if (walk.flow->innermost[*block] == pass->loop)
            run_block(&walk, code, states);
        else
            run_inner_loop(&walk, walk.flow->innermost[*block], states);
    }
    // A path is left waiting only after a jump into the middle of a loop, which is not followed.
    engine->gave_up |= walk.waiting.count > 0;
}
