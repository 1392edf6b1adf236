// Who works on what. A state machine that turns reports and the time into tasks: it has no threads,
// reads no clock and does no input or output of its own.
//
// Whole boards go out in blocks. A board that outlasts its block's time slice comes back split: as
// a work list over the roots of its frontier. Those go out as tasks of their own, in search order,
// and whatever a task has not searched when its time slice ends goes back on the list, for any
// worker.
#pragma once

#include "scheduler/messages.h"

enum supply { SUPPLY_READY, SUPPLY_LATER, SUPPLY_ENDED, SUPPLY_FAILED };

/** Where boards come from and answers go. */
struct work_source {
    /** Fills `search`, whose stage must then be BOARD_TO_EXPAND. */
    enum supply (*supply)(void *context, struct board_search *search, struct error *error);
    /** At most how many boards are still to be supplied. */
    uint64_t (*boards_left)(void *context);
    /** A run of encoded answers. */
    bool (*answered)(void *context, struct cursor answers, struct error *error);
    bool (*checkpoint)(void *context, uint64_t number, struct cursor search, struct error *error);
    void *context;

    // For workers with a store; else all NULL. The first two leave the order empty if they have
    // none.

    /** Of at most so many boards that `supply` leaves to it. */
    bool (*supply_range)(void *context, size_t most, struct bytes *order, struct error *error);
    bool (*supply_pack)(void *context, struct bytes *order, struct error *error);
    bool (*take_receipt)(void *context, struct cursor receipt, struct error *error);
};

/** What a worker has done. */
struct tally {
    uint64_t boards, subtree_tasks, generated;
    double busy_seconds;
};

/** The split board that has taken longest. */
struct longest_board {
    const struct board_search *search; // NULL if no board is split; valid until the next event
    double share_done;                 // of its iteration
    int split_boards;                  // in all
};

struct scheduler;

/** How tasks reach workers. A worker does its tasks in order, and reports on each. */
struct dispatch {
    void (*assign)(void *context, int worker, struct cursor task);
    /** Asks for an early report. A worker's tasks are numbered from 0. */
    void (*cancel)(void *context, int worker, uint64_t serial);
    void *context;
};

/** Borrows `config`. `engine_splits` says whether every task ends soon after its time slice. */
struct scheduler *scheduler_create(const struct search_config *config, bool engine_splits,
                                   int workers, struct dispatch dispatch);
/** Takes NULL. */
void scheduler_destroy(struct scheduler *scheduler);

/** Begins a batch; the last must be over. Borrows the work source until this one is. */
void scheduler_begin(struct scheduler *scheduler, const struct work_source *source, double now);

/** The report on the worker's oldest task. */
void scheduler_report(struct scheduler *scheduler, int worker, struct cursor report, double now);
/** From a rank's store. */
void scheduler_receipt(struct scheduler *scheduler, struct cursor receipt);
/** Call often: deals work to idle workers, enforces time limits, and writes checkpoints. */
void scheduler_tick(struct scheduler *scheduler, double now);
/** Cancels all tasks, and checkpoints the split boards. The first reason given is the batch's
 * outcome. */
void scheduler_stop(struct scheduler *scheduler, const struct error *reason);

/** Whether no task is out and none will be. */
bool scheduler_is_over(const struct scheduler *scheduler);
/** FAULT_NONE unless the batch was stopped or failed. */
const struct error *scheduler_outcome(const struct scheduler *scheduler);

/** Over all batches. */
struct tally scheduler_tally(const struct scheduler *scheduler, int worker);
struct longest_board scheduler_longest_board(const struct scheduler *scheduler);
