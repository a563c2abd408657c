// Assignment, pointer assignment, allocation and deallocation.
#include "analyzer/frontend/fortran/lower/lowering.h"

static void set_bounds(Lowering *lowering, const ExprValue *target,
                       const DimensionBounds *dimensions)
{
    for (int i = 0; i < target->rank; i++) {
        ir_store(&lowering->ir, target->descriptor->lower[i],
                 dimensions ? dimensions[i].lower : unknown_number(lowering));
        ir_store(&lowering->ir, target->descriptor->extent[i],
                 dimensions ? dimensions[i].extent : unknown_number(lowering));
    }
    ir_store(&lowering->ir, target->descriptor->is_set, number(lowering, 1));
}

// Saves the bounds in temporaries, since new ones may be written in terms of the old: `p => p(2:)`.
static const DimensionBounds *snapshot_bounds(Lowering *lowering, const DimensionBounds *dimensions,
                                              int rank)
{
    if (!dimensions)
        return NULL;
    DimensionBounds *copy = arena_array(lowering->scratch, DimensionBounds, (size_t)rank);
    for (int i = 0; i < rank; i++) {
        copy[i].lower = ir_snapshot(&lowering->ir, dimensions[i].lower);
        copy[i].extent = ir_snapshot(&lowering->ir, dimensions[i].extent);
    }
    return copy;
}

void set_descriptor(Lowering *lowering, const ExprValue *target, const IrExpr *data,
                    const DimensionBounds *dimensions)
{
    dimensions = snapshot_bounds(lowering, dimensions, target->rank);
    ir_store(&lowering->ir, target->descriptor->data, data);
    set_bounds(lowering, target, dimensions);
}

static void allocate(Lowering *lowering, const ExprValue *target, const DimensionBounds *dimensions)
{
    set_bounds(lowering, target, dimensions);
    const Expr *expr = target->expr;
    ir_emit(&lowering->ir,
            (IrInstruction){.kind = IR_ALLOCATE,
                            .location = location_of(lowering, expr->first, expr->last),
                            .address = target->descriptor->data,
                            .size = byte_size(lowering, target),
                            .type = ir_type_of(lowering, target->type),
                            .space = allocation_space(lowering, target->symbol),
                            .text = text_of(lowering, expr)});
    if (target->type.base == BASE_DERIVED)
        havoc_contents(lowering, target);
    IrInstruction map = {.kind = IR_MAP, .map = MAP_RESIDENT, .flags = MAP_STRUCTURED};
    if (symbol_has(target->symbol, ATTRIBUTE_MAPPED) && describe_map(lowering, target, &map))
        ir_emit(&lowering->ir, map);
}

// Assignment allocates an array that is not allocated, or that has another shape. A copy between
// the host and the device is assumed to be between equal shapes, so it reallocates nothing.
static void allocate_on_assignment(Lowering *lowering, const ExprValue *target,
                                   const ExprValue *source)
{
    IrBuilder *ir = &lowering->ir;
    bool is_local =
        target->symbol->scope == lowering->scope && !symbol_has(target->symbol, ATTRIBUTE_DUMMY);
    if (source->rank != target->rank || !source->dimensions) {
        havoc_descriptor(lowering, target);
        return;
    }
    if (!program_array_usage(lowering->program, target->symbol->name)->is_allocated && is_local) {
        allocate(lowering, target, snapshot_bounds(lowering, source->dimensions, target->rank));
        return;
    }
    uint32_t fresh = ir_add_block(ir), kept = ir_add_block(ir), after = ir_add_block(ir);
    uint32_t reshaped = ir_add_block(ir);
    ir_branch(ir, ir_load(lowering->arena, target->descriptor->is_set), kept, fresh);
    ir->block = fresh;
    if (is_local)
        allocate(lowering, target, source->dimensions);
    else
        havoc_descriptor(lowering, target);
    ir_jump(ir, after);
    ir->block = kept;
    for (int i = 0; i < target->rank; i++)
        jump_unless(lowering,
                    comparison(lowering, IR_EQUAL, target->dimensions[i].extent,
                               source->dimensions[i].extent),
                    reshaped);
    if (target->space != SPACE_DEVICE && source->space != SPACE_DEVICE) {
        ir_jump(ir, after);
        ir->block = reshaped;
        havoc_descriptor(lowering, target);
    }
    continue_at(lowering, after);
}

static bool is_contiguous(const ExprValue *value)
{
    return value->rank > 0 && value->address && !value->is_scattered;
}

