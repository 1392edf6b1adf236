// A puzzle as the textbook searches see it: which moves are tried, what they cost, and what the
// estimates are made of. Read-only once open.
#pragma once

#include "engine/method.h"
#include "tables/cost_partition.h"

/** Costs are far apart if one is over so many times another. */
enum { FAR_APART = 32 };

/** What a method's heuristic comes to. */
enum estimator {
    ESTIMATOR_NONE,
    ESTIMATOR_MANHATTAN,
    ESTIMATOR_LINEAR_CONFLICT,
    ESTIMATOR_MOVE_TABLES, // pattern databases that count moves, and so serve any costs
    ESTIMATOR_COST_TABLES, // those built for these costs
    ESTIMATOR_BOTH_TABLES,
    ESTIMATORS
};

static inline bool uses_move_tables(enum estimator estimator)
{
    return estimator == ESTIMATOR_MOVE_TABLES || estimator == ESTIMATOR_BOTH_TABLES;
}

static inline bool uses_cost_tables(enum estimator estimator)
{
    return estimator == ESTIMATOR_COST_TABLES || estimator == ESTIMATOR_BOTH_TABLES;
}

/** Each view gives a lower bound, and the largest counts. Those of move tables come first: the
 *  board and its mirror image. Those of cost tables are their two partitions. */
enum { FIRST_COST_VIEW = MOST_VIEWS, ALL_VIEWS = 2 * MOST_VIEWS };

/** The board as one view of the tables has it. */
struct table_view {
    uint8_t cell[MAX_TABLE_CELLS], original[MAX_TABLE_CELLS];  // to the view's cells, and back
    uint8_t pattern[MAX_TABLE_CELLS], member[MAX_TABLE_CELLS]; // of each tile
    int64_t cheapest[MOST_PARTITION_PATTERNS];                 // of each pattern's tiles
};

struct tile_tree {
    struct shape shape;
    struct board goal;
    enum estimator estimator;
    bool prunes_cycles; // else only undoing the last move is forbidden
    /** Expansions between polls, which take 20 to 50 microseconds. */
    uint32_t poll_interval;
    int64_t cost[MAX_CELLS]; // of each tile, after any rounding
    int64_t least_cost, greatest_cost;
    int64_t circling_cost;   // the third least, since it takes three tiles to go round for ever
    int64_t blind_estimate;  // without a heuristic, that of every board but the goal
    uint8_t home[MAX_CELLS]; // of each tile
    uint8_t moves_from[MAX_CELLS];          // a bit for each move that stays on the board
    int offset[MOVE_COUNT];                 // from the blank's cell to the next
    uint8_t line[2][MAX_CELLS];             // each cell's row, and its column
    int64_t homeward[MAX_CELLS][MAX_CELLS]; // [tile][cell]: its cost times its distance from home
    uint64_t keys[MAX_CELLS][MAX_CELLS];    // [tile][cell]: random, for hashing boards

    struct partition partition; // of move tables
    struct cost_partitions cost_partitions;
    char table_names[2 * TABLE_NAME_SIZE]; // of those in the store, or ""
    struct frame canonical;
    struct table_view views[ALL_VIEWS];
};

/** The tree starts as all zeros. Close it even if this fails. */
bool tile_tree_open(struct tile_tree *tree, const struct method *method,
                    const struct table_store *store, struct error *error);
void tile_tree_close(struct tile_tree *tree);
/** False, for a board that `assess_board` could not place. */
bool tile_tree_blame_tables(const struct tile_tree *tree, struct error *error);
