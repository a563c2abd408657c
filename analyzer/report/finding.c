// Writes a fault out as a finding, in memory that outlives the engine.
#include "analyzer/fixes/correction.h"
#include "analyzer/obligations/source.h"
#include "analyzer/report/report.h"

#include <inttypes.h>

static void add_note(Arena *arena, Finding *finding, Note note)
{
    note.message = string_copy(arena, note.message);
    list_push(arena, &finding->notes, note);
}

// Adds a note for each other operand that has the same fault.
static void note_companions(Arena *arena, const Fault *fault, Finding *finding)
{
    list_each (Fault *const, other, &fault->call->faults) {
        const IrArgument *argument = argument_at(fault->call, (*other)->culprit, (*other)->level);
        if ((*other)->rule == fault->rule && (*other)->culprit != fault->culprit &&
            argument->location.file)
            add_note(arena, finding,
                     (Note){argument->location,
                            string_format(fault->call->engine->arena, "the same goes for %s",
                                          param_name(fault->call, (*other)->culprit)),
                            false});
    }
}

static void note_call_string(Arena *arena, const Fault *fault, Finding *finding)
{
    const Call *call = fault->call;
    for (int level = call->record->frame->depth; level > 0; level--) {
        Location location = site_at(call, level)->location;
        if (level != fault->level && location.file)
            list_push(arena, &finding->notes,
                      (Note){location,
                             string_format(arena, "`%s` is called here",
                                           frame_at(call, level - 1)->function->ir->name),
                             true});
    }
    if (fault->level > 0) {
        const IrArgument *argument = argument_at(call, fault->culprit, 0);
        list_push(
            arena, &finding->notes,
            (Note){argument->location.file ? argument->location : call->record->site->location,
                   string_format(arena, "it is passed to %s as %s here", call->routine->spelling,
                                 param_name(call, fault->culprit)),
                   true});
    }
}

static void note_example(Arena *arena, const Fault *fault, Finding *finding)
{
    const Call *call = fault->call;
    SymbolList symbols = {0};
    for (int i = 0; i < call->routine->param_count; i++) {
        Role role = call->routine->params[i].role;
        if (role == ROLE_SIZE || role == ROLE_LD || role == ROLE_STRIDE ||
            role == ROLE_BATCH_COUNT || (fault->use && fault->use->param == i))
            poly_gather_symbols(call->arguments[i].poly, &symbols);
    }
    for (size_t i = 0; i < symbols.count; i++)
        poly_gather_symbols(symbols.items[i]->trips, &symbols);
    Text values = {.arena = arena};
    list_each (Symbol *const, each, &call->engine->algebra->symbols) {
        const Symbol *symbol = *each;
        if (symbol && symbol->name && symbol->kind & SYMBOL_FREE &&
            symbols_contain(&symbols, symbol))
            text_printf(&values, "%s%s = %" PRId64, values.length ? ", " : "for example ",
                        symbol->name, model_value(fault->model, symbol->poly));
        else if (symbol && symbol->kind == SYMBOL_COUNTER && symbols_contain(&symbols, symbol))
            text_printf(&values, "%sin iteration %" PRId64, values.length ? ", " : "",
                        model_value(fault->model, symbol->poly) + 1);
    }
    text_printf(&values, "%s%s", values.length ? ": " : "", fault->example);
    list_push(arena, &finding->notes,
              (Note){call->record->site->location, text_string(&values), false});
}

// Limits the claims for one location. Only one is shown, and nested wrappers can give exponentially
// many.
static bool has_enough_like(Claims *claims, const Finding *finding)
{
    enum { ENOUGH = 8 };
    Arena *arena = claims->index.arena;
    const char *key = string_format(arena, "%s %s:%u", finding->rule, finding->location.file,
                                    finding->location.offset);
    size_t *count = table_value(&claims->counts, key, sizeof *count);
    return ++*count > ENOUGH;
}

void report_fault(Claims *claims, const Fault *fault)
{
    Arena *arena = claims->index.arena;
    const Call *call = fault->call;
    Claim claim = {.finding.rule = rule_name(fault->rule),
                   .is_suspicion = fault->ruling.is_suspicion};
    Finding *finding = &claim.finding;
    finding->fix.is_certain = fault->correction && fault->correction->fix.is_certain;
    for (int level = 0; level <= call->record->frame->depth; level++)
        list_push(arena, &claim.call_string, site_at(call, level)->location);
    Location argument = argument_at(call, fault->culprit, fault->level)->location;
    finding->location = argument.file ? argument : site_at(call, fault->level)->location;
    if (!claim_is_new(claims, &claim) || has_enough_like(claims, finding))
        return;

    finding->severity = fault->ruling.severity;
    finding->call = site_extent(call->record->site);
    finding->function = frame_at(call, fault->level)->function->ir->name;
    finding->message = string_copy(arena, fault->message);
    list_each (const Note, note, &fault->notes)
        add_note(arena, finding, *note);
    note_call_string(arena, fault, finding);
    note_companions(arena, fault, finding);
    if (fault->example)
        note_example(arena, fault, finding);
    if (fault->correction)
        correction_copy(arena, fault->correction, finding);
    finding_add_witness(arena, fault, finding);
    claims_add(claims, claim);
}
