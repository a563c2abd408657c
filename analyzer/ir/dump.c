// Each function gives the text of one piece of the IR, and the larger pieces are made of those.
#include "analyzer/ir/dump.h"

#include "common/table.h"
#include "common/text.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    Arena *arena;
    Table first_with_name; // of the current function's variables
} Dump;

#define format(dump, ...) string_format((dump)->arena, __VA_ARGS__)

static const char *const operators[] = {
    [IR_NEGATE] = "-",         [IR_NOT] = "!",         [IR_IS_CONSTANT] = "constant ",
    [IR_TEXT] = "text ",       [IR_COMPLEMENT] = "~",  [IR_ADD] = "+",
    [IR_SUBTRACT] = "-",       [IR_MULTIPLY] = "*",    [IR_DIVIDE] = "/",
    [IR_REMAINDER] = "%",      [IR_SHIFT_LEFT] = "<<", [IR_SHIFT_RIGHT] = ">>",
    [IR_BIT_AND] = "&",        [IR_BIT_OR] = "|",      [IR_BIT_XOR] = "^",
    [IR_JOIN] = "join",        [IR_EQUAL] = "==",      [IR_NOT_EQUAL] = "!=",
    [IR_LESS] = "<",           [IR_LESS_EQUAL] = "<=", [IR_GREATER] = ">",
    [IR_GREATER_EQUAL] = ">=",
};

static const char *const spaces[] = {
    [SPACE_UNKNOWN] = "unknown", [SPACE_HOST] = "host",     [SPACE_PINNED] = "pinned",
    [SPACE_MANAGED] = "managed", [SPACE_DEVICE] = "device",
};

static const char *const maps[] = {
    [MAP_CREATE] = "create",     [MAP_TO] = "to",           [MAP_FROM] = "from",
    [MAP_TO_FROM] = "tofrom",    [MAP_PRESENT] = "present", [MAP_DEVICE] = "deviceptr",
    [MAP_RESIDENT] = "resident", [MAP_UNKNOWN] = "unknown",
};

typedef struct {
    bool is_set;
    const char *name;
} Flag;

// `flags_text(dump, {true, "a"}, {false, "b"}, {true, "c"})` is " {a, c}".
#define flags_text(dump, ...) names_of_set(dump, (const Flag[]){__VA_ARGS__, {0}})

static const char *names_of_set(Dump *dump, const Flag *flag)
{
    StringList names = {0};
    for (; flag->name; flag++)
        if (flag->is_set)
            list_push(dump->arena, &names, flag->name);
    return names.count ? format(dump, " {%s}", strings_join(dump->arena, names, ", ")) : "";
}

static const char *or_null(const char *name)
{
    return name ? name : "(null)";
}

static const char *type_text(Dump *dump, const IrType *type)
{
    const char *prefix = type->is_const ? "const " : "", *extents = "";
    switch (type->kind) {
    case TYPE_UNKNOWN:
    case TYPE_VOID:
        return format(dump, "%s%s", prefix, type->kind == TYPE_VOID ? "void" : "?");
    case TYPE_INTEGER:
        return format(dump, "%s%c%" PRId64, prefix, type->is_unsigned ? 'u' : 'i', 8 * type->size);
    case TYPE_REAL:
        return format(dump, "%s%s", prefix, type->data ? data_type_c_name(type->data) : "real");
    case TYPE_RECORD:
        return format(dump, "%srecord(%" PRId64 ")", prefix, type->size);
    case TYPE_POINTER:
        return format(dump, "%s*", type_text(dump, type->target));
    case TYPE_ARRAY:
        break;
    }
    for (; type->kind == TYPE_ARRAY; type = type->target)
        extents = type->size > 0 && type->target->size > 0
                      ? format(dump, "%s[%" PRId64 "]", extents, type->size / type->target->size)
                      : format(dump, "%s[]", extents);
    return format(dump, "%s%s", type_text(dump, type), extents);
}

