// Builds a witness: concrete values for all that a faulty call uses, for the probe to replay.
#include "analyzer/ir/build.h"
#include "analyzer/obligations/source.h"
#include "analyzer/report/report.h"

enum { MAX_CONTENTS = 4096 };

typedef struct {
    Arena *arena;
    const Fault *fault;
    Witness *witness;
    RegionList regions; // by buffer; NULL for one that stands for no known memory
    const char *obstacle;
} WitnessDraft;

static int64_t number(WitnessDraft *draft, const Poly *poly)
{
    int64_t value = model_value(draft->fault->model, poly);
    if (value != UNKNOWN_NUMBER)
        return value;
    draft->obstacle = "a size of the call is not known";
    return 0;
}

static Origin origin_of(const Poly *poly)
{
    return poly && poly->kinds ? ORIGIN_CHOSEN : ORIGIN_SOURCE;
}

// The value after the 32-bit overflow that the fault is about.
static int64_t wrapped(WitnessDraft *draft, const Poly *poly, const Narrowing *narrowing)
{
    int64_t value = number(draft, poly);
    if (!narrowing || narrowing != draft->fault->narrowing)
        return value;
    int64_t product = number(draft, narrowing->value);
    int64_t kept =
        narrowing->is_unsigned ? (int64_t)(uint32_t)product : (int64_t)(int32_t)(uint32_t)product;
    if (product && value % product == 0 && !__builtin_mul_overflow(value / product, kept, &value))
        return value;
    draft->obstacle = "the product that overflows is only a part of the argument";
    return 0;
}

// Whether the fault is that no clause copies the operand in, so that its device copy is unwritten.
static bool lacks_its_data(const Fault *fault, const Use *use)
{
    return fault->rule == RULE_OFFLOAD_DATA && fault->use && fault->use->param == use->param &&
           !fault->example && use->pointer.region->kind == REGION_MIRROR &&
           use->is_read != ANSWER_NO && !fault->call->record->outputs[use->param].stale_read.file;
}

static size_t add_buffer(WitnessDraft *draft, const Call *call, const Use *use, Region *region)
{
    const char *name = buffer_name(draft->fault, use);
    Space needed = use->place == PLACE_DEVICE ? SPACE_DEVICE : SPACE_HOST;
    DataType element =
        draft->fault->use && draft->fault->use->param == use->param && draft->fault->held
            ? draft->fault->held
            : use->type;
    if (use->kind == USE_TABLE && region && data_type_is_floating(region->element))
        element = region->element;
    WitnessBuffer buffer = {
        .name = string_copy(draft->arena, name ? name : param_name(call, use->param)),
        .space = use->space == SPACE_UNKNOWN || call->record->site->call->is_on_device ? needed
                                                                                       : use->space,
        .element = data_type_name(element != DATA_UNKNOWN ? element : use->pointer.type),
        .size_chosen = !region || !use->end,
        .freed = use_object(call, use).life == LIFE_ENDED,
        .unwritten = region && layout_is_unwritten(call->record->state, region) && use->is_written,
    };
    if (region && state_object(call->record->state, region).mapping && use->place == PLACE_DEVICE)
        buffer.space = SPACE_HOST;
    // If the call has two faults, each one's witness has the other corrected.
    list_each (Fault *const, other, &draft->fault->call->faults)
        if ((*other)->use && (*other)->use->param == use->param &&
            (*other)->rule != draft->fault->rule && !rule_is_about_shapes((*other)->rule) &&
            use->place != PLACE_ANYWHERE) {
            buffer.space = needed;
            buffer.freed = false;
        }
    buffer.unwritten |= lacks_its_data(draft->fault, use);
    if (!buffer.size_chosen)
        buffer.bytes = wrapped(draft, poly_subtract(use->end, use->first), region->narrowing);
    if (buffer.bytes < 0)
        draft->obstacle =
            "the size of a buffer comes to less than nothing, so its allocation fails";
    list_push(draft->arena, &draft->witness->buffers, buffer);
    list_push(draft->arena, &draft->regions, region);
    return draft->witness->buffers.count - 1;
}

