// Boards in, answers out in the same order, whoever solves them.
#pragma once

#include "input/board_source.h"
#include "request/console.h"
#include "scheduler/master.h"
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
    bool first_moves;      // label them
    struct board_source source;
    struct sink sink;

    /** May be NULL. Open to append: boards that it holds are not solved again, and all progress is
     *  added to it. The source must give the boards that it gave when the journal was written. */
    struct journal *journal;
    /** May be NULL. Its last attempt is kept up to date, in the journal too. */
    struct history *history;
};

/** The scheduler as one rank runs it. Only rank 0 has the master. */
struct scheduling {
    struct master_plan plan;
    struct master *master;
    double began;
};

/** On rank 0. */
bool batch_run(const struct batch *batch, const struct scheduling *scheduling,
               const struct console *console, struct error *error);
