// An annotation states what a call is to compute. With the intent certain, the call is either
// proved to compute that, or reported with the arguments that would.
#include "analyzer/checks/checks.h"
#include "analyzer/engine/state/trace.h"
#include "analyzer/fixes/rearrangements.h"
#include "analyzer/obligations/formula.h"
#include "analyzer/obligations/indices.h"
#include "analyzer/obligations/source.h"

#include <math.h>

// A corrected call that computes what is stated, and the evidence for its sizes.
typedef struct {
    const Rearrangement *rearrangement;
    Call *call;
    int support;
} MatchingCall;

// An annotation does not give sizes, so candidates are scored. Filling a buffer exactly counts
// most.
enum { KEEPS_TIGHT_LDS = 1, FILLS_A_BUFFER = 2 };

static void leave_open(Call *call, const char *reason)
{
    call->evidence =
        string_format(call->engine->arena, "not compared with its annotation: %s", reason);
}

static bool is_a_size(const Call *call, const Poly *value)
{
    for (ParamIndex i = 0; i < call->routine->arity; i++)
        if (call->routine->params[i].role == ROLE_SIZE && call_integer(call, i) == value)
            return true;
    return false;
}

// Negative if the call is not valid.
static int support_for_sizes(Call *call, const Rearrangement *rearrangement, bool *is_decisive)
{
    const Geometry *geometry = geometry_of(call);
    if (geometry->broken)
        return -1;
    list_each (const Limit, limit, &geometry->limits)
        if (limit->kind == LIMIT_LD && limit->ruling.verdict != VERDICT_PROVED &&
            is_a_size(call, limit->use->pitch))
            return -1;
    int filled = 0, matrices = 0;
    bool keeps_lds = !rearrangement->changes_lds;
    list_each (const Use, use, &call->uses) {
        if (!use_is_matrix(use) || use->is_touched == ANSWER_NO)
            continue;
        matrices++;
        filled += use->end && use->end == poly_add(use->pointer.poly, use_reach(call, use));
        keeps_lds &= use->pitch == use->rows || !is_a_size(call, use->pitch);
    }
    *is_decisive = filled == matrices || keeps_lds;
    return filled * FILLS_A_BUFFER + (keeps_lds ? KEEPS_TIGHT_LDS : 0);
}

// Why the edits may not suit every run of this call, or NULL.
static const char *why_not_general(const Call *call, int level)
{
    const Routine *routine = call->routine;
    for (ParamIndex i = 0; i < routine->arity; i++) {
        const IrArgument *argument = argument_at(call, i, level);
        Role role = routine->params[i].role;
        if (role == ROLE_OP && argument && argument->value->kind != IR_INTEGER &&
            routine->params[i].passing != PASS_LETTER)
            return "an op may have other values on other paths";
        for (ParamIndex j = 0;
             j < i && role == ROLE_SIZE && argument && frame_at(call, level)->caller; j++)
            if (routine->params[j].role == ROLE_SIZE &&
                call_integer(call, i) == call_integer(call, j) && argument_at(call, j, level) &&
                !string_equal(argument->text, argument_at(call, j, level)->text))
                return "sizes that are equal here may differ for another caller";
    }
    return NULL;
}

static MatchingCall find_repair(Call *call, const Intent *intent, const char **why_uncertain)
{
    RearrangementList all = list_rearrangements(call);
    MatchingCall best = {.support = -1};
    list_each (const Rearrangement, each, &all) {
        Call *varied = call_vary(call, each->arguments);
        bool is_decisive = false;
        if (!varied || intent_match(varied, intent).layout != ANSWER_YES)
            continue;
        int support = support_for_sizes(varied, each, &is_decisive);
        if (support > best.support) {
            best = (MatchingCall){each, varied, support};
            *why_uncertain =
                is_decisive ? NULL : "neither the buffers nor the lds show which size is which";
        } else if (support == best.support && support >= 0) {
            *why_uncertain = "other sizes would fit the annotation as well";
        }
    }
    return best;
}

static Fault *report(Call *call, const Intent *intent, Fault given, const char *mistake)
{
    given.call = call;
    given.rule = RULE_REFERENCE;
    given.ruling = ruling_of_fault(call, SEVERITY_ERROR);
    Fault *fault = fault_report(given);
    fault_say(fault, "the call does not compute `%s`%s%s", intent->remark->text,
              mistake ? ": " : "", mistake ? mistake : "");
    fault_note(fault, intent->remark->location, "that is stated here");
    fault_note(fault, call->record->site->location, "the call computes, %s",
               formula_both_ways(call, formula_names(call, intent->level)));
    call->agreement = AGREEMENT_BROKEN;
    call->evidence = "differs from its annotation";
    return fault;
}

// `must_report` is false where only the sizes are in doubt, which other rules explain if this
// cannot.
static void report_layout(Call *call, const Intent *intent, bool must_report)
{
    const char *why_uncertain = NULL;
    MatchingCall repair = find_repair(call, intent, &why_uncertain);
    if (!repair.call) {
        if (must_report)
            report(call, intent,
                   (Fault){.culprit = call->routine->formula->result,
                           .obstacle = "no call is known that computes what is stated"},
                   NULL);
        return;
    }
    Correction *correction =
        rearrangement_correction(call, repair.rearrangement, repair.call, intent->level);
    if (intent->level > 1)
        why_uncertain = "the wrappers may use these arguments for more than the call";
    correction->fix.why_uncertain =
        why_uncertain ? why_uncertain : why_not_general(call, correction->level);
    correction->fix.is_certain = correction->fix.summary && !correction->fix.why_uncertain;
    if (!must_report && !correction->fix.is_certain)
        return;
    Fault *fault = report(call, intent,
                          (Fault){.culprit = rearrangement_culprit(call, repair.rearrangement),
                                  .correction = correction},
                          rearrangement_mistake(call, repair.rearrangement));
    fault_note(fault, intent->remark->location, "the annotation asks for, %s",
               formula_both_ways(repair.call,
                                 rearrangement_names(call, repair.rearrangement, intent->level)));
}

