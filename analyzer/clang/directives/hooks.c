#include "analyzer/clang/directives/hooks.h"

#include "analyzer/clang/parse/invocation.h"
#include "common/text.h"

typedef struct {
    StatementHooks hooks;
    const Directives *directives;
} DirectiveHooks;

typedef struct {
    Arena *arena;
    LIST(CXCursor) list;
} Children;

// The lowering of one directive.
typedef struct {
    Arena *arena;
    Lowerer *lowerer;
    IrBuilder *builder;
    Location location;
    LIST(IrInstruction) maps; // to undo at the region's end
    size_t device_addresses;
} Region;

static enum CXChildVisitResult add_child(CXCursor child, CXCursor parent, CXClientData data)
{
    (void)parent;
    Children *children = data;
    list_push(children->arena, &children->list, child);
    return CXChildVisit_Continue;
}

static Children children_of(Arena *arena, CXCursor cursor)
{
    Children children = {.arena = arena};
    clang_visitChildren(cursor, add_child, &children);
    return children;
}

// The expression in `(void)(expression)`, before any conversion.
static CXCursor unwrap(Arena *arena, CXCursor cursor)
{
    for (bool is_inside = false; !is_inside;) {
        Children children = children_of(arena, cursor);
        if (children.list.count != 1)
            return clang_getNullCursor();
        is_inside = cursor.kind == CXCursor_ParenExpr;
        cursor = children.list.items[0];
    }
    return cursor;
}

static bool constant_of(CXCursor cursor, long long *value)
{
    CXEvalResult result = clang_Cursor_Evaluate(cursor);
    bool is_integer = result && clang_EvalResult_getKind(result) == CXEval_Int;
    if (is_integer)
        *value = clang_EvalResult_getAsLongLong(result);
    clang_EvalResult_dispose(result);
    return is_integer;
}

// A region's end undoes what its start did, whatever the variables hold by then.
static const IrExpr *held(Region *region, const IrExpr *value)
{
    if (!value || value->kind == IR_INTEGER || value->kind == IR_UNKNOWN ||
        value->kind == IR_ADDRESS)
        return value;
    const IrExpr *address = ir_address(
        region->arena, ir_add_variable(region->builder, "mapped", value->type, STORAGE_TEMPORARY));
    ir_store(region->builder, address, value);
    return ir_load(region->arena, address);
}

static const IrExpr *bytes(Region *region, int64_t size)
{
    return size > 0 ? ir_integer(region->arena, &ir_long_type, size)
                    : ir_unknown(region->arena, &ir_long_type);
}

static const IrExpr *bytes_of(Region *region, const IrExpr *count, const IrType *element)
{
    if (!count || element->size <= 0)
        return bytes(region, 0);
    return ir_binary(region->arena, IR_MULTIPLY, &ir_long_type, count,
                     bytes(region, element->size));
}

typedef struct {
    const IrExpr *lower, *length;
} Bounds;

static const IrExpr *next_bound(Region *region, const char *text, const CXCursor **next)
{
    return text ? lower_value(region->lowerer, *(*next)++) : NULL;
}

