#include "analyzer/obligations/indices.h"

#include "analyzer/engine/state/trace.h"
#include "analyzer/obligations/formula.h"
#include "analyzer/obligations/source.h"
#include "common/text.h"
#include "rules/formula.h"

#include <math.h>

typedef enum { AXIS_ROW, AXIS_COLUMN, AXIS_SUM, AXIS_BATCH, AXIS_COUNT } IndexAxis;

// An operand as the call walks it. An axis that it does not depend on has no stride.
typedef struct {
    const Poly *extents[AXIS_COUNT], *strides[AXIS_COUNT];
    IndexAxis contiguous; // AXIS_COUNT for a vector
    const Tensor *tensor;
} OperandWalk;

typedef struct {
    Call *call;
    const Intent *intent;
    int walk_count;
    OperandWalk walks[1 + 2 * MAX_SUMMANDS];
    IndexAxis axes[MOST_INDICES];
} Matching;

static Answer both(Answer a, Answer b)
{
    return a == ANSWER_NO || b == ANSWER_YES ? a : b;
}

static Answer either(Answer a, Answer b)
{
    return a == ANSWER_YES || b == ANSWER_NO ? a : b;
}

static Value pointer_named(Call *call, const Intent *intent, const char *name)
{
    const Frame *frame = frame_at(call, intent->level);
    const IrCall *site = site_at(call, intent->level)->call;
    const Value *given = intent->level ? frame_at(call, intent->level - 1)->given : call->arguments;
    Value variable = value_named(call, frame, name), found = {0};
    for (size_t i = 0; i < site->arguments.count; i++) {
        const char *text = site->arguments.items[i].text;
        if (given[i].kind == VALUE_POINTER &&
            text_mentions(text, name, frame->function->unit->is_fortran) &&
            (!found.region || value_equal(given[i], variable)))
            found = given[i];
    }
    return found.region ? found : variable;
}

const char *intent_resolve(Call *call, Intent *intent)
{
    const Annotation *annotation = &intent->annotation;
    intent->result = pointer_named(call, intent, annotation->result.name);
    if (intent->result.kind != VALUE_POINTER)
        return annotation->result.name;
    for (int i = 0; i < annotation->term_count; i++)
        for (int j = 0; j < annotation->terms[i].tensor_count; j++) {
            const char *name = annotation->terms[i].tensors[j].name;
            intent->tensors[i][j] = pointer_named(call, intent, name);
            if (intent->tensors[i][j].kind != VALUE_POINTER)
                return name;
        }
    return NULL;
}

static bool is_copied_whole(const Region *from, const Region *to, const Frame *wrapper)
{
    for (const Event *event = to->last_event; event; event = event->previous)
        if (event->kind == EVENT_COPY && event->copy->from.region == from &&
            frame_leads_to(wrapper, event->frame) &&
            !poly_depends_on(event->offset, SYMBOL_COUNTER))
            return true;
    return false;
}

bool intent_names(const Call *call, const Intent *intent, Value named, ParamIndex operand)
{
    Value pointer = call->arguments[operand];
    if (pointer.kind != VALUE_POINTER)
        return false;
    if (pointer.region == named.region)
        return pointer.poly == named.poly || poly_at_start(pointer.poly) == named.poly;
    if (pointer.region->kind == REGION_MIRROR && pointer.region->parent == named.region)
        return true;
    const Frame *wrapper = intent->level ? frame_at(call, intent->level - 1) : NULL;
    return wrapper && (is_copied_whole(named.region, pointer.region, wrapper) ||
                       is_copied_whole(pointer.region, named.region, wrapper));
}

