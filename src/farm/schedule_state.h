// The schedule's state, shared by its two halves: dealing.c gives work out, schedule.c takes it in.
#pragma once

#include "farm/schedule.h"
#include "farm/split_board.h"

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
    struct tally tally;
};

struct schedule {
    const struct terms *terms;
    bool engine_splits;
    struct dispatch dispatch;
    const struct clerk *clerk;
    struct error outcome;
    double began, last_tick;

    int worker_count;
    struct worker_state *workers;
    int *idle; // a stack of the workers that hold no task
    int idle_count;

    enum supply supply; // the clerk's last word
    struct board_pace pace;
    struct bytes returned; // sized pursuits that came back unopened, from `returned_start` on
    size_t returned_start, returned_count;

    struct split_board *split_boards; // oldest first
    int split_count, attended_count;  // the second: those with something lent

    struct pursuit supplied;
    struct findings findings;
    struct bytes block, task, scratch;
};

static inline bool schedule_is_stopping(const struct schedule *schedule)
{
    return schedule->outcome.fault != FAULT_NONE;
}

/** Gives a task to every idle worker that there is one for. */
bool deal_to_idle_workers(struct schedule *schedule, struct error *error);
/** Gives a busy worker its next task, if that keeps no work from others. */
bool deal_ahead(struct schedule *schedule, int worker, struct error *error);
