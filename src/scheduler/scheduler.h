// Who works on what. A state machine from reports and the time to orders: it has no threads, reads
// no clock and does no input or output of its own.
//
// Boards go out in blocks. One that outlasts its block comes back split, and its subtrees are lent
// out in timed slices; whatever a slice leaves unsearched comes back to be shared again. Where a
// board has whole gangs to itself, they get its subtrees in lots, which their foremen slice.
#pragma once

#include "scheduler/messages.h"
#include "scheduler/topology.h"

enum supply { SUPPLY_READY, SUPPLY_LATER, SUPPLY_ENDED, SUPPLY_FAILED };

/** Where boards come from and answers go. */
struct clerk {
    /** Fills `pursuit`, whose stage must then be PURSUIT_TO_OPEN. */
    enum supply (*supply)(void *context, struct pursuit *pursuit, struct error *error);
    /** At most how many boards are still to be supplied. */
    uint64_t (*boards_left)(void *context);
    /** A run of encoded answers. */
    bool (*answered)(void *context, struct cursor answers, struct error *error);
    bool (*checkpoint)(void *context, uint64_t number, struct cursor pursuit, struct error *error);
    void *context;
};

/** What a worker has done. */
struct tally {
    uint64_t boards, slices, generated;
    double busy_seconds;
};

/** The split board that has taken longest. */
struct longest_board {
    const struct pursuit *pursuit; // NULL if no board is split; valid until the next event
    double share_done;             // of its iteration
};

struct schedule;

/** Borrows `terms` and `roster`. `engine_splits` says whether every task ends soon after its
 *  allowance. */
struct schedule *schedule_create(const struct terms *terms, bool engine_splits,
                                 const struct roster *roster, struct dispatch to_workers,
                                 struct dispatch to_gangs);
/** Takes NULL. */
void schedule_destroy(struct schedule *schedule);

/** Begins a batch; the last must be over. Borrows the clerk until this one is. */
void schedule_begin(struct schedule *schedule, const struct clerk *clerk, double now);

/** The report on the worker's oldest task. */
void schedule_report(struct schedule *schedule, int worker, struct cursor report, double now);
void schedule_lot_report(struct schedule *schedule, int gang, struct cursor report, double now);
/** Call often: deals out what has become possible, and keeps time limits and checkpoints. */
void schedule_tick(struct schedule *schedule, double now);
/** Calls all work in and checkpoints it. The first reason given is the batch's outcome. */
void schedule_stop(struct schedule *schedule, const struct error *reason);

/** Whether no task is out and none will be. */
bool schedule_is_over(const struct schedule *schedule);
/** FAULT_NONE unless the batch was stopped or failed. */
const struct error *schedule_outcome(const struct schedule *schedule);

/** Over all batches. */
struct tally schedule_tally(const struct schedule *schedule, int worker);
struct longest_board schedule_longest_board(const struct schedule *schedule);
