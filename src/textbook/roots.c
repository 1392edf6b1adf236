#include "textbook/roots.h"

// About what an iteration grows by with Manhattan distance, and so how much less lies below a move
// that takes a tile away from home. It only affects how even the roots are.
enum { HOMEWARD_WEIGHT = 6 };

static uint32_t likely_work(const struct root_path *path, const struct fork *fork, int move)
{
    const struct tile_tree *tree = path->tree;
    if (!(tree->moves_from[fork->blank] >> move & 1) ||
        (path->depth && move == move_opposite(fork->move)))
        return 0;
    int from = fork->blank + tree->offset[move];
    const int64_t *homeward = tree->homeward[path->board.tiles[from]];
    uint32_t onward_moves = (uint32_t)__builtin_popcount(tree->moves_from[from]) - 1;
    bool is_favoured = tree->heuristic != HEURISTIC_NONE && homeward[fork->blank] < homeward[from];
    return onward_moves * (is_favoured ? HOMEWARD_WEIGHT : 1);
}

// Every child gets one root, and a share of the spare ones.
static void divide_last(struct root_path *path)
{
    struct fork *fork = &path->forks[path->depth];
    fork->is_divided = fork->end - fork->first > MOVE_COUNT && path->depth < DEEPEST_FORK;
    if (!fork->is_divided)
        return;
    uint32_t work_up_to[MOVE_COUNT], work = 0, given = 1;
    for (int move = 0; move < MOVE_COUNT; move++) {
        uint32_t own = likely_work(path, fork, move);
        work_up_to[move] = work += own;
        given += own > 0;
        fork->child_ends[move] = fork->first + given;
    }
    uint64_t spare = fork->end - fork->first - given;
    for (int move = 0; move < MOVE_COUNT; move++)
        fork->child_ends[move] += (uint32_t)(spare * work_up_to[move] / work);
}

void root_path_start(struct root_path *path, const struct tile_tree *tree,
                     const struct board *board)
{
    path->tree = tree;
    path->board = *board;
    path->depth = 0;
    path->forks[0] = (struct fork){0, TEXTBOOK_ROOTS, .blank = (uint8_t)board_blank(board)};
    divide_last(path);
}

static void move_blank(struct root_path *path, size_t depth)
{
    uint8_t *tiles = path->board.tiles;
    tiles[path->forks[path->depth].blank] = tiles[path->forks[depth].blank];
    tiles[path->forks[depth].blank] = BLANK;
    path->depth = depth;
}

const struct fork *root_path_follow(struct root_path *path, size_t depth, int move)
{
    struct fork *child = &path->forks[depth];
    const struct fork *parent = child - 1;
    if (path->depth >= depth && child->move == move)
        return child;
    while (path->depth >= depth)
        move_blank(path, path->depth - 1);
    *child = (struct fork){
        move ? parent->child_ends[move - 1] : parent->first + 1, parent->child_ends[move],
        .blank = (uint8_t)(parent->blank + path->tree->offset[move]), .move = (uint8_t)move};
    move_blank(path, depth);
    divide_last(path);
    return child;
}
