#include "mpi/ranks.h"

#include "base/clock.h"
#include "mpi/launcher.h"

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static bool has_started(void)
{
    int started;
    MPI_Initialized(&started);
    return started;
}

// Starting MPI for one process takes a third of a second, and fails where ssh is missing.
static bool is_alone(void)
{
#ifdef SMPI_H
    return false; // the simulator launches without a word in the environment
#else
    return launcher_kind() == LAUNCHER_NONE || launcher_tasks() == 1;
#endif
}

bool ranks_start(struct ranks *ranks, struct error *error)
{
    *ranks = (struct ranks){.count = 1, .node_count = 1, .may_use_threads = true};
    if (is_alone())
        return true;
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    ranks->may_use_threads = provided >= MPI_THREAD_FUNNELED;
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks->count);
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    ranks->node = MPI_Comm_c2f(node);
    MPI_Comm_rank(node, &ranks->node_rank);
    MPI_Comm_size(node, &ranks->node_count);
    return ranks->count >= launcher_tasks() ||
           error_refuse(error,
                        "the launcher started %d processes, but MPI joins only %d; use the mpirun "
                        "of the MPI that tilestar was built with, or srun with --mpi=pmix for "
                        "Open MPI and --mpi=pmi2 for MPICH",
                        launcher_tasks(), ranks->count);
}

void ranks_end(const struct ranks *ranks)
{
    if (!has_started())
        return;
    MPI_Comm node = MPI_Comm_f2c(ranks->node);
    MPI_Comm_free(&node);
    MPI_Finalize();
}

void ranks_abort(void)
{
    if (has_started())
        MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
    quick_exit(EXIT_FAILURE);
}

static void await(MPI_Request *request)
{
    double began = clock_seconds();
    for (int done; MPI_Test(request, &done, MPI_STATUS_IGNORE), !done;)
        clock_nap(began);
}

static void broadcast_from(int root, void *data, size_t size)
{
    MPI_Request request;
    MPI_Ibcast(data, (int)size, MPI_BYTE, root, MPI_COMM_WORLD, &request);
    await(&request);
}

void ranks_broadcast(const struct ranks *ranks, void *data, size_t size)
{
    if (ranks->count > 1)
        broadcast_from(0, data, size);
}

void ranks_gather(const struct ranks *ranks, const void *own, void *all, size_t size)
{
    if (ranks->count == 1) {
        memcpy(all, own, size);
        return;
    }
    MPI_Request request;
    MPI_Igather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, 0, MPI_COMM_WORLD, &request);
    await(&request);
}

void ranks_share_on_node(const struct ranks *ranks, const void *own, void *all, size_t size)
{
    if (ranks->node_count == 1) {
        memcpy(all, own, size);
        return;
    }
    MPI_Request request;
    MPI_Iallgather(own, (int)size, MPI_BYTE, all, (int)size, MPI_BYTE, MPI_Comm_f2c(ranks->node),
                   &request);
    await(&request);
}

bool ranks_agree(const struct ranks *ranks, bool succeeded, struct error *error)
{
    if (ranks->count == 1)
        return succeeded;
    int own = succeeded ? ranks->count : ranks->rank, first_to_fail;
    MPI_Request request;
    MPI_Ireduce(&own, &first_to_fail, 1, MPI_INT, MPI_MIN, 0, MPI_COMM_WORLD, &request);
    await(&request);
    broadcast_from(0, &first_to_fail, sizeof first_to_fail);
    if (first_to_fail == ranks->count)
        return true;
    broadcast_from(first_to_fail, error, sizeof *error);
    return false;
}
