#include "solver/textbook_frontier.h"

#include <math.h>
#include <stdlib.h>

#include "deepening/bounds.h"

enum { ENOUGH_PACES = 24, PLENTY_OF_PACES = 64 };                        // the size of the top
enum { USUAL_ROOTS = 1024, MOST_ROOTS = 32768, MOST_FINE_NODES = 1024 }; // of a leaf

// Checkpoints name roots, so raise this with any change to how a leaf is refined or numbered.
enum { REFINEMENT_VERSION = 1 };

// Leaves have about the same f, so a deeper one has fewer moves left, and less below it. This was
// measured with Manhattan distance on 4x4, and only affects how even the roots are.
#define SHRINKAGE_PER_MOVE 0.75
enum { DEPTHS_TOLD_APART = 64 };

/** In nodes generated. */
struct crown_size {
    uint32_t enough, plenty;
    uint32_t step; // so many are expanded between two looks at the size
};

/** Records the tree below the walker under `descent->bound`. Once that is plenty, the rest is
 *  recorded under `smaller_bound`, which is known to fit. */
static bool record(struct bytes *trail, struct walker *walker, struct crown_size size,
                   struct descent *descent, int64_t smaller_bound)
{
    walker_retry_moves(walker);
    for (enum descent_end end = DESCENT_PAUSED; end != DESCENT_DONE;) {
        // For the children of those expanded, and for what is untried on the stack.
        size_t room = MOVE_COUNT * (walker->depth + size.step + 1);
        trail->size = descent->generated * sizeof(struct footprint);
        if (!walker_reserve(walker, size.step) ||
            !bytes_extend(trail, room * sizeof(struct footprint)))
            return false;
        end = walker_descend_tracing(walker, descent, size.step, (struct footprint *)trail->data);
        if (end == DESCENT_GOAL)
            walker->levels[walker->depth].untried = 0;
        if (descent->generated >= size.plenty)
            descent->bound = smaller_bound;
    }
    return true;
}

static bool link_nodes(struct crown *crown, struct footprint first, uint32_t size)
{
    uint32_t *after = realloc(crown->after, size * sizeof *after);
    if (!after)
        return false;
    struct footprint *nodes = (struct footprint *)crown->trail.data;
    nodes[0] = first;
    for (uint32_t node = size; node-- > 0;) {
        uint32_t next = node + 1;
        while (next < size && nodes[next].depth > nodes[node].depth)
            next = after[next];
        after[node] = next;
    }
    crown->nodes = nodes;
    crown->after = after;
    crown->size = size;
    return true;
}

// Cutting by f leaves subtrees of like size. The bounds here are not those of the iterations,
// which may be hundreds and nearly equal.
static bool grow_crown(struct crown *crown, struct walker *walker, struct crown_size size)
{
    struct level level = walker->levels[walker->depth];
    crown->size = 0;
    for (int64_t bound = level_f(&level), last_bound = -1;;) {
        struct descent descent = {.bound = bound, .overflow = COST_NONE, .generated = 1};
        if (!record(&crown->trail, walker, size, &descent, last_bound))
            return false;
        if (descent.generated >= size.enough || descent.overflow == COST_NONE)
            return link_nodes(crown, (struct footprint){(uint32_t)walker->depth, level.move},
                              (uint32_t)descent.generated);
        last_bound = bound;
        bound = bound_after(bound, descent.overflow, walker->tree->typical_cost, 0);
    }
}

static uint32_t depth_class(const struct crown *crown, uint32_t node)
{
    uint32_t depth = crown->nodes[node].depth;
    return depth < DEPTHS_TOLD_APART ? depth : DEPTHS_TOLD_APART - 1;
}

static void share_out_roots(const struct crown *top, uint32_t roots[DEPTHS_TOLD_APART])
{
    uint32_t leaves[DEPTHS_TOLD_APART] = {0}, all_leaves = 0;
    for (uint32_t node = 0; node < top->size; node++)
        leaves[depth_class(top, node)] += crown_has_leaf(top, node);
    double weights[DEPTHS_TOLD_APART], total = 0;
    for (int depth = 0; depth < DEPTHS_TOLD_APART; depth++) {
        weights[depth] = depth ? SHRINKAGE_PER_MOVE * weights[depth - 1] : 1;
        total += weights[depth] * leaves[depth];
        all_leaves += leaves[depth];
    }
    for (int depth = 0; depth < DEPTHS_TOLD_APART; depth++)
        roots[depth] =
            1 + (uint32_t)fmin(weights[depth] / total * all_leaves * USUAL_ROOTS, MOST_ROOTS);
}

static bool number_roots(struct tile_frontier *frontier)
{
    const struct crown *top = &frontier->top;
    uint32_t *first_root = realloc(frontier->first_root, (top->size + 1) * sizeof *first_root);
    if (!first_root)
        return false;
    frontier->first_root = first_root;
    uint32_t roots[DEPTHS_TOLD_APART];
    share_out_roots(top, roots);
    first_root[0] = 0;
    for (uint32_t node = 0; node < top->size; node++)
        first_root[node + 1] =
            first_root[node] + (crown_has_leaf(top, node) ? roots[depth_class(top, node)] : 1);
    return true;
}

bool tile_frontier_grow(struct tile_frontier *frontier, struct walker *walker)
{
    uint32_t pace = walker->tree->pace;
    walker_rewind(walker);
    frontier->board = walker->board;
    frontier->fine.size = 0;
    struct crown_size size = {ENOUGH_PACES * pace, PLENTY_OF_PACES * pace, pace};
    if (grow_crown(&frontier->top, walker, size) && number_roots(frontier))
        return true;
    frontier->top.size = 0;
    return false;
}

bool tile_frontier_refine(struct tile_frontier *frontier, struct walker *walker, uint32_t leaf)
{
    uint32_t roots = tile_frontier_roots_of(frontier, leaf);
    uint32_t plenty = roots / 4 < MOST_FINE_NODES ? roots / 4 : MOST_FINE_NODES;
    struct crown_size size = {plenty / 4, plenty, 16};
    struct crown *fine = &frontier->fine;
    if (fine->size && frontier->refined == leaf)
        return true;
    frontier->refined = leaf;
    // One that would need more roots than it has stays whole.
    return grow_crown(fine, walker, size) &&
           (fine->size <= roots || link_nodes(fine, fine->nodes[0], 1));
}

uint32_t tile_frontier_node(const struct tile_frontier *frontier, uint32_t root)
{
    uint32_t node = 0;
    for (uint32_t end = frontier->top.size; end - node > 1;) {
        uint32_t middle = node + (end - node) / 2;
        *(frontier->first_root[middle] <= root ? &node : &end) = middle;
    }
    return node;
}

uint64_t tile_frontier_hash(const struct tile_frontier *frontier)
{
    uint64_t hash = hash_mix(REFINEMENT_VERSION) + tile_frontier_roots(frontier);
    for (uint32_t node = 0; node < frontier->top.size; node++) {
        struct footprint footprint = frontier->top.nodes[node];
        hash = hash_mix(hash + (uint64_t)footprint.depth * MOVE_COUNT + footprint.move);
    }
    return hash;
}

static void free_crown(struct crown *crown)
{
    bytes_free(&crown->trail);
    free(crown->after);
}

void tile_frontier_free(struct tile_frontier *frontier)
{
    free_crown(&frontier->top);
    free_crown(&frontier->fine);
    free(frontier->first_root);
}
