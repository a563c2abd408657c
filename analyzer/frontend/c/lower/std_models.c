// Which classes have a model, and the dispatch to each.
#include "analyzer/frontend/c/lower/statement.h"
#include "analyzer/frontend/c/lower/std.h"

#include <string.h>

static const struct {
    const char *name;
    DataType type;
} numbers[] = {
    {"__half", DATA_R_16F},
    {"__nv_bfloat16", DATA_R_16BF},
    {"float2", DATA_C_32F},
    {"double2", DATA_C_64F},
    {"__nv_fp8_e4m3", DATA_R_8F_E4M3},
    {"__nv_fp8_e5m2", DATA_R_8F_E5M2},
    {"c10::Half", DATA_R_16F},
    {"c10::BFloat16", DATA_R_16BF},
    {"c10::Float8_e4m3fn", DATA_R_8F_E4M3},
    {"c10::Float8_e5m2", DATA_R_8F_E5M2},
};

static const struct {
    const char *name;
    ClassModel model;
} templates[] = {
    {"std::complex", MODEL_NUMBER},
    {"cuda::std::complex", MODEL_NUMBER},
    {"thrust::complex", MODEL_NUMBER},
    {"c10::complex", MODEL_NUMBER},
    {"__gnu_cxx::__normal_iterator", MODEL_ITERATOR},
    {"std::__wrap_iter", MODEL_ITERATOR},
    {"std::_Deque_iterator", MODEL_ITERATOR},
    {"std::_List_iterator", MODEL_ITERATOR},
    {"std::_List_const_iterator", MODEL_ITERATOR},
    {"thrust::detail::normal_iterator", MODEL_ITERATOR},
    {"thrust::device_ptr", MODEL_ITERATOR},
    {"thrust::pointer", MODEL_ITERATOR},
    {"thrust::device_reference", MODEL_REFERENCE},
    {"std::reference_wrapper", MODEL_REFERENCE},
    {"std::array", MODEL_ARRAY},
    {"std::vector", MODEL_VECTOR},
    {"std::deque", MODEL_VECTOR},
    {"std::list", MODEL_VECTOR},
    {"thrust::device_vector", MODEL_VECTOR},
    {"thrust::host_vector", MODEL_VECTOR},
    {"thrust::detail::vector_base", MODEL_VECTOR},
    {"std::initializer_list", MODEL_VIEW},
    {"std::span", MODEL_VIEW},
    {"std::unique_ptr", MODEL_UNIQUE_POINTER},
    {"std::shared_ptr", MODEL_SHARED_POINTER},
    {"std::weak_ptr", MODEL_WEAK_POINTER},
    {"std::pair", MODEL_TUPLE},
    {"std::tuple", MODEL_TUPLE},
    {"std::function", MODEL_FUNCTION},
    {"std::optional", MODEL_OPTIONAL},
};

static Space space_of_allocator(Unit *unit, CXType allocator)
{
    const char *name = qualified_name(unit->scratch, clang_getTypeDeclaration(allocator));
    if (string_equal(name, "std::allocator"))
        return SPACE_HOST;
    if (string_equal(name, "thrust::device_allocator") ||
        string_equal(name, "thrust::device_malloc_allocator"))
        return SPACE_DEVICE;
    const char *spelling = take_string(unit->scratch, clang_getTypeSpelling(allocator));
    if (!string_starts_with(name, "thrust::"))
        return SPACE_UNKNOWN;
    if (strstr(spelling, "cudaMallocManaged"))
        return SPACE_MANAGED;
    return strstr(spelling, "cudaMallocHost") ? SPACE_PINNED : SPACE_UNKNOWN;
}

static void add_tuple_fields(Unit *unit, RecordInfo *record)
{
    bool is_pair = string_equal(record->name, "std::pair");
    for (int i = 0; i < clang_Type_getNumTemplateArguments(record->type); i++) {
        const char *name = !is_pair ? string_format(unit->arena, "%d", i) : i ? "second" : "first";
        list_push(
            unit->scratch, &record->fields,
            (Field){name, template_argument(record->type, (unsigned)i), clang_getNullCursor()});
    }
}

