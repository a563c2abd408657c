// An operand must have been allocated, and not yet freed.
#include "analyzer/checks/checks.h"

static Ruling check_use(Call *call, const Use *use)
{
    Object object = use_object(call, use);
    bool is_unset = use->pointer.kind == VALUE_UNDEFINED;
    // An operand that a zero scalar would excuse may be null on purpose.
    bool is_missing = (is_unset || value_is_null(use->pointer)) && use->is_touched == ANSWER_YES &&
                      !call->record->state->is_damaged && use->is_described &&
                      !poly_depends_on(use->rows, SYMBOL_OPAQUE);
    if (!is_missing && object.life != LIFE_ENDED)
        return object.life == LIFE_UNSURE ? ruling_of_unknown(NULL)
                                          : ruling_on_origin(use->pointer);

    Fault *fault = report_operand(call, RULE_LIFETIME, SEVERITY_ERROR, use);
    if (is_missing) {
        fault_say(fault, "%s %s; allocate it before this call", introduce_operand(fault, use),
                  is_unset ? "is never set" : "is null");
        if (is_unset)
            fault_note(fault, use->pointer.region->location, "it is declared here");
    } else {
        fault_say(fault, "%s has been freed", introduce_operand(fault, use));
        if (use->space != SPACE_UNKNOWN)
            note_origin(fault, use);
        const IrCall *ending = object.ending->instruction->call;
        fault_note(fault, object.ending->instruction->location, "it is freed here%s%s%s",
                   ending ? ", by `" : "", ending && ending->name ? ending->name : "",
                   ending ? "`" : "");
        note_detour(fault, object.ending->frame);
    }
    return fault->ruling;
}

void check_lifetime(Call *call)
{
    list_each (const Use, use, &call->uses)
        if (use->is_touched != ANSWER_NO && !operand_is_condemned(call, use->param))
            settle_use(call, "lifetime", use, check_use(call, use));
}
