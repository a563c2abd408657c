#include "analyzer/program/program.h"

#include "analyzer/program/library.h"
#include "analyzer/program/resolve.h"
#include "common/text.h"

enum { CHEAP = 600, CHEAP_IF_IT_ALLOCATES = 6000 }; // in instructions
enum { MAX_COST = 1 << 30 };

// Reads one function's body.
typedef struct {
    Program *program;
    Function *function;
    Location location;
} BodyScan;

static void add_callee(BodyScan *scan, FunctionList *list, Function *callee)
{
    Function *caller = scan->function;
    list_push(scan->program->arena, list, callee);
    if (!callee->callers.count || callee->callers.items[callee->callers.count - 1] != caller)
        list_push(scan->program->arena, &callee->callers, caller);
}

static void use_global(BodyScan *scan, const IrVariable *variable, bool is_only_read)
{
    Arena *arena = scan->program->arena;
    Function *function = scan->function;
    Global *global = resolve_global(scan->program, variable, function->unit);
    if (global->visit != function->visit) {
        list_push(arena, &function->globals, global);
        if (global->initialiser && global->initialiser != function)
            list_push(arena, &global->initialiser->readers, function);
    }
    global->visit = function->visit;
    const IrType *type = global->ir->type;
    while (type->kind == TYPE_ARRAY && !type->is_const)
        type = type->target;
    if (is_only_read || type->is_const || function == global->initialiser)
        return;
    global->is_constant = false;
    if (!global->writers.count || global->writers.items[global->writers.count - 1] != function)
        list_push(arena, &global->writers, function);
}

// `is_only_read` tells whether the expression is an address that nothing is stored through.
static void scan_expression(BodyScan *scan, const IrExpr *expression, bool is_only_read)
{
    if (!expression)
        return;
    IrExprKind kind = expression->kind;
    if (kind == IR_ADDRESS && expression->variable->storage == STORAGE_GLOBAL)
        use_global(scan, expression->variable, is_only_read);
    Function *named = kind == IR_FUNCTION
                          ? resolve_function(scan->program, expression->key, scan->function->unit)
                          : NULL;
    scan->function->names_a_deallocator |=
        kind == IR_FUNCTION && name_is_of_a_deallocator(expression->name);
    if (named) {
        add_callee(scan, &scan->function->named, named);
        table_insert(&scan->program->callees, &expression, sizeof expression, named);
    } else if (kind == IR_FUNCTION && expression->name && routine_by_symbol(expression->name)) {
        scan->function->names_cublas = true;
        list_push(
            scan->program->arena, &scan->program->routine_addresses,
            (RoutineAddress){scan->location, routine_by_symbol(expression->name), scan->function});
    }
    bool is_part = kind == IR_FIELD || kind == IR_INDEX || kind == IR_CAST || kind == IR_SHAPED;
    scan_expression(scan, expression->a, kind == IR_LOAD || (is_part && is_only_read));
    scan_expression(scan, expression->b, false);
    scan_expression(scan, expression->c, false);
    if (kind == IR_SHAPED)
        list_each (const IrExpr *const, extent, expression->extents)
            scan_expression(scan, *extent, false);
}

static void scan_call(BodyScan *scan, const IrInstruction *instruction)
{
    Program *program = scan->program;
    Function *function = scan->function;
    const IrCall *call = instruction->call;
    Callee callee = resolve_call(program, call, function->unit);
    if (callee.function || callee.routine)
        table_insert(&program->callees, &call, sizeof call,
                     arena_copy(program->arena, &callee, sizeof callee));
    if (callee.function) {
        add_callee(scan, &function->callees, callee.function);
        callee.function->never_returns |= call->never_returns;
    }
    function->calls_pointers |= call->pointer || (call->is_virtual && !callee.function);
    function->calls_plain_pointers |= call->pointer && !call->is_virtual;
    if (callee.routine) {
        list_push(program->arena, &program->cublas_calls,
                  (CallSite){instruction, callee.routine, function});
        function->calls_cublas = true;
        function->reaches_cublas |= callee.routine->operand_count > 0;
        function->allocates = true; // handles matter as much as allocations do
    }
    if (call->may_be_cublas && !callee.routine && !callee.function)
        list_push(program->arena, &program->indirect_calls,
                  (CallSite){instruction, NULL, function});
    // A virtual call makes this function a possible caller of every override.
    FunctionList overriders = call->is_virtual && !callee.function
                                  ? program_overriders(program, program->arena, call->key)
                                  : (FunctionList){0};
    list_each (Function *const, overrider, &overriders) {
        add_callee(scan, &function->named, *overrider);
        list_push(program->arena, &function->overrides, *overrider);
    }
    const LibraryFunction *library = callee.function ? NULL : library_function(call->name);
    function->allocates |= library && library->action == LIBRARY_INTRINSIC;
    function->allocates |= library && library->action >= LIBRARY_ALLOCATE &&
                           library->action <= LIBRARY_FREE &&
                           (library->action != LIBRARY_FREE || library->space != SPACE_HOST);
    list_each (const IrArgument, argument, &call->arguments)
        scan_expression(scan, argument->value, argument->is_read_only);
    scan_expression(scan, call->pointer, false);
    scan_expression(scan, call->result, false);
    scan_expression(scan, call->stream, false);
    scan_expression(scan, call->grid, true);
    scan_expression(scan, call->block, true);
}

