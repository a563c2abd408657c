// Pairs and tuples, and free functions: move, swap, min, copy, raw_pointer_cast and their kin.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/std.h"

ExprResult tuple_part(Lowerer *l, ExprResult tuple, size_t index)
{
    const RecordInfo *record = record_of(l->unit, tuple.type);
    ExprResult part = field_operand(l, address_of(l, tuple), &record->fields.items[index]);
    part.is_movable = tuple.is_movable || tuple.is_fresh;
    return part;
}

static bool is_tuple_like(Lowerer *l, const RecordInfo *record, ExprResults arguments)
{
    const RecordInfo *other =
        arguments.count == 1 ? record_of(l->unit, arguments.items[0].type) : NULL;
    return other && other->model == MODEL_TUPLE && other->fields.count == record->fields.count;
}

void construct_tuple(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                     ExprResults arguments)
{
    bool converts = is_tuple_like(l, record, arguments);
    if (!converts && arguments.count && arguments.count != record->fields.count) {
        havoc_contents(l, address, GAP_CONTAINER);
        return;
    }
    for (size_t i = 0; i < record->fields.count; i++) {
        const Field *field = &record->fields.items[i];
        ExprResults value = {0};
        if (arguments.count)
            value = one_operand(l, converts ? tuple_part(l, arguments.items[0], i)
                                            : arguments.items[i]);
        construct(l, field_at(l, address, field), field->type, value);
    }
}

// Assignment goes through the references that std::tie makes.
bool call_on_tuple(Lowerer *l, const SourceCall *call, const RecordInfo *record, ExprResult *result)
{
    if (!is_called(call, "operator=") || !is_tuple_like(l, record, call->arguments))
        return false;
    for (size_t i = 0; i < record->fields.count; i++) {
        ExprResult to = tuple_part(l, call->object, i);
        ExprResult from = tuple_part(l, call->arguments.items[0], i);
        if (!is_object(l, to.type))
            assign(l, to, value_of(l, convert(l, from, to.type)));
        else if (is_same_class(to.type, from.type))
            copy_object(l, to.address, to.type, from, COPY_ASSIGNS);
        else
            havoc(l, to.address, GAP_CONTAINER, MAY_WRITE | MAY_FREE, call->callee->name);
    }
    *result = call->object;
    return true;
}

static bool get_part(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    CXCursor function = call->callee->declaration;
    ExprResult whole = call->arguments.items[0];
    if (clang_Cursor_getTemplateArgumentKind(function, 0) != CXTemplateArgumentKind_Integral)
        return false;
    int64_t index = clang_Cursor_getTemplateArgumentValue(function, 0);
    const RecordInfo *record = record_of(l->unit, whole.type);
    Elements row;
    if (record && record->model == MODEL_TUPLE && (size_t)index < record->fields.count)
        *result = tuple_part(l, whole, (size_t)index);
    else if (find_elements(l, whole, &row))
        *result =
            lvalue_at(l, element_at(l, row.first, long_constant(l, index), row.type), row.type);
    else
        return false;
    return true;
}

void swap_objects(Lowerer *l, ExprResult a, ExprResult b)
{
    const IrExpr *first = snapshot(l, address_of(l, a)), *second = snapshot(l, address_of(l, b));
    const IrExpr *old = snapshot(l, load(l, first));
    store(l, first, load(l, second));
    store(l, second, old);
}

static bool call_on_one(Lowerer *l, const SourceCall *call, ExprResult argument, ExprResult *result)
{
    if (is_called(call, "move forward as_const move_if_noexcept")) {
        *result = argument;
        result->is_movable = call->result_type.kind == CXType_RValueReference;
        result->is_fresh = false;
    } else if (is_called(call, "addressof __addressof ref cref")) {
        *result = value_result(l, call, address_of(l, argument));
    } else if (is_called(call, "raw_pointer_cast device_pointer_cast to_address launder") &&
               !is_object(l, argument.type)) {
        *result = value_result(l, call, value_of(l, argument));
    } else if (is_called(call, "get")) {
        return get_part(l, call, result);
    } else {
        return call_on_sequence(l, call, argument, result);
    }
    return true;
}

