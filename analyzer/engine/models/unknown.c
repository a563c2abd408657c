// Calls that are not inlined. A function with a body applies its Effects. One with no body may
// write through its arguments and to globals, and is assumed to free nothing.
#include "analyzer/engine/models/models.h"
#include "analyzer/ir/build.h"

#include "analyzer/program/library.h"
#include "common/text.h"

#include <string.h>

typedef LIST(uintptr_t) Key;

// Adds all that a getter could read there: the object, its fields and what they point to. Arrays of
// floating-point data are left out, since sizes do not come from them.
static void add_reachable(State *state, Region *region, uint32_t visit, Key *key)
{
    if (region->visit == visit)
        return;
    region->visit = visit;
    region->last_read = state->engine->clock;
    const Object *object = memory_find(state->memory, region);
    if (object)
        list_push(state->engine->arena, key, (uintptr_t)object);
    for (const Cell *cell = object ? object->cells : NULL; cell; cell = cell->older)
        if (cell->value.region && !data_type_is_floating(cell->value.region->element))
            add_reachable(state, cell->value.region, visit, key);
    const RegionList *parts[] = {&region->fields, &region->pointees};
    for (size_t i = 0; i < LENGTH(parts); i++)
        list_each (Region *const, part, parts[i])
            if (!data_type_is_floating((*part)->element))
                add_reachable(state, *part, visit, key);
}

// A function that takes an object and only read-only pointers, such as `size(&m)`, is assumed to be
// a getter: it returns the same value until what they point to changes.
static bool return_as_getter(const Invocation *call, SymbolKind kind)
{
    enum { MAX_ARGUMENTS = 4 };
    Engine *engine = call->at.state->engine;
    const IrCall *ir = call->site->call;
    if (!call->name || !call->count || call->count > MAX_ARGUMENTS || !result_type(call) ||
        call->arguments[0].kind != VALUE_POINTER)
        return false;
    Key key = {0};
    list_push(engine->arena, &key, (uintptr_t)table_intern(&engine->names, call->name));
    list_push(engine->arena, &key, result_type(call)->kind);
    uint32_t visit = ++engine->clock;
    for (size_t i = 0; i < call->count; i++) {
        Value argument = call->arguments[i];
        if (argument.kind == VALUE_POINTER ? !ir->arguments.items[i].is_read_only : !argument.poly)
            return false;
        list_push(engine->arena, &key, (uintptr_t)argument.region);
        list_push(engine->arena, &key, (uintptr_t)argument.poly);
        if (!argument.region)
            continue;
        add_reachable(call->at.state, argument.region, visit, &key);
        for (Region *record = argument.region->parent; record; record = record->parent) {
            record->last_read = engine->clock;
            list_push(engine->arena, &key, state_object(call->at.state, record).epoch);
            list_push(engine->arena, &key, (uintptr_t)state_object(call->at.state, record).cells);
        }
    }
    size_t size = key.count * sizeof *key.items;
    Value *known = table_find(&engine->memos[MEMO_RESULT], key.items, size);
    if (!known) {
        Value value = fresh_result(call, kind);
        known = arena_copy(engine->arena, &value, sizeof value);
        table_insert(&engine->memos[MEMO_RESULT], key.items, size, known);
    } else if (known->kind == VALUE_INTEGER) {
        poly_as_symbol(known->poly)->is_from_getter = true;
    }
    return_value(call, *known);
    return true;
}

static bool is_cudas(const Invocation *call)
{
    return call->site->call->is_library && call->name && string_starts_with(call->name, "cu");
}

// CUDA's own functions are assumed to succeed, except queries such as cudaStreamQuery.
static bool succeeds(const Invocation *call)
{
    const IrType *type = result_type(call);
    return is_cudas(call) && type && type->kind == TYPE_INTEGER && type->size == 4 &&
           !strstr(call->name, "Query");
}

// Records that the callee may keep the address, as `add_option("-m", &m)` does for a later
// `parse()`.
static void note_kept_address(Engine *engine, Value argument)
{
    Region *region = argument.kind == VALUE_POINTER ? argument.region : NULL;
    if (region)
        region_alias(engine, region);
    const IrVariable *variable = region ? region_root(region)->variable : NULL;
    if (!variable || region->is_kept || data_type_is_floating(region->element) ||
        (region->kind != REGION_FIELD && variable->type->kind == TYPE_POINTER))
        return;
    region->is_kept = true;
    list_push(engine->arena, &engine->kept, region);
}

static void havoc_kept_variables(State *state)
{
    list_each (Region *const, region, &state->engine->kept)
        if (memory_find(state->memory, region_root(*region)))
            memory_havoc_numbers(state, *region);
}