static const char *variable_text(Dump *dump, const IrVariable *variable)
{
    if (variable->storage == STORAGE_GLOBAL)
        return format(dump, "@%s", or_null(variable->name));
    if (variable->storage == STORAGE_TEMPORARY || !variable->name || !*variable->name)
        return format(dump, "%%%u", variable->index);
    const IrVariable *first = table_get(&dump->first_with_name, variable->name);
    return first && first != variable ? format(dump, "%s'%u", variable->name, variable->index)
                                      : variable->name;
}

static const char *expr_text(Dump *dump, const IrExpr *expr);

static bool names_a_place(const IrExpr *address)
{
    return address &&
           (address->kind == IR_ADDRESS || address->kind == IR_FIELD || address->kind == IR_INDEX);
}

static bool is_infix(const IrExpr *expr)
{
    return expr->kind >= IR_ADD && operators[expr->kind];
}

static bool is_prefix(const IrExpr *expr)
{
    return names_a_place(expr) || expr->kind == IR_CAST ||
           (expr->kind == IR_LOAD && !names_a_place(expr->a)) ||
           (expr->kind >= IR_NEGATE && expr->kind <= IR_COMPLEMENT);
}

// An operand, in parentheses where C would need them.
static const char *operand_text(Dump *dump, const IrExpr *expr, bool before_postfix)
{
    bool enclose = expr && (is_infix(expr) || (before_postfix && is_prefix(expr)));
    return format(dump, enclose ? "(%s)" : "%s", expr_text(dump, expr));
}

// The expression after its label; nothing if it is absent.
static const char *labelled(Dump *dump, const char *label, const IrExpr *expr)
{
    return expr ? format(dump, "%s%s", label, expr_text(dump, expr)) : "";
}

static bool has_natural_stride(const IrExpr *index)
{
    return index->c && index->c->kind == IR_INTEGER && index->type->target &&
           index->c->integer == index->type->target->size;
}

static bool is_array_place(const IrExpr *address)
{
    return names_a_place(address) && address->type->target &&
           address->type->target->kind == TYPE_ARRAY;
}

// The object at an address.
static const char *place_text(Dump *dump, const IrExpr *address)
{
    if (!names_a_place(address))
        return format(dump, "*%s", operand_text(dump, address, false));
    if (address->kind == IR_ADDRESS)
        return variable_text(dump, address->variable);
    bool is_field = address->kind == IR_FIELD;
    bool is_part = is_field ? names_a_place(address->a) : is_array_place(address->a);
    const char *base =
        is_part ? place_text(dump, address->a) : operand_text(dump, address->a, true);
    if (is_field)
        return format(dump, is_part ? "%s.%s" : "%s->%s", base, or_null(address->name));
    return format(dump, "%s[%s%s]", base, expr_text(dump, address->b),
                  has_natural_stride(address) ? "" : labelled(dump, " by ", address->c));
}

static const char *real_text(Dump *dump, const IrExpr *expr)
{
    const char *digits = format(dump, "%g", expr->real);
    return format(dump, "%s%s%s", digits, strpbrk(digits, ".en") ? "" : ".0",
                  expr->imaginary != 0 ? format(dump, "%+gi", expr->imaginary) : "");
}

static const char *shaped_text(Dump *dump, const IrExpr *expr)
{
    const char *text = expr_text(dump, expr->a);
    for (size_t i = 0; i < expr->extents->count; i++)
        text = format(dump, i ? "%s x %s" : "%s, %s", text,
                      operand_text(dump, expr->extents->items[i], false));
    return format(dump, "shaped(%s, %s)", text, spaces[expr->space]);
}

