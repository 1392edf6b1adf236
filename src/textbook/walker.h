// A place in a board's search tree, with the stack that leads there.
#pragma once

#include "base/bytes.h"
#include "textbook/estimates.h"

/** Nodes at this depth are cut off. Only cheap tiles lead a search so deep, and the subtrees that
 *  a split search leaves over take memory as the square of the depth. */
enum { MAX_DEPTH = 2048 };

enum { PATH_BUCKETS = 1 << 13 };

struct level {
    int64_t cost; // from the start
    int64_t estimate;
    struct assessment assessment;
    struct pattern_state moved[ALL_VIEWS]; // see exchange_patterns
    uint64_t hash;                         // of the board, if cycles are pruned
    uint16_t same_bucket; // the last level above with such a hash, numbered as in `buckets`
    uint8_t blank;
    uint8_t move;    // that led here
    uint8_t untried; // a bit for each move
};

/** Starts as all zeros but for `tree`. */
struct walker {
    const struct tile_tree *tree;
    struct board board;
    struct pattern_states patterns;
    size_t depth;
    uint16_t buckets[PATH_BUCKETS];     // one more than the depth of the last level in each, or 0
    struct level levels[MAX_DEPTH + 1]; // from the start, at 0, to `depth`
};

bool walker_start(struct walker *walker, const struct board *board, struct error *error);
void walker_climb_to(struct walker *walker, size_t depth);
/** Goes back to the start and makes all of its moves untried. */
void walker_rewind(struct walker *walker);

/** Makes `move` the step to `depth` on the walker's path, which must reach `depth` - 1. If it is
 *  that already, the path beyond stays too. */
void walker_follow(struct walker *walker, size_t depth, int move);

/** `depth_first_search` from where the walker stands. The f of a node at MAX_DEPTH counts as an
 * overflow, though it is within the bound. */
enum depth_first_end walker_search(struct walker *walker, struct depth_first *dfs, uint64_t quota);

/** Appends the moves that lead from depth `from` to depth `to`. */
void walker_put_moves(const struct walker *walker, size_t from, size_t to, struct bytes *moves);

static inline int64_t level_f(const struct level *level)
{
    return level->cost + level->estimate;
}

static inline bool level_is_goal(const struct level *level)
{
    return level->assessment.manhattan == 0;
}