static void describe_template(Unit *unit, RecordInfo *record)
{
    CXType element = template_argument(record->type, 0);
    switch (record->model) {
    case MODEL_NUMBER:
        record->number = complex_of(element);
        if (record->number == DATA_UNKNOWN)
            record->model = MODEL_OPAQUE;
        break;
    case MODEL_ITERATOR:
        // A vector's iterator has the pointer that it wraps as its argument.
        if (string_ends_with(record->name, "normal_iterator") ||
            string_ends_with(record->name, "wrap_iter")) {
            const RecordInfo *inner = record_of(unit, element);
            if (inner && inner->model != MODEL_ITERATOR)
                record->model = MODEL_OPAQUE;
            element = inner ? inner->element : target_of(element);
        }
        break;
    case MODEL_VECTOR:
        record->space = space_of_allocator(unit, template_argument(record->type, 1));
        record->never_moves = word_is_among(record->name, "std::deque std::list");
        if (element.kind == CXType_Bool && string_equal(record->name, "std::vector"))
            record->model = MODEL_OPAQUE;
        break;
    case MODEL_UNIQUE_POINTER:
    case MODEL_SHARED_POINTER:
    case MODEL_WEAK_POINTER:
        element = is_array(element) ? target_of(element) : element;
        break;
    case MODEL_TUPLE:
        add_tuple_fields(unit, record);
        break;
    default:
        break;
    }
    record->element = element;
}

void choose_model(Unit *unit, RecordInfo *record, CXCursor declaration)
{
    for (size_t i = 0; i < LENGTH(numbers); i++) {
        if (string_equal(record->name, numbers[i].name)) {
            record->model = MODEL_NUMBER;
            record->number = numbers[i].type;
        }
    }
    for (size_t i = 0; i < LENGTH(templates); i++) {
        if (string_equal(record->name, templates[i].name)) {
            record->model = templates[i].model;
            describe_template(unit, record);
        }
    }
    if (record->model == MODEL_NONE && strstr(record->name, "::") && !record->is_closure &&
        is_in_library(declaration) && !clang_isPODType(record->type))
        record->model = MODEL_OPAQUE;

    record->is_aggregate = record->model == MODEL_NONE || record->model == MODEL_ARRAY;
    record->needs_destruction = record->model == MODEL_VECTOR || is_owner(record);
    record->is_plain_data = !record->needs_destruction;
    record->needs_destruction |=
        record->model == MODEL_FUNCTION ||
        (record->model == MODEL_OPAQUE && is_owning_container(unit, record));
    if (record->model == MODEL_OPTIONAL) {
        record->needs_destruction = needs_destruction(unit, record->element);
        record->is_plain_data = is_plain_data(unit, record->element) && !record->needs_destruction;
    }
}

// A temporary that a library forwards is not elided: it is moved or copied, and then destroyed.
ExprResults forwarded(Lowerer *l, ExprResults arguments)
{
    ExprResults result = {0};
    list_each (const ExprResult, argument, &arguments) {
        ExprResult passed = *argument;
        if (passed.is_fresh && model_of(l, passed.type) == MODEL_NONE &&
            needs_destruction(l->unit, passed.type)) {
            passed.is_fresh = false;
            passed.is_movable = true;
        }
        list_push(l->scratch, &result, passed);
    }
    return result;
}

bool is_called(const SourceCall *call, const char *names)
{
    const char *name = call->callee->simple_name;
    size_t length = strlen(name);
    for (const char *found = strstr(names, name); length && found; found = strstr(found + 1, name))
        if ((found == names || found[-1] == ' ') && (found[length] == ' ' || !found[length]))
            return true;
    return false;
}

