// Random boards that are nearer to the goal, or further from it, than uniform ones.
#pragma once

#include "puzzle/board.h"

/** The sum of the tiles' distances from their homes. */
int board_manhattan(struct shape shape, const struct board *board, const struct board *goal);

/** Its mean over uniform boards, rounded down. */
int mean_manhattan(struct shape shape, const struct board *goal);
/** About the greatest that it can be: that of a goal with the blank in a corner, turned half
 *  round. */
int highest_manhattan(struct shape shape);

/** The end of a random walk from the goal that never undoes its last move. */
struct board board_walked(struct shape shape, const struct board *goal, int steps,
                          struct random *random);

enum { CLIMB_TO_TOP = INT16_MAX };

/** A uniform board whose entries are then exchanged, three at a time and never downhill, until its
 *  Manhattan distance is `height` or will not rise. It is solvable, in a number of moves whose
 *  parity is that of `parity`. */
struct board board_climbed(struct shape shape, const struct board *goal, int height, int parity,
                           struct random *random);
