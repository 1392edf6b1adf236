// A* within a thread's memory, with which `auto` begins when tile costs are far apart. Cheap tiles
// can then reach one board in countless ways, and only a search that remembers boards sees that.
// It keeps a packed board and little else for each node, a fifth of what the library's A* does.
#pragma once

#include "engine/engine.h"
#include "textbook/tree.h"

/** Starts as all zeros but for `tree`, and serves one board after another. */
struct best_first {
    const struct tile_tree *tree;
    struct bytes nodes, open;
    uint32_t *buckets; // one more than the number of the first node of each chain, or 0
    uint32_t node_count, bucket_count;
    size_t key_size, node_size;
    int tile_bits;
};

/** What the search came to. OUTCOME_MEMORY_LIMIT leaves the board to another search. */
struct best_first_result {
    enum outcome outcome;
    int64_t lower_bound;
    struct effort effort;
};

/** Appends any solution to `moves`. False is a failure. */
bool best_first_search(struct best_first *search, const struct query *query, struct poller *poller,
                       struct best_first_result *result, struct bytes *moves, struct error *error);
/** Leaves it fit to use again. */
void best_first_free(struct best_first *search);
