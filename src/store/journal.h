// The record of a run: an append-only file of checksummed frames. A frame is in the file once its
// call returns, so killing the process loses none; a sync also protects it from the node's death.
#pragma once

#include <stdatomic.h>

#include "base/files.h"
#include "solver/answer.h"
#include "store/description.h"
#include "store/history.h"

#define JOURNAL_SUFFIX ".journal"

struct journal;

/** OUTPUT.journal, for the caller to free. NULL, with `error` set, when memory runs out. */
char *journal_path(const char *output, struct error *error);

/** Publishes a new journal at `path`, whole or not at all, replacing any that is there.
 *  The caller holds the output's lock. */
struct journal *journal_create(const char *path, const struct description *description,
                               struct error *error);

/** Reads a journal as far as it is whole. With `to_append`, cuts off a torn tail and lets frames be
 *  added; without, it is safe beside a running job. The caller frees what it receives.
 *  Fails with FAULT_STOPPED, and changes nothing, once `stop` is set; that may be NULL. */
struct journal *journal_open(const char *path, bool to_append, const atomic_bool *stop,
                             struct description *description, struct history *history,
                             struct error *error);

/** Those that opening it passed over or cut off. */
uint64_t journal_damaged_bytes(const struct journal *journal);

/** What a journal knows of one board. The cursors hold until the next call. */
struct journal_entry {
    uint64_t number;
    bool answered;       // which of the two `bytes` holds; of several, the one written last
    struct cursor bytes; // an encoded answer, or a checkpoint
};

/** Goes through the boards that the journal held when it was opened, by rising number. Frames may
 *  be added meanwhile. False at the end, and on failure, which alone sets `error`. */
bool journal_next(struct journal *journal, struct journal_entry *entry, struct error *error);
/** One past the highest number that `journal_next` gives. */
uint64_t journal_end(const struct journal *journal);

/** A run of encoded answers, with any numbers in any order. */
bool journal_add_answers(struct journal *journal, struct cursor answers, struct error *error);
/** How far an unfinished board has come. The journal does not look inside. */
bool journal_add_checkpoint(struct journal *journal, uint64_t number, struct cursor checkpoint,
                            struct error *error);
/** The state of attempt `index`, replacing any earlier one. */
bool journal_add_attempt(struct journal *journal, size_t index, const struct attempt *attempt,
                         struct error *error);

bool journal_sync(struct journal *journal, struct error *error);
/** Does not sync. Takes NULL. */
void journal_close(struct journal *journal);
