// The threads of one rank. Each does its own tasks in order. The first thread also runs the rank's
// errands, between tasks and from inside its searches, so it can search as well.
#pragma once

#include "scheduler/worker.h"

enum errands_outcome {
    ERRANDS_QUIET,
    ERRANDS_ACTIVE, // something happened, so more may soon
    ERRANDS_OVER,   // no task is out and none will come
};

struct team;

/** How many threads OpenMP grants of those wanted; 0 wants its default. */
int team_size_granted(int wanted);
/** How many cores this process may run on. */
int team_cores(void);

/** Borrows the engine and the terms. NULL when memory runs out. */
struct team *team_create(const struct engine *engine, const struct terms *terms, int threads);
/** Takes NULL. */
void team_destroy(struct team *team);

/** Works until `errands` says that it is over. `searching` tells it whether the first thread has
 *  broken off a search to call it. */
void team_run(struct team *team, enum errands_outcome (*errands)(void *context, bool searching),
              void *context);

// Only `errands` may call these.

void team_assign(struct team *team, int thread, struct cursor task);
void team_cancel(struct team *team, int thread, uint64_t serial);
/** Gives a report, if there is one. It holds until that thread is next assigned a task. */
bool team_collect(struct team *team, int *thread, struct cursor *report);
