// Turns tasks into reports, on one thread.
#pragma once

#include "scheduler/messages.h"
#include "solver/solver.h"

/** Starts with `engine` and `config` set and all else zero. Its memory is taken by the first task,
 *  so that it lies near the thread that uses it. */
struct worker {
    const struct engine *engine;
    const struct search_config *config;
    struct solver solver;
    struct bytes searches; // an array, kept from task to task with its buffers
    struct bytes answers, to_expand, split, result, scratch;
};

/** Appends the report, which says so if the task failed. A task that the poller stops, even before
 *  it starts, is reported like any other, with what is left of it. */
void worker_do(struct worker *worker, struct cursor task, struct poller *poller,
               struct bytes *report);
void worker_free(struct worker *worker);
