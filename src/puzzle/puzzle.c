#include "puzzle/puzzle.h"

#include <math.h>

struct puzzle puzzle_with_unit_costs(struct shape shape, const struct board *goal)
{
    struct puzzle puzzle = {.shape = shape, .goal = *goal, .cost_scale = 1};
    for (int tile = 1; tile < shape_cells(shape); tile++)
        puzzle.tile_cost[tile] = 1;
    return puzzle;
}

bool puzzle_has_unit_costs(const struct puzzle *puzzle)
{
    for (int tile = 1; tile < shape_cells(puzzle->shape); tile++)
        if (puzzle->tile_cost[tile] != 1)
            return false;
    return puzzle->cost_scale == 1;
}

double puzzle_user_cost(const struct puzzle *puzzle, int64_t cost)
{
    return cost == COST_NONE ? NAN : (double)cost / (double)puzzle->cost_scale;
}

int64_t puzzle_replay(const struct puzzle *puzzle, const struct board *start, const uint8_t *moves,
                      size_t length)
{
    struct board board = *start;
    int blank = board_blank(&board);
    int64_t cost = 0;
    for (size_t step = 0; step < length; step++) {
        int tile = board_slide(puzzle->shape, &board, &blank, moves[step]);
        if (tile == BLANK)
            return COST_NONE;
        cost += puzzle->tile_cost[tile];
    }
    return board_equals(&board, &puzzle->goal) ? cost : COST_NONE;
}

int64_t common_divisor(int64_t one, int64_t other)
{
    while (other) {
        int64_t rest = one % other;
        one = other;
        other = rest;
    }
    return one;
}
