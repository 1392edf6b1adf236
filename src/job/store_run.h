// Rank 0's part in a run with -o: it deals ranges of boards and segments to pack, keeps the index,
// and copies packed segments into the results file. It does nothing for each board.
#pragma once

#include "job/previous_output.h"
#include "job/scheduling.h"
#include "job/store_worker.h"

/** The run borrows all of it. */
struct store_plan {
    const struct description *description;
    const struct description *work; // what the side files say of it: the same, unless it is a merge
    const struct previous_output *previous;
    bool keeps_journal; // of the previous output
    const struct sources *sources;
    bool reopens_sources; // they have boards at a limit below one of `limits`
    struct board_limits limits;

    struct board_source boards;
    /** May be NULL. Now and then sees a board that takes many iterations. */
    void (*glimpse)(void *context, const struct answer *answer);
    void *context;
    bool is_merge; // the sources have every board
    const struct console *console;
};

struct store_run;

/** Reads the side files, upgrading a journal of format 1. Changes no work that is on disk. */
struct store_run *store_run_open(const struct store_plan *plan, struct error *error);
/** Removes the unfinished results file. Takes NULL. */
void store_run_close(struct store_run *run);

/** The journal's. Unless it is a merge, the caller adds this attempt before the next call. */
struct history *store_run_history(struct store_run *run);
/** Takes the run over, by putting its own journal in place, and writes the setup for the ranks. */
bool store_run_begin(struct store_run *run, struct bytes *setup, struct error *error);
/** Has the workers solve and pack all that is left, and copies it. `own` is rank 0's. */
bool store_run_work(struct store_run *run, const struct scheduling *scheduling,
                    struct store_worker *own, struct error *error);

struct store_totals {
    struct answer_counts counts;
    struct board_limits least_limits; // none unless a board is at its limit
};

/** After the work. */
const struct store_totals *store_run_totals(const struct store_run *run);
/** Completes the results file, puts it in its place, and removes the side files. */
bool store_run_finish(struct store_run *run, const struct history *history, struct error *error);
