// `new` and `delete`.
#include "analyzer/frontend/c/lower/expression.h"
#include "analyzer/frontend/c/lower/objects.h"
#include "analyzer/frontend/c/lower/recovery.h"

#include <string.h>

enum { MAX_NESTED_DELETIONS = 2 }; // a class may own objects of its own kind

// libclang gives the operands of `new` without their roles, so the form is read from the text.
typedef struct {
    bool has_placement, is_array, has_initialiser;
} NewForm;

static NewForm read_form(Lowerer *l, CXCursor expression)
{
    const char *text = spelled_text(l, expression);
    while (*text == ':')
        text = next_token(text);
    text = next_token(text);
    NewForm form = {.has_placement = *text == '(' && word_length(next_group(text))};
    if (*text == '(')
        text = next_group(text);
    while (word_length(text) || *text == '*' || (text[0] == ':' && text[1] == ':'))
        text = after_angles(next_token(text + (*text == ':')));
    for (; *text == '['; text = next_group(text))
        form.is_array = true;
    form.has_initialiser = *text == '(' || *text == '{';
    return form;
}

static bool is_empty_initialiser(Lowerer *l, CXCursor initialiser)
{
    return clang_getCursorReferenced(initialiser).kind != CXCursor_Constructor &&
           (initialiser.kind == CXCursor_UnexposedExpr ||
            initialiser.kind == CXCursor_InitListExpr) &&
           !operands_of(l->scratch, initialiser).count;
}

static void initialise_elements(Lowerer *l, Elements elements, CXCursor initialiser)
{
    const IrExpr *first = elements.first;
    CXType element = elements.type;
    if (initialiser.kind == CXCursor_CallExpr || !clang_isPODType(element)) {
        if (initialiser.kind != CXCursor_CallExpr && operands_of(l->scratch, initialiser).count) {
            lower_not_understood(l, initialiser);
            havoc_contents(l, first, GAP_VALUE);
        } else if (!clang_isPODType(element)) {
            construct_elements(l, elements);
        } else if (*spelled_text(l, initialiser)) {
            havoc_contents(l, first, GAP_VALUE);
        }
        return;
    }
    zero(l, first);
    CursorList items = operands_of(l->scratch, initialiser);
    for (size_t i = 0; i < items.count; i++)
        initialise(l, element_at(l, first, long_constant(l, (int64_t)i), element), element,
                   items.items[i]);
}

// A class's own `operator new` or the like, with the fewest parameters; or null.
static CXCursor own_operator(Lowerer *l, CXType type, const char *name)
{
    const RecordInfo *record = record_of(l->unit, type);
    CXCursor found = clang_getNullCursor();
    if (!record)
        return found;
    list_each (const CXCursor, method, &record->methods)
        if (string_equal(spelling_of(l->scratch, *method), name) &&
            (is_null(found) ||
             clang_Cursor_getNumArguments(*method) < clang_Cursor_getNumArguments(found)))
            found = *method;
    list_each (const CXType, base, &record->bases)
        if (is_null(found))
            found = own_operator(l, *base, name);
    return found;
}

// Any further arguments are unknown.
static void call_own_operator(Lowerer *l, CXCursor function, const IrExpr *argument)
{
    SourceCall call = call_to(l, function, NULL, one_operand(l, value_operand(argument, NO_TYPE)));
    call.context = (ExprContext){.is_discarded = true, .is_cast_to_void = true};
    emit_call(l, &call);
}

static void deallocate(Lowerer *l, const IrExpr *pointer, CXCursor own)
{
    if (is_null(own)) {
        release(l, pointer);
        return;
    }
    uint32_t after = begin_if(l, truth_of(l, pointer));
    call_own_operator(l, own, pointer);
    end_if(l, after);
}

