// Lambdas. A closure is a record with a field for each variable that it captures: a copy, or a
// pointer. Its body is a function that takes the closure as `this`.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/std.h"

static const char enclosing_this[] = "this";

const IrExpr *capture_field(Lowerer *l, const IrExpr *closure, const Capture *capture)
{
    return ir_field(l->arena, closure, capture->field,
                    capture->is_by_reference ? ir_pointer_to(l->arena, capture->type)
                                             : capture->type);
}

// clang's fields have no names, but each is located where its variable is first mentioned.
static bool is_copied(const RecordInfo *closure, CursorList mentions, CXCursor variable)
{
    list_each (const CXCursor, mention, &mentions) {
        if (!clang_equalCursors(clang_getCursorReferenced(*mention), variable))
            continue;
        list_each (const Field, field, &closure->fields)
            if (clang_equalLocations(clang_getCursorLocation(field->cursor),
                                     clang_getCursorLocation(*mention)))
                return !is_reference(field->type);
    }
    return false;
}

static bool is_captured(const RecordInfo *closure, CXCursor variable)
{
    list_each (const Capture, capture, &closure->captures)
        if (clang_equalCursors(capture->variable, variable))
            return true;
    return false;
}

// The field has the variable's name, and a number too if a pack has given that name to several.
static Capture add_capture(Lowerer *l, RecordInfo *closure, Capture capture)
{
    const char *name = capture.field = spelling_of(l->arena, capture.variable);
    list_each (const Capture, other, &closure->captures)
        if (string_equal(other->field, name))
            capture.field = string_format(l->arena, "%s#%zu", name, closure->captures.count);
    list_push(l->unit->scratch, &closure->captures, capture);
    return capture;
}

// As in `[n = rows * 2]`.
static void capture_initialised(Lowerer *l, RecordInfo *closure, const IrExpr *object,
                                CXCursor variable)
{
    CXType type = type_of(variable);
    Capture capture = add_capture(l, closure,
                                  (Capture){variable, lower_type(l, referent_of(type)),
                                            .is_by_reference = is_reference(type)});
    initialise(l, capture_field(l, object, &capture), type,
               clang_Cursor_getVarDeclInitializer(variable));
}

static void capture_variable(Lowerer *l, RecordInfo *closure, const IrExpr *object,
                             CXCursor variable, bool is_copy)
{
    const IrExpr *address = bound_address(l, variable);
    Capture capture = add_capture(
        l, closure, (Capture){variable, address->type->target, .is_by_reference = !is_copy});
    const IrExpr *field = capture_field(l, object, &capture);
    CXType type = referent_of(type_of(variable));
    if (is_copy && (is_object(l, type) || (is_array(type) && !is_plain_data(l->unit, type))))
        copy_object(l, field, type, (ExprResult){.address = address, .type = type},
                    COPY_CONSTRUCTS);
    else
        store(l, field, is_copy ? load(l, address) : address);
}

static void capture_all(Lowerer *l, RecordInfo *closure, const IrExpr *object, CXCursor expression)
{
    CursorList parts = descendants_of(l->scratch, expression), mentions = {0};
    list_each (const CXCursor, part, &parts)
        if (part->kind == CXCursor_DeclRefExpr || part->kind == CXCursor_VariableRef)
            list_push(l->scratch, &mentions, *part);

    closure->captures.count = 0;
    CursorList children = children_of(l->scratch, expression);
    list_each (const CXCursor, child, &children) {
        CXCursor variable = clang_getCursorReferenced(*child);
        if (child->kind == CXCursor_VariableRef &&
            clang_equalLocations(clang_getCursorLocation(*child),
                                 clang_getCursorLocation(variable)))
            capture_initialised(l, closure, object, variable);
    }
    list_each (const CXCursor, mention, &mentions) {
        CXCursor variable = clang_getCursorReferenced(*mention);
        if (bound_address(l, variable) && !is_captured(closure, variable) &&
            clang_Cursor_hasVarDeclGlobalStorage(variable) <= 0)
            capture_variable(l, closure, object, variable, is_copied(closure, mentions, variable));
    }
    const IrExpr *self = l->self;
    // A lambda may use `this` without naming it, but the closure then has a field of its type.
    list_each (const Field, field, &closure->fields) {
        CXType target = field->type.kind == CXType_Pointer ? target_of(field->type) : field->type;
        if (!l->self || !l->owner || !is_same_class(target, l->owner->type))
            continue;
        closure->enclosing = l->owner;
        if (field->type.kind == CXType_Record && string_equal(field->name, enclosing_this)) {
            // `[*this]`. The copy is never destroyed, so it may as well share what the object owns.
            self = allocate(l, size_of(l, target), target, SPACE_HOST, NULL);
            store(l, self, load(l, l->self));
        }
    }
    if (closure->enclosing && self)
        store(l, ir_field(l->arena, object, enclosing_this, self->type), self);
}