// With `is_own` the use gets a new buffer, as its region stands for many allocations of a loop.
static WitnessValue witness_pointer(WitnessDraft *draft, Call *call, const Use *use, bool is_own)
{
    if (use->pointer.kind == VALUE_UNDEFINED || value_is_null(use->pointer))
        return (WitnessValue){.kind = WITNESS_NULL};
    Region *region = use->pointer.kind == VALUE_POINTER ? use->pointer.region : NULL;
    WitnessValue value = {.kind = WITNESS_POINTER};
    while (value.buffer < draft->regions.count &&
           (is_own || !region || draft->regions.items[value.buffer] != region))
        value.buffer++;
    if (value.buffer == draft->regions.count)
        add_buffer(draft, call, use, region);
    if (region)
        value.offset =
            wrapped(draft, poly_subtract(use->pointer.poly, use->first), use->pointer.narrowing);
    WitnessBuffer *buffer = &draft->witness->buffers.items[value.buffer];
    if (buffer->size_chosen) {
        value.offset = value.offset < 0 ? 0 : value.offset;
        if (!use->is_described || !use->element_size)
            draft->obstacle = "the type or shape of an operand is not known";
        int64_t needed = number(draft, poly_plus(use_reach(call, use), value.offset));
        buffer->bytes = needed > buffer->bytes ? needed : buffer->bytes;
    }
    return value;
}

static void set_content(WitnessDraft *draft, WitnessValue pointer, int64_t size, int64_t index,
                        WitnessValue value)
{
    if (pointer.kind != WITNESS_POINTER || !size || pointer.offset < 0)
        return;
    WitnessBuffer *buffer = &draft->witness->buffers.items[pointer.buffer];
    index += pointer.offset / size;
    if (index >= MAX_CONTENTS || (index + 1) * size > buffer->bytes)
        return;
    while (buffer->contents.count <= (size_t)index)
        list_push(draft->arena, &buffer->contents, value);
    buffer->contents.items[index] = value;
}

static WitnessValue witness_number(WitnessDraft *draft, Value value, int64_t otherwise)
{
    if (value.kind == VALUE_REAL)
        return (WitnessValue){WITNESS_REAL, .real = value.real, .imaginary = value.imaginary};
    if (value.kind == VALUE_INTEGER && !poly_depends_on(value.poly, SYMBOL_OPAQUE))
        return (WitnessValue){WITNESS_INTEGER,
                              .integer = wrapped(draft, value.poly, value.narrowing)};
    return (WitnessValue){WITNESS_REAL, .real = (double)otherwise};
}

static void witness_scalars(WitnessDraft *draft, Call *call, const Use *use, WitnessValue pointer)
{
    if (pointer.kind != WITNESS_POINTER || use->is_read == ANSWER_NO)
        return;
    DataType type = data_type_named(draft->witness->buffers.items[pointer.buffer].element);
    const IrType *element = ir_number_type(draft->arena, type);
    for (int64_t i = 0, count = number(draft, use->rows); i < count && i < MAX_CONTENTS; i++)
        set_content(draft, pointer, element->size, i,
                    witness_number(draft,
                                   call_load(call, use->pointer,
                                             poly_constant(call->engine->algebra, i), element),
                                   1));
}

