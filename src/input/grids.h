// Boards that are written over several lines.
#pragma once

#include "input/reading.h"

/** The lines of a board so far. Starts as all zeros. */
struct stack {
    struct tiles tiles;
    int lines;
    uint64_t first_line;
    struct excerpt stray; // keeps the text of `tiles.stray`, whose line has gone
};

enum stacking {
    STACK_IGNORED, // the row is no part of a board
    STACK_GROWING,
    STACK_FULL,
    STACK_CUT_SHORT // the row is no part of the board, which lacks lines
};

/** After STACK_FULL and STACK_CUT_SHORT, take the board and set `lines` to 0. */
enum stacking stack_add(struct stack *stack, struct text_grid grid, const struct row *row);

/** How a grid fits a file's sample. */
struct grid_fit {
    struct text_grid grid;
    int lines, lines_in_boards; // that it stacks, and those of them that make valid boards
};

/** The grid that makes boards of the most lines. Where none makes any, the grid that the lines seem
 *  meant for, if there is one. */
struct grid_fit grid_find(struct scan scan, struct shape wanted);
