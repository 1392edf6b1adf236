// A puzzle as the textbook searches see it: which moves are tried, what they cost, and the
// estimates. Read-only once open.
#pragma once

#include "base/error.h"
#include "engine/method.h"
#include "tables/store.h"

struct tile_tree {
    struct shape shape;
    enum heuristic heuristic; // never HEURISTIC_AUTO
    /** So many nodes take 20 to 50 microseconds to expand. All amounts of work are multiples. */
    uint32_t pace;
    int64_t cost[MAX_CELLS]; // of each tile, after any rounding
    int64_t mean_cost;
    uint8_t home[MAX_CELLS];                // of each tile
    uint8_t moves_from[MAX_CELLS];          // a bit for each move that stays on the board
    int offset[MOVE_COUNT];                 // from the blank's cell to the next
    int64_t homeward[MAX_CELLS][MAX_CELLS]; // [tile][cell]: its cost times its distance from home
};

bool tile_tree_open(struct tile_tree *tree, const struct method *method,
                    const struct table_store *store, struct error *error);
