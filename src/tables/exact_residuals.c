// A residual is the least, over the slides that lead downhill, of the blank's walk to the slide
// plus the residual after it. The sweep goes outwards, so the slides that lead downhill are those
// to a byte that is not 0 any more. A second sweep finds the second residuals, whose plans may also
// slide uphill, and then go on by the first.
#include "tables/exact_residuals.h"

#include <string.h>

enum { NO_PLAN = 127, BATCH = 1024 };

/** Some placements of one layer. They are worked on a slide or a cell at a time, in short loops. */
struct batch {
    size_t count;
    uint32_t ranks[BATCH];
    size_t offsets[BATCH];
    uint8_t after[MAX_SLIDES][BATCH]; // the residual after each slide, or NO_PLAN
};

/** Within the rows of one set and place. */
static size_t offset_of(uint32_t rank, size_t residuals)
{
    return (rank + rank / BAND_RANKS * (BAND_BYTES - BAND_RANKS)) * residuals;
}

uint8_t *exact_residuals_at(const struct exact_residuals *exact, uint32_t cells, int blank,
                            uint32_t rank)
{
    size_t places = (size_t)(FIFTEEN_CELLS - exact->pattern.members);
    size_t row = slots_set_number(exact->slots, cells) * places + cells_before(~cells, blank);
    return exact->bands + row * BAND_RANKS * exact->residuals + offset_of(rank, exact->residuals);
}

static uint8_t *bits_of_slot(const struct exact_residuals *exact, uint32_t slot)
{
    return (uint8_t *)exact->bits.data + (size_t)slot * rank_count(exact->pattern.members) / 8;
}

const uint8_t *exact_distance_bits(const struct exact_residuals *exact, uint32_t cells, int blank)
{
    return bits_of_slot(exact, slots_find(exact->slots, cells, blank));
}

// The blank's fewest moves to `target` from each cell of its region.
static void find_walks(const struct grid *grid, uint32_t region, int target,
                       uint8_t walks[FIFTEEN_CELLS])
{
    for (uint32_t ring = cell_bit(target), length = 0; ring; length++) {
        for (uint32_t left = ring; left; left &= left - 1)
            walks[cells_first(left)] = length;
        region &= ~ring;
        ring = grid_touching(grid, ring) & region;
    }
}

/** Of the first residual and the second, the last that is found. */
static uint8_t last_found(const uint8_t *bytes, size_t finding)
{
    uint8_t first = bytes[0], last = bytes[finding];
    return last ? last : first;
}

static void read_after_slide(const struct exact_residuals *exact, const struct edge *edge,
                             const struct batch *batch, uint8_t *restrict after)
{
    const uint8_t *beyond = exact_residuals_at(exact, edge->cells, edge->slide.from, 0);
    const size_t residuals = exact->residuals, finding = exact->finding;
    if (edge->back)
        for (size_t i = 0; i < batch->count; i++)
            after[i] =
                last_found(beyond + offset_of(edge->there[batch->ranks[i]], residuals), finding);
    else
        for (size_t i = 0; i < batch->count; i++)
            after[i] = last_found(beyond + batch->offsets[i], finding);
    for (size_t i = 0; i < batch->count; i++)
        after[i] = (after[i] - 1) & NO_PLAN;
}

static int usable_edges(const struct exact_residuals *exact, const struct layer *layer)
{
    return exact->finding ? layer->edge_count : layer->nearer_count;
}