static const char *expr_text(Dump *dump, const IrExpr *expr)
{
    if (!expr)
        return "none";
    switch (expr->kind) {
    case IR_UNKNOWN:
        return "?";
    case IR_INTEGER:
        return expr->name ? format(dump, "%s=%" PRId64, expr->name, expr->integer)
                          : format(dump, "%" PRId64, expr->integer);
    case IR_REAL:
        return real_text(dump, expr);
    case IR_STRING:
        return "\"\"";
    case IR_FUNCTION:
        return format(dump, "&%s", or_null(expr->name));
    case IR_ADDRESS:
    case IR_FIELD:
    case IR_INDEX:
        return format(dump, "&%s", place_text(dump, expr));
    case IR_LOAD:
        return place_text(dump, expr->a);
    case IR_CAST:
        return format(dump, "(%s)%s", type_text(dump, expr->type),
                      operand_text(dump, expr->a, false));
    case IR_SHAPED:
        return shaped_text(dump, expr);
    case IR_CATCHES:
        return format(dump, "catches(%s)", expr->name ? expr->name : "");
    case IR_DEVICE_ADDRESS:
        return format(dump, "device(%s)", expr_text(dump, expr->a));
    case IR_MIN:
    case IR_MAX:
        return format(dump, "%s(%s, %s)", expr->kind == IR_MIN ? "min" : "max",
                      expr_text(dump, expr->a), expr_text(dump, expr->b));
    default:
        if (!is_infix(expr))
            return format(dump, "%s%s", operators[expr->kind], operand_text(dump, expr->a, false));
        return format(dump, "%s %s %s", operand_text(dump, expr->a, false), operators[expr->kind],
                      operand_text(dump, expr->b, false));
    }
}

static const char *call_text(Dump *dump, const IrCall *call)
{
    Text text = {.arena = dump->arena};
    if (call->result)
        text_printf(&text, "%s = ", place_text(dump, call->result));
    bool is_indirect = call->pointer && !call->is_virtual;
    text_printf(&text, is_indirect ? "%s (%s)(" : "%s %s(", call->is_launch ? "launch" : "call",
                is_indirect ? expr_text(dump, call->pointer) : or_null(call->name));
    for (size_t i = 0; i < call->arguments.count; i++)
        text_add(&text, labelled(dump, i ? ", " : "", call->arguments.items[i].value));
    text_printf(&text, ")%s%s%s", labelled(dump, " on ", call->stream),
                labelled(dump, " grid ", call->grid), labelled(dump, " block ", call->block));
    if (call->annotation)
        text_printf(&text, " annotated %s", call->annotation->text);
    if (call->host_twin)
        text_printf(&text, " beside %s", call->host_twin->text);
    text_add(&text,
             flags_text(dump, {call->is_library, "library"},
                        {call->is_third_party && !call->is_library, "third party"},
                        {call->is_virtual, "virtual"}, {call->is_repeated, "repeated"},
                        {call->is_on_device, "on device"}, {call->may_be_cublas, "may be cuBLAS"},
                        {call->drops_result, "dropped"},
                        {call->sets_pointer_mode, "sets pointer mode"},
                        {call->takes_host_arrays, "takes host arrays"}));
    return text_string(&text);
}

static const char *map_text(Dump *dump, const IrInstruction *map)
{
    const char *verb = map->kind == IR_MAP ? "map" : map->kind == IR_UNMAP ? "unmap" : "update";
    IrMapFlags set = map->flags;
    const char *flags =
        flags_text(dump, {set & MAP_STRUCTURED, "structured"}, {set & MAP_FINALIZE, "finalize"},
                   {set & MAP_ALWAYS, "always"}, {set & MAP_ZERO, "zero"},
                   {set & MAP_IF_PRESENT, "if present"}, {set & MAP_REQUIRES_PRESENT, "present"},
                   {set & MAP_TRANSLATED, "use device"}, {set & MAP_SCATTERED, "scattered"});
    return format(dump, "%s %s%s%s%s%s%s", verb, maps[map->map], labelled(dump, " ", map->address),
                  labelled(dump, " bytes ", map->size), labelled(dump, " row ", map->value),
                  labelled(dump, " if ", map->condition), flags);
}

