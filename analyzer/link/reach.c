#include "analyzer/link/reach.h"

#include <string.h>

enum { MAX_DEPTH = 1000 };

typedef struct {
    Arena *arena;
    uint32_t visit;
    Reach reach;
    FunctionList too_deep; // left until the stack has unwound
} Survey;

static void survey_function(Survey *survey, Function *function, int depth)
{
    if (!function || function->visit == survey->visit)
        return;
    if (depth > MAX_DEPTH) {
        list_push(survey->arena, &survey->too_deep, function);
        return;
    }
    function->visit = survey->visit;
    function->place = (uint32_t)survey->reach.functions.count;
    list_push(survey->arena, &survey->reach.functions, function);
    list_each (Global *const, global, &function->globals) {
        if ((*global)->visit == survey->visit)
            continue;
        (*global)->visit = survey->visit;
        survey_function(survey, (*global)->initialiser, depth + 1);
        (*global)->place = (uint32_t)survey->reach.globals.count;
        list_push(survey->arena, &survey->reach.globals, (ReachedGlobal){.global = *global});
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

Reach program_reach(Arena *arena, Program *program, Function *function)
{
    Survey survey = {arena, .visit = ++program->visits};
    survey_function(&survey, function, 0);
    for (size_t i = 0; i < survey.too_deep.count; i++)
        survey_function(&survey, survey.too_deep.items[i], 0);
    list_each (ReachedGlobal, reached, &survey.reach.globals) {
        const Global *global = reached->global;
        reached->is_fresh =
            global->is_constant || (function->ir->is_main && global->ir->is_defined &&
                                    !may_be_written_before_main(&survey, global));
    }
    return survey.reach;
}
