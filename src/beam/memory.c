// Lays a beam's arrays out in one block of memory.
#include "beam/layers.h"

// Memory beyond this goes back to the system after each beam.
#define KEPT_BYTES ((size_t)8 << 20)

static size_t aligned(size_t size, size_t alignment)
{
    return (size + alignment - 1) / alignment * alignment;
}

/** Where a beam's arrays begin in its memory. */
struct plan {
    size_t node_size, capacity;
    size_t nodes[2], children[2], chunks[2], seen, saved_paths, end;
};

static size_t reserve(struct plan *plan, size_t size)
{
    size_t start = plan->end;
    plan->end += aligned(size, 64);
    return start;
}

static struct plan plan_memory(struct shape shape, uint32_t width)
{
    size_t cells = (size_t)nowhere(shape) + 1;
    // The cutoff comes from a sample, and keeps ties, so a layer may pass the width a little.
    struct plan plan = {.node_size = aligned(sizeof(struct node) + 2 * cells, NODE_ALIGNMENT),
                        .capacity = (size_t)width + width / 8 + MOVE_COUNT,
                        .end = aligned(sizeof(struct layers), 64)};
    size_t chunks = chunks_for(plan.capacity), children = 3 * plan.capacity + chunks;
    for (int layer = 0; layer < 2; layer++) {
        plan.nodes[layer] = reserve(&plan, plan.capacity * plan.node_size);
        plan.children[layer] = reserve(&plan, children * sizeof(struct child));
        plan.chunks[layer] = reserve(&plan, chunks * sizeof(struct chunk));
    }
    plan.seen = reserve(&plan, children * sizeof(uint64_t));
    plan.saved_paths = reserve(&plan, (size_t)greatest_depth(shape) / RECENT_MOVES * plan.capacity *
                                          sizeof(struct path));
    return plan;
}

uint64_t beam_bytes(struct shape shape, uint32_t width)
{
    return plan_memory(shape, width).end;
}

struct layers *beam_layers_begin(const struct beam *beam, struct pages *memory, struct error *error)
{
    struct plan plan = plan_memory(beam->puzzle->shape, beam->width);
    if (memory->size < plan.end) {
        pages_free(memory);
        if (!pages_allocate(memory, plan.end > KEPT_BYTES ? plan.end : KEPT_BYTES, error))
            return NULL;
    }
    uint8_t *bytes = memory->data;
    struct layers *layers = memory->data;
    struct layer *both[] = {&layers->present, &layers->previous};
    for (int layer = 0; layer < 2; layer++)
        *both[layer] =
            (struct layer){bytes + plan.nodes[layer], (void *)(bytes + plan.children[layer]),
                           (void *)(bytes + plan.chunks[layer]), 1};
    layers->tables = beam->tables;
    layers->node_size = plan.node_size;
    layers->capacity = plan.capacity;
    layers->ceiling = beam->ceiling;
    layers->depth = 0;
    layers->saved_paths = (void *)(bytes + plan.saved_paths);
    layers->is_exhaustive = layers->heeds_costs = true;
    layers->seen = (void *)(bytes + plan.seen);
    layers->seen_size = 0;
    return layers;
}

void beam_layers_end(struct pages *memory)
{
    if (memory->size > KEPT_BYTES)
        pages_free(memory);
}
