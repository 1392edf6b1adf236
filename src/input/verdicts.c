#include "input/verdicts.h"

#include <math.h>

#define COST_TOLERANCE 1e-5 // labels of real costs are printed with five or six decimals

const char *const verdict_names[VERDICTS] = {"optimal",    "longer",          "illegal",
                                             "unreadable", "misses the goal", "wrong label",
                                             "valid",      "unsettled"};

struct cost_bounds cost_bounds_narrow(struct cost_bounds known, const struct puzzle *puzzle,
                                      const struct answer *found)
{
    int64_t gain = found->lower_bound - known.lower;
    if (gain > 0) // a search without a heuristic knows nothing of parity
        known.lower += gain + (puzzle_has_unit_costs(puzzle) ? gain % 2 : 0);
    if (found->cost < known.upper)
        known.upper = found->cost;
    return known;
}

/** A million moves of a costly tile can overflow, and stop short of COST_NONE instead. */
static int64_t cost_of_moves(const struct replay *replay, const struct puzzle *puzzle)
{
    int64_t total = 0, cost;
    for (int tile = 1; tile < shape_cells(puzzle->shape); tile++)
        if (__builtin_mul_overflow(replay->tile_moves[tile], puzzle->tile_cost[tile], &cost) ||
            __builtin_add_overflow(total, cost, &total) || total == COST_NONE)
            return COST_NONE - 1;
    return total;
}

/** True of a label that is not given. */
static bool could_be_optimum(double label, const struct puzzle *puzzle, struct cost_bounds bounds)
{
    double surplus = label - puzzle_user_cost(puzzle, bounds.lower);
    if (surplus < -COST_TOLERANCE ||
        label > puzzle_user_cost(puzzle, bounds.upper) + COST_TOLERANCE)
        return false;
    return !puzzle_has_unit_costs(puzzle) || !(fabs(remainder(surplus, 2)) > COST_TOLERANCE);
}

static bool labels_fit(const struct claimed *claimed, const struct puzzle *puzzle,
                       struct cost_bounds bounds)
{
    if (!could_be_optimum(claimed->cost, puzzle, bounds))
        return false;
    bool has_moves = claimed->replay.end != REPLAY_NONE;
    if (has_moves && bounds.lower == bounds.upper)
        return isnan(claimed->length) || claimed->length == (double)claimed->replay.moves;
    // The cheapest solutions need not share a length, so a lone number must be the cost.
    bool is_telling = puzzle_has_unit_costs(puzzle) || (!has_moves && isnan(claimed->cost));
    return !is_telling || could_be_optimum(claimed->length, puzzle, bounds);
}

static bool has_label(const struct claimed *claimed)
{
    return !isnan(claimed->length) || !isnan(claimed->cost);
}

/** The verdict that replay and parity give, or VERDICTS if it depends on the optimum. */
static enum verdict judge_by_replay(const struct claimed *claimed, struct cost_bounds known)
{
    if (claimed->is_unreadable)
        return VERDICT_UNREADABLE;
    if (claimed->replay.end == REPLAY_ILLEGAL)
        return VERDICT_ILLEGAL;
    if (known.lower == COST_NONE)
        return claimed->replay.moves ? VERDICT_MISSES
               : has_label(claimed)  ? VERDICT_WRONG_LABEL
                                     : VERDICT_OPTIMAL;
    if (claimed->says_unsolvable)
        return VERDICT_WRONG_LABEL;
    bool is_missing = claimed->says_nothing || (!claimed->replay.end && !has_label(claimed));
    if (claimed->replay.end == REPLAY_ELSEWHERE || (is_missing && known.lower > 0))
        return VERDICT_MISSES;
    return VERDICTS;
}

static double claimed_cost(const struct claimed *claimed, const struct puzzle *puzzle,
                           struct cost_bounds known)
{
    if (claimed->is_unreadable || claimed->says_unsolvable ||
        (claimed->says_nothing && known.lower > 0))
        return NAN;
    if (claimed->replay.end == REPLAY_GOAL || claimed->replay.end == REPLAY_ELSEWHERE)
        return puzzle_user_cost(puzzle, cost_of_moves(&claimed->replay, puzzle));
    bool prefers_cost =
        isnan(claimed->length) || (!puzzle_has_unit_costs(puzzle) && !isnan(claimed->cost));
    return prefers_cost ? claimed->cost : claimed->length;
}

struct judgement claims_judge(const struct claimed *claimed, const struct puzzle *puzzle,
                              struct cost_bounds known)
{
    struct judgement judged = {judge_by_replay(claimed, known), true,
                               claimed_cost(claimed, puzzle, known), COST_NONE, known};
    if (judged.verdict != VERDICTS)
        return judged;
    bool is_solution = claimed->replay.end == REPLAY_GOAL;
    if (is_solution) {
        judged.solution_cost = cost_of_moves(&claimed->replay, puzzle);
        if (judged.solution_cost > known.upper) {
            judged.verdict = VERDICT_LONGER;
            return judged;
        }
        judged.bounds.upper = judged.solution_cost;
    }
    bool is_proved = judged.bounds.lower == judged.bounds.upper;
    bool fits = labels_fit(claimed, puzzle, judged.bounds);
    judged.verdict = !fits         ? VERDICT_WRONG_LABEL
                     : is_proved   ? VERDICT_OPTIMAL
                     : is_solution ? VERDICT_VALID
                                   : VERDICT_UNSETTLED;
    // Moves that prove longer are called so, whatever their label says.
    judged.is_final = is_proved || (!fits && !is_solution);
    return judged;
}
