#include "analyzer/engine/run/run.h"

static void execute_store(Point at, const IrInstruction *instruction)
{
    const IrType *type = instruction->address->type->target;
    if (!type || type->kind == TYPE_VOID || type->kind == TYPE_UNKNOWN)
        type = instruction->value->type;
    Value value = evaluate(at, instruction->value);
    Value address = evaluate(at, instruction->address);
    store(at, address, value, type);
    if (value.kind == VALUE_POINTER && value.region->kind == REGION_HEAP && address.region &&
        region_name(at.state->engine, address.region))
        at.state->facts_at_pointer_store = at.state->facts;
}

static void execute_declare(State *state, Value address)
{
    if (address.kind != VALUE_POINTER)
        return;
    state_remove(state, address.region);
    memory_fill(state, address.region, FILL_UNDEFINED);
}

static void execute_allocate(Point at, const IrInstruction *instruction)
{
    Value pointer = model_allocate(at, instruction->space, evaluate(at, instruction->size));
    pointer.region->name = instruction->text;
    pointer.type = pointer.region->element =
        instruction->type ? type_element(instruction->type) : DATA_UNKNOWN;
    memory_store(at.state, evaluate(at, instruction->address), pointer, 8);
}

static void execute_zero(Point at, const IrInstruction *instruction)
{
    Value address = evaluate(at, instruction->address);
    const IrType *type = instruction->address->type->target;
    const Region *region = address.region;
    // One record of an array of them is not the whole region.
    bool is_part = region && type && type->kind == TYPE_RECORD && region->bytes &&
                   region->kind != REGION_HEAP && !poly_is(region->bytes, type->size);
    const Poly *bytes = is_part  ? poly_constant(at.state->engine->algebra, type->size)
                        : region ? region->bytes
                                 : NULL;
    model_zero(at, address, bytes);
}

static void execute_copy(Point at, const IrInstruction *instruction)
{
    Value to = offload_redirect(at.state, evaluate(at, instruction->address));
    Value from = offload_redirect(at.state, evaluate(at, instruction->value));
    model_copy(at, to, from, evaluate_integer(at, instruction->size));
    Space spaces[] = {state_space(at.state, to), state_space(at.state, from)};
    for (size_t i = 0; i < LENGTH(spaces); i++)
        if (spaces[i] == SPACE_DEVICE || spaces[i] == SPACE_MANAGED)
            order_note_implicit_wait(at.state);
}

static void apply_havoc(Point at, const IrInstruction *instruction, Value address,
                        const Havoc *havoc)
{
    Engine *engine = at.state->engine;
    if (instruction->address) {
        havoc_value(at.state, address, havoc);
        return;
    }
    for (size_t i = 0; !instruction->is_narrow && i < at.frame->function->ir->variables.count; i++)
        if (at.frame->locals[i])
            havoc_value(at.state, value_start_of(engine, at.frame->locals[i]), havoc);
    havoc_globals(at.state, havoc);
}

// Code that could not be read may write values from outside the program. A value that was read and
// not followed, as in `a(:) = 1`, may also be 1, or what it was before.
static Fill fill_of_gap(GapKind gap)
{
    if (gap == GAP_VALUE)
        return FILL_OVERWRITTEN;
    return gap == GAP_STATEMENT || gap == GAP_CALL || gap == GAP_CONTAINER ? FILL_EXTERNAL
                                                                           : FILL_OPAQUE;
}

static void execute_havoc(Point at, const IrInstruction *instruction)
{
    Engine *engine = at.state->engine;
    Value address = instruction->address ? evaluate(at, instruction->address) : (Value){0};
    IrEffects effects = instruction->effects;
    if (instruction->gap == GAP_CLAUSE) // `acc wait` has no address
        order_may_wait(at.state);
    if ((instruction->address && value_is_null(address)) ||
        (instruction->unless_defined &&
         table_get(&engine->program->definitions, instruction->unless_defined)))
        return;
    gap_open(engine, instruction->gap, instruction->text);
    engine->callback_disposal = effects & MAY_FREE ? FREES_ANYTHING : 0;
    if (effects & MAY_CALL) {
        engine->callback_globals = NULL;
        apply_havoc(at, instruction, address, &(Havoc){.calls = true});
        if (engine->callback_globals)
            havoc_globals(at.state, &(Havoc){FILL_EXTERNAL, .roots = engine->callback_globals,
                                             .disposal = engine->callback_disposal});
    }
    apply_havoc(
        at, instruction, address,
        &(Havoc){.fill = effects & MAY_WRITE ? fill_of_gap(instruction->gap) : FILL_INHERITED,
                 .disposal = engine->callback_disposal,
                 .is_shallow = instruction->address && instruction->is_narrow,
                 .runs_on = effects & MAY_RUN_ON,
                 .assumptions = effects & MAY_WRITE ? ASSUME_WRITTEN : 0});
    if (instruction->gap != GAP_VALUE && !(instruction->address && instruction->is_narrow))
        order_may_wait(at.state);
}

void execute(Point at, const IrInstruction *instruction, StateList *next)
{
    State *state = at.state;
    state->engine->steps++;
    move_to(state->engine, instruction->location);
    if (!at.location.file) // a model's code stands where the program called it
        at.location = state->engine->location;
    switch (instruction->kind) {
    case IR_CALL:
        execute_call(at, instruction, next);
        return;
    case IR_STORE:
        execute_store(at, instruction);
        break;
    case IR_DECLARE:
        execute_declare(state, evaluate(at, instruction->address));
        break;
    case IR_ZERO:
        execute_zero(at, instruction);
        break;
    case IR_HAVOC:
        execute_havoc(at, instruction);
        break;
    case IR_ALLOCATE:
        execute_allocate(at, instruction);
        break;
    case IR_RELEASE:
        model_release(at, evaluate(at, instruction->address), instruction,
                      FREES_HOST_MEMORY | FREES_CUDA_MEMORY);
        break;
    case IR_COPY:
        execute_copy(at, instruction);
        break;
    case IR_MAP:
    case IR_UNMAP:
    case IR_UPDATE:
        offload_execute(at, instruction);
        order_note_implicit_wait(state);
        break;
    case IR_ENTER_DEVICE:
        state->device_depth++;
        break;
    case IR_LEAVE_DEVICE:
        state->device_depth -= state->device_depth > 0;
        order_note_implicit_wait(state);
        break;
    }
    list_push(state->engine->arena, next, state);
}
