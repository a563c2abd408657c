// The procedures of cudafor, openacc and iso_c_binding that make, move or map memory.
#include "analyzer/frontend/fortran/lower/lowering.h"

#include <strings.h>

// How cudafor's arguments become C's, a letter for each:
//   o  where a result goes          v  a value
//   m  memory, or an address        n  a count of the first argument's elements, made bytes
//   k  an optional direction        s  an optional stream
static const struct {
    const char *name, *arguments;
} cuda_functions[] = {
    {"cudaMalloc", "on"},
    {"cudaMallocHost", "on"},
    {"cudaHostAlloc", "onv"},
    {"cudaMallocManaged", "onv"},
    {"cudaFree", "m"},
    {"cudaFreeHost", "m"},
    {"cudaMemcpy", "mmnk"},
    {"cudaMemcpyAsync", "mmnks"},
    {"cudaMemcpy2D", "mnmnnvk"},
    {"cudaMemcpy2DAsync", "mnmnnvks"},
    {"cudaHostRegister", "mvv"},
    {"cudaStreamCreate", "o"},
    {"cudaStreamCreateWithFlags", "ov"},
    {"cudaStreamCreateWithPriority", "ovv"},
    {"cudaStreamDestroy", "v"},
    {"cudaStreamSynchronize", "s"},
    {"cudaStreamWaitEvent", "vvv"},
    {"cudaEventRecord", "vs"},
    {"cudaEventSynchronize", "v"},
    {"cudaDeviceSynchronize", ""},
    {"cudaThreadSynchronize", ""},
    {"cudaDeviceReset", ""},
    {"acc_wait_all", ""},
};

const IrExpr *receiver_of(Lowering *lowering, const ExprValue *value)
{
    if (value->descriptor && value->rank) {
        havoc_descriptor(lowering, value);
        return value->descriptor->data;
    }
    return value->address ? value->address : &ir_unknown_address;
}

static bool holds_address(const ExprValue *value)
{
    return value->type.base == BASE_ADDRESS && !value->rank && !value->is_element;
}

static const IrExpr *cuda_argument(Lowering *lowering, char letter, const ExprValue *actual,
                                   const ExprValue *first)
{
    switch (letter) {
    case 'o':
        return receiver_of(lowering, actual);
    case 'm':
        return holds_address(actual) ? scalar_of(lowering, actual) : reference_to(lowering, actual);
    case 'n':
        return size_arithmetic(lowering, IR_MULTIPLY, integer_of(lowering, actual),
                               holds_address(first) ? number(lowering, 1)
                                                    : element_size(lowering, first->type));
    default:
        return scalar_of(lowering, actual);
    }
}

static bool lower_cuda(Lowering *lowering, const ProcedureCall *site, const char *name,
                       const char *letters, ExprValue *result)
{
    enum { COPY_ANY_DIRECTION = 4 };
    const ExprValueList *actuals = &site->arguments;
    if (actuals->count < strcspn(letters, "ks") || actuals->count > strlen(letters))
        return false;
    IrCall call = {.name = name, .is_library = true};
    size_t next = 0;
    for (const char *letter = letters; *letter; letter++) {
        const ExprValue *actual = next < actuals->count ? &actuals->items[next] : NULL;
        // If only one of the direction and the stream is given, its integer kind tells which.
        if (actual && *letter == 'k' && letter[1] && next + 1 == actuals->count &&
            (actual->type.kind != 4 || string_equal(actual->expr->keyword, "stream")))
            actual = NULL;
        next += actual != NULL;
        const IrExpr *absent = *letter == 'k' ? number(lowering, COPY_ANY_DIRECTION) : &ir_null;
        add_argument(lowering, &call,
                     actual ? cuda_argument(lowering, *letter, actual, actuals->items) : absent,
                     actual);
    }
    *result = emit_call(lowering, site, call, (Type){.base = BASE_INTEGER, .kind = 4});
    if (letters[0] == 'm')
        havoc_if_copied(lowering, actuals->items);
    return true;
}

static bool lower_pointer_conversion(Lowering *lowering, const ProcedureCall *site)
{
    const ExprValue *source = argument_of(site, 0, "cptr"), *target = argument_of(site, 1, "fptr");
    const ExprValue *shape = argument_of(site, 2, "shape");
    if (!source || !target || !target->descriptor)
        return false;
    DimensionBounds dimensions[MAX_RANK];
    for (int i = 0; i < target->rank; i++) {
        bool is_listed = shape && (int)shape->elements.count == target->rank;
        dimensions[i] = (DimensionBounds){
            number(lowering, 1), is_listed ? shape->elements.items[i] : unknown_number(lowering)};
    }
    set_descriptor(lowering, target, scalar_of(lowering, source), dimensions);
    return true;
}

static bool lower_move(Lowering *lowering, const ProcedureCall *site)
{
    const ExprValue *from = argument_of(site, 0, "from"), *to = argument_of(site, 1, "to");
    if (!from || !to || !from->descriptor || !to->descriptor || from->rank != to->rank) {
        list_each (const ExprValue, actual, &site->arguments)
            havoc_descriptor(lowering, actual);
        return true;
    }
    set_descriptor(lowering, to, from->storage, from->dimensions);
    disassociate(lowering, from);
    return true;
}

// `acc_copyin(a)` takes an array, and `acc_copyin(a(1), bytes)` a start and a length.
static bool lower_mapping(Lowering *lowering, const ProcedureCall *site, const char *name)
{
    const OffloadRoutine *routine = offload_routine(name);
    if (!routine || !site->arguments.count)
        return false;
    bool is_async = string_ends_with(name, "_async");
    IrInstruction map = {.kind = routine->kind, .map = routine->map, .flags = routine->flags};
    ExprValue subject = site->arguments.items[0];
    if (subject.is_element) {
        subject.rank = 1;
        subject.dimensions = NULL;
    }
    if (!routine->has_no_operand && !describe_map(lowering, &subject, &map))
        return subject.rank != UNKNOWN_RANK;
    if (routine->map == MAP_UNKNOWN)
        map.text = string_copy(lowering->arena, name);
    else if (site->arguments.count == (is_async ? 3 : 2))
        map.size = integer_of(lowering, &site->arguments.items[1]);
    ir_emit(&lowering->ir, map);
    if (is_async)
        ir_havoc(&lowering->ir, map.address, GAP_CLAUSE, MAY_RUN_ON, "async");
    return true;
}

bool lower_runtime_call(Lowering *lowering, const ProcedureCall *site, const char *name,
                        ExprValue *result)
{
    *result = unknown_value();
    if (string_equal(name, "c_f_pointer"))
        return lower_pointer_conversion(lowering, site);
    if (string_equal(name, "move_alloc"))
        return lower_move(lowering, site);
    // hipfort's procedures take addresses as cudafor's do. Its overloads for arrays are not
    // followed.
    if (string_starts_with(name, "hip") &&
        (!site->arguments.count || holds_address(site->arguments.items)))
        name = string_format(lowering->scratch, "cuda%s", name + strlen("hip"));
    for (size_t i = 0; word_is_among(name, "cuda* acc_*") && i < LENGTH(cuda_functions); i++)
        if (strcasecmp(name, cuda_functions[i].name) == 0)
            return lower_cuda(lowering, site, cuda_functions[i].name, cuda_functions[i].arguments,
                              result);
    return lower_mapping(lowering, site, name);
}
