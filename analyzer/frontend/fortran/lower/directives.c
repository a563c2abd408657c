// OpenACC, OpenMP offload and CUF kernel directives: what they map, and what runs on the device.
#include "analyzer/frontend/fortran/lower/lowering.h"

typedef struct {
    ClauseMeaning meaning;
    ExprList items;
} Clause;

typedef struct {
    StatementKind family;
    const char *name; // its last word, as "data" or "parallel"; NULL if it has no bearing on data
    bool is_end, has_loop;
    OffloadDirective meaning;
    LIST(Clause) clauses;
} FortranDirective;

// clause: name ["(" [modifiers ":"] items ")"]
static void parse_clause(Lowering *lowering, StatementParser *parser, FortranDirective *directive)
{
    const char *name = string_copy(lowering->arena, parser->at++->text);
    bool has_arguments = token_is(parser->at, "(");
    directive->has_loop |= word_is_among(name, "loop do distribute simd");
    StringList modifiers = {0};
    Clause clause = {0};
    if (has_arguments) {
        const FortranToken *after = token_after(parser->at++), *colon = parser->at;
        while (colon < after && !token_is(colon, ":"))
            colon = token_after(colon);
        for (; colon < after && parser->at <= colon; parser->at = token_after(parser->at))
            if (parser->at->kind == TOKEN_NAME)
                list_push(lowering->scratch, &modifiers,
                          string_copy(lowering->arena, parser->at->text));
        clause.items = parse_items(parser, ")");
        parser->at = after;
    }
    // A CUF kernel has a launch configuration in place of clauses.
    if (directive->family == STATEMENT_CUF)
        return;
    clause.meaning = offload_add_clause(&directive->meaning, name, &modifiers, has_arguments);
    list_push(lowering->scratch, &directive->clauses, clause);
}

static FortranDirective parse_directive(Lowering *lowering, const Statement *statement)
{
    static const char *const sentinels[] = {
        [STATEMENT_OPENACC] = "acc", [STATEMENT_OPENMP] = "omp", [STATEMENT_CUF] = "cuf"};
    StatementParser parser = {.arena = lowering->scratch, .at = statement->tokens};
    FortranDirective directive = {.family = statement->kind,
                                  .is_end = parser_accept(&parser, "end")};
    const char *words[LONGEST_DIRECTIVE_NAME] = {sentinels[statement->kind]};
    for (int i = 1; i < LONGEST_DIRECTIVE_NAME && parser.at[i - 1].kind != TOKEN_END; i++)
        words[i] = parser.at[i - 1].text;
    int length = offload_read_name(words, &directive.meaning);
    // A `declare` is read with the declarations.
    if (!length || directive.meaning.construct == OFFLOAD_DECLARE)
        return (FortranDirective){0};
    directive.name = words[length - 1];
    parser.at += length - 1;
    while (parser.at->kind != TOKEN_END) {
        if (parser.at->kind == TOKEN_NAME)
            parse_clause(lowering, &parser, &directive);
        else
            parser.at = token_after(parser.at);
    }
    return directive;
}

bool describe_map(Lowering *lowering, const ExprValue *value, IrInstruction *map)
{
    if (!value->address || value->rank == UNKNOWN_RANK || value->symbol == NULL ||
        value->symbol->space == SPACE_DEVICE || value->symbol->space == SPACE_MANAGED)
        return false;
    bool has_size = value->type.base != BASE_DERIVED;
    map->flags |= value->is_scattered ? MAP_SCATTERED : 0;
    map->address = value->is_scattered ? value->storage : value->address;
    map->size = has_size ? byte_size(lowering, value) : unknown_number(lowering);
    map->text =
        value->expr ? text_of(lowering, value->expr) : spelling_of(lowering, value->symbol->token);
    if (value->expr)
        map->location = location_of(lowering, value->expr->first, value->expr->last);
    return true;
}

