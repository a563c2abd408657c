// Finds where the program takes a call's result to be the same as other numbers.
#include "analyzer/obligations/formula.h"
#include "analyzer/obligations/reference.h"
#include "analyzer/obligations/source.h"
#include "common/text.h"
#include "rules/host_blas.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PAIRINGS = 24, MOST_ARMS = 3 };

static void add_comparisons(const Call *call, PairingList *pairings)
{
    Arena *arena = call->engine->arena;
    const Event *event = call->record->event;
    list_each (Comparison, comparison, &call->engine->trace->comparisons) {
        if (comparison->time < event->moment.time)
            continue;
        Pairing *pairing = pairings->count ? &pairings->items[pairings->count - 1] : NULL;
        const Comparison *last = pairing ? pairing->comparisons.items[0] : NULL;
        if (!last || last->frame != comparison->frame ||
            last->is_ordering != comparison->is_ordering ||
            location_compare(last->location, comparison->location)) {
            if (pairings->count == MOST_PAIRINGS)
                return;
            list_push(arena, pairings, (Pairing){.kind = REFERENCE_COMPARED});
            pairing = &pairings->items[pairings->count - 1];
        }
        list_push(arena, &pairing->comparisons, comparison);
    }
}

// A read of an arbitrary element of the result, just after the event.
static Comparison *any_element(const Call *call, const Event *event)
{
    Engine *engine = call->engine;
    const Use *result = NULL;
    list_each (const Use, use, &call->uses)
        result = use->param == call->routine->formula->result ? use : result;
    if (!result || !result->is_described || !result->element_size || result->kind != USE_DIRECT ||
        (event->moment.nest && event->moment.nest->depth == MAX_NEST))
        return NULL;
    Symbol *counter = symbol_create(engine->algebra, SYMBOL_COUNTER, NULL);
    counter->trips = use_block_span(result);
    const Nest *outer = event->moment.nest;
    Nest *nest =
        arena_new(engine->arena, Nest, counter, outer, .depth = outer ? outer->depth + 1 : 1);
    TraceExpr *read =
        arena_new(engine->arena, TraceExpr, EXPR_READ, .reads = true, .reads_result = true,
                  .size = result->element_size, .moment = {event->moment.time + 1, outer},
                  .poly = poly_add(event->offset, poly_times(counter->poly, result->element_size)),
                  .region = event->region);
    return arena_new(engine->arena, Comparison, .sides = {read}, .nest = nest,
                     .facts = event->facts);
}

static void add_pairing(const Call *call, PairingList *pairings, Pairing pairing,
                        Comparison *comparison)
{
    list_push(call->engine->arena, &pairing.comparisons, comparison);
    list_push(call->engine->arena, pairings, pairing);
}

// The test at which the paths of two events diverge, on the second's side; NULL unless it is one
// `if`.
static const Fact *other_arm(const Event *ours, const Event *theirs)
{
    const Fact *shared = facts_in_common(ours->facts, theirs->facts);
    const Fact *first = ours->facts, *second = theirs->facts;
    if (first == shared || second == shared)
        return NULL;
    while (first->previous != shared)
        first = first->previous;
    while (second->previous != shared)
        second = second->previous;
    Test opposite = first->either ? (Test){0} : test_negated(first->test);
    // Arms that are chosen by a loop's counter are steps of one computation.
    return first->origin == FROM_BRANCH && opposite.poly && opposite.poly == second->test.poly &&
                   opposite.relation == second->test.relation &&
                   !(opposite.poly->kinds & SYMBOL_COUNTER)
               ? second
               : NULL;
}

static bool is_in_kernel(const Event *event)
{
    for (const Frame *frame = event->frame; frame; frame = frame->caller)
        if (frame->site && frame->site->call->is_launch)
            return true;
    return false;
}

static bool path_starts_with(const Fact *path, const Fact *start)
{
    return facts_in_common(path, start) == start;
}