// While a thread waits, other threads may change globals and the object that holds the condition
// variable or barrier.
static void let_other_threads_run(const Invocation *call)
{
    State *state = call->at.state;
    if (!call->count || !name_is_of_a_thread_wait(call->name))
        return;
    Value awaited = call->arguments[0];
    if (awaited.kind == VALUE_POINTER)
        memory_havoc(state, value_start_of(state->engine, region_root(awaited.region)));
    havoc_globals(state, &(Havoc){.fill = FILL_EXTERNAL});
}

// Constants such as threadIdx stay. So do the standard streams: every error check reads `stderr`,
// and a new value after each call would make each later havoc longer.
static bool may_be_changed_by_its_library(const IrVariable *global)
{
    return global->is_library && !global->type->is_const &&
           !name_is_of_a_standard_stream(global->name);
}

// A launch may write the device's globals, and a library function those of the library.
static void havoc_foreign_globals(const Invocation *call)
{
    State *state = call->at.state;
    list_each (Region *const, global, &state->engine->mutable_globals)
        if (call->site->call->is_launch ? (*global)->space != SPACE_HOST
                                        : may_be_changed_by_its_library((*global)->variable))
            memory_havoc(state, value_start_of(state->engine, *global));
}

static void enqueue_kernel(const Invocation *call, const Effects *effects)
{
    State *state = call->at.state;
    const IrCall *ir = call->site->call;
    const Region *stream = order_stream(
        state->engine,
        ir->stream ? evaluate(call->at, ir->stream) : value_constant(state->engine, 0), false);
    for (size_t i = 0; i < call->count; i++) {
        Value argument = call->arguments[i];
        bool is_write = effects ? effects_changes(effects) & sources_of_parameter(i)
                                : !ir->arguments.items[i].is_read_only;
        if (argument.kind == VALUE_POINTER)
            order_enqueue(state, (PendingAccess){argument.region, argument.poly, NULL, stream,
                                                 is_write, .work = WORK_KERNEL, call->at.location,
                                                 .is_certain = true, .may_only_read = is_write});
    }
}

// Forks the path on which a call that is not inlined throws. No finding may rest on that path.
static void throw_unknown(const Invocation *call, StateList *next)
{
    Engine *engine = call->at.state->engine;
    if (!call->at.frame->has_handlers)
        return;
    State *thrower = state_fork(call->at.state);
    thrower->facts = facts_push(
        engine->arena, thrower->facts,
        (Fact){.test = {NOT_ZERO, value_integer(engine, NULL).poly}, .time = ++engine->clock});
    thrower->exception = (Exception){"", .is_in_flight = true, .is_from_gap = true};
    list_push(engine->arena, next, thrower);
}

static void note_possible_exit(const Invocation *call)
{
    State *state = call->at.state;
    const IrCall *ir = call->site->call;
    if (!ir->is_launch && (!ir->result || ir->drops_result)) {
        state->facts_at_possible_exit = state->facts;
        state->possible_exit = gap_here(state->engine);
    }
}

// The possible targets of a function pointer.
typedef struct {
    FunctionList leading_to_cublas;
    Disposal disposal;
    bool resets_device;
} PointerTargets;

static const PointerTargets *targets_with(Engine *engine, size_t arity)
{
    PointerTargets *all = table_find(&engine->targets_by_arity, &arity, sizeof arity);
    if (all)
        return all;
    all = arena_new(engine->arena, PointerTargets,
                    .disposal = engine->names_a_deallocator ? FREES_ANYTHING : 0);
    table_insert(&engine->targets_by_arity, &arity, sizeof arity, all);
    list_each (Function *const, target, &engine->address_taken) {
        if (arity != SIZE_MAX && (*target)->ir->parameter_count != arity)
            continue;
        const Effects *effects = function_effects(engine->program, *target);
        if ((*target)->reaches_cublas)
            list_push(engine->arena, &all->leading_to_cublas, *target);
        all->disposal |= effects->disposal;
        all->resets_device |= effects->resets_device;
    }
    return all;
}

static void dispose_arguments(const Invocation *call, Sources sources, Disposal disposal,
                              const NameSet *roots)
{
    Havoc havoc = {.disposal = disposal, .roots = roots};
    for (size_t i = 0; disposal && i < call->count; i++)
        if (sources & sources_of_parameter(i))
            havoc_value(call->at.state, call->arguments[i], &havoc);
    if (disposal && sources & FROM_GLOBALS)
        havoc_globals(call->at.state, &havoc);
}

