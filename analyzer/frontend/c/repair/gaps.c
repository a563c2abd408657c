// Turns the calls that stand for missing code into gaps, once the unit has been lowered.
#include "analyzer/frontend/c/repair/state.h"

#include "analyzer/ir/build.h"
#include "common/text.h"

#include <string.h>

typedef struct {
    Repairs *repairs;
    const IrUnit *unit;
    const IrFunction *function;
    IrBlock block; // the instructions so far of the block that is being rewritten
} BlockRewriter;

static void add_gap(BlockRewriter *rewriter, const IrInstruction *call, const IrExpr *address,
                    GapKind kind, const char *name)
{
    Arena *arena = rewriter->repairs->arena;
    list_push(arena, &rewriter->block.instructions,
              (IrInstruction){IR_HAVOC, call->location, .address = address, .gap = kind,
                              .effects = MAY_WRITE | MAY_FREE, .text = *name ? name : NULL});
}

static bool is_named(const IrVariable *variable, const Token *name)
{
    const char *colon = variable->name ? strrchr(variable->name, ':') : NULL;
    return variable->name && variable->storage != STORAGE_TEMPORARY &&
           token_spells(name, colon ? colon + 1 : variable->name);
}

// The variables of that name or, if there is none in a method, the field of `this`.
static IrExprList objects_named(const BlockRewriter *rewriter, const Token *name)
{
    Arena *arena = rewriter->repairs->arena;
    const IrFunction *function = rewriter->function;
    size_t locals = function->variables.count, all = locals + rewriter->unit->globals.count;
    IrExprList objects = {0};
    bool is_variable = false;
    for (size_t i = 0; i < all; i++) {
        const IrVariable *variable =
            i < locals ? function->variables.items[i] : rewriter->unit->globals.items[i - locals];
        is_variable |= is_named(variable, name);
        if (is_named(variable, name) && !variable->type->is_const)
            list_push(arena, &objects, ir_address(arena, variable));
    }
    const IrVariable *self = function->parameter_count ? function->variables.items[0] : NULL;
    if (!is_variable && self && string_equal(self->name, "this"))
        list_push(arena, &objects,
                  ir_field(arena, ir_load(arena, ir_address(arena, self)), token_text(arena, name),
                           &ir_unknown_type));
    return objects;
}

// `CLAMP(n, 100)` may assign or test the variables that it is given, and `SET_UP()` any at all.
static void add_macro_gaps(BlockRewriter *rewriter, const IrInstruction *call)
{
    Repairs *repairs = rewriter->repairs;
    const SourceFile *file =
        call->location.file ? project_find(repairs->parser->project, call->location.file) : NULL;
    const Token *macro =
        file ? outline_token_at(repairs_outline(repairs, file), file->text + call->location.offset)
             : NULL;
    const char *name = macro ? token_text(repairs->arena, macro) : "";
    // Whether the block after the macro runs is up to the macro, and not to the program's input.
    if (call->call->result)
        add_gap(rewriter, call, call->call->result, GAP_MACRO, name);
    if (!macro || !table_get(&repairs->unknown_macros, name) || !token_spells(macro + 1, "(") ||
        token_spells(macro + 2, ")")) {
        add_gap(rewriter, call, NULL, GAP_MACRO, name);
        return;
    }
    for (const Token *token = macro + 2, *end = token_closer(macro + 1); token < end; token++) {
        if (token->kind != TOKEN_NAME || token_is_among(token - 1, ". ->"))
            continue;
        if (token_spells(token + 1, "(")) { // a call, which has its own effects on its arguments
            token = token_closer(token + 1);
            continue;
        }
        IrExprList objects = objects_named(rewriter, token);
        list_each (const IrExpr *const, object, &objects)
            add_gap(rewriter, call, *object, GAP_MACRO, name);
    }
}

static void rewrite(BlockRewriter *rewriter, const IrInstruction *instruction)
{
    Repairs *repairs = rewriter->repairs;
    const IrCall *call = instruction->call;
    const char *name = call && call->name ? call->name : "";
    if (call && string_equal(name, "__tidy_lost_include") && call->arguments.count == 1) {
        const char *quoted = call->arguments.items[0].text;
        add_gap(rewriter, instruction, NULL, GAP_INCLUDE,
                quoted ? string_slice(repairs->arena, quoted + 1, strcspn(quoted + 1, "\"")) : "");
        return;
    }
    list_push(repairs->arena, &rewriter->block.instructions, *instruction);
    if (!call)
        return;
    if (string_equal(name, "__tidy_unknown_macro") ||
        (call->drops_result && table_get(&repairs->unknown_macros, name)))
        add_macro_gaps(rewriter, instruction);
}

// The missing file may hold functions that write a static variable declared before it.
static void expose_statics(Repairs *repairs, IrUnit *unit)
{
    list_each (IrVariable *, global, &unit->globals) {
        Location at = (*global)->location;
        const SourceFile *file = at.file ? project_find(repairs->parser->project, at.file) : NULL;
        const ControlLine *line = file ? table_get(&repairs->last_lost_includes, file->path) : NULL;
        if (line && file->text + at.offset < line->start)
            (*global)->is_internal = false;
    }
}

void repairs_add_gaps(Repairs *repairs, IrUnit *unit)
{
    if (!repairs->last_lost_includes.count && !repairs->unknown_macros.count)
        return;
    expose_statics(repairs, unit);
    list_each (IrFunction *, function,
               &unit->functions) // C lets one be called before it is defined
        if ((*function)->name && table_get(&repairs->unknown_macros, (*function)->name))
            table_put(&repairs->unknown_macros, (*function)->name, NULL);
    list_each (IrFunction *, function, &unit->functions) {
        list_each (IrBlock, block, &(*function)->blocks) {
            BlockRewriter rewriter = {repairs, unit, .function = *function};
            list_each (const IrInstruction, instruction, &block->instructions)
                rewrite(&rewriter, instruction);
            block->instructions = rewriter.block.instructions;
        }
    }
}
