// The first iterations of IDA* on a board, for as long as they are small.
#include "textbook/workspace.h"

enum { PACES_BEFORE_SPLITTING = 16 };

struct attempt {
    struct textbook_workspace *workspace;
    struct poller *poller;
    struct expansion *expansion;
    int64_t time_slice; // nodes left to expand before the board freezes
    int64_t best;       // the cost of the moves in the workspace, or COST_NONE
};

enum pass_end { PASS_OVER, PASS_TOO_LONG, PASS_STOPPED, PASS_NO_MEMORY };

/** Keeps the solution on which the walker stands. Returns whether a cheaper one is still wanted. */
static bool keep_solution(struct attempt *attempt, struct descent *descent)
{
    struct textbook_workspace *workspace = attempt->workspace;
    struct walker *walker = &workspace->walker;
    struct level *goal = &walker->levels[walker->depth];
    workspace->moves.size = 0;
    walker_put_moves(walker, 0, walker->depth, &workspace->moves);
    attempt->best = goal->cost;
    goal->untried = 0;
    descent->bound = goal->cost - 1;
    return workspace->textbook->engine.rule.branch_and_bound &&
           goal->cost > attempt->expansion->lower_bound;
}

static enum pass_end pass(struct attempt *attempt, struct descent *descent)
{
    struct walker *walker = &attempt->workspace->walker;
    uint32_t pace = walker->tree->pace;
    walker_rewind(walker);
    if (level_is_goal(walker->levels)) {
        keep_solution(attempt, descent);
        return PASS_OVER;
    }
    descent->expanded++;
    for (;;) {
        if (!walker_reserve(walker, pace))
            return PASS_NO_MEMORY;
        enum descent_end end = walker_descend(walker, descent, pace);
        if (end == DESCENT_DONE || (end == DESCENT_GOAL && !keep_solution(attempt, descent)))
            return PASS_OVER;
        if (!poller_poll(attempt->poller))
            return PASS_STOPPED;
        if ((int64_t)descent->expanded > attempt->time_slice)
            return PASS_TOO_LONG;
    }
}

static bool freeze(int64_t bound, struct expansion *expansion)
{
    expansion->outcome = OUTCOME_FRONTIER_LIMIT;
    expansion->next_bound = bound;
    expansion->frontier_size = TEXTBOOK_ROOTS;
    expansion->frontier_hash = NUMBERING_VERSION;
    return true;
}

/** False when memory runs out. */
static bool iterate(struct attempt *attempt, int64_t ceiling)
{
    struct textbook_workspace *workspace = attempt->workspace;
    struct expansion *expansion = attempt->expansion;
    const struct deepening_rule *rule = &workspace->textbook->engine.rule;
    for (int64_t bound = expansion->lower_bound; expansion->lower_bound <= ceiling;) {
        bound = bound < ceiling ? bound : ceiling;
        if (attempt->time_slice < 0)
            return freeze(bound, expansion);
        double began = poller_clock(attempt->poller);
        struct descent descent = {.bound = bound, .overflow = COST_NONE};
        enum pass_end end = pass(attempt, &descent);
        if (end == PASS_NO_MEMORY)
            return false;
        if (end == PASS_TOO_LONG)
            return freeze(bound, expansion);

        struct iteration iteration = {
            .bound = bound,
            .effort = {descent.expanded, descent.generated, poller_clock(attempt->poller) - began},
            .complete = end == PASS_OVER && attempt->best == COST_NONE};
        bytes_put(&workspace->iterations, &iteration, sizeof iteration);
        if (!iteration.complete) {
            expansion->outcome = end == PASS_STOPPED ? OUTCOME_STOPPED : OUTCOME_SOLVED;
            if (expansion->outcome == OUTCOME_SOLVED && rule->branch_and_bound)
                expansion->lower_bound = attempt->best;
            return true;
        }
        expansion->lower_bound = descent.overflow;
        bound = rule_next_bound(rule, bound, descent.overflow);

        // Many iterations that are each too small to pause must not keep the poller waiting.
        uint32_t pace = workspace->walker.tree->pace;
        int64_t paces_before = attempt->time_slice / pace;
        attempt->time_slice -= (int64_t)descent.expanded;
        if (attempt->time_slice / pace != paces_before && !poller_poll(attempt->poller)) {
            expansion->outcome = OUTCOME_STOPPED;
            return true;
        }
    }
    expansion->outcome = OUTCOME_ABOVE_CEILING;
    return true;
}

bool textbook_start(struct textbook_workspace *workspace, const struct board *board,
                    struct error *error)
{
    workspace->start = *board;
    root_path_start(&workspace->path, workspace->walker.tree, board);
    return walker_start(&workspace->walker, board, error);
}

bool textbook_deepen(struct textbook_workspace *workspace, const struct query *query,
                     struct poller *poller, struct expansion *expansion, struct error *error)
{
    struct walker *walker = &workspace->walker;
    if (!textbook_start(workspace, &query->board, error))
        return false;
    expansion->lower_bound = walker->levels->estimate;
    expansion->estimate = walker->tree->heuristic == HEURISTIC_NONE ? 0 : expansion->lower_bound;
    int64_t time_slice = (int64_t)PACES_BEFORE_SPLITTING * walker->tree->pace - 1;
    struct attempt attempt = {workspace, poller, expansion, time_slice, COST_NONE};
    return iterate(&attempt, query->ceiling) || error_no_memory(error);
}
