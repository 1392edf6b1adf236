// Takes a batch's boards from its source and its journal, and passes their answers to its sink in
// order. Answers that come early wait in a window of fixed size, so memory does not grow.
#pragma once

#include "job/batch.h"

struct collator {
    const struct batch *batch;
    const struct terms *terms;
    uint64_t next_in, next_out, end; // board numbers
    uint64_t done, done_before;      // answered boards, and those of them that the journal held
    struct bytes *window;            // encoded answers, at their number modulo `width`
    size_t width;
    struct journal_entry entry; // the journal's next; its number is UINT64_MAX after the last
    struct answer answer;
    struct bytes scratch;
};

/** Borrows the batch and the terms. Free it even if this fails. */
bool collator_init(struct collator *collator, const struct batch *batch, const struct terms *terms,
                   int workers, struct error *error);
void collator_free(struct collator *collator);

/** The clerk's context is the collator. */
struct clerk collator_clerk(struct collator *collator);

/** Until then, the boards that are done are not all counted. */
bool collator_has_read_journal(const struct collator *collator);
/** How many boards that are not yet counted the journal holds answers to, if its unread part is
 *  like the rest. A reopened file's journal is read only as fast as its open boards are solved. */
double collator_done_ahead(const struct collator *collator);

/** Gives the sink a few of the answers whose turn has come. Sets `*more` if there were any. */
bool collator_deliver(struct collator *collator, bool *more, struct error *error);
