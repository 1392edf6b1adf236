// A journal of format 1, which holds the answers themselves, and gives them back in order. The
// trials of `generate --lengths` are kept in one; so was every run of the first release.
#pragma once

#include "solver/answer.h"
#include "store/frames.h"
#include "store/history.h"
#include "store/side_files.h"

struct journal;

/** Reads a journal, stepping over any damage. Safe beside a running job. The caller frees what it
 *  receives. Fails with FAULT_STOPPED once `stop` is set; that may be NULL. */
struct journal *journal_open(const char *path, const atomic_bool *stop,
                             struct description *description, struct history *history,
                             struct error *error);

/** Publishes OUTPUT + `suffix` as a journal to add to, in the place of any that is there, and with
 *  that one's work if it `goes_on`. It is a new file, so that no other job can be writing it. */
struct journal *journal_begin(const struct side_files *files, const char *suffix,
                              const struct description *description, bool goes_on,
                              const atomic_bool *stop, struct error *error);

/** Those that opening it passed over, besides a torn last frame. */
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

/** Fails too if another job has taken the journal over. */
bool journal_sync(struct journal *journal, struct error *error);
/** Does not sync. Takes NULL. */
void journal_close(struct journal *journal);
