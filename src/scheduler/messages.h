// What the scheduler and its workers say to each other: a task goes out, and a report comes back.
// Both ends are one build of the program, so these bytes are no lasting format. In a list of
// "sized" board searches, each follows its size in bytes.
#pragma once

#include "solver/board_search.h"

// A worker holds at most this many tasks: the one it is on, and the next. Waiting for each task
// costs 7% on 8-puzzles, with two ranks over TCP.
enum { TASKS_PER_WORKER = 2 };

enum task_kind {
    TASK_BOARDS,   // a block of whole boards, each sent as a board search
    TASK_SUBTREES, // a work item of a split board
    TASK_RANGE,    // a block of consecutive boards, which the worker's store begins
    TASK_PACK,     // segments for the worker's store to pack
};

/** Cursors borrow from whatever the task was read from. */
struct task {
    enum task_kind kind;
    double time_slice;            // seconds, after which the worker hands back what is left
    struct cursor searches;       // TASK_BOARDS: board searches, each one sized
    struct assignment assignment; // TASK_SUBTREES
    struct cursor order;          // TASK_RANGE and TASK_PACK: from the work source to the store
};

struct report {
    double busy_seconds;
    uint64_t generated;
    struct cursor failure; // a message, if the task failed

    struct cursor receipt; // from the store to the work source

    // TASK_BOARDS and TASK_RANGE
    uint64_t answer_count;
    struct cursor answers;          // none if the worker has a store
    struct cursor to_expand, split; // unfinished board searches, each one sized

    struct cursor result; // TASK_SUBTREES: an encoded task result
};

void task_encode(const struct task *task, struct shape shape, struct bytes *bytes);
bool task_decode(struct cursor message, struct shape shape, struct task *task);

void report_encode(const struct report *report, struct bytes *bytes);
bool report_decode(struct cursor message, struct report *report);

void task_result_encode(const struct task_result *result, struct bytes *bytes);
/** False when memory runs out. */
bool task_result_decode(struct cursor encoded, struct task_result *result);

/** Adds a board search to a list of sized ones, by way of `scratch`. */
void board_search_list_put(struct bytes *list, const struct board_search *search,
                           const struct search_config *config, struct bytes *scratch);
