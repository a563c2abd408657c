// Records a call of a checked library for the checks, and then applies its effects as if it had
// succeeded.
#include "analyzer/engine/models/models.h"

#include "analyzer/engine/state/initialised.h"
#include "analyzer/engine/state/workspace.h"
#include "analyzer/ir/build.h"
#include "analyzer/program/library.h"
#include "common/text.h"
#include "rules/libraries.h"
#include "rules/numbers.h"
#include "rules/tables.h"

static const IrType *attribute_type(const Attribute *attribute)
{
    return attribute->passing == PASS_POINTER ? &ir_address_type
           : attribute->passing == PASS_INT64 ? &ir_long_type
                                              : &ir_int_type;
}

// An object's attributes are its fields.
static Value attribute_address(Engine *engine, Value object, const Attribute *attribute)
{
    if (object.kind != VALUE_POINTER)
        return (Value){0};
    return value_field(engine, object, attribute->name);
}

static Value get_attribute(State *state, Value object, const Attribute *attribute)
{
    if (object.kind == VALUE_UNDEFINED || value_is_null(object))
        return value_constant(state->engine, attribute->initial);
    return memory_load(state, attribute_address(state->engine, object, attribute),
                       attribute_type(attribute));
}

static void set_attribute(State *state, Value object, const Attribute *attribute, Value value)
{
    memory_store(state, attribute_address(state->engine, object, attribute), value,
                 attribute_type(attribute)->size);
}

// The workspace that a handle was given is kept as two more of its attributes.
static const Attribute workspace = {WORKSPACE_FIELD, .passing = PASS_POINTER};
static const Attribute workspace_bytes = {"workspace_bytes", .passing = PASS_INT64};

static Value argument_with(const Invocation *call, const Routine *routine, Role role)
{
    ParamIndex index = routine_param(routine, role);
    return index != NO_PARAM && index < routine->arity ? call->arguments[index] : (Value){0};
}

static void set_from_parameters(const Invocation *call, const Routine *routine, Value object)
{
    for (int i = 0; i < routine->arity; i++)
        if (routine->params[i].attribute)
            set_attribute(call->at.state, object, routine->params[i].attribute, call->arguments[i]);
    if (routine_resets_workspace(routine))
        set_attribute(call->at.state, object, &workspace,
                      value_constant(call->at.state->engine, 0));
}

static void initialise(const Invocation *call, const Routine *routine, Value object,
                       ObjectKind kind)
{
    State *state = call->at.state;
    for (size_t i = 0; i < attribute_count; i++)
        if (attributes[i].object == kind)
            set_attribute(state, object, &attributes[i],
                          value_constant(state->engine, attributes[i].initial));
    set_from_parameters(call, routine, object);
}

static void create(const Invocation *call, const Routine *routine)
{
    ParamIndex output = routine_param(routine, ROLE_OUTPUT);
    ObjectKind kind = routine->params[output].object;
    Value object = model_create_object(call->at, (Value){0});
    object.region->object = kind;
    object.region->library = routine->library;
    initialise(call, routine, object, kind);
    memory_store(call->at.state, call->arguments[output], object, 8);
}

// An attribute that the contract does not follow keeps a call from being proved, unless it is
// harmless or is set to its default of 0. One that is not even known may change what any other
// means.
static void set_unfollowed(State *state, Value object, ObjectKind kind, int64_t number,
                           Value buffer)
{
    const UnfollowedAttribute *attribute = unfollowed_attribute(kind, number);
    const Attribute *mark = attribute_named(kind, "unfollowed_set");
    if (!attribute || !mark) {
        memory_havoc(state, object);
    } else if (!attribute->is_harmless) {
        DataType type = attribute->size == 1   ? DATA_R_8I
                        : attribute->size == 4 ? DATA_R_32I
                                               : DATA_R_64I;
        if (!value_is_null(memory_load(state, buffer, ir_number_type(state->engine->arena, type))))
            set_attribute(state, object, mark,
                          value_fresh(state->engine, &ir_int_type, SYMBOL_OPAQUE, NULL));
    }
    memory_havoc_beyond(state, buffer);
}

