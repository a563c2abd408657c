// Every way of calling cuBLAS from Fortran becomes a call of the C routine, with C's arguments.
#include "analyzer/frontend/fortran/lower/lowering.h"
#include "rules/numbers.h"

typedef enum {
    BINDING_MODULE,  // NVIDIA's modules, whose interfaces check types
    BINDING_HIPFORT, // checks types too, but leaves spaces and the pointer mode to the caller
    BINDING_OWN,     // `bind(c)`: the interface says how each argument is passed
    BINDING_WRAPPER, // the toolkit's fortran.c or its thunking twin, with no interface
    BINDING_UNSEEN,  // from a module that is not among the sources, so it may do anything
} CublasBinding;

typedef struct {
    Lowering *lowering;
    const ProcedureCall *site;
    const Routine *routine;
    CublasBinding binding;
    const FortranSymbol *symbol;
} BindingCall;

bool names_cublas(FortranProgram *program, const FortranSymbol *generic)
{
    list_each (const char *const, name, &generic->members) {
        const FortranSymbol *specific = scope_lookup(program, generic->scope, *name);
        const char *c_name =
            specific && specific->definition ? bound_name(specific->definition) : NULL;
        if (c_name ? routine_by_symbol(c_name) != NULL : is_from_cublas_module(specific))
            return true;
    }
    return program_routine(program, generic->name) != NULL;
}

// Whether the compiler checks the arguments' types against an interface that is not seen here.
static bool is_checked(const BindingCall *call)
{
    return call->binding != BINDING_OWN && call->binding != BINDING_WRAPPER;
}

static Type type_holding(DataType data)
{
    DataType real = data_type_real_part(data);
    BaseType base = !data_type_is_floating(data) ? BASE_INTEGER
                    : real == data               ? BASE_REAL
                                                 : BASE_COMPLEX;
    return (Type){.base = base, .kind = (int)data_type_size(real)};
}

// Whether the argument is an address, rather than the memory that the routine is to use.
static bool is_address(const BindingCall *call, const Operand *operand, const ExprValue *actual)
{
    if (actual->rank)
        return false;
    if (actual->type.base == BASE_ADDRESS)
        return !(operand && operand->is_indirect && actual->is_element);
    return actual->type.base == BASE_INTEGER && call->binding != BINDING_MODULE &&
           call->binding != BINDING_HIPFORT && operand && operand->form != FORM_SCALAR &&
           operand->place != PLACE_HOST && actual->space == SPACE_UNKNOWN &&
           (actual->type.kind == 8 || !actual->is_element);
}

static const IrExpr *pass_operand(const BindingCall *call, const Operand *operand,
                                  const ExprValue *actual)
{
    Lowering *lowering = call->lowering;
    if (is_address(call, operand, actual))
        return scalar_of(lowering, actual);
    if (operand && operand->form != FORM_SCALAR && symbol_has(actual->symbol, ATTRIBUTE_UNDECLARED))
        return &ir_unknown_address;

    // NVIDIA's interfaces check types. If the types seem to differ, the build must use a flag such
    // as -r8, or an overload that is not known here, so the difference is no fault.
    bool types_differ = is_checked(call) && operand && operand->type_param == NO_PARAM &&
                        data_type_is_floating(operand->type) &&
                        data_type_of(actual->type) != operand->type;
    if (types_differ && operand->form == FORM_SCALAR && actual->rank == 0) {
        Type type = type_holding(operand->type);
        ExprValue copy = scalar_value(type, converted(lowering, actual, type));
        return operand->access == ACCESS_READ && !actual->space ? reference_to(lowering, &copy)
                                                                : &ir_unknown_address;
    }
    bool is_widened = types_differ && actual->type.kind_is_default &&
                      data_type_real_part(operand->type) == DATA_R_64F;
    return is_widened ? &ir_unknown_address : reference_to(lowering, actual);
}

static const IrExpr *pass_pointer(const BindingCall *call, ParamIndex index,
                                  const ExprValue *actual)
{
    Role role = call->routine->params[index].role;
    if (role == ROLE_HANDLE || role == ROLE_DESCRIPTOR || role == ROLE_STREAM)
        return scalar_of(call->lowering, actual);
    // An output is a variable, or `c_loc` of one where the interface takes the pointer by value.
    if (role == ROLE_OUTPUT)
        return actual->type.base == BASE_ADDRESS && actual->ir && !actual->address
                   ? actual->ir
                   : receiver_of(call->lowering, actual);
    if (call->routine->action == ACTION_FREE && actual->rank <= 0)
        return scalar_of(call->lowering, actual);
    return pass_operand(call, routine_operand(call->routine, index), actual);
}

static const IrExpr *pass_number(const BindingCall *call, const ExprValue *actual, DataType data)
{
    return is_checked(call) ? converted(call->lowering, actual, type_holding(data))
                            : scalar_of(call->lowering, actual);
}

