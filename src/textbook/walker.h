// A place in a board's search tree, with the stack that leads there.
#pragma once

#include "base/bytes.h"
#include "textbook/estimates.h"

struct level {
    int64_t cost; // from the start
    int64_t estimate;
    struct assessment assessment;
    struct pattern_state moved[MOST_VIEWS]; // see exchange_patterns
    uint8_t blank;
    uint8_t move;    // that led here
    uint8_t untried; // a bit for each move
};

/** Starts as all zeros but for `tree`. Calls that return false have run out of memory. */
struct walker {
    const struct tile_tree *tree;
    struct board board;
    struct pattern_states patterns;
    struct level *levels; // from the start, at 0, to `depth`
    size_t depth, capacity;
};

void walker_free(struct walker *walker);
bool walker_start(struct walker *walker, const struct board *board, struct error *error);
/** Makes room to go `more` levels deeper. */
bool walker_reserve(struct walker *walker, size_t more);
void walker_climb_to(struct walker *walker, size_t depth);
/** Goes back to the start and makes all of its moves untried. */
void walker_rewind(struct walker *walker);

/** Makes `move` the step to `depth` on the walker's path, which must reach `depth` - 1. If it is
 *  that already, the path beyond stays too. Needs room for one level. */
void walker_follow(struct walker *walker, size_t depth, int move);

/** `descend` from where the walker stands. Needs room for `quota` levels. */
enum descent_end walker_descend(struct walker *walker, struct descent *descent, uint64_t quota);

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
