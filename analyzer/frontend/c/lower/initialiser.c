// Initialisation, and lists in braces. libclang shows a list as it was written, so designators,
// elided braces and the conversion of each element are worked out here.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/std.h"

// An array with more literal numbers is data rather than sizes, and is left unknown.
enum { MAX_STORED_NUMBERS = 64 };

void initialise_from(Lowerer *l, const IrExpr *address, CXType type, ExprResult source)
{
    if (source.address == address)
        return;
    if (is_reference(type)) {
        store(l, address, address_of(l, convert(l, source, referent_of(type))));
    } else if (is_array(type)) {
        if (source.address && source.address->type->target->kind == TYPE_ARRAY)
            store(l, address, load(l, source.address));
        else
            havoc_contents(l, address, GAP_VALUE);
    } else if (!is_object(l, type) && model_of(l, type) != MODEL_REFERENCE) {
        store(l, address, value_of(l, convert(l, source, type)));
    } else if (!is_same_class(type, source.type)) {
        construct(l, address, type, one_operand(l, source));
    } else if (source.is_fresh) {
        store(l, address, load(l, source.address));
        cancel_destruction(l, source.address);
    } else {
        copy_object(l, address, type, source, COPY_CONSTRUCTS);
    }
}

static bool is_list(CXCursor cursor)
{
    return cursor.kind == CXCursor_InitListExpr || cursor.kind == CXCursor_CXXParenListInitExpr;
}

void initialise(Lowerer *l, const IrExpr *address, CXType type, CXCursor initialiser)
{
    ExprContext context = {.name = name_of(address),
                           .wants_value = !is_reference(type),
                           .binds_reference = is_reference(type)};
    CXType written = type_of(initialiser);
    bool is_same = is_object(l, type) ? is_same_class(type, written)
                                      : is_same_type(lower_type(l, type), lower_type(l, written));
    if (!is_reference(type) && (is_same || is_list(initialiser)))
        context.into = address;
    ExprResult source = is_list(initialiser)
                            ? lower_braces(l, initialiser, referent_of(type), context)
                            : evaluate(l, initialiser, context);
    if (source.type.kind == CXType_Dependent || (!source.address && !source.value)) {
        havoc_contents(l, address, GAP_STATEMENT);
        return;
    }
    if (is_reference(type))
        extend_lifetime(l, source.address, address);
    initialise_from(l, address, type, source);
}

// The elements of one list, and how far they have been used.
typedef struct {
    CursorList items;
    size_t next;
} Items;

// An array, a struct or a std::array whose parts are being given values in order.
typedef struct {
    const IrExpr *address;
    CXType type;
    const RecordInfo *record; // NULL for an array
    size_t count;
} Aggregate;

static bool open_aggregate(Lowerer *l, const IrExpr *address, CXType type, Aggregate *aggregate)
{
    const RecordInfo *record = record_of(l->unit, type);
    *aggregate = (Aggregate){.address = address, .type = type};
    if (is_array(type)) {
        long long count = clang_getArraySize(type);
        aggregate->count = count < 0 ? SIZE_MAX : (size_t)count;
        return true;
    }
    if (!record || !record->is_aggregate)
        return false;
    aggregate->record = record;
    aggregate->count = record->bases.count + record->fields.count;
    return true;
}

static ExprResult part_at(Lowerer *l, const Aggregate *aggregate, size_t index)
{
    const RecordInfo *record = aggregate->record;
    if (!record) {
        CXType element = target_of(aggregate->type);
        const IrExpr *first = cast(l, aggregate->address, value_type(l, aggregate->type));
        return (ExprResult){.address =
                                element_at(l, first, long_constant(l, (int64_t)index), element),
                            .type = element};
    }
    if (index < record->bases.count)
        return (ExprResult){.address = aggregate->address, .type = record->bases.items[index]};
    const Field *field = &record->fields.items[index - record->bases.count];
    return (ExprResult){.address = field_at(l, aggregate->address, field), .type = field->type};
}

static bool is_designated(Lowerer *l, CXCursor item)
{
    return item.kind == CXCursor_UnexposedExpr && type_of(item).kind == CXType_Void &&
           children_of(l->scratch, item).count > 1;
}

