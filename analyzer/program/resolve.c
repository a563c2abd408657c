#include "analyzer/program/resolve.h"

#include "common/path.h"
#include "common/text.h"

#include <string.h>

typedef struct {
    const IrUnit *unit;
    bool is_in_a_program; // its unit has a `main`
    Location location;
    Function *function;
    Global *global;
} FunctionDefinition;

typedef LIST(FunctionDefinition) DefinitionList;

static bool has_main(const IrUnit *unit)
{
    list_each (IrFunction *const, function, &unit->functions)
        if ((*function)->is_main)
            return true;
    return false;
}

static void define(Table *table, const char *key, FunctionDefinition definition)
{
    DefinitionList *definitions = table_value(table, key, sizeof *definitions);
    list_push(table->arena, definitions, definition);
}

static bool is_constant_type(const IrType *type)
{
    return type->is_const || (type->kind == TYPE_ARRAY && is_constant_type(type->target));
}

FunctionList resolve_define(Program *program, const IrUnit *unit)
{
    Arena *arena = program->arena;
    FunctionList functions = {0};
    bool is_program = has_main(unit), is_whole = unit->skipped_statements == 0;
    list_each (IrFunction *const, ir, &unit->functions) {
        Function *function = arena_new(arena, Function, .ir = *ir, .unit = unit);
        FunctionDefinition definition = {unit, is_program, (*ir)->location, function, NULL};
        list_push(arena, &functions, function);
        is_whole &= !(*ir)->is_damaged;
        if ((*ir)->key)
            define(&program->definitions, (*ir)->key, definition);
        list_each (const char *const, key, &(*ir)->overrides)
            define(&program->overriders, *key, definition);
    }
    list_each (IrVariable *const, ir, &unit->globals) {
        if (!(*ir)->is_defined || !(*ir)->key)
            continue;
        // An internal global counts as constant until the scan of the bodies finds a write to it.
        bool is_constant = is_constant_type((*ir)->type) || ((*ir)->is_internal && is_whole);
        Global *global = arena_new(arena, Global, *ir, unit, .is_constant = is_constant);
        if ((*ir)->initialiser) {
            global->initialiser = arena_new(arena, Function, (*ir)->initialiser, .unit = unit,
                                            .is_initialiser = true);
            list_push(arena, &functions, global->initialiser);
        }
        define(&program->global_definitions, (*ir)->key,
               (FunctionDefinition){unit, is_program, (*ir)->location, NULL, global});
    }
    for (size_t i = 0; i < functions.count; i++)
        functions.items[i]->position = (uint32_t)i;
    return functions;
}

static bool is_weak(const FunctionDefinition *definition)
{
    return definition->function && definition->function->ir->is_weak;
}

static const FunctionDefinition *nearest(const DefinitionList *definitions, const IrUnit *from)
{
    if (!definitions)
        return NULL;
    list_each (const FunctionDefinition, definition, definitions)
        if (definition->unit == from && !is_weak(definition))
            return definition;
    const FunctionDefinition *best = NULL;
    bool is_tied = false, is_program = has_main(from);
    list_each (const FunctionDefinition, definition, definitions) {
        if (is_program && definition->is_in_a_program && definition->unit != from)
            continue;
        int lead = best ? is_weak(best) - is_weak(definition) : 1;
        if (lead == 0)
            lead = path_nearness(definition->unit->path, from->path) -
                   path_nearness(best->unit->path, from->path);
        if (lead > 0) {
            best = definition;
            is_tied = false;
        } else if (lead == 0 && !location_starts_at(definition->location, best->location)) {
            is_tied = true;
        }
    }
    return is_tied ? NULL : best;
}

Function *resolve_function(const Program *program, const char *key, const IrUnit *from)
{
    const FunctionDefinition *definition =
        key ? nearest(table_get(&program->definitions, key), from) : NULL;
    // The definition that replaces a weak one may be in a file that is not in the run.
    return definition && !is_weak(definition) ? definition->function : NULL;
}

