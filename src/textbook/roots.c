#include "textbook/roots.h"

// About what an iteration grows by with Manhattan distance, and so how much less lies below a move
// that takes a tile away from home. It only affects how even the roots are.
enum { HOMEWARD_WEIGHT = 6 };

static uint32_t likely_work(const struct root_path *path, const struct root_span *span, int move)
{
    const struct tile_tree *tree = path->tree;
    if (!(tree->moves_from[span->blank] >> move & 1) ||
        (path->depth && move == move_opposite(span->move)))
        return 0;
    int from = span->blank + tree->offset[move];
    const int64_t *homeward = tree->homeward[path->board.tiles[from]];
    uint32_t onward_moves = (uint32_t)__builtin_popcount(tree->moves_from[from]) - 1;
    bool is_favoured = tree->estimator != ESTIMATOR_NONE && homeward[span->blank] < homeward[from];
    return onward_moves * (is_favoured ? HOMEWARD_WEIGHT : 1);
}

// Every child gets one root, and a share of the spare ones.
static void divide_last(struct root_path *path)
{
    struct root_span *span = &path->spans[path->depth];
    span->is_divided = span->end - span->first > MOVE_COUNT && path->depth < DEEPEST_SPAN;
    if (!span->is_divided)
        return;
    uint32_t work_up_to[MOVE_COUNT], work = 0, given = 1;
    for (int move = 0; move < MOVE_COUNT; move++) {
        uint32_t own = likely_work(path, span, move);
        work_up_to[move] = work += own;
        given += own > 0;
        span->child_ends[move] = span->first + given;
    }
    uint64_t spare = span->end - span->first - given;
    for (int move = 0; move < MOVE_COUNT; move++)
        span->child_ends[move] += (uint32_t)(spare * work_up_to[move] / work);
}

void root_path_start(struct root_path *path, const struct tile_tree *tree,
                     const struct board *board)
{
    path->tree = tree;
    path->board = *board;
    path->depth = 0;
    path->spans[0] = (struct root_span){0, TEXTBOOK_ROOTS, .blank = (uint8_t)board_blank(board)};
    divide_last(path);
}

static void move_blank(struct root_path *path, size_t depth)
{
    uint8_t *tiles = path->board.tiles;
    tiles[path->spans[path->depth].blank] = tiles[path->spans[depth].blank];
    tiles[path->spans[depth].blank] = BLANK;
    path->depth = depth;
}

const struct root_span *root_path_follow(struct root_path *path, size_t depth, int move)
{
    struct root_span *child = &path->spans[depth];
    const struct root_span *parent = child - 1;
    if (path->depth >= depth && child->move == move)
        return child;
    while (path->depth >= depth)
        move_blank(path, path->depth - 1);
    *child = (struct root_span){
        move ? parent->child_ends[move - 1] : parent->first + 1, parent->child_ends[move],
        .blank = (uint8_t)(parent->blank + path->tree->offset[move]), .move = (uint8_t)move};
    move_blank(path, depth);
    divide_last(path);
    return child;
}
