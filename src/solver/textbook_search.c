// Searching subtrees of a frozen frontier. Each node is counted by the one subtree that holds it,
// and the steps that merely lead to a subtree are not counted.
#include "solver/textbook_workspace.h"

struct errand {
    struct textbook_workspace *workspace;
    struct walker *walker;
    const struct tile_frontier *frontier;
    struct watch *watch;
    struct findings *findings;
    struct descent descent;
    uint64_t poll_at;   // a count of expanded nodes
    struct bytes *left; // NULL while the search goes on; then, where the rest is to be listed
    bool out_of_memory;
};

static bool has_room(struct errand *errand, size_t levels)
{
    if (walker_reserve(errand->walker, levels))
        return true;
    errand->out_of_memory = true;
    errand->left = &errand->findings->before;
    return false;
}

/** Takes a step towards a subtree. False if the bound cuts the subtree off here. */
static bool approach(struct errand *errand, size_t depth, int move)
{
    if (depth > 0) {
        if (!has_room(errand, 1))
            return false;
        walker_follow(errand->walker, depth, move);
    }
    int64_t f = level_f(&errand->walker->levels[depth]);
    if (f <= errand->descent.bound)
        return true;
    if (f < errand->descent.overflow)
        errand->descent.overflow = f;
    return false;
}

/** Lists the untried children along the path below `floor`, deepest first. */
static void leave_untried(struct errand *errand, uint32_t root, size_t floor)
{
    const struct walker *walker = errand->walker;
    struct bytes *moves = &errand->workspace->moves;
    size_t root_depth = errand->frontier->nodes[root].depth;
    moves->size = 0;
    walker_put_moves(walker, root_depth, walker->depth, moves);
    if (!bytes_extend(moves, 1))
        return;
    for (size_t depth = walker->depth; depth > floor; depth--) {
        uint32_t length = (uint32_t)(depth - root_depth + 1);
        for (int move = 0; move < MOVE_COUNT; move++) {
            moves->data[length - 1] = (uint8_t)move;
            if (walker->levels[depth].untried >> move & 1)
                subtrees_put(errand->left, (struct subtrees){root, 1, length, moves->data});
        }
    }
}

/** Generates the node that `move` leads to at `depth` and, if `whole`, searches below it.
 *  Returns whether the node was expanded. */
static bool visit(struct errand *errand, uint32_t root, size_t depth, int move, bool whole)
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
            if (!watch_carry_on(errand->watch))
                errand->left = &errand->findings->before;
        }
    } while (whole && end == DESCENT_PAUSED && !errand->left);
    if (whole && errand->left)
        leave_untried(errand, root, depth - 1);
    return descent->expanded > expanded_before;
}

/** Walks down the frontier towards `root`, and returns the first root from there on that the bound
 *  lets the search reach. The walker's path then holds the parent of that root. */
static uint32_t approach_root(struct errand *errand, uint32_t root)
{
    const struct tile_frontier *frontier = errand->frontier;
    uint32_t node = 0;
    while (node < root) {
        struct footprint step = frontier->nodes[node];
        bool is_above = frontier->after[node] > root;
        node =
            is_above && approach(errand, step.depth, step.move) ? node + 1 : frontier->after[node];
    }
    return node;
}

static void search_roots(struct errand *errand, uint32_t first, uint32_t end)
{
    const struct tile_frontier *frontier = errand->frontier;
    uint32_t root = approach_root(errand, first);
    while (root < end && !errand->left) {
        struct footprint step = frontier->nodes[root];
        bool is_leaf = frontier->after[root] == root + 1, expanded;
        if (root == 0) {
            expanded = approach(errand, 0, 0);
            errand->descent.expanded += expanded;
        } else {
            expanded = visit(errand, root, step.depth, step.move, is_leaf);
        }
        root = expanded ? root + 1 : frontier->after[root];
    }
    if (root < end)
        subtrees_put(errand->left, (struct subtrees){.first = root, .count = end - root});
}

/** False if the moves leave the board. */
static bool search_below_root(struct errand *errand, struct subtrees subtree)
{
    const struct walker *walker = errand->walker;
    struct footprint root = errand->frontier->nodes[subtree.first];
    if (approach_root(errand, subtree.first) != subtree.first)
        return true;
    size_t depth = root.depth;
    int move = root.move;
    for (uint32_t step = 0; step < subtree.depth; step++) {
        if (!approach(errand, depth, move))
            return true;
        move = subtree.moves[step];
        unsigned legal = walker->tree->moves_from[walker->levels[depth++].blank];
        if (move >= MOVE_COUNT || !(legal >> move & 1))
            return false;
    }
    visit(errand, subtree.first, depth, move, true);
    return true;
}

/** False if the list names what the frontier does not have. */
static bool search_list(struct errand *errand, struct cursor list)
{
    struct subtrees subtrees;
    while (!errand->left && subtrees_next(&list, &subtrees)) {
        uint32_t size = errand->frontier->size;
        if (subtrees.first >= size || subtrees.count > size - subtrees.first)
            return false;
        if (subtrees.depth == 0)
            search_roots(errand, subtrees.first, subtrees.first + subtrees.count);
        else if (!search_below_root(errand, subtrees))
            return false;
    }
    if (errand->left && cursor_has_more(&list))
        bytes_put(errand->left, list.data, list.size);
    return !list.failed;
}

static bool turn_to(struct textbook_workspace *workspace, const struct board *board,
                    struct error *error)
{
    if (!board_equals(&workspace->start, board)) {
        workspace->start = *board;
        if (!walker_start(&workspace->walker, board, error))
            return false;
    }
    struct tile_frontier *frontier = &workspace->frontier;
    return (frontier->size > 0 && board_equals(&frontier->board, board)) ||
           tile_frontier_grow(frontier, &workspace->walker) || error_no_memory(error);
}

bool textbook_search(void *workspace, const struct assignment *assignment, struct watch *watch,
                     struct findings *findings, struct error *error)
{
    struct textbook_workspace *own = workspace;
    if (!turn_to(own, &assignment->query.board, error))
        return false;
    double began = watch_clock(watch);
    struct errand errand = {.workspace = own,
                            .walker = &own->walker,
                            .frontier = &own->frontier,
                            .watch = watch,
                            .findings = findings,
                            .descent = {.bound = assignment->bound, .overflow = COST_NONE},
                            .poll_at = own->walker.tree->pace};
    if (!search_list(&errand, assignment->subtrees))
        return error_fail(error, "a list of subtrees does not fit the board's frontier");
    findings->overflow = errand.descent.overflow;
    findings->effort = (struct effort){errand.descent.expanded, errand.descent.generated,
                                       watch_clock(watch) - began};
    if (errand.out_of_memory || own->moves.failed || findings_failed(findings))
        return error_no_memory(error);
    return true;
}
