// Random boards that are nearer to the goal, or further from it, than uniform ones.
#pragma once

#include "puzzle/board.h"

/** The sum of the tiles' distances from their homes. */
int board_manhattan(struct shape shape, const struct board *board, const struct board *goal);

/** The end of a random walk from the goal that never undoes its last move. */
struct board board_walked(struct shape shape, const struct board *goal, int steps,
                          struct random *random);

/** A uniform board whose entries are then exchanged, three at a time and never downhill, until its
 *  Manhattan distance is `height` or will not rise. It is solvable, in a number of moves whose
 *  parity is that of `parity`. */
struct board board_climbed(struct shape shape, const struct board *goal, int height, int parity,
                           struct random *random);
