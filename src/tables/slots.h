// A slot is a set of cells that a pattern's members may fill, with one region of the other cells.
// Slots are numbered in the order of their members per row. A sideways move changes neither that
// nor the rank, so in a table with a row for each rank it stays near in memory.
#pragma once

#include "base/error.h"
#include "tables/grid.h"

enum { LOW_CELLS = 13, HIGH_CELLS = MAX_TABLE_CELLS - LOW_CELLS };

struct slot {
    uint32_t cells, region;
};

struct slots {
    uint32_t count, set_count;
    struct slot *list; // the slots of one set follow one another
    uint32_t *first;   // [set number]
    // What the low and the high cells of a set add to its number.
    uint32_t low[1 << LOW_CELLS], high[1 << HIGH_CELLS];
};

struct slots *slots_create(const struct grid *grid, int members, struct error *error);
/** Accepts NULL. */
void slots_destroy(struct slots *slots);
/** The `count` that slots_create would give. */
uint32_t slots_count(const struct grid *grid, int members);

/** Counts the sets of this size in the order of their masks. */
static inline uint32_t slots_set_number(const struct slots *slots, uint32_t cells)
{
    return slots->low[cells % (1 << LOW_CELLS)] + slots->high[cells >> LOW_CELLS];
}

/** `blank` must not be one of `cells`. */
static inline uint32_t slots_find(const struct slots *slots, uint32_t cells, int blank)
{
    uint32_t slot = slots->first[slots_set_number(slots, cells)];
    while (!cells_hold(slots->list[slot].region, blank))
        slot++;
    return slot;
}
