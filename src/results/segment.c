#include "results/segment.h"

uint64_t array_row_at(enum array array, uint64_t boards, struct ragged_rows rows)
{
    if (array >= ARRAY_PATH_BOARDS)
        return rows.path;
    return array >= ARRAY_ITERATION_BOUND || array == ARRAY_SCALED_BOUND ? rows.iterations : boards;
}

// Of /iterations/offsets, a segment has the start of each board; the last end is left to the next.
void segment_pack(struct chunk_packer *packer, const struct array_rows *rows,
                  const struct index_entry *entry, struct poller *poller, struct bytes *packed)
{
    entry_encode(entry, packed);
    for (enum array array = 0; array_is_in_segments(array); array++) {
        const struct pending_rows *pending = &rows->arrays[array];
        packed->failed |= pending->bytes.failed;
        if (pending->layout.path && !packed->failed)
            pack_rows(
                packer, pending, array_row_at(array, entry->summary.boards, entry->summary.rows),
                array_row_at(array, entry->segment * SEGMENT_BOARDS, entry->start), poller, packed);
    }
}

bool segment_unpack(struct chunk_packer *packer, struct cursor packed, struct array_rows *rows,
                    struct index_entry *entry)
{
    if (!entry_of_packed(&packed, entry))
        return false;
    for (enum array array = 0; array_is_in_segments(array); array++) {
        struct pending_rows *pending = &rows->arrays[array];
        if (pending->layout.path &&
            !((segment_lacks(array, packed)
                   ? pending_rows_set_zeros(pending, entry->summary.rows.iterations)
                   : unpack_rows(packer, &packed, pending)) &&
              (array == ARRAY_MOVES || pending->columns == pending->layout.chunk_columns) &&
              pending->bytes.size / pending->row_size ==
                  array_row_at(array, entry->summary.boards, entry->summary.rows)))
            return false;
    }
    struct bytes *offsets = &rows->arrays[ARRAY_ITERATION_OFFSETS].bytes;
    rows->iterations = entry->start.iterations + entry->summary.rows.iterations;
    rows->boards = entry->segment * SEGMENT_BOARDS + entry->summary.boards;
    bytes_put(offsets, &rows->iterations, sizeof rows->iterations);
    return !offsets->failed;
}
