// How the processes that a launcher has started become the ranks of one job.
#pragma once

#include "mpi/ranks.h"
#include "request/console.h"
#include "request/request.h"

/** Starts MPI, and refuses ranks that were given different work, since only rank 0's would be done.
 *  All ranks get the same outcome. Call `ranks_end` after it, even if it fails. */
bool join_ranks(struct ranks *ranks, const struct request *request, const struct console *console,
                struct error *error);

/** The same check for a command that needs no job. It ends MPI again, and fails with an empty
 *  message: the console has had it. */
bool join_to_compare(const struct request *request, const struct console *console,
                     struct error *error);