static const char *havoc_text(Dump *dump, const IrInstruction *havoc)
{
    const char *reach = havoc->is_narrow ? "globals" : "everything";
    const char *flags = flags_text(
        dump, {true, gap_kind_name(havoc->gap)},
        {havoc->is_narrow && havoc->address, "itself only"},
        {havoc->unless_defined, "unless it has a body"},
        {!(havoc->effects & MAY_WRITE), "writes nothing"}, {havoc->effects & MAY_FREE, "may free"},
        {havoc->effects & MAY_RUN_ON, "may run on"}, {havoc->effects & MAY_CALL, "may call"});
    return format(dump, "havoc %s%s", havoc->address ? place_text(dump, havoc->address) : reach,
                  flags);
}

static const char *instruction_text(Dump *dump, const IrInstruction *instruction)
{
    const char *place = place_text(dump, instruction->address);
    const char *size = labelled(dump, " bytes ", instruction->size);
    switch (instruction->kind) {
    case IR_STORE:
        return format(dump, "%s = %s", place, expr_text(dump, instruction->value));
    case IR_DECLARE:
        return format(dump, "declare %s", place);
    case IR_ZERO:
        return format(dump, "zero %s", place);
    case IR_HAVOC:
        return havoc_text(dump, instruction);
    case IR_ALLOCATE:
        return format(dump, "%s = allocate %s %s%s", place, spaces[instruction->space],
                      instruction->type ? type_text(dump, instruction->type) : "", size);
    case IR_RELEASE:
        return labelled(dump, "release ", instruction->address);
    case IR_COPY:
        return format(dump, "copy %s to %s%s", expr_text(dump, instruction->value),
                      expr_text(dump, instruction->address), size);
    case IR_CALL:
        return call_text(dump, instruction->call);
    case IR_MAP:
    case IR_UNMAP:
    case IR_UPDATE:
        return map_text(dump, instruction);
    case IR_ENTER_DEVICE:
    case IR_LEAVE_DEVICE:
        break;
    }
    return instruction->kind == IR_ENTER_DEVICE ? "enter device" : "leave device";
}

static const char *exit_text(Dump *dump, const IrBlock *block)
{
    switch (block->exit) {
    case EXIT_STOP:
        return "stop";
    case EXIT_JUMP:
        return format(dump, "jump b%u", block->next);
    case EXIT_BRANCH:
        return format(dump, "branch %s ? b%u : b%u", expr_text(dump, block->value), block->next,
                      block->other);
    case EXIT_RETURN:
        return format(dump, "return%s", labelled(dump, " ", block->value));
    case EXIT_THROW:
        return format(dump, "throw %s", block->thrown ? block->thrown : "again");
    case EXIT_UNKNOWN:
        break;
    }
    return "jump to an unknown place";
}

static bool *reachable_blocks(Arena *arena, const IrFunction *function)
{
    bool *reached = arena_array(arena, bool, function->blocks.count);
    LIST(uint32_t) pending = {0};
    list_push(arena, &pending, 0);
    while (pending.count) {
        uint32_t index = pending.items[--pending.count];
        if (index >= function->blocks.count || reached[index])
            continue;
        reached[index] = true;
        const IrBlock *block = &function->blocks.items[index];
        if (block->exit == EXIT_JUMP || block->exit == EXIT_BRANCH)
            list_push(arena, &pending, block->next);
        if (block->exit == EXIT_BRANCH)
            list_push(arena, &pending, block->other);
        list_push(arena, &pending, block->unwind);
    }
    return reached;
}

static const char *declaration_text(Dump *dump, const IrVariable *variable)
{
    return format(dump, "%s: %s%s", variable_text(dump, variable), type_text(dump, variable->type),
                  variable->space == SPACE_HOST ? ""
                                                : format(dump, " in %s", spaces[variable->space]));
}

static void add_lines(Text *text, const char *label, const StringList *names)
{
    list_each (const char *const, name, names)
        text_printf(text, "%s %s\n", label, *name);
}