static void apply_targets(const Invocation *call, const PointerTargets *targets, bool may_call_any)
{
    for (size_t i = 0; may_call_any && i < targets->leading_to_cublas.count; i++)
        engine_skip_function(call->at.state->engine, targets->leading_to_cublas.items[i]);
    dispose_arguments(call, ~(Sources)0, targets->disposal, NULL);
    if (targets->resets_device)
        model_reset_device(call->at, call->site, false);
}

// A virtual call on an object of unknown class leads to cuBLAS only through an override of that
// method, or through a pointer that an override calls.
static void call_unknown_target(const Invocation *call)
{
    Engine *engine = call->at.state->engine;
    const IrCall *ir = call->site->call;
    bool is_virtual = ir->is_virtual && !program_callee(engine->program, ir).function;
    FunctionList overrides =
        program_overriders(engine->program, engine->arena, is_virtual ? ir->key : NULL);
    apply_targets(call, targets_with(engine, call->count), !is_virtual);
    for (size_t i = 0; i < overrides.count; i++) {
        engine_skip_function(engine, overrides.items[i]);
        if (overrides.items[i]->calls_plain_pointers)
            apply_targets(call, targets_with(engine, SIZE_MAX), true);
    }
}

// A library function that is given a function or an object may well call it.
static bool may_call_back(const Invocation *call)
{
    for (size_t i = 0; i < call->count; i++) {
        const IrType *type = call->site->call->arguments.items[i].value->type;
        Value argument = call->arguments[i];
        if (argument.kind == VALUE_FUNCTION && argument.function->name &&
            string_starts_with(argument.function->name, "std::")) // as std::endl is
            continue;
        if (argument.kind == VALUE_FUNCTION || argument.kind == VALUE_COPY ||
            (type->target && type->target->kind == TYPE_RECORD &&
             name_may_call_methods(call->name)))
            return true;
    }
    return false;
}

// The value of a variable that a guessed declaration takes by reference.
static Value referent_at(const Invocation *call, size_t index, IrTypeKind kind)
{
    const IrType *type = call->site->call->arguments.items[index].value->type->target;
    return type && type->kind == kind ? memory_load(call->at.state, call->arguments[index], type)
                                      : (Value){0};
}

// Whether the argument is a factor of the size of a buffer that is passed beside it, as `m` is in
// `fill(a, m, n)`. Such a call tells the callee the buffer's shape, and does not ask for it.
static bool is_size_of_another_argument(const Invocation *call, size_t index)
{
    const Poly *size = referent_at(call, index, TYPE_INTEGER).poly;
    int64_t number;
    if (!size || (poly_is_constant(size, &number) && number <= 1))
        return false;
    for (size_t i = 0; i < call->count; i++) {
        Value buffer = referent_at(call, i, TYPE_POINTER);
        if (buffer.kind == VALUE_POINTER && buffer.region->kind == REGION_HEAP &&
            buffer.region->bytes && poly_divide_exactly(buffer.region->bytes, size))
            return true;
    }
    return false;
}

// The device buffers among the arguments.
static RegionList buffers_given(const Invocation *call)
{
    RegionList buffers = {0};
    for (size_t i = 0; i < call->count; i++) {
        Value buffer =
            call->site->call->is_guessed ? referent_at(call, i, TYPE_POINTER) : call->arguments[i];
        if (buffer.kind == VALUE_POINTER && buffer.region->space == SPACE_DEVICE)
            list_push(call->at.state->engine->arena, &buffers, buffer.region);
    }
    return buffers;
}

// What a container that the program has filled says of itself is no size from outside.
static SymbolKind origin_of_result(const Invocation *call)
{
    Region *object = nth_argument(call, 1).region;
    bool is_count =
        call->name && string_starts_with(call->name, "std::") &&
        (string_ends_with(call->name, "::size") || string_ends_with(call->name, "::count"));
    return is_count && object && region_root(object)->kind != REGION_UNKNOWN &&
                   !string_starts_with(call->name, "std::basic_string")
               ? SYMBOL_OPAQUE
               : SYMBOL_EXTERNAL;
}

static bool returns_a_pointer(const Invocation *call)
{
    const IrType *type = result_type(call);
    return type && type->kind == TYPE_POINTER && !type->target->is_const;
}