void model_construct(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                     ExprResults arguments)
{
    Elements elements;
    switch (record->model) {
    case MODEL_NUMBER:
    case MODEL_ITERATOR:
    case MODEL_REFERENCE:
        construct_scalar(l, address, record, arguments);
        break;
    case MODEL_VECTOR:
        construct_vector(l, address, record, arguments);
        break;
    case MODEL_VIEW:
        construct_view(l, address, record, arguments);
        break;
    case MODEL_UNIQUE_POINTER:
    case MODEL_SHARED_POINTER:
    case MODEL_WEAK_POINTER:
        construct_owner(l, address, record, arguments);
        break;
    case MODEL_TUPLE:
        construct_tuple(l, address, record, arguments);
        break;
    case MODEL_FUNCTION:
        construct_function(l, address, record, arguments);
        break;
    case MODEL_OPTIONAL:
        construct_optional(l, address, record, arguments);
        break;
    case MODEL_ARRAY:
        if (!arguments.count && find_elements(l, lvalue_at(l, address, record->type), &elements))
            construct_elements(l, elements);
        else
            construct_opaque(l, address, record, arguments);
        break;
    default:
        if (is_thread(record))
            construct_thread(l, address, arguments, NO_CONTEXT);
        else if (string_equal(record->name, "std::once_flag"))
            store(l, once_flag_field(l, address), zero_of(l, &ir_int_type));
        else
            construct_opaque(l, address, record, arguments);
        construct_string(l, address, record, arguments);
        construct_map(l, address, record, arguments);
    }
}

void model_copy(Lowerer *l, const IrExpr *address, const RecordInfo *record, ExprResult source,
                CopyKind kind)
{
    if (kind == COPY_ASSIGNS && record->model == MODEL_OPTIONAL)
        destroy_optional(l, address, record);
    if (kind == COPY_ASSIGNS && is_owner(record))
        replace_owned(l, address, record, one_operand(l, source));
    else if (kind == COPY_ASSIGNS && record->model == MODEL_VECTOR)
        assign_vector(l, address, record, one_operand(l, source));
    else
        model_construct(l, address, record, one_operand(l, source));
}

void model_destroy(Lowerer *l, const IrExpr *address, const RecordInfo *record)
{
    if (record->model == MODEL_VECTOR)
        destroy_vector(l, address, record);
    else if (is_owner(record))
        destroy_owner(l, address, record);
    else if (record->model == MODEL_FUNCTION)
        destroy_function(l, address);
    else if (record->model == MODEL_OPTIONAL)
        destroy_optional(l, address, record);
    else if (record->model == MODEL_OPAQUE)
        skip_destruction(l, address, record->type);
}

static bool call_method(Lowerer *l, const SourceCall *call, const RecordInfo *record,
                        ExprResult *result)
{
    ExprResults arguments = call->arguments;
    bool has_twin = arguments.count == 1 && is_same_class(arguments.items[0].type, record->type);
    if (has_twin && is_called(call, "swap")) {
        swap_objects(l, call->object, arguments.items[0]);
        return true;
    }
    if (has_twin && is_called(call, "operator=") && record->model != MODEL_TUPLE) {
        if (record->model == MODEL_FUNCTION)
            destroy_function(l, call->object.address);
        copy_object(l, call->object.address, record->type, arguments.items[0], COPY_ASSIGNS);
        *result = call->object;
        return true;
    }
    switch (record->model) {
    case MODEL_VECTOR:
        return call_on_vector(l, call, record, result) ||
               call_on_sequence(l, call, call->object, result);
    case MODEL_ARRAY:
        return call_on_sequence(l, call, call->object, result);
    case MODEL_VIEW:
        return call_for_subview(l, call, result) || call_on_sequence(l, call, call->object, result);
    case MODEL_UNIQUE_POINTER:
    case MODEL_SHARED_POINTER:
    case MODEL_WEAK_POINTER:
        return call_on_owner(l, call, record, result);
    case MODEL_TUPLE:
        return call_on_tuple(l, call, record, result);
    case MODEL_FUNCTION:
        return call_on_function(l, call, record, result);
    case MODEL_OPTIONAL:
        return call_on_optional(l, call, record, result);
    default:
        return false;
    }
}

bool model_call(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    *result = (ExprResult){.type = call->result_type};
    if (call_on_scalars(l, call, result) || call_about_threads(l, call, result) ||
        call_on_type_info(l, call, result) || call_about_owners(l, call, result) ||
        call_on_reverse_iterator(l, call, result) || call_on_strings(l, call, result) ||
        call_on_map_iterator(l, call, result))
        return true;
    if (call->object.address) {
        const RecordInfo *record = record_of(l->unit, call->object.type);
        return call_on_map(l, call, record, result) ||
               (record && record->model > MODEL_OPAQUE && is_object(l, record->type) &&
                call_method(l, call, record, result));
    }
    return call_utility(l, call, result) || call_setjmp(l, call, result) ||
           call_with_callback(l, call, result);
}