const char *ir_dump_function(Arena *arena, const IrFunction *function)
{
    Dump *dump = &(Dump){arena, {.arena = arena}};
    list_each (IrVariable *const, variable, &function->variables) {
        const char *name = (*variable)->storage == STORAGE_TEMPORARY ? NULL : (*variable)->name;
        if (name && !table_get(&dump->first_with_name, name))
            table_put(&dump->first_with_name, name, *variable);
    }
    Text text = {.arena = arena};
    text_printf(&text, "function %s(", or_null(function->name));
    for (uint32_t i = 0; i < function->parameter_count; i++)
        text_printf(&text, i ? ", %s" : "%s", declaration_text(dump, function->variables.items[i]));
    Location at = function->location;
    text_printf(&text, ")%s%s\n", at.file ? format(dump, " at %s:%u", at.file, at.line) : "",
                flags_text(dump, {function->is_main, "main"}, {function->is_weak, "weak"},
                           {function->runs_at_start, "runs at start"},
                           {function->is_device_only, "device only"},
                           {function->is_damaged, "damaged"}, {function->is_pattern, "pattern"}));
    add_lines(&text, "  overrides", &function->overrides);
    add_lines(&text, "  private", &function->private_fields);
    for (size_t i = function->parameter_count; i < function->variables.count; i++) {
        const IrVariable *variable = function->variables.items[i];
        text_printf(&text, "  %s %s\n",
                    variable->storage == STORAGE_TEMPORARY ? "temporary" : "local",
                    declaration_text(dump, variable));
    }
    const bool *reached = reachable_blocks(arena, function);
    for (size_t i = 0; i < function->blocks.count; i++) {
        const IrBlock *block = &function->blocks.items[i];
        if (!reached[i])
            continue;
        text_printf(&text, "  b%zu:\n", i);
        list_each (const IrInstruction, instruction, &block->instructions)
            text_printf(&text, "    %s\n", instruction_text(dump, instruction));
        text_printf(&text, "    %s%s\n", exit_text(dump, block),
                    block->unwind ? format(dump, ", unwind to b%u", block->unwind) : "");
    }
    return text_string(&text);
}

static void add_global(Text *text, const IrVariable *global)
{
    Dump *dump = &(Dump){.arena = text->arena};
    text_printf(text, "global %s%s\n", declaration_text(dump, global),
                flags_text(dump, {global->is_defined, "defined"}, {global->is_internal, "internal"},
                           {global->is_library, "library"}));
    if (global->initialiser)
        text_printf(text, "initialised by %s", ir_dump_function(text->arena, global->initialiser));
}

const char *ir_dump_unit(Arena *arena, const IrUnit *unit)
{
    Text text = {.arena = arena};
    text_printf(&text, "unit %s\n", unit->path);
    add_lines(&text, "missing", &unit->missing_headers);
    add_lines(&text, "assumed", &unit->assumed_macros);
    add_lines(&text, "undefined", &unit->undefined_macros);
    add_lines(&text, "configuration", &unit->other_configurations);
    add_lines(&text, "exports", &unit->exported);
    add_lines(&text, "assertion", &unit->guessed_assertions);
    add_lines(&text, "ambiguous", &unit->ambiguous_fields);
    if (unit->skipped_statements)
        text_printf(&text, "skipped statements: %u\n", unit->skipped_statements);
    list_each (const IrUnreadCall, call, &unit->unread_calls)
        text_printf(&text, "unread %s at %s:%u: %s\n", call->name, call->location.file,
                    call->location.line, call->reason);
    list_each (IrVariable *const, global, &unit->globals)
        add_global(&text, *global);
    list_each (IrFunction *const, function, &unit->functions) {
        Arena *scratch = arena_create(); // the pieces take several times the room of the whole
        text_printf(&text, "\n%s", ir_dump_function(scratch, *function));
        arena_destroy(scratch);
    }
    return text_string(&text);
}

const char *ir_dump_expr(Arena *arena, const IrExpr *expr)
{
    return expr_text(&(Dump){.arena = arena}, expr);
}
