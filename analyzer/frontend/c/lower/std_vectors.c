// The members of std::vector, of Thrust's vectors, and of lists and deques. Each is a record with
// `data()` and `size()`, and messages show these names. storage.c decides when the elements move.
#include "analyzer/frontend/c/lower/std.h"

static bool is_zero(const IrExpr *value)
{
    return (value->kind == IR_INTEGER && !value->integer) ||
           (value->kind == IR_REAL && value->real == 0 && value->imaginary == 0);
}

// Whether the engine follows such elements one by one: pointers, and integers that may be sizes.
static bool is_followed(Lowerer *l, CXType element)
{
    const IrType *type = lower_type(l, element);
    return element.kind == CXType_Pointer || (type->kind == TYPE_INTEGER && type->size >= 4);
}

static void store_in_each(Lowerer *l, Elements elements, const IrExpr *value)
{
    CountedLoop loop = begin_counting(l, elements.count);
    store(l, element_at(l, elements.first, loop.index, elements.type),
          cast(l, value, lower_type(l, elements.type)));
    end_counting(l, loop);
}

// Fills a whole allocation. `value` is that of every element, or empty for the default.
void fill_new(Lowerer *l, Elements elements, ExprResults value)
{
    CXType type = elements.type;
    bool is_class = is_object(l, type);
    const IrExpr *scalar = value.count && !is_class ? value_of(l, value.items[0]) : NULL;
    if (scalar ? is_zero(scalar) : !value.count && (!is_class || clang_isPODType(type))) {
        zero(l, elements.first);
    } else if (scalar && is_followed(l, type)) {
        store_in_each(l, elements, scalar);
    } else if (!value.count) {
        construct_elements(l, elements);
    } else if (is_same_class(value.items[0].type, type) &&
               (!is_plain_data(l->unit, type) || needs_destruction(l->unit, type))) {
        fill_with_copies(l, elements, value.items[0]);
    } else if (is_class) {
        havoc_elements(l, elements.first, value);
    } else {
        havoc_contents(l, elements.first, GAP_VALUE);
    }
}

// Fills the elements that come after the `old` ones, up to `count`.
void fill_new_tail(Lowerer *l, Elements old, const IrExpr *count, ExprResults value)
{
    if (!needs_destruction(l->unit, old.type)) {
        havoc_elements(l, old.first, value);
        return;
    }
    Elements tail = {element_at(l, old.first, old.count, old.type),
                     arithmetic(l, IR_SUBTRACT, &ir_long_type, count, old.count), old.type};
    if (value.count && is_same_class(value.items[0].type, old.type))
        fill_with_copies(l, tail, value.items[0]);
    else
        construct_elements(l, tail);
}

static const IrExpr *count_in(Lowerer *l, ExprResult operand)
{
    return snapshot(l, cast(l, value_of(l, operand), &ir_long_type));
}

static ExprResults without_allocator(const RecordInfo *record, ExprResults arguments)
{
    if (arguments.count && is_same_class(arguments.items[arguments.count - 1].type,
                                         template_argument(record->type, 1)))
        arguments.count--;
    return arguments;
}

// The elements that the arguments give as a range, or as another sequence.
static bool find_source(Lowerer *l, ExprResults arguments, Elements *from)
{
    if (!arguments.count ||
        !(arguments.count == 1 ? find_elements(l, arguments.items[0], from)
                               : find_range(l, arguments.items[0], arguments.items[1], from)))
        return false;
    from->first = snapshot(l, from->first);
    from->count = snapshot(l, from->count);
    return true;
}

static const IrExpr *obtain_storage(Lowerer *l, Vector vector, const IrExpr *count, CopyKind kind)
{
    return kind == COPY_ASSIGNS ? replace_storage(l, vector, count, "assign")
                                : allocate_storage(l, vector, count);
}

