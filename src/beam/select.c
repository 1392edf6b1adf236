// Chooses the children that make the next layer.
#include <string.h>

#include "beam/layers.h"

// So many scores place the cutoff to within about 3% of the width.
enum { SAMPLE = 2048 };
enum { BIN_BITS = 8, BINS = 1 << BIN_BITS, SMALL_SHARE = 32 };
enum { CHILDREN_AHEAD = 12 };

/** Evenly spaced among the layer's `count` children. Returns how many. */
static size_t sample_scores(const struct layer *layer, size_t count, int32_t scores[SAMPLE])
{
    size_t gap = (count + SAMPLE - 1) / SAMPLE, taken = 0;
    for (size_t chunk = 0, at = 0; chunk < chunks_for(layer->count); chunk++) {
        for (; at < layer->chunks[chunk].count; at += gap)
            scores[taken++] = layer->children[chunk * CHUNK_CHILDREN + at].score;
        at -= layer->chunks[chunk].count;
    }
    return taken;
}

// Radix selection, which ends once the bin that holds the cutoff is small.
int32_t find_cutoff(const struct layers *layers, size_t count, size_t width)
{
    int32_t scores[SAMPLE], low = INT32_MAX, high = INT32_MIN;
    size_t taken = sample_scores(&layers->present, count, scores);
    size_t wanted = (width * taken + count - 1) / count, small = 1 + wanted / SMALL_SHARE;
    for (size_t at = 0; at < taken; at++) {
        low = scores[at] < low ? scores[at] : low;
        high = scores[at] > high ? scores[at] : high;
    }
    for (;;) {
        int shift = 0;
        while ((high - low) >> shift >= BINS)
            shift++;
        uint16_t counts[BINS] = {0};
        for (size_t at = 0; at < taken; at++)
            if (scores[at] >= low && scores[at] <= high)
                counts[(scores[at] - low) >> shift]++;
        int bin = 0;
        while (counts[bin] < wanted)
            wanted -= counts[bin++];
        low += bin << shift;
        high = low + (1 << shift) - 1;
        if (!shift || counts[bin] <= small)
            return high;
    }
}

enum order { UNEQUAL_BOARDS, FIRST_IS_BETTER, SECOND_IS_BETTER };

enum { LARGEST_NODE = sizeof(struct node) + 2 * (MAX_CELLS + 1) + NODE_ALIGNMENT };

static const struct node *make_child(const struct layers *layers, size_t place, void *room)
{
    const struct child *child = &layers->present.children[place];
    size_t parent = place / CHUNK_CHILDREN * CHUNK_NODES + child->parent;
    make_node(layers, node_at(layers, &layers->present, parent), child->move, room);
    return room;
}

// A beam that may prove something trusts neither hashes nor scores. It drops a board only for the
// same one at no greater cost, from which every solution is as cheap.
static enum order compare_exactly(const struct layers *layers, size_t first, size_t second)
{
    _Alignas(struct node) uint8_t room[2][LARGEST_NODE / NODE_ALIGNMENT * NODE_ALIGNMENT];
    const struct node *one = make_child(layers, first, room[0]);
    const struct node *other = make_child(layers, second, room[1]);
    if (memcmp(one->cells, other->cells, (size_t)shape_cells(layers->tables->shape)) != 0)
        return UNEQUAL_BOARDS;
    bool is_better = one->floor != other->floor ? one->floor < other->floor : first < second;
    return is_better ? FIRST_IS_BETTER : SECOND_IS_BETTER;
}

static enum order compare(const struct layers *layers, size_t first, size_t second)
{
    const struct child *one = &layers->present.children[first];
    const struct child *other = &layers->present.children[second];
    if (one->hash != other->hash)
        return UNEQUAL_BOARDS;
    if (layers->is_exhaustive)
        return compare_exactly(layers, first, second);
    bool is_better = one->score != other->score ? one->score < other->score : first < second;
    return is_better ? FIRST_IS_BETTER : SECOND_IS_BETTER;
}

static void mark_duplicate(struct layers *layers, size_t place)
{
    layers->present.children[place].is_duplicate = true;
    atomic_fetch_add(&layers->present.chunks[place / CHUNK_CHILDREN].duplicates, 1);
}

static size_t slot_of(const struct layers *layers, uint64_t hash)
{
    return (hash & UINT32_MAX) * layers->seen_size >> 32;
}

// An entry is the high half of a hash, and one more than the child's place. Of equal boards the
// best stays, in whatever order they come.
static void note_seen(struct layers *layers, size_t place)
{
    uint64_t hash = layers->present.children[place].hash, entry = hash >> 32 << 32 | (place + 1);
    for (size_t slot = slot_of(layers, hash);;) {
        uint64_t found = atomic_load_explicit(&layers->seen[slot], memory_order_acquire);
        size_t other = (found & UINT32_MAX) - 1;
        enum order order = !found                      ? FIRST_IS_BETTER
                           : (found ^ hash) >> 32 != 0 ? UNEQUAL_BOARDS
                                                       : compare(layers, place, other);
        if (order == UNEQUAL_BOARDS) {
            slot = slot + 1 < layers->seen_size ? slot + 1 : 0;
        } else if (order == SECOND_IS_BETTER) {
            mark_duplicate(layers, place);
            return;
        } else if (atomic_compare_exchange_strong(&layers->seen[slot], &found, entry)) {
            if (found)
                mark_duplicate(layers, other);
            return;
        }
    }
}

void select_chunk(void *context, size_t number)
{
    struct layers *layers = context;
    struct chunk *chunk = &layers->present.chunks[number];
    struct child *children = layers->present.children + number * CHUNK_CHILDREN;
    uint32_t kept = 0, count = chunk->count;
    for (int32_t at = 0, cutoff = layers->cutoff; (uint32_t)at < count; at++) {
        struct child child = children[at];
        children[kept] = child;
        kept += child.score <= cutoff;
    }
    chunk->count = kept;
    for (uint32_t at = 0; at < kept + CHILDREN_AHEAD; at++) {
        if (at < kept)
            __builtin_prefetch((void *)&layers->seen[slot_of(layers, children[at].hash)], 1);
        if (at >= CHILDREN_AHEAD)
            note_seen(layers, number * CHUNK_CHILDREN + at - CHILDREN_AHEAD);
    }
}
