// Compares calls with each other. A matrix that one call writes or reads with one pitch should have
// the same pitch in the next call, unless that is a reshape.
#include "analyzer/checks/checks.h"

typedef struct {
    const Call *call;
    const Use *use;
} EarlierUse;

static bool is_a_whole_matrix(const Use *use)
{
    return use_is_matrix(use) && use->kind == USE_DIRECT && use->operand->form == FORM_MATRIX &&
           use->pointer.kind == VALUE_POINTER && poly_is(use->count, 1) && use->rows &&
           use->columns && use->pitch && !poly_is(use->rows, 1) && !poly_is(use->columns, 1) &&
           use->operand->ld != NO_PARAM &&
           !((use->rows->kinds | use->columns->kinds | use->pitch->kinds) &
             ~(unsigned)(SYMBOL_FREE | SYMBOL_QUOTIENT));
}

// The numbers at a place: by their contents, or else by the last write to the region.
typedef struct {
    const Region *region;
    const Poly *offset;
    const Contents *contents;
    const Write *last_write;
    size_t epoch;
} DataKey;

static DataKey data_read(const Call *call, const Use *use)
{
    DataKey key = {use->pointer.region, .offset = use->pointer.poly};
    const Write *write = layout_find(call->record->state, use->pointer.region, use->pointer.poly);
    Object object = state_object(call->record->state, use->pointer.region);
    if (write)
        key.contents = write->contents;
    else
        key.last_write = object.writes, key.epoch = object.epoch;
    return key;
}

static DataKey data_left(const Call *call, const Use *use)
{
    return use->is_written ? (DataKey){use->pointer.region, use->pointer.poly,
                                       .contents = call->record->outputs[use->param].contents}
                           : data_read(call, use);
}

static void note_use(Call *call, const Use *use)
{
    DataKey key = data_left(call, use);
    // Constant or random numbers are as good in one order as in another.
    bool has_an_order = key.contents ? key.contents->kind == CONTENTS_COMPUTED ||
                                           key.contents->kind == CONTENTS_UNKNOWN
                                     : !use->is_written && use->is_read == ANSWER_YES;
    if (has_an_order && !table_find(call->earlier_uses, &key, sizeof key))
        table_insert(call->earlier_uses, &key, sizeof key,
                     arena_new(call->engine->arena, EarlierUse, call, use));
}

// Two sizes from outside may be equal by an unseen invariant, as one layer's outputs are the next
// one's inputs. So two pitches differ only by a constant, or if each is the other use's column
// count.
static bool are_different(const Use *use, const Use *other)
{
    if (use->pitch == other->pitch)
        return false;
    return poly_is_constant(poly_subtract(use->pitch, other->pitch), NULL) ||
           (use->pitch == other->columns && other->pitch == use->columns);
}

static bool is_a_reshape(const Use *use, const Use *other)
{
    bool is_transposition = use->rows == other->columns && use->columns == other->rows;
    bool is_dense = use->pitch == use->rows && other->pitch == other->rows;
    if (poly_divide_exactly(use->pitch, other->pitch) ||
        poly_divide_exactly(other->pitch, use->pitch))
        return !is_transposition || !is_dense; // columns joined, split or skipped
    return is_dense && !is_transposition &&
           poly_multiply(use->rows, use->columns) == poly_multiply(other->rows, other->columns);
}

static bool asks_for_an_operand(const Call *call, const Fact *test)
{
    list_each (const Use, use, &call->uses)
        if (use->pointer.region && !test->either && test->test.relation == NOT_ZERO &&
            test->test.poly == region_root(use->pointer.region)->address)
            return true;
    return false;
}

// Whether the earlier call runs whenever the later one does, or is only skipped where its own
// result is not wanted, as in `if (gradient) ...`. Any other test may choose between two layouts.
static bool runs_before(const Call *earlier, const Call *call)
{
    const Fact *path = earlier->record->state->facts;
    for (const Fact *common = facts_in_common(path, call->record->state->facts); path != common;
         path = path->previous)
        if (!path->is_assertion && (!asks_for_an_operand(earlier, path) ||
                                    proves(call->facts, SIZES, test_negated(path->test))))
            return false;
    return true;
}

static bool share_another_input(const Call *call, const Call *earlier, const Region *region)
{
    list_each (const Use, use, &call->uses)
        list_each (const Use, other, &earlier->uses)
            if (!use_is_scalar(use) && !use->is_written && use->pointer.region != region &&
                use->pointer.region == other->pointer.region)
                return true;
    return false;
}

static void check_use(Call *call, const Use *use)
{
    DataKey key = data_read(call, use);
    const EarlierUse *earlier = table_find(call->earlier_uses, &key, sizeof key);
    const Use *other = earlier ? earlier->use : NULL;
    if (!other || earlier->call->record->site == call->record->site ||
        earlier->call->faults.count || other->element_size != use->element_size ||
        (!other->is_written && !runs_before(earlier->call, call)) || !are_different(use, other) ||
        is_a_reshape(use, other))
        return;
    // Numbers from elsewhere may be all ones, or the random inputs of a benchmark that tries each
    // op.
    if (!key.contents && (use->pitch != other->columns || other->pitch != use->columns ||
                          share_another_input(call, earlier->call, key.region)))
        return;
    Test differs = test_negated(test_equal(use->pitch, other->pitch));
    Ruling ruling = {VERDICT_FAULTY, .severity = SEVERITY_WARNING,
                     .facts = facts_of_failure(call, facts_assume(call->facts, differs),
                                               poly_constant(call->engine->algebra, -1))};
    if (!ruling.facts)
        return;
    ParamIndex ld = use->operand->ld;
    Fault *fault =
        fault_report((Fault){call, RULE_LEADING_DIMENSION, ruling, .culprit = ld, .use = use});
    fault->obstacle = "each of the two calls is valid by itself";
    fault_say(fault, "%s is %s, but an earlier call %s %s with its columns %s apart",
              param_name(call, ld), quote_argument(fault, ld), other->is_written ? "wrote" : "read",
              quote_buffer(fault, use), poly_text(other->pitch));
    fault_note(fault, earlier->call->record->site->location,
               "here it is %s by %s, and the later call takes it as %s by %s",
               poly_text(other->rows), poly_text(other->columns), poly_text(use->rows),
               poly_text(use->columns));
}

static bool shows_a_layout(Call *call, const Use *use)
{
    return call->routine->action == ACTION_COMPUTE && is_a_whole_matrix(use) &&
           !goes_element_by_element(call, use);
}

void check_other_calls(Call *call)
{
    list_each (const Use, use, &call->uses)
        if (!call->faults.count && use->is_read == ANSWER_YES && shows_a_layout(call, use))
            check_use(call, use);
    list_each (const Use, use, &call->uses)
        if (!call->scenario.decisions && shows_a_layout(call, use))
            note_use(call, use);
}
