// The first iterations of IDA* on a board, for as long as they are small.
#include "deepening/loop.h"
#include "textbook/workspace.h"

enum { POLLS_BEFORE_SPLITTING = 16 };

struct attempt {
    struct textbook_workspace *workspace;
    struct poller *poller;
    struct expansion *expansion;
    int64_t nodes_left;  // to expand before the board is split
    int64_t best;        // the cost of the moves in the workspace, or COST_NONE
    uint64_t most_nodes; // the query's
};

/** Keeps the solution on which the walker stands. Returns whether a cheaper one is still wanted. */
static bool keep_solution(struct attempt *attempt, struct depth_first *dfs)
{
    struct textbook_workspace *workspace = attempt->workspace;
    struct walker *walker = &workspace->walker;
    struct level *goal = &walker->levels[walker->depth];
    workspace->moves.size = 0;
    walker_put_moves(walker, 0, walker->depth, &workspace->moves);
    attempt->best = goal->cost;
    goal->untried = 0;
    dfs->bound = goal->cost - 1;
    return workspace->textbook->engine.rule.branch_and_bound &&
           goal->cost > attempt->expansion->lower_bound;
}

/** OUTCOME_ABOVE_CEILING stands for a complete iteration: no solution lies within its bound. */
static enum outcome search_to_bound(struct attempt *attempt, struct depth_first *dfs)
{
    struct walker *walker = &attempt->workspace->walker;
    if (attempt->nodes_left < 0)
        return OUTCOME_FRONTIER_LIMIT;
    walker_rewind(walker);
    if (level_is_goal(walker->levels)) {
        keep_solution(attempt, dfs);
        return OUTCOME_SOLVED;
    }
    dfs->expanded++;
    for (;;) {
        enum depth_first_end end = walker_search(walker, dfs, walker->tree->poll_interval);
        if (end == DEPTH_FIRST_GOAL && !keep_solution(attempt, dfs))
            return OUTCOME_SOLVED;
        if (dfs->overflow <= dfs->bound) // a node was too deep
            return OUTCOME_MEMORY_LIMIT;
        if (end == DEPTH_FIRST_DONE)
            return attempt->best == COST_NONE ? OUTCOME_ABOVE_CEILING : OUTCOME_SOLVED;
        if (!poller_poll(attempt->poller))
            return OUTCOME_STOPPED;
        if ((int64_t)dfs->expanded > attempt->nodes_left)
            return OUTCOME_FRONTIER_LIMIT;
    }
}

/** Counts a complete iteration's nodes, and polls if they fill an interval. False means stop. */
static bool spend(struct attempt *attempt, uint64_t nodes)
{
    uint32_t poll_interval = attempt->workspace->walker.tree->poll_interval;
    int64_t polls_before = attempt->nodes_left / poll_interval;
    attempt->nodes_left -= (int64_t)nodes;
    return attempt->nodes_left / poll_interval == polls_before || poller_poll(attempt->poller);
}

static bool run_iteration(void *context, int64_t bound, int64_t *overflow)
{
    struct attempt *attempt = context;
    struct expansion *expansion = attempt->expansion;
    const struct bytes *log = &attempt->workspace->iterations;
    if (iterations_reaching((const struct iteration *)(const void *)log->data,
                            log->size / sizeof(struct iteration), attempt->most_nodes)) {
        expansion->outcome = OUTCOME_NODE_LIMIT;
        return false;
    }
    double began = poller_clock(attempt->poller);
    struct depth_first dfs = {.bound = bound, .overflow = COST_NONE};
    expansion->outcome = search_to_bound(attempt, &dfs);
    expansion->next_bound = bound;
    if (expansion->outcome == OUTCOME_FRONTIER_LIMIT) // the split search runs it again
        return false;

    struct iteration iteration = {
        .bound = bound,
        .effort = {dfs.expanded, dfs.generated, poller_clock(attempt->poller) - began},
        .complete = expansion->outcome == OUTCOME_ABOVE_CEILING};
    bytes_put(&attempt->workspace->iterations, &iteration, sizeof iteration);
    *overflow = dfs.overflow;
    if (iteration.complete && !spend(attempt, dfs.expanded)) {
        expansion->lower_bound = dfs.overflow;
        expansion->outcome = OUTCOME_STOPPED;
    }
    return expansion->outcome == OUTCOME_ABOVE_CEILING;
}

