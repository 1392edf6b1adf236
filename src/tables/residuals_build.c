// Packs the exact residuals into entries.
#include <stdlib.h>
#include <string.h>

#include "tables/exact_residuals.h"
#include "tables/residuals.h"

// The exact residuals have a row for each set, and the table one for each rank, so they are
// transposed in blocks.
enum { BLOCK_SETS = 10, BLOCK_RANKS = 720 };

static void pack_set(const struct exact_residuals *exact, uint32_t cells, uint32_t first_rank,
                     uint32_t *restrict entries)
{
    const uint32_t free_cells = exact->pattern.grid.all & ~cells;
    uint8_t base[BLOCK_RANKS];
    memset(base, GREATEST_BASE, sizeof base);
    for (uint32_t left = free_cells; left; left &= left - 1) {
        const uint8_t *row = exact_residuals_at(exact, cells, cells_first(left), first_rank);
        for (size_t i = 0; i < BLOCK_RANKS; i++) {
            uint8_t half = (uint8_t)(row[i] - 1) / 2;
            base[i] = half < base[i] ? half : base[i];
        }
    }
    for (size_t i = 0; i < BLOCK_RANKS; i++)
        entries[i] = (uint32_t)base[i] << BASE_SHIFT;
    for (uint32_t left = free_cells, shift = 0; left; left &= left - 1, shift += CODE_BITS) {
        const uint8_t *row = exact_residuals_at(exact, cells, cells_first(left), first_rank);
        const uint8_t *bits = exact_distance_bits(exact, cells, cells_first(left)) + first_rank / 8;
        for (size_t i = 0; i < BLOCK_RANKS; i++) {
            uint8_t rise = (uint8_t)(row[i] - 1) / 2 - base[i];
            entries[i] |= (uint32_t)(rise < GREATEST_RISE ? rise : GREATEST_RISE) << 1 << shift;
        }
        for (uint32_t i = 0; i < BLOCK_RANKS; i++)
            entries[i] |= bit_of_rank(bits, i) << shift;
    }
}

static void pack_entries(const struct exact_residuals *exact, const struct pattern_table *table,
                         struct build_progress *progress)
{
    const uint16_t *column = table->index;
    const size_t sets = table->row_words;
    uint32_t *entries = (uint32_t *)table->words;
    uint16_t cells_of[SET_PLACES / 8] = {0};
    for (uint32_t slot = 0; slot < exact->slots->count; slot++)
        cells_of[column[exact->slots->list[slot].cells]] = exact->slots->list[slot].cells;
#pragma omp parallel for schedule(dynamic, 4) num_threads(progress->threads)
    for (size_t first_set = 0; first_set < sets; first_set += BLOCK_SETS)
        for (uint32_t first_rank = 0;
             first_rank < rank_count(exact->pattern.members) &&
             build_progress_update(progress, (double)first_set / (double)sets);
             first_rank += BLOCK_RANKS) {
            uint32_t block[BLOCK_SETS][BLOCK_RANKS];
            for (size_t set = 0; set < BLOCK_SETS; set++)
                pack_set(exact, cells_of[first_set + set], first_rank, block[set]);
            for (size_t rank = 0; rank < BLOCK_RANKS; rank++)
                for (size_t set = 0; set < BLOCK_SETS; set++)
                    entries[(first_rank + rank) * sets + first_set + set] = block[set][rank];
        }
}

static bool build_pattern(const struct pattern_table *table, double share,
                          struct build_progress *progress, struct error *error)
{
    struct pages bands;
    if (!pages_allocate(&bands, band_count(table->pattern.members) * BAND_BYTES, error))
        return false;
    struct exact_residuals exact;
    bool found =
        exact_residuals_find(&exact, &table->pattern, 1, bands.data, 0.8 * share, progress, error);
    build_progress_stage(progress, 0.2 * share);
    if (found)
        pack_entries(&exact, table, progress);
    exact_residuals_free(&exact);
    pages_free(&bands);
    return found && build_progress_check(progress, error);
}

static uint64_t bytes(const struct table_identity *identity)
{
    (void)identity;
    return sizeof(uint32_t) *
           ((uint64_t)rank_count(7) * PATTERN_SETS[0] + (uint64_t)rank_count(8) * PATTERN_SETS[1]);
}

static uint64_t bytes_to_build(const struct table_identity *identity)
{
    struct pattern larger = table_pattern(identity, 1);
    return bytes(identity) + band_count(larger.members) * BAND_BYTES +
           exact_residuals_bytes(&larger);
}

static bool build(const struct table_identity *identity, struct pages *table,
                  struct build_progress *progress, struct error *error)
{
    uint16_t *column = calloc(CELL_SETS, sizeof *column);
    bool ok = (column || error_no_memory(error)) && residuals_number_sets(column, error) &&
              pages_allocate(table, bytes(identity), error);
    for (int pattern = 1; ok && pattern >= 0; pattern--) {
        struct pattern_table view = residuals_table(identity, pattern, table->data, column);
        ok = build_pattern(&view, pattern == 0 ? 0.1 : 0.9, progress, error);
    }
    free(column);
    return ok;
}

const struct table_form residuals_form = {"residuals",    2,     bytes,
                                          bytes_to_build, build, residuals_audit};