static void set_by_name(const Invocation *call, const Routine *routine)
{
    State *state = call->at.state;
    Value object = call->arguments[0], name = argument_with(call, routine, ROLE_ATTRIBUTE_NAME);
    Value buffer = argument_with(call, routine, ROLE_ATTRIBUTE_BUFFER);
    int64_t number;
    if (!poly_is_constant(name.poly, &number)) {
        memory_havoc(state, object);
        return;
    }
    const Attribute *attribute = attribute_by_number(routine->params[0].object, number);
    if (attribute)
        set_attribute(state, object, attribute,
                      memory_load(state, buffer, attribute_type(attribute)));
    else
        set_unfollowed(state, object, routine->params[0].object, number, buffer);
}

static void get(const Invocation *call, const Routine *routine)
{
    State *state = call->at.state;
    ParamIndex output = routine_param(routine, ROLE_OUTPUT);
    const Attribute *attribute = routine->params[output].attribute;
    memory_store(state, call->arguments[output],
                 get_attribute(state, call->arguments[0], attribute),
                 attribute_type(attribute)->size);
}

static void allocate(const Invocation *call, const Routine *routine)
{
    Engine *engine = call->at.state->engine;
    Value bytes = argument_with(call, routine, ROLE_SIZE);
    bytes.poly = poly_multiply(bytes.poly,
                               value_poly(engine, argument_with(call, routine, ROLE_ELEMENT_SIZE)));
    memory_store(call->at.state, argument_with(call, routine, ROLE_OUTPUT),
                 model_allocate(call->at, SPACE_DEVICE, bytes), 8);
}

// The object whose attribute this parameter is.
static Value owner_of(const Invocation *call, const Routine *routine, const Param *param)
{
    Value owner = call->arguments[param->owner];
    ParamIndex stand_in = routine->params[param->owner].stand_in;
    return stand_in != NO_PARAM && value_is_null(owner) ? call->arguments[stand_in] : owner;
}

static const Poly *type_meaning(const CheckedLibrary *library, Role role, const Poly *own)
{
    // An unknown type is moved clear of all known ones, so that a test of it is never misread.
    enum { UNTRANSLATED = 1 << 20 };
    const Symbol *select = poly_as_symbol(own);
    int64_t number;
    if (poly_is_constant(own, &number))
        return poly_constant(own->algebra, library_type_meaning(library, role, number));
    if (select && select->kind == SYMBOL_SELECT)
        return poly_select(select->choice, type_meaning(library, role, select->a),
                           type_meaning(library, role, select->b));
    return role == ROLE_COMPUTE_TYPE ? poly_plus(own, UNTRANSLATED) : own;
}

// A record holds the flags and types of cuBLAS, whatever values its library gives them.
static Value in_common_terms(Engine *engine, const CheckedLibrary *library, Role role, Value value)
{
    if (!library->has_own_flags || value.kind != VALUE_INTEGER)
        return value;
    if (role == ROLE_DATA_TYPE || role == ROLE_COMPUTE_TYPE)
        return value_integer(engine, type_meaning(library, role, value.poly));
    FlagScale scale = library_flag_scale(library, role);
    return scale.zero
               ? value_integer(engine, poly_times(poly_plus(value.poly, -scale.zero), scale.step))
               : value;
}

static Record *record_call(const Invocation *call, const Routine *routine)
{
    State *state = call->at.state;
    Engine *engine = state->engine;
    size_t count = (size_t)routine->param_count;
    Record *record = arena_new(engine->arena, Record, routine, call->site, call->at.frame,
                               .arguments = arena_array(engine->arena, Value, count),
                               .outputs = arena_array(engine->arena, struct LaterUses, count));
    record->time = ++engine->clock;
    for (int i = 0; i < routine->param_count; i++) {
        const Param *param = &routine->params[i];
        Value given = i < routine->arity
                          ? call->arguments[i]
                          : get_attribute(state, owner_of(call, routine, param), param->attribute);
        record->arguments[i] = in_common_terms(engine, routine->library, param->role, given);
    }
    if (routine->action == ACTION_COMPUTE && routine->params[0].object == OBJECT_HANDLE) {
        record->workspace = get_attribute(state, call->arguments[0], &workspace);
        record->workspace_bytes = get_attribute(state, call->arguments[0], &workspace_bytes);
    }
    record->device = current_device(state);
    record->state = state_fork(state);
    list_push(engine->arena, &engine->records, record);
    return record;
}

