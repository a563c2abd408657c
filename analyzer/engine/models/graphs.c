// CUDA graphs that are made by stream capture. A captured call is checked where it is written, with
// the values that it has there. Its work is taken off the streams when the capture ends, and is put
// back at each launch.
#include "analyzer/engine/models/models.h"

typedef struct GraphCapture {
    const PendingAccess *work;
    RecordList calls; // all since `start`; those on another stream may not have been captured
    const Region *stream;
    uint32_t start;
} GraphCapture;

void model_begin_capture(State *state, const Region *stream)
{
    order_may_wait(state); // what is running now may have ended by the launch
    state->capture_stream = stream;
    state->capture_start = ++state->engine->clock;
}

void model_end_capture(Point at, const Region *stream, Value result)
{
    State *state = at.state;
    Engine *engine = state->engine;
    Value graph = model_create_object(at, (Value){0});
    if (state->capture_stream) {
        GraphCapture *capture = arena_new(engine->arena, GraphCapture,
                                          .work = order_take(state, stream, state->capture_start),
                                          .stream = stream, state->capture_start);
        list_each (Record *const, record, &engine->records)
            if ((*record)->state->capture_stream && (*record)->time > state->capture_start)
                list_push(engine->arena, &capture->calls, *record);
        graph.region->capture = capture;
        list_push(engine->arena, &engine->captures, capture);
    }
    state->capture_stream = NULL;
    order_may_wait(state); // so that the exits of a loop learn of it too
    memory_store(state, result, graph, 8);
}

// Tells a captured call of each operand that may be gone.
static void note_frees(State *state, const GraphCapture *capture, Record *record, bool is_certain)
{
    Engine *engine = state->engine;
    const Region *stream = record_stream(record);
    is_certain &= stream == capture->stream;
    for (int i = 0; i < record->routine->operand_count; i++) {
        ParamIndex param = record->routine->operands[i].pointer;
        Region *region = record->arguments[param].region;
        Object object = region ? state_object(state, region_root(region)) : (Object){0};
        // The graph allocates its own blocks anew at each launch.
        if (object.life == LIFE_LIVE || (region->is_pooled && region->birth > capture->start))
            continue;
        bool is_freed = object.life == LIFE_ENDED;
        const PendingAccess *free = arena_new(
            engine->arena, PendingAccess, region, record->arguments[param].poly, .stream = stream,
            .is_write = true, .work = WORK_FREE_BEFORE_LAUNCH,
            .location = is_freed ? object.ending->instruction->location : engine->location,
            .facts = state->facts);
        order_add_later_race(engine, &record->outputs[param],
                             (Race){free, stream, .is_unordered = is_certain && is_freed});
    }
}

static void launch(State *state, const GraphCapture *capture, const Region *stream, bool is_certain)
{
    list_each (Record *const, record, &capture->calls)
        note_frees(state, capture, *record, is_certain);
    order_enqueue_again(state, capture->work, stream, is_certain);
}

void model_launch_graph(Point at, Value graph, const Region *stream)
{
    State *state = at.state;
    if (graph.kind == VALUE_POINTER && graph.region->capture) {
        launch(state, graph.region->capture, stream, true);
        return;
    }
    // It may be any that the run has captured, or one from elsewhere.
    list_each (const GraphCapture *const, capture, &state->engine->captures)
        launch(state, *capture, stream, false);
    order_enqueue(state, (PendingAccess){
                             .stream = stream, .is_write = true, .work = WORK_OTHER, at.location});
}
