#include "puzzles.h"

#include <stdlib.h>

#include "support.h"

struct puzzle random_puzzle(struct shape shape, int64_t greatest_cost, struct random *random)
{
    struct board goal = {0};
    for (int cell = 1; cell < shape_cells(shape); cell++) {
        uint64_t other = random_below(random, (uint64_t)cell + 1);
        goal.tiles[cell] = goal.tiles[other];
        goal.tiles[other] = (uint8_t)cell;
    }
    struct puzzle puzzle = puzzle_with_unit_costs(shape, &goal);
    for (int tile = 1; tile < shape_cells(shape); tile++)
        puzzle.tile_cost[tile] += (int64_t)random_below(random, (uint64_t)greatest_cost);
    return puzzle;
}

static size_t rank_of(struct shape shape, const struct board *board)
{
    size_t rank = 0;
    for (int cell = 0, cells = shape_cells(shape); cell < cells; cell++) {
        rank *= (size_t)(cells - cell);
        for (int later = cell + 1; later < cells; later++)
            rank += board->tiles[later] < board->tiles[cell];
    }
    return rank;
}

int64_t optimum_of(const int64_t *optima, struct shape shape, const struct board *board)
{
    return optima[rank_of(shape, board)];
}

// Bellman and Ford's method, with a queue.
int64_t *all_optima(const struct puzzle *puzzle)
{
    size_t count = 1;
    for (int cells = shape_cells(puzzle->shape); cells; cells--)
        count *= (size_t)cells;
    int64_t *optima = malloc(count * sizeof *optima);
    struct board *queue = malloc(count * sizeof *queue);
    bool *is_queued = calloc(count, sizeof *is_queued);
    if (!optima || !queue || !is_queued)
        abort();
    for (size_t rank = 0; rank < count; rank++)
        optima[rank] = COST_NONE;
    queue[0] = puzzle->goal;
    optima[rank_of(puzzle->shape, queue)] = 0;
    for (size_t head = 0, tail = 1; head < tail; head++) {
        size_t from = rank_of(puzzle->shape, &queue[head % count]);
        is_queued[from] = false;
        for (int move = 0; move < MOVE_COUNT; move++) {
            struct board next = queue[head % count];
            int64_t cost = optima[from] + puzzle->tile_cost[board_move(puzzle->shape, &next, move)];
            size_t to = rank_of(puzzle->shape, &next);
            if (cost >= optima[to])
                continue;
            optima[to] = cost;
            if (!is_queued[to])
                queue[tail++ % count] = next;
            is_queued[to] = true;
        }
    }
    free(queue);
    free(is_queued);
    return optima;
}
