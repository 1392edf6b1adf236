// What is to be solved, apart from the board: the shape, the goal and what moves cost.
#pragma once

#include "puzzle/board.h"

/** Stands for no cost at all: no solution, no overflow, no ceiling. */
#define COST_NONE INT64_MAX

/** A cost times the longest solution, and a few such sums, stay far inside 63 bits. */
#define LARGEST_TILE_COST INT64_C(10000000000000)

/** Costs are integers everywhere but in what users read, which is divided by `cost_scale`. */
struct puzzle {
    struct shape shape;
    struct board goal;
    int64_t tile_cost[MAX_CELLS]; // of moving each tile; 0 for the blank
    int64_t cost_scale;
};

/** Every move costs 1. */
struct puzzle puzzle_with_unit_costs(struct shape shape, const struct board *goal);
bool puzzle_has_unit_costs(const struct puzzle *puzzle);

/** The cost as users read it; NaN for COST_NONE. */
double puzzle_user_cost(const struct puzzle *puzzle, int64_t cost);

/** The cost of the moves, or COST_NONE unless they are legal and end in the goal. */
int64_t puzzle_replay(const struct puzzle *puzzle, const struct board *start, const uint8_t *moves,
                      size_t length);

/** The greatest, of two numbers above zero: for putting costs in lowest terms. */
int64_t common_divisor(int64_t one, int64_t other);