// A pointer without a section stands for whatever it points to, as in `present(a)`.
static IrInstruction extent_of(Region *region, const DataOperand *operand, const CXCursor *parts)
{
    const IrType *type = lower_type(region->lowerer, clang_getCursorType(parts[0]));
    IrInstruction map = {.location = region->location, .map = operand->map, .text = operand->base};
    if (!type->target) {
        map.address = lower_address(region->lowerer, parts[0]);
        map.size = bytes(region, type->size);
        return map;
    }
    map.address = lower_value(region->lowerer, parts[0]);
    // An array parameter is a pointer, though libclang gives its type as written.
    bool is_array = type->kind == TYPE_ARRAY && map.address->kind != IR_LOAD;
    map.size = bytes(region, is_array ? type->size : 0);
    const CXCursor *next = parts + 1;
    Bounds bounds[RANK_LIMIT] = {0};
    for (int i = 0; i < operand->rank; i++) {
        bounds[i].lower = next_bound(region, operand->sections[i].lower, &next);
        bounds[i].length = next_bound(region, operand->sections[i].length, &next);
    }
    const IrType *element = type->target;
    if (bounds[0].lower && !string_equal(operand->sections[0].lower, "0")) {
        const IrExpr *offset = bytes_of(region, bounds[0].lower, element);
        map.address =
            arena_new(region->arena, IrExpr, .kind = IR_INDEX, .type = map.address->type,
                      .a = map.address, .b = bounds[0].lower, .c = bytes(region, element->size));
        if (map.size->kind != IR_UNKNOWN)
            map.size = ir_binary(region->arena, IR_SUBTRACT, &ir_long_type, map.size, offset);
    }
    if (bounds[0].length)
        map.size = bytes_of(region, bounds[0].length, element);
    if (operand->rank > 1 && element->kind != TYPE_ARRAY)
        map.value = bytes_of(region, operand->rank == 2 ? bounds[1].length : NULL,
                             element->kind == TYPE_POINTER ? element->target : element);
    return map;
}

static void emit(Region *region, IrInstruction instruction, IrInstructionKind kind)
{
    instruction.kind = kind;
    ir_emit(region->builder, instruction);
}

static void begin_map(Region *region, IrInstruction map)
{
    map.address = held(region, map.address);
    map.size = held(region, map.size);
    map.value = held(region, map.value);
    emit(region, map, IR_MAP);
    list_push(region->arena, &region->maps, map);
}

// The base and bounds; NULL if clang could not make sense of one.
static const CXCursor *parts_of(Region *region, const DataOperand *operand, CXCursor block)
{
    size_t expected = 1;
    for (int i = 0; i < operand->rank; i++)
        expected += (operand->sections[i].lower != NULL) + (operand->sections[i].length != NULL);
    Children parts = children_of(region->arena, block);
    bool is_whole = parts.list.count == expected;
    list_each (CXCursor, part, &parts.list) {
        *part = unwrap(region->arena, *part);
        is_whole &= !clang_Cursor_isNull(*part);
    }
    if (is_whole && operand->rank > 0)
        is_whole =
            lower_type(region->lowerer, clang_getCursorType(parts.list.items[0]))->target != NULL;
    region->builder->function->is_damaged |= !is_whole;
    return is_whole ? parts.list.items : NULL;
}

static void lower_operand(Region *region, Construct construct, const DataOperand *operand,
                          const CXCursor *parts)
{
    IrInstruction map = extent_of(region, operand, parts);
    if (operand->is_use_device) {
        map.map = MAP_PRESENT;
        begin_map(region, map);
    } else if (construct == CONSTRUCT_DATA || construct == CONSTRUCT_COMPUTE) {
        begin_map(region, map);
    } else {
        emit(region, map,
             construct == CONSTRUCT_EXIT     ? IR_UNMAP
             : construct == CONSTRUCT_UPDATE ? IR_UPDATE
                                             : IR_MAP);
    }
}

// Maps come first, wherever they are written: device addresses are those of the mapped copies.
static void lower_operands(Region *region, const Directive *directive, const CXCursor *blocks)
{
    LIST(const IrExpr *) translated = {0};
    for (size_t i = 0; i < directive->operands.count; i++) {
        const DataOperand *operand = &directive->operands.items[i];
        const CXCursor *parts = parts_of(region, operand, blocks[i]);
        if (parts && (!operand->is_use_device || operand->is_surely_present))
            lower_operand(region, directive->construct, operand, parts);
        if (parts && operand->is_use_device)
            list_push(region->arena, &translated, lower_address(region->lowerer, parts[0]));
    }
    list_each (const IrExpr *, address, &translated)
        lower_begin_use_device(region->lowerer, *address);
    region->device_addresses = translated.count;
}

