#include "scheduler/topology.h"

#include <math.h>
#include <stdlib.h>

// From so many threads on, the first of rank 0 only deals and writes: all would wait for its share.
enum { THREADS_TO_SPARE_ONE = 64 };
enum { MOST_WORKERS_WITHOUT_GANGS = 128 };

// With as many gangs as each has members, rank 0 hears of as many lots as a foreman of slices.
static void form_gangs(struct topology *topology)
{
    int others = topology->workers - topology->first_worker[1];
    if (topology->workers <= MOST_WORKERS_WITHOUT_GANGS || !others)
        return;
    topology->group_size = (int)ceil(sqrt(topology->workers) * (topology->ranks - 1) / others);
    topology->gang_count = (topology->ranks - 2) / topology->group_size + 1;
    topology->largest_gang = topology_rank(topology, 0).count;
    for (int gang = 0; gang < topology->gang_count; gang++)
        if (topology_gang(topology, gang).count > topology->largest_gang)
            topology->largest_gang = topology_gang(topology, gang).count;
}

bool topology_init(struct topology *topology, int ranks, const int *threads)
{
    int all = 0;
    for (int rank = 0; rank < ranks; rank++)
        all += threads[rank];
    int spared = all >= THREADS_TO_SPARE_ONE;
    *topology = (struct topology){.ranks = ranks,
                                  .workers = all - spared,
                                  .spared = spared,
                                  .group_size = 1,
                                  .first_worker = calloc((size_t)ranks + 1, sizeof(int)),
                                  .rank_of_worker = calloc((size_t)all + 1, sizeof(int))};
    if (!topology->first_worker || !topology->rank_of_worker)
        return false;
    for (int rank = 0, worker = 0; rank < ranks; rank++) {
        for (int thread = rank ? 0 : spared; thread < threads[rank]; thread++)
            topology->rank_of_worker[worker++] = rank;
        topology->first_worker[rank + 1] = worker;
    }
    form_gangs(topology);
    return true;
}

void topology_free(struct topology *topology)
{
    free(topology->first_worker);
    free(topology->rank_of_worker);
}

static int first_thread(const struct topology *topology, int rank)
{
    return rank ? 0 : topology->spared;
}

int topology_worker_at(const struct topology *topology, struct address address)
{
    return topology->first_worker[address.rank] + address.thread -
           first_thread(topology, address.rank);
}

struct address topology_address_of(const struct topology *topology, int worker)
{
    int rank = topology->rank_of_worker[worker];
    return (struct address){rank,
                            worker - topology->first_worker[rank] + first_thread(topology, rank)};
}

static struct worker_range workers_of_ranks(const struct topology *topology, int first, int count)
{
    int end = first + count < topology->ranks ? first + count : topology->ranks;
    return (struct worker_range){topology->first_worker[first],
                                 topology->first_worker[end] - topology->first_worker[first]};
}

struct worker_range topology_rank(const struct topology *topology, int rank)
{
    return workers_of_ranks(topology, rank, 1);
}

int topology_gang_of(const struct topology *topology, int rank)
{
    return rank && topology->gang_count ? (rank - 1) / topology->group_size : NO_GANG;
}

struct worker_range topology_gang(const struct topology *topology, int gang)
{
    return workers_of_ranks(topology, topology_foreman(topology, gang), topology->group_size);
}

int topology_foreman(const struct topology *topology, int gang)
{
    return 1 + gang * topology->group_size;
}
