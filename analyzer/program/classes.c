#include "analyzer/program/classes.h"

#include "analyzer/ir/build.h"
#include "analyzer/program/resolve.h"
#include "common/text.h"

static void add_with_lambdas(Arena *arena, FunctionList *methods, Function *function)
{
    list_each (Function *const, listed, methods)
        if (*listed == function)
            return;
    list_push(arena, methods, function);
    const FunctionList *lists[] = {&function->callees, &function->named};
    for (size_t i = 0; i < LENGTH(lists); i++)
        list_each (Function *const, other, lists[i])
            if (string_equal((*other)->ir->name, "lambda"))
                add_with_lambdas(arena, methods, *other);
}

Class class_of_method(Arena *arena, const Program *program, const Function *method)
{
    Class class = {.constructor = resolve_function(program, method->ir->constructor, method->unit)};
    if (!class.constructor || class.constructor->ir->is_damaged)
        return (Class){0};
    // A lambda that the constructor makes may run at any time.
    add_with_lambdas(arena, &class.methods, class.constructor);
    class.methods.items[0] = class.methods.items[--class.methods.count];
    list_each (const char *const, key, &class.constructor->ir->methods) {
        Function *other = resolve_function(program, *key, method->unit);
        if (!other || other->ir->is_damaged)
            return (Class){0};
        add_with_lambdas(arena, &class.methods, other);
    }
    return class;
}

typedef struct {
    Arena *arena;
    Program *program;
    StringList assigned;
    bool is_overwritten; // the whole object may be
} FieldScan;

// `is_read` tells whether the expression is an address that nothing is stored through.
static void scan_fields(FieldScan *scan, const IrExpr *expression, bool is_read)
{
    if (!expression)
        return;
    IrExprKind kind = expression->kind;
    if (kind == IR_FIELD && !is_read)
        strings_add_once(scan->arena, &scan->assigned, expression->name);
    bool is_part = kind == IR_FIELD || kind == IR_INDEX || kind == IR_CAST || kind == IR_SHAPED;
    scan_fields(scan, expression->a, kind == IR_LOAD || (is_part && is_read));
    scan_fields(scan, expression->b, false);
    scan_fields(scan, expression->c, false);
}

static bool is_pointer_to_const(const IrType *type)
{
    return type && type->kind == TYPE_POINTER && type->target->is_const;
}

// As in `fread(this, sizeof *this, 1, file)`.
static bool is_this(const IrExpr *pointer)
{
    return pointer->kind == IR_LOAD && pointer->a->kind == IR_ADDRESS &&
           string_equal(pointer->a->variable->name, "this");
}

// A member object may go to a function whose effects name the fields that it writes.
static void scan_arguments(FieldScan *scan, const IrCall *call)
{
    Function *callee = program_callee(scan->program, call).function;
    const Effects *effects = callee ? function_effects(scan->program, callee) : NULL;
    for (size_t i = 0; i < call->arguments.count; i++) {
        const IrArgument *argument = &call->arguments.items[i];
        const IrType *target = argument->value->type->target;
        const IrExpr *given = ir_inside_casts(argument->value);
        scan->is_overwritten |= call->is_library && !argument->is_read_only && target &&
                                target->kind != TYPE_RECORD && is_this(given);
        bool is_tracked =
            effects && target && target->kind == TYPE_RECORD &&
            !((effects->clobbers | effects->kernel_clobbers) & sources_of_parameter(i));
        if (is_tracked && (effects_changes(effects) | effects->escapes) & sources_of_parameter(i))
            strings_append(scan->arena, &scan->assigned, effects->fields.names);
        scan_fields(scan, argument->value,
                    argument->is_read_only || (is_tracked && !effects->fields.is_full));
    }
    scan_fields(scan, call->result, false);
}

static void scan_method(FieldScan *scan, const IrFunction *method)
{
    list_each (const IrBlock, block, &method->blocks) {
        scan_fields(scan, block->value, block->value && is_pointer_to_const(block->value->type));
        list_each (const IrInstruction, instruction, &block->instructions) {
            const IrExpr *address = instruction->address;
            scan_fields(scan, address, false);
            scan_fields(scan, instruction->value,
                        instruction->kind == IR_COPY ||
                            (address && is_pointer_to_const(address->type->target)));
            if (instruction->call)
                scan_arguments(scan, instruction->call);
        }
    }
}

StringList class_assigned_fields(Arena *arena, Program *program, const Class *class)
{
    FieldScan scan = {arena, .program = program};
    list_each (Function *const, method, &class->methods)
        scan_method(&scan, (*method)->ir);
    return scan.is_overwritten ? class->constructor->ir->private_fields : scan.assigned;
}
