#include "deepening/stack.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_of(const struct search_stack *stack, size_t node)
{
    return stack->buckets ? hash_bytes(0, stack_state(stack, node), stack->search->nodes.state_size)
                          : 0;
}

static void place_top(struct search_stack *stack, size_t node, int64_t cost)
{
    size_t end = stack->search->nodes.count;
    struct stack_frame *top = stack_top(stack);
    *top = (struct stack_frame){node, end, end, end, cost, .hash = hash_of(stack, node)};
    if (stack->buckets) {
        top->same_bucket = stack->buckets[top->hash % STACK_BUCKETS];
        stack->buckets[top->hash % STACK_BUCKETS] = stack->depth + 1;
    }
}

bool stack_begin(struct search_stack *stack, tilestar_search *search)
{
    *stack = (struct search_stack){.search = search};
    if (search->pruning >= TILESTAR_PRUNE_PATH &&
        !(stack->buckets = calloc(STACK_BUCKETS, sizeof *stack->buckets)))
        return false;
    if (!bytes_extend(&stack->frames, sizeof(struct stack_frame)))
        return false;
    place_top(stack, 0, 0);
    return true;
}

void stack_free(struct search_stack *stack)
{
    bytes_free(&stack->frames);
    free(stack->buckets);
}

static bool is_at(const struct search_stack *stack, size_t node, size_t depth)
{
    return memcmp(stack_state(stack, node), stack_state(stack, stack_frame_at(stack, depth)->node),
                  stack->search->nodes.state_size) == 0;
}

// Sound because every step costs something: a path that returns to a state is cheaper without the
// loop.
static bool is_forbidden(const struct search_stack *stack, size_t node)
{
    if (stack->search->pruning == TILESTAR_PRUNE_LAST_MOVE)
        return stack->depth > 0 && is_at(stack, node, stack->depth - 1);
    if (!stack->buckets)
        return false;
    uint64_t hash = hash_of(stack, node);
    for (size_t at = stack->buckets[hash % STACK_BUCKETS]; at;
         at = stack_frame_at(stack, at - 1)->same_bucket)
        if (stack_frame_at(stack, at - 1)->hash == hash && is_at(stack, node, at - 1))
            return true;
    return false;
}

void stack_expand(struct search_stack *stack)
{
    tilestar_children *nodes = &stack->search->nodes;
    stack->frames.size = (stack->depth + 1) * sizeof(struct stack_frame);
    nodes->nodes.failed |= !bytes_extend(&stack->frames, sizeof(struct stack_frame));
    struct stack_frame *top = stack_top(stack);
    top->is_expanded = true;
    top->next = top->end = top->first;
    children_keep(nodes, top->first);
    search_expand(stack->search, stack_state(stack, top->node));
    for (size_t node = top->first; node < nodes->count && !children_failed(nodes); node++) {
        if (is_forbidden(stack, node))
            top->is_open = true;
        else if (top->end++ != node)
            memcpy(child_at(nodes, top->end - 1), child_at(nodes, node), nodes->stride);
    }
    children_keep(nodes, top->end);
}

void stack_push(struct search_stack *stack, size_t node, int64_t cost)
{
    stack->depth++;
    place_top(stack, node, cost);
}

void stack_pop(struct search_stack *stack)
{
    const struct stack_frame *top = stack_top(stack);
    if (stack->buckets)
        stack->buckets[top->hash % STACK_BUCKETS] = top->same_bucket;
    children_keep(&stack->search->nodes, top->first);
    stack->depth--;
    stack_top(stack)->is_open |= top->is_open;
}

void stack_copy(const struct search_stack *stack, tilestar_children *path)
{
    children_keep(path, 0);
    for (size_t depth = 0; depth <= stack->depth; depth++) {
        const struct child *node =
            child_at(&stack->search->nodes, stack_frame_at(stack, depth)->node);
        tilestar_add_child(path, node->state, node->step);
    }
}
