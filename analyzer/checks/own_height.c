// A block of a larger matrix that is given its own height as its ld. A loop that moves the pointer
// on by that height moves down the rows, and so the matrix is taller than the block.
#include "analyzer/checks/checks.h"

// The counter of a loop that moves the operand on by its own number of rows, or NULL.
static const Symbol *find_row_counter(const Use *use)
{
    SymbolList symbols = {0};
    poly_list_symbols(use->pointer.poly, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->kind == SYMBOL_COUNTER &&
            poly_coefficient(use->pointer.poly, *symbol) == in_bytes(use, use->rows))
            return *symbol;
    return NULL;
}

static bool is_a_block(const Use *use)
{
    return use_is_matrix(use) && use->kind == USE_DIRECT && use->operand->form == FORM_MATRIX &&
           use->pointer.kind == VALUE_POINTER && use->element_size && use->rows && use->columns &&
           !poly_is(use->rows, 1) && !poly_is(use->columns, 1);
}

// A dense operand that moves on by one column may be a sliding window. It is not if each result
// would overwrite the last, or if the same loop takes the same rows of a taller matrix.
static const char *why_no_window(const Call *call, const Use *use, const Symbol *counter)
{
    if (use->is_written && use->is_read == ANSWER_NO)
        return "each result overwrites most of the one before";
    list_each (const Use, other, &call->uses)
        if (is_a_block(other) && other->rows == use->rows && other->pitch != other->rows &&
            find_row_counter(other) == counter)
            return string_format(call->engine->arena, "the same rows of %s are given `%s`",
                                 use_name(call, other), poly_text(other->pitch));
    return NULL;
}

void check_own_height(Call *call)
{
    list_each (const Use, use, &call->uses) {
        if (!is_a_block(use) || use->pitch != use->rows || use->operand->ld == NO_PARAM ||
            shapes_are_explained(call) || call->is_coarse)
            continue;
        const Symbol *counter = find_row_counter(use);
        const char *reason = counter ? why_no_window(call, use, counter) : NULL;
        if (!reason)
            continue;
        // It takes a second iteration and a second column.
        const Fact *wide =
            facts_assume(call->facts, (Test){NOT_NEGATIVE, poly_plus(use->columns, -2)});
        Ruling ruling = {VERDICT_FAULTY, .severity = SEVERITY_WARNING, .is_suspicion = true,
                         .facts = facts_of_failure(call, wide, poly_times(counter->poly, -1))};
        if (!ruling.facts)
            continue;
        ParamIndex ld = use->operand->ld;
        Fault *fault =
            fault_report((Fault){call, RULE_LEADING_DIMENSION, ruling, .culprit = ld, .use = use});
        fault->obstacle = "each call of the loop is valid by itself";
        fault_say(fault,
                  "%s is %s, the height of this block, but the loop moves down the rows of a "
                  "taller matrix",
                  param_name(call, ld), quote_argument(fault, ld));
        fault_note(fault, call->record->site->location, "%s", reason);
    }
}
