#include "solver/labels.h"

static size_t labelled_rows(const struct board_search *search)
{
    size_t length = search->answer.moves.size;
    return search->labelling == LABEL_PATH ? length : search->labelling == LABEL_BOARD && length;
}

void labels_begin(struct board_search *search)
{
    struct answer *answer = &search->answer;
    answer->path_first_moves.size = 0;
    if (!labelled_rows(search))
        return;
    answer->first_moves = (uint8_t)(1 << answer->moves.data[0]);
    uint8_t *masks = search->labelling == LABEL_PATH
                         ? bytes_extend(&answer->path_first_moves, answer->moves.size)
                         : NULL;
    for (size_t step = 0; masks && step < answer->moves.size; step++)
        masks[step] = (uint8_t)(1 << answer->moves.data[step]);
}

// A move is optimal if the rest can be done for what it leaves of the row's cost. That rest cannot
// go back through the row's board, which takes the whole of that cost.
bool labels_pose(struct board_search *search, const struct puzzle *puzzle, int move)
{
    search->subproblem = move;
    search->query =
        (struct query){search->row.board, .barred_moves = (uint8_t)(1 << move_opposite(move))};
    int tile = board_move(puzzle->shape, &search->query.board, move);
    search->query.ceiling = search->row.cost - puzzle->tile_cost[tile];
    return tile != BLANK && search->query.ceiling >= 0;
}

// The solution's own move is optimal. The move back is not: every tile costs more than zero, so the
// row before is further from the goal.
static bool is_decided(const struct board_search *search, int move)
{
    const uint8_t *moves = search->answer.moves.data;
    size_t step = search->row.step;
    return move == moves[step] || (step && move == move_opposite(moves[step - 1]));
}

bool labels_pose_next(struct board_search *search, const struct puzzle *puzzle)
{
    size_t rows = labelled_rows(search);
    if (!rows)
        return false;
    int first = search->subproblem + 1;
    if (search->subproblem == MAIN_PROBLEM) {
        search->row = path_row_first(&search->answer);
        first = 0;
    }
    for (; search->row.step < rows; first = 0) {
        for (int move = first; move < MOVE_COUNT; move++)
            if (!is_decided(search, move) && labels_pose(search, puzzle, move))
                return true;
        path_row_advance(&search->row, puzzle, &search->answer);
    }
    return false;
}

void labels_mark(struct board_search *search)
{
    if (search->row.step == 0)
        search->answer.first_moves |= 1 << search->subproblem;
    if (search->labelling == LABEL_PATH)
        search->answer.path_first_moves.data[search->row.step] |= 1 << search->subproblem;
}
