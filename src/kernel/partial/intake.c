#include "kernel/partial/intake.h"

#include <string.h>

enum { ROOTS_AHEAD = 12 };

static void read_range(struct partial_intake *intake, uint32_t bound)
{
    const struct subtrees *named = &intake->current;
    intake->failed =
        !subtrees_next(&intake->list, &intake->current) || named->count == 0 ||
        (uint64_t)named->first + named->count > partial_frontier_roots(intake->frontier) ||
        (named->depth > 0 && (named->count > 1 || named->depth >= bound));
}

/** Follows a subtree's moves from its root to its edge, and sets that edge's parent and path.
 * Returns how many nodes it had to make. */
static int walk_down(struct partial_intake *intake, uint32_t bound, uint32_t *edge,
                     struct packed_node *node, struct path *path)
{
    const struct subtrees *named = &intake->current;
    if (intake->way_root != named->first)
        intake->way_length = 0;
    intake->way_root = named->first;
    int made = 0;
    for (uint32_t at = 0; at < named->depth; at++) {
        struct waypoint *point = &intake->way[at];
        if (at >= intake->way_length) {
            struct partial_step step;
            step_make(intake->model, &step, 0, node, *edge);
            point->allowed =
                step_expand(intake->model, &step, 0, bound, &point->node, point->edges);
            made++;
        }
        int move = move_opposite(named->moves[at]);
        intake->failed =
            move < 0 || !(point->allowed >> move & 1) || edge_excess(point->edges[move]);
        if (intake->failed)
            break;
        if (at >= intake->way_length || point->taken != move)
            intake->way_length = at + 1;
        point->taken = move;
        path_put(path, facts_depth(&node->facts), edge_move(*edge));
        *node = point->node;
        *edge = point->edges[move];
    }
    return made;
}

int partial_intake_admit(struct partial_intake *intake, struct descent *descent)
{
    const struct partial_frontier *frontier = intake->frontier;
    struct subtrees *named = &intake->current;
    uint32_t *stack = descent_stack(descent), height = (uint32_t)(descent->top - stack);
    uint32_t edges[2 * STEP_NODES], room = STEP_NODES - height;
    memcpy(edges + room, stack, STEP_NODES * sizeof *stack);
    int steps = 0;
    while (room > 0 && partial_intake_has_more(intake)) {
        if (named->count == 0) {
            read_range(intake, descent->bound);
            continue;
        }
        uint32_t edge = partial_frontier_root(frontier, named->first), parent = room - 1;
        // Roots are in order of their excess, so all that follow this one are above the bound too.
        if (frontier->bound + edge_excess(edge) > descent->bound) {
            named->count = 0;
            continue;
        }
        if (named->count > ROOTS_AHEAD)
            __builtin_prefetch(frontier->nodes + edge_parent(partial_frontier_root(
                                                     frontier, named->first + ROOTS_AHEAD)));
        descent->nodes[parent] = frontier->nodes[edge_parent(edge)];
        descent->paths[parent] = (struct path){.root = named->first};
        if (named->depth > 0)
            steps += walk_down(intake, descent->bound, &edge, &descent->nodes[parent],
                               &descent->paths[parent]);
        edges[--room] = edge_from(parent, edge);
        named->first++;
        named->count--;
    }
    memcpy(stack, edges + room, STEP_NODES * sizeof *stack);
    descent->top = stack + STEP_NODES - room;
    return steps;
}
