// The frozen frontier of the textbook engine: the top of a board's tree, in preorder. Each of its
// nodes is a root. A leaf stands for its whole subtree, and any other node for itself alone. So
// every node of the tree belongs to one root, in search order, whatever the bound.
#pragma once

#include "solver/textbook_walker.h"

/** Starts as all zeros. Node 0 is the board itself. */
struct tile_frontier {
    struct bytes trail; // holds the nodes
    const struct footprint *nodes;
    uint32_t *after; // for each node, the first that is not below it
    uint32_t size;   // 0 until it is grown
    struct board board;
};

void tile_frontier_free(struct tile_frontier *frontier);
/** Depends on the tree and the board alone. The board is not the goal, and `walker` has started
 *  from it. False when memory runs out. */
bool tile_frontier_grow(struct tile_frontier *frontier, struct walker *walker);
uint64_t tile_frontier_hash(const struct tile_frontier *frontier);
