// The scheduler's state, shared by its parts: dealing.c gives work to workers, dealing_lots.c gives
// it to gangs, and scheduler.c takes it in.
#pragma once

#include "scheduler/scheduler.h"
#include "scheduler/split_board.h"

/** A task that is out. Without a board, it is a block. */
struct loan {
    struct split_board *board;
    struct slice slice;
    bool cancelled;
};

struct worker_state {
    uint64_t assigned, reported;         // counts of tasks
    struct loan loans[TASKS_PER_WORKER]; // by serial number
    struct split_board *familiar;        // whose frontier it has grown
    bool is_benched;                     // holds no task, and is left to its foreman
};

enum { MOST_LOTS = 64 }; // of a gang

/** Without a board, the place is free. */
struct lot_loan {
    struct loan loan;
    int waiting_slices; // 0 once it is dealt out
};

struct gang_state {
    struct worker_range members;
    int benched, lot_count, waiting_slices;
    bool expects_lots; // from a lot until it is told that none is left
    struct split_board *familiar;
    struct lot_loan *lots; // MOST_LOTS, by serial
};

struct scheduler {
    const struct search_config *config;
    bool engine_splits;
    const struct topology *topology;
    struct dispatch to_workers, to_gangs;
    const struct work_source *source;
    struct error outcome;
    double began, last_tick;

    struct worker_state *workers;
    struct tally *tallies; // of each
    int *idle;             // a stack of the workers that hold no task
    int idle_count;

    struct gang_state *gangs;
    struct lot_loan *lots; // of all gangs; apart, so that looking through the gangs is quick
    int benched_count, lot_count;
    bool works_in_gangs;

    enum supply supply; // the work source's last word
    struct board_pace pace;
    struct bytes returned; // sized board searches that came back unopened, from `returned_start` on
    size_t returned_start, returned_count;

    struct split_board *split_boards; // oldest first
    int split_count, attended_count;  // the second: those with something lent

    struct board_search supplied;
    struct task_result result;
    struct bytes block, task, scratch;
};

static inline bool scheduler_is_stopping(const struct scheduler *scheduler)
{
    return scheduler->outcome.fault != FAULT_NONE;
}

/** Whether a board is at hand that nobody has opened. If the work source had none, it is asked
 * again. */
bool has_board_to_expand(struct scheduler *scheduler, struct error *error);
struct workforce workforce_of(const struct scheduler *scheduler);
/** A split board that nobody is on, or else one that can use help, or NULL. */
struct split_board *board_to_join(const struct scheduler *scheduler, struct split_board *familiar);

/** Gives a task to every idle worker that there is one for. */
bool deal_to_idle_workers(struct scheduler *scheduler, struct error *error);
/** Gives a busy worker its next task, if that keeps no work from others. */
bool deal_ahead(struct scheduler *scheduler, int worker, struct error *error);

/** The worker's gang, if it is its foreman who has the say over it; else NULL. */
struct gang_state *engaged_gang_of(const struct scheduler *scheduler, int worker);
bool can_use_gangs(struct scheduler *scheduler, struct error *error);
/** Gives lots to the gangs that want them or, if gangs are of no use, frees their members. */
bool deal_to_gangs(struct scheduler *scheduler, struct error *error);