static void assign_array(Lowering *lowering, const ExprValue *target, const ExprValue *source)
{
    enum { MOST_ELEMENTS = 32 };
    // A name of unknown rank is most often a scalar from an unseen module, which keeps the shape.
    bool is_array = source->rank > 0 || (source->rank && source->expr->kind == EXPR_APPLY);
    if (is_array && symbol_has(target->symbol, ATTRIBUTE_ALLOCATABLE) && target->descriptor)
        allocate_on_assignment(lowering, target, source);
    bool is_copy = is_contiguous(source) && target->type.base != BASE_DERIVED &&
                   target->type.base == source->type.base && target->type.kind == source->type.kind;
    // Any other array of reals is assigned as a copy from an unknown place. Unlike a gap, that
    // leaves the array's mapping and device copy alone.
    if (is_contiguous(target) &&
        (is_copy || ir_type_of(lowering, target->type)->kind == TYPE_REAL)) {
        const IrExpr *from =
            is_copy ? source->address : ir_unknown(lowering->arena, &ir_unknown_type);
        ir_emit(&lowering->ir, (IrInstruction){.kind = IR_COPY,
                                               .address = target->address,
                                               .value = from,
                                               .size = byte_size(lowering, target)});
        return;
    }
    IrExprList elements = {0};
    if (is_contiguous(target) && source->elements.count <= MOST_ELEMENTS &&
        target->type.base == source->type.base)
        list_each (const IrExpr *const, element, &source->elements)
            list_push(lowering->scratch, &elements, ir_snapshot(&lowering->ir, *element));
    havoc_contents(lowering, target);
    for (size_t i = 0; i < elements.count && target->type.base != BASE_DERIVED; i++)
        ir_store(&lowering->ir,
                 ir_element(lowering->arena, target->address, number(lowering, (int64_t)i)),
                 elements.items[i]);
}

// After a record is copied, what its pointers lead to may be changed through the copy, which is not
// followed.
static void share_targets(Lowering *lowering, const ExprValue *record)
{
    if (record->rank || !record->address || !record->type.record)
        return;
    list_each (FortranSymbol *const, member,
               &scope_declarations(lowering->program, record->type.record)->in_order) {
        if ((*member)->kind != SYMBOL_VARIABLE || !symbol_has(*member, ATTRIBUTE_POINTER))
            continue;
        ExprValue component = component_value(lowering, record, *member);
        havoc_storage(lowering, &component);
    }
}

static void assign(Lowering *lowering, const ExprValue *target, const ExprValue *source)
{
    finalise(lowering, target);
    if (is_masked(lowering)) {
        havoc_storage(lowering, target);
    } else if (target->rank > 0) {
        assign_array(lowering, target, source);
    } else if (target->rank == 0 && symbol_has(target->symbol, ATTRIBUTE_ALLOCATABLE) &&
               target->descriptor) {
        havoc_descriptor(lowering, target); // it may be allocated by this assignment
    } else if (target->address && source->rank <= 0 && target->type.base != BASE_DERIVED &&
               (target->type.base != BASE_UNKNOWN || source->type.base == BASE_INTEGER)) {
        ir_store(&lowering->ir, target->address, converted(lowering, source, target->type));
    } else {
        share_targets(lowering, source);
        havoc_contents(lowering, target);
    }
}

// The bounds in `allocate(a(1:m, n))` or `p(0:) => a`. Where only a lower bound is given, the
// extent is that of `shape`.
static const DimensionBounds *lower_bounds(Lowering *lowering, const ExprList *items,
                                           const ExprValue *shape)
{
    DimensionBounds *dimensions = arena_array(lowering->scratch, DimensionBounds, items->count);
    for (size_t i = 0; i < items->count; i++) {
        const Expr *item = items->items[i];
        const Expr *lower = item->kind == EXPR_RANGE ? item->a : NULL;
        const Expr *upper = item->kind == EXPR_RANGE ? item->b : item;
        dimensions[i].lower = lower ? lower_integer(lowering, lower) : number(lowering, 1);
        if (upper)
            dimensions[i].extent =
                extent_between(lowering, dimensions[i].lower, lower_integer(lowering, upper));
        else if (shape && shape->dimensions && (int)i < shape->rank)
            dimensions[i].extent = shape->dimensions[i].extent;
        else
            dimensions[i].extent = unknown_number(lowering);
    }
    return dimensions;
}

void disassociate(Lowering *lowering, const ExprValue *pointer)
{
    if (!pointer->descriptor) {
        havoc_storage(lowering, pointer);
        return;
    }
    ir_store(&lowering->ir, pointer->descriptor->data, &ir_null);
    ir_store(&lowering->ir, pointer->descriptor->is_set, number(lowering, 0));
}

static void point(Lowering *lowering, const Expr *left, const ExprValue *source)
{
    bool has_bounds = left->kind == EXPR_APPLY;
    ExprValue pointer = lower_expr(lowering, has_bounds ? left->a : left);
    bool fits = has_bounds ? (int)left->items.count == pointer.rank : source->rank == pointer.rank;
    if (source->ir && source->ir->kind == IR_INTEGER) {
        disassociate(lowering, &pointer);
    } else if (!pointer.descriptor || !fits || !source->address || source->is_scattered ||
               source->rank == UNKNOWN_RANK) {
        // The target may now be changed through a pointer that is not followed.
        havoc_storage(lowering, source);
        pointer.storage = pointer.descriptor ? NULL : pointer.storage;
        havoc_descriptor(lowering, &pointer);
    } else {
        set_descriptor(lowering, &pointer, source->address,
                       has_bounds ? lower_bounds(lowering, &left->items, source)
                                  : source->dimensions);
    }
}

