// The 7-8 partition of the 15-puzzle. Pattern 0 is tiles 1-7 and pattern 1 is tiles 8-15 of the
// canonical goal, whose homes are the upper and the lower two rows. Tile t is member t of the first
// or member t - 7 of the second.
//
// The cells that a pattern leaves are its free cells, and the blank's place is its number among
// them in reading order. A placement's residual is the fewest moves of other tiles in any plan that
// brings it home in as few moves of its own as can be (Yang, Culberson, Holte, Zahavi and Felner,
// 2008). Its second residual is the same for plans that may make two more moves of its own.
#pragma once

#include "tables/table.h"

enum { FIFTEEN_CELLS = 16, FIFTEEN_PATTERNS = 2, CELL_SETS = 1 << FIFTEEN_CELLS };
enum { MOST_RESIDUALS = 2 };

/** No board needs more than 80 moves with the goal's blank in a corner, and any other goal is
 * within two moves of such a one. The rest is room that a path's last word has anyway. */
enum { FIFTEEN_LONGEST = 96 };

/** [pattern]: the sets of cells that it may fill, and the blank's places in each. */
static const uint32_t PATTERN_SETS[FIFTEEN_PATTERNS] = {11440, 12870};
static const uint32_t PATTERN_PLACES[FIFTEEN_PATTERNS] = {9, 8};
enum { MOST_PLACES = 9, SET_PLACES = 102960 }; // sets times places, the same for both

/** The partition's tables in that form. False if the shape is not 4x4 or they exceed `memory`. */
bool fifteen_identity(const struct table_form *form, struct shape shape, int blank, uint64_t memory,
                      struct table_identity *identity);