// False if its shape is not known. `first` and `second` are the axes of op(X).
static bool add_walk(Matching *matching, Factor factor, IndexAxis first, IndexAxis second,
                     const Tensor *tensor)
{
    const Call *call = matching->call;
    const Use *use = call->uses.items, *end = use + call->uses.count;
    while (use < end && (use->param != factor.operand || use->kind == USE_TABLE))
        use++;
    if (use == end || !use->is_described || !use->rows || !use->columns || !use->pitch ||
        factor.op != NO_PARAM ||
        (use->operand->form != FORM_MATRIX && use->operand->form != FORM_VECTOR))
        return false;
    bool is_vector = use->operand->form == FORM_VECTOR;
    bool is_turned = (factor.traits & FACTOR_TRANSPOSED) != 0;
    is_turned ^= is_vector || operand_is_by_rows(&call->numbers, use->operand);
    IndexAxis along = is_turned ? second : first, across = is_turned ? first : second;
    OperandWalk *walk = &matching->walks[matching->walk_count++];
    *walk = (OperandWalk){.contiguous = is_vector ? AXIS_COUNT : along, .tensor = tensor};
    walk->extents[along] = use->rows;
    walk->strides[along] = call->engine->algebra->one;
    walk->extents[across] = use->columns;
    walk->strides[across] = use->pitch;
    // The matrices of a pointer array are apart, wherever they are.
    bool is_indirect = use->kind == USE_ENTRY;
    walk->extents[AXIS_BATCH] =
        is_indirect ? call_term(matching->call, use->operand->count) : use->count;
    walk->strides[AXIS_BATCH] = is_indirect               ? poly_multiply(use->pitch, use->columns)
                                : poly_is(use->stride, 0) ? NULL
                                                          : use->stride;
    return true;
}

// Whether the batch comes where the tensor has it: outside the matrices, or between their runs.
static Answer batch_fits(const Matching *matching, const OperandWalk *walk, const IndexAxis *order,
                         int count)
{
    int place = 0;
    while (place < count && order[place] != AXIS_BATCH)
        place++;
    if (place == count || count == 1 || poly_is(walk->extents[AXIS_BATCH], 1))
        return ANSWER_YES;
    const Fact *facts = matching->call->facts;
    const Poly *stride = walk->strides[AXIS_BATCH];
    Answer fits = ANSWER_YES;
    for (int i = 0; i < count; i++) {
        if (i == place || poly_is(walk->extents[order[i]], 1))
            continue;
        const Poly *other = walk->strides[order[i]];
        const Poly *span =
            poly_plus(poly_multiply(other, poly_plus(walk->extents[order[i]], -1)), 1);
        fits = both(fits, facts_decide(facts, SIZES,
                                       i > place ? test_at_least(stride, span)
                                                 : test_at_least(other, poly_plus(stride, 1))));
    }
    return fits;
}

static Answer walk_fits(const Matching *matching, const OperandWalk *walk)
{
    IndexAxis order[MOST_INDICES]; // the tensor's axes, the slowest first
    int count = 0;
    bool is_used[AXIS_COUNT] = {0};
    for (int i = 0; i < walk->tensor->rank; i++) {
        IndexAxis axis = matching->axes[walk->tensor->indices[i]];
        if (count && order[count - 1] == axis)
            continue;
        if (is_used[axis] || !walk->strides[axis])
            return ANSWER_NO;
        is_used[axis] = true;
        order[count++] = axis;
    }
    for (IndexAxis axis = 0; axis < AXIS_COUNT; axis++)
        if (!is_used[axis] && walk->strides[axis] && !poly_is(walk->extents[axis], 1))
            return ANSWER_NO;
    // An axis of length 1 may stand anywhere.
    int last = count - 1;
    while (last > 0 && poly_is(walk->extents[order[last]], 1))
        last--;
    if (last >= 0 && walk->contiguous != AXIS_COUNT && order[last] != walk->contiguous &&
        !poly_is(walk->extents[walk->contiguous], 1))
        return ANSWER_NO;
    return batch_fits(matching, walk, order, count);
}

// Indices that share an axis, as `b` and `t` do for B*T rows, must do so in every array, in one
// order.
static bool fusions_agree(const Matching *matching)
{
    unsigned signatures[AXIS_COUNT] = {0};
    for (int w = 0; w < matching->walk_count; w++) {
        const Tensor *tensor = matching->walks[w].tensor;
        unsigned own[AXIS_COUNT] = {0};
        for (int i = 0; i < tensor->rank; i++) {
            IndexAxis axis = matching->axes[tensor->indices[i]];
            own[axis] = 8 * own[axis] + (unsigned)tensor->indices[i] + 1;
        }
        for (IndexAxis axis = 0; axis < AXIS_COUNT; axis++) {
            if (own[axis] && signatures[axis] && own[axis] != signatures[axis])
                return false;
            signatures[axis] = own[axis] ? own[axis] : signatures[axis];
        }
    }
    return true;
}

static Answer assign_axes(Matching *matching, int index)
{
    if (index == matching->intent->annotation.index_count) {
        Answer fits = fusions_agree(matching) ? ANSWER_YES : ANSWER_NO;
        for (int i = 0; i < matching->walk_count && fits != ANSWER_NO; i++)
            fits = both(fits, walk_fits(matching, &matching->walks[i]));
        return fits;
    }
    Answer any = ANSWER_NO;
    for (IndexAxis axis = 0; axis < AXIS_COUNT && any != ANSWER_YES; axis++) {
        matching->axes[index] = axis;
        any = either(any, assign_axes(matching, index + 1));
    }
    return any;
}