static const IrExpr *pass(const BindingCall *call, ParamIndex index, const ExprValue *actual)
{
    Lowering *lowering = call->lowering;
    const Param *param = &call->routine->params[index];
    if (param->per_group)
        return reference_to(lowering, actual);
    switch (param->passing) {
    case PASS_POINTER:
        return pass_pointer(call, index, actual);
    case PASS_FLOAT:
        return pass_number(call, actual, DATA_R_32F);
    case PASS_DOUBLE:
        return pass_number(call, actual, DATA_R_64F);
    case PASS_COMPLEX:
        return pass_number(call, actual, DATA_C_32F);
    case PASS_DOUBLE_COMPLEX:
        return pass_number(call, actual, DATA_C_64F);
    case PASS_LETTER:
        return actual->type.base == BASE_CHARACTER ? scalar_of(lowering, actual)
                                                   : unknown_number(lowering);
    default:
        break;
    }
    // NVIDIA's modules also take letters where C takes enumerators.
    const IrExpr *integer = integer_of(lowering, actual);
    if (actual->type.base != BASE_CHARACTER)
        return integer;
    return integer->kind == IR_INTEGER ? ir_integer(lowering->arena, &ir_int_type,
                                                    flag_from_letter(param->role, integer->integer))
                                       : unknown_number(lowering);
}

static Type result_type(const BindingCall *call)
{
    for (DataType data = 0; data < DATA_TYPE_COUNT; data++)
        if (data_type_is_floating(data) &&
            string_equal(call->routine->c_result, data_type_c_name(data)))
            return type_holding(data);
    return type_holding(DATA_R_32I);
}

static bool sets_pointer_mode(const BindingCall *call)
{
    if (call->binding != BINDING_MODULE)
        return call->binding == BINDING_UNSEEN;
    return !string_equal(call->symbol->module, "cublas_v2") || !strstr(call->symbol->name, "_v2");
}

static bool maps_data(const ScopingUnit *procedure)
{
    list_each (const Statement, statement, &procedure->body)
        if (statement->kind != STATEMENT_FORTRAN &&
            word_is_among(statement->tokens->text, "data enter target"))
            return true;
    return false;
}

// NVIDIA's modules refuse host arrays, unless a flag such as -gpu=managed puts every allocatable in
// managed memory. So where the flags are not known, a call whose arrays are all plain allocatables
// is taken to be built with that flag.
static bool relies_on_managed_memory(const BindingCall *call, const ExprValue *const *actuals)
{
    Lowering *lowering = call->lowering;
    if (call->binding != BINDING_MODULE || !lowering->file->given->may_assume_macros ||
        !lowering->job.procedure)
        return false;
    for (int i = 0; i < call->routine->arity; i++) {
        const Operand *operand = routine_operand(call->routine, i);
        if (operand && operand->place == PLACE_DEVICE &&
            (actuals[i]->space != SPACE_UNKNOWN ||
             !symbol_has(actuals[i]->symbol, ATTRIBUTE_ALLOCATABLE)))
            return false;
    }
    return !maps_data(lowering->job.procedure);
}

static bool emit(const BindingCall *call, ExprValue *result)
{
    Lowering *lowering = call->lowering;
    const Routine *routine = call->routine;
    const FortranSymbolList *dummies =
        call->binding == BINDING_OWN
            ? &scope_declarations(lowering->program, call->symbol->definition)->dummies
            : NULL;
    const int arity = routine->arity;
    const ExprValue **actuals = arena_array(lowering->scratch, const ExprValue *, (size_t)arity);
    for (int i = 0; i < arity; i++) {
        if (dummies && ((int)dummies->count != routine->arity || !dummies->items[i]))
            return false;
        const char *keyword = dummies ? dummies->items[i]->name : routine->params[i].name;
        actuals[i] = argument_of(call->site, (size_t)i, keyword);
        if (!actuals[i])
            return false;
        const Operand *operand = routine_operand(routine, i);
        bool is_device_dummy = dummies ? dummies->items[i]->space == SPACE_DEVICE
                                       : call->binding == BINDING_MODULE && operand &&
                                             operand->place == PLACE_DEVICE &&
                                             operand->form != FORM_SCALAR;
        if (is_device_dummy)
            actuals[i] = device_copy_if_mapped(lowering, actuals[i]);
    }
    IrCall ir = {.name = routine->symbol,
                 .is_library = true,
                 .drops_result = call->site->is_statement && routine->returns_status &&
                                 call->binding != BINDING_WRAPPER,
                 .sets_pointer_mode = sets_pointer_mode(call),
                 .takes_host_arrays = call->binding == BINDING_UNSEEN ||
                                      call->binding == BINDING_WRAPPER ||
                                      relies_on_managed_memory(call, actuals)};
    for (int i = 0; i < arity; i++) {
        const IrExpr *value = dummies ? pass_to_dummy(lowering, actuals[i], dummies->items[i])
                                      : pass(call, i, actuals[i]);
        add_argument(lowering, &ir, value, actuals[i]);

        // The thunking wrappers take only arrays. An address as an operand means that the other
        // wrappers are linked, and those need device memory.
        const Operand *operand = routine_operand(routine, i);
        if (operand && call->binding == BINDING_WRAPPER && is_address(call, operand, actuals[i]))
            ir.takes_host_arrays = false;
    }
    *result = emit_call(lowering, call->site, ir, result_type(call));
    list_each (const IrArgument, argument, &ir.arguments) {
        ParamIndex index = (ParamIndex)(argument - ir.arguments.items);
        const Operand *operand = routine_operand(routine, index);
        if (!operand || operand->access == ACCESS_READ)
            continue;
        if (argument->value->kind == IR_UNKNOWN)
            havoc_storage(lowering, actuals[index]);
        else
            havoc_if_copied(lowering, actuals[index]);
    }
    return true;
}

