// std::map and std::unordered_map. A map is an array of pairs without bounds, whose index is the
// key. It is otherwise opaque, so an operation that has no model makes it unknown.
#include "analyzer/frontend/c/lower/statement.h"
#include "analyzer/frontend/c/lower/std.h"

typedef struct {
    const IrExpr *address;
    CXType key, mapped;
} Map;

// With a comparison of the program's own, two different keys may name one entry.
static bool is_map(Lowerer *l, const RecordInfo *record)
{
    bool is_sorted = record && string_equal(record->name, "std::map");
    if (!is_sorted && !(record && string_equal(record->name, "std::unordered_map")))
        return false;
    const RecordInfo *test = record_of(l->unit, template_argument(record->type, is_sorted ? 2 : 3));
    return test && string_starts_with(test->name, "std::");
}

static Map map_at(const IrExpr *address, const RecordInfo *record)
{
    return (Map){address, template_argument(record->type, 0), template_argument(record->type, 1)};
}

// NULL unless the map's keys are integers, pointers or strings.
static const IrExpr *key_number(Lowerer *l, Map map, ExprResult key)
{
    const RecordInfo *class = record_of(l->unit, map.key);
    IrTypeKind kind = value_type(l, map.key)->kind;
    const IrExpr *number = NULL;
    if (class)
        number = string_equal(class->name, "std::basic_string") ? text_number_of(l, key) : NULL;
    else if (kind != TYPE_REAL && !is_object(l, key.type))
        number = cast(l, value_of(l, convert(l, key, map.key)), &ir_long_type);
    return number ? snapshot(l, number) : NULL;
}

static const IrExpr *entries_field(Lowerer *l, Map map)
{
    return ir_field(l->arena, map.address, "at", &ir_unknown_type);
}

static const IrExpr *entry_at(Lowerer *l, Map map, const IrExpr *key)
{
    const IrExpr *entries = entries_field(l, map);
    return arena_new(l->arena, IrExpr, .kind = IR_INDEX, .type = entries->type, .a = entries,
                     .b = key, .c = long_constant(l, 1));
}

static const IrExpr *value_field(Lowerer *l, Map map, const IrExpr *entry)
{
    return ir_field(l->arena, entry, "second", lower_type(l, map.mapped));
}

// Whether the map has the key.
static const IrExpr *presence_field(Lowerer *l, const IrExpr *entry)
{
    return ir_field(l->arena, entry, "count()", &ir_long_type);
}

// 1 until an operation with no model makes it unknown. That may have given out an iterator, through
// which any entry can change from then on.
static const IrExpr *followed_field(Lowerer *l, Map map)
{
    return ir_field(l->arena, map.address, "is followed", &ir_long_type);
}

// The address of an entry that the call's user may assign.
static const IrExpr *if_followed(Lowerer *l, const SourceCall *call, Map map, const IrExpr *entry)
{
    if (clang_CXXMethod_isConst(call->callee->declaration))
        return entry;
    const IrExpr *address = temporary(l, entry->type);
    uint32_t otherwise = begin_if(l, surely(l, load(l, followed_field(l, map))));
    store(l, address, entry);
    uint32_t after = begin_else(l, otherwise);
    havoc(l, map.address, GAP_CONTAINER, MAY_WRITE, call->callee->name);
    store(l, address, ir_unknown(l->arena, entry->type));
    end_if(l, after);
    return load(l, address);
}

void construct_map(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                   ExprResults arguments)
{
    if (!is_map(l, record))
        return;
    if (!arguments.count) {
        zero(l, entries_field(l, map_at(address, record)));
        store(l, followed_field(l, map_at(address, record)), long_constant(l, 1));
    } else if (is_same_class(arguments.items[0].type, record->type)) {
        havoc(l, address_of(l, arguments.items[0]), GAP_CONTAINER, MAY_WRITE, record->name);
    }
}

// Adds the entry unless the map has it. A missing entry is all zeros, which is also what
// `operator[]` gives to a plain type.
static void add_entry(Lowerer *l, Map map, const IrExpr *entry, ExprResults arguments)
{
    const IrExpr *value = value_field(l, map, entry), *is_there = load(l, presence_field(l, entry));
    const RecordInfo *class = record_of(l->unit, map.mapped);
    if (arguments.count || (class && !clang_isPODType(map.mapped) && !is_owner(class))) {
        uint32_t is_old = begin_if(l, ir_unary(l->arena, IR_NOT, &truth_type, is_there));
        construct(l, value, map.mapped, forwarded(l, arguments));
        end_if(l, is_old);
    }
    store(l, presence_field(l, entry), long_constant(l, 1));
}

// An iterator from `find` points to its entry, and the one from `end` is null.
static const IrExpr *node_field(Lowerer *l, const IrExpr *iterator)
{
    return ir_field(l->arena, iterator, "entry", &ir_address_type);
}

