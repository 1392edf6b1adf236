// Goes before each file that calls MPI, so that the simulator's own time is charged to no rank.
#pragma once

#include "host.h"

#include <mpi.h>

// What other ranks can observe must wait for this rank's computing. What it observes need not.
#define OBSERVED(call) (host_leave(true), host_enter(call))
#define OBSERVING(call) (host_leave(false), host_enter(call))

#define MPI_Init_thread(...) OBSERVED(MPI_Init_thread(__VA_ARGS__))
#define MPI_Comm_split_type(...) OBSERVED(MPI_Comm_split_type(__VA_ARGS__))
#define MPI_Finalize() OBSERVED(MPI_Finalize())
#define MPI_Test(...) OBSERVING(MPI_Test(__VA_ARGS__))
#define MPI_Testsome(...) OBSERVING(MPI_Testsome(__VA_ARGS__))
#define MPI_Recv(...) (host_note_receive(), OBSERVING(MPI_Recv(__VA_ARGS__)))
#define MPI_Isend(data, size, type, rank, ...) \
    OBSERVED((host_note_send(rank), MPI_Isend(data, size, type, rank, __VA_ARGS__)))

// SMPI 3.32 keeps the parts of a nonblocking collective in a list that every later message walks.
#define BLOCKING(call, request) (*(request) = MPI_REQUEST_NULL, OBSERVED(call))
#define MPI_Ibcast(a, b, c, d, e, request) BLOCKING(MPI_Bcast(a, b, c, d, e), request)
#define MPI_Ireduce(a, b, c, d, e, f, g, request) BLOCKING(MPI_Reduce(a, b, c, d, e, f, g), request)
#define MPI_Iallgather(a, b, c, d, e, f, g, request) \
    BLOCKING(MPI_Allgather(a, b, c, d, e, f, g), request)
#define MPI_Igather(a, b, c, d, e, f, g, h, request) \
    BLOCKING(MPI_Gather(a, b, c, d, e, f, g, h), request)

// Most probes find nothing, and each would cost the simulator several switches between ranks.
#define MPI_Iprobe(source, tag, group, arrived, status)                                  \
    (host_expects_message() ? OBSERVING(MPI_Iprobe(source, tag, group, arrived, status)) \
                            : (*(arrived) = 0))