bool function_is_cheap(const Function *function)
{
    return function->cost <= (function->allocates ? CHEAP_IF_IT_ALLOCATES : CHEAP);
}

static void scan_function(Program *program, Function *function)
{
    BodyScan scan = {program, .function = function};
    function->visit = ++program->visits;
    list_each (const IrBlock, block, &function->ir->blocks) {
        function->cost += 1 + block->instructions.count;
        scan.location = block->location;
        scan_expression(&scan, block->value, false);
        list_each (const IrInstruction, instruction, &block->instructions) {
            scan.location = instruction->location;
            function->allocates |= instruction->kind == IR_ALLOCATE;
            scan_expression(&scan, instruction->address, false);
            scan_expression(&scan, instruction->value, instruction->kind == IR_COPY);
            scan_expression(&scan, instruction->size, false);
            if (instruction->kind == IR_CALL)
                scan_call(&scan, instruction);
        }
    }
}

// Depth first, with a stack of its own: a chain of calls can be very long.
static void order_callees_first(Program *program, Function *root)
{
    typedef struct {
        Function *function;
        size_t next;
    } OpenFunction;
    LIST(OpenFunction) stack = {0};
    root->visit = program->visits;
    list_push(program->arena, &stack, (OpenFunction){root, 0});
    while (stack.count) {
        OpenFunction *top = &stack.items[stack.count - 1];
        const FunctionList *callees = &top->function->callees, *named = &top->function->named;
        if (top->next == callees->count + named->count) {
            top->function->order = (uint32_t)program->functions.count;
            list_push(program->arena, &program->functions, top->function);
            stack.count--;
            continue;
        }
        size_t next = top->next++;
        Function *callee =
            next < callees->count ? callees->items[next] : named->items[next - callees->count];
        if (callee->visit != program->visits) {
            callee->visit = program->visits;
            list_push(program->arena, &stack, (OpenFunction){callee, 0});
        }
    }
}

static bool spread(bool *to, bool from)
{
    bool changes = from && !*to;
    *to |= from;
    return changes;
}

static bool inherit(Function *function)
{
    bool changed = false;
    list_each (Function *const, callee, &function->callees) {
        changed |= spread(&function->reaches_cublas, (*callee)->reaches_cublas);
        changed |= spread(&function->allocates, (*callee)->allocates);
        changed |= spread(&function->names_cublas, (*callee)->names_cublas);
        changed |= spread(&function->calls_pointers, (*callee)->calls_pointers);
        changed |= spread(&function->calls_plain_pointers, (*callee)->calls_plain_pointers);
    }
    list_each (Function *const, override, &function->overrides) {
        changed |= spread(&function->reaches_cublas, (*override)->reaches_cublas);
        changed |= spread(&function->calls_plain_pointers, (*override)->calls_plain_pointers);
    }
    list_each (Function *const, named, &function->named)
        changed |= spread(&function->names_cublas, (*named)->reaches_cublas);
    list_each (Global *const, global, &function->globals) // a table of functions
        if ((*global)->initialiser)
            changed |= spread(&function->names_cublas, (*global)->initialiser->names_cublas);
    return spread(&function->reaches_cublas,
                  function->names_cublas && function->calls_plain_pointers) ||
           changed;
}