// A reference variable that is given the result of std::min or std::max names one of the arguments.
static ExprResult choose_extreme(Lowerer *l, const SourceCall *call, ExprResult a, ExprResult b)
{
    CXType type = referent_of(call->result_type);
    bool is_minimum = is_called(call, "min");
    if (!call->context.binds_reference || !is_reference(call->result_type) || !a.address ||
        !b.address)
        return value_operand(arithmetic(l, is_minimum ? IR_MIN : IR_MAX, lower_type(l, type),
                                        value_of(l, a), value_of(l, b)),
                             type);
    const IrExpr *chosen = temporary(l, a.address->type);
    store(l, chosen, a.address);
    uint32_t after = begin_if(l, arithmetic(l, is_minimum ? IR_LESS : IR_GREATER, &truth_type,
                                            value_of(l, b), value_of(l, a)));
    store(l, chosen, b.address);
    end_if(l, after);
    return lvalue_at(l, load(l, chosen), type);
}

static bool call_on_two(Lowerer *l, const SourceCall *call, ExprResult a, ExprResult b,
                        ExprResult *result)
{
    CXType type = referent_of(call->result_type);
    Elements row;
    if (is_called(call, "swap")) {
        swap_by_moves(l, a, b);
        return true;
    }
    if (is_object(l, a.type) || is_object(l, b.type))
        return false;
    if (is_called(call, "min max") && lower_type(l, type)->kind == TYPE_INTEGER) {
        *result = choose_extreme(l, call, a, b);
    } else if (is_called(call, "exchange")) {
        *result = value_operand(snapshot(l, value_of(l, a)), type);
        assign(l, a, value_of(l, b));
    } else if (is_called(call, "distance") && find_range(l, a, b, &row)) {
        *result = value_result(l, call, row.count);
    } else if (is_called(call, "next")) {
        *result = apply_binary(l, CXBinaryOperator_Add, a, b, type);
    } else if (is_called(call, "__builtin_expect __builtin_assume_aligned")) {
        *result = a;
    } else {
        return false;
    }
    return true;
}

static bool copy_range(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    // Any execution policy comes first.
    ExprResults arguments = operands_from(call->arguments, call->arguments.count == 4);
    if (arguments.count != 3)
        return false;
    ExprResult first = arguments.items[0], last = arguments.items[1];
    if (is_called(call, "copy_n"))
        last = apply_binary(l, CXBinaryOperator_Add, first, last, first.type);
    Elements from, to;
    if (!find_range(l, first, last, &from) ||
        !find_range(l, arguments.items[2], arguments.items[2], &to))
        return false;
    copy_elements(l, to.first, to.type, from, COPY_ASSIGNS);
    *result = value_result(l, call, element_at(l, to.first, from.count, to.type));
    return true;
}

// The sum or product of integers, as in the size of a tensor from its shape.
static bool accumulate(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    ExprResults arguments = call->arguments;
    const RecordInfo *operation =
        arguments.count == 4 ? record_of(l->unit, arguments.items[3].type) : NULL;
    bool multiplies = operation && string_equal(operation->name, "std::multiplies");
    bool adds = arguments.count == 3 || (operation && string_equal(operation->name, "std::plus"));
    bool is_programs =
        operation && operation->is_closure && !is_null(call_operator(l, operation, 2));
    const IrType *type = lower_type(l, call->result_type);
    Elements row;
    if (!(adds || multiplies || is_programs) || type->kind != TYPE_INTEGER ||
        !find_range(l, arguments.items[0], arguments.items[1], &row) ||
        lower_type(l, row.type)->kind != TYPE_INTEGER)
        return false;
    const IrExpr *total = temporary(l, type), *first = snapshot(l, row.first);
    store(l, total, cast(l, value_of(l, arguments.items[2]), type));
    CountedLoop loop = begin_counting(l, snapshot(l, row.count));
    ExprResult each = lvalue_at(l, element_at(l, first, loop.index, row.type), row.type);
    ExprResults both = one_operand(l, lvalue_at(l, total, call->result_type));
    list_push(l->scratch, &both, each);
    size_t mark = l->cleanups.count;
    store(l, total,
          is_programs ? cast(l, value_of(l, invoke(l, arguments.items[3], both)), type)
                      : arithmetic(l, multiplies ? IR_MULTIPLY : IR_ADD, type, load(l, total),
                                   cast(l, value_of(l, each), type)));
    finish_cleanups(l, mark);
    end_counting(l, loop);
    *result = value_result(l, call, load(l, total));
    return true;
}

