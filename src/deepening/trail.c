#include "deepening/trail.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

static uint64_t hash_of(const struct trail *trail, size_t node)
{
    return trail->buckets ? hash_bytes(0, trail_state(trail, node), trail->search->nodes.state_size)
                          : 0;
}

static void place_top(struct trail *trail, size_t node, int64_t cost)
{
    size_t end = trail->search->nodes.count;
    struct stop *top = trail_top(trail);
    *top = (struct stop){node, end, end, end, cost, .hash = hash_of(trail, node)};
    if (trail->buckets) {
        top->same_bucket = trail->buckets[top->hash % TRAIL_BUCKETS];
        trail->buckets[top->hash % TRAIL_BUCKETS] = trail->depth + 1;
    }
}

bool trail_begin(struct trail *trail, tilestar_search *search)
{
    *trail = (struct trail){.search = search};
    if (search->pruning >= TILESTAR_PRUNE_PATH &&
        !(trail->buckets = calloc(TRAIL_BUCKETS, sizeof *trail->buckets)))
        return false;
    if (!bytes_extend(&trail->stops, sizeof(struct stop)))
        return false;
    place_top(trail, 0, 0);
    return true;
}

void trail_free(struct trail *trail)
{
    bytes_free(&trail->stops);
    free(trail->buckets);
}

static bool is_at(const struct trail *trail, size_t node, size_t depth)
{
    return memcmp(trail_state(trail, node), trail_state(trail, trail_stop(trail, depth)->node),
                  trail->search->nodes.state_size) == 0;
}

// Sound because every step costs something: a path that returns to a state is cheaper without the
// loop.
static bool is_forbidden(const struct trail *trail, size_t node)
{
    if (trail->search->pruning == TILESTAR_PRUNE_LAST_MOVE)
        return trail->depth > 0 && is_at(trail, node, trail->depth - 1);
    if (!trail->buckets)
        return false;
    uint64_t hash = hash_of(trail, node);
    for (size_t at = trail->buckets[hash % TRAIL_BUCKETS]; at;
         at = trail_stop(trail, at - 1)->same_bucket)
        if (trail_stop(trail, at - 1)->hash == hash && is_at(trail, node, at - 1))
            return true;
    return false;
}

void trail_expand(struct trail *trail)
{
    tilestar_children *nodes = &trail->search->nodes;
    trail->stops.size = (trail->depth + 1) * sizeof(struct stop);
    nodes->nodes.failed |= !bytes_extend(&trail->stops, sizeof(struct stop));
    struct stop *top = trail_top(trail);
    top->is_expanded = true;
    top->next = top->end = top->first;
    children_keep(nodes, top->first);
    search_expand(trail->search, trail_state(trail, top->node));
    for (size_t node = top->first; node < nodes->count && !children_failed(nodes); node++) {
        if (is_forbidden(trail, node))
            top->is_open = true;
        else if (top->end++ != node)
            memcpy(child_at(nodes, top->end - 1), child_at(nodes, node), nodes->stride);
    }
    children_keep(nodes, top->end);
}

void trail_push(struct trail *trail, size_t node, int64_t cost)
{
    trail->depth++;
    place_top(trail, node, cost);
}

void trail_pop(struct trail *trail)
{
    const struct stop *top = trail_top(trail);
    if (trail->buckets)
        trail->buckets[top->hash % TRAIL_BUCKETS] = top->same_bucket;
    children_keep(&trail->search->nodes, top->first);
    trail->depth--;
    trail_top(trail)->is_open |= top->is_open;
}

void trail_copy(const struct trail *trail, tilestar_children *path)
{
    children_keep(path, 0);
    for (size_t depth = 0; depth <= trail->depth; depth++) {
        const struct child *node = child_at(&trail->search->nodes, trail_stop(trail, depth)->node);
        tilestar_add_child(path, node->state, node->step);
    }
}
