// A stride leads from each matrix of a batch to the next: outputs must not overlap, and it must not
// lead out of the buffer or between the matrices.
#include "analyzer/checks/checks.h"
#include "analyzer/solver/rewrite.h"

static Fault *report(Call *call, const Use *use, Ruling ruling)
{
    const Corrections *corrections =
        geometry_of(call)->broken ? corrections_of(call) : &(Corrections){0};
    // Matrices that lie side by side overlap when it is the ld that is too small.
    ChangeKind kind = corrections->is_unrivalled[CHANGE_OF_LDS] ? CHANGE_OF_LDS : CHANGE_OF_STRIDE;
    const Correction *correction = corrections->best[kind];
    return fault_report((Fault){call, RULE_BATCH_STRIDE, ruling, .culprit = use->operand->stride,
                                .use = use, .correction = correction});
}

static const char *stride_is(const Fault *fault)
{
    return string_format(fault->call->engine->arena, "%s is %s",
                         param_name(fault->call, fault->culprit),
                         quote_argument(fault, fault->culprit));
}

// Whether the stride is to blame for an overrun. With a stride of exactly one matrix, the buffer
// is.
static bool strides_out_of_buffer(Call *call, const Limit *limit)
{
    const Use *use = limit->use;
    const Poly *first_end =
        poly_add(use->pointer.poly, poly_times(use_block_span(use), use->element_size));
    return (limit->kind == LIMIT_START ||
            (limit->kind == LIMIT_END &&
             proves(call->facts, SIZES, test_at_least(use->end, first_end)))) &&
           !poly_is(use->count, 1) &&
           (use->stride != poly_multiply(use->pitch, use->columns) || use->end == first_end);
}

// Warns if the buffer holds exactly the dense batch, but the stride is less than one matrix.
static void check_short_stride(Call *call, const Use *use)
{
    const Poly *matrix = poly_multiply(use->rows, use->columns);
    if (!use_is_matrix(use) || use->operand->stride == NO_PARAM || use->pitch != use->rows ||
        poly_is(use->count, 1) || !use->end || !poly_is(use->pointer.poly, 0) ||
        use->is_touched == ANSWER_NO ||
        use->end != poly_times(poly_multiply(matrix, use->count), use->element_size) ||
        !proves(call->facts, SIZES, (Test){NOT_NEGATIVE, poly_plus(use->stride, -1)}))
        return;
    Ruling ruling = rule_on(call, call->facts, poly_subtract(use->stride, matrix));
    if (ruling.verdict != VERDICT_FAULTY)
        return;
    ruling.severity = SEVERITY_WARNING;
    Fault *fault = report(call, use, ruling);
    fault_say(fault, "%s, but the matrices in %s are %s apart", stride_is(fault),
              quote_buffer(fault, use), count_elements(use, poly_times(matrix, use->element_size)));
    note_allocation(fault, use);
}

// Warns if the batch is that of a tensor, whose matrices the call takes as they are, but at another
// stride.
static void check_stride_of_tensor(Call *call, const Use *use)
{
    Pattern tensor;
    if (!use_is_matrix(use) || use->kind != USE_DIRECT || use->operand->stride == NO_PARAM ||
        use->is_touched == ANSWER_NO || !use_tensor_pattern(call, use, &tensor) ||
        tensor.dimensions.count != 2 || tensor.run != use->rows)
        return;
    const Poly *pitch = in_bytes(use, use->pitch);
    bool is_first = tensor.dimensions.items[0].stride == pitch;
    Dimension columns = tensor.dimensions.items[!is_first],
              batch = tensor.dimensions.items[is_first];
    const Poly *stride = in_bytes(use, use->stride);
    const Poly *difference = poly_subtract(stride, batch.stride);
    SymbolList symbols = {0};
    poly_gather_symbols(difference, &symbols);
    list_each (Symbol *const, symbol, &symbols)
        if (!symbols_contain(&call->sizes, *symbol))
            return;
    if (!difference || poly_is(difference, 0) || poly_is(stride, 0) || columns.stride != pitch ||
        columns.count != use->columns || batch.count != use->count)
        return;
    const Fact *facts =
        facts_of_failure(call, facts_assume(call->facts, (Test){NOT_ZERO, difference}),
                         poly_constant(call->engine->algebra, -1));
    if (!facts)
        return;
    Fault *fault =
        report(call, use, (Ruling){VERDICT_FAULTY, .severity = SEVERITY_WARNING, .facts = facts});
    fault_say(fault, "%s, but the matrices in %s are %s apart", stride_is(fault),
              quote_buffer(fault, use), count_elements(use, batch.stride));
    note_allocation(fault, use);
}