static size_t designated_index(const Aggregate *aggregate, CXCursor designator)
{
    const RecordInfo *record = aggregate->record;
    int64_t index;
    if (!record)
        return evaluate_integer(designator, &index) && index >= 0 ? (size_t)index : SIZE_MAX;
    for (size_t i = 0; i < record->fields.count; i++)
        if (clang_equalCursors(record->fields.items[i].cursor,
                               clang_getCursorReferenced(designator)))
            return record->bases.count + i;
    return SIZE_MAX;
}

static bool is_given(Lowerer *l, const Aggregate *aggregate, CursorList items, size_t index)
{
    size_t next = 0;
    list_each (const CXCursor, item, &items) {
        if (is_designated(l, *item))
            next = designated_index(aggregate, children_of(l->scratch, *item).items[0]);
        if (next++ == index)
            return true;
    }
    return false;
}

// The parts that a list leaves out are zero by now. This runs their constructors and defaults.
static void construct_omitted(Lowerer *l, const Aggregate *aggregate, CursorList items)
{
    const RecordInfo *record = aggregate->record;
    if (innermost_element(aggregate->type).kind != CXType_Record ||
        clang_isPODType(innermost_element(aggregate->type)))
        return;
    if (!record) {
        Elements rest = array_elements(l, aggregate->address, aggregate->type);
        // Braces may be elided, so the number of items need not be the number of elements.
        if (!items.count)
            construct_elements(l, rest);
        else if (items.count < aggregate->count)
            havoc_contents(l, aggregate->address, GAP_VALUE);
        return;
    }
    for (size_t i = 0; i < aggregate->count && !record->is_union; i++) {
        if (is_given(l, aggregate, items, i))
            continue;
        if (i < record->bases.count)
            construct_default(l, aggregate->address, record->bases.items[i]);
        else
            construct_field(l, aggregate->address, &record->fields.items[i - record->bases.count]);
    }
}

static void fill_in_order(Lowerer *l, const Aggregate *aggregate, Items *items, size_t index,
                          bool has_braces);

static void fill_braced(Lowerer *l, const Aggregate *aggregate, CXCursor list)
{
    Items items = {.items = operands_of(l->scratch, list)};
    // A field's default may read earlier fields, so it comes last. An array's comes first, since it
    // covers all the elements.
    CursorList written = operands_of(l->scratch, list);
    if (!aggregate->record)
        construct_omitted(l, aggregate, written);
    fill_in_order(l, aggregate, &items, 0, true);
    if (aggregate->record)
        construct_omitted(l, aggregate, written);
}

// Gives a part the next item or, where its braces are elided, as many items as it holds.
static void fill_part(Lowerer *l, ExprResult part, Items *items)
{
    CXCursor item = items->items.items[items->next];
    if (!enter_nested(l, item)) {
        items->next++;
        havoc_contents(l, part.address, GAP_STATEMENT);
        return;
    }
    Aggregate inner;
    bool is_aggregate = open_aggregate(l, part.address, part.type, &inner);
    bool is_whole = is_same_class(type_of(item), part.type) ||
                    type_of(item).kind == CXType_Dependent ||
                    (is_array(part.type) && target_of(part.type).kind != CXType_Pointer &&
                     !is_array(target_of(part.type)) &&
                     without_wrappers(l->scratch, item).kind == CXCursor_StringLiteral);
    if (is_aggregate && is_list(item)) {
        items->next++;
        fill_braced(l, &inner, item);
    } else if (is_aggregate && !is_whole && inner.count) {
        if (!clang_isPODType(part.type) && model_of(l, part.type) != MODEL_ARRAY)
            havoc_contents(l, part.address, GAP_VALUE);
        fill_in_order(l, &inner, items, 0, false);
    } else if (model_of(l, part.type) == MODEL_NUMBER && !is_whole && !is_list(item) &&
               clang_isPODType(part.type) && items->next + 1 < items->items.count &&
               data_type_real_part(part.address->type->target->data) !=
                   part.address->type->target->data) {
        ExprResults halves = one_operand(l, evaluate(l, item, NO_CONTEXT));
        ExprResult imaginary = evaluate(l, items->items.items[items->next + 1], NO_CONTEXT);
        list_push(l->scratch, &halves, imaginary);
        construct(l, part.address, part.type, halves);
        items->next += 2;
    } else {
        items->next++;
        initialise(l, part.address, part.type, item);
    }
    l->depth--;
}

