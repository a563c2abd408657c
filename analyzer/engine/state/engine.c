#include "analyzer/engine/state/engine.h"

#include "analyzer/engine/state/trace.h"
#include "analyzer/program/library.h"

// Budgets count steps and bytes, not time, so that every run gives the same answer.
enum { COSTLY = 10000, REPEATED_WORK = 8000, STEP_BUDGET = 150000, BYTE_BUDGET = 120 << 20 };

size_t engine_work(const Engine *engine)
{
    size_t steps = engine->steps + engine->algebra->effort / 8;
    size_t memory =
        (arena_size(engine->arena) - engine->trace->kernel_bytes) / (BYTE_BUDGET / STEP_BUDGET);
    return steps > memory ? steps : memory;
}

size_t engine_work_left(const Engine *engine)
{
    return engine_is_over_soft_budget(engine) ? 0 : STEP_BUDGET - engine_work(engine);
}

bool engine_is_costly(const Engine *engine)
{
    return engine->entry_cost + engine->steps + engine->algebra->effort / 8 >= COSTLY;
}

size_t engine_path_limit(const Engine *engine)
{
    size_t limit = engine_is_over_soft_budget(engine) ? 1 : MAX_PATHS;
    for (size_t left = engine->repeated_work; left >= REPEATED_WORK && limit > 1;
         left -= REPEATED_WORK)
        limit /= 2;
    return limit;
}

bool engine_is_over_soft_budget(const Engine *engine)
{
    return engine_work(engine) > STEP_BUDGET;
}

bool engine_is_over_hard_budget(Engine *engine)
{
    engine->gave_up |= engine_work(engine) > 2 * (size_t)STEP_BUDGET;
    return engine->gave_up;
}

bool engine_shares_host_memory(const Engine *engine, Value pointer)
{
    bool is_variable = pointer.region && region_root(pointer.region)->kind == REGION_VARIABLE;
    return engine->options->unified_memory ||
           engine->memory >= (is_variable ? MEMORY_UNIFIED : MEMORY_MANAGED);
}

bool frame_leads_to(const Frame *frame, const Frame *inner)
{
    while (inner && inner != frame)
        inner = inner->caller;
    return inner != NULL;
}

CallString call_string_of(Engine *engine, const Frame *frame)
{
    CallString sites = {0};
    for (; frame && frame->site; frame = frame->caller)
        list_push(engine->arena, &sites, (uintptr_t)frame->site);
    return sites;
}

bool engine_may_reach_cublas(const Engine *engine, const Function *function)
{
    return (function->reaches_cublas && engine->advice[function->place] == INLINE_USEFUL) ||
           (function->calls_pointers && engine->has_cublas_pointers &&
            !engine_is_over_soft_budget(engine));
}

void engine_skip_function(Engine *engine, Function *function)
{
    size_t *index = &engine->skipped_at[function->place];
    if (!function->reaches_cublas ||
        (*index < engine->skipped.count && engine->skipped.items[*index].function == function))
        return;
    *index = engine->skipped.count;
    list_push(engine->arena, &engine->skipped, (SkippedFunction){function, gap_here(engine)});
}

void engine_note_callback(Engine *engine, const IrExpr *reference)
{
    Function *function = program_function_at(engine->program, reference);
    const NameSet *changed = &every_name;
    if (function) {
        const Effects *effects = function_effects(engine->program, function);
        engine_skip_function(engine, function);
        engine->callback_disposal |= effects->disposal;
        if (!effects->globals.names.count && !effects->globals.is_full &&
            !((effects_changes(effects) | effects->disposes | effects->escapes) & FROM_GLOBALS))
            return;
        changed = &effects->roots;
    } else if (name_is_of_a_deallocator(reference->name)) {
        engine->callback_disposal |= FREES_ANYTHING;
    }
    bool is_alone = !engine->callback_globals || engine->callback_globals == changed;
    engine->callback_globals = is_alone ? changed : &every_name;
}

const Region *record_stream(const Record *record)
{
    Engine *engine = record->state->engine;
    ParamIndex stream = routine_param(record->routine, ROLE_STREAM);
    return order_stream(
        engine, stream == NO_PARAM ? value_constant(engine, 0) : record->arguments[stream], false);
}
