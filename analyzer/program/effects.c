// The analysis is flow-insensitive. Local variables that may point to the same memory form one
// class, as in Steensgaard's analysis, and each class has the sources of all its members.
#include "analyzer/program/effects.h"

#include "analyzer/ir/build.h"
#include "analyzer/ir/offload.h"
#include "analyzer/program/library.h"
#include "common/text.h"

#include <stdlib.h>

enum { MAX_NAMES = 64, LAST_PARAMETER_BIT = 62 };

Sources sources_of_parameter(size_t index)
{
    return UINT64_C(1) << (index < LAST_PARAMETER_BIT ? index : LAST_PARAMETER_BIT);
}

const NameSet every_name = {.is_full = true};

bool names_contain(const NameSet *set, const char *name)
{
    return set->is_full || strings_contain(&set->names, name);
}

Sources effects_changes(const Effects *effects)
{
    return effects->writes | effects->clobbers | effects->kernel_writes | effects->kernel_clobbers;
}

typedef struct LocalClass {
    struct LocalClass *merged_into;
    Sources sources;
} LocalClass;

// One pass over a function's body. Passes are repeated until none changes anything.
typedef struct {
    Program *program;
    Effects *effects;
    const IrFunction *ir;
    LocalClass *locals; // by IrVariable.index
    bool has_changed;   // the classes or the effects changed in this pass
    bool has_grown;     // the effects changed in any pass
} EffectScan;

// A pointer, by where it may come from and the local variables that it may be reached through.
typedef struct {
    Sources sources;
    LocalClass *local; // or NULL
} Pointee;

static void note_growth(EffectScan *scan, bool is_new)
{
    scan->has_changed |= is_new;
    scan->has_grown |= is_new;
}

static void add_sources(EffectScan *scan, Sources *to, Sources from)
{
    note_growth(scan, from & ~*to);
    *to |= from;
}

static void add_flag(EffectScan *scan, bool *to, bool from)
{
    note_growth(scan, from && !*to);
    *to |= from;
}

// Notes work that may be on any stream.
static void note_work(EffectScan *scan, bool is_enqueued)
{
    add_flag(scan, &scan->effects->enqueues, is_enqueued);
    add_flag(scan, &scan->effects->picks_streams, is_enqueued);
}

static void add_name(EffectScan *scan, NameSet *set, const char *name)
{
    if (!name || names_contain(set, name))
        return;
    note_growth(scan, true);
    if (set->names.count == MAX_NAMES)
        *set = (NameSet){.is_full = true};
    else
        list_push(scan->program->arena, &set->names, name);
}

static void add_names(EffectScan *scan, NameSet *to, const NameSet *from)
{
    add_flag(scan, &to->is_full, from->is_full);
    for (size_t i = 0; i < from->names.count && !to->is_full; i++)
        add_name(scan, to, from->names.items[i]);
}

static void add_disposal(EffectScan *scan, Sources sources, Disposal disposal)
{
    if (!sources || !disposal)
        return;
    add_sources(scan, &scan->effects->disposes, sources);
    note_growth(scan, disposal & ~scan->effects->disposal);
    scan->effects->disposal |= disposal;
}

static LocalClass *class_of(LocalClass *local)
{
    while (local && local->merged_into)
        local = local->merged_into;
    return local;
}

// Records that `held` is now reachable from `holder`.
static void connect(EffectScan *scan, Pointee holder, Pointee held)
{
    LocalClass *to = class_of(holder.local), *from = class_of(held.local);
    if (!to)
        return;
    scan->has_changed |= held.sources & ~to->sources || (from && from != to);
    to->sources |= held.sources;
    if (from && from != to)
        from->merged_into = to;
}

static bool may_hold_a_pointer(const IrType *type)
{
    while (type->kind == TYPE_ARRAY)
        type = type->target;
    // The driver API keeps addresses in 64-bit integers.
    return type->kind != TYPE_REAL && (type->kind != TYPE_INTEGER || type->size == 8);
}

// As a cast from a first member does, or the one from `char *` in `container_of`.
static bool may_climb(const IrExpr *cast)
{
    const IrType *to = cast->kind == IR_CAST ? cast->type->target : NULL;
    return to && to->kind == TYPE_RECORD &&
           (cast->name || (cast->a->kind == IR_INDEX && cast->a->type->target->size == 1));
}

