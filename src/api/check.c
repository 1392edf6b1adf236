// Plays a caller's moves.
#include "api/handles.h"

struct play {
    struct board board;
    int64_t length;
    double scaled_cost; // a caller's moves can be too many for an integer sum
    bool is_legal;
};

static struct play play_moves(const struct puzzle *puzzle, struct board start, const uint8_t *moves,
                              uint64_t first, uint64_t end)
{
    struct play play = {start, .is_legal = true};
    int blank = board_blank(&start);
    for (uint64_t step = first; step < end; step++) {
        if (moves[step] == TILESTAR_NO_MOVE)
            continue;
        int tile = moves[step] < MOVE_COUNT
                       ? board_slide(puzzle->shape, &play.board, &blank, moves[step])
                       : BLANK;
        play.is_legal = tile != BLANK;
        if (!play.is_legal)
            break;
        play.length++;
        play.scaled_cost += (double)puzzle->tile_cost[tile];
    }
    return play;
}

static bool check_offsets(const uint8_t *moves, const uint64_t *offsets, size_t count,
                          struct error *error)
{
    if (count && (!offsets || (!moves && offsets[0] != offsets[count])))
        return error_refuse(error, "the moves or their offsets are NULL");
    for (size_t place = 0; place < count; place++)
        if (offsets[place + 1] < offsets[place])
            return error_refuse(error, "the moves of board %zu end before they begin", place);
    return true;
}

tilestar_result tilestar_check(tilestar_options *options, const uint8_t *boards, size_t count,
                               const uint8_t *moves, const uint64_t *offsets, uint8_t *verdicts,
                               int64_t *lengths, double *costs, uint8_t *ends)
{
    if (!options)
        return TILESTAR_REFUSED;
    const struct puzzle *puzzle = &options->method.puzzle;
    if (!batch_check(puzzle->shape, boards, count, &options->error) ||
        !check_offsets(moves, offsets, count, &options->error))
        return TILESTAR_REFUSED;
    size_t cells = (size_t)shape_cells(puzzle->shape);
    for (size_t place = 0; place < count; place++) {
        struct play play = play_moves(puzzle, board_in_batch(puzzle->shape, boards, place), moves,
                                      offsets[place], offsets[place + 1]);
        if (verdicts)
            verdicts[place] = !play.is_legal                             ? TILESTAR_ILLEGAL
                              : board_equals(&play.board, &puzzle->goal) ? TILESTAR_VALID
                                                                         : TILESTAR_MISSES_GOAL;
        if (lengths)
            lengths[place] = play.length;
        if (costs)
            costs[place] = play.scaled_cost / (double)puzzle->cost_scale;
        if (ends)
            memcpy(ends + place * cells, play.board.tiles, cells);
    }
    return TILESTAR_OK;
}
