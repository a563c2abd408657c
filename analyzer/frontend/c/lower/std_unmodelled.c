// Operations of a library that have no model. The call itself lets the library write to what it is
// given. This file adds what the engine cannot know: that it may also free memory, or call back.
#include "analyzer/frontend/c/lower/std.h"

// One gap covers both the function and its object, which may be NULL, since it may free from that.
void expose_function(Lowerer *l, const IrExpr *function, const IrExpr *object, GapKind gap,
                     const char *name)
{
    const IrExpr *holder = temporary(l, &ir_unknown_type);
    store(l, ir_field(l->arena, holder, "target", &ir_address_type), function);
    if (object)
        store(l, ir_field(l->arena, holder, "closure", &ir_address_type), object);
    havoc(l, holder, gap, MAY_CALL, name);
}

// Exposes each `operator()` of the class. A call of one may free what `reached` leads to.
static void expose_call_operators(Lowerer *l, const RecordInfo *record, const IrExpr *reached,
                                  GapKind gap, const char *name)
{
    list_each (const CXCursor, method, &record->methods)
        if (record->model == MODEL_NONE &&
            string_equal(spelling_of(l->scratch, *method), "operator()"))
            expose_function(l, function_address(l, callee_of(l->unit, *method)), reached, gap,
                            name);
}

// A closure or function object goes to code that is not followed, and may be called from there.
void expose_callable(Lowerer *l, ExprResult callable, GapKind gap, const char *name)
{
    const RecordInfo *record = record_of(l->unit, callable.type);
    if (!record || !callable.address)
        return;
    if (record->model == MODEL_REFERENCE) {
        expose_callable(l, lvalue_at(l, value_of(l, callable), record->element), gap, name);
        return;
    }
    expose_call_operators(l, record, callable.address, gap, name);
    list_each (const Field, field, &record->fields)
        if (record->model == MODEL_TUPLE)
            expose_callable(l, field_operand(l, callable.address, field), gap, name);
    // The library's instantiations of a generic lambda are never seen, nor what they do.
    if (!is_null(record->generic_body)) {
        cursor_map_insert(&l->unit->escaped_patterns, record->generic_body, l->unit);
        havoc(l, callable.address, gap, MAY_DO_ANYTHING, name);
    } else if (record->model == MODEL_FUNCTION) {
        havoc(l, callable.address, gap, MAY_CALL, name);
    }
}

// Whether an unmodelled container destroys elements that own something.
bool is_owning_container(Unit *unit, const RecordInfo *record)
{
    static const char *const containers[] = {"map",   "set",      "forward_list", "queue",
                                             "stack", "optional", "variant"};
    if (!string_starts_with(record->name, "std::"))
        return false;
    bool is_container = false;
    for (size_t i = 0; i < LENGTH(containers); i++)
        is_container |= string_ends_with(record->name, containers[i]);
    for (int i = 0; is_container && i < clang_Type_getNumTemplateArguments(record->type); i++)
        if (needs_destruction(unit, template_argument(record->type, (unsigned)i)))
            return true;
    return string_equal(record->name, "std::any");
}

// The library may keep a copy of the argument, or move from it, and destroy that at any time.
static bool is_given_away(Lowerer *l, ExprResult argument)
{
    const RecordInfo *record = record_of(l->unit, argument.type);
    if (record && record->model == MODEL_VIEW)
        return needs_destruction(l->unit, record->element);
    return record && record->needs_destruction &&
           (argument.is_fresh || argument.is_movable || record->model == MODEL_SHARED_POINTER ||
            (record->is_plain_data && record->model == MODEL_NONE));
}

// The type of what an operation may change through the operand.
static CXType changed_through(Lowerer *l, ExprResult operand)
{
    const RecordInfo *record = record_of(l->unit, operand.type);
    if (record && record->model == MODEL_ITERATOR)
        return record->element;
    return operand.type.kind == CXType_Pointer ? target_of(operand.type) : operand.type;
}

static void may_destroy(Lowerer *l, ExprResult operand, const char *name)
{
    CXType type = changed_through(l, operand);
    const RecordInfo *record = record_of(l->unit, type);
    if (!record || !record->needs_destruction || clang_isConstQualifiedType(type))
        return;
    const IrExpr *object =
        is_object(l, operand.type) ? address_of(l, operand) : value_of(l, operand);
    if (record->model == MODEL_VECTOR && !needs_destruction(l->unit, record->element))
        may_release_storage(l, (Vector){object, record}, name);
    else
        havoc(l, object, GAP_CONTAINER, MAY_FREE, name);
}

