// Searching subtrees of a board that is split. Each node is counted by the one subtree that holds
// it, and the steps that merely lead to a subtree are not counted.
#include "textbook/workspace.h"

// The first mark comes after half a gap. Once there are so many, the gaps grow with the search.
enum { PACES_PER_MARK = 8, EVEN_MARKS = 16 };

struct errand {
    struct textbook_workspace *workspace;
    struct walker *walker;
    struct root_path *path;
    struct watch *watch;
    struct findings *findings;
    struct descent descent;
    uint64_t poll_at, mark_at; // counts of expanded nodes
    struct bytes *left; // NULL while the search goes on; then, where the rest is to be listed
    bool out_of_memory;
};

static bool run_out_of_memory(struct errand *errand)
{
    errand->out_of_memory = true;
    errand->left = &errand->findings->before;
    return false;
}

static bool has_room(struct errand *errand, size_t levels)
{
    return walker_reserve(errand->walker, levels) || run_out_of_memory(errand);
}

/** Takes a step towards a subtree. False if the bound or the goal ends the way here. */
static bool approach(struct errand *errand, size_t depth, int move)
{
    if (depth > 0) {
        if (!has_room(errand, 1))
            return false;
        walker_follow(errand->walker, depth, move);
    }
    const struct level *level = &errand->walker->levels[depth];
    int64_t f = level_f(level);
    if (f <= errand->descent.bound)
        return !level_is_goal(level);
    if (f < errand->descent.overflow)
        errand->descent.overflow = f;
    return false;
}

/** The depth of the node that names the root where the walker stands. The path must agree with the
 *  walker above `depth`, and be divided there. */
static size_t trace_walker(struct errand *errand, size_t depth)
{
    const struct walker *walker = errand->walker;
    while (root_path_follow(errand->path, depth, walker->levels[depth].move)->is_divided &&
           depth < walker->depth)
        depth++;
    return depth;
}

static void put_mark(struct errand *errand, size_t root_depth)
{
    uint64_t expanded = errand->descent.expanded, gap = PACES_PER_MARK * errand->walker->tree->pace;
    struct mark mark = {errand->path->forks[trace_walker(errand, root_depth)].first,
                        (float)expanded};
    bytes_put(&errand->findings->marks, &mark, sizeof mark);
    errand->mark_at = expanded + (expanded > EVEN_MARKS * gap ? expanded / EVEN_MARKS : gap);
}

/** Generates the node that `move` leads to at `depth` and, if `whole`, searches below it. It lies
 *  in the fork at `root_depth`. Returns whether the node was expanded. */
static bool visit(struct errand *errand, size_t root_depth, size_t depth, int move, bool whole)
{
    struct walker *walker = errand->walker;
    struct descent *descent = &errand->descent;
    uint64_t expanded_before = descent->expanded;
    walker_climb_to(walker, depth - 1);
    walker->levels[depth - 1].untried = 1U << move;
    descent->depth = 0;
    enum descent_end end;
    do {
        uint64_t quota = whole ? errand->poll_at - descent->expanded : 1;
        if (!has_room(errand, quota))
            return false;
        end = walker_descend(walker, descent, quota);
        if (end == DESCENT_GOAL) {
            errand->findings->cost = walker->levels[walker->depth].cost;
            walker_put_moves(walker, 0, walker->depth, &errand->findings->moves);
            walker->levels[walker->depth].untried = 0;
            errand->left = &errand->findings->after;
        } else if (descent->expanded == errand->poll_at) {
            errand->poll_at += walker->tree->pace;
            if (descent->expanded >= errand->mark_at)
                put_mark(errand, root_depth);
            if (!watch_carry_on(errand->watch))
                errand->left = &errand->findings->before;
        }
    } while (whole && end == DESCENT_PAUSED && !errand->left);
    return descent->expanded > expanded_before;
}

static bool has_broken_off(const struct errand *errand)
{
    return errand->left && !errand->out_of_memory;
}

/** Lists the untried children of the walker's nodes from `depth` down, deepest first. They lie in
 *  the root at `root_depth`. */
static void leave_untried(struct errand *errand, size_t root_depth, size_t depth)
{
    const struct walker *walker = errand->walker;
    uint32_t root = errand->path->forks[root_depth].first;
    struct bytes *moves = &errand->workspace->moves;
    moves->size = 0;
    walker_put_moves(walker, root_depth, walker->depth, moves);
    if (!bytes_extend(moves, 1))
        return;
    for (size_t level = walker->depth; level >= depth; level--) {
        uint32_t length = (uint32_t)(level - root_depth + 1);
        for (int move = 0; move < MOVE_COUNT; move++) {
            moves->data[length - 1] = (uint8_t)move;
            if (walker->levels[level].untried >> move & 1)
                subtrees_put(errand->left, (struct subtrees){root, 1, length, moves->data});
        }
    }
}

