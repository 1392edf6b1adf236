// Gathers a segment's answers from wherever they lie: its packed form, logs of answers, and the
// run's source files. Of several answers to one board, it keeps the one that proves most.
#pragma once

#include "results/segment.h"
#include "results/sources.h"
#include "store/log_reader.h"

/** For one thread. */
struct segment_reader {
    const struct description *description;
    struct log_reader logs;
    struct source_reader sources;
    struct chunk_packer packer;
    struct array_rows rows;
    struct bytes answers;            // encoded, in any order
    uint32_t places[SEGMENT_BOARDS]; // of each board's: one more than its offset, or 0
    struct bytes damaged;            // the entries whose frames were not whole
};

/** Borrows all three. NULL when memory runs out. */
struct segment_reader *segment_reader_create(const struct side_files *files,
                                             const struct description *description,
                                             const struct sources *sources, struct error *error);
/** Takes NULL. */
void segment_reader_destroy(struct segment_reader *reader);

/** Damage is no failure: it shows in `damaged`, and as boards without an answer. */
bool segment_reader_load(struct segment_reader *reader, uint64_t segment, struct cursor entries,
                         struct error *error);

static inline bool segment_reader_has(const struct segment_reader *reader, uint32_t board)
{
    return reader->places[board] > 0;
}

/** Of a board that the loaded segment has. */
bool segment_reader_answer(const struct segment_reader *reader, uint32_t board,
                           struct answer *answer, struct error *error);

/** Packs a segment whose boards all have answers, to follow so many ragged rows. Replaces `packed`,
 *  and leaves it empty if there is damage. */
bool segment_reader_pack(struct segment_reader *reader, uint64_t segment, struct ragged_rows start,
                         struct cursor entries, struct poller *poller, struct bytes *packed,
                         struct error *error);