// Fills a table of pointers. An index with no entry of its own takes the one at the symbolic index.
static void witness_entries(WitnessDraft *draft, Call *call, const Use *table, WitnessValue pointer)
{
    const Use *end = call->uses.items + call->uses.count;
    int64_t count = number(draft, table->rows);
    if (count > MAX_CONTENTS)
        draft->obstacle = "the batch is too large to write down";
    if (pointer.kind != WITNESS_POINTER || draft->obstacle ||
        data_type_named(draft->witness->buffers.items[pointer.buffer].element) != DATA_POINTER)
        return;
    for (int64_t i = number(draft, table[1].index); i < count; i++) {
        Use entry = table[1];
        for (const Use *use = table + 1; use < end && use->param == table->param; use++)
            if (poly_is(use->index, i) || (i > 0 && poly_depends_on(use->index, SYMBOL_COUNTER)))
                entry = *use;
        const Symbol *index = poly_as_symbol(entry.index);
        if (index && entry.pointer.poly)
            entry.pointer.poly =
                poly_substitute(entry.pointer.poly, index, poly_constant(call->engine->algebra, i));
        const Region *region = entry.pointer.kind == VALUE_POINTER ? entry.pointer.region : NULL;
        bool is_own = !region || region->kind == REGION_UNKNOWN;
        set_content(draft, pointer, 8, i, witness_pointer(draft, call, &entry, is_own));
    }
}

// Each group of a grouped call is a Call of its own, with its part of the table.
static void witness_other_groups(WitnessDraft *draft, const Call *call, ParamIndex param)
{
    if (routine_param(call->routine, ROLE_GROUP_COUNT) == NO_PARAM || !call->siblings)
        return;
    list_each (Call *const, group, call->siblings)
        list_each (const Use, table, &(*group)->uses)
            if ((*group)->record == call->record && (*group)->group != call->group &&
                table->kind == USE_TABLE && table->param == param)
                witness_entries(draft, *group, table, witness_pointer(draft, *group, table, false));
}

// Records the program's own strides, so that the replay stores element (i, j) where the program
// does.
static void witness_layout(WitnessDraft *draft, Call *call, const Use *use,
                           WitnessArgument *argument)
{
    const Limit *limit = geometry_fault(geometry_of(call), LIMIT_PITCH, use->param);
    if (!limit || limit->use != use)
        return;
    bool is_transposed = pitch_is_transposed(use);
    int64_t stride = number(draft, limit->pattern->dimensions.items[0].stride) / use->element_size;
    argument->row_step = is_transposed ? number(draft, use->columns) : 1;
    argument->column_step = is_transposed ? 1 : stride;
}

static void witness_use(WitnessDraft *draft, Call *call, const Use *use, WitnessArgument *argument)
{
    argument->value = witness_pointer(draft, call, use, false);
    argument->origin = use->pointer.kind == VALUE_UNDEFINED || lacks_its_data(draft->fault, use)
                           ? ORIGIN_SUBSTITUTED
                           : origin_of(use->pointer.poly);
    if (use->kind == USE_TABLE) {
        witness_entries(draft, call, use, argument->value);
        witness_other_groups(draft, call, use->param);
    } else if (use_is_scalar(use) || use->kind == USE_GROUP_ARRAY) {
        witness_scalars(draft, call, use, argument->value);
    } else {
        witness_layout(draft, call, use, argument);
    }
}

static void witness_object(const Call *call, ParamIndex index, WitnessArgument *argument)
{
    Value object = call->arguments[index];
    argument->value.kind = WITNESS_LIVE_OBJECT;
    if (object.kind == VALUE_UNDEFINED || value_is_null(object))
        argument->value.kind = WITNESS_NULL;
    else if (object.kind == VALUE_POINTER &&
             state_object(call->record->state, object.region).life == LIFE_ENDED)
        argument->value.kind = WITNESS_DESTROYED_OBJECT;
    if (object.kind == VALUE_UNDEFINED)
        argument->origin = ORIGIN_SUBSTITUTED;
}

