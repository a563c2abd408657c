// A leading dimension that is the wrong one of the call's sizes: `lda` is `cols` for a matrix of
// `rows` rows, or `ldc` is `k`. That is right only for the top block of a taller matrix, so it is
// reported unless something shows such a block, even where today's callers all pass squares.
#include "analyzer/checks/checks.h"
#include "analyzer/obligations/source.h"
#include "analyzer/solver/rewrite.h"

// Whether the size is made of numbers from outside. An ld may also come from a loop, as the product
// of a tensor's leading extents does. Rows may not: a loop often counts how many are in use.
static bool is_a_free_size(const Poly *size, bool is_ld)
{
    SymbolList symbols = {0};
    poly_gather_symbols(size, &symbols);
    list_each (Symbol *const, each, &symbols) {
        const Symbol *symbol = *each;
        GapKind gap = symbol->gap ? symbol->gap->kind : GAP_VALUE;
        bool is_free = symbol->kind & (SYMBOL_FREE | SYMBOL_QUOTIENT) ||
                       symbol->origin & (SYMBOL_INPUT | SYMBOL_CALLER) || gap == GAP_UNDECLARED ||
                       (is_ld && gap == GAP_LOOP);
        if (!is_free || (symbol->may_be_unchanged && !symbol->old_value))
            return false;
    }
    return symbols.count;
}