ExprResult lower_new(Lowerer *l, CXCursor expression, ExprContext context)
{
    CXType type = type_of(expression), element = target_of(type);
    CursorList operands = operands_of(l->scratch, expression);
    NewForm form = read_form(l, expression);
    CXCursor initialiser = clang_getNullCursor();
    if (operands.count &&
        (form.has_initialiser ||
         is_same_class(innermost_element(type_of(last_of(operands))), innermost_element(element))))
        initialiser = operands.items[--operands.count];

    const IrExpr *count = long_constant(l, 1);
    if (form.is_array && operands.count > form.has_placement)
        count = cast(l, lower_value(l, last_of(operands)), &ir_long_type);
    else if (form.is_array || operands.count > form.has_placement)
        count = ir_unknown(l->arena, &ir_long_type);
    const IrExpr *bytes = arithmetic(l, IR_MULTIPLY, &ir_long_type, count, size_of(l, element));

    CXType placement = form.has_placement && operands.count ? type_of(operands.items[0]) : NO_TYPE;
    const RecordInfo *tag = record_of(l->unit, placement);
    // An operator of the class's own is run for its side effects. The object may then live
    // anywhere, as in managed memory.
    CXCursor own = own_operator(l, element, form.is_array ? "operator new[]" : "operator new");
    if (!is_null(own) && placement.kind != CXType_Pointer)
        call_own_operator(l, own, bytes);
    bool is_ordinary = is_null(own) && l->device_depth == 0 &&
                       (!form.has_placement || (tag && string_starts_with(tag->name, "std::")));
    const IrExpr *pointer =
        placement.kind == CXType_Pointer
            ? snapshot(l, cast(l, lower_value(l, operands.items[0]), lower_type(l, type)))
            : allocate(l, bytes, element, is_ordinary ? SPACE_HOST : SPACE_UNKNOWN, context.name);

    if (is_null(initialiser))
        return value_operand(pointer, type);
    if (form.is_array) {
        initialise_elements(l, (Elements){pointer, count, element}, initialiser);
        note_array_length(l, (Elements){pointer, count, element});
    } else if (is_empty_initialiser(l, initialiser)) {
        construct(l, pointer, element, (ExprResults){0});
    } else {
        initialise(l, pointer, element, initialiser);
    }
    return value_operand(pointer, type);
}

void delete_object(Lowerer *l, const IrExpr *pointer, CXType type)
{
    const RecordInfo *record = record_of(l->unit, type);
    CXCursor destructor =
        record && record->model == MODEL_NONE ? virtual_destructor(record) : clang_getNullCursor();
    pointer = snapshot(l, pointer);
    if (record && (record->needs_destruction || !is_null(destructor))) {
        uint32_t after = begin_if(l, truth_of(l, pointer));
        l->deletions++;
        if (!is_null(destructor)) {
            SourceCall call = call_to(l, destructor, pointer, (ExprResults){0});
            call.is_virtual = true;
            emit_call(l, &call);
        } else if (l->deletions <= MAX_NESTED_DELETIONS) {
            destroy(l, pointer, type);
        } else {
            skip_destruction(l, pointer, type);
        }
        l->deletions--;
        end_if(l, after);
    } else if (record && clang_Type_getSizeOf(type) < 0) { // its definition is not in this unit
        havoc(l, pointer, GAP_DESTRUCTOR, MAY_FREE, record->name);
    }
    deallocate(l, pointer, own_operator(l, type, "operator delete"));
}

// As compilers do, the length is kept before the first element.
static const IrExpr *length_field(Lowerer *l, const IrExpr *first, CXType element)
{
    return ir_field(l->arena, element_at(l, first, long_constant(l, -1), element), "new[] length",
                    &ir_long_type);
}

void note_array_length(Lowerer *l, Elements elements)
{
    if (needs_destruction(l->unit, elements.type))
        store(l, length_field(l, elements.first, elements.type), elements.count);
}

void delete_array(Lowerer *l, const IrExpr *pointer, CXType element)
{
    pointer = snapshot(l, pointer);
    if (needs_destruction(l->unit, element))
        destroy_elements(l,
                         (Elements){pointer, load(l, length_field(l, pointer, element)), element});
    deallocate(l, pointer, own_operator(l, element, "operator delete[]"));
}

void lower_delete(Lowerer *l, CXCursor expression)
{
    CXCursor operand = last_of(operands_of(l->scratch, expression));
    const char *text = spelled_text(l, expression);
    text += strspn(text, ":");
    const IrExpr *pointer = lower_value(l, operand);
    if (*next_token(text) == '[')
        delete_array(l, pointer, target_of(type_of(operand)));
    else
        delete_object(l, pointer, target_of(type_of(operand)));
}
