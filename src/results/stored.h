// Reads a run's answers from its results file or, while it is unfinished, from its side files.
#pragma once

#include "results/store_view.h"
#include "store/journal.h"

struct stored {
    const char *path;
    struct description description;
    struct history history;
    // One of these three is open.
    struct results_reader *results; // a finished run
    struct store_view *view;        // an unfinished one
    struct journal *journal;        // an unfinished one of the first release
    struct store_cursor cursor;
    uint64_t next_segment;
    struct bytes checkpoints; // that reading `journal` has passed
    struct answer answer;
};

/** Whether there is a journal under this name. A results file beside it is then only a part of the
 * run. */
bool stored_is_unfinished(const char *path);

/** Close it even if this fails. */
bool stored_open(struct stored *stored, const char *path, struct error *error);
/** Sets `answer`. False at the end, and on failure, which alone leaves a fault in `error`. */
bool stored_next(struct stored *stored, struct error *error);
/** Of an unfinished run's side files, as far as they have been read. */
uint64_t stored_damaged_bytes(const struct stored *stored);
/** How many boards have an answer. Reads answers only where it must, and then uses them up. */
bool stored_count(struct stored *stored, uint64_t *count, struct error *error);
/** Once all answers are read: appends the encoded search of each open board that has one, sized. */
void stored_checkpoints(const struct stored *stored, struct bytes *list);
void stored_close(struct stored *stored);
