// What may still be running on which stream.
#include "analyzer/engine/models/models.h"

static bool is_made(Value stream)
{
    return stream.kind == VALUE_POINTER && stream.region->kind == REGION_OBJECT;
}

uint32_t stream_waits(const State *state, Value stream)
{
    uint32_t own = is_made(stream) ? state_object(state, stream.region).waits : 0;
    return own > state->waits ? own : state->waits;
}

// Any other stream is tied to the rest through the default one.
void model_wait_for(State *state, Value stream)
{
    if (!is_made(stream) || !stream.region->is_non_blocking) {
        state->waits = ++state->engine->clock;
        return;
    }
    Object object = state_object(state, stream.region);
    object.waits = ++state->engine->clock;
    state_put(state, stream.region, object);
}

// Only a non-blocking stream fails to wait for the default stream.
bool streams_may_race(Value a, Value b)
{
    bool a_is_made = is_made(a), b_is_made = is_made(b);
    if ((!a_is_made && !value_is_null(a)) || (!b_is_made && !value_is_null(b)) ||
        a.region == b.region)
        return false;
    return (a_is_made && a.region->is_non_blocking) || (b_is_made && b.region->is_non_blocking);
}

void model_asynchronous_copy(Point at, Value to, Value from, Value stream)
{
    State *state = at.state;
    const Transfer *last = from.region ? state_object(state, from.region).transfer : NULL;
    if (last && last->call && last->waits == stream_waits(state, last->stream) &&
        streams_may_race(last->stream, stream) &&
        from.poly == last->call->arguments[last->operand].poly)
        last->call->outputs[last->operand].early_copy = at.location;
    if (to.kind != VALUE_POINTER)
        return;
    Object object = state_object(state, to.region);
    // Parts of one buffer go on different streams all the time.
    object.transfer = poly_is(to.poly, 0) && object.writes && !object.writes->older
                          ? arena_new(state->engine->arena, Transfer, stream,
                                      stream_waits(state, stream), .location = at.location)
                          : NULL;
    state_put(state, to.region, object);
}
