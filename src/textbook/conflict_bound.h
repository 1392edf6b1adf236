// Manhattan distance with linear conflicts, as a lower bound that needs no engine and no tables.
#pragma once

#include "base/error.h"
#include "puzzle/puzzle.h"

struct conflict_bound;

/** NULL on failure. */
struct conflict_bound *conflict_bound_open(const struct puzzle *puzzle, struct error *error);
/** In the puzzle's costs. With unit costs, it has the parity of the board's solutions. */
int64_t conflict_bound_of(const struct conflict_bound *bound, const struct board *board);
/** Takes NULL. */
void conflict_bound_close(struct conflict_bound *bound);