static void note_scalar(Call *call, ParamIndex scalar, double stated, IntentMatch *match)
{
    double value = call_scalar_number(call, scalar);
    match->has_open_scalar |= isnan(value) || (scalar == NO_PARAM && value != stated);
    if (scalar != NO_PARAM && fabs(value - stated) > 1e-3 * fabs(stated)) {
        match->scalar = scalar;
        match->stated = stated;
    }
}

// Gives each summand from `next` on one of the terms in `unused`, or none, and tries the axes.
static IntentMatch pair_terms(Matching matching, int next, unsigned unused, IntentMatch so_far)
{
    Call *call = matching.call;
    const Intent *intent = matching.intent;
    const Formula *formula = call->routine->formula;
    if (next == formula->summand_count) {
        so_far.layout = unused ? ANSWER_NO : assign_axes(&matching, 0);
        so_far.obstacle = "the strides of its batch cannot be compared";
        return so_far;
    }
    Summand summand = summand_in_call(&call->numbers, formula->summands[next]);
    IntentMatch best = {ANSWER_NO, .scalar = NO_PARAM};
    for (int choice = 0;
         choice < 2 * MOST_TERMS && !(best.layout == ANSWER_YES && best.scalar == NO_PARAM);
         choice++) {
        int t = choice / 2, swap = choice % 2, count = summand.factor_count;
        const AnnotationTerm *term = &intent->annotation.terms[t];
        if (!(unused >> t & 1) || term->tensor_count != count || swap >= count)
            continue;
        Matching tried = matching;
        IntentMatch match = so_far;
        bool is_named = true, is_known = true;
        for (int i = 0; i < count && i < 2; i++) {
            is_named &= intent_names(call, intent, intent->tensors[t][i ^ swap],
                                     summand.factors[i].operand);
            is_known &= add_walk(&tried, summand.factors[i], i ? AXIS_SUM : AXIS_ROW,
                                 i + 1 < count ? AXIS_SUM : AXIS_COLUMN, &term->tensors[i ^ swap]);
        }
        if (!is_named)
            continue;
        if (!term->has_named_scale)
            note_scalar(call, summand.scalar, term->scale, &match);
        match = is_known ? pair_terms(tried, next + 1, unused & ~(1U << t), match)
                         : (IntentMatch){ANSWER_UNKNOWN, NO_PARAM,
                                         .obstacle = "an op or a shape is not known"};
        best = either(best.layout, match.layout) == match.layout ? match : best;
    }
    if (best.layout != ANSWER_NO || summand.scalar == NO_PARAM)
        return best;
    note_scalar(call, summand.scalar, 0, &so_far);
    return pair_terms(matching, next + 1, unused, so_far);
}

static bool has_plain_factors(const Formula *formula)
{
    for (int i = 0; i < formula->summand_count; i++)
        for (int j = 0; j < formula->summands[i].factor_count; j++)
            if (formula->summands[i].factors[j].traits &
                (FACTOR_INVERSE | FACTOR_DIAGONAL | FACTOR_SYMMETRIC | FACTOR_HERMITIAN))
                return false;
    return true;
}

IntentMatch intent_match(Call *call, const Intent *intent)
{
    const Formula *formula = call->routine->formula;
    const Annotation *annotation = &intent->annotation;
    Matching matching = {call, .intent = intent};
    IntentMatch match = {ANSWER_UNKNOWN, .scalar = NO_PARAM};
    ParamIndex side = routine_param(call->routine, ROLE_SIDE);
    if (!has_plain_factors(formula) ||
        term_holds(formula->is_complete, &call->numbers, ANSWER_YES) != ANSWER_YES)
        match.obstacle = "an annotation cannot state what this routine does";
    else if ((side != NO_PARAM && call->numbers.values[side] == UNKNOWN_NUMBER) ||
             !add_walk(&matching, (Factor){formula->result, NO_PARAM, 0}, AXIS_ROW, AXIS_COLUMN,
                       &annotation->result))
        match.obstacle = "the side or the shape of the result is not known";
    else
        match = pair_terms(matching, 0, (1U << annotation->term_count) - 1, match);
    return match;
}
