// How many threads each rank runs, and on which cores.
#pragma once

#include "mpi/ranks.h"
#include "request/console.h"

#include <sched.h>

struct placement {
    int *threads; // of each rank
    cpu_set_t own_cores, node_cores;
    int node_threads; // that can work at once while the node's other ranks wait
};

/** All ranks call this together. `wanted` is 0 for the default. Warns of a harmful binding. */
bool placement_settle(struct placement *placement, const struct ranks *ranks, int wanted,
                      const struct console *console, struct error *error);
void placement_free(struct placement *placement);

/** Lets this rank's threads use the cores of all the node's ranks, or only its own again. */
void placement_spread(const struct placement *placement, bool over_node);