void model_bodyless(const Invocation *call, StateList *next)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    const IrCall *ir = call->site->call;
    bool is_indirect = ir->pointer || ir->is_virtual, calls_back = may_call_back(call);
    bool is_foreign = !ir->is_library && !ir->is_launch;
    gap_open(engine,
             ir->is_launch            ? GAP_KERNEL
             : is_indirect            ? GAP_POINTER_CALL
             : ir->is_on_guessed_type ? GAP_UNDECLARED
                                      : GAP_CALL,
             ir->is_on_guessed_type ? NULL : call->name);
    if (ir->may_be_cublas)
        list_push(engine->arena, &engine->unresolved_calls, call->site);
    if (is_indirect)
        call_unknown_target(call);
    engine->callback_disposal = 0;
    engine->callback_globals = NULL;
    for (size_t i = 0; i < call->count && engine->names_functions; i++)
        havoc_value(state, call->arguments[i], &(Havoc){.calls = true});
    dispose_arguments(call, ~(Sources)0, engine->callback_disposal, NULL);

    // A container keeps the pointers that it is given.
    Havoc havoc = {FILL_EXTERNAL, .aliases = calls_back,
                   .assumptions = ASSUME_WRITTEN | (is_foreign ? ASSUME_NO_FREE : 0)};
    bool *is_spared = arena_array(engine->arena, bool, call->count);
    for (size_t i = 0; ir->is_guessed && i < call->count; i++) {
        is_spared[i] = is_size_of_another_argument(call, i);
        engine->assumptions |= is_spared[i] ? ASSUME_SAME_SIZES : 0;
    }
    if (is_foreign)
        havoc_kept_variables(state);
    RegionList buffers = buffers_given(call);
    const Write **layouts = arena_array(engine->arena, const Write *, buffers.count);
    for (size_t i = 0; i < buffers.count; i++)
        layouts[i] = layout_before_loan(state, buffers.items[i], &buffers);
    for (size_t i = 0; i < call->count; i++) {
        if (is_spared[i])
            continue;
        Value argument = call->arguments[i];
        bool is_read_only = ir->arguments.items[i].is_read_only;
        havoc_value(state, is_read_only ? memory_contents(state, argument) : argument, &havoc);
        if (!ir->is_launch && !is_cudas(call))
            order_note_host_gap(state, argument, !is_read_only);
        if (is_read_only && ir->is_library && !ir->is_guessed && returns_a_pointer(call))
            memory_stand_for(state, gap_here(engine), argument); // as `bsearch` returns it
        if (is_foreign && !is_read_only)
            note_kept_address(engine, argument);
    }
    let_other_threads_run(call);
    havoc.roots = ir->is_third_party ? engine->callback_globals : &every_name;
    if (!ir->is_launch && (is_foreign || calls_back) && havoc.roots)
        havoc_globals(state, &havoc);
    if (is_foreign && ir->is_third_party && engine->mutable_globals.count)
        engine->assumptions |= ASSUME_THIRD_PARTY;
    havoc_foreign_globals(call);
    for (size_t i = 0; i < buffers.count; i++)
        layout_note_loan(state, buffers.items[i], layouts[i], buffers);
    if (ir->is_launch)
        enqueue_kernel(call, NULL);
    else if (is_foreign || calls_back || is_cudas(call) ||
             (call->name && string_starts_with(call->name, "thrust::")))
        order_may_wait(state);
    if (is_foreign && !name_is_of_mpi(call->name)) {
        note_possible_exit(call);
        model_possible_device_change(state, false);
    }
    if (ir->may_throw)
        throw_unknown(call, next);
    if (succeeds(call))
        return_success(call);
    else if (!return_as_getter(call, origin_of_result(call)))
        return_unknown(call, origin_of_result(call));
}

static Value whole_record(Engine *engine, Value pointer)
{
    while (pointer.kind == VALUE_POINTER && pointer.region->field_size)
        pointer = value_pointer(engine, pointer.region->parent, pointer.region->offset);
    return pointer;
}

// Havocs all that `clobbers` reaches, and of what `writes` reaches the part that the effects name.
static void havoc_sources(const Invocation *call, const Effects *effects, Sources writes,
                          Sources clobbers, Havoc whole)
{
    State *state = call->at.state;
    Havoc part = whole;
    part.only = effects;
    for (size_t i = 0; i < call->count; i++) {
        const IrArgument *given = &call->site->call->arguments.items[i];
        Sources bit = sources_of_parameter(i);
        if (!((clobbers | writes) & bit))
            continue;
        Value argument =
            effects->climbs ? whole_record(state->engine, call->arguments[i]) : call->arguments[i];
        // A constant record may have a field that is `mutable`.
        const IrType *target = given->value->type->target;
        bool is_constant = given->is_read_only && (clobbers & bit || effects->fields.is_full ||
                                                   !target || target->kind != TYPE_RECORD);
        havoc_value(state, is_constant ? memory_contents(state, argument) : argument,
                    clobbers & bit ? &whole : &part);
        // A record that is passed as bytes or words is written without naming its fields.
        const IrType *original = ir_inside_casts(given->value)->type->target;
        if (!given->is_read_only && argument.kind == VALUE_POINTER && original && target &&
            original->kind == TYPE_RECORD && target->kind != TYPE_RECORD && effects->writes_words)
            memory_havoc_values(state, argument.region);
    }
    part.spares_other_globals = true;
    if ((clobbers | writes) & FROM_GLOBALS && !call->site->call->is_launch)
        havoc_globals(state, clobbers & FROM_GLOBALS ? &whole : &part);
}

