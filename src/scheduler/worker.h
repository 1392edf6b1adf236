// Turns tasks into reports, on one thread.
#pragma once

#include "scheduler/messages.h"
#include "solver/solver.h"

struct range {
    uint64_t first, count;
};

/** A rank's share of a store. With one, workers make and keep their own boards, and rank 0 gets
 *  only receipts: see `struct work_source`. Several threads may call it at once. */
struct worker_store {
    /** Takes the first board's number and the count of boards off the order of a range. */
    struct range (*open_range)(void *context, struct cursor *order);
    /** Begins the search of the board whose number is in its answer, with the rest of the order. */
    void (*begin_board)(void *context, struct cursor *order, const struct search_config *config,
                        struct board_search *search);
    /** Logs encoded answers. */
    bool (*keep)(void *context, struct cursor answers, struct bytes *receipt, struct error *error);
    bool (*pack)(void *context, int thread, struct cursor order, struct poller *poller,
                 struct bytes *receipt, struct error *error);
    /** From the progress loop alone. May add to a receipt that belongs to no task. */
    void (*poll)(void *context, bool has_idle_thread, struct bytes *receipt);
    void *context;
};

/** Set `engine`, `config`, `store` and `thread`; the rest starts as zeros. The first task takes its
 *  memory, so that it lies near the thread that uses it. */
struct worker {
    const struct engine *engine;
    const struct search_config *config;
    const struct worker_store *store; // may be NULL
    int thread;
    struct solver solver;
    struct bytes searches; // an array, kept from task to task with its buffers
    struct bytes answers, to_expand, split, result, receipt, scratch;
};

/** Appends the report, which says so if the task failed. A task that the poller stops, even before
 *  it starts, is reported like any other, with what is left of it. */
void worker_do(struct worker *worker, struct cursor task, struct poller *poller,
               struct bytes *report);
void worker_free(struct worker *worker);