// A BLAS name from NVIDIA's modules is generic: the compiler picks cuBLAS for device arrays.
// Inside an OpenACC data region, the arrays that the region names count as such.
static Answer goes_to_device(const BindingCall *call)
{
    if (is_on_device(call->lowering))
        return ANSWER_YES;
    Answer answer = ANSWER_UNKNOWN;
    for (int i = 0; i < call->routine->operand_count; i++) {
        const Operand *operand = &call->routine->operands[i];
        const ExprValue *actual = argument_of(call->site, (size_t)operand->pointer,
                                              call->routine->params[operand->pointer].name);
        if (!actual || actual->rank == UNKNOWN_RANK || operand->form == FORM_SCALAR)
            continue;
        if (actual->space == SPACE_DEVICE)
            return ANSWER_YES;
        bool has_device_copy = actual->space == SPACE_MANAGED ||
                               device_copy_if_mapped(call->lowering, actual)->space == SPACE_DEVICE;
        answer = has_device_copy && answer != ANSWER_NO ? ANSWER_YES : ANSWER_NO;
    }
    return answer;
}

static bool identify(BindingCall *call, const char *name, bool *is_generic)
{
    FortranProgram *program = call->lowering->program;
    const FortranSymbol *symbol = call->symbol;
    const char *c_name = symbol && symbol->definition ? bound_name(symbol->definition) : NULL;
    if (c_name) {
        call->binding = BINDING_OWN;
        call->routine = routine_by_symbol(c_name);
        return call->routine != NULL;
    }
    if (string_starts_with(name, "cublas_"))
        call->binding = BINDING_WRAPPER;
    else if (symbol && is_from_cublas_module(symbol))
        call->binding =
            string_starts_with(symbol->module, "hipfort") ? BINDING_HIPFORT : BINDING_MODULE;
    else
        call->binding = BINDING_UNSEEN;
    call->routine = program_routine(program, name);
    if (!call->routine && call->binding == BINDING_MODULE) {
        call->routine = program_blas_routine(program, name);
        *is_generic = true;
    }
    if (!call->routine)
        return false;
    const Routine *same_arity =
        routine_by_spelling(call->routine->spelling, (int)call->site->arguments.count);
    if (same_arity && !strstr(name, "_v2"))
        call->routine = same_arity;
    return true;
}

bool lower_cublas_call(Lowering *lowering, const ProcedureCall *site, FortranSymbol *symbol,
                       ExprValue *result)
{
    const char *name = symbol ? symbol->name : site->callee->text;
    if (string_equal(name, "cublasgethandle")) {
        const IrExpr *handle = unknown_global(lowering, "cublasGetHandle()", &ir_address_type);
        *result = scalar_value((Type){.base = BASE_ADDRESS}, ir_load(lowering->arena, handle));
        return true;
    }
    BindingCall call = {.lowering = lowering, .site = site, .symbol = symbol};
    bool is_generic = false;
    if (!identify(&call, name, &is_generic))
        return false;
    Answer is_cublas = is_generic ? goes_to_device(&call) : ANSWER_YES;
    if (is_cublas == ANSWER_NO)
        return false;
    const char *reason = "its keywords or its interface do not match the routine's arguments";
    if (is_cublas == ANSWER_UNKNOWN)
        reason = "its arrays were not declared in what was read, and may be on the host";
    else if (call.routine->arity != (int)site->arguments.count)
        reason = string_format(lowering->arena, "it has %zu arguments, but %s takes %d",
                               site->arguments.count, call.routine->symbol, call.routine->arity);
    else if (emit(&call, result))
        return true;
    if (call.routine->operand_count)
        note_unread_call(lowering, site->callee->last, reason);
    return false;
}