static void apply_writes(const Invocation *call, const Effects *effects)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    Havoc whole = {effects->reads_outside ? FILL_EXTERNAL : FILL_OPAQUE, .roots = &effects->roots,
                   .assumptions = ASSUME_WRITTEN};
    Havoc by_kernels = whole;
    by_kernels.is_by_device = true;
    havoc_sources(call, effects, effects->kernel_writes, effects->kernel_clobbers, by_kernels);
    havoc_sources(call, effects, effects->writes, effects->clobbers, whole);
    if (call->site->call->is_launch)
        return;
    for (size_t i = 0; i < call->count; i++) {
        if (!(effects->escapes & sources_of_parameter(i)))
            continue;
        // The caller may find the pointer again, in the result or in what the callee has written.
        Value argument = call->arguments[i];
        bool is_read_only = call->site->call->arguments.items[i].is_read_only;
        havoc_value(state, argument, &(Havoc){.aliases = true});
        memory_stand_for(state, gap_here(engine),
                         is_read_only ? memory_contents(state, argument) : argument);
        if (!is_read_only)
            note_kept_address(engine, argument);
    }
    if ((effects->clobbers | effects->writes) & FROM_GLOBALS)
        havoc_kept_variables(state);
    if (effects->escapes & FROM_GLOBALS)
        havoc_globals(state, &(Havoc){.roots = &effects->roots, .aliases = true});
    havoc_later_globals(engine, &effects->globals);
    list_each (Region *const, global, &engine->mutable_globals)
        if (names_contain(&effects->globals, (*global)->variable->key)) {
            havoc_value(state, value_start_of(engine, *global), &whole);
            if (returns_a_pointer(call))
                memory_stand_for(state, gap_here(engine), value_start_of(engine, *global));
        }
}

// Enqueues the work of a call that is not inlined. Unless it is all plain launches, it may be on
// any stream that has been created.
static void enqueue_unseen_work(const Invocation *call, const Effects *effects)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    if (effects->picks_streams && (effects->makes_streams || engine->has_made_streams))
        order_add_unknown_work(state, NULL);
    else
        order_enqueue(
            state, (PendingAccess){.stream = order_stream(engine, value_constant(engine, 0), false),
                                   .is_write = true,
                                   .work = WORK_OTHER,
                                   call->at.location});
}

void model_unfollowed(const Invocation *call, Function *function, GapKind reason, StateList *next)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    const Effects *effects = function_effects(engine->program, function);
    gap_open(engine, reason, function->ir->name);
    engine->assumptions |= effects->trusts_third_party ? ASSUME_THIRD_PARTY : 0;
    engine_skip_function(engine, function);
    if (function->calls_pointers)
        apply_targets(call, targets_with(engine, SIZE_MAX), function->calls_plain_pointers);
    dispose_arguments(call, effects->disposes, effects->disposal, &effects->roots);
    if (effects->resets_device)
        model_reset_device(call->at, call->site, false);
    if (effects->sets_device || effects->exits)
        model_possible_device_change(state, effects->sets_device);
    for (size_t i = 0; i < call->count && !call->site->call->is_launch && !effects->enqueues; i++)
        order_note_host_gap(state, call->arguments[i],
                            effects_changes(effects) & sources_of_parameter(i));
    apply_writes(call, effects);
    havoc_foreign_globals(call);
    if (call->site->call->is_launch)
        enqueue_kernel(call, effects);
    else if (effects->enqueues)
        enqueue_unseen_work(call, effects);
    if (effects->waits)
        order_may_wait(state);
    if (effects->exits || effects->throws)
        note_possible_exit(call);
    if (effects->throws)
        throw_unknown(call, next);
    SymbolKind kind = effects->reads_outside ? SYMBOL_EXTERNAL : SYMBOL_OPAQUE;
    if (effects->globals.names.count || !return_as_getter(call, kind))
        return_unknown(call, kind);
}