// The constructors and `assign` take the same arguments.
static void set_contents(Lowerer *l, Vector vector, ExprResults arguments, CopyKind kind)
{
    const RecordInfo *record = vector.record;
    ExprResult source = arguments.count ? arguments.items[0] : (ExprResult){0};
    Elements from;
    if (!arguments.count) {
        obtain_storage(l, vector, long_constant(l, 0), kind);
    } else if (is_same_class(source.type, record->type) && (source.is_movable || source.is_fresh) &&
               !clang_isConstQualifiedType(source.type)) {
        if (kind == COPY_ASSIGNS)
            destroy_vector(l, vector.address, record);
        take_storage(l, vector, (Vector){source.address, record});
    } else if (value_type(l, source.type)->kind == TYPE_INTEGER) {
        const IrExpr *count = count_in(l, source);
        fill_new(l, (Elements){obtain_storage(l, vector, count, kind), count, record->element},
                 operands_from(arguments, 1));
    } else if (find_source(l, arguments, &from)) {
        copy_elements(l, obtain_storage(l, vector, from.count, kind), record->element, from,
                      COPY_CONSTRUCTS);
    } else {
        const IrExpr *count = snapshot(l, ir_unknown(l->arena, &ir_long_type));
        havoc_contents(l, obtain_storage(l, vector, count, kind), GAP_CONTAINER);
    }
}

void construct_vector(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                      ExprResults arguments)
{
    set_contents(l, (Vector){address, record}, without_allocator(record, arguments),
                 COPY_CONSTRUCTS);
}

void assign_vector(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                   ExprResults arguments)
{
    set_contents(l, (Vector){address, record}, arguments, COPY_ASSIGNS);
}

void destroy_vector(Lowerer *l, const IrExpr *address, const RecordInfo *record)
{
    Elements elements = vector_elements(l, (Vector){address, record});
    destroy_elements(l, elements);
    release(l, elements.first);
}

static const IrExpr *size_plus(Lowerer *l, Vector vector, const IrExpr *change)
{
    return snapshot(l,
                    arithmetic(l, IR_ADD, &ir_long_type, vector_elements(l, vector).count, change));
}

static ExprResult append(Lowerer *l, Vector vector, const SourceCall *call)
{
    CXType type = vector.record->element;
    Elements elements = vector_elements(l, vector);
    const IrExpr *end = element_at(l, elements.first, elements.count, type);
    // The arguments may be elements, which growth would move.
    bool may_move = !vector.record->never_moves;
    const IrExpr *element = may_move ? storage_for(l, type, NO_CONTEXT) : snapshot(l, end);
    construct(l, element, type, forwarded(l, call->arguments));
    const IrExpr *count = size_plus(l, vector, long_constant(l, 1));
    if (may_move) {
        make_room(l, vector, count, call->callee->name);
        store(l, end, load(l, element));
    }
    store(l, sequence_size(l, vector.address), count);
    const IrExpr *last = arithmetic(l, IR_SUBTRACT, &ir_long_type, count, long_constant(l, 1));
    return lvalue_at(l, element_at(l, elements.first, last, type), type);
}

// Which element is where is unknown afterwards, and an element's assignment may free what it held.
static void shuffle_elements(Lowerer *l, Vector vector, const SourceCall *call, ExprResults added)
{
    Elements elements = vector_elements(l, vector);
    if (needs_destruction(l->unit, elements.type)) {
        havoc(l, elements.first, GAP_CONTAINER, MAY_FREE, call->callee->name);
        list_each (const ExprResult, value, &added)
            if (is_object(l, value->type) || value->type.kind == CXType_Pointer)
                havoc(l, is_object(l, value->type) ? address_of(l, *value) : value_of(l, *value),
                      GAP_CONTAINER, MAY_FREE, call->callee->name);
    }
    havoc_elements(l, elements.first, added);
}

