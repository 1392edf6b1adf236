// The first iterations of IDA* on a board, for as long as they are small.
#include "textbook/workspace.h"

enum { PACES_BEFORE_FREEZING = 16 };

struct attempt {
    struct textbook_workspace *workspace;
    struct watch *watch;
    struct opening *opening;
    int64_t allowance; // nodes left to expand before the board freezes
    int64_t best;      // the cost of the moves in the workspace, or COST_NONE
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
           goal->cost > attempt->opening->lower_bound;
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
        if (!watch_carry_on(attempt->watch))
            return PASS_STOPPED;
        if ((int64_t)descent->expanded > attempt->allowance)
            return PASS_TOO_LONG;
    }
}

static bool freeze(int64_t bound, struct opening *opening)
{
    opening->outcome = OUTCOME_FROZEN;
    opening->next_bound = bound;
    opening->frontier_size = TEXTBOOK_ROOTS;
    opening->frontier_hash = NUMBERING_VERSION;
    return true;
}

/** False when memory runs out. */
static bool iterate(struct attempt *attempt, int64_t ceiling)
{
    struct textbook_workspace *workspace = attempt->workspace;
    struct opening *opening = attempt->opening;
    const struct deepening_rule *rule = &workspace->textbook->engine.rule;
    for (int64_t bound = opening->lower_bound; opening->lower_bound <= ceiling;) {
        bound = bound < ceiling ? bound : ceiling;
        if (attempt->allowance < 0)
            return freeze(bound, opening);
        double began = watch_clock(attempt->watch);
        struct descent descent = {.bound = bound, .overflow = COST_NONE};
        enum pass_end end = pass(attempt, &descent);
        if (end == PASS_NO_MEMORY)
            return false;
        if (end == PASS_TOO_LONG)
            return freeze(bound, opening);

        struct iteration iteration = {
            .bound = bound,
            .effort = {descent.expanded, descent.generated, watch_clock(attempt->watch) - began},
            .complete = end == PASS_OVER && attempt->best == COST_NONE};
        bytes_put(&workspace->iterations, &iteration, sizeof iteration);
        if (!iteration.complete) {
            opening->outcome = end == PASS_STOPPED ? OUTCOME_STOPPED : OUTCOME_SOLVED;
            if (opening->outcome == OUTCOME_SOLVED && rule->branch_and_bound)
                opening->lower_bound = attempt->best;
            return true;
        }
        opening->lower_bound = descent.overflow;
        bound = rule_next_bound(rule, bound, descent.overflow);

        // Many iterations that are each too small to pause must not keep the watch waiting.
        uint32_t pace = workspace->walker.tree->pace;
        int64_t paces_before = attempt->allowance / pace;
        attempt->allowance -= (int64_t)descent.expanded;
        if (attempt->allowance / pace != paces_before && !watch_carry_on(attempt->watch)) {
            opening->outcome = OUTCOME_STOPPED;
            return true;
        }
    }
    opening->outcome = OUTCOME_ABOVE_CEILING;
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
                     struct watch *watch, struct opening *opening, struct error *error)
{
    struct walker *walker = &workspace->walker;
    if (!textbook_start(workspace, &query->board, error))
        return false;
    opening->lower_bound = walker->levels->estimate;
    opening->estimate = walker->tree->heuristic == HEURISTIC_NONE ? 0 : opening->lower_bound;
    int64_t allowance = (int64_t)PACES_BEFORE_FREEZING * walker->tree->pace - 1;
    struct attempt attempt = {workspace, watch, opening, allowance, COST_NONE};
    return iterate(&attempt, query->ceiling) || error_no_memory(error);
}
