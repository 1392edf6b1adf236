// The threads of one rank. Each does its own tasks in order. The first thread also runs the rank's
// progress loop, between tasks and from its searches' poll callback, so it can search as well.
#pragma once

#include "scheduler/worker.h"

enum progress_outcome {
    PROGRESS_QUIET,
    PROGRESS_ACTIVE, // something happened, so more may soon
    PROGRESS_OVER,   // no task is out and none will come
};

struct thread_pool;

/** Borrows the engine, the configuration and the store, if any. NULL when memory runs out. */
struct thread_pool *thread_pool_create(const struct engine *engine,
                                       const struct search_config *config,
                                       const struct worker_store *store, int size);
/** Takes NULL. */
void thread_pool_destroy(struct thread_pool *pool);

/** Works until `progress` says that it is over. `searching` tells it whether the first thread has
 *  broken off a search to call it. */
void thread_pool_run(struct thread_pool *pool,
                     enum progress_outcome (*progress)(void *context, bool searching),
                     void *context);

// Only `progress` may call these. Threads are numbered from 0.

void thread_pool_assign(struct thread_pool *pool, int number, struct cursor task);
void thread_pool_cancel(struct thread_pool *pool, int number, uint64_t serial);
/** Gives a report, if there is one. It holds until that thread is next assigned a task. */
bool thread_pool_collect(struct thread_pool *pool, int *number, struct cursor *report);
/** Gives a receipt, if the store has one that belongs to no task. It holds until the next call. */
bool thread_pool_poll_store(struct thread_pool *pool, struct cursor *receipt);