/** After the search of the fork at `depth` has broken off: lists what is left of the root that it
 *  was in, and returns the next. */
static uint32_t leave_root(struct errand *errand, size_t depth)
{
    depth = trace_walker(errand, depth);
    const struct fork *fork = &errand->path->forks[depth];
    if (fork->is_divided && errand->findings->cost == COST_NONE)
        return fork->first + 1;
    leave_untried(errand, depth, depth);
    return fork->end;
}

/** Walks towards the root from the node at `*depth`, which has been approached and has the root
 *  below it. Ends on the root's own node if there is one that the search can reach; else on a node
 *  that has nothing to search from the root on. */
static const struct fork *approach_root(struct errand *errand, size_t *depth, uint32_t root)
{
    const struct fork *fork = &errand->path->forks[*depth];
    do
        fork = root_path_follow(errand->path, ++*depth, fork_move_towards(fork, root));
    while (fork->first < root && fork->is_divided && approach(errand, *depth, fork->move));
    return fork;
}

/** Searches the fork at `depth`, or only its own node if it reaches beyond `end`. Returns the first
 *  root that is left. */
static uint32_t search_fork(struct errand *errand, size_t depth, uint32_t end)
{
    const struct fork *fork = &errand->path->forks[depth];
    bool whole = !fork->is_divided || fork->end <= end;
    bool is_expanded = visit(errand, depth, depth, fork->move, whole);
    if (has_broken_off(errand))
        return leave_root(errand, depth);
    return is_expanded && !whole ? fork->first + 1 : fork->end;
}

static void search_roots(struct errand *errand, uint32_t root, uint32_t end)
{
    if (!approach(errand, 0, 0))
        return;
    if (root == 0) { // the board itself
        errand->descent.expanded++;
        root++;
    }
    for (size_t depth = 0; root < end && !errand->left;) {
        while (errand->path->forks[depth].end <= root)
            depth--;
        const struct fork *fork = approach_root(errand, &depth, root);
        root = fork->first == root ? search_fork(errand, depth, end) : fork->end;
    }
    if (root < end)
        subtrees_put(errand->left, (struct subtrees){.first = root, .count = end - root});
}

/** False if the root has no subtree of its own, or the moves leave the board. */
static bool search_below_root(struct errand *errand, struct subtrees subtree)
{
    const struct walker *walker = errand->walker;
    size_t root_depth = 0;
    if (!approach(errand, 0, 0))
        return true;
    const struct fork *fork = approach_root(errand, &root_depth, subtree.first);
    if (fork->first != subtree.first)
        return true;
    if (fork->is_divided)
        return false;
    size_t depth = root_depth;
    int move = fork->move;
    for (uint32_t step = 0; step < subtree.depth; step++) {
        if (!approach(errand, depth, move))
            return true;
        move = subtree.moves[step];
        unsigned legal = walker->tree->moves_from[walker->levels[depth++].blank];
        if (move >= MOVE_COUNT || !(legal >> move & 1))
            return false;
    }
    visit(errand, root_depth, depth, move, true);
    if (has_broken_off(errand))
        leave_untried(errand, root_depth, depth);
    return true;
}

/** False if the list names what the frontier does not have. */
static bool search_list(struct errand *errand, struct cursor list)
{
    struct subtrees subtrees;
    while (!errand->left && subtrees_next(&list, &subtrees)) {
        if (!subtrees.count || subtrees.count > TEXTBOOK_ROOTS - subtrees.first)
            return false;
        if (subtrees.depth == 0)
            search_roots(errand, subtrees.first, subtrees.first + subtrees.count);
        else if (!subtrees.first || !search_below_root(errand, subtrees))
            return false;
    }
    if (errand->left && cursor_has_more(&list))
        bytes_put(errand->left, list.data, list.size);
    return !list.failed;
}

bool textbook_search(void *workspace, const struct assignment *assignment, struct watch *watch,
                     struct findings *findings, struct error *error)
{
    struct textbook_workspace *own = workspace;
    const struct board *board = &assignment->query.board;
    if (!board_equals(&own->start, board) && !textbook_start(own, board, error))
        return false;
    double began = watch_clock(watch);
    struct errand errand = {.workspace = own,
                            .walker = &own->walker,
                            .path = &own->path,
                            .watch = watch,
                            .findings = findings,
                            .descent = {.bound = assignment->bound, .overflow = COST_NONE},
                            .poll_at = own->walker.tree->pace,
                            .mark_at = PACES_PER_MARK / 2 * own->walker.tree->pace};
    if (!search_list(&errand, assignment->subtrees))
        return error_fail(error, "a list of subtrees does not fit the board's frontier");
    findings->overflow = errand.descent.overflow;
    findings->effort = (struct effort){errand.descent.expanded, errand.descent.generated,
                                       watch_clock(watch) - began};
    if (errand.out_of_memory || own->moves.failed || findings_failed(findings))
        return error_no_memory(error);
    return true;
}
