// Records the writes to arrays.
#include "analyzer/engine/state/trace.h"

#include "analyzer/engine/state/engine.h"
#include "common/text.h"

enum { MAX_SIZE = 100000 };

bool trace_has_room(Engine *engine)
{
    Trace *trace = engine->trace;
    trace->is_abandoned |= ++trace->size > MAX_SIZE;
    return !trace->is_abandoned;
}

TraceMark trace_mark(const Engine *engine)
{
    const Trace *trace = engine->trace;
    return (TraceMark){trace->events.count, trace->comparisons.count, trace->draws};
}

void trace_rewind(Engine *engine, TraceMark mark)
{
    Trace *trace = engine->trace;
    while (trace->events.count > mark.events) {
        const Event *event = trace->events.items[--trace->events.count];
        event->region->last_event = event->previous;
    }
    trace->comparisons.count = mark.comparisons;
    trace->draws = mark.draws;
}

Nest *trace_enter_loop(Engine *engine, const Symbol *counter, const Fact *facts)
{
    Trace *trace = engine->trace;
    Nest *nest =
        arena_new(engine->arena, Nest, counter, trace->nest,
                  trace->nest ? trace->nest->depth + 1 : 1, engine->clock, .before = facts);
    trace->is_abandoned |= nest->depth > MAX_NEST;
    trace->nest = nest;
    return nest;
}

void trace_leave_loop(Engine *engine)
{
    engine->trace->nest = engine->trace->nest->outer;
}

Moment trace_now(Engine *engine)
{
    return (Moment){++engine->trace->time, engine->trace->nest};
}

bool address_is_in_array(Value address, int64_t size)
{
    const Region *region = address.region;
    if (region->kind != REGION_VARIABLE && region->kind != REGION_FIELD)
        return !region->is_referent;
    return !poly_is(address.poly, 0) || (region->bytes && !poly_is(region->bytes, size));
}

static void append(State *state, Event event)
{
    Engine *engine = state->engine;
    Trace *trace = engine->trace;
    if (trace->is_muted || !trace_has_room(engine))
        return;
    event.index = trace->events.count;
    event.moment = trace_now(engine);
    event.facts = state->facts;
    event.location = event.location.file ? event.location : engine->location;
    event.frame = trace->frame;
    event.previous = event.region->last_event;
    Event *kept = arena_copy(engine->arena, &event, sizeof event);
    event.region->last_event = kept;
    event.region->holds_result |= event.is_from_result;
    list_push(engine->arena, &trace->events, kept);
}

// The arrays among a record's fields are regions of their own.
static void lose_fields(State *state, const Region *record)
{
    list_each (Region *const, field, &record->fields) {
        if ((*field)->last_event)
            append(state, (Event){EVENT_GAP, .region = *field});
        lose_fields(state, *field);
    }
}

static void add_write(State *state, Value address, Event event)
{
    Region *region = address.kind == VALUE_POINTER ? address.region : NULL;
    if (!region || (region->kind == REGION_UNKNOWN && poly_depends_on(region->address, SYMBOL_GAP)))
        append(state, (Event){EVENT_GAP, .region = &state->engine->trace->anywhere});
    if (!region)
        return;
    event.region = region;
    event.offset = address.poly;
    lose_fields(state, region);
    append(state, event);
}

void trace_store(State *state, Value address, const IrType *type, Value value, Location location)
{
    Engine *engine = state->engine;
    Region *region = address.kind == VALUE_POINTER ? address.region : NULL;
    if (region && region->kind == REGION_FIELD && region->parent->last_event &&
        data_type_is_floating(region->parent->element)) // a part of a complex number
        append(state, (Event){EVENT_GAP, .region = region->parent});
    if (region && value.kind == VALUE_COPY && engine->trace->is_in_kernel && type->size) {
        // A kernel moves several elements at once, as a float4.
        Value from = value_pointer(engine, value.region, value.poly);
        trace_copy(state, (PitchedCopy){address, from, .location = location,
                                        .run_bytes = poly_constant(engine->algebra, type->size)});
        return;
    }
    if (region && type->kind == TYPE_RECORD)
        lose_fields(state, region);
    bool is_number = type->kind == TYPE_REAL || type->kind == TYPE_INTEGER;
    bool is_plain = region && (region->kind != REGION_UNKNOWN || region->last_event);
    if ((region && !address_is_in_array(address, type->size)) ||
        (!is_number && !(region && region->last_event)) || (!is_plain && type->kind != TYPE_REAL))
        return;
    const TraceExpr *expr = is_number ? expr_of(engine, value) : NULL;
    add_write(state, address,
              (Event){is_number ? EVENT_STORE : EVENT_GAP, .location = location,
                      .bytes = poly_constant(engine->algebra, type->size),
                      .is_from_result = expr && expr->reads_result, .value = expr});
}

void trace_zero(State *state, Value address, const Poly *bytes)
{
    if (address.kind == VALUE_POINTER)
        add_write(state, address, (Event){EVENT_ZERO, .bytes = bytes});
}

void trace_copy(State *state, PitchedCopy copy)
{
    bool is_known = copy.from.kind == VALUE_POINTER;
    add_write(state, copy.to,
              (Event){is_known ? EVENT_COPY : EVENT_GAP, .location = copy.location,
                      .bytes = copy.run_bytes,
                      .is_from_result = is_known && copy.from.region->holds_result,
                      .copy = arena_copy(state->engine->arena, &copy, sizeof copy)});
}

const Event *trace_product(State *state, Product product, Location location)
{
    Value result = product.arguments[product.routine->formula->result];
    add_write(state, result,
              (Event){EVENT_PRODUCT, .location = location, .is_from_result = product.record != NULL,
                      .product = arena_copy(state->engine->arena, &product, sizeof product)});
    return result.kind == VALUE_POINTER && !state->engine->trace->is_abandoned
               ? result.region->last_event
               : NULL;
}

void trace_gap(State *state, Region *region, Fill fill)
{
    const Gap *gap = state->engine->gap;
    bool is_input =
        fill == FILL_INPUT ||
        (gap && gap->name && gap->kind == GAP_CALL &&
         (string_starts_with(gap->name, "curandGenerate") || string_equal(gap->name, "fread")));
    const Event *last = region->last_event;
    bool is_repeat = last && last->kind == EVENT_GAP && !is_input && last->facts == state->facts &&
                     last->moment.nest == state->engine->trace->nest;
    lose_fields(state, region);
    if (!is_repeat && (last || data_type_is_floating(region->element) ||
                       region->kind == REGION_HEAP || region->kind == REGION_UNKNOWN))
        append(state, (Event){is_input ? EVENT_INPUT : EVENT_GAP, .region = region});
}