// The operand whose matrices are as large as this one's stride, or NULL.
static const Use *find_owner_of_stride(const Call *call, const Use *use)
{
    list_each (const Use, other, &call->uses)
        if (use_is_matrix(other) && use->stride == poly_multiply(other->pitch, other->columns))
            return other;
    return NULL;
}

// Warns if the stride is the size of another operand's matrices, even where the buffer's is
// unknown.
static void check_stride_of_other(Call *call, const Use *use)
{
    const Use *other = use->stride ? find_owner_of_stride(call, use) : NULL;
    if (!other || !use_is_matrix(use) || use->kind != USE_DIRECT ||
        use->operand->stride == NO_PARAM || use->is_touched == ANSWER_NO ||
        poly_is(use->count, 1) || use->pitch != use->rows || !poly_is(use->pointer.poly, 0))
        return;
    const Poly *own = poly_multiply(use->rows, use->columns);
    if (use->stride != own &&
        proves(call->facts, SIZES, test_at_least(use->stride, poly_plus(own, 1))))
        call->shows_a_block = true;
    const Poly *spaced = in_bytes(use, poly_multiply(use->stride, use->count));
    if (!are_unrelated_sizes(call, use->stride, own) ||
        (use->end && proves(call->facts, SIZES, test_at_least(use->end, spaced))))
        return;
    Ruling ruling = {VERDICT_FAULTY, .severity = SEVERITY_WARNING, .is_suspicion = true,
                     .facts = facts_of_failure(call, call->facts, poly_subtract(use->stride, own))};
    if (!ruling.facts)
        return;
    Fault *fault = report(call, use, ruling);
    fault->obstacle = "the size of the buffer is not known";
    fault_say(fault, "%s, the size of a matrix of %s, but each of %s has %s", stride_is(fault),
              use_name(call, other), use_name(call, use), count_elements(use, in_bytes(use, own)));
}

void check_batch_stride(Call *call)
{
    list_each (const Limit, limit, &geometry_of(call)->limits) {
        const Use *use = limit->use;
        if (limit->kind == LIMIT_SPACING)
            settle(call, OBLIGATION_SPACING, use->param, limit->ruling);
        if (limit->ruling.verdict != VERDICT_FAULTY || use->kind != USE_DIRECT ||
            use->operand->stride == NO_PARAM || shapes_are_explained(call) ||
            operand_has_fault(call, use->param))
            continue;
        if (limit->kind == LIMIT_SPACING) {
            Fault *fault = report(call, use, limit->ruling);
            fault_say(
                fault,
                "%s, so the results overlap: each spans %s, and they are written at the same time",
                stride_is(fault),
                count_elements(use, poly_times(use_block_span(use), use->element_size)));
            explain_limit(fault, limit);
        } else if (strides_out_of_buffer(call, limit)) {
            Fault *fault = report(call, use, limit->ruling);
            fault_say(fault,
                      "%s, which leads out of %s before the batch ends; a stride counts elements",
                      stride_is(fault), quote_buffer(fault, use));
            explain_limit(fault, limit);
        }
    }
    list_each (const Use, use, &call->uses)
        if (!geometry_of(call)->broken && !shapes_are_explained(call))
            check_short_stride(call, use);
    list_each (const Use, use, &call->uses)
        if (!geometry_of(call)->broken && !shapes_are_explained(call))
            check_stride_of_tensor(call, use);
    list_each (const Use, use, &call->uses)
        if (!geometry_of(call)->broken && !shapes_are_explained(call))
            check_stride_of_other(call, use);
}