CXCursor call_operator(Lowerer *l, const RecordInfo *record, size_t arity)
{
    CursorList candidates = {0};
    list_each (const CXCursor, method, &record->methods)
        if (string_equal(spelling_of(l->scratch, *method), "operator()") &&
            (arity == SIZE_MAX || clang_Cursor_getNumArguments(*method) == (int)arity))
            list_push(l->scratch, &candidates, *method);
    return candidates.count == 1 ? candidates.items[0] : clang_getNullCursor();
}

ExprResult lower_lambda(Lowerer *l, CXCursor expression, ExprContext context)
{
    CXType type = type_of(expression);
    RecordInfo *closure = record_of(l->unit, type);
    if (!closure)
        return unknown_operand(l, type);
    const IrExpr *object = storage_for(l, type, context);
    closure->is_on_device = l->device_depth > 0;
    if (closure->fields.count)
        capture_all(l, closure, object, expression);
    CXCursor body = call_operator(l, closure, SIZE_MAX);
    if (!is_null(body))
        queue_function(l->unit, callee_of(l->unit, body));
    // The body of a generic lambda is a template, which only its parameters lead to.
    CXCursor generic =
        clang_getCursorSemanticParent(child_of_kind(l->scratch, expression, CXCursor_ParmDecl));
    if (is_null(body) && is_function(generic)) {
        closure->generic_body = generic;
        list_push(l->unit->scratch, &l->unit->patterns, generic);
    }
    return fresh_object(l, object, type, context);
}

void bind_captures(Lowerer *l, const RecordInfo *closure, const IrExpr *object)
{
    list_each (const Capture, capture, &closure->captures) {
        const IrExpr *field = capture_field(l, object, capture);
        bind_name(l, capture->variable, capture->is_by_reference ? load(l, field) : field);
    }
    l->owner = closure->enclosing;
    l->self = NULL;
    if (l->owner)
        l->self = load(l, ir_field(l->arena, object, enclosing_this,
                                   ir_pointer_to(l->arena, lower_type(l, l->owner->type))));
}

// Calls a function, a pointer to one, or an object with an operator(), as the library would.
ExprResult invoke(Lowerer *l, ExprResult callable, ExprResults arguments)
{
    const RecordInfo *record = record_of(l->unit, callable.type);
    if (record && record->model == MODEL_FUNCTION)
        return call_held_function(l, address_of(l, callable), record, arguments,
                                  clang_getNullCursor());
    CXCursor body = record ? call_operator(l, record, arguments.count) : clang_getNullCursor();
    SourceCall call = {.name_cursor = clang_getNullCursor(), .arguments = arguments};
    if (!is_null(body)) {
        call = call_to(l, body, address_of(l, callable), arguments);
    } else if (record) {
        expose_callable(l, callable, GAP_POINTER_CALL, NULL);
        call.pointer = ir_unknown(l->arena, &ir_address_type);
        call.object = (ExprResult){.address = address_of(l, callable)};
    } else {
        call.pointer = value_of(l, callable);
        call.signature = is_function_type(callable.type) ? callable.type : target_of(callable.type);
        call.result_type = clang_getCanonicalType(clang_getResultType(call.signature));
        // A pointer to a method takes its object first, or a pointer to that.
        if (callable.type.kind == CXType_MemberPointer && arguments.count) {
            ExprResult object = arguments.items[0];
            bool is_held = is_owner(record_of(l->unit, object.type));
            call.object.address = is_held                     ? held_pointer(l, object)
                                  : is_object(l, object.type) ? address_of(l, object)
                                                              : value_of(l, object);
            call.arguments = operands_from(arguments, 1);
        }
    }
    return emit_call(l, &call);
}
