// The frontier expansion of one board: IDA* that keeps every node, and every edge that it has not
// followed. The edges that one bound defers are where the next starts, so no node is made twice. At
// the frontier limit it stops, and each edge becomes the root of a subtree. Every step has a fixed
// shape, so all of this depends on the board alone.
#pragma once

#include "kernel/partial/scalar.h"

struct partial_frontier {
    struct partial_step step;
    struct packed_node *nodes;
    uint32_t *links;                   // for each node, the edge that led to it
    uint32_t *stack, *top;             // the edges within the bound, deepest on top
    uint32_t *deferred, *deferred_end; // and those above it
    uint32_t node_count, limit;
    uint32_t bound, generated; // of the present iteration
    uint32_t start_state;
    bool is_busy, has_roots; // the latter from the frontier limit until it begins again
    struct query query;      // if it has roots
};

size_t partial_frontier_bytes(uint32_t limit);
/** `memory` holds that many bytes, zeroed and aligned to a cache line. */
void partial_frontier_init(struct partial_frontier *frontier, uint8_t *memory, uint32_t limit);

/** Puts a start that is not the goal in the step. */
void partial_frontier_begin(struct partial_frontier *frontier, const struct partial_model *model,
                            const struct start *start, uint32_t estimate);

static inline void partial_frontier_end(struct partial_frontier *frontier)
{
    frontier->is_busy = false;
    frontier->step.count = 0;
}

/** A stable sort in which edges with less excess come later, and of those the deeper: their
 * children have the lowest estimates, and are likeliest to lead to the goal. */
void sort_edges(const uint32_t *edges, const uint32_t *end, uint32_t *sorted);

/** Ends it, and moves all edges to the stack, to serve as roots. Root 0 is on top. */
void partial_frontier_list_roots(struct partial_frontier *frontier, const struct query *query);

static inline uint32_t partial_frontier_roots(const struct partial_frontier *frontier)
{
    return (uint32_t)(frontier->top - frontier->stack);
}

static inline uint32_t partial_frontier_root(const struct partial_frontier *frontier, uint32_t root)
{
    return *(frontier->top - 1 - root);
}

/** Hashes the roots and the ways to them. */
uint64_t partial_frontier_hash(const struct partial_frontier *frontier,
                               const struct partial_model *model);

/** Writes the puzzle's own moves from the start along the edge, and returns how many. */
uint32_t partial_frontier_moves(const struct partial_frontier *frontier,
                                const struct partial_model *model, uint32_t edge, uint8_t *moves);
