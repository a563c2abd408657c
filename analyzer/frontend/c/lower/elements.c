// Constructing, copying and destroying the elements of arrays and vectors.
#include "analyzer/frontend/c/lower/objects.h"

enum {
    MAX_FOLLOWED_ELEMENTS = 32, // the engine unrolls no longer loop, and so keeps no more apart
    MAX_NESTED_LOOPS = 2,       // a class may hold a vector of its own kind
};

Elements array_elements(Lowerer *l, const IrExpr *address, CXType array)
{
    return (Elements){cast(l, address, value_type(l, array)), count_of(l, array), target_of(array)};
}

// What is done to each element. `source` is the first of as many, or else the one for all.
typedef struct {
    enum { EACH_CONSTRUCT, EACH_DEFAULT, EACH_DESTROY, EACH_COPY, EACH_COPY_ONE } action;
    const IrExpr *source;
    CopyKind copy;
    bool moves;
} ElementAction;

static void act_on_element(Lowerer *l, Elements elements, const IrExpr *index, ElementAction each)
{
    const IrExpr *element = element_at(l, elements.first, index, elements.type);
    if (each.action == EACH_CONSTRUCT) {
        construct(l, element, elements.type, (ExprResults){0});
    } else if (each.action == EACH_DEFAULT) {
        construct_default(l, element, elements.type);
    } else if (each.action == EACH_DESTROY) {
        destroy(l, element, elements.type);
    } else {
        ExprResult source =
            lvalue_at(l,
                      each.action == EACH_COPY ? element_at(l, each.source, index, elements.type)
                                               : each.source,
                      elements.type);
        source.is_movable = each.moves;
        copy_object(l, element, elements.type, source, each.copy);
    }
}

static void skip_elements(Lowerer *l, Elements elements, ElementAction each)
{
    if (each.action == EACH_DESTROY || (each.action == EACH_COPY && each.copy == COPY_ASSIGNS))
        skip_destruction(l, elements.first, elements.type);
    if (each.action != EACH_DESTROY)
        havoc_contents(l, elements.first, GAP_CONTAINER);
    // A copy may share what the original owns, or take it.
    if (each.source)
        havoc_contents(l, each.source, GAP_CONTAINER);
}

static void for_each_element(Lowerer *l, Elements elements, ElementAction each)
{
    if (l->element_loops >= MAX_NESTED_LOOPS) {
        skip_elements(l, elements, each);
        return;
    }
    l->element_loops++;
    elements.first = snapshot(l, elements.first);
    each.source = each.source ? snapshot(l, each.source) : NULL;
    // Copies are made in any number, since to skip them would also make the originals unknown.
    const IrExpr *is_few = arithmetic(l, IR_LESS_EQUAL, &truth_type, elements.count,
                                      long_constant(l, MAX_FOLLOWED_ELEMENTS));
    uint32_t otherwise = begin_if(l, each.source ? long_constant(l, 1)
                                                 : arithmetic(l, IR_MULTIPLY, &ir_int_type,
                                                              is_known(l, elements.count), is_few));
    CountedLoop loop = begin_counting(l, elements.count);
    size_t mark = l->cleanups.count;
    const IrExpr *last =
        arithmetic(l, IR_SUBTRACT, &ir_long_type, elements.count, long_constant(l, 1));
    act_on_element(l, elements,
                   each.action == EACH_DESTROY
                       ? arithmetic(l, IR_SUBTRACT, &ir_long_type, last, loop.index)
                       : loop.index,
                   each);
    finish_cleanups(l, mark);
    end_counting(l, loop);
    uint32_t after = begin_else(l, otherwise);
    skip_elements(l, elements, each);
    end_if(l, after);
    l->element_loops--;
}

// Elements that own something are zeroed first, as for `T()`. Others get only what their class
// gives them, since `T x[4]` leaves the rest without a value.
void construct_elements(Lowerer *l, Elements elements)
{
    if (needs_destruction(l->unit, elements.type)) {
        for_each_element(l, elements, (ElementAction){.action = EACH_CONSTRUCT});
        return;
    }
    havoc_contents(l, elements.first, GAP_VALUE);
    if (is_object(l, elements.type) && !clang_isPODType(elements.type))
        for_each_element(l, elements, (ElementAction){.action = EACH_DEFAULT});
}

void destroy_elements(Lowerer *l, Elements elements)
{
    if (needs_destruction(l->unit, elements.type))
        for_each_element(l, elements, (ElementAction){.action = EACH_DESTROY});
}

void move_elements(Lowerer *l, const IrExpr *to, CXType type, Elements from)
{
    if (!is_same_type(lower_type(l, type), lower_type(l, from.type)) ||
        (is_object(l, type) && !is_same_class(type, from.type))) {
        havoc_contents(l, to, GAP_VALUE);
        return;
    }
    const IrExpr *bytes = arithmetic(l, IR_MULTIPLY, &ir_long_type, from.count, size_of(l, type));
    ir_emit(&l->builder,
            (IrInstruction){.kind = IR_COPY, .address = to, .value = from.first, .size = bytes});
}

void copy_elements(Lowerer *l, const IrExpr *to, CXType type, Elements from, CopyKind kind)
{
    if (is_plain_data(l->unit, type) || !is_same_class(type, from.type))
        move_elements(l, to, type, from);
    else
        for_each_element(l, (Elements){to, from.count, type},
                         (ElementAction){EACH_COPY, from.first, kind, false});
}

void copy_array(Lowerer *l, const IrExpr *address, CXType array, ExprResult source, CopyKind kind)
{
    for_each_element(l, array_elements(l, address, array),
                     (ElementAction){EACH_COPY,
                                     array_elements(l, address_of(l, source), array).first, kind,
                                     source.is_movable});
}

void fill_with_copies(Lowerer *l, Elements elements, ExprResult original)
{
    for_each_element(
        l, elements,
        (ElementAction){EACH_COPY_ONE, address_of(l, original), COPY_CONSTRUCTS, false});
}