static void insert(Lowerer *l, Vector vector, const SourceCall *call)
{
    ExprResults added = operands_from(call->arguments, 1);
    Elements old = vector_elements(l, vector), from = {0}, before;
    const IrExpr *more = long_constant(l, 1);
    bool is_insert = is_called(call, "insert"), repeats = false;
    if (is_insert && added.count == 2 && value_type(l, added.items[0].type)->kind == TYPE_INTEGER) {
        more = count_in(l, added.items[0]);
        repeats = true;
    } else if (is_insert && (added.count == 2 || model_of(l, added.items[0].type) == MODEL_VIEW)) {
        more = find_source(l, added, &from) ? from.count : ir_unknown(l->arena, &ir_long_type);
    } else {
        repeats = added.count == 1;
    }
    ExprResult position = call->arguments.items[0];
    bool is_exact = is_followed(l, old.type) && (repeats || from.first) &&
                    find_range(l, value_operand(old.first, position.type), position, &before);
    const IrExpr *index = is_exact ? snapshot(l, before.count) : NULL;
    const IrExpr *value =
        is_exact && repeats ? snapshot(l, value_of(l, added.items[added.count - 1])) : NULL;
    const IrExpr *count = size_plus(l, vector, more);
    make_room(l, vector, count, call->callee->name);
    if (is_exact) {
        Elements tail = {element_at(l, old.first, index, old.type),
                         arithmetic(l, IR_SUBTRACT, &ir_long_type, old.count, index), old.type};
        uint32_t after = begin_if(l, truth_of(l, tail.count));
        move_elements(l, element_at(l, tail.first, more, old.type), old.type, tail);
        end_if(l, after);
        if (repeats)
            store_in_each(l, (Elements){tail.first, more, old.type}, value);
        else
            move_elements(l, tail.first, old.type, from);
    } else {
        shuffle_elements(l, vector, call, added);
    }
    store(l, sequence_size(l, vector.address), count);
}

static void erase(Lowerer *l, Vector vector, const SourceCall *call)
{
    const IrExpr *fewer = long_constant(l, 1);
    Elements range;
    if (call->arguments.count == 2)
        fewer = find_source(l, call->arguments, &range) ? range.count
                                                        : ir_unknown(l->arena, &ir_long_type);
    shuffle_elements(l, vector, call, (ExprResults){0});
    store(l, sequence_size(l, vector.address),
          arithmetic(l, IR_SUBTRACT, &ir_long_type, vector_elements(l, vector).count, fewer));
    leave_spare_room(l, vector, call->callee->name);
}

bool call_on_vector(Lowerer *l, const SourceCall *call, const RecordInfo *record,
                    ExprResult *result)
{
    Vector vector = {call->object.address, record};
    ExprResults arguments = call->arguments;
    const char *name = call->callee->name;
    if (is_called(call, "assign operator=")) {
        assign_vector(l, vector.address, record, arguments);
        *result = call->object;
    } else if (is_called(call, "resize") && arguments.count) {
        resize_storage(l, vector, count_in(l, arguments.items[0]), operands_from(arguments, 1));
    } else if (is_called(call, "push_back emplace_back")) {
        *result = append(l, vector, call);
    } else if (is_called(call, "reserve") && arguments.count) {
        reserve_storage(l, vector, count_in(l, arguments.items[0]), name);
    } else if (is_called(call, "clear")) {
        truncate_storage(l, vector, long_constant(l, 0), name);
    } else if (is_called(call, "pop_back")) {
        truncate_storage(l, vector, size_plus(l, vector, long_constant(l, -1)), name);
    } else if (is_called(call, "pop_front")) {
        Elements all = vector_elements(l, vector);
        destroy_elements(l, (Elements){all.first, long_constant(l, 1), all.type});
        store(l, sequence_size(l, vector.address), size_plus(l, vector, long_constant(l, -1)));
        store(l, sequence_data(l, vector.address, record),
              element_at(l, all.first, long_constant(l, 1), all.type));
    } else if (is_called(call, "shrink_to_fit") && !record->never_moves) {
        shrink_storage(l, vector);
    } else if (is_called(call, "erase") ||
               (is_called(call, "insert emplace") && arguments.count > 1)) {
        (is_called(call, "erase") ? erase : insert)(l, vector, call);
        *result = unknown_operand(l, call->result_type);
    } else if (is_called(call, "capacity")) {
        *result = value_result(l, call, storage_capacity(l, vector));
    } else if (is_called(call, "max_size")) {
        *result = unknown_operand(l, call->result_type);
    } else {
        return false;
    }
    return true;
}
