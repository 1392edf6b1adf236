// The 7-8 tables of the 15-puzzle with residual costs (Yang, Culberson, Holte, Zahavi and Felner,
// 2008). A placement's residual is the fewest moves of other tiles in any plan that brings it home
// in as few moves of its own as can be.
//
// Each order and set of cells has an entry of 32 bits, with a code for each cell that the blank may
// be in, in reading order from the lowest bits. A code's lowest bit is bit 1 of the distance. The
// other two add to the base in the entry's top bits, and half the residual is at least that sum. A
// step of the blank changes the residual by one, so nearly all sums are exact.
//
// With `setting` 1, a second such word follows each entry. It has the second residual: the same for
// plans that may make two more moves of the pattern's own tiles.
#pragma once

#include "tables/table.h"
#include "tables/walk.h"

enum { CODE_BITS = 3, CODE_MASK = 7, GREATEST_RISE = 3, BASE_SHIFT = 27, GREATEST_BASE = 31 };

enum { MOST_ENTRY_WORDS = 2 };

static inline uint32_t residual_entry_words(const struct table_identity *identity)
{
    return identity->setting ? MOST_ENTRY_WORDS : 1;
}

static inline uint32_t residual_half(uint32_t entry, uint32_t cells, int blank)
{
    return (entry >> BASE_SHIFT) +
           (entry >> cells_before(~cells, blank) * CODE_BITS & CODE_MASK) / 2;
}

/** [pattern]: the sets of cells that it may fill, which is the entries in each of its rows. */
static const uint32_t RESIDUAL_SETS[2] = {11440, 12870};
enum { CELL_SETS = 1 << 16 };

/** Sets column[cells] to the first word of the set's entry in a row, for both patterns' sets. */
bool residuals_number_sets(const struct table_identity *identity, uint16_t column[CELL_SETS],
                           struct error *error);
/** The table borrows `data` and `column`. */
struct pattern_table residuals_table(const struct table_identity *identity, int pattern,
                                     const void *data, const uint16_t column[CELL_SETS]);

bool residuals_audit(const struct table_identity *identity, const void *data,
                     struct build_progress *progress, struct error *error);

extern const struct table_form residuals_form;