static int64_t next_bound(void *context, int64_t bound, int64_t overflow)
{
    const struct textbook_workspace *workspace = ((struct attempt *)context)->workspace;
    struct deepening_rule rule =
        rule_adapted(&workspace->textbook->engine.rule,
                     (const struct iteration *)(const void *)workspace->iterations.data,
                     workspace->iterations.size / sizeof(struct iteration));
    return rule_next_bound(&rule, bound, overflow);
}

static void deepen_board(struct textbook_workspace *workspace, const struct query *query,
                         struct poller *poller, struct expansion *expansion)
{
    static const struct deepening_steps steps = {run_iteration, next_bound};
    const struct textbook *textbook = workspace->textbook;
    struct attempt attempt = {
        workspace, poller,
        expansion, (int64_t)POLLS_BEFORE_SPLITTING * textbook->tree.poll_interval - 1,
        COST_NONE, query->most_nodes};
    // After A*, a whole step: the rule would take a shorter one for its own, and be slow to
    // recover.
    int64_t proved = expansion->lower_bound;
    int64_t bound = workspace->iterations.size ? next_bound(&attempt, proved - 1, proved) : proved;
    if (deepen_until(&steps, &attempt, bound, query->ceiling, &expansion->lower_bound))
        expansion->outcome = OUTCOME_ABOVE_CEILING;
    if (expansion->outcome == OUTCOME_SOLVED && textbook->engine.rule.branch_and_bound)
        expansion->lower_bound = attempt.best;
    expansion->frontier_size = TEXTBOOK_ROOTS;
    // A checkpoint of a search that pruned less has subtrees that this one would not reach.
    expansion->frontier_hash = NUMBERING_VERSION | (uint64_t)textbook->tree.prunes_cycles << 32;
}

bool textbook_start(struct textbook_workspace *workspace, const struct board *board,
                    struct error *error)
{
    workspace->start = *board;
    root_path_start(&workspace->path, workspace->walker.tree, board);
    return walker_start(&workspace->walker, board, error);
}

/** It counts as one iteration, which is complete below the bound that it proved. */
static bool begin_best_first(struct textbook_workspace *workspace, const struct query *query,
                             struct poller *poller, struct expansion *expansion,
                             struct error *error)
{
    struct best_first_result result;
    if (!best_first_search(&workspace->best_first, query, poller, &result, &workspace->moves,
                           error))
        return false;
    expansion->outcome = result.outcome;
    if (result.lower_bound > expansion->lower_bound)
        expansion->lower_bound = result.lower_bound;
    bool goes_on = result.outcome == OUTCOME_MEMORY_LIMIT;
    struct iteration iteration = {expansion->lower_bound - goes_on, result.effort,
                                  .complete = goes_on};
    bytes_put(&workspace->iterations, &iteration, sizeof iteration);
    if (goes_on)
        best_first_free(&workspace->best_first);
    return true;
}

bool textbook_deepen(struct textbook_workspace *workspace, const struct query *query,
                     struct poller *poller, struct expansion *expansion, struct error *error)
{
    const struct walker *walker = &workspace->walker;
    if (!textbook_start(workspace, &query->board, error))
        return false;
    expansion->lower_bound = walker->levels->estimate;
    expansion->estimate = walker->tree->estimator == ESTIMATOR_NONE ? 0 : expansion->lower_bound;
    if (workspace->textbook->begins_best_first) {
        if (!begin_best_first(workspace, query, poller, expansion, error))
            return false;
        if (expansion->outcome != OUTCOME_MEMORY_LIMIT)
            return true;
    }
    deepen_board(workspace, query, poller, expansion);
    return true;
}
