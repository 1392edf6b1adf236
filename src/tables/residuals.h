// The 7-8 tables of the 15-puzzle with residual costs (Yang, Culberson, Holte, Zahavi and Felner,
// 2008). A placement's residual is the fewest moves of other tiles in any plan that brings it home
// in as few moves of its own as can be.
//
// Each order and set of cells has an entry of 32 bits, with a code for each cell that the blank may
// be in, in reading order from the lowest bits. A code's lowest bit is bit 1 of the distance; the
// others are the residual's level.
#pragma once

#include "tables/table.h"
#include "tables/walk.h"

enum { RESIDUAL_LEVELS = 8 };

static const uint32_t RESIDUAL_CODE_BITS[2] = {3, 4};
/** [pattern][level]: half the residual is at least this. Pattern 0 has only four levels. */
static const uint32_t HALF_RESIDUAL[2][RESIDUAL_LEVELS] = {{0, 10, 12, 14},
                                                           {0, 7, 8, 9, 10, 11, 12, 13}};

static inline uint32_t residual_code(uint32_t entry, int pattern, uint32_t cells, int blank)
{
    uint32_t bits = RESIDUAL_CODE_BITS[pattern];
    return entry >> cells_before(~cells, blank) * bits & ((1U << bits) - 1);
}

/** The lower bound from one view. A solution spends each pattern's distance plus an even number of
 *  moves on that pattern. If it spends no more than the distance on one, it spends that one's
 *  residual or more on the other. So 2 may be added if either residual exceeds the other distance,
 *  and 4 only if both do by more than 2. A residual has the parity of the other distance. */
static inline uint32_t residual_estimate(const uint32_t distance[2], const uint32_t code[2])
{
    int over[2];
    for (int pattern = 0; pattern < 2; pattern++)
        over[pattern] =
            (int)HALF_RESIDUAL[pattern][code[pattern] / 2] - (int)distance[!pattern] / 2;
    return distance[0] + distance[1] + (over[0] > 0 || over[1] > 0 ? 2 : 0) +
           (over[0] > 1 && over[1] > 1 ? 2 : 0);
}

/** [pattern]: the sets of cells that it may fill, which is the words in each of its rows. */
static const uint32_t RESIDUAL_SETS[2] = {11440, 12870};
enum { CELL_SETS = 1 << 16 };

/** Sets column[cells] to the set's place in a row, for the sets of both patterns. */
bool residuals_number_sets(uint16_t column[CELL_SETS], struct error *error);
/** The table borrows `data` and `column`. */
struct pattern_table residuals_table(const struct table_identity *identity, int pattern,
                                     const void *data, const uint16_t column[CELL_SETS]);

bool residuals_audit(const struct table_identity *identity, const void *data, struct labour *labour,
                     struct error *error);

extern const struct table_form residuals_form;
