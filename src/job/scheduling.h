// A rank's plan for the scheduler and, on rank 0, the master with its progress and tallies.
#pragma once

#include "job/beam_advice.h"
#include "scheduler/master.h"
#include "store/history.h"

#define PROGRESS_SECONDS 0.1

/** Ranks other than 0 set only `plan`. */
struct scheduling {
    struct master_plan plan;
    struct master *master;
    struct tally *earlier;  // of each rank, under the masters before this one
    double began;           // when the first was made
    struct beam_hint *hint; // may be NULL
};

/** Adds the split board that has taken longest, if there is one, and shows the progress. Answers
 *  may be waiting for that board, or only the end of the run. */
void scheduling_show(const struct scheduling *scheduling, struct progress progress,
                     bool answers_wait, const struct console *console);

/** A rank's work since the program started. */
struct tally scheduling_tally(const struct scheduling *scheduling, int rank);
/** Whether any part of a split board has been searched. */
bool scheduling_has_searched_subtrees(const struct scheduling *scheduling);
/** Brings an attempt's ranks and time up to date. False when memory runs out. */
bool scheduling_record(const struct scheduling *scheduling, struct attempt *attempt);

/** Sets the error of a run with -o that stopped with so many boards done. Job scripts look for its
 *  words "progress was saved". */
void error_set_resumable(struct error *error, uint64_t done, bool has_progressed);
