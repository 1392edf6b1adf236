// The frozen frontier of the textbook engine: the top of a board's tree, in preorder. A leaf stands
// for its whole subtree, and any other node for itself alone. So every node of the tree belongs to
// one of them, in search order, whatever the bound.
//
// Leaves are too few and too uneven for a thousand workers, and more would take too long to grow.
// So a leaf has many roots. They name the top of its own subtree, which is grown only where a range
// of roots ends inside the leaf.
#pragma once

#include "solver/textbook_walker.h"

/** The top of a subtree, in preorder. Starts as all zeros. */
struct crown {
    struct bytes trail; // holds the nodes
    const struct footprint *nodes;
    uint32_t *after; // for each node, the first that is not below it
    uint32_t size;   // 0 until it is grown
};

static inline bool crown_has_leaf(const struct crown *crown, uint32_t node)
{
    return crown->after[node] == node + 1;
}

/** Starts as all zeros. */
struct tile_frontier {
    struct board board;
    struct crown top;     // node 0 is the board itself
    uint32_t *first_root; // of each of its nodes; one more entry counts all roots
    struct crown fine;    // below the leaf `refined`; its nodes are spread evenly over the roots
    uint32_t refined;
};

void tile_frontier_free(struct tile_frontier *frontier);

// What is grown depends on the tree and the board alone. False means that memory ran out.

/** The board is not the goal, and `walker` has started from it. */
bool tile_frontier_grow(struct tile_frontier *frontier, struct walker *walker);
/** `walker` stands on the leaf, and is left there. */
bool tile_frontier_refine(struct tile_frontier *frontier, struct walker *walker, uint32_t leaf);

static inline uint32_t tile_frontier_roots(const struct tile_frontier *frontier)
{
    return frontier->first_root[frontier->top.size];
}

static inline uint32_t tile_frontier_roots_of(const struct tile_frontier *frontier, uint32_t node)
{
    return frontier->first_root[node + 1] - frontier->first_root[node];
}

/** The root that names a node of `fine`; for one past its last, the first root after the leaf. */
static inline uint32_t tile_frontier_fine_root(const struct tile_frontier *frontier, uint32_t node)
{
    uint32_t roots = tile_frontier_roots_of(frontier, frontier->refined);
    return frontier->first_root[frontier->refined] + node * roots / frontier->fine.size;
}

/** The first node of `fine` that `root` or a later one names. */
static inline uint32_t tile_frontier_fine_node(const struct tile_frontier *frontier, uint32_t root)
{
    uint32_t roots = tile_frontier_roots_of(frontier, frontier->refined);
    return ((root - frontier->first_root[frontier->refined]) * frontier->fine.size + roots - 1) /
           roots;
}

/** The node of the top that the root belongs to. */
uint32_t tile_frontier_node(const struct tile_frontier *frontier, uint32_t root);
uint64_t tile_frontier_hash(const struct tile_frontier *frontier);
