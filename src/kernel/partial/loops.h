// IDA* with partial expansion (compare Goldenberg and others, 2014). A node's four bytes of flags
// bound all its children, so a child above the bound is neither made nor looked up. A search
// repeats:
//
//   make      takes edges from the top of its stack, makes their children, and locates their flags;
//   prefetch  asks memory for those;
//   expand    reads them, keeps the nodes, and writes an edge for each move that is allowed.
//
// Several steps take turns, so that the flags of some arrive while the others compute. A prefetch
// that misses the TLB holds the processor up until its page is found. So steps go through each
// stage as a group, in whose one burst of prefetches those waits overlap.
//
// The file that includes this has defined:
//
//   HAS_SHORT_STAGES
//       Whether the processor can see past a whole stage while it waits. The waits of frontiers
//       then overlap with the arithmetic too, if the prefetches are spread between the stages.
//   make_nodes(model, step, nodes, edges)
//       Makes the children of STEP_NODES edges. Returns whether one is the goal.
//   expand_nodes(model, step, bound, nodes, first, within, above)
//       Writes STEP_NODES nodes from number `first` on, and appends the edges of those that count
//       to the list `within` the bound or, unless it is NULL, `above` it. May write past their
//       ends.
#pragma once

#include <string.h>

#include "kernel/hot.h"
#include "kernel/partial/workspace.h"

HOT void prefetch_flags(const struct partial_model *model, const struct partial_step *step,
                        int first_lane, int end_lane)
{
    if (!step->count)
        return;
    UNROLLED
    for (int lane = first_lane; lane < end_lane; lane++) {
        UNROLLED
        for (int a = 0; a < ABSTRACTIONS; a++)
            __builtin_prefetch(model->table.bytes + sizeof(uint32_t) * step->word_at[lane][a]);
        __builtin_prefetch(step->state_at[lane]);
    }
}

// Returns the new top. Spare lanes repeat the first edge, so that no later stage needs a mask.
HOT uint32_t *pop_edges(const uint32_t *stack, uint32_t *top, struct partial_step *step,
                        uint32_t *edges)
{
    if (__builtin_expect(top - stack >= STEP_NODES, true)) {
        step->count = STEP_NODES;
        memcpy(edges, top - STEP_NODES, STEP_NODES * sizeof *edges);
        return top - STEP_NODES;
    }
    uint32_t count = step->count = (uint32_t)(top - stack);
    for (uint32_t lane = 0; lane < STEP_NODES; lane++)
        edges[lane] = stack[lane < count ? lane : 0];
    return top - count;
}

HOT bool make_in_frontier(const struct partial_model *model, struct partial_frontier *frontier)
{
    uint32_t *edges = frontier->links + frontier->node_count;
    frontier->top = pop_edges(frontier->stack, frontier->top, &frontier->step, edges);
    frontier->generated += frontier->step.count;
    return make_nodes(model, &frontier->step, frontier->nodes, edges);
}

HOT void expand_in_frontier(const struct partial_model *model, struct partial_frontier *frontier)
{
    if (!frontier->step.count)
        return;
    struct packed_node *nodes = frontier->nodes;
    uint32_t first = frontier->node_count, *top = frontier->top, *above = frontier->deferred_end;
    // The edges below the new ones may be next, and their parents may have left the cache.
    UNROLLED
    for (int i = 1; i <= STEP_NODES; i++)
        __builtin_prefetch(nodes + edge_parent(top[-i]));
    expand_nodes(model, &frontier->step, frontier->bound, nodes, first, &top, &above);
    frontier->top = top;
    frontier->deferred_end = above;
    frontier->node_count = first + (frontier->step.count + 1) / 2 * 2; // two fill a cache line
    frontier->step.count = 0;
    // So have the lines that the lists grow or shrink into.
    __builtin_prefetch(nodes + first + 32, 1);
    __builtin_prefetch(nodes + first + 34, 1);
    __builtin_prefetch(frontier->links + first + 64, 1);
    __builtin_prefetch(above + 64, 1);
    __builtin_prefetch(top - 48);
}

// Long stages leave the flags time to arrive with fewer boards, which share the caches and the TLB.
enum { BOARD_GROUP = 2, BOARD_TURNS = HAS_SHORT_STAGES ? TURNS : 2 * BOARD_GROUP };

HOT int turn_ahead(int turn, int by, int turns)
{
    return turn + by < turns ? turn + by : turn + by - turns;
}

HOT const struct partial_step *step_before(const struct partial_frontier *frontiers, int turn)
{
    return &frontiers[turn == 0 ? BOARD_TURNS - 1 : turn - 1].step;
}

