// Searches subtrees of one frontier. The steps of a descent stray from the order of the subtrees,
// so what is left at the end is sorted. No node's fate depends on that order, so neither do the
// counts.
#include <stdlib.h>

#include "kernel/interleaver.h"
#include "kernel/partial/intake.h"

static bool has_roots_of(const struct partial_frontier *frontier, const struct query *query)
{
    return frontier->has_roots && query_starts_alike(&frontier->query, query);
}

// Several boards of one expansion may have reached the limit.
static bool find_frontier(struct partial_workspace *workspace, const struct query *query)
{
    for (int turn = 0; turn < TURNS && !has_roots_of(&workspace->split, query); turn++)
        if (has_roots_of(&workspace->frontiers[turn], query))
            partial_keep_frontier(workspace, &workspace->frontiers[turn]);
    return has_roots_of(&workspace->split, query);
}

static bool expand_again(struct partial_workspace *workspace, const struct query *query,
                         struct poller *poller, bool *stopped, struct error *error)
{
    struct partial_frontier *frontier = workspace->frontiers;
    uint32_t estimate;
    if (!partial_place(workspace, &query, 1, &estimate))
        return fail_without_way_to_goal(workspace->model->file.name, error);
    enum pause pause = estimate ? PAUSE_TO_POLL : PAUSE_AT_GOAL;
    partial_frontier_begin(frontier, workspace->model, workspace->starts, estimate);
    while (pause != PAUSE_AT_GOAL && frontier->bound <= FIFTEEN_LONGEST) {
        int steps = PARTIAL_STEPS_PER_POLL / 2; // alone, each takes longer
        pause = workspace->kernel->expand(workspace, &steps);
        if (pause == PAUSE_AT_LIMIT) {
            partial_frontier_list_roots(frontier, query);
            partial_keep_frontier(workspace, frontier);
            return true;
        }
        if (pause == PAUSE_NO_EDGES)
            partial_deepen(workspace, frontier);
        *stopped |= !poller_poll(poller);
    }
    partial_frontier_end(frontier);
    return error_fail(error, "a board was split that does not reach the frontier limit");
}

// What follows a path's last move is 0, so a node never precedes its ancestor.
static int compare_paths(const struct path *a, const struct path *b)
{
    uint32_t first = a->root, second = b->root;
    for (int word = 0; first == second && word < PATH_WORDS; word++) {
        first = a->moves[word];
        second = b->moves[word];
    }
    return (first > second) - (first < second);
}

static struct path path_along(const struct descent *descent, uint32_t edge)
{
    struct path path = descent->paths[edge_parent(edge)];
    path_put(&path, facts_depth(&descent->nodes[edge_parent(edge)].facts), edge_move(edge));
    return path;
}

static int compare_edges(const void *a, const void *b, void *descent)
{
    struct path first = path_along(descent, *(const uint32_t *)a);
    struct path second = path_along(descent, *(const uint32_t *)b);
    return compare_paths(&first, &second);
}

struct goal {
    uint32_t depth; // 0 until one is met
    struct path path;
};

/** The first in the order of the subtrees, of those in the step that was made last. */
static struct goal first_goal(const struct descent *descent)
{
    const struct partial_step *step = &descent->steps[descent->turn];
    struct goal goal = {0};
    for (size_t lane = 0; lane < step->count; lane++) {
        const struct path *path = &descent->step_paths[descent->turn][lane];
        if (step_is_goal(step, lane) && (!goal.depth || compare_paths(path, &goal.path) < 0))
            goal = (struct goal){facts_depth(&step->facts[lane]), *path};
    }
    return goal;
}

// A stop waits until a node was made, so that every call makes progress.
static struct goal run(struct partial_workspace *workspace, struct partial_intake *intake,
                       struct poller *poller, bool stopped)
{
    const struct partial_kernel *kernel = workspace->kernel;
    struct descent *descent = &workspace->descent;
    struct goal goal = {0};
    int steps = stopped ? 1 : PARTIAL_STEPS_PER_POLL;
    for (bool goes_on = true; goes_on && !intake->failed;) {
        enum descent_mode mode = partial_intake_has_more(intake) ? DESCENT_FED : DESCENT_UNFED;
        enum pause pause = kernel->descend(workspace->model, descent, mode, &steps);
        if (pause == PAUSE_NO_EDGES && mode == DESCENT_FED) {
            int cost = partial_intake_admit(intake, descent);
            steps = steps > cost ? steps - cost : 1;
        } else if (pause == PAUSE_TO_POLL) {
            goes_on = !stopped && poller_poll(poller);
            steps = PARTIAL_STEPS_PER_POLL;
        } else {
            goes_on = false;
            if (pause == PAUSE_AT_GOAL)
                goal = first_goal(descent);
        }
    }
    steps = 1;
    kernel->descend(workspace->model, descent, DESCENT_ENDING, &steps);
    return goal;
}

