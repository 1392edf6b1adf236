// The 7-8 tables of the 15-puzzle with residuals, packed into 2.3 GB.
//
// Each order and set of cells has an entry of 32 bits, with a code for each cell that the blank may
// be in, in reading order from the lowest bits. A code's lowest bit is bit 1 of the distance. The
// other two add to the base in the entry's top bits, and half the residual is at least that sum. A
// step of the blank changes the residual by one, so nearly all sums are exact.
#pragma once

#include "tables/seven_eight.h"
#include "tables/walk.h"

enum { CODE_BITS = 3, CODE_MASK = 7, GREATEST_RISE = 3, BASE_SHIFT = 27, GREATEST_BASE = 31 };

static inline uint32_t residual_half(uint32_t entry, uint32_t cells, int blank)
{
    return (entry >> BASE_SHIFT) +
           (entry >> cells_before(~cells, blank) * CODE_BITS & CODE_MASK) / 2;
}

/** Sets column[cells] to the place of the set's entry in a row, for both patterns' sets. */
bool residuals_number_sets(uint16_t column[CELL_SETS], struct error *error);
/** The table borrows `data` and `column`. */
struct pattern_table residuals_table(const struct table_identity *identity, int pattern,
                                     const void *data, const uint16_t column[CELL_SETS]);

bool residuals_audit(const struct table_identity *identity, const void *data,
                     struct build_progress *progress, struct error *error);

extern const struct table_form residuals_form;