static bool destroys_nothing(const SourceCall *call)
{
    return is_called(call,
                     "begin end rbegin rend front back top at operator[] operator* operator-> "
                     "value get get_if get_deleter find find_if lower_bound upper_bound "
                     "equal_range any_of all_of none_of count count_if min_element max_element "
                     "sort stable_sort reverse rotate shuffle accumulate any_cast "
                     "operator== operator!= operator<< operator< operator++ operator--");
}

static bool only_adds(const SourceCall *call)
{
    return is_called(call, "insert emplace try_emplace push push_back push_front emplace_back "
                           "emplace_front reserve");
}

// An algorithm hands the elements of its range to the closure, which may free what they hold.
static void expose_elements(Lowerer *l, const SourceCall *call, ExprResult callable)
{
    const RecordInfo *record = record_of(l->unit, callable.type);
    ExprResult first = call->arguments.items[0];
    bool is_range = first.type.kind == CXType_Pointer || model_of(l, first.type) == MODEL_ITERATOR;
    if (is_range && record && record->model == MODEL_NONE)
        expose_call_operators(l, record, value_of(l, first), GAP_CONTAINER, call->callee->name);
}

void note_unmodelled_call(Lowerer *l, const SourceCall *call)
{
    const char *name = call->callee->name;
    bool is_standard = string_starts_with(name, "std::") || string_starts_with(name, "thrust::");
    list_each (const ExprResult, argument, &call->arguments) {
        expose_callable(l, *argument, GAP_CONTAINER, name);
        expose_elements(l, call, *argument);
    }
    if (!is_standard || destroys_nothing(call))
        return;
    const RecordInfo *class = record_of(l->unit, call->object.type);
    // To emplace in a std::optional destroys what it held.
    bool keeps_elements = class && class->model == MODEL_OPAQUE && only_adds(call) &&
                          !string_ends_with(class->name, "optional") &&
                          !string_ends_with(class->name, "variant");
    if (call->object.address && !clang_CXXMethod_isConst(call->callee->declaration) &&
        !keeps_elements)
        may_destroy(l, call->object, name);
    for (size_t i = 0; i < call->arguments.count; i++) {
        ExprResult argument = call->arguments.items[i];
        CXType parameter = referent_of(clang_getArgType(call->signature, (unsigned)i));
        // A pointer may become the property of an element that the library constructs from it.
        bool may_be_adopted = class && class->needs_destruction &&
                              argument.type.kind == CXType_Pointer &&
                              is_called(call, "emplace try_emplace emplace_back emplace_front");
        if (may_be_adopted)
            havoc(l, value_of(l, argument), GAP_CONTAINER, MAY_FREE, name);
        else if (is_given_away(l, argument))
            havoc(l, address_of(l, argument), GAP_CONTAINER, MAY_FREE, name);
        else if (!clang_isConstQualifiedType(parameter) && !call->object.address &&
                 !is_called(call, "bind bind_front"))
            may_destroy(l, argument, name);
    }
}

// No call is emitted: only the arguments through which something may change become unknown.
void construct_opaque(Lowerer *l, const IrExpr *address, const RecordInfo *record,
                      ExprResults arguments)
{
    if (address != l->self)
        havoc(l, address, GAP_CONTAINER, MAY_WRITE, record->name);
    list_each (const ExprResult, argument, &arguments) {
        const RecordInfo *given = record_of(l->unit, argument->type);
        expose_callable(l, *argument, GAP_CONTAINER, record->name);
        if (given && is_object(l, argument->type) && given->model != MODEL_OPAQUE &&
            (given->is_closure || argument->is_movable || argument->is_fresh ||
             is_given_away(l, *argument))) {
            havoc(l, address_of(l, *argument), GAP_CONTAINER,
                  is_given_away(l, *argument) ? MAY_WRITE | MAY_FREE | MAY_CALL
                                              : MAY_WRITE | MAY_CALL,
                  record->name);
        } else if (value_type(l, argument->type)->kind == TYPE_POINTER) {
            const IrExpr *pointer = value_of(l, *argument);
            if (pointer->kind == IR_FUNCTION)
                expose_function(l, pointer, NULL, GAP_CONTAINER, record->name);
            else if (pointer->type->kind == TYPE_POINTER && !pointer->type->target->is_const &&
                     pointer->kind != IR_INTEGER && pointer->kind != IR_STRING)
                havoc(l, pointer, GAP_CONTAINER, MAY_WRITE | MAY_CALL, record->name);
        }
    }
}
