// Finds distances from one bit each, by walking downhill to the goal and counting the steps.
#pragma once

#include "tables/pattern.h"

struct bit_address {
    const uint32_t *word;
    uint32_t shift;
};

static inline uint32_t bit_read(struct bit_address address)
{
    return *address.word >> address.shift & 1;
}

/** One pattern's table, in any form. */
struct pattern_table {
    struct pattern pattern;
    const uint32_t *words;
    uint32_t row_words; // a row for each rank
    const void *index;  // what `locate` needs to find an entry within a row
    /** Where bit 1 of the distance is. Does not read it. */
    struct bit_address (*locate)(const struct pattern_table *table, uint32_t cells, uint32_t rank,
                                 int blank);
};

enum { NO_DISTANCE = -1 };

struct lookup {
    const struct pattern_table *table;
    struct placement placement;
    int distance;
};

/** Sets each distance; to NO_DISTANCE only if the board is unsolvable or the table is wrong. The
 *  walks are interleaved, so that their cache misses overlap. */
void walk_downhill(struct lookup *lookups, int count);
