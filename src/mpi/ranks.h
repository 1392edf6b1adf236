// The processes of a job, and what they do together. No rank spins while it waits for the others.
// A failure of MPI itself ends the whole job.
#pragma once

#include "request/console.h"

#include <stddef.h>

struct ranks {
    int rank, count;
    int node_rank, node_count; // among those that share this one's memory
    int node;                  // their communicator, by its number
    bool may_use_threads;
};

/** The seconds after which a silent rank counts as lost: TILESTAR_PATIENCE. */
double ranks_patience(void);

/** Every process calls this once. Call `ranks_end` after it, even if it fails. Ends the process if
 *  the others do not call it within that patience. */
bool ranks_start(struct ranks *ranks, const struct console *console, struct error *error);
void ranks_end(const struct ranks *ranks);

// Every rank must make the same calls of these, in the same order.

/** From rank 0. */
void ranks_broadcast(const struct ranks *ranks, void *data, size_t size);
/** Rank 0's `all` receives `size` bytes of each rank. */
void ranks_gather(const struct ranks *ranks, const void *own, void *all, size_t size);
/** Every rank's `all` receives `size` bytes of each rank of its node. */
void ranks_share_on_node(const struct ranks *ranks, const void *own, void *all, size_t size);
/** Whether all succeeded. If not, each gets the error of the first that did not. */
bool ranks_agree(const struct ranks *ranks, bool succeeded, struct error *error);

/** Ends all ranks at once with status 1, when they cannot agree to stop. */
_Noreturn void ranks_abort(void);