static bool witness_argument(WitnessDraft *draft, Call *call, ParamIndex index,
                             WitnessArgument *argument)
{
    const Param *param = &call->routine->params[index];
    Value value = call->arguments[index];
    const Operand *operand = routine_operand(call->routine, index);
    if (param->role == ROLE_WORKSPACE_SIZE || (operand && operand->is_workspace))
        return false; // a replay asks the library for the size, and makes the workspace
    list_each (const Use, use, &call->uses)
        if (use->param == index) {
            witness_use(draft, call, use, argument);
            return true;
        }
    if (param->object != OBJECT_NONE && param->role != ROLE_OUTPUT) {
        witness_object(call, index, argument);
        if (draft->fault->rule != RULE_HANDLE && !param->may_be_null)
            *argument = (WitnessArgument){argument->name, argument->text,
                                          .value.kind = WITNESS_LIVE_OBJECT};
        return true;
    }
    if (param->role == ROLE_SCALAR_VALUE) {
        argument->value = witness_number(draft, value, 1);
        return true;
    }
    if (param->passing == PASS_POINTER) {
        argument->value.kind = WITNESS_NULL;
        return param->role != ROLE_STREAM && index < call->routine->arity;
    }
    if (index >= call->routine->arity && poly_depends_on(value.poly, ~0U) &&
        param->role != ROLE_SIZE && param->role != ROLE_LD)
        return false; // an unknown attribute keeps its default
    argument->origin = origin_of(value.poly);
    argument->value.integer = wrapped(draft, value.poly, value.narrowing);
    if (param->passing == PASS_LETTER)
        argument->value.integer = argument->value.integer < 0
                                      ? '?'
                                      : flag_to_letter(param->role, argument->value.integer);
    return true;
}

static WitnessCall witness_call(WitnessDraft *draft, Call *call)
{
    WitnessCall arguments = {0};
    for (int i = 0; i < call->routine->param_count; i++) {
        bool is_as_written = i < call->routine->arity && call == draft->fault->call;
        WitnessArgument argument = {.name = param_name(call, i),
                                    .text = is_as_written ? argument_at(call, i, 0)->text : NULL};
        const Correction *correction = draft->fault->correction;
        if (!is_as_written && i < call->routine->arity) {
            const IrArgument *written = argument_at(call, i, 0),
                             *edited = argument_at(call, i, correction->level);
            argument.text = written->text;
            list_each (const Edit, edit, &correction->fix.edits)
                if (edited && edit->location.offset == edited->location.offset)
                    argument.text = string_copy(draft->arena, edit->replacement);
        }
        if (witness_argument(draft, call, i, &argument))
            list_push(draft->arena, &arguments, argument);
    }
    return arguments;
}

static const char *known_obstacle(const Fault *fault)
{
    const Call *call = fault->call;
    if (fault->obstacle)
        return fault->obstacle;
    if (fault->rule == RULE_OFFLOAD_DATA && !fault->example &&
        fault->use->pointer.region->kind == REGION_MIRROR && !lacks_its_data(fault, fault->use))
        return "the fault is in a directive, not in the call";
    if (!call->routine->operand_count)
        return "the routine has no operands to stage";
    if (fault->use && fault->use->operand && fault->use->operand->is_workspace)
        return "the fault is in a workspace, which a replay makes for itself";
    if (call->group < 0)
        return "the number of groups is not known";
    if (fault->rule == RULE_DATA_TYPE &&
        call->routine->params[fault->culprit].role == ROLE_SCALAR_VALUE)
        return "the fault is in how the binding passes the value";
    return NULL;
}

void finding_add_witness(Arena *arena, const Fault *fault, Finding *finding)
{
    Call *call = fault->call;
    WitnessDraft draft = {arena, fault, arena_new(arena, Witness, .routine = call->routine->symbol),
                          .obstacle = known_obstacle(fault)};
    if (!draft.obstacle) {
        draft.witness->call = witness_call(&draft, call);
        if (fault->correction && routine_param(call->routine, ROLE_GROUP_COUNT) == NO_PARAM)
            draft.witness->corrected = witness_call(&draft, fault->correction->call);
        draft.witness->culprit = fault->use ? param_name(call, fault->use->param) : NULL;
    }
    finding->witness = draft.obstacle ? NULL : draft.witness;
    finding->why_no_witness = draft.obstacle;
}