static Pointee pointee_of(EffectScan *scan, const IrExpr *expression)
{
    if (!expression || !may_hold_a_pointer(expression->type))
        return (Pointee){0};
    if (expression->kind == IR_ADDRESS) {
        if (expression->variable->storage == STORAGE_GLOBAL)
            return (Pointee){.sources = FROM_GLOBALS};
        uint32_t index = expression->variable->index;
        LocalClass *local =
            index < scan->ir->variables.count ? class_of(&scan->locals[index]) : NULL;
        return (Pointee){local ? local->sources : 0, local};
    }
    add_flag(scan, &scan->effects->climbs, may_climb(expression));
    Pointee pointee = pointee_of(scan, expression->a);
    if (expression->kind == IR_ADD)
        pointee.sources |= pointee_of(scan, expression->b).sources;
    // Copying an integer or a parameter does not merge the two variables' classes.
    const IrExpr *loaded = expression->kind == IR_LOAD ? expression->a : NULL;
    if (expression->type->kind == TYPE_INTEGER ||
        (loaded && loaded->kind == IR_ADDRESS && loaded->variable->storage == STORAGE_PARAMETER))
        pointee.local = NULL;
    return pointee;
}

// The address of the variable that an address lies in, or else the pointer that it comes from.
static const IrExpr *base_of(const IrExpr *address)
{
    while (address->kind == IR_FIELD || address->kind == IR_INDEX || address->kind == IR_CAST ||
           address->kind == IR_SHAPED)
        address = address->a;
    return address;
}

// Notes the field and the global that the address names, since it may be written through later.
static void note_place(EffectScan *scan, const IrExpr *address)
{
    const IrExpr *base = base_of(address);
    while (address->kind == IR_INDEX || address->kind == IR_CAST || address->kind == IR_SHAPED)
        address = address->a;
    if (base->kind == IR_ADDRESS && base->variable->storage != STORAGE_GLOBAL)
        return; // no caller sees the function's own variables
    if (address->kind == IR_FIELD)
        add_name(scan, &scan->effects->fields, address->name);
    if (base->kind == IR_ADDRESS)
        add_name(scan, &scan->effects->globals, base->variable->key);
}

static void note_write(EffectScan *scan, const IrExpr *address, const IrType *type)
{
    Effects *effects = scan->effects;
    note_place(scan, address);
    if (base_of(address)->kind == IR_ADDRESS)
        return;
    Sources sources = pointee_of(scan, address).sources;
    while (type && type->kind == TYPE_ARRAY)
        type = type->target;
    bool is_scalar = type && (type->kind == TYPE_REAL || type->kind == TYPE_INTEGER ||
                              type->kind == TYPE_POINTER);
    add_sources(scan, is_scalar ? &effects->writes : &effects->clobbers, sources);
    add_flag(scan, &effects->writes_words,
             sources && is_scalar && type->kind != TYPE_REAL && address->kind != IR_FIELD);
}

// A pointer as it was before it was cast to `void *` for a library function.
static const IrExpr *without_casts(const IrExpr *pointer)
{
    while (pointer && pointer->kind == IR_CAST && pointer->a->type->kind == TYPE_POINTER)
        pointer = pointer->a;
    return pointer;
}

static void note_write_through(EffectScan *scan, const IrExpr *pointer)
{
    pointer = without_casts(pointer);
    if (pointer)
        note_write(scan, pointer, pointer->type->target);
}

static void note_store(EffectScan *scan, const IrExpr *address, Pointee value)
{
    Pointee holder = pointee_of(scan, address);
    const IrExpr *base = base_of(address);
    connect(scan, holder, value);
    if (!holder.sources || (base->kind == IR_ADDRESS && base->variable->storage != STORAGE_GLOBAL))
        return;
    add_sources(scan, &scan->effects->escapes, value.sources);
    connect(scan, value, (Pointee){.sources = holder.sources});
}

static void note_copy(EffectScan *scan, const IrExpr *to, const IrExpr *from)
{
    const IrType *element = from ? without_casts(from)->type->target : NULL;
    if (to && element && may_hold_a_pointer(element))
        note_store(scan, to, pointee_of(scan, from));
}

static void note_clobber(EffectScan *scan, const IrExpr *pointer)
{
    note_place(scan, pointer);
    add_sources(scan, &scan->effects->clobbers, pointee_of(scan, pointer).sources);
}

static const IrExpr *argument_at(const IrCall *call, int position)
{
    return position > 0 && (size_t)position <= call->arguments.count
               ? call->arguments.items[position - 1].value
               : NULL;
}

