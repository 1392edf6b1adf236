// The 7-8 tables of the 15-puzzle for partial expansion: a byte for each rank, set of cells and
// place of the blank, which tells what each of the blank's moves does to the pattern.
//
// The high nibble is half the residual, less 3: at most 15, and 0 promises nothing. The low nibble
// has a flag for each move. If the tile that slides is a member, it says that the distance falls;
// otherwise, that the residual falls. Either changes by exactly one. No distance is stored.
//
// Why these bound a child, from a placement with distance d and a residual of at least r:
// - A member moves and the distance falls. The child has d - 1 and at least r, since any shortest
//   plan of the child, with that move in front, is a shortest plan of the parent.
// - A member moves and the distance rises. The child has d + 1, and a residual of at least 0.
// - Another tile moves. The child has d, and at least r - 1 if the flag is set, else r + 1.
//
// With `setting` 1, each byte is followed by one that says the same of the second residual, and the
// same three rules hold. Also, where the distance rises, the child's first residual is at least the
// parent's second: its shortest plans, with that move in front, have two moves more than d.
#pragma once

#include "tables/seven_eight.h"

enum { HALF_SHIFT = 4, HALF_OFFSET = 3, GREATEST_HALF = 15 + HALF_OFFSET };

/** The residual is at least twice this. */
static inline int flags_half_residual(uint8_t byte)
{
    return byte >> HALF_SHIFT ? (byte >> HALF_SHIFT) + HALF_OFFSET : 0;
}

/** Each rank has a row of SET_PLACES entries. Pattern 1's rows come first. */
enum { FIRST_ROW_OF_PATTERN_0 = 40320, FLAG_ROWS = FIRST_ROW_OF_PATTERN_0 + 5040 };

struct flag_table {
    const uint8_t *bytes;
    size_t residuals; // and so the bytes of an entry
    struct pattern patterns[FIFTEEN_PATTERNS];
    uint16_t set_number[CELL_SETS]; // of both patterns' sets
};

static inline size_t flags_residuals(const struct table_identity *identity)
{
    return identity->setting ? MOST_RESIDUALS : 1;
}

/** Borrows `data`. */
void flag_table_init(struct flag_table *table, const struct table_identity *identity,
                     const void *data);

/** The entries of all places of a rank and a set. */
static inline const uint8_t *flags_of_set(const struct flag_table *table, int pattern,
                                          uint32_t rank, uint32_t cells)
{
    size_t row = rank + (pattern ? 0 : FIRST_ROW_OF_PATTERN_0);
    return table->bytes + (row * SET_PLACES + table->set_number[cells] * PATTERN_PLACES[pattern]) *
                              table->residuals;
}

static inline const uint8_t *flags_at(const struct flag_table *table, int pattern,
                                      const struct placement *at)
{
    return flags_of_set(table, pattern, at->rank, at->cells) +
           cells_before(~at->cells, at->blank) * table->residuals;
}

/** Walks downhill and counts the steps. NO_DISTANCE if the table is wrong. */
int flags_distance(const struct flag_table *table, int pattern, struct placement at);

bool flags_audit(const struct table_identity *identity, const void *data,
                 struct build_progress *progress, struct error *error);

extern const struct table_form flags_form;
