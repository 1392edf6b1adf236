// Finds exact residuals during the sweep, then packs the entries.
#include <stdlib.h>
#include <string.h>

#include "tables/residuals.h"
#include "tables/sweep.h"

enum { CELLS = 16, MOST_PLACES = 9, NO_PLAN = 127 };

struct build {
    struct pattern pattern;
    int number; // of the pattern
    struct slots *slots;
    const uint16_t *column;
    size_t ranks, places, entry_words;
    // [set][rank][the blank's place among the other cells]: the residual * 2 + bit 1 of the
    // distance
    uint8_t *exact;
    const uint8_t *first; // while `exact` gets the second residuals, the first ones; else NULL
};

// A byte for each place that the blank may be in.
typedef uint8_t by_place __attribute__((vector_size(CELLS)));

static size_t start_of_set(const struct build *build, uint32_t cells)
{
    return build->column[cells] / build->entry_words * build->ranks * build->places;
}

// The blank's fewest moves to `target`; NO_PLAN from the places of other regions.
static by_place walks_to(const struct grid *grid, struct slot slot, int target)
{
    by_place moves = (by_place){0} + NO_PLAN;
    uint32_t unreached = slot.region;
    for (uint32_t ring = cell_bit(target), length = 0; ring; length++) {
        for (uint32_t left = ring; left; left &= left - 1)
            moves[cells_before(~slot.cells, cells_first(left))] = length;
        unreached &= ~ring;
        ring = grid_touching(grid, ring) & unreached;
    }
    return moves;
}

static by_place smaller(by_place a, by_place b)
{
    for (int place = 0; place < CELLS; place++)
        a[place] = b[place] < a[place] ? b[place] : a[place];
    return a;
}

// Writes the places of the slot's region. Those of other regions hold NO_PLAN in `residuals`.
static void write_places(const struct build *build, uint8_t *exact, by_place residuals,
                         by_place in_region, int distance)
{
    by_place values = (residuals + residuals + (uint8_t)(distance >> 1 & 1)) & in_region;
    for (size_t place = 0; place < build->places; place++)
        if (in_region[place])
            exact[place] = values[place];
}

// A residual is the least, over the slides that lead downhill, of the blank's walk to the slide
// plus the residual after it. A second residual's plan may also slide uphill, and go on by the
// first.
static void record_residuals(void *context, const struct layer *layer)
{
    const struct build *build = context;
    const struct grid *grid = &build->pattern.grid;
    const struct slot slot = build->slots->list[layer->slot];
    const size_t places = build->places;
    const int edge_count = build->first ? layer->edge_count : layer->nearer_count;
    uint8_t *exact = build->exact + start_of_set(build, slot.cells);

    by_place walks[MAX_SLIDES];
    size_t beyond[MAX_SLIDES];
    for (int i = 0; i < edge_count; i++) {
        const struct edge *edge = &layer->edges[i];
        walks[i] = walks_to(grid, slot, edge->slide.to);
        beyond[i] = start_of_set(build, edge->cells) + cells_before(~edge->cells, edge->slide.from);
    }
    if (edge_count == 0)
        walks[0] = walks_to(grid, slot, build->pattern.blank);
    by_place in_region = (by_place)(walks[0] != NO_PLAN);
    if (edge_count == 0) {
        write_places(build, exact, walks[0], in_region, 0);
        return;
    }
    for (size_t word = 0; word < words_per_slot(build->pattern.members); word++)
        for (uint64_t bits = layer->ranks[word]; bits; bits &= bits - 1) {
            size_t rank = word * RANKS_PER_WORD + __builtin_ctzll(bits);
            by_place best = (by_place){0} + NO_PLAN;
            for (int i = 0; i < edge_count; i++) {
                const struct edge *edge = &layer->edges[i];
                uint32_t there = edge->there[rank];
                uint32_t downhill =
                    edge->nearer &&
                    edge->nearer[there / RANKS_PER_WORD] >> there % RANKS_PER_WORD & 1;
                const uint8_t *known = downhill || !build->first ? build->exact : build->first;
                uint32_t barred = build->first ? 0 : downhill - 1;
                uint8_t after = (known[beyond[i] + there * places] / 2 | barred) & NO_PLAN;
                best = smaller(best, walks[i] + after);
            }
            write_places(build, exact + rank * places, best, in_region, layer->distance);
        }
}

