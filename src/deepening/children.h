// A stack of nodes, onto which callbacks push children. Growing moves it, so nodes are known by
// their places.
#pragma once

#include "base/bytes.h"
#include "tilestar/deepening.h"

struct child {
    int64_t step;  // the cost of the step to it
    int64_t value; // the algorithm's own, such as RBFS's backed-up f
    _Alignas(max_align_t) unsigned char state[];
};

struct tilestar_children {
    size_t state_size, stride, count;
    struct bytes nodes;
    struct bytes parent; // a copy of the state that is being expanded, which does not move
    bool got_null;       // as a state; it counts as a failure too
};

struct tilestar_children children_of_size(size_t state_size);
void children_free(tilestar_children *children);

static inline struct child *child_at(const tilestar_children *children, size_t place)
{
    return (struct child *)(void *)(children->nodes.data + place * children->stride);
}

static inline void children_keep(tilestar_children *children, size_t count)
{
    children->count = count;
    children->nodes.size = count * children->stride;
}

static inline bool children_failed(const tilestar_children *children)
{
    return children->nodes.failed || children->parent.failed;
}

/** Leaves only this state, at place 0. False when memory runs out. */
bool children_begin(tilestar_children *children, const void *state);
/** Pushes the children of a state, which may lie on the stack. */
void children_push(tilestar_children *children, const void *state, tilestar_expand_fn *expand,
                   void *context);