// A condition that may hold is taken to hold where that gives the code what it needs. Data is
// taken away only on the path where the condition does hold.
static void lower_directive(Region *region, const Directive *directive, const CXCursor *blocks,
                            CXCursor body)
{
    IrBuilder *builder = region->builder;
    Children conditions = children_of(region->arena, blocks[0]);
    CXCursor condition = conditions.list.count ? unwrap(region->arena, conditions.list.items[0])
                                               : clang_getNullCursor();
    long long constant = 1;
    bool is_open = !clang_Cursor_isNull(condition) && !constant_of(condition, &constant);
    if (!constant) {
        lower_statement(region->lowerer, body);
    } else if (is_open && directive->construct == CONSTRUCT_EXIT) {
        const IrExpr *value = lower_value(region->lowerer, condition);
        uint32_t taken = ir_add_block(builder), after = ir_add_block(builder);
        ir_branch(builder, value, taken, after);
        builder->block = taken;
        lower_operands(region, directive, blocks + 1);
        ir_jump(builder, after);
        builder->block = after;
    } else {
        lower_operands(region, directive, blocks + 1);
        if (directive->construct == CONSTRUCT_COMPUTE)
            lower_enter_device(region->lowerer);
        lower_statement(region->lowerer, body);
        if (directive->construct == CONSTRUCT_COMPUTE)
            lower_leave_device(region->lowerer);
        lower_end_use_device(region->lowerer, region->device_addresses);
        for (size_t i = region->maps.count; i-- > 0;)
            emit(region, region->maps.items[i], IR_UNMAP);
    }
}

// The directive that the condition `__tidy_directive + N` names, or NULL.
static const Directive *directive_named_by(const Directives *directives, CXCursor condition)
{
    Arena *arena = directives->arena;
    while (condition.kind == CXCursor_UnexposedExpr) {
        Children inner = children_of(arena, condition);
        condition = inner.list.count == 1 ? inner.list.items[0] : clang_getNullCursor();
    }
    Children terms = children_of(arena, condition);
    long long number = -1;
    if (condition.kind != CXCursor_BinaryOperator || terms.list.count != 2 ||
        !string_equal(string_from_clang(arena, clang_getCursorSpelling(terms.list.items[0])),
                      "__tidy_directive"))
        return NULL;
    constant_of(terms.list.items[1], &number);
    return (size_t)number < directives->list.count ? &directives->list.items[number] : NULL;
}

static bool lower_if_directive(StatementHooks *hooks, Lowerer *lowerer, CXCursor statement)
{
    const Directives *directives = ((DirectiveHooks *)hooks)->directives;
    if (statement.kind != CXCursor_IfStmt)
        return false;
    Arena *arena = directives->arena;
    Children parts = children_of(arena, statement);
    const Directive *directive =
        parts.list.count >= 2 ? directive_named_by(directives, parts.list.items[0]) : NULL;
    if (!directive)
        return false;
    Region region = {.arena = arena,
                     .lowerer = lowerer,
                     .builder = lower_builder(lowerer),
                     .location = lower_location(lowerer, parts.list.items[0])};
    Children blocks = children_of(arena, parts.list.items[1]);
    bool is_whole = parts.list.count == 3 && blocks.list.count == directive->operands.count + 1;
    region.builder->function->is_damaged |= !is_whole || directive->is_incomplete;
    if (is_whole)
        lower_directive(&region, directive, blocks.list.items, parts.list.items[2]);
    else if (parts.list.count == 3)
        lower_statement(lowerer, parts.list.items[2]);
    return true;
}

StatementHooks *directive_hooks(const Directives *directives)
{
    if (directives->list.count == 0)
        return NULL;
    return &arena_new(directives->arena, DirectiveHooks, {.before = lower_if_directive}, directives)
                ->hooks;
}
