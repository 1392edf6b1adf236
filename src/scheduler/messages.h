// What the scheduler and its workers say to each other. Both ends are one build of the program, so
// these bytes are no lasting format.
#pragma once

#include "scheduler/task_size.h"

/** A worker holds at most this many tasks: the one it is on, and one asked for ahead. */
enum { TASKS_PER_WORKER = 2 };

/** How orders reach workers, or gangs. A worker does its tasks in order, and reports on each. */
struct dispatch {
    void (*assign)(void *context, int receiver, struct cursor order);
    /** Asks for an early report. A worker's tasks are counted from 0; a lot bears its serial. */
    void (*cancel)(void *context, int receiver, uint64_t serial);
    void *context;
};

enum task_kind { TASK_BOARDS, TASK_SUBTREES };

/** Cursors borrow from whatever the message was read from. */
struct task {
    enum task_kind kind;
    double time_slice;            // seconds, after which the worker hands back what is left
    struct cursor searches;       // TASK_BOARDS: each one sized
    struct assignment assignment; // TASK_SUBTREES
};

/** What came of subtrees that were lent. */
struct haul {
    struct cursor result; // a run of them, in search order; a worker gives one
    struct progress_made made;
};

struct report {
    double busy_seconds;
    uint64_t generated;
    struct cursor failure; // a message, if the task failed

    // TASK_BOARDS
    uint64_t answer_count;
    struct cursor answers;
    struct cursor to_expand, split; // unfinished board searches, each one sized

    struct haul haul; // TASK_SUBTREES
};

/** Subtrees for a foreman to cut into slices. An empty order says that no lot is left for now. */
struct lot {
    uint64_t serial; // no two that a gang holds have the same
    struct assignment assignment;
    int64_t floor; // these two as in the work list that lent it
    bool branch_and_bound;
    struct slice_pace pace;
    double budget;      // seconds of search, after which the gang hands back what is left
    struct cursor cuts; // the uint32_t end of each slice, if they are forecast
};

enum lot_stage {
    LOT_DEALT_OUT, // at most once: nothing of it waits at present
    LOT_SOLVED,    // the haul is a solution alone, which the last report will hold too
    LOT_OVER,      // the last
};

struct lot_report {
    uint64_t serial;
    enum lot_stage stage;
    struct cursor failure; // a message, if a slice failed
    struct haul haul;
    struct cursor shares; // a run of them
};

/** What a slice of a lot cost its worker. */
struct share {
    int worker;
    uint64_t generated;
    double busy_seconds;
};

void task_encode(const struct task *task, struct shape shape, struct bytes *bytes);
bool task_decode(struct cursor message, struct shape shape, struct task *task);

void report_encode(const struct report *report, struct bytes *bytes);
bool report_decode(struct cursor message, struct report *report);

void task_result_encode(const struct task_result *result, struct bytes *bytes);
bool task_result_next(struct cursor *run, struct task_result *result);

void lot_encode(const struct lot *lot, struct shape shape, struct bytes *bytes);
struct lot lot_decode(struct cursor message, struct shape shape);

void lot_report_encode(const struct lot_report *report, struct bytes *bytes);
bool lot_report_decode(struct cursor message, struct lot_report *report);

void share_put(struct bytes *run, struct share share);
struct share share_next(struct cursor *run);

/** Adds a board search to a list of sized ones, by way of `scratch`. */
void board_search_list_put(struct bytes *list, const struct board_search *search,
                           const struct search_config *config, struct bytes *scratch);
