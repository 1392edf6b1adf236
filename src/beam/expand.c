// The hot loop: makes a layer's nodes, and scores their children.
#include <string.h>

#include "beam/layers.h"

// A batch of nodes goes through each stage in turn. The loops are then short and have no branches
// that are hard to predict, so that the table reads of several children overlap.
enum { BATCH_NODES = 64, BATCH_CHILDREN = 3 * BATCH_NODES + MOVE_COUNT };
// A layer is larger than the caches, and the parents that are needed lie at uneven gaps.
enum { CHILDREN_AHEAD = 8, CACHE_LINE = 64 };

/** A move of a node. */
struct edge {
    const struct node *node;
    const struct slide *slide;
    int tile;
    uint8_t member, move; // the node's place in its batch
};

struct batch {
    struct child selves[BATCH_NODES]; // each node's hash and score, and its place in the chunk
    struct edge edges[BATCH_CHILDREN];
    size_t edge_count;
};

static struct path path_after(struct path path, int move)
{
    return (struct path){path.recent << MOVE_BITS | (uint64_t)move, path.earlier};
}

inline void make_node(const struct layers *layers, const struct node *parent, int move,
                      struct node *node)
{
    const struct score_tables *tables = layers->tables;
    const struct slide *slide = &tables->slides[parent->blank][move];
    int to = parent->blank, from = slide->from, tile = parent->cells[from];
    int cells = nowhere(tables->shape);
    struct step step = tables->steps[step_of(tables, slide, tile)];
    for (size_t at = 0, size = layers->node_size; at < size; at += NODE_ALIGNMENT)
        memcpy((uint8_t *)node + at, (const uint8_t *)parent + at, NODE_ALIGNMENT);
    node->floor = parent->floor + step.is_detour * layers->detour_costs[tile];
    node->path = path_after(parent->path, move);
    node->distance = (uint16_t)(parent->distance + 2 * step.is_detour - 1);
    node->blank = (uint8_t)from;
    node->moves = slide->next_moves;
    node->cells[to] = (uint8_t)tile;
    node->cells[from] = (uint8_t)cells;
    node->cells[cells + 1 + tile] = step.way_class;
}

static inline void add_edges(struct batch *batch, const struct layers *layers,
                             const struct node *node, int member)
{
    const struct slide *slides = layers->tables->slides[node->blank];
    size_t count = batch->edge_count;
    unsigned moves = node->moves;
#pragma GCC unroll 4
    for (int move = 0; move < MOVE_COUNT; move++) {
        batch->edges[count] =
            (struct edge){node, &slides[move], .member = (uint8_t)member, .move = (uint8_t)move};
        count += moves >> move & 1;
    }
    batch->edge_count = count;
}

/** Appends the batch's children that are within the ceiling to the chunk's. */
static void score_children(const struct layers *restrict layers, struct batch *restrict batch,
                           struct child *restrict children, struct chunk *restrict chunk)
{
    const struct score_tables *tables = layers->tables;
    uint8_t in_conflicts[BATCH_CHILDREN];
    size_t count = 0, conflict_count = 0;
    children += chunk->count;
    for (size_t at = 0; at < batch->edge_count; at++) {
        struct edge edge = batch->edges[at];
        const struct node *node = edge.node;
        const struct child *self = &batch->selves[edge.member];
        int to = node->blank, from = edge.slide->from, tile = edge.tile = node->cells[from];
        struct step step = tables->steps[step_of(tables, edge.slide, tile)];
        int score = self->score + layers->tile_scores[tile][to] - layers->tile_scores[tile][from] +
                    layers->blank_scores[from] - layers->blank_scores[to] +
                    (step.is_detour & layers->heeds_costs) * layers->detour_scores[tile];
        children[count] = (struct child){self->hash + edge.slide->key * tables->tiles[tile].key,
                                         score, self->parent, edge.move, false};
        if (node->distance == 1 && !step.is_detour && node->floor < chunk->goal_cost) {
            chunk->goal_cost = node->floor;
            chunk->goal = path_after(node->path, edge.move);
        }
        // No solution through a child costs less than its floor.
        bool is_kept = node->floor + step.is_detour * layers->detour_costs[tile] <= layers->ceiling;
        batch->edges[count] = edge;
        in_conflicts[conflict_count] = (uint8_t)count;
        conflict_count += is_kept & step.meets_conflicts;
        count += is_kept;
    }
    size_t classes = (size_t)nowhere(tables->shape) + 1;
    for (size_t at = 0; at < count; at++) {
        const struct edge *edge = &batch->edges[at];
        children[at].score += change_in_pairs(tables, edge->slide, edge->tile, edge->node->cells,
                                              edge->node->cells + classes);
    }
    for (const uint8_t *at = in_conflicts; at < in_conflicts + conflict_count; at++) {
        const struct edge *edge = &batch->edges[*at];
        children[*at].score +=
            change_in_conflicts(tables, edge->slide, edge->tile, edge->node->cells);
    }
    chunk->count += count;
    chunk->generated += batch->edge_count;
    batch->edge_count = 0;
}

