// The bounded depth-first search under every iterative-deepening variant. It is written once and
// inlined: given a constant `tree_moves`, the compiler turns the callbacks into straight code.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ALWAYS_INLINE inline __attribute__((always_inline))

/** How a walker gets about a tree. The walker holds the stack: the path to the node where it
 *  stands and, for each node on it, which children are still untried. */
struct tree_moves {
    /** Makes the next untried child and gives its f, or returns false when none is left. */
    bool (*next_child)(void *walker, int64_t *f);
    /** Steps down to the child just made, and returns whether it is a goal. */
    bool (*enter)(void *walker);
    /** Steps back up to the parent. */
    void (*leave)(void *walker);
};

/** One search below one node. The bound may be lowered between calls. */
struct depth_first {
    int64_t bound;
    int64_t overflow; // the smallest f met above the bound; start it at INT64_MAX
    size_t depth;     // of the walker, below where the search began
    uint64_t expanded, generated;
};

enum depth_first_end {
    DEPTH_FIRST_DONE,   // the walker is back where it began, with no child untried
    DEPTH_FIRST_GOAL,   // it stands on a goal, which has not been expanded
    DEPTH_FIRST_PAUSED, // it has used up its quota; call again to go on
};

/** Searches on from where the walker stands, and expands at most `quota` nodes, at least 1. So the
 *  walker needs room for `quota` more levels, and a child beyond them. */
static ALWAYS_INLINE enum depth_first_end depth_first_search(const struct tree_moves *moves,
                                                             void *walker, struct depth_first *dfs,
                                                             uint64_t quota)
{
    struct depth_first now = *dfs; // a copy can live in registers
    const uint64_t pause_at = now.expanded + quota;
    enum depth_first_end end;
    for (;;) {
        int64_t f;
        if (!moves->next_child(walker, &f)) {
            if (now.depth == 0) {
                end = DEPTH_FIRST_DONE;
                break;
            }
            moves->leave(walker);
            now.depth--;
            continue;
        }
        now.generated++;
        if (f > now.bound) {
            now.overflow = f < now.overflow ? f : now.overflow;
            continue;
        }
        now.depth++;
        if (moves->enter(walker)) {
            end = DEPTH_FIRST_GOAL;
            break;
        }
        if (++now.expanded == pause_at) {
            end = DEPTH_FIRST_PAUSED;
            break;
        }
    }
    *dfs = now;
    return end;
}