// Translates the callee's sources into the caller's, through the arguments.
static Pointee substitute(EffectScan *scan, const IrCall *call, Sources sources)
{
    Pointee all = {.sources = sources & FROM_GLOBALS};
    for (size_t i = 0; i < call->arguments.count; i++) {
        if (!(sources & sources_of_parameter(i)))
            continue;
        Pointee argument = pointee_of(scan, call->arguments.items[i].value);
        if (argument.local)
            connect(scan, all, argument);
        all.local = all.local ? all.local : argument.local;
        all.sources |= argument.sources;
    }
    return all;
}

static Sources substitute_sources(EffectScan *scan, const IrCall *call, Sources sources)
{
    Sources all = sources & FROM_GLOBALS;
    for (size_t i = 0; i < call->arguments.count; i++)
        if (sources & sources_of_parameter(i))
            all |= pointee_of(scan, call->arguments.items[i].value).sources;
    return all;
}

static void inherit(EffectScan *scan, const IrCall *call, const Effects *callee)
{
    Effects *effects = scan->effects;
    Pointee escaped = substitute(scan, call, callee->escapes);
    add_sources(scan, call->is_launch ? &effects->kernel_writes : &effects->writes,
                substitute_sources(scan, call, callee->writes));
    add_sources(scan, call->is_launch ? &effects->kernel_clobbers : &effects->clobbers,
                substitute_sources(scan, call, callee->clobbers));
    add_sources(scan, &effects->kernel_writes,
                substitute_sources(scan, call, callee->kernel_writes));
    add_sources(scan, &effects->kernel_clobbers,
                substitute_sources(scan, call, callee->kernel_clobbers));
    add_disposal(scan, substitute_sources(scan, call, callee->disposes), callee->disposal);
    add_sources(scan, &effects->escapes, escaped.sources);
    for (size_t i = 0; i < call->arguments.count; i++)
        if (effects_changes(callee) & sources_of_parameter(i)) {
            note_place(scan, call->arguments.items[i].value);
            connect(scan, pointee_of(scan, call->arguments.items[i].value), escaped);
        }
    if (call->result)
        note_store(scan, call->result, escaped);
    add_names(scan, &effects->fields, &callee->fields);
    add_names(scan, &effects->globals, &callee->globals);
    add_names(scan, &effects->roots, &callee->roots);
    add_flag(scan, &effects->writes_words, callee->writes_words);
    add_flag(scan, &effects->climbs, callee->climbs);
    add_flag(scan, &effects->sets_device, callee->sets_device);
    add_flag(scan, &effects->resets_device, callee->resets_device);
    add_flag(scan, &effects->reads_outside, callee->reads_outside);
    add_flag(scan, &effects->trusts_third_party, callee->trusts_third_party);
    add_flag(scan, &effects->enqueues, callee->enqueues);
    add_flag(scan, &effects->picks_streams, callee->picks_streams);
    add_flag(scan, &effects->makes_streams, callee->makes_streams);
    add_flag(scan, &effects->waits, callee->waits);
    add_flag(scan, &effects->throws, callee->throws);
    add_flag(scan, &effects->exits, callee->exits && !call->is_launch);
}

static void scan_unknown_call(EffectScan *scan, const IrCall *call)
{
    Effects *effects = scan->effects;
    Effects unknown = {.reads_outside = true, .throws = call->may_throw};
    bool is_foreign = !call->is_library && !call->is_launch;
    for (size_t i = 0; i < call->arguments.count; i++) {
        const IrArgument *argument = &call->arguments.items[i];
        const IrType *target = argument->value->type->target;
        if (argument->value->type->kind == TYPE_INTEGER)
            continue;
        unknown.escapes |= sources_of_parameter(i);
        if (target && target->kind == TYPE_REAL)
            unknown.writes |= argument->is_read_only ? 0 : sources_of_parameter(i);
        else if (!argument->is_read_only || !target || target->kind != TYPE_INTEGER)
            unknown.clobbers |= sources_of_parameter(i);
    }
    unknown.roots.is_full = !call->is_launch && !call->is_third_party;
    unknown.clobbers |= is_foreign ? FROM_GLOBALS : 0;
    unknown.escapes |= is_foreign ? FROM_GLOBALS : 0;
    for (size_t i = 0; i < call->arguments.count; i++)
        unknown.roots.is_full |=
            ir_inside_casts(call->arguments.items[i].value)->kind == IR_FUNCTION;
    unknown.exits = is_foreign;
    unknown.trusts_third_party = is_foreign && call->is_third_party;
    inherit(scan, call, &unknown);
    add_flag(scan, &effects->waits,
             is_foreign || (call->name && string_starts_with(call->name, "cu")));
}

