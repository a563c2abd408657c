// The lower triangle of a matrix that is stored by rows is, to cuBLAS, the upper one. A call that
// names the other reads only the zeros that the program left there.
#include "analyzer/checks/checks.h"
#include "analyzer/obligations/reference.h"

#include <math.h>

enum { SAMPLES = 16, EFFORT = 100000 };

static bool reads_only_zeros(const Call *call, const Use *use, Evaluator *evaluator)
{
    Moment moment = call->record->event ? call->record->event->moment : *call->record->start;
    Iteration at = {moment.nest, .known_depth = MAX_NEST};
    int64_t order = number_of_poly(evaluator, &at, use->rows);
    int64_t pitch = number_of_poly(evaluator, &at, use->pitch);
    int64_t start = number_of_poly(evaluator, &at, use->pointer.poly);
    int64_t fill = call->numbers.values[routine_param(call->routine, ROLE_FILL)];
    if (order < 2 || pitch < order || pitch > INT32_MAX / 4 || start < 0 || fill < 0)
        return false;
    int filled = 0;
    for (uint64_t i = 0; i < SAMPLES; i++) {
        // Half of them are next to the diagonal, where even a band has numbers.
        int64_t high = 1 + (int64_t)(scramble(i, 0) % (uint64_t)(order - 1));
        int64_t low = i % 2 ? high - 1 : (int64_t)(scramble(i, 1) % (uint64_t)high);
        const int64_t indices[] = {[FILL_MODE_LOWER] = high + low * pitch,
                                   [FILL_MODE_UPPER] = low + high * pitch};
        double values[2];
        for (size_t side = 0; side < 2; side++)
            values[side] =
                evaluate_element(evaluator, &at, moment, use->pointer.region,
                                 start + indices[side] * use->element_size, use->element_size);
        if (values[fill == FILL_MODE_UPPER] != 0 || isnan(values[fill != FILL_MODE_UPPER]))
            return false;
        filled += values[fill != FILL_MODE_UPPER] != 0;
    }
    return 2 * filled >= SAMPLES;
}

void check_zero_triangle(Call *call)
{
    if ((!call->record->event && !call->record->start) || call->faults.count || call->agreement ||
        call->is_coarse || call->record->state->lost_statements ||
        call->engine->trace->is_abandoned)
        return;
    list_each (const Use, use, &call->uses) {
        if (!use_is_matrix(use) || !use->operand->is_triangle ||
            (use->is_written && call->record->event) || use->is_read != ANSWER_YES ||
            use->kind != USE_DIRECT || !use->pointer.region || !use->pointer.region->last_event ||
            !use->element_size)
            continue;
        const Model *symbols = choose_sizes(call, NULL, NO_SIZES_DIFFER);
        Evaluator evaluator = evaluator_begin(call->engine, symbols, call->scenario.facts);
        evaluator.effort_limit = call->engine->trace->effort + EFFORT;
        if (!symbols || !reads_only_zeros(call, use, &evaluator))
            continue;
        ParamIndex fill = routine_param(call->routine, ROLE_FILL);
        Fault *fault = fault_report(
            (Fault){call, RULE_ROW_MAJOR, ruling_of_fault(call, SEVERITY_WARNING), .culprit = fill,
                    .use = use, .obstacle = "the fault is in the program's data"});
        fault_say(
            fault,
            "%s is %s, but by columns that triangle of %s holds only zeros, and the program's "
            "numbers are in the other",
            param_name(call, fill), quote_argument(fault, fill), quote_pointer(fault, use));
        fault_note(fault, call->record->site->location,
                   "a triangle that is stored by rows is the other one to cuBLAS, and transposed");
    }
}
