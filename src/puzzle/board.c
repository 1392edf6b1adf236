#include "puzzle/board.h"

#include <stdlib.h>
#include <string.h>

void moves_reverse(uint8_t *moves, size_t length)
{
    for (size_t first = 0, last = length; first < last--; first++) {
        int move = moves[first];
        moves[first] = (uint8_t)move_opposite(moves[last]);
        moves[last] = (uint8_t)move_opposite(move);
    }
}

int shape_neighbour(struct shape shape, int cell, int move)
{
    switch (move) {
    case MOVE_UP:
        return cell >= shape.columns ? cell - shape.columns : NO_CELL;
    case MOVE_LEFT:
        return cell % shape.columns > 0 ? cell - 1 : NO_CELL;
    case MOVE_RIGHT:
        return cell % shape.columns < shape.columns - 1 ? cell + 1 : NO_CELL;
    case MOVE_DOWN:
        return cell + shape.columns < shape_cells(shape) ? cell + shape.columns : NO_CELL;
    default:
        return NO_CELL;
    }
}

int shape_distance(struct shape shape, int cell, int other)
{
    return abs(cell / shape.columns - other / shape.columns) +
           abs(cell % shape.columns - other % shape.columns);
}

int shape_image(struct shape shape, int symmetry, int cell)
{
    int row = cell / shape.columns, column = cell % shape.columns;
    if (symmetry & FLIPS_ROWS)
        row = shape.rows - 1 - row;
    if (symmetry & FLIPS_COLUMNS)
        column = shape.columns - 1 - column;
    return symmetry & SWAPS_AXES ? column * shape.rows + row : row * shape.columns + column;
}

int board_blank(const struct board *board)
{
    return (int)strnlen((const char *)board->tiles, MAX_CELLS);
}

bool board_is_valid(struct shape shape, const struct board *board)
{
    bool seen[MAX_CELLS] = {false};
    for (int cell = 0; cell < shape_cells(shape); cell++) {
        int tile = board->tiles[cell];
        if (tile >= shape_cells(shape) || seen[tile])
            return false;
        seen[tile] = true;
    }
    return true;
}

bool board_equals(const struct board *board, const struct board *other)
{
    return memcmp(board->tiles, other->tiles, MAX_CELLS) == 0;
}

struct tile_cells board_tile_cells(struct shape shape, const struct board *board)
{
    struct tile_cells cells = {{0}};
    for (int cell = 0; cell < shape_cells(shape); cell++)
        cells.of[board->tiles[cell]] = (uint8_t)cell;
    return cells;
}

static void swap_cells(struct board *board, int cell, int other)
{
    uint8_t tile = board->tiles[cell];
    board->tiles[cell] = board->tiles[other];
    board->tiles[other] = tile;
}

int board_slide(struct shape shape, struct board *board, int *blank, int move)
{
    int cell = shape_neighbour(shape, *blank, move);
    if (cell == NO_CELL)
        return BLANK;
    int tile = board->tiles[cell];
    swap_cells(board, *blank, cell);
    *blank = cell;
    return tile;
}

int board_move(struct shape shape, struct board *board, int move)
{
    return board_slide(shape, board, &(int){board_blank(board)}, move);
}

// Each move is one swap and one step of the blank, so their counts have one parity. On a rectangle
// that is also enough (Johnson and Story, 1879).
bool board_reaches(struct shape shape, const struct board *board, const struct board *goal)
{
    struct tile_cells home = board_tile_cells(shape, goal);
    struct board sorted = *board;
    int swaps = 0;
    for (int cell = 0; cell < shape_cells(shape); cell++)
        for (; home.of[sorted.tiles[cell]] != cell; swaps++)
            swap_cells(&sorted, cell, home.of[sorted.tiles[cell]]);
    return swaps % 2 == shape_distance(shape, board_blank(board), home.of[BLANK]) % 2;
}

struct board board_random(struct shape shape, const struct board *goal, struct random *random)
{
    struct board board = *goal;
    for (int cell = shape_cells(shape) - 1; cell > 0; cell--)
        swap_cells(&board, cell, (int)random_below(random, (uint64_t)cell + 1));
    // Swapping two tiles pairs each unsolvable board with one solvable board.
    if (!board_reaches(shape, &board, goal)) {
        int first = board_blank(&board) < 2 ? 2 : 0;
        swap_cells(&board, first, first + 1);
    }
    return board;
}
