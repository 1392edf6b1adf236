// A packed segment: its entry, and then the rows of each array that describes its boards, in the
// order of `enum array`. It holds all that the finished file will, so its answers can go.
#pragma once

#include "results/chunk_packer.h"
#include "store/index_entry.h"

static inline bool array_is_in_segments(enum array array)
{
    return array < ARRAY_RANK_ATTEMPT;
}

/** Whether `rest` ends where this array should begin. Before --epsilon had beams, its segments had
 *  no widths, which are then all 0. No array follows them, since such a run has no /path. */
static inline bool segment_lacks(enum array array, struct cursor rest)
{
    return array == ARRAY_ITERATION_WIDTH && !rest.size && !rest.failed;
}

/** The row of an array at which a board starts, given the boards and the ragged rows before it. */
uint64_t array_row_at(enum array array, uint64_t boards, struct ragged_rows rows);

/** Appends the rows, which `rows_restart` has begun at the entry's segment and start. */
void segment_pack(struct chunk_packer *packer, const struct array_rows *rows,
                  const struct index_entry *entry, struct poller *poller, struct bytes *packed);
/** The reverse. False if it is malformed, or memory ran out. */
bool segment_unpack(struct chunk_packer *packer, struct cursor packed, struct array_rows *rows,
                    struct index_entry *entry);
