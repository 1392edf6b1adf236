// Rank 0: joins the schedule to its own team, and to the outposts that are the other ranks.
#pragma once

#include <stdatomic.h>

#include "scheduler/courier.h"
#include "scheduler/scheduler.h"

struct farm_plan {
    const struct engine *engine;
    const struct terms *terms;
    struct post post;        // needs no functions for a single rank
    const int *threads;      // of each rank
    const atomic_bool *stop; // may be NULL; once set on any rank, it stops the batch
};

static inline bool farm_plan_says_stop(const struct farm_plan *plan)
{
    return plan->stop && atomic_load(plan->stop);
}

/** Rank 0's other work, such as writing results. Called very often; does a little each time, and
 *  sets `*more` if there is more to do at once. */
typedef bool farm_chore(void *context, bool *more, struct error *error);

struct farm;

/** Borrows all that the plan points to. NULL when memory runs out. */
struct farm *farm_create(const struct farm_plan *plan);
/** Releases the outposts. Takes NULL. */
void farm_destroy(struct farm *farm);

/** Has all the clerk's boards answered. `chore`, which may be NULL, gets the clerk's
 *  context. One batch can follow another. */
bool farm_run(struct farm *farm, const struct clerk *clerk, farm_chore *chore, struct error *error);

int farm_workers(const struct farm *farm);
struct tally farm_tally(const struct farm *farm, int rank);
struct longest_board farm_longest_board(const struct farm *farm);
