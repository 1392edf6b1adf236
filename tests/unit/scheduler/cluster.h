// A cluster of queues for the scheduler to run on. Tasks take times drawn from a seed.
#pragma once

#include "base/random.h"
#include "scheduler/scheduler.h"

/** Appends the report on a task. */
typedef void task_doer(void *context, struct cursor task, bool cancelled, struct bytes *report);

struct cluster_plan {
    const struct search_config *config;
    int workers;
    struct random *random;
    task_doer *do_task;
    void *context;
};

struct cluster_outcome {
    struct error error;
    uint64_t generated; // by the scheduler's tallies
};

/** Runs a batch, which is stopped after `events`. */
struct cluster_outcome cluster_run(const struct cluster_plan *plan,
                                   const struct work_source *source, uint64_t events);
