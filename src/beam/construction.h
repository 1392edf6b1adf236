// A first solution for any solvable board, as a person would find it: the top row or the left
// column, whichever is shorter, is put in place and left alone, until four cells remain.
#pragma once

#include "base/bytes.h"
#include "puzzle/board.h"

/** Appends the moves. They are two to three times as many as the fewest. */
void construct_solution(struct shape shape, const struct board *board, const struct board *goal,
                        struct bytes *moves);
