// Searching subtrees of a board that is split. Each node is counted by the one subtree that holds
// it, and the steps that merely lead to a subtree are not counted.
#include "textbook/workspace.h"

struct task {
    struct textbook_workspace *workspace;
    struct walker *walker;
    struct root_path *path;
    struct poller *poller;
    struct task_result *result;
    struct depth_first dfs;
    uint64_t poll_at;   // a count of expanded nodes
    struct bytes *left; // NULL while the search goes on; then, where the rest is to be listed
};

/** Takes a step towards a subtree. False if the bound, the depth or the goal ends the way here. */
static bool approach(struct task *task, size_t depth, int move)
{
    if (depth > 0)
        walker_follow(task->walker, depth, move);
    const struct level *level = &task->walker->levels[depth];
    int64_t f = level_f(level);
    if (f <= task->dfs.bound && depth < MAX_DEPTH)
        return !level_is_goal(level);
    if (f < task->dfs.overflow)
        task->dfs.overflow = f;
    return false;
}

/** The depth of the node that names the root where the walker stands. The path must agree with the
 *  walker above `depth`, and be divided there. */
static size_t trace_walker(struct task *task, size_t depth)
{
    const struct walker *walker = task->walker;
    while (root_path_follow(task->path, depth, walker->levels[depth].move)->is_divided &&
           depth < walker->depth)
        depth++;
    return depth;
}

/** Generates the node that `move` leads to at `depth` and, if `whole`, searches below it. Returns
 * whether the node was expanded. */
static bool visit(struct task *task, size_t depth, int move, bool whole)
{
    struct walker *walker = task->walker;
    struct depth_first *dfs = &task->dfs;
    uint64_t expanded_before = dfs->expanded;
    walker_climb_to(walker, depth - 1);
    walker->levels[depth - 1].untried = 1U << move;
    dfs->depth = 0;
    enum depth_first_end end;
    do {
        uint64_t quota = whole ? task->poll_at - dfs->expanded : 1;
        end = walker_search(walker, dfs, quota);
        if (end == DEPTH_FIRST_GOAL) {
            task->result->cost = walker->levels[walker->depth].cost;
            walker_put_moves(walker, 0, walker->depth, &task->result->moves);
            walker->levels[walker->depth].untried = 0;
            task->left = &task->result->after;
        } else if (dfs->expanded == task->poll_at) {
            task->poll_at += walker->tree->poll_interval;
            if (!poller_poll(task->poller))
                task->left = &task->result->before;
        }
    } while (whole && end == DEPTH_FIRST_PAUSED && !task->left);
    return dfs->expanded > expanded_before;
}

/** Lists the untried children of the walker's nodes from `depth` down, deepest first. They lie in
 *  the root at `root_depth`. */
static void leave_untried(struct task *task, size_t root_depth, size_t depth)
{
    const struct walker *walker = task->walker;
    uint32_t root = task->path->spans[root_depth].first;
    struct bytes *moves = &task->workspace->moves;
    moves->size = 0;
    walker_put_moves(walker, root_depth, walker->depth, moves);
    if (!bytes_extend(moves, 1))
        return;
    for (size_t level = walker->depth; level >= depth; level--) {
        uint32_t length = (uint32_t)(level - root_depth + 1);
        for (int move = 0; move < MOVE_COUNT; move++) {
            moves->data[length - 1] = (uint8_t)move;
            if (walker->levels[level].untried >> move & 1)
                subtrees_put(task->left, (struct subtrees){root, 1, length, moves->data});
        }
    }
}

/** After the search of the span at `depth` has stopped: lists what is left of the root that it
 *  was in, and returns the next. */
static uint32_t leave_root(struct task *task, size_t depth)
{
    depth = trace_walker(task, depth);
    const struct root_span *span = &task->path->spans[depth];
    if (span->is_divided && task->result->cost == COST_NONE)
        return span->first + 1;
    leave_untried(task, depth, depth);
    return span->end;
}

/** Walks towards the root from the node at `*depth`, which has been approached and has the root
 *  below it. Ends on the root's own node if there is one that the search can reach; else on a node
 *  that has nothing to search from the root on. */