// Where the first largest or smallest of some integers is.
static bool find_extreme(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    Elements row;
    if (call->arguments.count != 2 ||
        !find_range(l, call->arguments.items[0], call->arguments.items[1], &row) ||
        lower_type(l, row.type)->kind != TYPE_INTEGER)
        return false;
    const IrExpr *first = snapshot(l, row.first), *best = temporary(l, first->type);
    store(l, best, first);
    CountedLoop loop = begin_counting(l, snapshot(l, row.count));
    const IrExpr *each = element_at(l, first, loop.index, row.type);
    uint32_t after = begin_if(
        l, arithmetic(l, is_called(call, "max_element") ? IR_GREATER : IR_LESS, &truth_type,
                      load(l, each),
                      load(l, element_at(l, load(l, best), long_constant(l, 0), row.type))));
    store(l, best, each);
    end_if(l, after);
    end_counting(l, loop);
    *result = value_result(l, call, load(l, best));
    return true;
}

static bool allocate_on_device(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    const RecordInfo *pointer = record_of(l->unit, call->result_type);
    if (!pointer || !string_equal(call->callee->name, "thrust::device_malloc"))
        return false;
    const IrExpr *argument = value_of(l, call->arguments.items[0]);
    const IrExpr *bytes =
        arithmetic(l, IR_MULTIPLY, &ir_long_type, cast(l, argument, &ir_long_type),
                   size_of(l, pointer->element));
    *result = value_result(l, call,
                           allocate(l, bytes, pointer->element, SPACE_DEVICE, call->context.name));
    return true;
}

static bool is_standard(const SourceCall *call)
{
    const char *name = call->callee->name;
    return string_starts_with(name, "std::") || string_starts_with(name, "thrust::") ||
           string_starts_with(name, "cuda::std::") ||
           is_called(call, "min max __builtin_expect __builtin_assume_aligned");
}

bool call_utility(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    ExprResults arguments = call->arguments;
    if (!is_standard(call))
        return false;
    if (!arguments.count) {
        // Such as numeric_limits<int>::max().
        result->value = is_null(call->cursor) ? NULL : evaluated(l, call->cursor, NULL);
        return result->value;
    }
    if (model_of(l, call->result_type) == MODEL_TUPLE &&
        is_called(call, "make_pair make_tuple tie forward_as_tuple")) {
        const IrExpr *address = storage_for(l, call->result_type, call->context);
        construct_tuple(l, address, record_of(l->unit, call->result_type), arguments);
        *result = fresh_object(l, address, call->result_type, call->context);
        return true;
    }
    if (is_called(call, "max_element min_element"))
        return find_extreme(l, call, result);
    if (is_called(call, "accumulate reduce"))
        return accumulate(l, call, result);
    if (is_called(call, "copy copy_n"))
        return copy_range(l, call, result);
    if (arguments.count == 1)
        return call_on_one(l, call, arguments.items[0], result) ||
               allocate_on_device(l, call, result);
    return arguments.count == 2 &&
           call_on_two(l, call, arguments.items[0], arguments.items[1], result);
}
