// One thread's use of an engine.
#pragma once

#include "solver/board_search.h"

struct solver {
    const struct engine *engine;
    const struct search_config *config;
    void *workspace;
    struct task_result result; // of the last search
    uint64_t generated;        // by all its work so far, whether or not an answer counts it
};

/** Borrows the engine and the configuration. */
bool solver_init(struct solver *solver, const struct engine *engine,
                 const struct search_config *config, struct error *error);
/** Takes a zeroed solver too. */
void solver_free(struct solver *solver);

/** Carries the board searches on, in order, until all are done, `time_slice` seconds have passed or
 * the poller says stop. The first is always expanded. Sets the poller's deadline. */
bool solver_advance(struct solver *solver, struct board_search *searches, size_t count,
                    double time_slice, struct poller *poller, struct error *error);

/** Searches for up to `time_slice` seconds, into `solver->result`. Sets the poller's deadline. */
bool solver_search(struct solver *solver, const struct assignment *assignment, double time_slice,
                   struct poller *poller, struct error *error);
