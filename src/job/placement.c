#include "job/placement.h"

#include "base/control_group.h"
#include "base/threads.h"
#include "mpi/launcher.h"

#include <omp.h>
#include <stdlib.h>
#include <unistd.h>

struct rank_size {
    int threads, cores;
    bool was_unpinned;
};

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

static bool openmp_pins_threads(void)
{
    return omp_get_proc_bind() != omp_proc_bind_false;
}

// Where OpenMP pins threads, the first one has only its own place left, so add the other places.
static void find_own_cores(cpu_set_t *cores)
{
    sched_getaffinity(0, sizeof *cores, cores);
    for (int place = 0; openmp_pins_threads() && place < omp_get_num_places(); place++) {
        int ids[CPU_SETSIZE], count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE)
            continue;
        omp_get_place_proc_ids(place, ids);
        for (int at = 0; at < count; at++)
            CPU_SET(ids[at], cores);
    }
}

static void move_threads(int threads, const cpu_set_t *cores)
{
#pragma omp parallel num_threads(threads)
    sched_setaffinity(0, sizeof *cores, cores);
}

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

static struct rank_size place_own_threads(struct placement *placement, const struct ranks *ranks,
                                          int wanted, cpu_set_t *node_sets)
{
    find_own_cores(&placement->own_cores);
    int sharers = survey_node(placement, ranks, node_sets);
    if (!wanted)
        wanted = threads_by_default(sharers, ranks->node_count);
    struct rank_size own = {.threads = ranks->may_use_threads ? threads_granted(wanted) : 1,
                            .cores = omp_get_num_procs(),
                            .was_unpinned = sharers > 1 && openmp_pins_threads()};
    // OpenMP knows nothing of other ranks, and pins the threads of each from the same first core.
    if (own.was_unpinned)
        move_threads(own.threads, &placement->own_cores);

    int cores = smaller(CPU_COUNT(&placement->node_cores), control_group_cores(""));
    placement->node_threads = smaller(own.threads * ranks->node_count, cores);
    // Under OpenMP's pinning the team keeps its size: threads that it starts later are pinned anew.
    if (placement->node_threads < own.threads || !ranks->may_use_threads || openmp_pins_threads())
        placement->node_threads = own.threads;
    return own;
}

static void warn_of_binding(const struct rank_size *sizes, int count, const struct console *console)
{
    for (int rank = 0; launcher_kind() != LAUNCHER_NONE && rank < count; rank++) {
        const struct rank_size *size = &sizes[rank];
        if (size->threads > size->cores && size->cores < sysconf(_SC_NPROCESSORS_ONLN)) {
            console_notice(console, "the %d threads of rank %d are bound to %d core%s; %s",
                           size->threads, rank, size->cores, size->cores == 1 ? "" : "s",
                           launcher_binding_advice());
            return;
        }
        if (size->was_unpinned) {
            console_notice(console,
                           "OMP_PROC_BIND or OMP_PLACES would pin several ranks to the same cores, "
                           "so their threads are not pinned; have the launcher give each rank its "
                           "own cores");
            return;
        }
    }
}

bool placement_settle(struct placement *placement, const struct ranks *ranks, int wanted,
                      const struct console *console, struct error *error)
{
    *placement = (struct placement){.threads = calloc((size_t)ranks->count, sizeof(int))};
    cpu_set_t *node_sets = calloc((size_t)ranks->node_count, sizeof *node_sets);
    struct rank_size *sizes = calloc((size_t)ranks->count, sizeof *sizes);
    bool has_memory = (placement->threads && node_sets && sizes) || error_no_memory(error);
    bool settled = ranks_agree(ranks, has_memory, error) && has_memory;
    if (settled) {
        struct rank_size own = place_own_threads(placement, ranks, wanted, node_sets);
        ranks_gather(ranks, &own, sizes, sizeof own);
        for (int rank = 0; rank < ranks->count; rank++)
            placement->threads[rank] = sizes[rank].threads;
        ranks_broadcast(ranks, placement->threads, (size_t)ranks->count * sizeof(int));
    }
    if (settled && ranks->rank == 0)
        warn_of_binding(sizes, ranks->count, console);
    free(node_sets);
    free(sizes);
    return settled;
}

void placement_free(struct placement *placement)
{
    free(placement->threads);
}

void placement_spread(const struct placement *placement, bool over_node)
{
    if (!CPU_EQUAL(&placement->own_cores, &placement->node_cores) && !openmp_pins_threads())
        move_threads(placement->node_threads,
                     over_node ? &placement->node_cores : &placement->own_cores);
}