HOT bool ends_group(int turn, int group)
{
    return turn % group == group - 1;
}

// Only edges within the bound are followed, so the first goal that is made ends a shortest path.
static enum pause expand_frontiers(struct partial_workspace *workspace, int *steps)
{
    const struct partial_model *model = workspace->model;
    struct partial_frontier *const frontiers = workspace->frontiers;
    enum pause pause = PAUSE_TO_POLL;
    int turn = workspace->turn, left = *steps;
    for (; left > 0; turn = turn_ahead(turn, 1, BOARD_TURNS)) {
        struct partial_frontier *making = frontiers + turn;
        if (HAS_SHORT_STAGES)
            prefetch_flags(model, step_before(frontiers, turn), 0, STEP_NODES / 2);
        if (making->is_busy && !making->step.count) {
            if (making->top == making->stack)
                pause = PAUSE_NO_EDGES;
            else if (making->node_count + STEP_NODES > making->limit)
                pause = PAUSE_AT_LIMIT;
            else if (make_in_frontier(model, making))
                pause = PAUSE_AT_GOAL;
            if (__builtin_expect(pause != PAUSE_TO_POLL, false))
                break;
            left--;
        }
        if (HAS_SHORT_STAGES) {
            prefetch_flags(model, step_before(frontiers, turn), STEP_NODES / 2, STEP_NODES);
            expand_in_frontier(model, frontiers + turn_ahead(turn, 2, BOARD_TURNS));
        } else if (ends_group(turn, BOARD_GROUP)) {
            for (int i = 1 - BOARD_GROUP; i <= 0; i++)
                prefetch_flags(model, &making[i].step, 0, STEP_NODES);
            struct partial_frontier *next = frontiers + turn_ahead(turn, 1, BOARD_TURNS);
            for (const struct partial_frontier *end = next + BOARD_GROUP; next < end; next++)
                expand_in_frontier(model, next);
        }
    }
    workspace->turn = turn;
    *steps = left;
    return pause;
}

HOT bool make_in_descent(const struct partial_model *model, struct descent *descent, int turn)
{
    struct partial_step *step = &descent->steps[turn];
    uint32_t edges[STEP_NODES];
    descent->top = pop_edges(descent_stack(descent), descent->top, step, edges);
    descent->generated += step->count;
    UNROLLED
    for (int lane = 0; lane < STEP_NODES; lane++) {
        uint32_t parent = edge_parent(edges[lane]);
        struct path *path = &descent->step_paths[turn][lane];
        *path = descent->paths[parent];
        path_put(path, facts_depth(&descent->nodes[parent].facts), edge_move(edges[lane]));
    }
    return make_nodes(model, step, descent->nodes, edges);
}

HOT void expand_in_descent(const struct partial_model *model, struct descent *descent, int turn)
{
    struct partial_step *step = &descent->steps[turn];
    uint32_t *top = descent->top, first = edge_parent(top[-1]) + 1;
    memcpy(descent->paths + first, descent->step_paths[turn], sizeof descent->step_paths[turn]);
    expand_nodes(model, step, descent->bound, descent->nodes, first, &top, NULL);
    descent->top = top;
    step->count = 0;
}

static enum pause descend(const struct partial_model *model, struct descent *descent,
                          enum descent_mode mode, int *steps)
{
    const ptrdiff_t fewest_edges = mode == DESCENT_FED     ? STEP_NODES
                                   : mode == DESCENT_UNFED ? 1
                                                           : PTRDIFF_MAX;
    enum pause pause = PAUSE_TO_POLL;
    int turn = descent->turn, left = *steps;
    for (int idle = 0; left > 0; turn = turn_ahead(turn, 1, TURNS)) {
        if (descent->top - descent_stack(descent) < fewest_edges) {
            if (mode == DESCENT_FED || ++idle > TURNS) {
                pause = PAUSE_NO_EDGES;
                break;
            }
        } else if (make_in_descent(model, descent, turn)) {
            pause = PAUSE_AT_GOAL;
            break;
        } else {
            idle = 0;
            left--;
        }
        if (!ends_group(turn, GROUP))
            continue;
        for (int made = turn + 1 - GROUP; made <= turn; made++)
            prefetch_flags(model, &descent->steps[made], 0, STEP_NODES);
        // Backwards, so that what was on top of the stack ends there again.
        for (int next = turn_ahead(turn, 1, TURNS) + GROUP - 1; next >= turn_ahead(turn, 1, TURNS);
             next--)
            if (descent->steps[next].count)
                expand_in_descent(model, descent, next);
    }
    descent->turn = turn;
    *steps = left;
    return pause;
}