static const struct root_span *approach_root(struct task *task, size_t *depth, uint32_t root)
{
    const struct root_span *span = &task->path->spans[*depth];
    do
        span = root_path_follow(task->path, ++*depth, span_move_towards(span, root));
    while (span->first < root && span->is_divided && approach(task, *depth, span->move));
    return span;
}

/** Searches the span at `depth`, or only its own node if it reaches beyond `end`. Returns the first
 *  root that is left. */
static uint32_t search_span(struct task *task, size_t depth, uint32_t end)
{
    const struct root_span *span = &task->path->spans[depth];
    bool whole = !span->is_divided || span->end <= end;
    bool is_expanded = visit(task, depth, span->move, whole);
    if (task->left)
        return leave_root(task, depth);
    return is_expanded && !whole ? span->first + 1 : span->end;
}

static void search_roots(struct task *task, uint32_t root, uint32_t end)
{
    if (!approach(task, 0, 0))
        return;
    if (root == 0) { // the board itself
        task->dfs.expanded++;
        root++;
    }
    for (size_t depth = 0; root < end && !task->left;) {
        while (task->path->spans[depth].end <= root)
            depth--;
        const struct root_span *span = approach_root(task, &depth, root);
        root = span->first == root ? search_span(task, depth, end) : span->end;
    }
    if (root < end)
        subtrees_put(task->left, (struct subtrees){.first = root, .count = end - root});
}

/** False if the root has no subtree of its own, or the moves leave the board. */
static bool search_below_root(struct task *task, struct subtrees subtree)
{
    const struct walker *walker = task->walker;
    size_t root_depth = 0;
    if (!approach(task, 0, 0))
        return true;
    const struct root_span *span = approach_root(task, &root_depth, subtree.first);
    if (span->first != subtree.first)
        return true;
    if (span->is_divided)
        return false;
    size_t depth = root_depth;
    int move = span->move;
    for (uint32_t step = 0; step < subtree.depth; step++) {
        if (!approach(task, depth, move))
            return true;
        move = subtree.moves[step];
        unsigned legal = walker->tree->moves_from[walker->levels[depth++].blank];
        if (move >= MOVE_COUNT || !(legal >> move & 1))
            return false;
    }
    visit(task, depth, move, true);
    if (task->left)
        leave_untried(task, root_depth, depth);
    return true;
}

/** False if the list names what the frontier does not have. */
static bool search_list(struct task *task, struct cursor list)
{
    struct subtrees subtrees;
    while (!task->left && subtrees_next(&list, &subtrees)) {
        if (!subtrees.count || subtrees.count > TEXTBOOK_ROOTS - subtrees.first)
            return false;
        if (subtrees.depth == 0)
            search_roots(task, subtrees.first, subtrees.first + subtrees.count);
        else if (!subtrees.first || !search_below_root(task, subtrees))
            return false;
    }
    if (task->left && cursor_has_more(&list))
        bytes_put(task->left, list.data, list.size);
    return !list.failed;
}

bool textbook_search(void *workspace, const struct assignment *assignment, struct poller *poller,
                     struct task_result *result, struct error *error)
{
    struct textbook_workspace *own = workspace;
    const struct board *board = &assignment->query.board;
    if (!board_equals(&own->start, board) && !textbook_start(own, board, error))
        return false;
    double began = poller_clock(poller);
    struct task task = {.workspace = own,
                        .walker = &own->walker,
                        .path = &own->path,
                        .poller = poller,
                        .result = result,
                        .dfs = {.bound = assignment->bound, .overflow = COST_NONE},
                        .poll_at = own->walker.tree->poll_interval};
    if (!search_list(&task, assignment->subtrees))
        return error_fail(error, "a list of subtrees does not fit the board's frontier");
    result->overflow = task.dfs.overflow;
    result->effort =
        (struct effort){task.dfs.expanded, task.dfs.generated, poller_clock(poller) - began};
    if (own->moves.failed || task_result_failed(result))
        return error_no_memory(error);
    return true;
}