/** Names the subtree at the end of a path of `depth` moves from the start. */
static struct subtrees name_of(const struct partial_frontier *frontier, const struct path *path,
                               uint32_t depth, uint8_t *moves)
{
    uint32_t parent = edge_parent(partial_frontier_root(frontier, path->root));
    uint32_t count = 0;
    for (uint32_t at = facts_depth(&frontier->nodes[parent].facts) + 1; at < depth; at++)
        moves[count++] = path->moves[at / PATH_WORD_MOVES]
                             << at % PATH_WORD_MOVES * PATH_MOVE_BITS >>
                         (32 - PATH_MOVE_BITS);
    return (struct subtrees){path->root, 1, count, moves};
}

/** Lists the edges on the stack as subtrees, in order, up to the goal if there is one. */
static void put_leftovers(struct partial_workspace *workspace, const struct goal *goal,
                          struct bytes *list)
{
    struct descent *descent = &workspace->descent;
    uint32_t *stack = descent_stack(descent);
    qsort_r(stack, (size_t)(descent->top - stack), sizeof *stack, compare_edges, descent);
    for (const uint32_t *edge = stack; edge < descent->top; edge++) {
        struct path path = path_along(descent, *edge);
        if (goal->depth && compare_paths(&path, &goal->path) >= 0)
            break;
        uint8_t moves[MAX_PATH];
        uint32_t depth = facts_depth(&descent->nodes[edge_parent(*edge)].facts) + 1;
        subtrees_put(list, name_of(&workspace->split, &path, depth, moves));
    }
}

static void put_solution(const struct partial_workspace *workspace, const struct goal *goal,
                         struct task_result *result)
{
    const struct partial_frontier *frontier = &workspace->split;
    uint8_t moves[MAX_PATH];
    uint32_t root = partial_frontier_root(frontier, goal->path.root);
    uint32_t to_root = partial_frontier_moves(frontier, workspace->model, root, moves);
    name_of(frontier, &goal->path, goal->depth, moves + to_root);
    for (uint32_t at = to_root; at < goal->depth; at++)
        moves[at] = workspace->model->rules.frame.original[move_opposite(moves[at])];
    result->cost = goal->depth;
    bytes_put(&result->moves, moves, goal->depth);
}

bool partial_search_subtrees(void *context, const struct assignment *assignment,
                             struct poller *poller, struct task_result *result, struct error *error)
{
    struct partial_workspace *workspace = context;
    const struct query *query = &assignment->query;
    bool stopped = false;
    if (!find_frontier(workspace, query) &&
        !expand_again(workspace, query, poller, &stopped, error))
        return false;

    double began = poller_clock(poller);
    struct descent *descent = &workspace->descent;
    descent->edges[0] = edge_from(STEP_NODES - 1, 0);
    descent->top = descent_stack(descent);
    descent->bound = assignment->bound < FIFTEEN_LONGEST ? assignment->bound : FIFTEEN_LONGEST;
    descent->generated = 0;
    struct partial_intake intake = {workspace->model, &workspace->split,
                                    .list = assignment->subtrees};
    struct goal goal = run(workspace, &intake, poller, stopped);
    if (intake.failed)
        return error_fail(error, "a subtree was named that the board's frontier does not have");
    put_leftovers(workspace, &goal, &result->before);
    if (goal.depth)
        put_solution(workspace, &goal, result);
    else
        subtrees_put_rest(&result->before, intake.current, intake.list);
    result->overflow = move_rules_overflow(&workspace->model->rules, assignment);
    result->effort =
        (struct effort){descent->generated, descent->generated, poller_clock(poller) - began};
    return !task_result_failed(result) || error_no_memory(error);
}
