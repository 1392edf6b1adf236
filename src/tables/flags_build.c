// Derives the flags from the exact residuals. Those of the larger pattern are found in the table's
// own memory, one band further on than their flags go, so that each band overwrites a finished one.
#include <stdlib.h>
#include <string.h>

#include "tables/exact_residuals.h"
#include "tables/flags.h"

// The exact residuals have a row for each set and place, and the table one for each rank, so they
// are transposed in blocks.
enum { BLOCK_SETS = 10, BLOCK_RANKS = 720, BLOCK_ROW = BLOCK_RANKS * MOST_RESIDUALS };

struct derivation {
    struct flag_table table;
    int pattern;
    struct exact_residuals exact;
    uint32_t *rerankings;
    uint16_t cells_of[SET_PLACES / 8];    // by the set's number
    uint64_t spread[256][MOST_RESIDUALS]; // each bit of the index, in each byte of an entry
};

// Bit 1 of the distance flips on the way down from an even distance, and up from an odd one.
static void flag_members_move(const struct derivation *derivation, uint32_t cells, int blank,
                              int move, uint32_t first_rank, uint8_t *restrict flags)
{
    const struct exact_residuals *exact = &derivation->exact;
    int from = shape_neighbour(exact->pattern.grid.shape, blank, move);
    uint32_t after = cells ^ cell_bit(from) ^ cell_bit(blank);
    int was = cells_before(cells, from), becomes = cells_before(after, blank);
    const uint32_t *there = reranking(&exact->pattern, derivation->rerankings, was, becomes);
    const uint8_t *parents = exact_distance_bits(exact, cells, blank);
    const uint8_t *children = exact_distance_bits(exact, after, from);
    uint32_t odd = pattern_is_odd(&exact->pattern, cells) ? UINT8_MAX : 0;
    for (uint32_t rank = first_rank; rank < first_rank + BLOCK_RANKS; rank += 8) {
        uint32_t bits = was == becomes ? children[rank / 8] : 0;
        if (was != becomes)
            for (uint32_t i = 0; i < 8; i++)
                bits |= bit_of_rank(children, there[rank + i]) << i;
        for (size_t i = 0; i < exact->residuals; i++, flags += sizeof(uint64_t)) {
            uint64_t eight;
            memcpy(&eight, flags, sizeof eight);
            eight |= derivation->spread[bits ^ parents[rank / 8] ^ odd][i] << move;
            memcpy(flags, &eight, sizeof eight);
        }
    }
}

static void derive_place(const struct derivation *derivation, uint32_t cells, int blank,
                         uint32_t first_rank, uint8_t *restrict flags)
{
    const struct exact_residuals *exact = &derivation->exact;
    const uint8_t *here = exact_residuals_at(exact, cells, blank, first_rank);
    const size_t bytes = BLOCK_RANKS * exact->residuals;
    for (size_t i = 0; i < bytes; i++) {
        uint8_t half = (uint8_t)(here[i] - 1) / 2;
        half = half < HALF_OFFSET ? HALF_OFFSET : half;
        half = half > GREATEST_HALF ? GREATEST_HALF : half;
        flags[i] = (half - HALF_OFFSET) << HALF_SHIFT;
    }
    for (int move = 0; move < MOVE_COUNT; move++) {
        int from = shape_neighbour(exact->pattern.grid.shape, blank, move);
        if (from == NO_CELL)
            continue;
        if (cells_hold(cells, from)) {
            flag_members_move(derivation, cells, blank, move, first_rank, flags);
            continue;
        }
        const uint8_t *there = exact_residuals_at(exact, cells, from, first_rank);
        const uint8_t flag = 1 << move;
        for (size_t i = 0; i < bytes; i++)
            flags[i] |= there[i] < here[i] ? flag : 0;
    }
}

static inline void transpose(uint8_t block[][BLOCK_ROW], size_t rows, size_t residuals,
                             uint8_t *out)
{
    for (size_t rank = 0; rank < BLOCK_RANKS; rank++, out += SET_PLACES * residuals)
        for (size_t row = 0; row < rows; row++)
            memcpy(out + row * residuals, block[row] + rank * residuals, residuals);
}