static void record_batch(const struct exact_residuals *exact, const struct layer *layer,
                         uint8_t walks[][FIFTEEN_CELLS], struct batch *batch)
{
    const struct slot slot = exact->slots->list[layer->slot];
    const size_t count = batch->count;
    const int edges = usable_edges(exact, layer);
    for (int edge = 0; edge < edges; edge++)
        read_after_slide(exact, &layer->edges[edge], batch, batch->after[edge]);
    for (uint32_t left = slot.region; left; left &= left - 1) {
        uint8_t least[BATCH];
        uint8_t *row = exact_residuals_at(exact, slot.cells, cells_first(left), 0) + exact->finding;
        memset(least, NO_PLAN, count);
        for (int edge = 0; edge < edges; edge++) {
            uint8_t walk = walks[edge][cells_first(left)];
            for (size_t i = 0; i < count; i++) {
                uint8_t total = walk + batch->after[edge][i];
                least[i] = total < least[i] ? total : least[i];
            }
        }
        for (size_t i = 0; i < count; i++)
            row[batch->offsets[i]] = least[i] + 1;
    }
    batch->count = 0;
}

static void record_goal(const struct exact_residuals *exact, struct slot slot)
{
    uint8_t walks[FIFTEEN_CELLS] = {0};
    find_walks(&exact->pattern.grid, slot.region, exact->pattern.blank, walks);
    for (uint32_t left = slot.region; left; left &= left - 1)
        exact_residuals_at(exact, slot.cells, cells_first(left), 0)[exact->finding] =
            walks[cells_first(left)] + 1;
}

static void record_layer(void *context, const struct layer *layer)
{
    const struct exact_residuals *exact = context;
    const struct slot slot = exact->slots->list[layer->slot];
    const size_t ranks = rank_count(exact->pattern.members);
    if (layer->distance == 0) {
        record_goal(exact, slot);
        return;
    }
    uint8_t walks[MAX_SLIDES][FIFTEEN_CELLS] = {{0}}, *bits = bits_of_slot(exact, layer->slot);
    for (int edge = 0; edge < usable_edges(exact, layer); edge++)
        find_walks(&exact->pattern.grid, slot.region, layer->edges[edge].slide.to, walks[edge]);
    struct batch batch;
    batch.count = 0;
    for (size_t word = 0; word * RANKS_PER_WORD < ranks; word++) {
        size_t count = batch.count;
        for (uint64_t left = layer->ranks[word]; left; left &= left - 1, count++) {
            uint32_t rank = word * RANKS_PER_WORD + __builtin_ctzll(left);
            batch.ranks[count] = rank;
            batch.offsets[count] = offset_of(rank, exact->residuals);
            if (layer->distance & 2)
                bits[rank / 8] |= 1 << rank % 8;
        }
        batch.count = count;
        if (count + RANKS_PER_WORD > BATCH)
            record_batch(exact, layer, walks, &batch);
    }
    record_batch(exact, layer, walks, &batch);
}

static uint64_t bit_bytes(int members, uint32_t slot_count)
{
    return (uint64_t)slot_count * rank_count(members) / 8;
}

uint64_t exact_residuals_bytes(const struct pattern *pattern)
{
    return bit_bytes(pattern->members, slots_count(&pattern->grid, pattern->members));
}

uint64_t exact_residuals_working_bytes(const struct pattern *pattern)
{
    return sweep_bytes(pattern, slots_count(&pattern->grid, pattern->members));
}

// NOLINTBEGIN(readability-non-const-parameter): the sweep writes the bands
bool exact_residuals_find(struct exact_residuals *exact, const struct pattern *pattern,
                          size_t residuals, uint8_t *bands, double share,
                          struct build_progress *progress, struct error *error)
{
    *exact =
        (struct exact_residuals){.pattern = *pattern,
                                 .slots = slots_create(&pattern->grid, pattern->members, error),
                                 .residuals = residuals,
                                 .bands = bands};
    bool ok = exact->slots &&
              pages_allocate(&exact->bits, bit_bytes(pattern->members, exact->slots->count), error);
    for (; ok && exact->finding < residuals; exact->finding++) {
        build_progress_stage(progress, share / (double)residuals);
        ok = sweep_pattern(pattern, exact->slots, record_layer, exact, progress, error);
    }
    return ok;
}
// NOLINTEND(readability-non-const-parameter)

void exact_residuals_free(struct exact_residuals *exact)
{
    slots_destroy(exact->slots);
    pages_free(&exact->bits);
}
