// One thread's use of an engine.
#pragma once

#include "solver/board_search.h"

struct solver {
    const struct engine *engine;
    const struct terms *terms;
    void *workspace;
    struct findings findings; // of the last search
    uint64_t generated;       // by all its work so far, whether or not an answer counts it
};

/** Borrows the engine and the terms. */
bool solver_init(struct solver *solver, const struct engine *engine, const struct terms *terms,
                 struct error *error);
/** Takes a zeroed solver too. */
void solver_free(struct solver *solver);

/** Carries the pursuits on, in order, until all are done, `allowance` seconds have passed or the
 *  watch says stop. The first is always opened. Sets the watch's deadline. */
bool solver_pursue(struct solver *solver, struct pursuit *pursuits, size_t count, double allowance,
                   struct watch *watch, struct error *error);

/** Searches for up to `allowance` seconds, into `solver->findings`. Sets the watch's deadline. */
bool solver_search(struct solver *solver, const struct assignment *assignment, double allowance,
                   struct watch *watch, struct error *error);
