#include "analyzer/program/flow.h"

typedef struct {
    Arena *arena, *scratch;
    const IrFunction *function;
    Flow *flow;
    BlockList postorder;
    uint32_t *rank;     // by block: higher runs earlier; 0 if unreachable
    BlockList *sources; // by block
} Graph;

enum { MAX_TARGETS = 3 };

// A block's successors, in visiting order. The last comes first in reverse postorder.
static size_t list_targets(const IrBlock *block, uint32_t targets[MAX_TARGETS])
{
    size_t count = 0;
    if (block->unwind)
        targets[count++] = block->unwind;
    if (block->exit == EXIT_BRANCH)
        targets[count++] = block->other;
    if (block->exit == EXIT_BRANCH || block->exit == EXIT_JUMP)
        targets[count++] = block->next;
    return count;
}

static void order_blocks(Graph *graph)
{
    BlockList stack = {0};
    uint8_t *visits = arena_array(graph->scratch, uint8_t, graph->function->blocks.count);
    list_push(graph->scratch, &stack, 0);
    visits[0] = 1;
    while (stack.count) {
        uint32_t block = stack.items[stack.count - 1], targets[MAX_TARGETS];
        if (visits[block] > list_targets(&graph->function->blocks.items[block], targets)) {
            list_push(graph->scratch, &graph->postorder, block);
            graph->rank[block] = (uint32_t)graph->postorder.count;
            stack.count--;
            continue;
        }
        uint32_t target = targets[visits[block]++ - 1];
        list_push(graph->scratch, &graph->sources[target], block);
        if (!visits[target]) {
            visits[target] = 1;
            list_push(graph->scratch, &stack, target);
        }
    }
}

// Outer loops are found first, so each takes its blocks from the one around it.
static void find_loop(Graph *graph, uint32_t header)
{
    Loop **innermost = graph->flow->innermost;
    BlockList stack = {0};
    list_each (const uint32_t, source, &graph->sources[header])
        if (graph->rank[*source] <= graph->rank[header])
            list_push(graph->scratch, &stack, *source);
    if (!stack.count)
        return;
    Loop *loop = arena_new(graph->arena, Loop, .header = header, .parent = innermost[header]);
    list_push(graph->arena, &innermost[header]->steps, header);
    innermost[header] = loop;
    list_push(graph->arena, &loop->blocks, header);
    while (stack.count) {
        uint32_t block = stack.items[--stack.count];
        if (innermost[block] != loop->parent || graph->rank[block] > graph->rank[header])
            continue;
        innermost[block] = loop;
        list_push(graph->arena, &loop->blocks, block);
        list_append(graph->scratch, &stack, &graph->sources[block]);
    }
}

static void find_returning_blocks(Graph *graph, const bool *is_dead_end)
{
    const IrBlock *blocks = graph->function->blocks.items;
    bool *can_return = graph->flow->can_return;
    BlockList stack = {0};
    list_each (const uint32_t, block, &graph->postorder)
        if (blocks[*block].exit == EXIT_RETURN)
            list_push(graph->scratch, &stack, *block);
    while (stack.count) {
        uint32_t block = stack.items[--stack.count];
        if (can_return[block] || is_dead_end[block])
            continue;
        can_return[block] = true;
        list_each (const uint32_t, source, &graph->sources[block])
            if (blocks[*source].unwind != block)
                list_push(graph->scratch, &stack, *source);
    }
}

Flow *flow_analyse(Arena *arena, const IrFunction *function, const bool *is_dead_end)
{
    size_t count = function->blocks.count;
    Flow *flow = arena_new(arena, Flow, .can_return = arena_array(arena, bool, count),
                           .innermost = arena_array(arena, Loop *, count));
    if (!count)
        return flow;
    Arena *scratch = arena_create();
    Graph graph = {arena,
                   scratch,
                   function,
                   flow,
                   .rank = arena_array(scratch, uint32_t, count),
                   .sources = arena_array(scratch, BlockList, count)};
    flow->body.steps = (BlockList){arena_array(arena, uint32_t, count), .capacity = count};
    order_blocks(&graph);
    find_returning_blocks(&graph, is_dead_end);
    list_each (const uint32_t, block, &graph.postorder)
        flow->innermost[*block] = &flow->body;
    for (size_t i = graph.postorder.count; i-- > 0;) {
        uint32_t block = graph.postorder.items[i];
        find_loop(&graph, block);
        list_push(arena, &flow->innermost[block]->steps, block);
    }
    arena_destroy(scratch);
    return flow;
}

bool loop_contains(const Flow *flow, const Loop *loop, uint32_t block)
{
    const Loop *around = flow->innermost[block];
    while (around && around != loop)
        around = around->parent;
    return around != NULL;
}
