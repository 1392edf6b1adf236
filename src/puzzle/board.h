// Boards, moves and goals of any rectangle.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "base/random.h"

enum { MIN_SIDE = 2, MAX_SIDE = 10, MAX_CELLS = MAX_SIDE * MAX_SIDE, BLANK = 0, NO_CELL = -1 };

/** Where the blank goes. Searches try the moves in this order. */
enum move { MOVE_UP, MOVE_LEFT, MOVE_RIGHT, MOVE_DOWN, MOVE_COUNT };

struct shape {
    int rows, columns;
};

/** Tiles row by row. Entries past the shape's cells are zero. */
struct board {
    uint8_t tiles[MAX_CELLS];
};

static inline bool shape_equals(struct shape shape, struct shape other)
{
    return shape.rows == other.rows && shape.columns == other.columns;
}

static inline int shape_cells(struct shape shape)
{
    return shape.rows * shape.columns;
}

static inline bool shape_is_supported(struct shape shape)
{
    return shape.rows >= MIN_SIDE && shape.rows <= MAX_SIDE && shape.columns >= MIN_SIDE &&
           shape.columns <= MAX_SIDE;
}

static inline int move_opposite(int move)
{
    return MOVE_DOWN - move;
}

/** Makes them the way back: the opposite moves, in the opposite order. */
void moves_reverse(uint8_t *moves, size_t length);

/** The cell that `move` leads to from `cell`, or NO_CELL off the board. */
int shape_neighbour(struct shape shape, int cell, int move);
/** Rows apart plus columns apart. */
int shape_distance(struct shape shape, int cell, int other);

/** A symmetry is any sum of these. */
enum { SWAPS_AXES = 1, FLIPS_ROWS = 2, FLIPS_COLUMNS = 4, SYMMETRIES = 8 };
/** Where it takes a cell; if it swaps the axes, in the shape that has them swapped. */
int shape_image(struct shape shape, int symmetry, int cell);

int board_blank(const struct board *board);
/** Whether the board holds each of 0 to cells - 1 once. */
bool board_is_valid(struct shape shape, const struct board *board);
bool board_equals(const struct board *board, const struct board *other);

/** The cell that each tile is in; for a goal, its home. */
struct tile_cells {
    uint8_t of[MAX_CELLS];
};
struct tile_cells board_tile_cells(struct shape shape, const struct board *board);

/** Makes a move and returns the tile that slid, or returns BLANK if the move is off the board. */
int board_move(struct shape shape, struct board *board, int move);

/** The same for a run of moves: `*blank` is the blank's cell, and follows it. */
int board_slide(struct shape shape, struct board *board, int *blank, int move);

/** Whether moves lead from `board` to `goal`; decided by parity. */
bool board_reaches(struct shape shape, const struct board *board, const struct board *goal);

/** Uniform over the boards that reach `goal`. */
struct board board_random(struct shape shape, const struct board *goal, struct random *random);
