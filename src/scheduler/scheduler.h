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
    /** Saves the encoded search of an unfinished board, for `supply` to give to a later run. */
    bool (*checkpoint)(void *context, uint64_t number, struct cursor search, struct error *error);
    void *context;

    // For workers with a store; else all NULL. An order tells a worker's store what to do, and a
    // receipt tells the work source what was done. The scheduler reads neither.

    /** Writes the order for up to `most` new boards, or nothing. Asked when `supply` gives none. */
    bool (*supply_range)(void *context, size_t most, struct bytes *order, struct error *error);
    /** Writes the order for segments that are ready to pack, or nothing. */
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

/** Sets the order, of all workers, in which they get their first tasks. None may have one. */
void scheduler_order_workers(struct scheduler *scheduler, const int *workers);

/** Begins a batch; the last must be over. Borrows the work source until this one is. */
void scheduler_begin(struct scheduler *scheduler, const struct work_source *source, double now);

/** Takes in the report on the worker's oldest task. */
void scheduler_report(struct scheduler *scheduler, int worker, struct cursor report, double now);
/** Takes in a receipt that a rank's store has sent apart from any task. */
void scheduler_receipt(struct scheduler *scheduler, struct cursor receipt);
/** Call often: deals work to idle workers, enforces time limits, and writes checkpoints. */
void scheduler_tick(struct scheduler *scheduler, double now);
/** Cancels all tasks. Each split board is checkpointed once its tasks have reported, so go on until
 *  the batch is over. Its outcome is the first failure given or, without one, FAULT_STOPPED. */
void scheduler_stop(struct scheduler *scheduler, const struct error *reason);

/** Whether no task is out and none will be. */
bool scheduler_is_over(const struct scheduler *scheduler);
/** FAULT_NONE unless the batch was stopped or failed. */
const struct error *scheduler_outcome(const struct scheduler *scheduler);

/** Over all batches. */
struct tally scheduler_tally(const struct scheduler *scheduler, int worker);
struct longest_board scheduler_longest_board(const struct scheduler *scheduler);
