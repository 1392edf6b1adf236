// The pattern database of one pattern under one vector of tile costs: the least that its members'
// moves cost, while the other tiles move for free. Those of disjoint patterns add up.
#pragma once

#include "tables/cache.h"
#include "tables/cost_sweep.h"

struct cost_table {
    struct pattern pattern;
    struct slots *slots;
    struct surpluses surpluses;
    struct table_file file;
};

/** Of the pattern with these home cells in a canonical puzzle. `home_costs` has the cost of the
 *  tile whose home is each cell. */
struct table_identity cost_table_identity(struct shape shape, int blank, uint32_t home,
                                          const int64_t *home_costs);

/** How many placements a pattern of so many members has, and the most that its table takes. */
struct cost_table_size {
    uint64_t entries, bytes;
};
struct cost_table_size cost_table_size(struct shape shape, int members);

/** Small tables are built in memory, and others kept in the store. Close it even if this fails. */
bool cost_table_open(struct cost_table *table, const struct table_identity *identity,
                     const struct table_store *store, struct error *error);
/** Takes one that is all zeros. */
void cost_table_close(struct cost_table *table);

/** The surplus of a placement is `surpluses.values[code]`. */
static inline uint32_t cost_table_code(const struct cost_table *table, uint32_t cells,
                                       uint32_t rank, int blank)
{
    return surpluses_code(&table->surpluses, (size_t)rank * table->slots->count +
                                                 slots_find(table->slots, cells, blank));
}

extern const struct table_form cost_form;