// `entry` is NULL for the end.
static ExprResult new_iterator(Lowerer *l, const SourceCall *call, Map map, const IrExpr *entry)
{
    const IrExpr *iterator = storage_for(l, call->result_type, call->context);
    // An operation that has no model may move the iterator to any entry, so it must reach the map.
    store(l, ir_field(l->arena, iterator, "map", &ir_address_type), map.address);
    store(l, node_field(l, iterator), zero_of(l, &ir_address_type));
    if (entry) {
        uint32_t after = begin_if(l, truth_of(l, load(l, presence_field(l, entry))));
        entry = snapshot(l, if_followed(l, call, map, entry));
        havoc_contents(l, ir_field(l->arena, entry, "first", lower_type(l, map.key)),
                       GAP_CONTAINER);
        store(l, node_field(l, iterator), entry);
        end_if(l, after);
    }
    return fresh_object(l, iterator, call->result_type, call->context);
}

static bool is_map_iterator(Lowerer *l, ExprResult operand)
{
    const RecordInfo *record = record_of(l->unit, operand.type);
    return record && word_is_among(record->name, "std::_Rb_tree_* std::__detail::_Node_*");
}

bool call_on_map_iterator(Lowerer *l, const SourceCall *call, ExprResult *result)
{
    ExprResults operands = call->object.address ? one_operand(l, call->object) : (ExprResults){0};
    list_append(l->scratch, &operands, &call->arguments);
    if (!operands.count || !is_called(call, "operator== operator!= operator* operator->") ||
        !is_map_iterator(l, operands.items[0]) || !is_map_iterator(l, *list_last(&operands)))
        return false;
    const IrExpr *entry = load(l, node_field(l, address_of(l, operands.items[0])));
    CXType type = referent_of(call->result_type);
    if (operands.count == 2) {
        const IrExpr *other = load(l, node_field(l, address_of(l, operands.items[1])));
        IrExprKind test = is_called(call, "operator==") ? IR_EQUAL : IR_NOT_EQUAL;
        *result = value_result(l, call, arithmetic(l, test, &truth_type, entry, other));
    } else {
        *result =
            is_called(call, "operator*") ? lvalue_at(l, entry, type) : value_result(l, call, entry);
    }
    return true;
}

// The key and the value of `insert(pair)`; nothing for any other overload.
static ExprResults parts_of_pair(Lowerer *l, ExprResults arguments)
{
    ExprResults parts = {0};
    const RecordInfo *pair =
        arguments.count == 1 ? record_of(l->unit, arguments.items[0].type) : NULL;
    for (size_t i = 0; pair && pair->model == MODEL_TUPLE && i < pair->fields.count; i++)
        list_push(l->scratch, &parts, tuple_part(l, arguments.items[0], i));
    return parts;
}

static bool call_to_add(Lowerer *l, const SourceCall *call, Map map)
{
    ExprResults given =
        is_called(call, "insert") ? parts_of_pair(l, call->arguments) : call->arguments;
    const IrExpr *key =
        given.count > 1 && call->context.is_discarded && !is_map_iterator(l, given.items[0])
            ? key_number(l, map, given.items[0])
            : NULL;
    if (!key)
        return false;
    const IrExpr *entry = snapshot(l, if_followed(l, call, map, entry_at(l, map, key)));
    // The others may make a value and drop it again.
    if (!is_called(call, "try_emplace") && needs_destruction(l->unit, map.mapped)) {
        uint32_t is_new = begin_if(l, truth_of(l, load(l, presence_field(l, entry))));
        ExprResults values = operands_from(given, 1);
        list_each (const ExprResult, value, &values)
            if (value->is_movable || value->type.kind == CXType_Pointer)
                havoc(l, is_object(l, value->type) ? address_of(l, *value) : value_of(l, *value),
                      GAP_CONTAINER, MAY_WRITE | MAY_FREE, call->callee->name);
        end_if(l, is_new);
    }
    add_entry(l, map, entry, operands_from(given, 1));
    return true;
}

bool call_on_map(Lowerer *l, const SourceCall *call, const RecordInfo *record, ExprResult *result)
{
    if (!is_map(l, record))
        return false;
    Map map = map_at(call->object.address, record);
    if (is_called(call, "emplace try_emplace insert"))
        return call_to_add(l, call, map);
    bool is_test = is_called(call, "count contains");
    const IrExpr *key =
        (is_test || is_called(call, "operator[] at find")) && call->arguments.count == 1
            ? key_number(l, map, call->arguments.items[0])
            : NULL;
    const IrExpr *entry = key ? entry_at(l, map, key) : NULL;
    if (is_called(call, "end cend") || (entry && is_called(call, "find"))) {
        *result = new_iterator(l, call, map, entry);
    } else if (entry && is_test) {
        *result = value_result(l, call, load(l, presence_field(l, entry)));
    } else if (entry) {
        entry = snapshot(l, if_followed(l, call, map, entry));
        if (is_called(call, "operator[]"))
            add_entry(l, map, entry, (ExprResults){0});
        else
            throw_unless(l, truth_of(l, load(l, presence_field(l, entry))),
                         "std::out_of_range;std::logic_error;std::exception;");
        *result = lvalue_at(l, value_field(l, map, entry), map.mapped);
    } else if (is_test || is_called(call, "size empty")) {
        *result = unknown_operand(l, call->result_type);
    } else {
        return false;
    }
    return true;
}
