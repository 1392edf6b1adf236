#include "puzzle/scramble.h"

enum { CLIMB_TRIES_PER_CELL = 100 };

int board_manhattan(struct shape shape, const struct board *board, const struct board *goal)
{
    struct tile_cells home = board_tile_cells(shape, goal);
    int sum = 0;
    for (int cell = 0; cell < shape_cells(shape); cell++)
        if (board->tiles[cell] != BLANK)
            sum += shape_distance(shape, cell, home.of[board->tiles[cell]]);
    return sum;
}

int mean_manhattan(struct shape shape, const struct board *goal)
{
    int cells = shape_cells(shape), sum = 0;
    for (int home = 0; home < cells; home++)
        for (int cell = 0; goal->tiles[home] != BLANK && cell < cells; cell++)
            sum += shape_distance(shape, cell, home);
    return sum / cells;
}

int highest_manhattan(struct shape shape)
{
    int cells = shape_cells(shape), sum = 0;
    for (int cell = 1; cell < cells; cell++)
        sum += shape_distance(shape, cell, cells - 1 - cell);
    return sum;
}

struct board board_walked(struct shape shape, const struct board *goal, int steps,
                          struct random *random)
{
    struct board board = *goal;
    for (int undo = MOVE_COUNT; steps > 0;) {
        int move = (int)random_below(random, MOVE_COUNT);
        if (move != undo && board_move(shape, &board, move) != BLANK) {
            undo = move_opposite(move);
            steps--;
        }
    }
    return board;
}

// Turning three tiles is an even permutation that leaves the blank alone, so it keeps both the
// board's class and the parity of its distance.
struct board board_climbed(struct shape shape, const struct board *goal, int height, int parity,
                           struct random *random)
{
    int cells = shape_cells(shape), distance;
    struct board board;
    do {
        board = board_random(shape, goal, random);
        distance = board_manhattan(shape, &board, goal);
    } while ((distance - parity) % 2 != 0);
    struct tile_cells home = board_tile_cells(shape, goal);
    for (int tries = CLIMB_TRIES_PER_CELL * cells; tries > 0 && distance < height; tries--) {
        int at[3], tiles[3], gain = 0;
        for (int turn = 0; turn < 3; turn++)
            tiles[turn] = board.tiles[at[turn] = (int)random_below(random, (uint64_t)cells)];
        if (at[0] == at[1] || at[1] == at[2] || at[0] == at[2] || !tiles[0] || !tiles[1] ||
            !tiles[2])
            continue;
        for (int turn = 0; turn < 3; turn++)
            gain += shape_distance(shape, at[(turn + 1) % 3], home.of[tiles[turn]]) -
                    shape_distance(shape, at[turn], home.of[tiles[turn]]);
        for (int turn = 0; gain >= 0 && turn < 3; turn++)
            board.tiles[at[(turn + 1) % 3]] = (uint8_t)tiles[turn];
        distance += gain >= 0 ? gain : 0;
    }
    return board;
}