static void scan_routine(EffectScan *scan, const IrCall *call, const Routine *routine)
{
    Effects *effects = scan->effects;
    Sources first = pointee_of(scan, argument_at(call, 1)).sources;
    if (routine->action == ACTION_DESTROY || routine->action == ACTION_FREE) {
        add_disposal(scan, first,
                     routine->action == ACTION_FREE ? FREES_CUDA_MEMORY : DESTROYS_OBJECTS);
        return;
    }
    bool works = routine->operand_count > 0 && routine->action != ACTION_QUERY;
    note_work(scan, works);
    add_flag(scan, &effects->waits, works);
    if (routine_sets_workspace(routine) ||
        (routine->action == ACTION_SET && routine_resets_workspace(routine))) {
        add_name(scan, &effects->fields, WORKSPACE_FIELD);
        add_sources(scan, &effects->writes, first);
    }
    // The engine keeps an object's attributes as its fields.
    if (routine->action == ACTION_SET || routine->action == ACTION_SET_BY_NAME) {
        int count;
        const Attribute *attributes = attributes_of(routine->params[0].object, &count);
        for (int i = 0; i < count; i++)
            if (routine->action == ACTION_SET_BY_NAME)
                add_name(scan, &effects->fields, attributes[i].name);
        for (int i = 0; i < routine->arity; i++)
            if (routine->params[i].attribute)
                add_name(scan, &effects->fields, routine->params[i].attribute->name);
        add_sources(scan, &effects->writes, first);
    }
    for (int i = 0; i < routine->arity && (size_t)i < call->arguments.count; i++) {
        const Param *param = &routine->params[i];
        const Operand *operand = routine_operand(routine, i);
        const IrArgument *argument = &call->arguments.items[i];
        if (operand && operand->access & ACCESS_WRITE && operand->form != FORM_SCALAR)
            add_sources(scan, &effects->writes, pointee_of(scan, argument->value).sources);
        else if (operand ? operand->access & ACCESS_WRITE
                         : param->role == ROLE_OUTPUT || routine->action == ACTION_INITIALISE ||
                               (param->role == ROLE_OTHER && !argument->is_read_only &&
                                param->passing == PASS_POINTER))
            note_write_through(scan, argument->value);
    }
}

