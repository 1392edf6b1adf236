// The residual and bit 1 of the distance of every placement of a 7-8 pattern, as the sweep finds
// them. The tables with residuals and with flags are made from these.
#pragma once

#include "tables/seven_eight.h"
#include "tables/sweep.h"

/** Residuals take a byte each, and a second follows its first. They lie in bands of ranks, so that
 *  a table can replace them a band at a time. A band has a row of its ranks for each set and place,
 *  and takes BAND_BYTES for each residual. */
enum { BAND_RANKS = 5040 };
#define BAND_BYTES ((size_t)BAND_RANKS * SET_PLACES)

struct exact_residuals {
    struct pattern pattern;
    struct slots *slots;
    size_t residuals;  // of each placement
    size_t finding;    // which of them the present sweep finds
    uint8_t *bands;    // each byte is the residual plus one
    struct pages bits; // a row for each slot
};

static inline size_t band_count(int members)
{
    return rank_count(members) / BAND_RANKS;
}

/** `bands` is zeroed and borrowed. Takes `share` of `progress`. Call
 *  `exact_residuals_free` even after a failure. */
bool exact_residuals_find(struct exact_residuals *exact, const struct pattern *pattern,
                          size_t residuals, uint8_t *bands, double share,
                          struct build_progress *progress, struct error *error);
void exact_residuals_free(struct exact_residuals *exact);

/** The memory that they take apart from the bands, and what finding them takes beyond that. */
uint64_t exact_residuals_bytes(const struct pattern *pattern);
uint64_t exact_residuals_working_bytes(const struct pattern *pattern);

/** The bytes of `rank` and of the later ranks of its band. */
uint8_t *exact_residuals_at(const struct exact_residuals *exact, uint32_t cells, int blank,
                            uint32_t rank);
/** Bit 1 of the distance for all ranks, eight to a byte, lowest first. */
const uint8_t *exact_distance_bits(const struct exact_residuals *exact, uint32_t cells, int blank);

static inline uint32_t bit_of_rank(const uint8_t *bits, uint32_t rank)
{
    return bits[rank / 8] >> rank % 8 & 1;
}