// Whether the wrapper also changes the data in other ways, which may make up for a difference.
static bool does_more(const Call *call, const Frame *wrapper)
{
    const Trace *trace = call->engine->trace;
    list_each (Event *const, each, &trace->events) {
        const Event *event = *each;
        bool is_alike = event->kind == EVENT_PRODUCT &&
                        event->facts != call->record->state->facts &&
                        string_equal(event->product->routine->family, call->routine->family);
        bool is_data = data_type_is_floating(event->region->element) ||
                       event->region->holds_result ||
                       (event->kind == EVENT_STORE && event->value && event->value->reads);
        if (event != call->record->event && event->kind != EVENT_COPY && !is_alike && is_data &&
            frame_leads_to(wrapper, event->frame))
            return true;
    }
    return trace->is_abandoned;
}

// Whether each input that the call reads is one that the annotation names.
static bool has_only_named_inputs(const Call *call, const Intent *intent)
{
    list_each (const Use, use, &call->uses) {
        bool is_named = use_is_scalar(use) || use->is_written || use->is_read == ANSWER_NO ||
                        use->kind == USE_GROUP_ARRAY;
        for (int i = 0; i < intent->annotation.term_count; i++)
            for (int j = 0; j < intent->annotation.terms[i].tensor_count; j++)
                is_named |= intent_names(call, intent, intent->tensors[i][j], use->param);
        if (!is_named)
            return false;
    }
    return true;
}

// Whether the call is in a loop of the wrapper, as with one call for each matrix. Some of the
// annotation's indices then belong to that loop.
static bool is_in_wrappers_loop(const Call *call, const Intent *intent)
{
    list_each (const Use, use, &call->uses)
        if (intent->level && use->kind == USE_DIRECT && !use_is_scalar(use) &&
            use->pointer.region && use->is_written && use->pointer.poly != intent->result.poly &&
            use->pointer.region == intent->result.region)
            return true;
    return false;
}

static void hold_to_annotation(Call *call, Intent *intent)
{
    const char *unknown = intent_resolve(call, intent);
    if (unknown) {
        leave_open(call, string_format(call->engine->arena, "`%s` is not known to be an array here",
                                       unknown));
        return;
    }
    if (intent->level &&
        (does_more(call, frame_at(call, intent->level - 1)) || is_in_wrappers_loop(call, intent) ||
         !has_only_named_inputs(call, intent) ||
         !intent_names(call, intent, intent->result, call->routine->formula->result))) {
        leave_open(call, "the wrapper does more than this call");
        return;
    }
    IntentMatch match = intent_match(call, intent);
    if (!intent_names(call, intent, intent->result, call->routine->formula->result))
        match.layout = ANSWER_NO;
    bool may_report = call->engine->options->enabled[RULE_REFERENCE] && !call->faults.count;
    if (match.layout == ANSWER_UNKNOWN) {
        leave_open(call, match.obstacle);
    } else if (match.layout == ANSWER_NO || geometry_of(call)->broken) {
        if (may_report)
            report_layout(call, intent, match.layout == ANSWER_NO);
    } else if (match.scalar != NO_PARAM) {
        bool is_alpha = match.scalar == call->routine->formula->summands[0].scalar;
        if (may_report)
            report(call, intent,
                   (Fault){.culprit = match.scalar,
                           .correction = intent->level ? NULL
                                                       : correction_of_scalars(
                                                             call, is_alpha ? match.stated : NAN,
                                                             is_alpha ? NAN : match.stated)},
                   string_format(call->engine->arena, "%s is %s, not %g",
                                 param_name(call, match.scalar),
                                 formula_names(call, intent->level)[match.scalar], match.stated));
    } else {
        call->agreement = AGREEMENT_FOUND;
        call->evidence =
            match.has_open_scalar
                ? "proved to be as its annotation states, but for a scalar that is not known"
                : "proved to be as its annotation states";
    }
}

void check_annotation(Call *call)
{
    for (int level = 0; call->routine->formula && !call->is_coarse && !call->faults.count &&
                        level <= call->record->frame->depth;
         level++) {
        const IrRemark *remark = site_at(call, level)->call->annotation;
        if (!remark)
            continue;
        const IrUnit *unit = frame_at(call, level)->function->unit;
        Intent intent = {annotation_parse(call->engine->arena, remark->text, unit), remark,
                         .level = level};
        if (!intent.annotation.error)
            hold_to_annotation(call, &intent);
    }
}

void check_annotation_syntax(Arena *arena, const Program *program, FindingList *findings)
{
    Table seen = {.arena = arena};
    list_each (Function *const, function, &program->functions) {
        const IrUnit *unit = (*function)->unit;
        if (!table_add_string(&seen, unit->path))
            continue;
        list_each (const IrRemark, error, &unit->faulty_annotations)
            list_push(arena, findings,
                      (Finding){.rule = rule_name(RULE_REFERENCE),
                                .severity = SEVERITY_ERROR,
                                .location = error->location,
                                .call = error->location,
                                .message = string_format(arena, "the annotation is malformed: %s",
                                                         error->text),
                                .why_no_witness = "the fault is in a comment"});
    }
}
