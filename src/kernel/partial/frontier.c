#include "kernel/partial/frontier.h"

#include <string.h>

#include "base/hash.h"

// A vector may be stored past the end of a list, and edges are read from below the stack. The
// margin is an odd number of cache lines, which also keeps the lists' starts in different cache
// sets.
enum { MARGIN = 5 * STEP_EDGES, LINE_WORDS = 16 };

static size_t node_room(uint32_t limit)
{
    return (limit + LINE_WORDS - 1) / LINE_WORDS * LINE_WORDS + MARGIN;
}

// The start has four edges. Every other node uses one up, and cannot undo it, so it adds two at
// most.
static size_t edge_room(uint32_t limit)
{
    return 2 * node_room(limit) + MARGIN;
}

size_t partial_frontier_bytes(uint32_t limit)
{
    return node_room(limit) * (sizeof(struct packed_node) + sizeof(uint32_t)) +
           (2 * edge_room(limit) + MARGIN + LINE_WORDS) * sizeof(uint32_t);
}

void partial_frontier_init(struct partial_frontier *frontier, uint8_t *memory, uint32_t limit)
{
    frontier->limit = limit;
    frontier->nodes = (struct packed_node *)(void *)memory;
    frontier->links = (uint32_t *)(frontier->nodes + node_room(limit));
    frontier->top = frontier->stack = frontier->links + node_room(limit) + MARGIN;
    frontier->deferred_end = frontier->deferred = frontier->stack + edge_room(limit);
}

void partial_frontier_begin(struct partial_frontier *frontier, const struct partial_model *model,
                            const struct start *start, uint32_t estimate)
{
    frontier->top = frontier->stack;
    frontier->deferred_end = frontier->deferred;
    frontier->node_count = frontier->generated = 0;
    frontier->bound = estimate;
    frontier->start_state = start->state;
    frontier->is_busy = true;
    frontier->has_roots = false;
    memset(frontier->links, 0, STEP_NODES * sizeof *frontier->links);
    for (size_t lane = 0; lane < STEP_NODES; lane++)
        step_put(model, &frontier->step, lane, &start->node, &frontier->start_state);
    frontier->step.count = 1;
}

enum { EXCESSES = 4, BUCKETS = EXCESSES * EDGE_KEYS };

static uint32_t bucket_of(uint32_t edge)
{
    return (EXCESSES - 1 - edge_excess(edge) / BOUND_STEP) * EDGE_KEYS +
           (edge >> EDGE_KEY_SHIFT) % EDGE_KEYS;
}

// A counting sort.
void sort_edges(const uint32_t *edges, const uint32_t *end, uint32_t *sorted)
{
    uint32_t next[BUCKETS] = {0};
    for (const uint32_t *edge = edges; edge < end; edge++)
        next[bucket_of(*edge)]++;
    for (uint32_t bucket = 0, sum = 0; bucket < BUCKETS; bucket++) {
        uint32_t count = next[bucket];
        next[bucket] = sum;
        sum += count;
    }
    for (const uint32_t *edge = edges; edge < end; edge++)
        sorted[next[bucket_of(*edge)]++] = *edge;
}

void partial_frontier_list_roots(struct partial_frontier *frontier, const struct query *query)
{
    partial_frontier_end(frontier);
    frontier->has_roots = true;
    frontier->query = *query;
    size_t within = (size_t)(frontier->top - frontier->stack);
    size_t above = (size_t)(frontier->deferred_end - frontier->deferred);
    memmove(frontier->stack + above, frontier->stack, within * sizeof *frontier->stack);
    sort_edges(frontier->deferred, frontier->deferred_end, frontier->stack);
    frontier->top += above;
    frontier->deferred_end = frontier->deferred;
}

uint64_t partial_frontier_hash(const struct partial_frontier *frontier,
                               const struct partial_model *model)
{
    uint64_t hash = move_rules_hash(&model->rules, frontier->bound, model->file.name);
    hash = hash_bytes(hash, frontier->links, frontier->node_count * sizeof *frontier->links);
    return hash_bytes(hash, frontier->stack, partial_frontier_roots(frontier) * sizeof(uint32_t));
}

uint32_t partial_frontier_moves(const struct partial_frontier *frontier,
                                const struct partial_model *model, uint32_t edge, uint8_t *moves)
{
    uint32_t length = facts_depth(&frontier->nodes[edge_parent(edge)].facts) + 1;
    for (uint32_t at = length; at-- > 0; edge = frontier->links[edge_parent(edge)])
        moves[at] = model->rules.frame.original[edge_move(edge)];
    return length;
}
