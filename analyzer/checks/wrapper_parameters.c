// A wrapper that mixes up its own parameters. Their order tells which belongs to which operand, as
// in `a, lda, b, ldb`; their names are no evidence.
#include "analyzer/checks/checks.h"
#include "analyzer/obligations/source.h"

#include <inttypes.h>

// The parameter that the argument is, or for a pointer starts from; or NULL.
static const IrVariable *parameter_behind(const Call *call, ParamIndex param)
{
    if (param == NO_PARAM || param >= call->routine->arity)
        return NULL;
    const IrExpr *part = argument_at(call, param, 0)->value;
    bool is_pointer = call->routine->params[param].role == ROLE_OPERAND;
    while (part->kind == IR_CAST || part->kind == IR_LOAD || (is_pointer && part->a))
        part = part->a;
    return part->kind == IR_ADDRESS && part->variable->storage == STORAGE_PARAMETER ? part->variable
                                                                                    : NULL;
}

typedef enum { ANY_NAMING, MORE_THAN_A_READ } Naming;

static bool names(const IrExpr *part, const IrVariable *variable, Naming naming)
{
    if (!part ||
        (naming == MORE_THAN_A_READ && part->kind == IR_LOAD && part->a->kind == IR_ADDRESS))
        return false;
    return part->kind == IR_ADDRESS
               ? part->variable == variable
               : names(part->a, variable, naming) || names(part->b, variable, naming) ||
                     names(part->c, variable, naming);
}

static bool is_named(const Call *call, const IrVariable *variable, Naming naming)
{
    const IrFunction *function = call->record->frame->function->ir;
    bool is_found = function->is_damaged;
    list_each (const IrBlock, block, &function->blocks) {
        is_found |= names(block->value, variable, naming);
        list_each (const IrInstruction, each, &block->instructions) {
            is_found |= names(each->address, variable, naming) ||
                        names(each->value, variable, naming) || names(each->size, variable, naming);
            if (each->kind != IR_CALL)
                continue;
            is_found |= names(each->call->result, variable, naming);
            list_each (const IrArgument, argument, &each->call->arguments)
                is_found |= names(argument->value, variable, naming);
        }
    }
    return is_found;
}

// Two operands, each with its ld, increment, stride or op.
typedef struct {
    Call *call;
    Rule rule;
    const Use *use;
    ParamIndex params[2];
    const IrVariable *pointers[2], *numbers[2];
} OperandPair;

static Fault *report(const OperandPair *pair)
{
    Ruling ruling = ruling_of_fault(pair->call, SEVERITY_WARNING);
    ruling.is_suspicion = true;
    Fault *fault = fault_report(
        (Fault){pair->call, pair->rule, ruling, .culprit = pair->params[0], .use = pair->use});
    fault->level = 0;
    fault->obstacle = "the fault shows only for some callers";
    return fault;
}

// One parameter serves both operands, and the one that is so many places after it is never used.
static void check_passed_twice(const OperandPair *pair, int64_t places)
{
    const Call *call = pair->call;
    const IrFunction *function = call->record->frame->function->ir;
    const IrVariable *twice = pair->numbers[0];
    int64_t index = twice->index + places;
    const IrVariable *unused =
        index >= 0 && index < function->parameter_count ? function->variables.items[index] : NULL;
    if (!unused || !unused->name || !*unused->name || unused->type->kind != TYPE_INTEGER ||
        unused->type->size != twice->type->size || is_named(call, unused, ANY_NAMING))
        return;
    Fault *fault = report(pair);
    fault_say(fault, "%s is `%s`, as %s is, and the parameter `%s` is never used",
              param_name(call, pair->params[0]), twice->name, param_name(call, pair->params[1]),
              unused->name);
    fault_note(fault, unused->location, "`%s` is declared here", unused->name);
}

static void check_exchanged(const OperandPair *pair)
{
    for (int i = 0; i < 2; i++)
        if (is_named(pair->call, pair->numbers[i], MORE_THAN_A_READ) ||
            is_named(pair->call, pair->pointers[i], MORE_THAN_A_READ))
            return;
    Fault *fault = report(pair);
    fault_say(fault,
              "`%s` is given `%s` and `%s` is given `%s`, but the function takes them the other "
              "way round",
              pair->pointers[0]->name, pair->numbers[0]->name, pair->pointers[1]->name,
              pair->numbers[1]->name);
    fault_note(fault, pair->numbers[0]->location, "`%s` follows `%s` here", pair->numbers[0]->name,
               pair->pointers[1]->name);
}

static bool is_a_size(const Call *call, const IrVariable *variable)
{
    for (ParamIndex i = 0; i < call->routine->arity; i++)
        if (call->routine->params[i].role == ROLE_SIZE && parameter_behind(call, i) == variable)
            return true;
    return false;
}

static void check_pair(OperandPair pair, const Use *other)
{
    for (int i = 0; i < 2; i++) {
        pair.pointers[i] = parameter_behind(pair.call, (i ? other : pair.use)->param);
        pair.numbers[i] = parameter_behind(pair.call, pair.params[i]);
        if (!pair.pointers[i] || !pair.numbers[i] || is_a_size(pair.call, pair.numbers[i]) ||
            shapes_are_explained(pair.call))
            return;
    }
    int64_t apart = (int64_t)pair.pointers[0]->index - pair.pointers[1]->index;
    int64_t behind = (int64_t)pair.numbers[0]->index - pair.pointers[1]->index;
    // In `a, lda, b, ldb` each number follows its own pointer. In `a, b, ld, flag` none does.
    bool follows_the_other = behind > 0 && behind < imaxabs(apart);
    bool is_twice = pair.numbers[0] == pair.numbers[1];
    if (pair.rule == RULE_SHAPE_MISMATCH) { // ops come first, side by side
        if (is_twice && apart)
            check_passed_twice(&pair, apart > 0 ? 1 : -1);
    } else if (is_twice && follows_the_other) {
        check_passed_twice(&pair, apart);
    } else if (follows_the_other && pair.numbers[1]->index == pair.pointers[0]->index + behind) {
        check_exchanged(&pair);
    }
}

static void check_use(Call *call, const Use *use)
{
    list_each (const Use, other, &call->uses) {
        const Operand *a = use->operand, *b = other->operand;
        if (!a || !b || a == b)
            continue;
        check_pair((OperandPair){call, RULE_LEADING_DIMENSION, use, .params = {a->ld, b->ld}},
                   other);
        check_pair((OperandPair){call, RULE_BATCH_STRIDE, use, .params = {a->stride, b->stride}},
                   other);
        if (a->op != b->op)
            check_pair((OperandPair){call, RULE_SHAPE_MISMATCH, use, .params = {a->op, b->op}},
                       other);
    }
}

void check_wrapper_parameters(Call *call)
{
    for (size_t i = 0; i < call->uses.count; i++)
        check_use(call, &call->uses.items[i]);
}
