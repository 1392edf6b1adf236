// The scheduler's transport, over MPI. Rank 0 and each other rank also send heartbeats, so that a
// rank which has died or frozen without its launcher's knowing cannot make the job hang.
#pragma once

#include "mpi/ranks.h"
#include "scheduler/transport.h"

/** Gets a sentence for the user just before the job is aborted. */
struct abort_notice {
    void (*say)(void *context, const char *text);
    void *context;
};

/** All ranks open it, and close it, together. False when memory runs out. */
bool transport_open(struct transport *transport, const struct ranks *ranks,
                    struct abort_notice abort_notice);
/** Waits until all that was sent has arrived, and drops what nobody has received. */
void transport_close(struct transport *transport);
