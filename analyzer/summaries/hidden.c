// A function whose caller did not follow it was still run as an entry, with symbols for its
// arguments. That run stands in for the hidden call: what it proves is proved, and the rest is
// undecided.
#include "analyzer/summaries/hidden.h"

#include "analyzer/report/entry_report.h"
#include "common/text.h"

typedef struct {
    Function *function;
    const char *gap; // NULL if the caller is outside the run, as a library's is
} HiddenCall;

typedef LIST(HiddenCall) HiddenCallList;

static void hide_callees(Arena *arena, HiddenCallList *pending, HiddenCall call)
{
    const FunctionList *lists[] = {&call.function->callees, &call.function->named};
    for (size_t i = 0; i < LENGTH(lists); i++)
        list_each (Function *const, callee, lists[i])
            list_push(arena, pending, (HiddenCall){*callee, call.gap});
}

// Adds the calls that an outermost entry did not follow.
static void hide_skipped(Arena *arena, Program *program, HiddenCallList *pending,
                         const FunctionPlan *plan)
{
    const EntryReport *report = plan->report;
    const IrFunction *ir = plan->function->ir;
    if (report->gave_up)
        hide_callees(arena, pending,
                     (HiddenCall){plan->function,
                                  gap_describe(arena, &(Gap){GAP_BUDGET, ir->location, ir->name})});
    if (!report->skipped.count)
        return;
    Arena *scratch = arena_create();
    FunctionList reached = program_reach(scratch, program, plan->function).functions;
    const char *gap = NULL;
    list_each (const SkippedPlace, skipped, &report->skipped) {
        gap = skipped->gap ? skipped->gap : gap;
        if (skipped->place < reached.count)
            list_push(arena, pending, (HiddenCall){reached.items[skipped->place], gap});
    }
    arena_destroy(scratch);
}

// The functions that may run other than under a `main` that is analysed, by Function.order. An
// initialiser counts as called by the functions that use its global.
static bool *find_unattended(Arena *arena, const Program *program)
{
    bool *is_unattended = arena_array(arena, bool, program->functions.count);
    FunctionList pending = {0};
    list_each (Function *const, function, &program->functions)
        if (!(*function)->callers.count && !(*function)->readers.count &&
            !((*function)->ir->is_main && (*function)->reaches_cublas))
            list_push(arena, &pending, *function);
    while (pending.count) {
        const Function *function = pending.items[--pending.count];
        if (is_unattended[function->order])
            continue;
        is_unattended[function->order] = true;
        list_append(arena, &pending, &function->callees);
        list_append(arena, &pending, &function->named);
        list_each (Global *const, global, &function->globals)
            if ((*global)->initialiser)
                list_push(arena, &pending, (*global)->initialiser);
    }
    return is_unattended;
}

// The engine sees what becomes of an address while `main` runs. Any other address that is only
// stored may be called from anywhere.
static void hide_stored_functions(Arena *arena, const Program *program, HiddenCallList *pending)
{
    const bool *is_unattended = find_unattended(arena, program);
    for (size_t i = program->functions.count; i-- > 0;) {
        const Function *holder = program->functions.items[i];
        list_each (Function *const, named, &holder->named) {
            if (!is_unattended[i] || holder->reaches_cublas || !(*named)->reaches_cublas)
                continue;
            // A virtual method of an object that unseen code makes is as any that nothing calls.
            const Gap gap = {GAP_STORED_FUNCTION, holder->ir->location, (*named)->ir->name};
            list_push(arena, pending,
                      (HiddenCall){*named, function_is_method((*named)->ir)
                                               ? NULL
                                               : gap_describe(arena, &gap)});
        }
    }
}

void mark_hidden_calls(Arena *arena, Program *program, FunctionPlan *plans)
{
    HiddenCallList pending = {0};
    for (size_t i = 0; i < program->functions.count; i++) {
        if (plans[i].report && !plans[i].is_called)
            hide_skipped(arena, program, &pending, &plans[i]);
        if (plans[i].function->is_exported)
            list_push(arena, &pending, (HiddenCall){plans[i].function, NULL});
    }
    hide_stored_functions(arena, program, &pending);
    for (size_t i = 0; i < pending.count; i++) {
        HiddenCall call = pending.items[i];
        FunctionPlan *plan = &plans[call.function->order];
        plan = plan->original ? plan->original : plan;
        if (plan->hidden_by || (plan->is_hidden && !call.gap) || !call.function->reaches_cublas)
            continue;
        plan->is_hidden = true;
        if (call.gap)
            plan->hidden_by =
                string_format(arena, "a call that leads here is hidden by %s", call.gap);
        if (!plan->report) // a wrapper that is no entry
            hide_callees(arena, &pending, call);
        else if (plan->is_called)
            hide_skipped(arena, program, &pending, plan);
    }
}