static void scan_library_call(EffectScan *scan, const IrCall *call, const LibraryFunction *function)
{
    Effects *effects = scan->effects;
    const IrExpr *pointer = argument_at(call, function->pointer), *first = argument_at(call, 1);
    Pointee source = pointee_of(scan, argument_at(call, function->source));
    bool is_cudas = function->space != SPACE_HOST;
    switch (function->action) {
    case LIBRARY_HARMLESS:
    case LIBRARY_MINIMUM:
    case LIBRARY_MAXIMUM:
        break;
    case LIBRARY_DEVICE:
    case LIBRARY_ENABLE_PEER:
        add_flag(scan, &effects->sets_device, !pointer);
        note_write_through(scan, pointer);
        break;
    case LIBRARY_COMPARE:
    case LIBRARY_MEASURE:
    case LIBRARY_OPTION:
    case LIBRARY_PARSE:
    case LIBRARY_READ:
        add_flag(scan, &effects->reads_outside, true);
        for (int i = function->pointer; i && (size_t)i <= call->arguments.count; i++)
            note_write_through(scan, argument_at(call, i));
        break;
    case LIBRARY_REALLOCATE:
        if (call->result)
            note_store(scan, call->result, pointee_of(scan, first));
        // fall through
    case LIBRARY_FREE:
        add_disposal(scan, pointee_of(scan, first).sources,
                     is_cudas ? FREES_CUDA_MEMORY : FREES_HOST_MEMORY);
        add_flag(scan, &effects->waits, is_cudas);
        break;
    case LIBRARY_DESTROY_STREAM:
        add_disposal(scan, pointee_of(scan, first).sources, DESTROYS_OBJECTS);
        break;
    case LIBRARY_RESET_DEVICE:
        add_flag(scan, &effects->resets_device, true);
        add_flag(scan, &effects->waits, true);
        break;
    case LIBRARY_MAP:
        add_disposal(scan, pointee_of(scan, first).sources, CHANGES_MAPPING);
        add_flag(scan, &effects->sets_device,
                 offload_routine(call->name) && offload_routine(call->name)->has_no_operand);
        scan_unknown_call(scan, call);
        break;
    case LIBRARY_INTRINSIC:
        scan_unknown_call(scan, call);
        break;
    case LIBRARY_RELOCATE:
        add_disposal(scan, source.sources, CHANGES_SPACE);
        note_write_through(scan, pointer);
        break;
    case LIBRARY_COPY:
    case LIBRARY_COPY_PITCHED:
    case LIBRARY_SET:
        note_write_through(scan, first);
        if (function->action == LIBRARY_COPY)
            note_copy(scan, first, argument_at(call, function->source));
        note_work(scan, is_cudas);
        add_flag(scan, &effects->waits, is_cudas && !function->stream);
        break;
    case LIBRARY_ALLOCATE_PITCHED:
        note_write_through(scan, argument_at(call, 2));
        // fall through
    case LIBRARY_CREATE_EVENT:
    case LIBRARY_CREATE_STREAM:
        note_write_through(scan, first);
        add_flag(scan, &effects->makes_streams, function->action == LIBRARY_CREATE_STREAM);
        break;
    case LIBRARY_BEGIN_CAPTURE:
    case LIBRARY_END_CAPTURE:
    case LIBRARY_UPDATE_GRAPH:
    case LIBRARY_LAUNCH_GRAPH:
        note_work(scan, function->action == LIBRARY_LAUNCH_GRAPH);
        add_flag(scan, &effects->waits, function->action == LIBRARY_END_CAPTURE);
        scan_unknown_call(scan, call);
        break;
    case LIBRARY_RECORD_EVENT:
    case LIBRARY_WAIT_FOR_EVENT:
    case LIBRARY_WAIT:
    case LIBRARY_QUERY:
        add_flag(scan, &effects->waits, true);
        break;
    case LIBRARY_IDENTITY:
    case LIBRARY_ALLOCATE:
    case LIBRARY_ALLOCATE_ZEROS:
    case LIBRARY_SAME_POINTER:
    case LIBRARY_SYMBOL_ADDRESS:
        note_write_through(scan, pointer);
        if (pointer || call->result)
            note_store(scan, pointer ? pointer : call->result, source);
        break;
    }
}

static void scan_call(EffectScan *scan, const IrCall *call)
{
    Callee callee = program_callee(scan->program, call);
    const LibraryFunction *library = library_function(call->name);
    if (call->result)
        note_write(scan, call->result, call->result->type->target);
    const IrExpr *stream = ir_inside_casts(call->stream);
    add_flag(scan, &scan->effects->enqueues, call->is_launch);
    note_work(scan, stream && (stream->kind != IR_INTEGER || stream->integer));
    if (callee.routine)
        scan_routine(scan, call, callee.routine);
    else if (callee.function)
        inherit(scan, call, callee.function->effects);
    else if (library)
        scan_library_call(scan, call, library);
    else
        scan_unknown_call(scan, call);
}

static void scan_havoc(EffectScan *scan, const IrInstruction *havoc)
{
    Effects *effects = scan->effects;
    Sources sources = havoc->address     ? pointee_of(scan, havoc->address).sources
                      : havoc->is_narrow ? FROM_GLOBALS
                                         : ~(Sources)0;
    add_flag(scan, &effects->roots.is_full, !havoc->address || havoc->effects & MAY_CALL);
    if (havoc->effects & (MAY_WRITE | MAY_CALL) && havoc->address)
        note_clobber(scan, havoc->address);
    else if (havoc->effects & (MAY_WRITE | MAY_CALL))
        add_sources(scan, &effects->clobbers, sources);
    add_disposal(scan, sources, havoc->effects & MAY_FREE ? FREES_ANYTHING : 0);
    add_flag(scan, &effects->reads_outside, true);
    note_work(scan, havoc->effects & MAY_RUN_ON);
    add_flag(scan, &effects->makes_streams, havoc->effects & MAY_RUN_ON);
}

