// The path from the start to the node where a depth-first search stands, with each node's children.
#pragma once

#include "deepening/search.h"

struct stop {
    size_t node;       // its place in the search's `nodes`
    size_t first, end; // those of its children
    size_t next;       // the first that is untried
    int64_t cost;      // from the start
    int64_t bound;     // for RBFS
    uint64_t hash;
    size_t same_bucket; // one more than the depth of the last stop before it in its bucket, or 0
    bool is_expanded, follows_hint;
    bool is_open; // something below it was cut off or pruned, so a goal may yet lie below
};

enum { TRAIL_BUCKETS = 1 << 12 };

struct trail {
    tilestar_search *search;
    struct bytes stops;
    size_t depth;
    size_t *buckets; // as `same_bucket`, if the whole path is checked
};

/** Stands at the start. Free it even if memory runs out, which gives false. */
bool trail_begin(struct trail *trail, tilestar_search *search);
void trail_free(struct trail *trail);

static inline struct stop *trail_stop(const struct trail *trail, size_t depth)
{
    return (struct stop *)(void *)trail->stops.data + depth;
}

static inline struct stop *trail_top(const struct trail *trail)
{
    return trail_stop(trail, trail->depth);
}

static inline const void *trail_state(const struct trail *trail, size_t node)
{
    return child_at(&trail->search->nodes, node)->state;
}

/** Makes the top's children, but for those that the pruning forbids, and room to step to one. */
void trail_expand(struct trail *trail);
void trail_push(struct trail *trail, size_t node, int64_t cost);
void trail_pop(struct trail *trail);
/** Replaces `path` with the nodes from the start to the top. */
void trail_copy(const struct trail *trail, tilestar_children *path);
