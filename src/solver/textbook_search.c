// Searching subtrees of a frozen frontier. Each node is counted by the one subtree that holds it,
// and the steps that merely lead to a subtree are not counted.
#include "solver/textbook_workspace.h"

struct errand {
    struct textbook_workspace *workspace;
    struct walker *walker;
    struct tile_frontier *frontier;
    struct watch *watch;
    struct findings *findings;
    struct descent descent;
    uint64_t poll_at;   // a count of expanded nodes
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
    const struct tile_frontier *frontier = errand->frontier;
    const struct walker *walker = errand->walker;
    struct bytes *moves = &errand->workspace->moves;
    size_t root_depth = frontier->top.nodes[tile_frontier_node(frontier, root)].depth;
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

/** Walks down the crown towards `target`, and returns the first node from there on that the bound
 *  lets the search reach. The walker's path then holds the parent of that node. */
static uint32_t approach_node(struct errand *errand, const struct crown *crown, uint32_t target)
{
    uint32_t node = 0;
    while (node < target) {
        struct footprint step = crown->nodes[node];
        bool is_above = crown->after[node] > target;
        node = is_above && approach(errand, step.depth, step.move) ? node + 1 : crown->after[node];
    }
    return node;
}

/** Searches what the node stands for. Returns the next node that the bound lets it reach. */
static uint32_t search_node(struct errand *errand, const struct crown *crown, uint32_t node,
                            uint32_t root)
{
    struct footprint step = crown->nodes[node];
    bool expanded;
    if (step.depth == 0) {
        expanded = approach(errand, 0, 0);
        errand->descent.expanded += expanded;
    } else {
        expanded = visit(errand, root, step.depth, step.move, crown_has_leaf(crown, node));
    }
    return expanded ? node + 1 : crown->after[node];
}

static bool refine(struct errand *errand, uint32_t leaf)
{
    struct footprint step = errand->frontier->top.nodes[leaf];
    if (!has_room(errand, 1))
        return false;
    walker_follow(errand->walker, step.depth, step.move);
    walker_climb_to(errand->walker, step.depth);
    return tile_frontier_refine(errand->frontier, errand->walker, leaf) ||
           run_out_of_memory(errand);
}

/** Searches some roots of a leaf whose parent is on the walker's path. Returns the first left. */
static uint32_t search_in_leaf(struct errand *errand, uint32_t leaf, uint32_t first, uint32_t end)
{
    if (!refine(errand, leaf))
        return first;
    const struct crown *fine = &errand->frontier->fine;
    uint32_t node = approach_node(errand, fine, tile_frontier_fine_node(errand->frontier, first));
    for (;;) {
        uint32_t root = tile_frontier_fine_root(errand->frontier, node);
        if (node == fine->size || root >= end || errand->left)
            return root;
        node = search_node(errand, fine, node, root);
    }
}

static void search_roots(struct errand *errand, uint32_t first, uint32_t end)
{
    const struct tile_frontier *frontier = errand->frontier;
    const uint32_t *first_root = frontier->first_root;
    uint32_t node = approach_node(errand, &frontier->top, tile_frontier_node(frontier, first));
    uint32_t root = first_root[node] > first ? first_root[node] : first;
    while (root < end && !errand->left) {
        if (root == first_root[node] && first_root[node + 1] <= end) {
            node = search_node(errand, &frontier->top, node, root);
            root = first_root[node];
        } else {
            root = search_in_leaf(errand, node++, root, end);
        }
    }
    if (root < end)
        subtrees_put(errand->left, (struct subtrees){.first = root, .count = end - root});
}

/** False if the moves leave the board. */
static bool search_below_root(struct errand *errand, struct subtrees subtree)
{
    const struct walker *walker = errand->walker;
    const struct crown *top = &errand->frontier->top;
    uint32_t node = tile_frontier_node(errand->frontier, subtree.first);
    if (approach_node(errand, top, node) != node)
        return true;
    struct footprint root = top->nodes[node];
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
        uint32_t size = tile_frontier_roots(errand->frontier);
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
    return (frontier->top.size > 0 && board_equals(&frontier->board, board)) ||
           tile_frontier_grow(frontier, &workspace->walker) || error_no_memory(error);
}

bool textbook_search(void *workspace, const struct assignment *assignment, struct watch *watch,
                     struct findings *findings, struct error *error)
{
    struct textbook_workspace *own = workspace;
    double asked = watch_clock(watch);
    if (!turn_to(own, &assignment->query.board, error))
        return false;
    double began = watch_clock(watch);
    watch->deadline += began - asked; // or growing the frontier could use up a short slice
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
