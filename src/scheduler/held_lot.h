// A lot in a foreman's hands. Its own work list keeps the slices in search order, so that the
// board's work list can take them back as if it had lent each one itself.
#pragma once

#include "scheduler/messages.h"

/** Starts as all zeros, and can be used for one lot after another. */
struct held_lot {
    struct held_lot *next;
    struct lot order; // its subtrees are in the work list, and its cuts below
    struct work_list work_list;
    struct bytes cuts;
    int slices_out;
    bool is_dealt_out, is_cancelled, is_hurried;
    uint64_t roots_begun;
    struct bytes shares;
    struct bytes failure; // a message, or failed if memory ran out
};

// A failure ends a lot's lending, and shows in its report.

void held_lot_begin(struct held_lot *lot, const struct lot *order);
void held_lot_free(struct held_lot *lot);
void held_lot_cancel(struct held_lot *lot);
/** Whether slices that come back may be lent again. */
bool held_lot_is_open(const struct held_lot *lot);

bool held_lot_can_lend(const struct held_lot *lot);
/** Whether nothing has come of it that rank 0 needs at once. */
bool held_lot_is_routine(const struct held_lot *lot);
struct slice_pace held_lot_pace(const struct held_lot *lot);
/** Replaces the contents of `encoded` with a task. NULL on a failure. */
struct work_item *held_lot_lend(struct held_lot *lot, struct shape shape, struct bytes *encoded);
bool held_lot_needs(const struct held_lot *lot, const struct work_item *item);

// These use `result` as room to work in, and a report borrows from `encoded`.

void held_lot_take_back(struct held_lot *lot, struct work_item *item, int worker,
                        struct cursor message, struct task_result *result);
/** Its best solution so far, of which it must have one. */
struct lot_report held_lot_solution(const struct held_lot *lot, struct task_result *result,
                                    struct bytes *encoded);
/** Once no slice is out. */
struct lot_report held_lot_report(const struct held_lot *lot, struct task_result *result,
                                  struct bytes *encoded);
