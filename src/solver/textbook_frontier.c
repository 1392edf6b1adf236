#include "solver/textbook_frontier.h"

#include <stdlib.h>

// Sizes, in paces.
enum { ENOUGH = 24, PLENTY = 64 };

/** How many nodes a pass may write before it next pauses: the children of those that it expands,
 *  and what is untried on the stack. */
static size_t room_for_a_pace(const struct walker *walker)
{
    return MOVE_COUNT * (walker->depth + walker->tree->pace + 1);
}

/** Records the tree under `descent->bound`. Once that is plenty, the rest is recorded under
 *  `smaller_bound`, which is known to fit. */
static bool record(struct bytes *trail, struct walker *walker, struct descent *descent,
                   int64_t smaller_bound)
{
    uint32_t pace = walker->tree->pace;
    walker_rewind(walker);
    for (enum descent_end end = DESCENT_PAUSED; end != DESCENT_DONE;) {
        trail->size = descent->generated * sizeof(struct footprint);
        if (!walker_reserve(walker, pace) ||
            !bytes_extend(trail, room_for_a_pace(walker) * sizeof(struct footprint)))
            return false;
        end = walker_descend_tracing(walker, descent, pace, (struct footprint *)trail->data);
        if (end == DESCENT_GOAL)
            walker->levels[walker->depth].untried = 0;
        if (descent->generated >= PLENTY * pace)
            descent->bound = smaller_bound;
    }
    return true;
}

static bool link_nodes(struct tile_frontier *frontier, uint32_t size)
{
    uint32_t *after = realloc(frontier->after, size * sizeof *after);
    if (!after)
        return false;
    struct footprint *nodes = (struct footprint *)frontier->trail.data;
    nodes[0] = (struct footprint){0};
    for (uint32_t node = size; node-- > 0;) {
        uint32_t next = node + 1;
        while (next < size && nodes[next].depth > nodes[node].depth)
            next = after[next];
        after[node] = next;
    }
    frontier->nodes = nodes;
    frontier->after = after;
    frontier->size = size;
    return true;
}

// Cutting by f leaves subtrees of like size. The bounds here are not those of the iterations,
// which may be hundreds and nearly equal.
bool tile_frontier_grow(struct tile_frontier *frontier, struct walker *walker)
{
    const struct tile_tree *tree = walker->tree;
    walker_rewind(walker);
    frontier->size = 0;
    frontier->board = walker->board;
    for (int64_t bound = level_f(walker->levels), last_bound = -1;;) {
        struct descent descent = {.bound = bound, .overflow = COST_NONE, .generated = 1};
        if (!record(&frontier->trail, walker, &descent, last_bound))
            return false;
        if (descent.generated >= ENOUGH * tree->pace || descent.overflow == COST_NONE)
            return link_nodes(frontier, (uint32_t)descent.generated);
        last_bound = bound;
        bound += tree->typical_cost;
        if (bound < descent.overflow)
            bound = descent.overflow;
    }
}

uint64_t tile_frontier_hash(const struct tile_frontier *frontier)
{
    uint64_t hash = frontier->size;
    for (uint32_t node = 0; node < frontier->size; node++) {
        struct footprint footprint = frontier->nodes[node];
        hash = hash_mix(hash + (uint64_t)footprint.depth * MOVE_COUNT + footprint.move);
    }
    return hash;
}

void tile_frontier_free(struct tile_frontier *frontier)
{
    bytes_free(&frontier->trail);
    free(frontier->after);
}
