// What the lowering does not follow. Each such place becomes a gap in the IR, with its kind, its
// position and the name concerned, so that no verdict rests on it unnoticed.
#include "analyzer/frontend/fortran/lower/lowering.h"

static void havoc_value_at(Lowering *lowering, const IrExpr *address, const ExprValue *value)
{
    const FortranToken *name = value->symbol ? value->symbol->token : NULL;
    if (address)
        ir_havoc(&lowering->ir, address, GAP_VALUE, MAY_WRITE,
                 name ? spelling_of(lowering, name) : NULL);
}

void havoc_storage(Lowering *lowering, const ExprValue *value)
{
    havoc_value_at(lowering, value->storage, value);
}

void havoc_contents(Lowering *lowering, const ExprValue *value)
{
    if (value->rank != 0 || !value->address)
        havoc_storage(lowering, value);
    else if (value->type.base == BASE_DERIVED)
        havoc_value_at(lowering, value->address, value);
    else
        ir_store(&lowering->ir, value->address,
                 ir_unknown(lowering->arena, ir_type_of(lowering, value->type)));
}

void havoc_if_copied(Lowering *lowering, const ExprValue *actual)
{
    if (actual->rank == UNKNOWN_RANK || actual->is_scattered || !actual->address)
        havoc_storage(lowering, actual);
}

// The addresses of the descriptor's parts; none if the variable has no descriptor.
static IrExprList descriptor_parts(Lowering *lowering, const ExprValue *value)
{
    const Descriptor *descriptor = value->descriptor;
    IrExprList parts = {0};
    if (!descriptor)
        return parts;
    list_push(lowering->scratch, &parts, descriptor->data);
    list_push(lowering->scratch, &parts, descriptor->is_set);
    for (int i = 0; i < value->rank; i++) {
        list_push(lowering->scratch, &parts, descriptor->lower[i]);
        list_push(lowering->scratch, &parts, descriptor->extent[i]);
    }
    return parts;
}

void havoc_descriptor(Lowering *lowering, const ExprValue *value)
{
    havoc_storage(lowering, value);
    IrExprList parts = descriptor_parts(lowering, value);
    list_each (const IrExpr *const, part, &parts)
        ir_store(&lowering->ir, *part, ir_unknown(lowering->arena, (*part)->type->target));
}

void havoc_variable(Lowering *lowering, const ExprValue *value, GapKind gap, IrEffects effects,
                    const char *name)
{
    if (value->storage)
        ir_havoc(&lowering->ir, value->storage, gap, effects, name);
    IrExprList parts = descriptor_parts(lowering, value);
    list_each (const IrExpr *const, part, &parts)
        ir_havoc(&lowering->ir, *part, gap, MAY_WRITE, name);
}

static void havoc_every_global(Lowering *lowering, GapKind gap, const char *name)
{
    ir_emit(
        &lowering->ir,
        (IrInstruction){
            .kind = IR_HAVOC, .gap = gap, .effects = MAY_WRITE, .is_narrow = true, .text = name});
}

void finalise(Lowering *lowering, const ExprValue *value)
{
    if (!value->storage || !is_finalisable(lowering->program, value->type.record))
        return;
    const char *name = scope_name(value->type.record);
    ir_havoc(&lowering->ir, value->storage, GAP_DESTRUCTOR, MAY_WRITE_OR_FREE, name);
    havoc_every_global(lowering, GAP_DESTRUCTOR, name);
}

void finalise_locals(Lowering *lowering, ScopingUnit *scope)
{
    const Declarations *declared = scope_declarations(lowering->program, scope);
    for (size_t i = 0; i < declared->in_order.count && !declared->saves_all; i++) {
        FortranSymbol *symbol = declared->in_order.items[i];
        if (symbol->kind != SYMBOL_VARIABLE || symbol->initial ||
            symbol_has(symbol, ATTRIBUTE_DUMMY | ATTRIBUTE_POINTER | ATTRIBUTE_SAVED) ||
            !symbol_type(lowering->program, symbol).record)
            continue;
        ExprValue value = variable_value(lowering, symbol);
        finalise(lowering, &value);
    }
}

void note_unread_call(Lowering *lowering, const FortranToken *name, const char *reason)
{
    list_push(
        lowering->arena, &lowering->file->unit->unread_calls,
        (IrUnreadCall){location_of(lowering, name, name), spelling_of(lowering, name), reason});
}

static bool is_cublas_operation(FortranProgram *program, const FortranSymbol *symbol,
                                const char *name)
{
    const char *c_name = symbol && symbol->definition ? bound_name(symbol->definition) : NULL;
    const Routine *routine = c_name ? routine_by_symbol(c_name) : program_routine(program, name);
    if (!routine && symbol && is_from_cublas_module(symbol))
        routine = program_blas_routine(program, symbol->name);
    return routine && routine->operand_count;
}

void skip_tokens(Lowering *lowering, const FortranToken *first, const FortranToken *last)
{
    if (!lowering->statement)
        return;
    lowering->file->unit->skipped_statements += lowering->last_skipped != lowering->statement;
    lowering->last_skipped = lowering->statement;
    for (const FortranToken *at = first; at <= last && at->kind != TOKEN_END; at++) {
        if (at->kind != TOKEN_NAME)
            continue;
        FortranSymbol *symbol = scope_lookup(lowering->program, lowering->scope, at->text);
        // In fixed form, the blank after `call` is optional.
        const char *name = at->text + (string_starts_with(at->text, "call") ? strlen("call") : 0);
        if (is_cublas_operation(lowering->program, symbol, name)) {
            note_unread_call(lowering, at, "in a statement that could not be read");
        } else if (symbol && symbol->kind != SYMBOL_CONSTANT) {
            ExprValue value = variable_value(lowering, symbol);
            havoc_variable(lowering, &value, GAP_STATEMENT, MAY_WRITE_OR_FREE,
                           spelling_of(lowering, at));
            // It may have been a directive behind a macro, so an array may now be anywhere.
            if (value.rank > 0)
                stop_following_variable(lowering, symbol);
        }
    }
    // It may have called any procedure, and so have changed any global.
    havoc_every_global(lowering, GAP_STATEMENT, NULL);
}

void skip_missing_include(Lowering *lowering, const Statement *statement)
{
    ir_havoc(&lowering->ir, NULL, GAP_INCLUDE, MAY_DO_ANYTHING,
             string_copy(lowering->arena, statement->tokens->text + 1));
}
