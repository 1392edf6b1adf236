#include "job/placement.h"

#include "mpi/launcher.h"
#include "scheduler/thread_pool.h"

#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

struct seat {
    int threads, cores;
};

/** Joins the cores of the node's ranks, and counts the ranks that have a core of this one. */
static int survey_node(struct placement *placement, const struct ranks *ranks, cpu_set_t *all)
{
    ranks_share_on_node(ranks, &placement->own_cores, all, sizeof *all);
    int sharers = 0;
    for (const cpu_set_t *other = all; other < all + ranks->node_count; other++) {
        cpu_set_t common;
        CPU_AND(&common, other, &placement->own_cores);
        sharers += CPU_COUNT(&common) > 0;
        CPU_OR(&placement->node_cores, &placement->node_cores, other);
    }
    return sharers ? sharers : 1;
}

static int own_threads(const struct ranks *ranks, int wanted, int sharers)
{
    if (!ranks->may_use_threads)
        return 1;
    if (!wanted && !getenv("OMP_NUM_THREADS"))
        wanted = cores_available() > sharers ? cores_available() / sharers : 1;
    return threads_granted(wanted);
}

static void warn_of_binding(const struct seat *seats, int count, const struct console *console)
{
    for (int rank = 0; launcher_kind() != LAUNCHER_NONE && rank < count; rank++) {
        const struct seat *seat = &seats[rank];
        if (seat->threads > seat->cores && seat->cores < sysconf(_SC_NPROCESSORS_ONLN)) {
            console_notice(console, "the %d threads of rank %d are bound to %d core%s; %s",
                           seat->threads, rank, seat->cores, seat->cores == 1 ? "" : "s",
                           launcher_binding_cure());
            return;
        }
    }
}

static void share_out(struct placement *placement, const struct ranks *ranks, int wanted,
                      cpu_set_t *node_sets, struct seat *seats)
{
    sched_getaffinity(0, sizeof placement->own_cores, &placement->own_cores);
    int sharers = survey_node(placement, ranks, node_sets);
    struct seat own = {own_threads(ranks, wanted, sharers), cores_available()};
    ranks_gather(ranks, &own, seats, sizeof own);
    for (int rank = 0; rank < ranks->count; rank++)
        placement->threads[rank] = seats[rank].threads;
    ranks_broadcast(ranks, placement->threads, (size_t)ranks->count * sizeof(int));

    int all = own.threads * ranks->node_count, cores = CPU_COUNT(&placement->node_cores);
    placement->node_threads = all < cores ? all : cores;
    // Threads that OpenMP has pinned itself stay where they are.
    if (placement->node_threads < own.threads || !ranks->may_use_threads ||
        omp_get_proc_bind() != omp_proc_bind_false)
        placement->node_threads = own.threads;
}

bool placement_settle(struct placement *placement, const struct ranks *ranks, int wanted,
                      const struct console *console, struct error *error)
{
    *placement = (struct placement){.threads = calloc((size_t)ranks->count, sizeof(int))};
    cpu_set_t *node_sets = calloc((size_t)ranks->node_count, sizeof *node_sets);
    struct seat *seats = calloc((size_t)ranks->count, sizeof *seats);
    bool has_memory = (placement->threads && node_sets && seats) || error_no_memory(error);
    bool settled = ranks_agree(ranks, has_memory, error) && has_memory;
    if (settled)
        share_out(placement, ranks, wanted, node_sets, seats);
    if (settled && ranks->rank == 0)
        warn_of_binding(seats, ranks->count, console);
    free(node_sets);
    free(seats);
    return settled;
}

void placement_free(struct placement *placement)
{
    free(placement->threads);
}

void placement_spread(const struct placement *placement, bool over_node)
{
    if (CPU_EQUAL(&placement->own_cores, &placement->node_cores) ||
        omp_get_proc_bind() != omp_proc_bind_false)
        return;
    const cpu_set_t *cores = over_node ? &placement->node_cores : &placement->own_cores;
#pragma omp parallel num_threads(placement->node_threads)
    sched_setaffinity(0, sizeof *cores, cores);
}
