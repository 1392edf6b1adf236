// What the handles of tilestar/tilestar.h stand for.
#pragma once

#include "farm/farm.h"
#include "tilestar/tilestar.h"

struct tilestar_tables {
    struct engine *engine;
    struct puzzle puzzle;
};

struct tilestar_solver {
    struct terms terms;
    int threads;
    atomic_bool stop;
    struct farm *farm;
    bool wants_first_moves;
    struct error error;

    // The call under way, or the last.
    const uint8_t *boards;
    size_t count, supplied;
    struct answer *answers; // one that has not come has the status ANSWER_STATUSES
};

static inline tilestar_result result_of(const struct error *error)
{
    return error->fault == FAULT_REFUSED   ? TILESTAR_REFUSED
           : error->fault == FAULT_STOPPED ? TILESTAR_CANCELLED
                                           : TILESTAR_FAILED;
}
