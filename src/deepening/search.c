#include "deepening/search.h"

#include <math.h>

// Rounding steps up, and estimates down, keeps the caller's heuristic admissible.
int64_t search_cost_after(tilestar_search *search, int64_t cost, int64_t step)
{
    if (search_counts_steps(search))
        return cost + 1;
    if (step < 1 || step > TILESTAR_MAX_COST - cost) {
        search->is_invalid = true;
        return TILESTAR_MAX_COST;
    }
    if (!search->round_step)
        return cost + step;
    int64_t rounded = (step + search->round_step - 1) / search->round_step * search->round_step;
    search->inflation = fmaxl(search->inflation, (long double)rounded / (long double)step);
    return cost + rounded;
}

int64_t search_heuristic(tilestar_search *search, const void *state)
{
    int64_t estimate = search->heuristic ? search->heuristic(search->context, state) : 0;
    if (estimate >= 0 && estimate <= TILESTAR_MAX_COST)
        return estimate;
    search->is_invalid = true;
    return TILESTAR_MAX_COST;
}

int64_t search_estimate(tilestar_search *search, const void *state)
{
    // So a node at the depth limit is tested, and not expanded.
    if (search_counts_steps(search))
        return !search->is_goal(search->context, state);
    if (search->algorithm == TILESTAR_LENGTHENING)
        return 0;
    int64_t estimate = search_heuristic(search, state);
    return search->round_step ? estimate - estimate % search->round_step : estimate;
}

tilestar_outcome search_outcome(const tilestar_search *search, tilestar_outcome outcome)
{
    if (search->nodes.got_null)
        return TILESTAR_INVALID;
    if (children_failed(&search->nodes) || children_failed(&search->path) ||
        search->timeline.log.failed)
        return TILESTAR_NO_MEMORY;
    return search->is_invalid ? TILESTAR_INVALID : outcome;
}

bool search_carry_on(tilestar_search *search)
{
    return search_outcome(search, TILESTAR_FOUND) == TILESTAR_FOUND &&
           timeline_carry_on(&search->timeline);
}

bool search_begin(tilestar_search *search, tilestar_algorithm algorithm, const void *start)
{
    search->algorithm = algorithm;
    search->is_invalid = false;
    search->inflation = 1;
    search->proved = 0;
    timeline_begin(&search->timeline);
    // `start` may be a state of the last path, so it is copied first.
    return children_begin(&search->nodes, start) &&
           children_begin(&search->path, child_at(&search->nodes, 0)->state);
}

// The f of a node on an optimal path is at most `inflation` times the optimum, and `proved` is at
// most that of one such node.
tilestar_outcome search_end(tilestar_search *search, tilestar_outcome outcome)
{
    outcome = search_outcome(search, outcome);
    bool is_sound = outcome != TILESTAR_INVALID && outcome != TILESTAR_NO_MEMORY;
    search->lower_bound = is_sound ? search->proved : 0;
    if (search->inflation > 1 && outcome != TILESTAR_EXHAUSTED)
        search->lower_bound = (int64_t)((long double)search->lower_bound / search->inflation);
    if (outcome != TILESTAR_FOUND)
        children_keep(&search->path, 0);
    search->cost = outcome == TILESTAR_FOUND ? 0 : -1;
    for (size_t step = 1; step < search->path.count; step++)
        search->cost += search_counts_steps(search) ? 1 : child_at(&search->path, step)->step;
    return outcome;
}
