// Reading a solver's answers.
#include "api/handles.h"

#include <math.h>

_Static_assert((int)TILESTAR_SOLVED == ANSWER_SOLVED && (int)TILESTAR_BOUNDED == ANSWER_BOUNDED &&
                   (int)TILESTAR_UNSOLVABLE == ANSWER_UNSOLVABLE &&
                   (int)TILESTAR_AT_LIMIT == ANSWER_LIMIT &&
                   (int)TILESTAR_UNANSWERED == ANSWER_STATUSES,
               "statuses are passed on as they are");

static const struct answer *answer_at(const tilestar_solver *solver, size_t board)
{
    return solver && board < solver->count ? &solver->answers[board] : &NO_ANSWER;
}

static double user_cost(const tilestar_solver *solver, int64_t cost)
{
    return solver ? puzzle_user_cost(&solver->config.puzzle, cost) : NAN;
}

tilestar_status tilestar_answer_status(const tilestar_solver *solver, size_t board)
{
    return (tilestar_status)answer_at(solver, board)->status;
}

int tilestar_answer_is_cut_short(const tilestar_solver *solver, size_t board)
{
    return answer_at(solver, board)->is_cut_short;
}

int tilestar_answer_length(const tilestar_solver *solver, size_t board)
{
    const struct answer *answer = answer_at(solver, board);
    return answer_has_solution(answer) ? (int)answer->moves.size : -1;
}

const uint8_t *tilestar_answer_moves(const tilestar_solver *solver, size_t board)
{
    return answer_at(solver, board)->moves.data;
}

double tilestar_answer_cost(const tilestar_solver *solver, size_t board)
{
    return user_cost(solver, answer_at(solver, board)->cost);
}

double tilestar_answer_lower_bound(const tilestar_solver *solver, size_t board)
{
    return user_cost(solver, answer_at(solver, board)->lower_bound);
}

unsigned tilestar_answer_first_moves(const tilestar_solver *solver, size_t board)
{
    return answer_at(solver, board)->first_moves;
}

size_t tilestar_answer_iterations(const tilestar_solver *solver, size_t board)
{
    return answer_iteration_count(answer_at(solver, board));
}

double tilestar_answer_measure(const tilestar_solver *solver, size_t board, size_t iteration,
                               tilestar_measure measure)
{
    const struct answer *answer = answer_at(solver, board);
    if (!solver || iteration >= answer_iteration_count(answer))
        return NAN;
    return iteration_measure(&answer_iterations(answer)[iteration], measure,
                             solver->config.puzzle.cost_scale);
}

void tilestar_answers_copy(const tilestar_solver *solver, int16_t *lengths, uint8_t *first_moves)
{
    tilestar_answers_copy_all(solver, NULL, NULL, lengths, NULL, NULL, NULL, first_moves, NULL);
}

size_t tilestar_answers_longest(const tilestar_solver *solver)
{
    int longest = 0;
    for (size_t board = 0; solver && board < solver->count; board++)
        if (tilestar_answer_length(solver, board) > longest)
            longest = tilestar_answer_length(solver, board);
    return (size_t)longest;
}

void tilestar_answers_copy_all(const tilestar_solver *solver, uint8_t *statuses, uint8_t *cut_short,
                               int16_t *lengths, double *costs, double *lower_bounds,
                               double *estimates, uint8_t *first_moves, uint8_t *moves)
{
    size_t width = moves ? tilestar_answers_longest(solver) : 0;
    for (size_t board = 0; solver && board < solver->count; board++) {
        const struct answer *answer = &solver->answers[board];
        int length = tilestar_answer_length(solver, board);
        if (statuses)
            statuses[board] = (uint8_t)answer->status;
        if (cut_short)
            cut_short[board] = answer->is_cut_short;
        if (lengths)
            lengths[board] = (int16_t)length;
        if (costs)
            costs[board] = user_cost(solver, answer->cost);
        if (lower_bounds)
            lower_bounds[board] = user_cost(solver, answer->lower_bound);
        if (estimates)
            estimates[board] = user_cost(solver, answer->estimate);
        if (first_moves)
            first_moves[board] = answer->first_moves;
        if (width)
            memset(moves + board * width, TILESTAR_NO_MOVE, width);
        if (width && length > 0)
            memcpy(moves + board * width, answer->moves.data, (size_t)length);
    }
}
