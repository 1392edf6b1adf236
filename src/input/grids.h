// Boards that are written over several lines.
#pragma once

#include "input/layout.h"

/** The lines of a board so far. Starts as all zeros. */
struct partial_grid {
    struct tiles tiles;
    int lines;
    uint64_t line; // the first that is no row of tiles, if `is_odd`; else the first
    int odd_count; // of that line's entries
    bool is_odd, has_begun;
    struct excerpt bad_word; // keeps the text of `tiles.bad_word`, whose line has gone
};

enum grid_step {
    GRID_IGNORED, // the row is no part of a board
    GRID_GROWING,
    GRID_FULL,
    GRID_CUT_SHORT // the row is no part of the board, which lacks lines
};

/** After GRID_FULL and GRID_CUT_SHORT, take the board and set `lines` to 0. */
enum grid_step grid_add_line(struct partial_grid *partial, struct text_grid grid,
                             const struct row *row);

/** Refuses, with the cause alone, lines that do not fill the grid. */
bool grid_check(const struct partial_grid *partial, struct text_grid grid, struct error *error);

/** How a grid fits a file's sample. */
struct grid_fit {
    struct text_grid grid;
    int lines, lines_in_boards; // that it takes for rows, and those of them that make valid boards
};

/** The grid that makes boards of the most lines. Where none makes any, the grid that the lines seem
 *  meant for, if there is one. */
struct grid_fit grid_find(struct scan scan, struct shape wanted);
