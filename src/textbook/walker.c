#include "textbook/walker.h"

/** What the hot loop needs of a walker. As a local variable, it stays in registers. */
struct hot_state {
    const struct tile_tree *tree;
    enum estimator estimator;
    bool prunes_cycles;
    struct walker *walker;
    uint8_t *tiles;
    struct pattern_states *patterns;
    struct level *level;
};

static ALWAYS_INLINE struct hot_state hot_state_of(struct walker *walker)
{
    return (struct hot_state){
        walker->tree,        walker->tree->estimator, walker->tree->prunes_cycles,   walker,
        walker->board.tiles, &walker->patterns,       walker->levels + walker->depth};
}

/** Whether the child of the walker's last level has the same board as `ancestor`. */
static bool has_same_board(const struct walker *walker, const struct level *child,
                           const struct level *ancestor)
{
    struct board board = walker->board;
    board_move(walker->tree->shape, &board, child->move);
    struct board earlier = board;
    for (const struct level *level = child; level > ancestor; level--)
        board_move(walker->tree->shape, &earlier, move_opposite(level->move));
    return board_equals(&board, &earlier);
}

// Pruning such a child is sound because every move costs something: a solution that returns to a
// board is cheaper without the loop. It looks at the path alone, so splitting changes nothing.
static ALWAYS_INLINE bool closes_cycle(const struct walker *walker, const struct level *child)
{
    for (unsigned link = walker->buckets[child->hash % PATH_BUCKETS]; link;) {
        const struct level *ancestor = &walker->levels[link - 1];
        if (ancestor->hash == child->hash && has_same_board(walker, child, ancestor))
            return true;
        link = ancestor->same_bucket;
    }
    return false;
}

static ALWAYS_INLINE void make_child(const struct hot_state *hot, int move)
{
    const struct tile_tree *tree = hot->tree;
    const struct level *parent = hot->level;
    struct level *child = hot->level + 1;
    int to = parent->blank, from = to + tree->offset[move], tile = hot->tiles[from];
    child->blank = (uint8_t)from;
    child->move = (uint8_t)move;
    child->cost = parent->cost + tree->cost[tile];
    assess_slide(tree, hot->estimator, hot->tiles, hot->patterns,
                 (struct tile_slide){tile, from, to}, &parent->assessment, &child->assessment,
                 child->moved);
    child->estimate = estimate_of(tree, hot->estimator, &child->assessment);
    if (hot->prunes_cycles) {
        child->hash = parent->hash ^ tree->keys[tile][from] ^ tree->keys[tile][to];
        if (closes_cycle(hot->walker, child))
            child->estimate = COST_NONE - child->cost; // above every bound, and no overflow
    }
}

static ALWAYS_INLINE bool next_child(void *context, int64_t *f)
{
    struct hot_state *hot = context;
    unsigned untried = hot->level->untried;
    if (!untried)
        return false;
    int move = __builtin_ctz(untried);
    hot->level->untried = untried & (untried - 1);
    make_child(hot, move);
    *f = level_f(hot->level + 1);
    return true;
}

static ALWAYS_INLINE bool enter(void *context)
{
    struct hot_state *hot = context;
    struct level *child = ++hot->level;
    int blank = child->blank;
    // Undoing a move only returns to the parent at a higher cost.
    child->untried = hot->tree->moves_from[blank] & ~(1U << move_opposite(child->move));
    exchange_patterns(hot->tree, hot->estimator, hot->tiles[blank], hot->patterns, child->moved);
    hot->tiles[child[-1].blank] = hot->tiles[blank];
    hot->tiles[blank] = BLANK;
    if (hot->prunes_cycles) {
        uint16_t *bucket = &hot->walker->buckets[child->hash % PATH_BUCKETS];
        child->same_bucket = *bucket;
        *bucket = (uint16_t)(child - hot->walker->levels + 1);
    }
    return level_is_goal(child);
}

static ALWAYS_INLINE void leave(void *context)
{
    struct hot_state *hot = context;
    struct level *parent = --hot->level;
    int blank = parent->blank;
    exchange_patterns(hot->tree, hot->estimator, hot->tiles[blank], hot->patterns, parent[1].moved);
    hot->tiles[parent[1].blank] = hot->tiles[blank];
    hot->tiles[blank] = BLANK;
    if (hot->prunes_cycles)
        hot->walker->buckets[parent[1].hash % PATH_BUCKETS] = parent[1].same_bucket;
}