static Numbers numbers_of(const Record *record)
{
    Numbers numbers = {.routine = record->routine};
    for (int i = 0; i < record->routine->param_count; i++)
        if (record->arguments[i].kind != VALUE_INTEGER ||
            !poly_is_constant(record->arguments[i].poly, &numbers.values[i]))
            numbers.values[i] = UNKNOWN_NUMBER;
    return numbers;
}

// A term of the contract, where it needs no more than the flags that are constant; otherwise NULL.
// An increment is taken to be positive unless it is a negative number.
static const Poly *record_term(const Record *record, const Numbers *numbers, const Term *term)
{
    Engine *engine = record->state->engine;
    int64_t number = term_value(term, numbers);
    if (number != UNKNOWN_NUMBER)
        return poly_constant(engine->algebra, number);
    if (term->kind == TERM_PARAM)
        return value_poly(engine, record->arguments[term->value]);
    if (term->kind == TERM_IF) {
        Answer holds = term_holds(term->a, numbers, ANSWER_UNKNOWN);
        return holds == ANSWER_UNKNOWN
                   ? NULL
                   : record_term(record, numbers, holds == ANSWER_YES ? term->b : term->c);
    }
    const Poly *a = record_term(record, numbers, term->a),
               *b = term->b ? record_term(record, numbers, term->b) : NULL;
    if (term->kind == TERM_MIN && a == b)
        return a;
    return term->kind == TERM_ABS        ? a
           : term->kind == TERM_ADD      ? poly_add(a, b)
           : term->kind == TERM_MULTIPLY ? poly_multiply(a, b)
                                         : NULL;
}

// The bytes from the operand's pointer to the end of its last column, padding included; or NULL.
static const Poly *operand_bytes(const Record *record, const Numbers *numbers,
                                 const Operand *operand)
{
    int64_t element_size = operand_element_size(operand, numbers);
    const Poly *block = poly_multiply(record_term(record, numbers, operand->pitch),
                                      record_term(record, numbers, operand->columns));
    if (operand->count)
        block =
            operand->stride == NO_PARAM
                ? NULL
                : poly_add(block, poly_multiply(
                                      record->arguments[operand->stride].poly,
                                      poly_plus(record_term(record, numbers, operand->count), -1)));
    return element_size && operand_is_described(operand, numbers) ? poly_times(block, element_size)
                                                                  : NULL;
}

static void copy(const Invocation *call, Record *record)
{
    const Routine *routine = record->routine;
    const Numbers numbers = numbers_of(record);
    const Operand *from = &routine->operands[0], *to = &routine->operands[1];
    const Poly *size =
        value_poly(record->state->engine, argument_with(call, routine, ROLE_ELEMENT_SIZE));
    PitchedCopy pitched = {
        .to = call->arguments[to->pointer],
        .from = call->arguments[from->pointer],
        .to_pitch = poly_multiply(record_term(record, &numbers, to->pitch), size),
        .from_pitch = poly_multiply(record_term(record, &numbers, from->pitch), size),
        .run_bytes = poly_multiply(record_term(record, &numbers, to->rows), size),
        .runs = record_term(record, &numbers, to->columns),
        .location = call->at.location};
    if (to->form == FORM_VECTOR && pitched.to_pitch != pitched.from_pitch && pitched.to.region)
        memory_havoc(call->at.state, pitched.to);
    else
        model_pitched_copy(call->at, &pitched);
    model_order_copy(
        call->at,
        &(StreamCopy){pitched.to, pitched.from, .stream = record_stream(record),
                      .is_asynchronous = routine_param(routine, ROLE_STREAM) != NO_PARAM});
}

static bool adds_to_its_old_value(State *state, const Record *record, const Numbers *numbers,
                                  const Operand *operand)
{
    if (operand->access != ACCESS_UPDATE || operand->unread_if_zero == NO_PARAM)
        return operand->access == ACCESS_UPDATE;
    const Operand *scalar = routine_operand(record->routine, operand->unread_if_zero);
    Value factor = record->arguments[operand->unread_if_zero];
    if (scalar)
        factor = memory_load(state, factor,
                             ir_number_type(state->engine->arena, operand_type(scalar, numbers)));
    return factor.kind == VALUE_REAL && (factor.real != 0 || factor.imaginary != 0);
}

