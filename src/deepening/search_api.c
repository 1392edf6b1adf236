// The calls of tilestar/search.h: settings, the choice of algorithm, and results.
#include "deepening/algorithms.h"

#include <math.h>
#include <stdlib.h>

enum { DEFAULT_MEMORY = 64 << 20 };

tilestar_search *tilestar_search_create(size_t state_size, tilestar_expand_fn *expand,
                                        tilestar_goal_fn *is_goal, void *context)
{
    tilestar_search *search =
        expand && is_goal && state_size && state_size <= INT32_MAX ? malloc(sizeof *search) : NULL;
    if (search)
        *search = (tilestar_search){.expand = expand,
                                    .is_goal = is_goal,
                                    .context = context,
                                    .limit = TILESTAR_MAX_COST,
                                    .pruning = TILESTAR_PRUNE_PATH,
                                    .memory = DEFAULT_MEMORY,
                                    .hint = children_of_size(state_size),
                                    .timeline = timeline_unlimited(),
                                    .nodes = children_of_size(state_size),
                                    .path = children_of_size(state_size),
                                    .cost = -1};
    return search;
}

void tilestar_search_destroy(tilestar_search *search)
{
    if (!search)
        return;
    children_free(&search->hint);
    children_free(&search->nodes);
    children_free(&search->path);
    bytes_free(&search->timeline.log);
    free(search);
}

void tilestar_search_set_heuristic(tilestar_search *search, tilestar_heuristic_fn *heuristic)
{
    if (search)
        search->heuristic = heuristic;
}

tilestar_result tilestar_search_set(tilestar_search *search, tilestar_search_setting setting,
                                    int64_t value)
{
    if (!search || value < 0 || value > TILESTAR_MAX_COST)
        return TILESTAR_REFUSED;
    if (setting == TILESTAR_SEARCH_LIMIT)
        search->limit = value;
    else if (setting == TILESTAR_SEARCH_PRUNING && value <= TILESTAR_PRUNE_TABLE)
        search->pruning = (tilestar_pruning)value;
    else if (setting == TILESTAR_SEARCH_MEMORY)
        search->memory = (size_t)value;
    else if (setting == TILESTAR_SEARCH_ROUND)
        search->round_step = value;
    else if (setting == TILESTAR_SEARCH_PATH_FIRST)
        search->path_first = value;
    else
        return TILESTAR_REFUSED;
    return TILESTAR_OK;
}

tilestar_result tilestar_search_set_epsilon(tilestar_search *search, double epsilon)
{
    if (!search || epsilon < 0 || !isfinite(epsilon))
        return TILESTAR_REFUSED;
    search->epsilon = epsilon;
    return TILESTAR_OK;
}

tilestar_result tilestar_search_set_hint(tilestar_search *search, const void *states, size_t count)
{
    if (!search || (count && !states))
        return TILESTAR_REFUSED;
    tilestar_children *hint = &search->hint;
    children_free(hint);
    for (size_t step = 0; step < count; step++)
        tilestar_add_child(hint, (const char *)states + step * hint->state_size, 0);
    return children_failed(hint) ? TILESTAR_FAILED : TILESTAR_OK;
}

tilestar_timeline *tilestar_search_timeline(tilestar_search *search)
{
    return search ? &search->timeline : NULL;
}

static tilestar_outcome run_algorithm(tilestar_search *search)
{
    if (search->algorithm != TILESTAR_ASTAR && search->algorithm != TILESTAR_RBFS)
        return deepen(search);
    struct effort effort = {0};
    tilestar_outcome outcome =
        search->algorithm == TILESTAR_ASTAR ? astar(search, &effort) : rbfs(search, &effort);
    timeline_log(&search->timeline, search->proved < search->limit ? search->proved : search->limit,
                 effort.expanded, effort.generated,
                 outcome == TILESTAR_EXHAUSTED || outcome == TILESTAR_CUT_OFF);
    return outcome;
}

tilestar_outcome tilestar_search_run(tilestar_search *search, tilestar_algorithm algorithm,
                                     const void *start)
{
    if (!search)
        return TILESTAR_INVALID;
    if (!search_begin(search, algorithm, start))
        return search_end(search, TILESTAR_NO_MEMORY);
    bool has_limit = search->limit < TILESTAR_MAX_COST;
    if ((unsigned)algorithm > TILESTAR_ASTAR ||
        (search->round_step && has_limit && !search_counts_steps(search)))
        return search_end(search, TILESTAR_INVALID);
    tilestar_outcome outcome = run_algorithm(search);
    if (outcome == TILESTAR_CUT_OFF && !has_limit)
        outcome = TILESTAR_EXHAUSTED; // no path may cost more
    return search_end(search, outcome);
}

int64_t tilestar_search_cost(const tilestar_search *search)
{
    return search ? search->cost : -1;
}

int64_t tilestar_search_lower_bound(const tilestar_search *search)
{
    return search ? search->lower_bound : 0;
}

size_t tilestar_search_length(const tilestar_search *search)
{
    return search && search->path.count ? search->path.count - 1 : 0;
}

const void *tilestar_search_state(const tilestar_search *search, size_t step)
{
    return search && step < search->path.count ? child_at(&search->path, step)->state : NULL;
}
