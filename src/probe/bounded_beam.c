#include "probe/bounded_beam.h"

#include <stdlib.h>
#include <string.h>

#include "probe/layers.h"

// A node's score, the lower the better. The estimates guess the moves that are left. Far tiles
// count for more than near ones, and a node that has come far from the start is less likely to have
// wasted its moves.
enum {
    MEAN_WEIGHT = 90,
    LARGEST_WEIGHT = 30,
    DISTANCE_WEIGHT = -40,
    SQUARE_WEIGHT = 12,
    BACK_WEIGHT = -24
};
// Both directions together then take about a twentieth of the iteration's time.
#define NODES_PER_WIDTH 27000.0
enum { NARROWEST_BEAM = 100 };
enum { LONGEST_BEAM = 160, SCORES = 1 << 12, MOVES_PER_BYTE = 4, KEPT_PER_POLL = 256 };

/** What a node has besides its layer node. */
struct trail {
    uint64_t hash;
    int tile_score;
    uint8_t path[LONGEST_BEAM / MOVES_PER_BYTE];
};

struct scored {
    struct child child;
    uint64_t hash;
    int score;
};

struct layer {
    struct layer_node *nodes;
    struct trail *trails;
    size_t count;
};

struct beam_search {
    const struct bounded_beam *beam;
    struct layers layers;
    struct layer layer, next;
    struct scored *children; // of `layer`, within the bound
    size_t child_count;
    uint64_t *seen; // their hashes, or 0
    size_t seen_mask;
    uint64_t keys[MAX_TABLE_CELLS][MAX_TABLE_CELLS]; // by tile and cell
    int tile_scores[MAX_TABLE_CELLS][MAX_TABLE_CELLS];
};

// Only the start has four moves.
static size_t most_children(size_t width)
{
    return (MOVE_COUNT - 1) * width + 1;
}

static size_t slots_for(size_t width)
{
    size_t slots = 1;
    while (slots <= most_children(width))
        slots *= 2;
    return slots;
}

// The widest has under five slots for each node.
_Static_assert(2 * (sizeof(struct layer_node) + sizeof(struct trail)) +
                       (MOVE_COUNT - 1) * sizeof(struct scored) + 5 * sizeof(uint64_t) <=
                   BEAM_BYTES_PER_NODE,
               "a beam takes more memory than it says");

static void tabulate_tiles(struct beam_search *search)
{
    struct shape shape = search->beam->route->images->shape;
    for (int tile = 1; tile < shape_cells(shape); tile++)
        for (int cell = 0; cell < shape_cells(shape); cell++) {
            int distance = shape_distance(shape, cell, search->layers.homes.of[tile]);
            search->keys[tile][cell] = hash_add((uint64_t)tile, (uint64_t)cell);
            search->tile_scores[tile][cell] =
                (DISTANCE_WEIGHT + SQUARE_WEIGHT * distance) * distance;
        }
}

/** Relative to the start's. */
static int tile_score_of(const struct beam_search *search, const struct child *child)
{
    const int *scores = search->tile_scores[child->tile];
    return search->layer.trails[child->parent].tile_score + scores[child->to] - scores[child->from];
}

static struct scored score(const struct beam_search *search, const struct child *child)
{
    int views = search->layers.views, sum = 0;
    for (int view = 0; view < views; view++)
        sum += child->estimates[view];
    const uint64_t *keys = search->keys[child->tile];
    return (struct scored){
        *child, search->layer.trails[child->parent].hash ^ keys[child->from] ^ keys[child->to],
        MEAN_WEIGHT * sum / views + LARGEST_WEIGHT * child->estimate +
            BACK_WEIGHT * child->estimates[views] + tile_score_of(search, child)};
}

static bool is_new(struct beam_search *search, uint64_t hash)
{
    size_t at = hash & search->seen_mask;
    while (search->seen[at] && search->seen[at] != hash)
        at = (at + 1) & search->seen_mask;
    bool is_free = !search->seen[at];
    search->seen[at] = hash;
    return is_free;
}

static bool expand(struct beam_search *search, int depth, struct effort *effort)
{
    memset(search->seen, 0, (search->seen_mask + 1) * sizeof *search->seen);
    search->child_count = 0;
    effort->expanded += search->layer.count;
    for (size_t first = 0; first < search->layer.count; first += PARENTS_PER_STEP) {
        struct child made[CHILDREN_PER_STEP];
        size_t count =
            layers_expand(&search->layers, search->layer.nodes, first, search->layer.count, made);
        effort->generated += count;
        struct scored *begin = search->children + search->child_count, *end = begin;
        for (const struct child *child = made; child < made + count; child++)
            if (depth + child->estimate <= search->beam->bound) {
                *end = score(search, child);
                __builtin_prefetch(&search->seen[end++->hash & search->seen_mask]);
            }
        for (; begin < end; begin++)
            if (is_new(search, begin->hash))
                search->children[search->child_count++] = *begin;
        if (!poller_poll(search->beam->poller))
            return false;
    }
    return true;
}

