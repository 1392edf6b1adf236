// What searching has cost.
#pragma once

#include "tilestar/common.h"

#include <stdbool.h>
#include <stddef.h>

struct effort {
    uint64_t expanded, generated;
    double seconds;
};

static inline void effort_add(struct effort *total, struct effort more)
{
    total->expanded += more.expanded;
    total->generated += more.generated;
    total->seconds += more.seconds;
}

struct iteration {
    int64_t bound; // for a beam, the cost of the best solution once it has ended
    struct effort effort;
    bool complete;  // it was not stopped and, unless it is a beam, met no goal
    uint32_t width; // of a beam; else 0
};

/** How often 1 must be doubled to reach a beam's width. It differs for each beam of a board. */
int width_doublings(uint32_t width);

/** How many of these iterations it takes, all complete, to generate `most_nodes`. 0 if they do not,
 *  or `most_nodes` is 0. */
size_t iterations_reaching(const struct iteration *iterations, size_t count, uint64_t most_nodes);

/** NaN for a measure that there is not. The bound is divided by `scale`. */
double iteration_measure(const struct iteration *iteration, tilestar_measure measure,
                         int64_t scale);