static uint64_t exact_bytes(int pattern)
{
    int members = 7 + pattern;
    return (uint64_t)RESIDUAL_SETS[pattern] * rank_count(members) * (CELLS - members) + CELLS;
}

static uint32_t pack_entry(const uint8_t *exact, size_t places)
{
    uint32_t base = GREATEST_BASE;
    for (size_t place = 0; place < places; place++)
        base = exact[place] / 4U < base ? exact[place] / 4U : base;
    uint32_t entry = base << BASE_SHIFT;
    for (size_t place = 0; place < places; place++) {
        uint32_t rise = exact[place] / 4U - base;
        entry |= (2 * (rise < GREATEST_RISE ? rise : GREATEST_RISE) + exact[place] % 2U)
                 << place * CODE_BITS;
    }
    return entry;
}

// The sweep has a row for each set, and the table one for each rank: turn it a tile at a time.
static void pack_entries(const struct build *build, uint32_t *entries,
                         struct build_progress *progress)
{
    enum { TILE_RANKS = 240 };
    const size_t sets = RESIDUAL_SETS[build->number], places = build->places;
#pragma omp parallel for schedule(dynamic) num_threads(progress->threads)
    for (size_t first = 0; first < build->ranks; first += TILE_RANKS) {
        if (!build_progress_update(progress, (double)first / (double)build->ranks))
            continue;
        for (size_t set = 0; set < sets; set++)
            for (size_t rank = first; rank < first + TILE_RANKS; rank++)
                entries[(rank * sets + set) * build->entry_words] =
                    pack_entry(build->exact + (set * build->ranks + rank) * places, places);
    }
}

static bool build_pattern(const struct pattern_table *table, int number,
                          struct build_progress *progress, struct error *error)
{
    const struct pattern *pattern = &table->pattern;
    struct build build = {.pattern = *pattern,
                          .number = number,
                          .slots = slots_create(&pattern->grid, pattern->members, error),
                          .column = table->index,
                          .entry_words = table->row_words / RESIDUAL_SETS[number],
                          .ranks = rank_count(pattern->members),
                          .places = (size_t)(CELLS - pattern->members)};
    struct pages exact[MOST_ENTRY_WORDS] = {{0}};
    double share = (number == 0 ? 0.1 : 0.9) / (double)build.entry_words;
    bool ok = build.slots;
    for (size_t word = 0; ok && word < build.entry_words; word++) {
        ok = pages_allocate(&exact[word], exact_bytes(number), error);
        build.first = build.exact;
        build.exact = exact[word].data;
        build_progress_stage(progress, 0.85 * share);
        ok = ok && sweep_pattern(pattern, build.slots, record_residuals, &build, progress, error);
        build_progress_stage(progress, 0.15 * share);
        if (ok)
            pack_entries(&build, (uint32_t *)table->words + word, progress);
    }
    for (int word = 0; word < MOST_ENTRY_WORDS; word++)
        pages_free(&exact[word]);
    slots_destroy(build.slots);
    return ok && build_progress_check(progress, error);
}

static uint64_t bytes(const struct table_identity *identity)
{
    return sizeof(uint32_t) * residual_entry_words(identity) *
           ((uint64_t)rank_count(7) * RESIDUAL_SETS[0] +
            (uint64_t)rank_count(8) * RESIDUAL_SETS[1]);
}

static uint64_t bytes_to_build(const struct table_identity *identity)
{
    return bytes(identity) + residual_entry_words(identity) * exact_bytes(1);
}

static bool build(const struct table_identity *identity, struct pages *table,
                  struct build_progress *progress, struct error *error)
{
    uint16_t *column = calloc(CELL_SETS, sizeof *column);
    bool ok = (column || error_no_memory(error)) &&
              residuals_number_sets(identity, column, error) &&
              pages_allocate(table, bytes(identity), error);
    for (int pattern = 1; ok && pattern >= 0; pattern--) {
        struct pattern_table view = residuals_table(identity, pattern, table->data, column);
        ok = build_pattern(&view, pattern, progress, error);
    }
    free(column);
    return ok;
}

const struct table_form residuals_form = {"residuals",    2,     bytes,
                                          bytes_to_build, build, residuals_audit};
