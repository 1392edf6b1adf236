// The boards along an answer's solution, without the goal. What is left of an optimal solution is
// optimal too, so their distances are exact.
#pragma once

#include "solver/answer.h"

struct path_row {
    size_t step; // moves made; the rows end at the solution's length
    struct board board;
    int64_t cost; // that is left
};

static inline struct path_row path_row_first(const struct answer *answer)
{
    return (struct path_row){0, answer->board, answer->cost};
}

/** The moves of a damaged file may be illegal, or cost more than it says. */
static inline void path_row_advance(struct path_row *row, const struct puzzle *puzzle,
                                    const struct answer *answer)
{
    int tile = board_move(puzzle->shape, &row->board, answer->moves.data[row->step++]);
    row->cost = puzzle->tile_cost[tile] < row->cost ? row->cost - puzzle->tile_cost[tile] : 0;
}

/** Bit m: `enum move` m is optimal there. 0 unless the path was labelled. */
static inline uint8_t path_row_first_moves(const struct path_row *row, const struct answer *answer)
{
    const struct bytes *masks = &answer->path_first_moves;
    return row->step < masks->size ? masks->data[row->step] : 0;
}
