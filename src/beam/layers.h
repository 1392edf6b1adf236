// The state of a running beam. A depth's nodes are a layer, which is cut into chunks; each of the
// steps below does one chunk, with the layers as its context. Any threads may do a layer's at once.
#pragma once

#include <stdatomic.h>

#include "beam/beam.h"

enum { CHUNK_NODES = 512, CHUNK_CHILDREN = 3 * CHUNK_NODES + 1 }; // the start alone can have four
enum { MOVE_BITS = 2, RECENT_MOVES = 32, NODE_ALIGNMENT = 16 };

/** A path: its last moves, lowest last, and the saved path before them. */
struct __attribute__((packed, aligned(4))) path {
    uint64_t recent;
    uint32_t earlier;
};

struct node {
    int64_t floor; // the cost so far, and each tile's distance times its cost
    struct path path;
    uint16_t distance; // Manhattan
    uint8_t blank, moves;
    uint8_t cells[]; // each cell's tile, then each tile's class; both with an entry for `nowhere`
};

/** A node that is scored, and not made yet. */
struct child {
    uint64_t hash;
    int32_t score;
    uint16_t parent; // in its chunk
    uint8_t move;
    bool is_duplicate;
};

struct chunk {
    uint32_t count; // of its children; once they are selected, of those that were
    _Atomic uint32_t duplicates;
    uint32_t first; // the place of its children in the next layer
    uint32_t generated;
    int least_distance;
    int64_t goal_cost; // of its cheapest child that is the target, or COST_NONE
    struct path goal;
};

struct layer {
    uint8_t *nodes;
    struct child *children; // CHUNK_CHILDREN for each chunk
    struct chunk *chunks;
    size_t count; // of nodes
};

struct layers {
    const struct score_tables *tables;
    size_t node_size, capacity;
    int64_t ceiling;
    int depth; // of `present`
    struct layer present, previous;
    struct path *saved_paths; // of the nodes at every multiple of RECENT_MOVES

    int32_t cutoff;     // children that score more are dropped
    bool is_exhaustive; // none has been
    _Atomic uint64_t *seen;
    size_t seen_size;

    // What depends on the target, by tile.
    int32_t tile_scores[MAX_CELLS][MAX_CELLS], blank_scores[MAX_CELLS]; // and by cell
    int64_t detour_costs[MAX_CELLS];  // what a move away from home adds to the floor,
    int32_t detour_scores[MAX_CELLS]; // and, with tile costs, to the score
    bool heeds_costs;                 // else no score does for now
};

/** The longest solution that a beam looks for. That is about twice a random board's. */
static inline int greatest_depth(struct shape shape)
{
    return shape_cells(shape) * (shape.rows + shape.columns);
}

/** At depth 0, with room for the start. They lie in `memory`, which grows if it must. */
struct layers *beam_layers_begin(const struct beam *beam, struct pages *memory,
                                 struct error *error);
void beam_layers_end(struct pages *memory);

static inline size_t chunks_for(size_t nodes)
{
    return (nodes + CHUNK_NODES - 1) / CHUNK_NODES;
}

static inline struct node *node_at(const struct layers *layers, const struct layer *layer,
                                   size_t place)
{
    return (struct node *)(void *)(layer->nodes + place * layers->node_size);
}

/** `node` has room for `node_size` bytes. */
void make_node(const struct layers *layers, const struct node *parent, int move, struct node *node);

/** Scores the children of the start, which is the one node of `present`. */
void expand_start(struct layers *layers);
/** Makes a chunk of `present` from the selected children of `previous`, and scores its children. */
void expand_chunk(void *context, size_t number);

/** A score that about `width` of the `count` children of `present` do not pass. */
int32_t find_cutoff(const struct layers *layers, size_t count, size_t width);
/** Drops the chunk's children above the cutoff, and marks all but the best of equal boards. */
void select_chunk(void *context, size_t number);
