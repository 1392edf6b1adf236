// The path from the start to the node where a depth-first search stands, with each node's children.
#pragma once

#include "deepening/search.h"

struct stack_frame {
    size_t node;       // its place in the search's `nodes`
    size_t first, end; // those of its children
    size_t next;       // the first that is untried
    int64_t cost;      // from the start
    int64_t bound;     // for RBFS
    uint64_t hash;
    size_t same_bucket; // one more than the depth of the last frame before it in its bucket, or 0
    bool is_expanded, follows_hint;
    bool is_open; // something below it was cut off or pruned, so a goal may yet lie below
};

enum { STACK_BUCKETS = 1 << 12 };

struct search_stack {
    tilestar_search *search;
    struct bytes frames;
    size_t depth;
    size_t *buckets; // as `same_bucket`, if the whole path is checked
};

/** Pushes the start. Free it even if memory runs out, which gives false. */
bool stack_begin(struct search_stack *stack, tilestar_search *search);
void stack_free(struct search_stack *stack);

static inline struct stack_frame *stack_frame_at(const struct search_stack *stack, size_t depth)
{
    return (struct stack_frame *)(void *)stack->frames.data + depth;
}

static inline struct stack_frame *stack_top(const struct search_stack *stack)
{
    return stack_frame_at(stack, stack->depth);
}

static inline const void *stack_state(const struct search_stack *stack, size_t node)
{
    return child_at(&stack->search->nodes, node)->state;
}

/** Makes the top's children, but for those that the pruning forbids, and room to step to one. */
void stack_expand(struct search_stack *stack);
void stack_push(struct search_stack *stack, size_t node, int64_t cost);
void stack_pop(struct search_stack *stack);
/** Replaces `path` with the nodes from the start to the top. */
void stack_copy(const struct search_stack *stack, tilestar_children *path);