// The region's last event in another arm than ours, or NULL. Events on our own path are passed over
// by following that path back once. Only the latest are searched, or a long run of calls on one
// array would take quadratic time.
static const Event *last_in_other_arm(const Event *ours)
{
    enum { MOST_EVENTS = 256 };
    const Fact *own_path = NULL;
    const Event *event = ours->region->last_event;
    for (int i = 0; event && i < MOST_EVENTS; event = event->previous, i++) {
        if (path_starts_with(own_path, event->facts) || path_starts_with(event->facts, ours->facts))
            own_path = event->facts;
        else if (other_arm(ours, event))
            return event;
    }
    return NULL;
}

static void add_if_arm(const Call *call, const Event *ours, PairingList *pairings)
{
    const Event *theirs = last_in_other_arm(ours);
    // The arm may go on to change the result, as by transposing it.
    for (const Event *later = ours->region->last_event; theirs && later != ours;
         later = later->previous)
        if (other_arm(later, theirs) == other_arm(ours, theirs))
            return;
    Comparison *comparison = theirs ? any_element(call, ours) : NULL;
    if (!comparison)
        return;
    TraceExpr *read = arena_copy(call->engine->arena, comparison->sides[0], sizeof(TraceExpr));
    read->moment =
        (Moment){theirs->moment.time + 1, nest_in_common(ours->moment.nest, theirs->moment.nest)};
    comparison->sides[1] = read;
    // A chain of `else if`, or a switch, has several other arms. The plainest mostly come first.
    const Fact *last = NULL;
    int count = 0;
    list_each (Event *const, each, &call->engine->trace->events) {
        const Event *arm = *each;
        bool computes = arm == theirs || arm->kind == EVENT_PRODUCT ||
                        (arm->kind == EVENT_STORE && arm->value && arm->value->reads);
        if (arm->region != ours->region || !computes || arm->facts == last ||
            !other_arm(ours, arm) || count++ >= MOST_ARMS)
            continue;
        last = arm->facts;
        if (arm->kind == EVENT_PRODUCT && arm->product->record)
            continue; // either of two cuBLAS calls may be the one at fault
        Comparison *copy = arena_copy(call->engine->arena, comparison, sizeof *comparison);
        copy->location = arm->location;
        add_pairing(call, pairings,
                    (Pairing){REFERENCE_IF_ARM, .is_of_a_kernel = is_in_kernel(arm),
                              .other_path = arm->facts},
                    copy);
    }
}

// A variable's value, or a literal's. Nothing is known of any other expression in text that was not
// compiled.
static Value value_of_text(Call *call, const Frame *frame, const char *text)
{
    static const struct {
        const char *name;
        int value;
    } flags[] = {{"RowMajor", 101},  {"ColMajor", 102}, {"NoTrans", 111}, {"Trans", 112},
                 {"ConjTrans", 113}, {"Upper", 121},    {"Lower", 122},   {"NonUnit", 131},
                 {"Unit", 132},      {"Left", 141},     {"Right", 142}};
    for (size_t i = 0; i < LENGTH(flags) && string_starts_with(text, "Cblas"); i++)
        if (string_equal(text + strlen("Cblas"), flags[i].name))
            return value_constant(call->engine, flags[i].value);
    if (*text == '"' || *text == '\'')
        return value_constant(call->engine, text[1]);
    char *end = NULL;
    double number = isalpha((unsigned char)*text) ? 0 : strtod(text, &end);
    if (end && end != text && strspn(end, "fFdD0") == strlen(end) && number > INT32_MIN &&
        number < INT32_MAX)
        return number == (double)(int64_t)number ? value_constant(call->engine, (int64_t)number)
                                                 : (Value){VALUE_REAL, .real = number};
    Value value = value_named(call, frame, text + (*text == '&'));
    // A named constant is known if the compiled call has it too.
    for (ParamIndex i = 0; i < call->routine->arity && !value.kind && !value.expr; i++) {
        const IrArgument *argument = argument_at(call, i, 0);
        if (argument->value->kind == IR_INTEGER && string_equal(argument->text, text))
            value = call->arguments[i];
    }
    return value;
}