// A function that sets buffers up is worth inlining even if something long that it calls is not.
static size_t cost_to_caller(const Function *callee, const Function *caller)
{
    bool is_left_out = caller->allocates && !callee->reaches_cublas && !function_is_cheap(callee);
    return callee->never_returns ? 0 : is_left_out ? CHEAP : callee->cost;
}

static void inherit_from_callees(Program *program)
{
    for (bool changed = true; changed;) { // only recursion needs a second round
        changed = false;
        list_each (Function *const, function, &program->functions)
            changed |= inherit(*function);
    }
    list_each (Function *const, function, &program->functions)
        list_each (Function *const, callee, &(*function)->callees) {
            size_t cost = (*function)->cost + cost_to_caller(*callee, *function);
            (*function)->cost = cost < MAX_COST ? cost : MAX_COST;
        }
}

// Whether any unit instantiates the template. If so, the instantiations are analysed instead.
static bool is_instantiated(const IrFunction *pattern, const IrUnit *const *units, size_t count)
{
    for (size_t i = 0; i < count; i++)
        list_each (IrFunction *const, other, &units[i]->functions)
            if (!(*other)->is_pattern && (*other)->location.offset == pattern->location.offset &&
                string_equal((*other)->location.file, pattern->location.file))
                return true;
    return false;
}

Program *program_link(Arena *arena, const IrUnit *const *units, size_t count)
{
    Program *program = arena_new(arena, Program, .arena = arena, .definitions.arena = arena,
                                 .overriders.arena = arena, .global_definitions.arena = arena,
                                 .globals.arena = arena, .callees.arena = arena);
    FunctionList all = {0};
    for (size_t i = 0; i < count; i++) {
        FunctionList defined = resolve_define(program, units[i]);
        list_each (Function *const, function, &defined)
            if (!(*function)->ir->is_pattern || !is_instantiated((*function)->ir, units, count))
                list_push(arena, &all, *function);
    }
    list_each (Function *const, function, &all)
        scan_function(program, *function);
    for (size_t i = 0; i < count; i++)
        list_each (const char *const, key, &units[i]->exported) {
            Function *function = resolve_function(program, *key, units[i]);
            if (function)
                function->is_exported = true;
        }
    program->visits++;
    list_each (Function *const, function, &all)
        if ((*function)->visit != program->visits)
            order_callees_first(program, *function);
    inherit_from_callees(program);
    list_each (Function *const, function, &all) {
        const IrFunction *ir = (*function)->ir;
        if (ir->runs_at_start || ((*function)->is_initialiser &&
                                  ((*function)->callees.count || (*function)->globals.count > 1)))
            list_push(arena, &program->start_up, *function);
    }
    return program;
}

Callee program_callee(const Program *program, const IrCall *call)
{
    const Callee *callee = table_find(&program->callees, &call, sizeof call);
    return callee ? *callee : (Callee){0};
}

Function *program_function_at(const Program *program, const IrExpr *reference)
{
    return table_find(&program->callees, &reference, sizeof reference);
}

Global *program_global(const Program *program, const IrVariable *variable)
{
    return table_find(&program->globals, &variable, sizeof variable);
}

// Whether the function only reports an error, as `die(message)` does. One with branches may be a
// program's main loop, or end in a jump that is not followed.
static bool never_returns(const IrFunction *function)
{
    enum { MAX_BLOCKS = 16 };
    for (uint32_t i = 0, block = 0; i < MAX_BLOCKS && block < function->blocks.count; i++) {
        const IrBlock *code = &function->blocks.items[block];
        if (code->exit != EXIT_JUMP)
            return !function->has_handlers && (code->exit == EXIT_STOP || code->exit == EXIT_THROW);
        block = code->next;
    }
    return false;
}

const Flow *function_flow(Program *program, Function *function)
{
    if (function->flow)
        return function->flow;
    const IrFunction *ir = function->ir;
    bool *is_dead_end = arena_array(program->arena, bool, ir->blocks.count);
    for (size_t i = 0; i < ir->blocks.count; i++)
        list_each (const IrInstruction, instruction, &ir->blocks.items[i].instructions) {
            const Function *callee = instruction->call && !instruction->call->is_virtual
                                         ? program_callee(program, instruction->call).function
                                         : NULL;
            is_dead_end[i] |= callee && never_returns(callee->ir);
        }
    return function->flow = flow_analyse(program->arena, ir, is_dead_end);
}
