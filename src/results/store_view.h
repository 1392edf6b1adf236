// The work of an unfinished run, as its side files held it when they were read. Safe beside the job
// that is writing them.
#pragma once

#include "results/segment_reader.h"
#include "store/index.h"

struct store_view {
    struct store_index index; // has the description, the history and the checkpoints
    struct sources sources;   // the results file that the run goes on from, if any
};

/** `description` is the journal's. NULL on failure. */
struct store_view *store_view_open(const struct side_files *files,
                                   const struct description *description, struct error *error);
/** Takes NULL. */
void store_view_close(struct store_view *view);

/** One past the last segment that may have an answer. */
uint64_t store_view_end(const struct store_view *view);
/** By the index alone. */
uint64_t store_view_boards_done(const struct store_view *view);

/** Goes through the answers of one segment after another. Each thread has its own, which starts
 *  with `view` set and all else zero. */
struct store_cursor {
    const struct store_view *view;
    uint64_t damaged_bytes; // that it has met; their answers are passed over

    struct store_view *newer; // read once the job has moved some of the view's answers
    struct segment_reader *reader;
    bool has[SEGMENT_BOARDS];
    uint32_t board;
};

bool store_cursor_load(struct store_cursor *cursor, uint64_t segment, struct error *error);
/** False at the segment's end, and on failure, which alone sets `error`. */
bool store_cursor_next(struct store_cursor *cursor, struct answer *answer, struct error *error);
void store_cursor_free(struct store_cursor *cursor);