// `name(a, b, c)`, with no space. False if it has another number of arguments than a routine.
static bool read_host_call(Call *call, const Frame *frame, const char *text, Product *product)
{
    Arena *arena = call->engine->arena;
    LIST(Value) values = {0};
    size_t length = strcspn(text, "(");
    const char *name = string_slice(arena, text, length);
    for (text += length; *text == '(' || *text == ','; text += length) {
        length = strcspn(++text, ",()");
        Value value = value_of_text(call, frame, string_slice(arena, text, length));
        list_push(arena, &values, value);
    }
    const Routine *routine = host_blas_routine(name, values.count);
    if (!routine || !values.items || !string_equal(text, ")"))
        return false;
    size_t first = values.count - (size_t)routine->arity;
    Value *arguments = arena_array(arena, Value, (size_t)routine->param_count);
    *product =
        (Product){routine, arguments, arena_array(arena, const TraceExpr *, (size_t)routine->arity),
                  first ? FLAGS_OF_CBLAS : FLAGS_AS_LETTERS, .order = values.items[0].poly};
    for (int i = 0; i < routine->arity; i++) {
        arguments[i] = values.items[first + (size_t)i];
        product->scalars[i] = expr_of(call->engine, arguments[i]);
    }
    return true;
}

static void add_build_arm(Call *call, int level, PairingList *pairings)
{
    Arena *arena = call->engine->arena;
    const IrRemark *twin = site_at(call, level)->call->host_twin;
    const Frame *frame = frame_at(call, level);
    Product product;
    if (!twin || !read_host_call(call, frame, twin->text, &product))
        return;
    Value result = product.arguments[product.routine->formula->result];
    const Event *ours = NULL;
    for (const Event *event = result.region ? result.region->last_event : NULL; event;
         event = event->previous)
        if (!ours && event->index >= call->record->event->index &&
            frame_leads_to(frame, event->frame))
            ours = event;
    Comparison *comparison = ours && ours->offset == result.poly ? any_element(call, ours) : NULL;
    if (!comparison)
        return;
    // The other arm would have read the inputs before this one changed anything.
    Moment start = call->record->event->moment;
    list_each (Event *const, event, &call->engine->trace->events)
        if (frame_leads_to(frame, (*event)->frame) && (*event)->moment.time < start.time &&
            string_equal((*event)->location.file, twin->location.file) &&
            (*event)->location.line >= twin->first_line)
            start =
                (Moment){(*event)->moment.time, nest_in_common(start.nest, (*event)->moment.nest)};
    Event *theirs =
        arena_new(arena, Event, EVENT_PRODUCT, .moment = start, .location = twin->location,
                  .product = arena_copy(arena, &product, sizeof product));
    comparison->sides[1] =
        arena_new(arena, TraceExpr, EXPR_PRODUCT, .size = comparison->sides[0]->size,
                  .poly = poly_subtract(comparison->sides[0]->poly, result.poly), .event = theirs);
    comparison->location = twin->location;
    add_pairing(call, pairings, (Pairing){.kind = REFERENCE_BUILD_ARM}, comparison);
}

PairingList pairings_of(Call *call)
{
    enum { NEARBY_EVENTS = 16 };
    PairingList pairings = {0};
    const Trace *trace = call->engine->trace;
    size_t first = call->record->event->index;
    add_comparisons(call, &pairings);
    for (size_t i = first; i < trace->events.count && i < first + NEARBY_EVENTS; i++)
        if (trace->events.items[i]->is_from_result && trace->events.items[i]->kind != EVENT_STORE)
            add_if_arm(call, trace->events.items[i], &pairings);
    for (int level = 0; level <= call->record->frame->depth; level++)
        add_build_arm(call, level, &pairings);
    return pairings;
}
