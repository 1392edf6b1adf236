// Boards in, answers out in the same order, whoever solves them: for standard output,
// `verify` and the trials of `generate --lengths`. Every answer passes through rank 0.
#pragma once

#include "input/board_source.h"
#include "job/scheduling.h"
#include "store/journal.h"

#define BATCH_UNCOUNTED UINT64_MAX

struct sink {
    bool (*take)(void *context, const struct answer *answer, struct error *error);
    /** May be NULL. Now and then sees how far a long board has come. */
    void (*glimpse)(void *context, const struct answer *answer);
    void *context;
};

/** Source and sink run between steps of rank 0's own search, so each call should be brief. */
struct batch {
    uint64_t first, count; // the boards' numbers
    enum labelling labelling;
    struct board_source source;
    struct sink sink;
    /** May be NULL. Gets the sink's context, and turns the counts of answers that are to be shown
     *  into counts of its own. */
    void (*recount)(void *context, struct progress *progress);

    /** May be NULL. Open to append: boards that it holds are not solved again, and all progress is
     *  added to it. The source must give the boards that it gave when the journal was written. */
    struct journal *journal;
};

/** On rank 0. */
bool batch_run(const struct batch *batch, const struct scheduling *scheduling,
               const struct console *console, struct error *error);
