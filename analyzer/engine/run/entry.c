// Sets up the state for one entry: its parameters, and the globals that it may use.
#include "analyzer/engine/run/entry.h"

#include "analyzer/engine/run/run.h"
#include "analyzer/engine/state/merge.h"

static void list_pointer_targets(Engine *engine, const Reach *reach)
{
    bool *is_listed = arena_array(engine->arena, bool, reach->functions.count);
    list_each (Function *const, function, &reach->functions) {
        engine->names_a_deallocator |= (*function)->names_a_deallocator;
        list_each (Function *const, named, &(*function)->named) {
            if (!is_listed[(*named)->place])
                list_push(engine->arena, &engine->address_taken, *named);
            is_listed[(*named)->place] = true;
        }
    }
    engine->names_functions = engine->address_taken.count || engine->names_a_deallocator;
}

static State *initialise_global(State *state, const Global *global)
{
    Region *region = variable_region(state->engine, NULL, global->ir);
    memory_fill(state, region, FILL_ZERO);
    if (data_type_is_floating(region->element))
        trace_zero(state, value_start_of(state->engine, region), region->bytes);
    if (!global->initialiser)
        return state;
    StateList ends = run_function(state_fork(state), (Frame){.function = global->initialiser});
    states_merge(&ends, 1);
    if (ends.count)
        return ends.items[0];
    memory_fill(state, region, FILL_OPAQUE);
    return state;
}

static State *initialise_globals(State *state, const Reach *reach)
{
    enum { MAX_INITIALISER_COST = 2000 };
    list_each (const ReachedGlobal, reached, &reach->globals) {
        const Function *initialiser = reached->global->initialiser;
        if (reached->is_fresh && !engine_is_over_soft_budget(state->engine) &&
            (!initialiser || initialiser->cost <= MAX_INITIALISER_COST))
            state = initialise_global(state, reached->global);
    }
    list_each (Function *const, function, &reach->start_up) {
        StateList ends = run_function(state_fork(state), (Frame){.function = *function});
        states_merge(&ends, 1);
        state = ends.count ? ends.items[0] : state;
    }
    return state;
}

static void find_leaks(Engine *engine, const StateList *ends)
{
    list_each (Region *const, region, &engine->regions) {
        if (!region_is_handle(*region) || (*region)->prototype)
            continue;
        bool is_ever_destroyed = (*region)->has_escaped, is_made = false;
        list_each (State *const, end, ends) {
            const Object *object = memory_find((*end)->memory, *region);
            is_made |= object != NULL;
            is_ever_destroyed |= (*end)->lost_statements || (object && object->life != LIFE_LIVE);
        }
        if (is_made && !is_ever_destroyed)
            list_push(engine->arena, &engine->leaked_handles, *region);
    }
}

// A record that is passed by value is a copy of one that the caller has.
static Value record_of_caller(State *state, const IrVariable *parameter)
{
    IrType reference = {TYPE_POINTER, .is_reference = true, .target = parameter->type};
    Value original = value_fresh(state->engine, &reference, SYMBOL_PARAMETER, parameter->name);
    original.region->location = parameter->location;
    return memory_contents(state, original);
}

Engine *engine_run(Arena *arena, const EngineRequest *request)
{
    const Reach *reach = request->reach;
    Table empty = {.arena = arena};
    Engine *engine = arena_new(
        arena, Engine, .arena = arena, .algebra = algebra_create(arena),
        .program = request->program, .options = request->options,
        .constants_are_symbols = request->constants_are_symbols, .advice = request->advice,
        .is_met = request->is_met, .skips_wrappers = request->skips_wrappers, .names = empty,
        .fields = empty, .fields_by_name = empty, .globals = empty, .constants = empty,
        .visited_copies = empty, .settled_loops = empty, .streams_by_number = empty,
        .literals = empty, .ambiguous_fields = empty, .slipped_loops = empty, .members = empty,
        .lost_targets = empty, .targets_by_arity = empty, .allocations = empty, .unrolling = 1);
    for (Memo memo = 0; memo < MEMO_COUNT; memo++)
        engine->memos[memo] = empty;
    engine->skipped_at = arena_array(arena, size_t, reach->functions.count);
    engine->trace = arena_array(arena, Trace, 1);
    list_each (Function *const, function, &reach->functions)
        list_each (const char *const, name, &(*function)->unit->ambiguous_fields)
            table_put(&engine->ambiguous_fields, *name, engine);
    list_each (Function *const, function, &reach->functions)
        engine->memory = memory_model_max(engine->memory, (*function)->unit->memory);
    Function *entry = reach->functions.items[0];
    engine->entry_cost = entry->cost;
    engine->has_cublas_pointers = entry->names_cublas;
    const IrFunction *ir = entry->ir;
    engine->starts_at_main = ir->is_main;
    engine->location = ir->location;
    list_pointer_targets(engine, reach);
    Value *parameters = arena_array(arena, Value, ir->parameter_count);
    for (size_t i = 0; i < ir->parameter_count; i++) {
        const IrVariable *parameter = ir->variables.items[i];
        parameters[i] = value_fresh(engine, parameter->type,
                                    ir->is_main ? SYMBOL_INPUT : SYMBOL_PARAMETER, parameter->name);
        if (parameter->type->kind == TYPE_REAL)
            parameters[i].expr = expr_random(engine, parameter->type);
        if (parameters[i].region)
            parameters[i].region->location = parameter->location;
    }
    State *state = arena_new(arena, State, .engine = engine, .stamp = ++engine->clock);
    model_first_device(state);
    list_each (Function *const, function, &reach->functions)
        if (!(*function)->ir->location.file && !engine->lent_handle) // only a model has no place
            model_begin_lending(state);
    state = initialise_globals(state, reach);
    for (size_t i = 0; i < ir->parameter_count; i++)
        if (ir->variables.items[i]->type->kind == TYPE_RECORD)
            parameters[i] = record_of_caller(state, ir->variables.items[i]);
    if (reach->class.constructor && ir->parameter_count)
        assume_class_invariant(state, &reach->class, parameters[0]);
    StateList ends = run_function(
        state, (Frame){.function = entry, .given = parameters, .given_count = ir->parameter_count});
    find_leaks(engine, &ends);
    return engine;
}