// The fill mode, if the call may write only one triangle of the operand; or NULL.
static const Poly *triangle_written(const Record *record, const Numbers *numbers,
                                    const Operand *operand)
{
    Answer fills = term_holds(operand->fills, numbers, ANSWER_NO);
    ParamIndex fill = routine_param(record->routine, ROLE_FILL);
    if (!operand->is_triangle || fill == NO_PARAM || fills == ANSWER_YES)
        return NULL;
    return fills == ANSWER_NO ? record->arguments[fill].poly
                              : value_integer(record->state->engine, NULL).poly;
}

// The data decides which element i?amax finds, but it is one of the vector's.
static void write_position(const Invocation *call, Value pointer, const Poly *last, int64_t size)
{
    State *state = call->at.state;
    if (state_space(state, pointer) != SPACE_HOST ||
        !facts_prove_for_sizes(state->facts, poly_plus(last, -1)))
        return;
    Value position = value_integer(state->engine, NULL);
    Symbol *symbol = poly_as_symbol(position.poly);
    symbol->last_position = last;
    state->facts = facts_assume(state->facts, (Test){NOT_NEGATIVE, poly_plus(symbol->poly, -1)});
    state->facts = facts_assume(state->facts, test_at_least(last, symbol->poly));
    memory_store(state, pointer, position, size);
}

static void write_operand(const Invocation *call, Record *record, const Operand *operand)
{
    State *state = call->at.state;
    Value pointer = record->arguments[operand->pointer];
    if (pointer.kind != VALUE_POINTER)
        return;
    const Numbers numbers = numbers_of(record);
    if (operand->is_indirect && term_value(operand->is_indirect, &numbers) != 0) {
        memory_havoc_beyond(state, pointer);
        if (pointer.type == DATA_POINTER || pointer.type == DATA_UNKNOWN)
            return;
    }
    memory_havoc_values(state, pointer.region);
    record->outputs[operand->pointer].contents =
        layout_note_write(state, pointer, NULL, CONTENTS_COMPUTED, call->at.location);
    if (!adds_to_its_old_value(state, record, &numbers, operand) ||
        !initialised_note_update(state, pointer))
        initialised_note_result(state, pointer, operand_bytes(record, &numbers, operand),
                                triangle_written(record, &numbers, operand));
    if (operand->last_position)
        write_position(call, pointer, record_term(record, &numbers, operand->last_position),
                       operand_element_size(operand, &numbers));
    if (pointer.region->kind == REGION_MIRROR && !operand->is_workspace) {
        Object host = state_object(state, pointer.region->parent);
        host.unfetched = arena_new(state->engine->arena, Transfer, record, operand->pointer);
        state_put(state, pointer.region->parent, host);
    }
}

static void compute(const Invocation *call, Record *record)
{
    const Routine *routine = record->routine;
    State *state = call->at.state;
    trace_cublas(call, record);
    const Region *stream = record_stream(record);
    const Numbers numbers = numbers_of(record);
    bool waits =
        routine->api == API_XT || (routine->api == API_LEGACY && !routine->returns_status &&
                                   !string_equal(routine->c_result, "void"));
    for (int i = 0; i < routine->operand_count; i++) {
        const Operand *operand = &routine->operands[i];
        Value pointer = record->arguments[operand->pointer];
        if (term_holds(operand->is_present, &numbers, ANSWER_YES) == ANSWER_NO)
            continue;
        if (operand->is_workspace) // the checks need its symbol
            workspace_size(state->engine, routine, record->arguments, operand);
        bool is_write = operand_access(operand, &numbers) & ACCESS_WRITE;
        Space space = state_space(state, pointer);
        if (is_write || term_holds(operand->is_output, &numbers, ANSWER_NO) == ANSWER_UNKNOWN)
            write_operand(call, record, operand);
        // A result for the host is there when the call returns. A solver may have work left then.
        bool is_host_scalar =
            operand->form == FORM_SCALAR &&
            (space == SPACE_HOST || operand_place(operand, &numbers) == PLACE_HOST);
        if (is_write && is_host_scalar && !routine->query)
            waits = true;
        else if (is_write && operand->form == FORM_SCALAR && space != SPACE_DEVICE)
            order_may_wait(state);
        if (pointer.kind == VALUE_POINTER && space != SPACE_HOST && !is_host_scalar)
            order_enqueue(state, (PendingAccess){pointer.region, pointer.poly, NULL, stream,
                                                 is_write, .work = WORK_CALL, call->at.location,
                                                 record, operand->pointer, .is_certain = true});
    }
    if (waits)
        order_wait(state, stream);
}

