// The journal of a run with a store. Each attempt writes its own, beginning with the index as it
// found it, and puts that in the place of the last. So a job whose journal has lost its name knows
// that another has taken the run over.
#pragma once

#include "store/background_sync.h"
#include "store/index.h"

/** Starts as all zeros. */
struct index_journal {
    struct frame_file file;
    struct bytes entries; // that are yet to be written. The logs still have what a kill loses here.
    struct background_sync sync;
    bool is_dirty;
};

/** Publishes the journal, whole or not at all. Close it even if this fails. */
bool index_journal_create(struct index_journal *journal, const struct store_index *index,
                          struct error *error);
void index_journal_close(struct index_journal *journal);

/** Writes `entries`. */
bool index_journal_flush(struct index_journal *journal, struct error *error);
bool index_journal_add_checkpoint(struct index_journal *journal, uint64_t number,
                                  struct cursor search, struct error *error);
/** The state of an attempt, replacing any earlier one. */
bool index_journal_add_attempt(struct index_journal *journal, const struct history *history,
                               size_t attempt, struct error *error);

/** Starts a sync, unless the last is still under way. With `waits`, returns when all is on disk. */
bool index_journal_sync(struct index_journal *journal, bool waits, struct error *error);