FunctionList program_overriders(const Program *program, Arena *arena, const char *key)
{
    FunctionList functions = {0};
    const Table *tables[] = {&program->definitions, &program->overriders};
    for (size_t i = 0; key && i < LENGTH(tables); i++) {
        const DefinitionList *definitions = table_get(tables[i], key);
        for (size_t j = 0; definitions && j < definitions->count; j++) {
            Function *function = definitions->items[j].function;
            bool is_copy = false; // of a header's function, in another unit
            list_each (Function *const, listed, &functions)
                is_copy |= string_equal((*listed)->ir->key, function->ir->key);
            if (!is_copy && !function->ir->is_pattern)
                list_push(arena, &functions, function);
        }
    }
    return functions;
}

// A virtual call is resolved only if it has a single possible target.
static Function *resolve_virtual(const Program *program, const IrCall *call, const IrUnit *from)
{
    Function *own = resolve_function(program, call->key, from);
    const DefinitionList *overriders = table_get(&program->overriders, call->key);
    if (!overriders || own)
        return overriders ? NULL : own;
    const char *key = overriders->items[0].function->ir->key;
    list_each (const FunctionDefinition, overrider, overriders)
        if (!string_equal(overrider->function->ir->key, key))
            return NULL;
    return resolve_function(program, key, from);
}

// A C++ file that declares a function of a `.c` file without `extern "C"` links only if the build
// compiles that file as C++ too, as `g++` and `nvcc -x cu` do.
static Function *resolve_in_c(const Program *program, const IrCall *call, const IrUnit *from)
{
    // The key of a C++ function goes on from that of the C function, with `#` and its parameters.
    const char *parameters = call->key ? strchr(call->key, '#') : NULL;
    if (!parameters || call->is_library || call->is_guessed ||
        table_get(&program->definitions, call->key))
        return NULL;
    const char *key = string_slice(program->arena, call->key, (size_t)(parameters - call->key));
    Function *function = resolve_function(program, key, from);
    if (!function || function->ir->parameter_count != call->arguments.count ||
        !string_ends_with(function->unit->path, ".c"))
        return NULL;
    for (size_t i = 0; i < call->arguments.count; i++) {
        const IrType *given = call->arguments.items[i].value->type;
        const IrType *wanted = function->ir->variables.items[i]->type;
        if (given->kind != wanted->kind || given->size != wanted->size)
            return NULL;
    }
    return function;
}

Callee resolve_call(const Program *program, const IrCall *call, const IrUnit *from)
{
    Function *function = call->is_virtual && call->key ? resolve_virtual(program, call, from)
                                                       : resolve_function(program, call->key, from);
    if (!function && !call->is_virtual)
        function = resolve_in_c(program, call, from);
    if (function || !call->name)
        return (Callee){.function = function};
    const Routine *routine = routine_by_symbol(call->name);
    if (routine && (size_t)routine->arity != call->arguments.count)
        routine = routine_by_spelling(call->name, (int)call->arguments.count);
    return (Callee){.routine = routine};
}

Global *resolve_global(Program *program, const IrVariable *variable, const IrUnit *from)
{
    Global *global = program_global(program, variable);
    if (global)
        return global;
    const char *key = variable->key ? variable->key : "";
    const FunctionDefinition *definition =
        nearest(table_get(&program->global_definitions, key), from);
    if (definition) {
        global = definition->global;
    } else { // units that find no definition share one Global, of unknown value
        const char *undefined = string_format(program->arena, "extern %s", key);
        global = table_get(&program->globals, undefined);
        if (!global) {
            global = arena_new(program->arena, Global, .ir = variable, .unit = from);
            table_put(&program->globals, undefined, global);
        }
    }
    table_insert(&program->globals, &variable, sizeof variable, global);
    return global;
}