static bool defines_statement_function(Lowering *lowering, const Expr *left)
{
    if (left->kind != EXPR_APPLY || left->a->kind != EXPR_NAME ||
        alias_named(lowering, left->a->text))
        return false;
    const FortranSymbol *symbol = scope_lookup(lowering->program, lowering->scope, left->a->text);
    return !symbol || (!symbol->bounds.count && symbol->spec.base != BASE_CHARACTER);
}

bool lower_assignment(Lowering *lowering, StatementParser *parser)
{
    const Expr *left = parse_primary(parser);
    bool is_pointer = parser_accept(parser, "=>");
    if (!is_pointer)
        parser_expect(parser, "=");
    const Expr *right = parse_expression(parser);
    if (!parser_is_done(parser))
        return false;
    ExprValue source = lower_expr(lowering, right);
    if (is_pointer) {
        point(lowering, left, &source);
    } else if (!defines_statement_function(lowering, left)) {
        ExprValue target = lower_expr(lowering, left);
        assign(lowering, &target, &source);
    }
    return true;
}

static void lower_allocate(Lowering *lowering, const Expr *item, const ExprValue *mold,
                           bool is_filled)
{
    bool has_bounds = item->kind == EXPR_APPLY;
    ExprValue target = lower_expr(lowering, has_bounds ? item->a : item);
    if (!target.descriptor || (has_bounds && (int)item->items.count != target.rank)) {
        havoc_descriptor(lowering, &target);
        return;
    }
    allocate(lowering, &target,
             has_bounds                  ? lower_bounds(lowering, &item->items, NULL)
             : mold->rank == target.rank ? mold->dimensions
                                         : NULL);
    if (is_filled)
        havoc_contents(lowering, &target);
}

static void lower_deallocate(Lowering *lowering, const ExprValue *target)
{
    finalise(lowering, target);
    if (!target->descriptor) {
        havoc_storage(lowering, target);
        return;
    }
    ir_emit(&lowering->ir, (IrInstruction){.kind = IR_RELEASE, .address = target->storage});
    ir_store(&lowering->ir, target->descriptor->is_set, number(lowering, 0));
}

void reset_outputs(Lowering *lowering)
{
    list_each (FortranSymbol *const, dummy, &lowering->job.procedure->declared->dummies) {
        if (!symbol_has(*dummy, ATTRIBUTE_INTENT_OUT) || symbol_has(*dummy, ATTRIBUTE_POINTER))
            continue;
        ExprValue value = variable_value(lowering, *dummy);
        if (value.descriptor) {
            uint32_t after = ir_add_block(&lowering->ir);
            jump_unless(lowering, value.descriptor->data, after); // an absent optional one
            jump_unless(lowering, ir_load(lowering->arena, value.descriptor->is_set), after);
            lower_deallocate(lowering, &value);
            continue_at(lowering, after);
        } else if (value.type.base == BASE_DERIVED) {
            finalise(lowering, &value);
            havoc_contents(lowering, &value);
        }
    }
}

// allocate, deallocate or nullify ([type ::] item, ..., keyword = value, ...)
bool lower_allocation(Lowering *lowering, StatementParser *parser)
{
    const FortranToken *verb = parser->at++;
    parser_expect(parser, "(");
    for (const FortranToken *at = parser->at; at->kind != TOKEN_END; at = token_after(at))
        if (token_is(at, "::"))
            parser->at = at + 1;
    ExprList items = parse_items(parser, ")");
    parser_expect(parser, ")");
    if (!parser_is_done(parser))
        return false;

    ExprValue mold = unknown_value();
    list_each (const Expr *const, item, &items)
        if ((*item)->keyword && word_is_among((*item)->keyword, "source mold"))
            mold = lower_expr(lowering, *item);
    list_each (const Expr *const, item, &items) {
        const char *keyword = (*item)->keyword;
        if (!keyword && token_is(verb, "allocate")) {
            lower_allocate(lowering, *item, &mold,
                           mold.expr && string_equal(mold.expr->keyword, "source"));
            continue;
        }
        if (keyword && word_is_among(keyword, "source mold"))
            continue;
        ExprValue value = lower_expr(lowering, *item);
        if (string_equal(keyword, "stat") && value.address)
            ir_store(&lowering->ir, value.address, number(lowering, 0));
        else if (keyword && !string_equal(keyword, "stream"))
            havoc_contents(lowering, &value);
        else if (!keyword && token_is(verb, "nullify"))
            disassociate(lowering, &value);
        else if (!keyword)
            lower_deallocate(lowering, &value);
    }
    return true;
}
