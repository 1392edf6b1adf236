// Joins the schedule, which runs on rank 0, to the team of every rank.
#pragma once

#include <stdatomic.h>

#include "farm/courier.h"
#include "farm/schedule.h"

struct farm_plan {
    const struct engine *engine;
    const struct terms *terms;
    struct post post;        // needs no functions for a single rank
    const int *threads;      // of each rank; ranks other than 0 need only their own entry right
    const atomic_bool *stop; // may be NULL; once set on any rank, it stops the batch
};

/** Rank 0's other work, such as writing results. Called very often; does a little each time, and
 *  sets `*more` if there is more to do at once. */
typedef bool farm_chore(void *context, bool *more, struct error *error);

struct farm;

/** Borrows all that the plan points to. NULL when memory runs out. */
struct farm *farm_create(const struct farm_plan *plan);
/** On rank 0, also releases the other ranks from farm_serve. Takes NULL. */
void farm_destroy(struct farm *farm);

/** Rank 0: has all the clerk's boards answered. `chore`, which may be NULL, gets the clerk's
 *  context. One batch can follow another. */
bool farm_run(struct farm *farm, const struct clerk *clerk, farm_chore *chore, struct error *error);
/** Other ranks: works for rank 0 until released. */
void farm_serve(struct farm *farm);

// Rank 0 only.
struct tally farm_tally(const struct farm *farm, int rank);
struct longest_board farm_longest_board(const struct farm *farm);
