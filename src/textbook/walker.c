#include "textbook/walker.h"

#include <stdlib.h>

/** What the hot loop needs of a walker. As a local variable, it stays in registers. */
struct stride {
    const struct tile_tree *tree;
    enum heuristic heuristic;
    uint8_t *tiles;
    struct pattern_states *patterns;
    struct level *level;
};

static ALWAYS_INLINE struct stride stride_of(struct walker *walker)
{
    return (struct stride){walker->tree, walker->tree->heuristic, walker->board.tiles,
                           &walker->patterns, walker->levels + walker->depth};
}

static ALWAYS_INLINE void make_child(const struct stride *stride, int move)
{
    const struct tile_tree *tree = stride->tree;
    const struct level *parent = stride->level;
    struct level *child = stride->level + 1;
    int to = parent->blank, from = to + tree->offset[move], tile = stride->tiles[from];
    child->blank = (uint8_t)from;
    child->move = (uint8_t)move;
    child->cost = parent->cost + tree->cost[tile];
    assess_slide(tree, stride->heuristic, stride->tiles, stride->patterns,
                 (struct tile_slide){tile, from, to}, &parent->assessment, &child->assessment,
                 child->moved);
    child->estimate = estimate_of(tree, stride->heuristic, &child->assessment);
}

static ALWAYS_INLINE bool next_child(void *context, int64_t *f)
{
    struct stride *stride = context;
    unsigned untried = stride->level->untried;
    if (!untried)
        return false;
    int move = __builtin_ctz(untried);
    stride->level->untried = untried & (untried - 1);
    make_child(stride, move);
    *f = level_f(stride->level + 1);
    return true;
}

static ALWAYS_INLINE bool enter(void *context)
{
    struct stride *stride = context;
    struct level *child = ++stride->level;
    int blank = child->blank;
    // Undoing a move only returns to the parent at a higher cost.
    child->untried = stride->tree->moves_from[blank] & ~(1U << move_opposite(child->move));
    if (stride->heuristic == HEURISTIC_TABLES)
        exchange_patterns(stride->tree, stride->tiles[blank], stride->patterns, child->moved);
    stride->tiles[child[-1].blank] = stride->tiles[blank];
    stride->tiles[blank] = BLANK;
    return level_is_goal(child);
}

static ALWAYS_INLINE void leave(void *context)
{
    struct stride *stride = context;
    struct level *parent = --stride->level;
    int blank = parent->blank;
    if (stride->heuristic == HEURISTIC_TABLES)
        exchange_patterns(stride->tree, stride->tiles[blank], stride->patterns, parent[1].moved);
    stride->tiles[parent[1].blank] = stride->tiles[blank];
    stride->tiles[blank] = BLANK;
}

static ALWAYS_INLINE enum descent_end run(enum heuristic heuristic, struct walker *walker,
                                          struct descent *descent, uint64_t quota)
{
    static const struct tree_moves moves = {next_child, enter, leave};
    struct stride stride = stride_of(walker);
    stride.heuristic = heuristic;
    enum descent_end end = descend(&moves, &stride, descent, quota);
    walker->depth = (size_t)(stride.level - walker->levels);
    return end;
}

enum descent_end walker_descend(struct walker *walker, struct descent *descent, uint64_t quota)
{
    switch (walker->tree->heuristic) {
    case HEURISTIC_TABLES:
        return run(HEURISTIC_TABLES, walker, descent, quota);
    case HEURISTIC_LINEAR_CONFLICT:
        return run(HEURISTIC_LINEAR_CONFLICT, walker, descent, quota);
    case HEURISTIC_MANHATTAN:
        return run(HEURISTIC_MANHATTAN, walker, descent, quota);
    default:
        return run(HEURISTIC_NONE, walker, descent, quota);
    }
}

void walker_free(struct walker *walker)
{
    free(walker->levels);
}

bool walker_reserve(struct walker *walker, size_t more)
{
    size_t needed = walker->depth + more + 2;
    if (needed <= walker->capacity)
        return true;
    struct level *levels = realloc(walker->levels, 2 * needed * sizeof *levels);
    if (!levels)
        return false;
    walker->levels = levels;
    walker->capacity = 2 * needed;
    return true;
}

bool walker_start(struct walker *walker, const struct board *board, struct error *error)
{
    const struct tile_tree *tree = walker->tree;
    walker->depth = 0;
    if (!walker_reserve(walker, 0))
        return error_no_memory(error);
    walker->board = *board;
    struct level *start = walker->levels;
    *start = (struct level){.blank = (uint8_t)board_blank(board)};
    if (!assess_board(tree, board, &start->assessment, &walker->patterns))
        return tile_tree_blame_tables(tree, error);
    start->estimate = estimate_of(tree, tree->heuristic, &start->assessment);
    return true;
}

void walker_climb_to(struct walker *walker, size_t depth)
{
    struct stride stride = stride_of(walker);
    for (; walker->depth > depth; walker->depth--)
        leave(&stride);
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
    struct stride stride = stride_of(walker);
    make_child(&stride, move);
    enter(&stride);
    walker->depth = depth;
}

void walker_put_moves(const struct walker *walker, size_t from, size_t to, struct bytes *moves)
{
    uint8_t *room = from < to ? bytes_extend(moves, to - from) : NULL;
    for (size_t depth = from + 1; room && depth <= to; depth++)
        *room++ = walker->levels[depth].move;
}