static void scan_instruction(EffectScan *scan, const IrInstruction *instruction)
{
    const IrExpr *address = instruction->address;
    switch (instruction->kind) {
    case IR_STORE:
        note_write(scan, address, instruction->value->type);
        if (instruction->value->type->kind == TYPE_POINTER)
            note_place(scan, instruction->value);
        note_store(scan, address, pointee_of(scan, instruction->value));
        break;
    case IR_COPY:
        note_copy(scan, address, instruction->value);
        // fall through
    case IR_ZERO:
    case IR_ALLOCATE:
        note_write_through(scan, address);
        break;
    case IR_RELEASE:
        add_disposal(scan, pointee_of(scan, address).sources,
                     FREES_HOST_MEMORY | FREES_CUDA_MEMORY);
        break;
    case IR_HAVOC:
        scan_havoc(scan, instruction);
        break;
    case IR_CALL:
        scan_call(scan, instruction->call);
        break;
    case IR_MAP:
    case IR_UNMAP:
        add_disposal(scan, pointee_of(scan, address).sources, CHANGES_MAPPING);
        add_flag(scan, &scan->effects->sets_device, !address);
        // fall through
    case IR_UPDATE:
        note_write_through(scan, address);
        break;
    case IR_DECLARE:
    case IR_ENTER_DEVICE:
    case IR_LEAVE_DEVICE:
        break;
    }
}

static void scan_exit(EffectScan *scan, const IrBlock *block)
{
    Effects *effects = scan->effects;
    if (block->exit == EXIT_RETURN && block->value) {
        add_sources(scan, &effects->escapes, pointee_of(scan, block->value).sources);
        if (block->value->type->kind == TYPE_POINTER)
            note_place(scan, block->value);
    }
    add_flag(scan, &effects->throws, block->exit == EXIT_THROW);
    add_flag(scan, &effects->exits, block->exit == EXIT_STOP);
    if (block->exit == EXIT_UNKNOWN)
        scan_havoc(scan, &(IrInstruction){IR_HAVOC, .effects = MAY_DO_ANYTHING});
}

// A table may be initialised with the addresses of other globals.
static void add_roots(EffectScan *scan, const Function *function)
{
    list_each (Global *const, global, &function->globals) {
        if (names_contain(&scan->effects->roots, (*global)->ir->key))
            continue;
        add_name(scan, &scan->effects->roots, (*global)->ir->key);
        const Function *initialiser = (*global)->initialiser;
        if (initialiser)
            add_roots(scan, initialiser);
        add_flag(scan, &scan->effects->roots.is_full, initialiser && initialiser->callees.count);
    }
}

// True if the function's effects have grown.
static bool scan_function(Program *program, Arena *scratch, Function *function)
{
    const IrFunction *ir = function->ir;
    const Flow *flow = function_flow(program, function);
    EffectScan scan = {program, function->effects, ir,
                       .locals = arena_array(scratch, LocalClass, ir->variables.count)};
    const Effects *effects = function->effects;
    for (size_t i = 0; i < ir->parameter_count; i++)
        scan.locals[i].sources = sources_of_parameter(i);
    add_roots(&scan, function);
    do {
        scan.has_changed = false;
        for (size_t i = 0; i < ir->blocks.count; i++) {
            if (!flow->innermost[i])
                continue;
            list_each (const IrInstruction, instruction, &ir->blocks.items[i].instructions)
                scan_instruction(&scan, instruction);
            scan_exit(&scan, &ir->blocks.items[i]);
        }
        // Once a pointer is stored in other memory, it may be freed from there.
        add_disposal(&scan, effects->escapes & ~FROM_GLOBALS, effects->disposal);
    } while (scan.has_changed);
    return scan.has_grown;
}

static int callees_first(const void *a, const void *b)
{
    uint32_t x = (*(Function *const *)a)->order, y = (*(Function *const *)b)->order;
    return (x > y) - (x < y);
}

const Effects *function_effects(Program *program, Function *function)
{
    if (function->effects)
        return function->effects;
    Arena *scratch = arena_create();
    FunctionList pending = {0};
    bool is_recursive = false;
    function->effects = arena_array(program->arena, Effects, 1);
    list_push(scratch, &pending, function);
    for (size_t i = 0; i < pending.count; i++) {
        const Function *caller = pending.items[i];
        list_each (Function *const, callee, &caller->callees) {
            is_recursive |= (*callee)->order >= caller->order;
            if ((*callee)->effects)
                continue;
            (*callee)->effects = arena_array(program->arena, Effects, 1);
            list_push(scratch, &pending, *callee);
        }
    }
    list_sort(&pending, callees_first);
    for (bool has_grown = true; has_grown; has_grown &= is_recursive) {
        has_grown = false;
        list_each (Function *const, each, &pending)
            has_grown |= scan_function(program, scratch, *each);
    }
    arena_destroy(scratch);
    return function->effects;
}
