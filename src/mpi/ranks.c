#include "mpi/ranks.h"

#include "base/clock.h"
#include "mpi/launcher.h"

#include <errno.h>
#include <math.h>
#include <mpi.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static const double USUAL_PATIENCE_SECONDS = 600, SECONDS_BEFORE_NOTICE = 10;

double ranks_patience(void)
{
    const char *text = getenv("TILESTAR_PATIENCE");
    double seconds = text ? strtod(text, NULL) : 0;
    return seconds > 0 ? seconds : USUAL_PATIENCE_SECONDS;
}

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
    return !launcher_may_have_others();
#endif
}

struct watchdog {
    sem_t started; // MPI has
    const struct console *console;
};

static bool starts_within(struct watchdog *watchdog, double seconds)
{
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += (time_t)ceil(fmin(seconds, INT32_MAX));
    while (sem_timedwait(&watchdog->started, &deadline) != 0)
        if (errno != EINTR)
            return false;
    return true;
}

// It may use the console, since the first thread is blocked in MPI_Init_thread.
static void *watch_start(void *context)
{
    struct watchdog *watchdog = context;
    double patience = fmax(ranks_patience(), SECONDS_BEFORE_NOTICE);
    if (starts_within(watchdog, SECONDS_BEFORE_NOTICE))
        return NULL;
    if (launcher_rank() == 0)
        console_notice(watchdog->console, "waiting for the launcher's other tasks; if they do not "
                                          "run tilestar too, pass --alone");
    if (starts_within(watchdog, patience - SECONDS_BEFORE_NOTICE))
        return NULL;
    console_notice(watchdog->console, "the other tasks have not joined task %d in %g s",
                   launcher_rank(), patience);
    quick_exit(EXIT_FAILURE);
}

// MPI_Init_thread waits without end for a task that runs something else. Returns the thread level.
static int start_mpi(const struct console *console)
{
    struct watchdog watchdog = {.console = console};
    pthread_t thread;
    sem_init(&watchdog.started, 0, 0);
    bool is_watched = launcher_kind() != LAUNCHER_NONE &&
                      pthread_create(&thread, NULL, watch_start, &watchdog) == 0;
    int provided;
    MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &provided);
    sem_post(&watchdog.started);
    if (is_watched)
        pthread_join(thread, NULL);
    sem_destroy(&watchdog.started);
    return provided;
}

bool ranks_start(struct ranks *ranks, const struct console *console, struct error *error)
{
    *ranks = (struct ranks){.count = 1, .node_count = 1, .may_use_threads = true};
    if (is_alone())
        return true;
    ranks->may_use_threads = start_mpi(console) >= MPI_THREAD_FUNNELED;
    MPI_Comm_rank(MPI_COMM_WORLD, &ranks->rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks->count);
    MPI_Comm node;
    MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node);
    ranks->node = MPI_Comm_c2f(node);
    MPI_Comm_rank(node, &ranks->node_rank);
    MPI_Comm_size(node, &ranks->node_count);
    return ranks->count >= launcher_tasks() ||
           error_refuse(
               error,
               "the launcher started %d processes or more, but MPI joins only %d; use the "
               "mpirun of the MPI that tilestar was built with, or srun with --mpi=pmix for "
               "Open MPI and --mpi=pmi2 for MPICH; or pass --alone for separate jobs",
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