static void derive_block(const struct derivation *derivation, uint32_t first_set,
                         uint32_t first_rank)
{
    uint8_t block[BLOCK_SETS * MOST_PLACES][BLOCK_ROW];
    size_t rows = 0;
    for (uint32_t set = first_set; set < first_set + BLOCK_SETS; set++) {
        uint32_t cells = derivation->cells_of[set];
        for (uint32_t left = (uint16_t)~cells; left; left &= left - 1)
            derive_place(derivation, cells, cells_first(left), first_rank, block[rows++]);
    }
    uint8_t *out = (uint8_t *)flags_of_set(&derivation->table, derivation->pattern, first_rank,
                                           derivation->cells_of[first_set]);
    if (derivation->exact.residuals == 1) // a constant size makes each copy one move
        transpose(block, rows, 1, out);
    else
        transpose(block, rows, MOST_RESIDUALS, out);
}

static void derive_flags(struct derivation *derivation, struct build_progress *progress)
{
    const struct exact_residuals *exact = &derivation->exact;
    const uint32_t ranks = rank_count(exact->pattern.members);
    tabulate_rerankings(&exact->pattern, derivation->rerankings);
    for (uint32_t slot = 0; slot < exact->slots->count; slot++) {
        uint32_t cells = exact->slots->list[slot].cells;
        derivation->cells_of[derivation->table.set_number[cells]] = cells;
    }
    for (uint32_t band = 0; band < ranks; band += BAND_RANKS) {
#pragma omp parallel for schedule(dynamic, 4) num_threads(progress->threads)
        for (uint32_t set = 0; set < PATTERN_SETS[derivation->pattern]; set += BLOCK_SETS)
            if (build_progress_update(progress, (double)band / ranks))
                for (uint32_t rank = band; rank < band + BAND_RANKS; rank += BLOCK_RANKS)
                    derive_block(derivation, set, rank);
    }
}

static bool build_pattern(struct derivation *derivation, int pattern, uint8_t *bands,
                          struct build_progress *progress, struct error *error)
{
    double share = pattern == 0 ? 0.1 : 0.9;
    derivation->pattern = pattern;
    bool found =
        exact_residuals_find(&derivation->exact, &derivation->table.patterns[pattern],
                             derivation->table.residuals, bands, 0.75 * share, progress, error);
    build_progress_stage(progress, 0.25 * share);
    if (found)
        derive_flags(derivation, progress);
    exact_residuals_free(&derivation->exact);
    return found && build_progress_check(progress, error);
}

static uint64_t bytes(const struct table_identity *identity)
{
    return (uint64_t)FLAG_ROWS * SET_PLACES * flags_residuals(identity);
}

static uint64_t bytes_to_build(const struct table_identity *identity)
{
    struct pattern smaller = table_pattern(identity, 0), larger = table_pattern(identity, 1);
    uint64_t first = exact_residuals_bytes(&larger) + exact_residuals_working_bytes(&larger);
    uint64_t then = BAND_BYTES * flags_residuals(identity) + exact_residuals_bytes(&smaller) +
                    exact_residuals_working_bytes(&smaller);
    return bytes(identity) + (first > then ? first : then);
}

static bool build(const struct table_identity *identity, struct pages *table,
                  struct build_progress *progress, struct error *error)
{
    struct pattern larger = table_pattern(identity, 1);
    struct derivation *derivation = calloc(1, sizeof *derivation);
    uint32_t *rerankings = calloc(reranking_count(&larger), sizeof *rerankings);
    const size_t residuals = flags_residuals(identity), band_bytes = BAND_BYTES * residuals;
    struct pages band = {0};
    bool ok = ((derivation && rerankings) || error_no_memory(error)) &&
              pages_allocate(table, bytes(identity), error);
    if (ok) {
        flag_table_init(&derivation->table, identity, table->data);
        derivation->rerankings = rerankings;
        for (int bits = 0; bits < 256; bits++)
            for (size_t i = 0; i < 8 * residuals; i++)
                ((uint8_t *)derivation->spread[bits])[i] = bits >> i / residuals & 1;
    }
    ok = ok && build_pattern(derivation, 1, (uint8_t *)table->data + band_bytes, progress, error) &&
         pages_allocate(&band, band_bytes, error) &&
         build_pattern(derivation, 0, band.data, progress, error);
    pages_free(&band);
    free(rerankings);
    free(derivation);
    return ok;
}

const struct table_form flags_form = {"flags", 1, bytes, bytes_to_build, build, flags_audit};
