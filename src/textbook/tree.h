// A puzzle as the textbook searches see it: which moves are tried, what they cost, and what the
// estimates are made of. Read-only once open.
#pragma once

#include "engine/method.h"
#include "tables/partition.h"

/** Of a partition, whose patterns have three tiles or more. */
enum { MOST_TREE_PATTERNS = MAX_TABLE_CELLS / 3 };

/** The board as one view of the tables has it. */
struct table_view {
    uint8_t cell[MAX_TABLE_CELLS], original[MAX_TABLE_CELLS];  // to the view's cells, and back
    uint8_t pattern[MAX_TABLE_CELLS], member[MAX_TABLE_CELLS]; // of each tile
    int64_t cheapest[MOST_TREE_PATTERNS];                      // of each pattern's tiles
};

struct tile_tree {
    struct shape shape;
    enum heuristic heuristic; // never HEURISTIC_AUTO
    /** So many nodes take 20 to 50 microseconds to expand. All amounts of work are multiples. */
    uint32_t pace;
    int64_t cost[MAX_CELLS];                // of each tile, after any rounding
    int64_t typical_cost;                   // the power of two at or below their geometric mean
    int64_t blind_estimate;                 // without a heuristic, that of every board but the goal
    uint8_t home[MAX_CELLS];                // of each tile
    uint8_t moves_from[MAX_CELLS];          // a bit for each move that stays on the board
    int offset[MOVE_COUNT];                 // from the blank's cell to the next
    uint8_t line[2][MAX_CELLS];             // each cell's row, and its column
    int64_t homeward[MAX_CELLS][MAX_CELLS]; // [tile][cell]: its cost times its distance from home

    struct partition partition;
    struct frame canonical;
    struct table_view views[MOST_VIEWS];
};

/** The tree starts as all zeros. Close it even if this fails. */
bool tile_tree_open(struct tile_tree *tree, const struct method *method,
                    const struct table_store *store, struct error *error);
void tile_tree_close(struct tile_tree *tree);
/** False, for a board that `assess_board` could not place. */
bool tile_tree_blame_tables(const struct tile_tree *tree, struct error *error);
