// The roots of the textbook engine. It expands no frontier: a node has a span of roots, keeps the
// first to name itself alone, and divides the rest among its children by their likely work. Once a
// span is too short for that, its first root names the node's whole subtree, and the others
// nothing. So every node belongs to one root, in search order, whatever the bound.
#pragma once

#include "textbook/tree.h"

#define TEXTBOOK_ROOTS UINT32_MAX

// Checkpoints name roots, so raise this with any change to how spans are divided.
enum { NUMBERING_VERSION = 2 };

enum { DEEPEST_SPAN = 127 };

/** A node and its roots, from `first` up to `end`. */
struct root_span {
    uint32_t first, end;
    bool is_divided;
    uint32_t child_ends[MOVE_COUNT]; // if so
    uint8_t blank, move;             // the second led here
};

/** The nodes on a way down from a board. */
struct root_path {
    const struct tile_tree *tree;
    struct board board; // at `depth`
    size_t depth;
    struct root_span spans[DEEPEST_SPAN + 1];
};

void root_path_start(struct root_path *path, const struct tile_tree *tree,
                     const struct board *board);

/** Makes `move` the step to `depth`. The node above must be on the path, and divided. If it is that
 *  step already, the path beyond stays too. */
const struct root_span *root_path_follow(struct root_path *path, size_t depth, int move);

/** The move to the child that has the root, which is one of a divided span's but not its first. */
static inline int span_move_towards(const struct root_span *span, uint32_t root)
{
    int move = 0;
    while (root >= span->child_ends[move])
        move++;
    return move;
}