/** The children below `score` are kept, and the first `ties` of those at it. */
struct cutoff {
    int score;
    size_t ties;
};

// Scores are cut to a range around the least, beyond which none is likely to be kept.
static struct cutoff find_cutoff(struct beam_search *search)
{
    struct scored *end = search->children + search->child_count;
    int least = INT32_MAX;
    for (const struct scored *scored = search->children; scored < end; scored++)
        least = scored->score < least ? scored->score : least;
    uint32_t counts[SCORES] = {0};
    for (struct scored *scored = search->children; scored < end; scored++) {
        scored->score = scored->score - least < SCORES ? scored->score - least : SCORES - 1;
        counts[scored->score]++;
    }
    struct cutoff cutoff = {0, search->beam->width};
    while (cutoff.score < SCORES && counts[cutoff.score] < cutoff.ties)
        cutoff.ties -= counts[cutoff.score++];
    return cutoff;
}

static struct trail trail_of(const struct beam_search *search, const struct scored *scored,
                             int depth)
{
    struct trail trail = search->layer.trails[scored->child.parent];
    trail.hash = scored->hash;
    trail.tile_score = tile_score_of(search, &scored->child);
    trail.path[(depth - 1) / MOVES_PER_BYTE] |= scored->child.move
                                                << (depth - 1) % MOVES_PER_BYTE * 2;
    return trail;
}

static bool keep_best(struct beam_search *search, int depth)
{
    struct cutoff cutoff = find_cutoff(search);
    struct layer next = search->next;
    next.count = 0;
    for (size_t at = 0; at < search->child_count; at++) {
        const struct scored *scored = &search->children[at];
        if (scored->score > cutoff.score || (scored->score == cutoff.score && !cutoff.ties))
            continue;
        cutoff.ties -= scored->score == cutoff.score;
        layers_keep(&search->layers, search->layer.nodes, &scored->child, &next.nodes[next.count]);
        layers_bar_moves(&search->layers, &next.nodes[next.count], search->beam->bound - depth);
        next.trails[next.count++] = trail_of(search, scored, depth);
        if (next.count % KEPT_PER_POLL == 0 && !poller_poll(search->beam->poller))
            return false;
    }
    search->next = search->layer;
    search->layer = next;
    return true;
}

static bool put_solution(const struct beam_search *search, int depth, struct bytes *moves)
{
    for (size_t at = 0; at < search->child_count; at++)
        if (search->children[at].child.estimate == 0) {
            struct trail trail = trail_of(search, &search->children[at], depth);
            for (int step = 0; step < depth; step++)
                bytes_put(
                    moves,
                    &(uint8_t){trail.path[step / MOVES_PER_BYTE] >> step % MOVES_PER_BYTE * 2 & 3},
                    1);
            return true;
        }
    return false;
}

static enum ending run(struct beam_search *search, struct bytes *moves, struct effort *effort)
{
    const struct bounded_beam *beam = search->beam;
    if (!layers_begin(&search->layers, beam->route, beam->views, beam->back, search->layer.nodes))
        return ENDING_BAD_TABLES;
    tabulate_tiles(search);
    search->seen_mask = slots_for(search->beam->width) - 1;
    search->layer.trails[0] = (struct trail){.hash = 1};
    search->layer.count = 1;
    for (int depth = 1; search->layer.count > 0 && depth <= LONGEST_BEAM; depth++) {
        if (!expand(search, depth, effort))
            return ENDING_STOPPED;
        // No solution is shorter than the bound.
        if (depth == beam->bound && put_solution(search, depth, moves))
            break;
        if (!keep_best(search, depth))
            return ENDING_STOPPED;
    }
    return moves->failed ? ENDING_NO_MEMORY : ENDING_DONE;
}

uint32_t beam_width_for(double nodes)
{
    double width = nodes / NODES_PER_WIDTH;
    return width < NARROWEST_BEAM ? 0 : width < WIDEST_BEAM ? (uint32_t)width : WIDEST_BEAM;
}

enum ending bounded_beam_search(const struct bounded_beam *beam, struct bytes *moves,
                                struct effort *effort)
{
    size_t width = beam->width;
    struct layer_node *nodes = malloc(2 * width * sizeof *nodes);
    struct trail *trails = malloc(2 * width * sizeof *trails);
    struct scored *children = malloc(most_children(width) * sizeof *children);
    uint64_t *seen = malloc(slots_for(width) * sizeof *seen);
    enum ending ending = ENDING_NO_MEMORY;
    if (nodes && trails && children && seen)
        ending = run(&(struct beam_search){beam, .layer = {nodes, trails, 0},
                                           .next = {nodes + width, trails + width, 0},
                                           .children = children, .seen = seen},
                     moves, effort);
    free(nodes);
    free(trails);
    free(children);
    free(seen);
    return ending;
}
