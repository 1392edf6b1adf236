// Dijkstra's search of a pattern's placements, outwards from the goal, for one vector of costs.
#pragma once

#include "tables/build_progress.h"
#include "tables/pattern.h"
#include "tables/slots.h"

/** A pattern's surplus is what the cheapest way home for its members costs beyond their weighted
 *  Manhattan distance. Few values occur, so each placement holds a code, its value's place in a
 *  sorted list. That is exact however far apart the costs are. */
struct surpluses {
    int64_t *values;
    uint32_t most_values; // placements beyond the last value get it too, which is a lower bound
    void *codes;          // [rank * slot count + slot]
    bool has_wide_codes;  // 32 bits each, not 16
};

static inline uint32_t surpluses_code(const struct surpluses *surpluses, size_t entry)
{
    return surpluses->has_wide_codes ? ((const uint32_t *)surpluses->codes)[entry]
                                     : ((const uint16_t *)surpluses->codes)[entry];
}

/** Fills `surpluses`. `costs` has each member's. Takes `progress` through its present stage. */
bool cost_sweep(const struct pattern *pattern, const int64_t *costs, const struct slots *slots,
                const struct surpluses *surpluses, struct build_progress *progress,
                struct error *error);

/** The memory that it takes, besides the table. */
uint64_t cost_sweep_bytes(int members, uint32_t slot_count);
