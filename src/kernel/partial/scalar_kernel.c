// The kernel for processors without a byte shuffle.
#include "kernel/hot.h"
#include "kernel/partial/workspace.h"
#include "tables/walk.h"

HOT bool make_nodes(const struct partial_model *model, struct partial_step *step,
                    const struct packed_node *nodes, const uint32_t *edges)
{
    bool has_goal = false;
    for (size_t lane = 0; lane < step->count; lane++) {
        step_make(model, step, lane, &nodes[edge_parent(edges[lane])], edges[lane]);
        has_goal |= step_is_goal(step, lane);
    }
    return has_goal;
}

HOT void expand_nodes(const struct partial_model *model, const struct partial_step *step,
                      uint32_t bound, struct packed_node *nodes, uint32_t first, uint32_t **within,
                      uint32_t **above)
{
    for (uint32_t lane = 0; lane < step->count; lane++) {
        uint32_t edges[MOVE_COUNT];
        for (uint32_t moves = step_expand(model, step, lane, bound, &nodes[first + lane], edges);
             moves; moves &= moves - 1) {
            uint32_t edge = edge_from(first + lane, edges[__builtin_ctz(moves)]);
            **within = edge;
            *within += !edge_excess(edge);
            if (above) {
                **above = edge;
                *above += edge_excess(edge) > 0;
            }
        }
    }
}

enum { HAS_SHORT_STAGES = false };

#include "kernel/partial/loops.h"

static bool find_distances(const struct partial_model *model, struct start *starts, int count)
{
    for (struct start *start = starts; start < starts + count; start++)
        for (int a = 0; a < ABSTRACTIONS; a++) {
            int distance =
                flags_distance(&model->table, a % FIFTEEN_PATTERNS, start->placements[a]);
            if (distance == NO_DISTANCE)
                return false;
            start->node.facts.distances[a] = distance;
        }
    return true;
}

static void raise_bound(const struct partial_model *model, struct partial_frontier *frontier)
{
    (void)model;
    uint32_t *above = frontier->deferred, *top = frontier->stack;
    for (const uint32_t *at = frontier->deferred; at < frontier->deferred_end; at++) {
        uint32_t edge = *above = *top = *at - (BOUND_STEP << EDGE_EXCESS_SHIFT);
        above += edge_excess(edge) > 0;
        top += edge_excess(edge) == 0;
    }
    sort_edges(frontier->stack, top, above);
    memcpy(frontier->stack, above, (size_t)(top - frontier->stack) * sizeof *top);
    frontier->top = top;
    frontier->deferred_end = above;
}

const struct partial_kernel partial_kernel_scalar = {BOARD_TURNS, find_distances, raise_bound,
                                                     expand_frontiers, descend};
