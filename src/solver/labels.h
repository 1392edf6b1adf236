// The subproblems that label a solved board: whether a move other than its solution's is optimal
// too. Each has one right answer, so labels do not depend on how the searches were shared out.
#pragma once

#include "solver/board_search.h"

/** Marks the moves of the answer's new solution. */
void labels_begin(struct board_search *search);

/** Sets the query for a move from the present row. False if the move is off the board, or too
 *  costly by itself. */
bool labels_pose(struct board_search *search, const struct puzzle *puzzle, int move);
/** Poses the first move after the present subproblem that needs a search. False if none is left. */
bool labels_pose_next(struct board_search *search, const struct puzzle *puzzle);

/** The present subproblem's move has proved optimal. */
void labels_mark(struct board_search *search);