// Follows `.a[2].b = value`, whose parts are `path`. Gives the index that comes next, or SIZE_MAX.
static size_t fill_designated(Lowerer *l, const Aggregate *aggregate, CursorList path, Items *items)
{
    size_t index = designated_index(aggregate, path.items[0]);
    if (index >= aggregate->count)
        return SIZE_MAX;
    ExprResult part = part_at(l, aggregate, index);
    Aggregate inner;
    if (path.count == 2) {
        items->items.items[items->next] = path.items[1];
        fill_part(l, part, items);
        return index + 1;
    }
    if (!open_aggregate(l, part.address, part.type, &inner))
        return SIZE_MAX;
    size_t next =
        fill_designated(l, &inner, (CursorList){path.items + 1, path.count - 1, 0}, items);
    if (next == SIZE_MAX)
        return SIZE_MAX;
    fill_in_order(l, &inner, items, next, false);
    return index + 1;
}

static void fill_in_order(Lowerer *l, const Aggregate *aggregate, Items *items, size_t index,
                          bool has_braces)
{
    bool is_union = aggregate->record && aggregate->record->is_union;
    while (items->next < items->items.count) {
        CXCursor item = items->items.items[items->next];
        if (is_designated(l, item) && has_braces) {
            index = fill_designated(l, aggregate, children_of(l->scratch, item), items);
            if (index == SIZE_MAX) {
                havoc_contents(l, aggregate->address, GAP_VALUE);
                return;
            }
        } else if (is_designated(l, item) || index >= aggregate->count || (is_union && index)) {
            return;
        } else {
            fill_part(l, part_at(l, aggregate, index++), items);
        }
    }
}

static bool is_long_table(Lowerer *l, CXType type, CXCursor list)
{
    const IrType *element = lower_type(l, type);
    if (element->kind != TYPE_ARRAY)
        return false;
    while (element->kind == TYPE_ARRAY)
        element = element->target;
    if (element->kind != TYPE_REAL && element->kind != TYPE_INTEGER)
        return false;
    size_t count = 0;
    CursorList parts = descendants_of(l->scratch, list);
    list_each (const CXCursor, part, &parts) {
        if (part->kind == CXCursor_CallExpr)
            return false;
        count += part->kind == CXCursor_IntegerLiteral || part->kind == CXCursor_FloatingLiteral;
    }
    return count > MAX_STORED_NUMBERS;
}

static ExprResults evaluate_items(Lowerer *l, CursorList items)
{
    ExprResults operands = {0};
    list_each (const CXCursor, item, &items) {
        CXCursor value = is_designated(l, *item) ? last_of(operands_of(l->scratch, *item)) : *item;
        ExprResult operand = evaluate(l, value, NO_CONTEXT);
        list_push(l->scratch, &operands, operand);
    }
    return operands;
}

// A vector or an initializer_list, where clang does not show the constructor that it chose.
static void fill_sequence(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                          CursorList list)
{
    const IrExpr *first =
        allocate_storage(l, (Vector){address, record}, long_constant(l, (int64_t)list.count));
    for (Items items = {.items = list}; items.next < list.count;) {
        CXCursor item = list.items[items.next];
        const IrExpr *index = long_constant(l, (int64_t)items.next++);
        initialise(l, element_at(l, first, index, record->element), record->element, item);
    }
}

ExprResult lower_braces(Lowerer *l, CXCursor list, CXType type, ExprContext context)
{
    CursorList items = operands_of(l->scratch, list);
    const IrType *lowered = lower_type(l, type);
    if (lowered->kind == TYPE_UNKNOWN || lowered->kind == TYPE_VOID) {
        evaluate_items(l, items);
        return unknown_operand(l, NO_TYPE);
    }
    if (items.count == 1 && is_same_class(type_of(items.items[0]), type) &&
        !is_list(items.items[0]))
        return evaluate(l, items.items[0], context);

    const IrExpr *address = storage_for(l, type, context);
    ClassModel model = model_of(l, type);
    Aggregate aggregate;
    if (is_long_table(l, type, list)) {
        havoc_contents(l, address, GAP_VALUE);
    } else if (open_aggregate(l, address, type, &aggregate)) {
        zero_object(l, address, type);
        fill_braced(l, &aggregate, list);
    } else if (model == MODEL_VECTOR || model == MODEL_VIEW) {
        fill_sequence(l, address, record_of(l->unit, type), items);
    } else if (model == MODEL_NUMBER && items.count && is_designated(l, items.items[0])) {
        store(l, address, ir_unknown(l->arena, lowered));
    } else {
        construct(l, address, type, evaluate_items(l, items));
    }
    return fresh_object(l, address, type, context);
}