#define EMPTY_CHUNK ((struct chunk){.least_distance = INT32_MAX, .goal_cost = COST_NONE})

void expand_start(struct layers *layers)
{
    struct layer *layer = &layers->present;
    *layer->chunks = EMPTY_CHUNK;
    struct batch batch = {0};
    add_edges(&batch, layers, node_at(layers, layer, 0), 0);
    score_children(layers, &batch, layer->children, layer->chunks);
}

/** Walks through the selected children of a layer, without the duplicates. */
struct selection {
    const struct layer *layer;
    size_t chunk;
    const struct child *next, *end;
};

static struct selection selection_of(const struct layer *layer, size_t chunk)
{
    const struct child *first = layer->children + chunk * CHUNK_CHILDREN;
    return (struct selection){layer, chunk, first, first + layer->chunks[chunk].count};
}

static inline const struct child *next_selected(struct selection *selection)
{
    for (;;) {
        if (selection->next == selection->end)
            *selection = selection_of(selection->layer, selection->chunk + 1);
        else if (!selection->next++->is_duplicate)
            return selection->next - 1;
    }
}

static struct selection selection_from(const struct layer *layer, size_t place)
{
    size_t low = 0;
    for (size_t high = chunks_for(layer->count); high - low > 1;) {
        size_t middle = (low + high) / 2;
        *(layer->chunks[middle].first <= place ? &low : &high) = middle;
    }
    struct selection selection = selection_of(layer, low);
    for (size_t at = layer->chunks[low].first; at < place; at++)
        next_selected(&selection);
    return selection;
}

static const struct node *parent_of(const struct layers *layers, const struct selection *selection,
                                    const struct child *child)
{
    return node_at(layers, selection->layer, selection->chunk * CHUNK_NODES + child->parent);
}

static void clear_share_of_seen(struct layers *layers, size_t chunk)
{
    size_t chunks = chunks_for(layers->present.count), first = layers->seen_size * chunk / chunks;
    size_t end = layers->seen_size * (chunk + 1) / chunks;
    memset((void *)(layers->seen + first), 0, (end - first) * sizeof *layers->seen);
}

void expand_chunk(void *context, size_t number)
{
    struct layers *layers = context;
    const struct layer *layer = &layers->present;
    size_t first = number * CHUNK_NODES;
    size_t end = first + CHUNK_NODES < layer->count ? first + CHUNK_NODES : layer->count;
    size_t saves = (size_t)layers->depth / RECENT_MOVES;
    struct path *saved =
        layers->depth % RECENT_MOVES ? NULL : layers->saved_paths + (saves - 1) * layers->capacity;
    struct selection selection = selection_from(&layers->previous, first);
    struct chunk chunk = EMPTY_CHUNK;
    struct batch batch;
    batch.edge_count = 0;
    for (size_t place = first; place < end; place++) {
        struct child self = *next_selected(&selection);
        if (selection.end - selection.next > CHILDREN_AHEAD) {
            const char *ahead =
                (const char *)parent_of(layers, &selection, selection.next + CHILDREN_AHEAD);
            __builtin_prefetch(ahead);
            __builtin_prefetch(ahead + CACHE_LINE);
        }
        struct node *node = node_at(layers, layer, place);
        make_node(layers, parent_of(layers, &selection, &self), self.move, node);
        if (saved) {
            saved[place] = node->path;
            node->path.earlier = (uint32_t)place;
        }
        self.parent = (uint16_t)(place - first);
        chunk.least_distance =
            node->distance < chunk.least_distance ? node->distance : chunk.least_distance;
        int member = place % BATCH_NODES;
        batch.selves[member] = self;
        add_edges(&batch, layers, node, member);
        if (member == BATCH_NODES - 1 || place == end - 1)
            score_children(layers, &batch, layer->children + number * CHUNK_CHILDREN, &chunk);
    }
    layer->chunks[number] = chunk;
    clear_share_of_seen(layers, number);
}