// Clauses name the host's variables, even inside `host_data`.
static ExprValue lower_operand(Lowering *lowering, const Expr *item)
{
    size_t count = lowering->regions.count;
    lowering->regions.count = 0;
    const Expr *root = root_of(item);
    const FortranSymbol *symbol = root ? variable_named(lowering, root->first) : NULL;
    bool is_known =
        symbol && symbol->kind != SYMBOL_FOREIGN && !symbol_has(symbol, ATTRIBUTE_UNDECLARED);
    is_known |= root && alias_named(lowering, root->text);
    ExprValue value =
        is_known || item->kind == EXPR_NAME ? lower_expr(lowering, item) : unknown_value();
    // For a section that cannot be read, the whole array is mapped.
    if (is_known && !value.address && item->kind == EXPR_APPLY)
        value = lower_expr(lowering, item->a);
    lowering->regions.count = count;
    return value;
}

static void add_mapped_item(Lowering *lowering, DirectiveRegion *region, ClauseMeaning clause,
                            const Expr *item)
{
    ExprValue value = lower_operand(lowering, item);
    IrInstruction map = {.map = clause.map, .flags = clause.flags};
    if (describe_map(lowering, &value, &map)) {
        list_push(lowering->scratch, &region->offload.operands, map);
    } else if (value.rank == UNKNOWN_RANK && value.storage) {
        // It is not known which part of the variable this is, so the mapping of all of it is
        // unknown.
        map = (IrInstruction){.kind = IR_MAP,
                              .map = MAP_UNKNOWN,
                              .address = value.storage,
                              .text = text_of(lowering, item)};
        ir_emit(&lowering->ir, map);
    }
    if (clause.map == MAP_DEVICE)
        list_push(lowering->scratch, &region->device_memory, item);
    else if (region->family == STATEMENT_OPENACC && clause.map != MAP_UNKNOWN)
        list_push(lowering->scratch, &region->mapped, item);
}

static void add_translated_item(Lowering *lowering, DirectiveRegion *region, const Expr *item)
{
    ExprValue value = lower_operand(lowering, item->kind == EXPR_APPLY ? item->a : item);
    IrInstruction map = {0};
    if (describe_map(lowering, &value, &map))
        offload_add_use_device(lowering->scratch, &region->offload, map,
                               symbol_has(value.symbol, ATTRIBUTE_MAPPED));
    list_push(lowering->scratch, &region->translated, item);
}

// Lowers the `if` clause first and `use_device` last, since that refers to what the others map.
static void add_clauses(Lowering *lowering, DirectiveRegion *region,
                        const FortranDirective *directive)
{
    static const ClauseRole order[] = {CLAUSE_CONDITION, CLAUSE_MAP, CLAUSE_USE_DEVICE};
    for (size_t i = 0; i < LENGTH(order); i++)
        list_each (const Clause, clause, &directive->clauses) {
            if (clause->meaning.role != order[i])
                continue;
            list_each (const Expr *const, item, &clause->items) {
                if (order[i] == CLAUSE_CONDITION)
                    region->offload.condition = lower_integer(lowering, *item);
                else if (order[i] == CLAUSE_MAP)
                    add_mapped_item(lowering, region, clause->meaning, *item);
                else
                    add_translated_item(lowering, region, *item);
            }
        }
}

static void begin_directive(Lowering *lowering, const FortranDirective *directive)
{

    DirectiveRegion region = {.family = directive->family,
                              .name = directive->name,
                              .offload.directive = directive->meaning,
                              .is_on_device = directive->meaning.construct == OFFLOAD_COMPUTE,
                              .ends_with_loop = directive->has_loop,
                              .construct_count = lowering->constructs.count};
    region.offload.follows_async_work =
        directive->meaning.wait == WAIT_ALL &&
        body_mentions(lowering->job.procedure, "async nowait", true);
    add_clauses(lowering, &region, directive);
    offload_begin(&lowering->ir, &region.offload);
    if (region.is_on_device)
        ir_emit(&lowering->ir, (IrInstruction){.kind = IR_ENTER_DEVICE});
    if (offload_is_region(&directive->meaning))
        list_push(lowering->scratch, &lowering->regions, region);
}

