#include "analyzer/engine/state/relevance.h"

#include "analyzer/engine/state/engine.h"
#include "common/text.h"

#include <string.h>

enum { MAX_DEPTH = 3 }; // pointers followed, after which the value counts as relevant

bool region_may_be_operand(const Region *region)
{
    return region->space != SPACE_HOST || data_type_is_floating(region->element);
}

static bool is_relevant_function(const Engine *engine, const IrExpr *reference)
{
    const Function *function = program_function_at(engine->program, reference);
    const char *name = reference->name;
    return function ? function->reaches_cublas || function->allocates
                    : name && (string_starts_with(name, "cu") || strstr(name, "alloc"));
}

static bool is_relevant(const Engine *engine, const Memory *memory, Value value, int depth);

static bool holds_relevant(const Engine *engine, const Memory *memory, Region *region, int depth)
{
    const Object *object = memory_find(memory, region);
    for (const Cell *cell = object ? object->cells : NULL; cell; cell = cell->older)
        if (is_relevant(engine, memory, cell->value, depth + 1))
            return true;
    list_each (Region *const, field, &region->fields)
        if (holds_relevant(engine, memory, *field, depth))
            return true;
    return false;
}

static bool is_relevant(const Engine *engine, const Memory *memory, Value value, int depth)
{
    if (value.kind == VALUE_FUNCTION)
        return is_relevant_function(engine, value.function);
    bool is_pointer = value.kind == VALUE_POINTER;
    if (is_pointer ? region_root(value.region)->kind == REGION_UNKNOWN : value.kind != VALUE_COPY)
        return false;
    return !engine_is_costly(engine) || depth == MAX_DEPTH ||
           (is_pointer && region_may_be_operand(value.region)) ||
           holds_relevant(engine, is_pointer ? memory : value.memory, value.region, depth);
}

bool value_is_relevant(const State *state, Value value)
{
    return is_relevant(state->engine, state->memory, value, 0);
}