// The size, if the gaps that may have written its variables have not.
static const Poly *if_unchanged(const Poly *size)
{
    SymbolList symbols = {0};
    poly_gather_symbols(size, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if ((*symbol)->old_value)
            size = poly_substitute(size, *symbol, if_unchanged((*symbol)->old_value));
    return size;
}

static bool has_a_symbol_of_its_own(const Poly *size, const Poly *other)
{
    SymbolList symbols = {0};
    poly_gather_symbols(size, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if (!(*symbol)->a && !poly_mentions(other, *symbol))
            return true;
    return false;
}

// `n - j` rows at an ld of `n` are a block by construction.
static bool are_independent(const Poly *rows, const Poly *ld)
{
    return is_a_free_size(rows, false) && is_a_free_size(ld, true) && rows != ld &&
           ((rows->count == 1 && ld->count == 1) ||
            (has_a_symbol_of_its_own(rows, ld) && has_a_symbol_of_its_own(ld, rows)));
}

// Each call of an unknown getter gives a new symbol, but not twice in one list of arguments.
static bool are_written_alike(const Call *call, ParamIndex a, ParamIndex b, int level)
{
    const IrArgument *first = argument_at(call, a, level), *second = argument_at(call, b, level);
    return first && second && first->text && a < call->routine->arity && b < call->routine->arity &&
           string_equal(first->text, second->text);
}

static bool are_equal(const Call *call, ParamIndex a, ParamIndex b)
{
    return a != NO_PARAM && b != NO_PARAM &&
           (are_written_alike(call, a, b, blame_level(call, a)) ||
            proves(call->facts, SIZES, test_equal(call_integer(call, a), call_integer(call, b))));
}

static bool mentions_any(const SymbolList *symbols, const Poly *size)
{
    list_each (Symbol *const, symbol, symbols)
        if (poly_mentions(size, *symbol))
            return true;
    return false;
}

// Whether one size is a share of the other, as `n / parts` is of `n`. A quotient of anything else,
// such as the columns `size / rows` of a tensor, is a size like any other.
static bool is_a_share_of(const Poly *size, const Poly *whole)
{
    SymbolList symbols = {0};
    poly_gather_symbols(size, &symbols);
    list_each (Symbol *const, symbol, &symbols) {
        SymbolList dividend = {0};
        if ((*symbol)->kind == SYMBOL_QUOTIENT)
            poly_gather_symbols((*symbol)->a, &dividend);
        if (mentions_any(&dividend, whole))
            return true;
    }
    return false;
}

// Whether the test is of this size. Where `other` is `total / size`, a test of that is not.
static bool is_tested(Test test, const Poly *size, const Poly *other)
{
    SymbolList own = {0}, tested = {0};
    poly_list_symbols(size, &own);
    const Symbol *symbol = poly_as_symbol(other);
    if (symbol && symbol->kind == SYMBOL_QUOTIENT)
        poly_list_symbols(test.poly, &tested);
    else
        poly_gather_symbols(test.poly, &tested);
    list_each (Symbol *const, each, &own)
        if (symbols_contain(&tested, *each))
            return true;
    return false;
}

// A test of `rows * ld` alone, as for overflow or a count of elements, says nothing of which is
// larger.
static bool tests_only_the_product(Test test, const Use *use)
{
    const Poly *product = poly_multiply(use->rows, use->pitch);
    const Poly *rests[] = {poly_subtract(test.poly, product), poly_add(test.poly, product)};
    for (size_t i = 0; i < LENGTH(rests); i++)
        if (poly_is_constant(rests[i], NULL) ||
            (test.relation == ZERO &&
             (poly_as_symbol(rests[i]) || poly_as_symbol(poly_times(rests[i], -1)))))
            return true;
    return false;
}

// Whether a test or assertion on this path, or on one that was merged into it, is of the wanted
// kind.
static bool has_branch(const Fact *facts, bool (*is_wanted)(const Call *, const Use *, Test),
                       const Call *call, const Use *use)
{
    for (const Fact *fact = facts; fact; fact = fact->previous) {
        const Choice *merged = fact->either;
        if (merged ? has_branch(merged->sides[0], is_wanted, call, use) ||
                         has_branch(merged->sides[1], is_wanted, call, use)
                   : fact->origin == FROM_BRANCH && is_wanted(call, use, fact->test))
            return true;
    }
    return false;
}

static bool relates_the_sizes(const Call *call, const Use *use, Test test)
{
    (void)call;
    return !tests_only_the_product(test, use) && is_tested(test, use->rows, use->pitch) &&
           is_tested(test, use->pitch, use->rows);
}

// Whether another operand has the same rows, and all have the same ld, as when a square matrix is
// applied in bands.
static bool has_a_twin_block(const Call *call, const Use *use)
{
    bool has_twin = false, is_a_product = false;
    list_each (const Use, other, &call->uses) {
        if (other->param == use->param || !use_is_matrix(other))
            continue;
        if (!are_equal(call, use->operand->ld, other->operand->ld))
            return false;
        has_twin |= other->rows == use->rows;
        is_a_product |= other->rows != use->rows;
    }
    return has_twin && is_a_product;
}

static bool has_columns_as_ld(Call *call, const Use *use)
{
    return use->pitch == use->columns ||
           are_equal(call, use->operand->ld, call_term_param(call, use->operand->columns));
}

// `U * Vt` with only the first rows of a square Vt, and every other operand dense.
static bool is_a_truncated_product(Call *call, const Use *use)
{
    size_t dense = 0;
    list_each (const Use, other, &call->uses) {
        if (!use_is_matrix(other) || other->param == use->param)
            continue;
        if (!are_equal(call, other->operand->ld, call_term_param(call, other->operand->rows)) ||
            (other > use && !other->is_written) || (other->is_written && other->rows == use->rows))
            return false;
        dense++;
    }
    ParamIndex op = use->operand->op;
    return dense >= 2 && has_columns_as_ld(call, use) && !use->is_written && op != NO_PARAM &&
           poly_is(call->record->arguments[op].poly, OP_N);
}

// A size that was not followed may be that of the taller matrix.
static bool may_have_room(const Call *call, const Use *use)
{
    if (use->end && use->end->kinds & SYMBOL_OPAQUE)
        return true;
    const Poly *taller = poly_times(poly_multiply(use->pitch, use->columns), use->element_size);
    return proves(call->facts, SIZES, test_at_least(use->end, taller));
}

// `i * stride`, where the stride is a number from outside that is none of the operand's sizes.
static bool steps_through_a_batch(const Use *use)
{
    const Poly *offset = use->pointer.poly;
    SymbolList symbols = {0};
    poly_gather_symbols(offset, &symbols);
    return offset->count == 1 && offset->kinds & SYMBOL_COUNTER && offset->kinds & SYMBOL_FREE &&
           !mentions_any(&symbols, use->rows) && !mentions_any(&symbols, use->pitch);
}

// Also where the divisor has several terms, as `(side - window + 1) * filters` has.
static bool is_a_multiple_of(const Poly *size, const Poly *divisor)
{
    if (!size || !divisor || divisor->count < 2)
        return poly_divide_exactly(size, divisor);
    const Poly *factor = poly_divide_exactly(poly_from_monomial(size->algebra, size->terms[0]),
                                             poly_from_monomial(size->algebra, divisor->terms[0]));
    return poly_multiply(divisor, factor) == size;
}

// An offset shows a block of a larger matrix, unless it counts whole operands, as in a batch.
static bool starts_inside_a_matrix(const Use *use)
{
    const Poly *whole = poly_times(poly_multiply(use->rows, use->columns), use->element_size);
    return use->pointer.kind == VALUE_POINTER && !poly_is(use->pointer.poly, 0) &&
           !is_a_multiple_of(use->pointer.poly, whole) && !steps_through_a_batch(use);
}

static bool tests_the_op(const Call *call, const Use *use, Test test)
{
    return poly_mentions(test.poly, poly_as_symbol(call->record->arguments[use->operand->op].poly));
}

// An op that is read from a field or a global, and never tested, may only ever have one value.
static bool has_a_stored_op(const Call *call, const Use *use)
{
    ParamIndex op = use->operand->op;
    const Symbol *symbol = op == NO_PARAM ? NULL : poly_as_symbol(call->record->arguments[op].poly);
    return symbol && symbol->kind & (SYMBOL_STATE | SYMBOL_GAP) &&
           !poly_mentions(call->record->arguments[use->operand->ld].poly, symbol) &&
           !has_branch(call->record->state->facts, tests_the_op, call, use);
}

// Whether the ld is written just as a size that the operand does not have. An ld with a name of its
// own is often shared by all matrices, and a square or a column is often the top of a taller one.
static bool is_a_third_size(const Call *call, const Use *use)
{
    if (use->rows == use->columns || poly_is(use->columns, 1))
        return false;
    list_each (const Use, other, &call->uses)
        if (other != use && use->pointer.region && other->pointer.region == use->pointer.region)
            return false;
    ParamIndex ld = use->operand->ld;
    for (ParamIndex i = 0; i < call->routine->arity; i++)
        if (call->routine->params[i].role == ROLE_SIZE &&
            are_written_alike(call, ld, i, blame_level(call, ld)))
            return true;
    return false;
}

static bool has_another_size_as_ld(Call *call, const Limit *limit)
{
    const Use *use = limit->use;
    return limit->kind == LIMIT_LD && use->operand->form == FORM_MATRIX &&
           use->operand->ld != NO_PARAM && use->rows && use->columns && use->pitch &&
           use->pitch != use->rows &&
           !are_equal(call, use->operand->ld, call_term_param(call, use->operand->rows)) &&
           (has_columns_as_ld(call, use) || is_a_third_size(call, use));
}

static bool may_be_a_block(const Call *call, const Use *use)
{
    return !are_independent(use->rows, use->pitch) || is_a_share_of(use->rows, use->pitch) ||
           pitch_is_confirmed(use) || may_have_room(call, use) ||
           has_branch(call->scenario.facts, relates_the_sizes, call, use);
}

static bool is_suspect(Call *call, const Limit *limit)
{
    const Use *use = limit->use;
    Use unchanged = *use;
    unchanged.rows = if_unchanged(use->rows);
    unchanged.columns = if_unchanged(use->columns);
    unchanged.pitch = if_unchanged(use->pitch);
    return limit->ruling.verdict != VERDICT_PROVED && !may_be_a_block(call, use) &&
           !may_be_a_block(call, &unchanged) && !starts_inside_a_matrix(use) &&
           !has_a_twin_block(call, use) && !is_a_truncated_product(call, use) &&
           !has_a_stored_op(call, use);
}

static bool is_conjugate_by_elimination(const Call *call, const Fact *facts, ParamIndex op)
{
    const Poly *value = call->record->arguments[op].poly;
    return value && !poly_is_constant(value, NULL) &&
           proves(facts, SIZES, (Test){NOT_ZERO, poly_plus(value, -OP_N)}) &&
           proves(facts, SIZES, (Test){NOT_ZERO, poly_plus(value, -OP_T)});
}

void check_other_dimension(Call *call)
{
    list_each (const Limit, limit, &geometry_of(call)->limits) {
        const Use *use = limit->use;
        if (!has_another_size_as_ld(call, limit))
            continue;
        if (!call->faults.count &&
            proves(call->facts, SIZES, test_at_least(use->pitch, poly_plus(use->rows, 1))))
            call->shows_a_block = true;
        if (call->is_coarse || !is_suspect(call, limit))
            continue;
        Ruling ruling = {VERDICT_FAULTY, .severity = SEVERITY_WARNING, .is_suspicion = true,
                         .facts = facts_of_failure(call, limit->facts, limit->margin)};
        ParamIndex ld = use->operand->ld, op = use->operand->op;
        // Code that tests `op == CUBLAS_OP_T` does not provide for CUBLAS_OP_C, and is not meant
        // to.
        if (!ruling.facts ||
            (op != NO_PARAM && is_conjugate_by_elimination(call, ruling.facts, op)))
            continue;
        // A fault for one value of the op stays with its path, since that may be the op's own test.
        bool op_varies =
            op != NO_PARAM && !poly_is_constant(call->record->arguments[op].poly, NULL);
        list_each (Fault *const, earlier, &call->faults)
            (*earlier)->is_also_suspect |= !op_varies && rule_is_about_shapes((*earlier)->rule);
        if (shapes_are_explained(call))
            continue;
        Fault *fault =
            fault_report((Fault){call, RULE_LEADING_DIMENSION, ruling, .culprit = ld, .use = use});
        fault_say(fault, "%s is %s, %s the stored %s, but it must cover its %s rows",
                  param_name(call, ld), quote_argument(fault, ld),
                  has_columns_as_ld(call, use) ? "the number of columns of" : "which is no size of",
                  param_name(call, use->param), quote_term(fault, use->operand->rows, use->rows));
        if (op_varies)
            fault_note(fault, call->record->site->location,
                       "the stored shape depends on %s, and %s does not follow it",
                       param_name(call, op), param_name(call, ld));
        explain_limit(fault, limit);
    }
}
