// Sets the stage for one entry: its parameters, and the globals that it may meet.
#include "analyzer/engine/run/run.h"
#include "analyzer/engine/state/merge.h"

#include <string.h>

// Budgets count steps and bytes, not time, so that every run gives the same answer.
enum { STEP_BUDGET = 150000, BYTE_BUDGET = 120 << 20 };

bool engine_is_tired(const Engine *engine)
{
    return engine->steps + engine->algebra->effort / 8 > STEP_BUDGET ||
           arena_size(engine->arena) > BYTE_BUDGET;
}

bool engine_is_exhausted(Engine *engine)
{
    engine->gave_up |= engine->steps + engine->algebra->effort / 8 > 2 * (size_t)STEP_BUDGET ||
                       arena_size(engine->arena) > 2 * (size_t)BYTE_BUDGET;
    return engine->gave_up;
}

// Lists the globals that a function may use, each after those that its initialiser uses.
typedef struct {
    Engine *engine;
    uint32_t visit;
    LIST(Global *) globals;
} Survey;

static void survey_function(Survey *survey, Function *function, int depth)
{
    enum { MAX_DEPTH = 1000 };
    if (!function || function->visit == survey->visit || depth > MAX_DEPTH)
        return;
    function->visit = survey->visit;
    list_each (Global *const, global, &function->globals)
        if ((*global)->visit != survey->visit) {
            (*global)->visit = survey->visit;
            survey_function(survey, (*global)->initialiser, depth + 1);
            list_push(survey->engine->arena, &survey->globals, *global);
        }
    list_each (Function *const, callee, &function->callees)
        survey_function(survey, *callee, depth + 1);
    list_each (Function *const, named, &function->named)
        survey_function(survey, *named, depth + 1);
}

// A writer that `main` does not lead to may still run first, as a constructor does.
static bool may_be_written_before_main(const Survey *survey, const Global *global)
{
    list_each (Function *const, writer, &global->writers) {
        const Function *function = *writer;
        bool is_dead = !function->callers.count && function->ir->key && function->ir->name &&
                       !strstr(function->ir->name, "::");
        if (function->visit != survey->visit && !is_dead)
            return true;
    }
    return false;
}

static State *initialise_global(State *state, const Global *global)
{
    Region *region = variable_region(state->engine, NULL, global->ir);
    memory_fill(state, region, FILL_ZERO);
    if (!global->initialiser)
        return state;
    StateList ends = run_function(state_fork(state), (Frame){.function = global->initialiser});
    states_merge(&ends, 1);
    if (ends.count)
        return ends.items[0];
    memory_fill(state, region, FILL_OPAQUE);
    return state;
}

static State *initialise_globals(State *state, Function *entry)
{
    enum { MAX_INITIALISER_COST = 2000 };
    Engine *engine = state->engine;
    Survey survey = {.engine = engine, .visit = ++engine->program->visits};
    survey_function(&survey, entry, 0);
    list_each (Global *const, each, &survey.globals) {
        const Global *global = *each;
        bool is_fresh = global->is_constant || (entry->ir->is_main && global->ir->is_defined &&
                                                !may_be_written_before_main(&survey, global));
        const Function *initialiser = global->initialiser;
        if (is_fresh && !engine_is_tired(engine) &&
            (!initialiser || initialiser->cost <= MAX_INITIALISER_COST))
            state = initialise_global(state, global);
    }
    return state;
}

static void find_leaks(Engine *engine, const StateList *ends)
{
    list_each (Region *const, region, &engine->regions) {
        if (!region_is_handle(*region))
            continue;
        bool is_ever_destroyed = (*region)->has_escaped, is_made = false;
        list_each (State *const, end, ends) {
            const Object *object = memory_find((*end)->memory, *region);
            is_made |= object != NULL;
            is_ever_destroyed |= (*end)->is_damaged || (object && object->life != LIFE_LIVE);
        }
        if (is_made && !is_ever_destroyed)
            list_push(engine->arena, &engine->leaked_handles, *region);
    }
}

Engine *engine_run(Arena *arena, Program *program, Function *entry, const AnalysisOptions *options,
                   bool constants_are_symbols)
{
    Table empty = {.arena = arena};
    Engine *engine = arena_new(
        arena, Engine, .arena = arena, .algebra = algebra_create(arena), .program = program,
        .options = options, .constants_are_symbols = constants_are_symbols, .names = empty,
        .fields = empty, .fields_by_name = empty, .globals = empty, .constants = empty,
        .unknown_values = empty, .visited_copies = empty, .unrolling = 1);
    const IrFunction *ir = entry->ir;
    Value *parameters = arena_array(arena, Value, ir->parameter_count);
    for (size_t i = 0; i < ir->parameter_count; i++) {
        const IrVariable *parameter = ir->variables.items[i];
        parameters[i] = value_fresh(engine, parameter->type, SYMBOL_PARAMETER, parameter->name);
        if (parameters[i].region)
            parameters[i].region->location = parameter->location;
    }
    State *state = arena_new(arena, State, .engine = engine, .stamp = ++engine->clock);
    state = initialise_globals(state, entry);
    StateList ends = run_function(
        state, (Frame){.function = entry, .given = parameters, .given_count = ir->parameter_count});
    find_leaks(engine, &ends);
    entry->is_too_large |= engine_is_tired(engine) || engine->gave_up;
    return engine;
}