static void end_region(Lowering *lowering)
{
    const DirectiveRegion *region = list_last(&lowering->regions);
    if (region->is_on_device)
        ir_emit(&lowering->ir, (IrInstruction){.kind = IR_LEAVE_DEVICE});
    offload_end(&lowering->ir, &region->offload);
    lowering->regions.count--;
}

void end_loop_regions(Lowering *lowering)
{
    for (const DirectiveRegion *region; (region = list_last(&lowering->regions)) &&
                                        region->ends_with_loop &&
                                        region->construct_count >= lowering->constructs.count;)
        end_region(lowering);
}

// Code for both OpenACC and OpenMP may close its regions in either order.
static void lower_end(Lowering *lowering, const FortranDirective *directive)
{
    DirectiveRegion *regions = lowering->regions.items;
    for (size_t i = lowering->regions.count; i--;) {
        DirectiveRegion region = regions[i];
        if (region.family != directive->family || !string_equal(region.name, directive->name) ||
            region.ends_with_loop)
            continue;
        region.offload.directive.is_async |= directive->meaning.is_async; // `end target nowait`
        memmove(&regions[i], &regions[i + 1], (lowering->regions.count - i - 1) * sizeof region);
        regions[lowering->regions.count - 1] = region;
        end_region(lowering);
        return;
    }
}

void lower_directive(Lowering *lowering, const Statement *statement)
{
    FortranDirective directive = parse_directive(lowering, statement);
    if (directive.name && directive.is_end)
        lower_end(lowering, &directive);
    else if (directive.name)
        begin_directive(lowering, &directive);
}

bool is_on_device(const Lowering *lowering)
{
    list_each (const DirectiveRegion, region, &lowering->regions)
        if (region->is_on_device)
            return true;
    return lowering->job.procedure && lowering->job.procedure->declared->runs_on_device;
}

// Whether two designators name the same variable or component, whatever their subscripts.
static bool name_the_same(const Expr *a, const Expr *b)
{
    while (a->kind == EXPR_APPLY)
        a = a->a;
    while (b->kind == EXPR_APPLY)
        b = b->a;
    return a->kind == b->kind && string_equal(a->text, b->text) &&
           (a->kind != EXPR_COMPONENT || name_the_same(a->a, b->a));
}

static bool is_listed(const ExprList *items, const Expr *designator)
{
    list_each (const Expr *const, item, items)
        if (name_the_same(*item, designator))
            return true;
    return false;
}

static void translate(Arena *arena, ExprValue *value)
{
    if (value->address && value->rank >= 0 && value->space != SPACE_MANAGED) {
        value->address = ir_unary(arena, IR_DEVICE_ADDRESS, value->address->type, value->address);
        value->storage = value->address;
    }
}

void apply_regions(Lowering *lowering, const Expr *designator, ExprValue *value)
{
    bool is_translated = false;
    bool is_device_memory = symbol_has(value->symbol, ATTRIBUTE_DEVICE_ADDRESS);
    list_each (const DirectiveRegion, region, &lowering->regions) {
        is_translated |= is_listed(&region->translated, designator);
        is_device_memory |= is_listed(&region->device_memory, designator);
    }
    if (!(is_translated || is_device_memory) || value->space == SPACE_DEVICE)
        return;
    Arena *arena = lowering->arena;
    if (is_translated && value->rank == 0 && value->type.base == BASE_ADDRESS) {
        value->ir =
            ir_unary(arena, IR_DEVICE_ADDRESS, &ir_address_type, scalar_of(lowering, value));
        return;
    }
    if (is_translated)
        translate(arena, value);
    value->space = SPACE_DEVICE;
}

const ExprValue *device_copy_if_mapped(Lowering *lowering, const ExprValue *actual)
{
    ExprValue *copy = arena_copy(lowering->scratch, actual, sizeof *actual);
    list_each (const DirectiveRegion, region, &lowering->regions)
        if (copy->space != SPACE_DEVICE && is_listed(&region->mapped, copy->expr)) {
            translate(lowering->arena, copy);
            copy->space = SPACE_DEVICE;
        }
    return copy;
}
