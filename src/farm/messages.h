// What the schedule and its workers say to each other. Both ends are one build of the program, so
// these bytes are no lasting format.
#pragma once

#include "solver/pursuit.h"

/** A worker holds at most this many tasks: the one it is on, and one asked for ahead. */
enum { TASKS_PER_WORKER = 2 };

enum task_kind { TASK_BOARDS, TASK_SUBTREES };

/** Cursors borrow from whatever the message was read from. */
struct task {
    enum task_kind kind;
    double allowance;             // seconds, after which the worker hands back what is left
    struct cursor pursuits;       // TASK_BOARDS: each one sized
    struct assignment assignment; // TASK_SUBTREES
};

struct report {
    double busy_seconds;
    uint64_t generated;
    struct cursor failure; // a message, if the task failed

    // TASK_BOARDS
    uint64_t answer_count;
    struct cursor answers;
    struct cursor to_open, split; // unfinished pursuits, each one sized

    struct cursor findings; // TASK_SUBTREES
};

void task_encode(const struct task *task, struct shape shape, struct bytes *bytes);
enum task_kind task_kind_of(struct cursor message);
bool task_decode(struct cursor message, struct shape shape, struct task *task);

void report_encode(const struct report *report, struct bytes *bytes);
bool report_decode(struct cursor message, struct report *report);

void findings_encode(const struct findings *findings, struct bytes *bytes);
bool findings_decode(struct cursor encoded, struct findings *findings);

/** Adds a pursuit to a list of sized ones, by way of `scratch`. */
void pursuit_list_put(struct bytes *list, const struct pursuit *pursuit, const struct terms *terms,
                      struct bytes *scratch);