static void answer_query(const Invocation *call, const Record *record)
{
    State *state = call->at.state;
    const Routine *routine = record->routine;
    for (int i = 0; i < routine->operand_count; i++) {
        const Operand *answer = &routine->operands[i];
        WorkspaceSize *size = workspace_size(state->engine, routine, record->arguments, answer);
        size->asked_at = call->at.location;
        memory_store(state, record->arguments[answer->pointer],
                     value_integer(state->engine, size->size), data_type_size(answer->type));
    }
}

// A routine that the contract does not describe may write through any pointer but its object.
static void havoc_outputs(const Invocation *call, const Routine *routine)
{
    for (int i = 0; i < routine->arity; i++)
        if (routine->params[i].object == OBJECT_NONE && routine->params[i].role != ROLE_STREAM &&
            !call->site->call->arguments.items[i].is_read_only)
            memory_havoc(call->at.state, call->arguments[i]);
}

// Whether a call without operands is worth recording: it has limits on its arguments, or its handle
// or descriptor may be invalid.
static bool may_be_at_fault(const Invocation *call, const Routine *routine)
{
    for (int i = 0; i < routine->arity; i++) {
        Value object = call->arguments[i];
        if (routine->params[i].object != OBJECT_NONE &&
            (object.kind != VALUE_POINTER || object.region == call->at.state->engine->lent_handle ||
             state_object(call->at.state, object.region).life == LIFE_ENDED))
            return true;
    }
    if (routine->action == ACTION_SET_BY_NAME) {
        int64_t number = -1;
        poly_is_constant(argument_with(call, routine, ROLE_ATTRIBUTE_NAME).poly, &number);
        int64_t size = attribute_size_by_number(routine->params[0].object, number);
        const Attribute *attribute = attribute_by_number(routine->params[0].object, number);
        return (size && !poly_is(argument_with(call, routine, ROLE_ATTRIBUTE_SIZE).poly, size)) ||
               (attribute && attribute->passing == PASS_POINTER &&
                argument_with(call, routine, ROLE_ATTRIBUTE_BUFFER).type != DATA_POINTER);
    }
    return routine->requirement_count > 0;
}

void model_cublas(const Invocation *call, const Routine *routine)
{
    State *state = call->at.state;
    if (!routine->operand_count && may_be_at_fault(call, routine))
        record_call(call, routine);
    state->facts_at_possible_exit = NULL; // a path that calls cuBLAS is not an error exit
    switch (routine->action) {
    case ACTION_NONE:
        if (routine_sets_workspace(routine)) {
            if (call->arguments[1].kind == VALUE_POINTER)
                call->arguments[1].region->given_as_workspace = call->at.location;
            set_attribute(state, call->arguments[0], &workspace, call->arguments[1]);
            set_attribute(state, call->arguments[0], &workspace_bytes, call->arguments[2]);
        } else {
            havoc_outputs(call, routine);
        }
        break;
    case ACTION_COMPUTE:
        compute(call, record_call(call, routine));
        break;
    case ACTION_QUERY:
        answer_query(call, record_call(call, routine));
        break;
    case ACTION_COPY:
        copy(call, record_call(call, routine));
        break;
    case ACTION_CREATE:
        create(call, routine);
        break;
    case ACTION_INITIALISE:
        initialise(call, routine, call->arguments[0], routine->params[0].object);
        break;
    case ACTION_DESTROY:
    case ACTION_FREE:
        if (routine->params[0].object == OBJECT_HANDLE) // it calls cudaDeviceSynchronize
            order_wait(state, NULL);
        model_release(call->at, call->arguments[0], call->site,
                      routine->action == ACTION_FREE ? FREES_CUDA_MEMORY : DESTROYS_OBJECTS);
        break;
    case ACTION_SET:
        // a path that sets a mode is not an error exit
        state->facts_at_pointer_store = state->facts;
        set_from_parameters(call, routine, call->arguments[0]);
        break;
    case ACTION_GET:
        get(call, routine);
        break;
    case ACTION_SET_BY_NAME:
        set_by_name(call, routine);
        break;
    case ACTION_ALLOCATE:
        allocate(call, routine);
        break;
    }
    if (routine->returns_status)
        return_value(call, value_constant(state->engine, 0));
    else
        return_unknown(call, SYMBOL_OPAQUE);
}
