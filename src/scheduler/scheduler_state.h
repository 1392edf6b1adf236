// The scheduler's state, shared by its two halves: dealing.c assigns tasks, and scheduler.c
// receives their reports.
#pragma once

#include "scheduler/scheduler.h"
#include "scheduler/split_board.h"

/** A task that is out. */
struct held_task {
    struct split_board *board; // NULL for a block of whole boards, and for segments to pack
    struct assigned_item assigned;
    bool is_pack, cancelled;
};

struct worker_state {
    uint64_t assigned, reported;              // counts of all its tasks so far
    struct held_task tasks[TASKS_PER_WORKER]; // by serial number
    struct split_board *last_board;           // the board whose frontier it has in memory
    struct tally tally;
};

struct scheduler {
    const struct search_config *config;
    bool engine_splits;
    struct dispatch dispatch;
    const struct work_source *source;
    struct error outcome;
    double last_tick;

    struct worker_state *workers;
    int *idle; // a stack of the workers that hold no task
    int worker_count, idle_count;

    enum supply supply; // what the work source last returned
    struct board_cost board_cost;
    double answered_seconds, answered_boards; // for the batch's mean time for a board
    struct bytes returned; // sized board searches that await a worker, from `returned_start` on
    size_t returned_start, returned_count;

    struct split_board *split_boards; // oldest first
    int split_count;
    int boards_with_tasks; // split boards with a task out

    struct board_search supplied;
    struct task_result result;
    struct bytes block, task, scratch;
};

/** Gives a task to every idle worker that there is one for. */
bool deal_to_idle_workers(struct scheduler *scheduler, struct error *error);
/** Gives a worker that is on a block its next task, so that it need not wait for rank 0. */
bool deal_ahead(struct scheduler *scheduler, int worker, struct error *error);
