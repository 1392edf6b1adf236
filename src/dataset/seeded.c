#include "dataset/seeded.h"

static int draw_length(const struct seeded_boards *boards, struct random *random)
{
    int lengths = boards->longest_walk - boards->shortest_walk + 1;
    return boards->shortest_walk + (int)random_below(random, (uint64_t)lengths);
}

struct board seeded_board(const struct seeded_boards *boards, const struct puzzle *puzzle,
                          uint64_t number)
{
    struct random random = random_stream(boards->seed, number);
    if (!boards->are_walks)
        return board_random(puzzle->shape, &puzzle->goal, &random);
    struct board board = puzzle->goal;
    int blank = board_blank(&board);
    for (int left = draw_length(boards, &random); left > 0;) {
        int move = (int)random_below(&random, MOVE_COUNT);
        if (board_slide(puzzle->shape, &board, &blank, move) != BLANK)
            left--;
    }
    return board;
}

int seeded_walk_length(const struct seeded_boards *boards, uint64_t number)
{
    struct random random = random_stream(boards->seed, number);
    return draw_length(boards, &random);
}
