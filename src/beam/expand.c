// The hot loop: makes a layer's nodes, and scores their children.
#include <string.h>

#include "beam/layers.h"

// A layer is larger than the caches, and the parents that are needed lie at uneven gaps.
enum { CHILDREN_AHEAD = 6, CACHE_LINE = 64 };

static struct path path_after(struct path path, int move)
{
    return (struct path){path.recent << MOVE_BITS | (uint64_t)move, path.earlier};
}

inline void make_node(const struct layers *layers, const struct node *parent, int move,
                      struct node *node)
{
    const struct score_tables *tables = layers->tables;
    int to = parent->blank, from = tables->slides[to][move].from, tile = parent->cells[from];
    int cells = nowhere(tables->shape);
    struct placement after = tables->placements[tile][to];
    int change = after.distance - tables->placements[tile][from].distance;
    for (size_t at = 0, size = layers->node_size; at < size; at += NODE_ALIGNMENT)
        memcpy((uint8_t *)node + at, (const uint8_t *)parent + at, NODE_ALIGNMENT);
    node->floor = parent->floor + (change > 0) * layers->detour_costs[tile];
    node->path = path_after(parent->path, move);
    node->distance = (uint16_t)(parent->distance + change);
    node->blank = (uint8_t)from;
    node->moves = tables->moves[from] & ~(1 << move_opposite(move));
    node->cells[to] = (uint8_t)tile;
    node->cells[from] = (uint8_t)cells;
    node->cells[cells + 1 + tile] = after.class;
}

/** Appends the node's children within the ceiling. `self` has its hash, its score and its place. */
static inline void expand(const struct layers *layers, const struct node *node, struct child self,
                          struct child *restrict children, struct chunk *restrict chunk)
{
    const struct score_tables *tables = layers->tables;
    const uint8_t *tiles = node->cells, *classes = tiles + nowhere(tables->shape) + 1;
    int to = node->blank;
    for (unsigned moves = node->moves; moves; moves &= moves - 1) {
        int move = __builtin_ctz(moves), from = tables->slides[to][move].from, tile = tiles[from];
        const struct placement *before = &tables->placements[tile][from];
        const struct placement *after = &tables->placements[tile][to];
        int change = after->distance - before->distance, is_detour = change > 0;
        int score = self.score + slide_score(tables, tiles, classes, to, move) +
                    layers->tile_scores[tile][to] - layers->tile_scores[tile][from] +
                    layers->blank_scores[from] - layers->blank_scores[to] +
                    is_detour * layers->detour_scores[tile];
        children[chunk->count] = (struct child){self.hash ^ before->key ^ after->key, score,
                                                self.parent, (uint8_t)move, false};
        // No solution through the child costs less than its floor.
        chunk->count += node->floor + is_detour * layers->detour_costs[tile] <= layers->ceiling;
        chunk->generated++;
        if (node->distance + change == 0 && node->floor < chunk->goal_cost) {
            chunk->goal_cost = node->floor;
            chunk->goal = path_after(node->path, move);
        }
    }
    if (node->distance < chunk->least_distance)
        chunk->least_distance = node->distance;
}

#define EMPTY_CHUNK ((struct chunk){.least_distance = INT32_MAX, .goal_cost = COST_NONE})

void expand_start(struct layers *layers)
{
    struct layer *layer = &layers->present;
    *layer->chunks = EMPTY_CHUNK;
    expand(layers, node_at(layers, layer, 0), (struct child){0}, layer->children, layer->chunks);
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
        expand(layers, node, self, layer->children + number * CHUNK_CHILDREN, &chunk);
    }
    layer->chunks[number] = chunk;
    clear_share_of_seen(layers, number);
}
