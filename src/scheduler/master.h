// Rank 0: joins the scheduler to its own thread pool and to the worker ranks.
#pragma once

#include <stdatomic.h>

#include "scheduler/scheduler.h"
#include "scheduler/transport.h"
#include "scheduler/worker.h"

struct master_plan {
    const struct engine *engine; // NULL if there is only packing to do
    const struct search_config *config;
    struct transport transport;       // needs no functions for a single rank
    const int *threads;               // of each rank
    const atomic_bool *stop;          // may be NULL; once set on any rank, it stops the batch
    const struct worker_store *store; // this rank's; may be NULL
};

static inline bool master_plan_says_stop(const struct master_plan *plan)
{
    return plan->stop && atomic_load(plan->stop);
}

/** Rank 0's other work, such as writing results. Called very often; does a little each time, and
 *  sets `*more` if there is more to do at once. */
typedef bool progress_step(void *context, bool *more, struct error *error);

struct master;

/** Borrows all that the plan points to. NULL when memory runs out. */
struct master *master_create(const struct master_plan *plan);
/** Releases the worker ranks. Takes NULL. */
void master_destroy(struct master *master);

/** Has all the work source's boards answered. `step`, which may be NULL, gets the work source's
 *  context. One batch can follow another. */
bool master_run(struct master *master, const struct work_source *source, progress_step *step,
                struct error *error);

int master_workers(const struct master *master);
struct tally master_tally(const struct master *master, int rank);
struct longest_board master_longest_board(const struct master *master);
