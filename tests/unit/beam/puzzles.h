// Random puzzles for the tests of beams, and their optima by a search that prunes nothing.
#pragma once

#include "puzzle/puzzle.h"

/** Any arrangement is the goal. Tiles cost from 1 to `greatest_cost`. */
struct puzzle random_puzzle(struct shape shape, int64_t greatest_cost, struct random *random);

/** The least cost of every board of up to nine cells. The caller frees it. */
int64_t *all_optima(const struct puzzle *puzzle);
int64_t optimum_of(const int64_t *optima, struct shape shape, const struct board *board);