static ALWAYS_INLINE enum depth_first_end run(enum estimator estimator, bool prunes_cycles,
                                              struct walker *walker, struct depth_first *dfs,
                                              uint64_t quota)
{
    static const struct tree_moves moves = {next_child, enter, leave};
    struct hot_state hot = hot_state_of(walker);
    hot.estimator = estimator;
    hot.prunes_cycles = prunes_cycles;
    enum depth_first_end end = depth_first_search(&moves, &hot, dfs, quota);
    walker->depth = (size_t)(hot.level - walker->levels);
    return end;
}

static ALWAYS_INLINE enum depth_first_end run_with(enum estimator estimator, struct walker *walker,
                                                   struct depth_first *dfs, uint64_t quota)
{
    return walker->tree->prunes_cycles ? run(estimator, true, walker, dfs, quota)
                                       : run(estimator, false, walker, dfs, quota);
}

static enum depth_first_end run_specialised(struct walker *walker, struct depth_first *dfs,
                                            uint64_t quota)
{
    switch (walker->tree->estimator) {
    case ESTIMATOR_BOTH_TABLES:
        return run_with(ESTIMATOR_BOTH_TABLES, walker, dfs, quota);
    case ESTIMATOR_COST_TABLES:
        return run_with(ESTIMATOR_COST_TABLES, walker, dfs, quota);
    case ESTIMATOR_MOVE_TABLES:
        return run_with(ESTIMATOR_MOVE_TABLES, walker, dfs, quota);
    case ESTIMATOR_LINEAR_CONFLICT:
        return run_with(ESTIMATOR_LINEAR_CONFLICT, walker, dfs, quota);
    case ESTIMATOR_MANHATTAN:
        return run_with(ESTIMATOR_MANHATTAN, walker, dfs, quota);
    default:
        return run_with(ESTIMATOR_NONE, walker, dfs, quota);
    }
}

// Each expansion goes one level down at most, so a short quota stops the search at MAX_DEPTH, and
// the hot loop needs no check.
enum depth_first_end walker_search(struct walker *walker, struct depth_first *dfs, uint64_t quota)
{
    for (;;) {
        uint64_t room = walker->depth < MAX_DEPTH ? MAX_DEPTH - walker->depth : 1;
        uint64_t part = quota < room ? quota : room;
        enum depth_first_end end = run_specialised(walker, dfs, part);
        if (end == DEPTH_FIRST_PAUSED && walker->depth == MAX_DEPTH) {
            struct level *deepest = &walker->levels[MAX_DEPTH];
            deepest->untried = 0;
            if (level_f(deepest) < dfs->overflow)
                dfs->overflow = level_f(deepest);
        }
        if (end != DEPTH_FIRST_PAUSED || (quota -= part) == 0)
            return end;
    }
}

bool walker_start(struct walker *walker, const struct board *board, struct error *error)
{
    const struct tile_tree *tree = walker->tree;
    walker_climb_to(walker, 0);
    walker->board = *board;
    struct level *start = walker->levels;
    // Hashes are relative to the start's, which is 0.
    *start = (struct level){.blank = (uint8_t)board_blank(board)};
    walker->buckets[0] = 1;
    if (!assess_board(tree, board, &start->assessment, &walker->patterns))
        return tile_tree_blame_tables(tree, error);
    start->estimate = estimate_of(tree, tree->estimator, &start->assessment);
    return true;
}

void walker_climb_to(struct walker *walker, size_t depth)
{
    struct hot_state hot = hot_state_of(walker);
    for (; walker->depth > depth; walker->depth--)
        leave(&hot);
}

void walker_rewind(struct walker *walker)
{
    walker_climb_to(walker, 0);
    walker->levels->untried = walker->tree->moves_from[walker->levels->blank];
}

void walker_follow(struct walker *walker, size_t depth, int move)
{
    if (walker->depth >= depth && walker->levels[depth].move == move)
        return;
    walker_climb_to(walker, depth - 1);
    struct hot_state hot = hot_state_of(walker);
    make_child(&hot, move);
    enter(&hot);
    walker->depth = depth;
}

void walker_put_moves(const struct walker *walker, size_t from, size_t to, struct bytes *moves)
{
    uint8_t *room = from < to ? bytes_extend(moves, to - from) : NULL;
    for (size_t depth = from + 1; room && depth <= to; depth++)
        *room++ = walker->levels[depth].move;
}
