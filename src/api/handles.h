// What the handles of tilestar/tilestar.h stand for.
#pragma once

#include "scheduler/master.h"
#include "tilestar/tilestar.h"

struct tilestar_options {
    struct method method;
    enum kernel_choice kernel;
    char *folder;
    int (*progress)(void *context, const char *task, double share_done);
    void *context;
    struct error error;
};

struct tilestar_tables {
    struct engine *engine;
    struct puzzle puzzle;
};

struct tilestar_solver {
    struct search_config config;
    int threads;
    atomic_bool stop;
    struct master *master;
    bool wants_first_moves;
    struct error error;

    // The call under way, or the last.
    const uint8_t *boards;
    size_t count, supplied;
    struct answer *answers;
};

/** Stands in for an answer that has not come. */
static const struct answer NO_ANSWER = {
    .status = ANSWER_STATUSES, .cost = COST_NONE, .lower_bound = COST_NONE};

// OpenMP ends the process if it cannot make the threads that it is asked for.
static inline bool is_thread_count(int threads)
{
    return threads >= 0 && threads <= TILESTAR_MAX_THREADS;
}

static inline tilestar_result result_of(const struct error *error)
{
    return error->fault == FAULT_REFUSED   ? TILESTAR_REFUSED
           : error->fault == FAULT_STOPPED ? TILESTAR_CANCELLED
                                           : TILESTAR_FAILED;
}
