#include "solver/textbook_walker.h"

#include <stdlib.h>

/** What the hot loop needs of a walker. As a local variable, it stays in registers. */
struct stride {
    const struct tile_tree *tree;
    uint8_t *tiles;
    struct frame *frame;
    const struct frame *start;
    struct footprint *trail; // may be NULL
};

static ALWAYS_INLINE struct stride stride_of(struct walker *walker)
{
    return (struct stride){walker->tree, walker->board.tiles, walker->frames + walker->depth,
                           walker->frames, NULL};
}

static ALWAYS_INLINE void make_child(const struct stride *stride, int move)
{
    const struct tile_tree *tree = stride->tree;
    const struct frame *parent = stride->frame;
    struct frame *child = stride->frame + 1;
    int to = parent->blank, from = to + tree->offset[move], tile = stride->tiles[from];
    child->blank = (uint8_t)from;
    child->move = (uint8_t)move;
    child->cost = parent->cost + tree->cost[tile];
    child->manhattan = parent->manhattan + tree->homeward[tile][to] - tree->homeward[tile][from];
    child->estimate = child->manhattan;
}

static ALWAYS_INLINE bool next_child(void *context, int64_t *f)
{
    struct stride *stride = context;
    unsigned untried = stride->frame->untried;
    if (!untried)
        return false;
    int move = __builtin_ctz(untried);
    stride->frame->untried = untried & (untried - 1);
    make_child(stride, move);
    if (stride->trail)
        *stride->trail++ = (struct footprint){stride->frame + 1 - stride->start, move};
    *f = frame_f(stride->frame + 1);
    return true;
}

static ALWAYS_INLINE bool enter(void *context)
{
    struct stride *stride = context;
    struct frame *child = ++stride->frame;
    int blank = child->blank;
    // Undoing a move only returns to the parent at a higher cost.
    child->untried = stride->tree->moves_from[blank] & ~(1U << move_opposite(child->move));
    stride->tiles[child[-1].blank] = stride->tiles[blank];
    stride->tiles[blank] = BLANK;
    return frame_is_goal(child);
}

static ALWAYS_INLINE void leave(void *context)
{
    struct stride *stride = context;
    const struct frame *parent = --stride->frame;
    int blank = parent->blank;
    stride->tiles[parent[1].blank] = stride->tiles[blank];
    stride->tiles[blank] = BLANK;
}

static ALWAYS_INLINE enum descent_end run(struct walker *walker, struct descent *descent,
                                          uint64_t quota, struct footprint *trail)
{
    static const struct tree_moves moves = {next_child, enter, leave};
    struct stride stride = stride_of(walker);
    stride.trail = trail;
    enum descent_end end = descend(&moves, &stride, descent, quota);
    walker->depth = (size_t)(stride.frame - walker->frames);
    return end;
}

enum descent_end walker_descend(struct walker *walker, struct descent *descent, uint64_t quota)
{
    return run(walker, descent, quota, NULL);
}

enum descent_end walker_descend_tracing(struct walker *walker, struct descent *descent,
                                        uint64_t quota, struct footprint *trail)
{
    return run(walker, descent, quota, trail + descent->generated);
}

void walker_free(struct walker *walker)
{
    free(walker->frames);
}

bool walker_reserve(struct walker *walker, size_t levels)
{
    size_t needed = walker->depth + levels + 2;
    if (needed <= walker->capacity)
        return true;
    struct frame *frames = realloc(walker->frames, 2 * needed * sizeof *frames);
    if (!frames)
        return false;
    walker->frames = frames;
    walker->capacity = 2 * needed;
    return true;
}

bool walker_start(struct walker *walker, const struct board *board)
{
    const struct tile_tree *tree = walker->tree;
    walker->depth = 0;
    if (!walker_reserve(walker, 0))
        return false;
    walker->board = *board;
    struct frame *start = walker->frames;
    *start = (struct frame){.blank = (uint8_t)board_blank(board)};
    for (int cell = 0; cell < shape_cells(tree->shape); cell++)
        start->manhattan += tree->homeward[board->tiles[cell]][cell];
    start->estimate = start->manhattan;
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
    walker->frames->untried = walker->tree->moves_from[walker->frames->blank];
}

void walker_follow(struct walker *walker, size_t depth, int move)
{
    if (walker->depth >= depth && walker->frames[depth].move == move)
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
        *room++ = walker->frames[depth].move;
}
