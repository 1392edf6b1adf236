#include "scheduler/topology.h"

#include <stdlib.h>

// From so many threads on, the first of rank 0 only deals and writes, since a slow answer from it
// would cost the others more than its own searching gives. Simulated, a dataset on 64 ranks takes
// 2% longer if it searches.
enum { THREADS_TO_SPARE_ONE = 64 };

bool topology_init(struct topology *topology, int ranks, const int *threads)
{
    int all = 0;
    for (int rank = 0; rank < ranks; rank++)
        all += threads[rank];
    int spared = all >= THREADS_TO_SPARE_ONE;
    *topology = (struct topology){.ranks = ranks,
                                  .workers = all - spared,
                                  .spared = spared,
                                  .first_worker = calloc((size_t)ranks + 1, sizeof(int)),
                                  .rank_of_worker = calloc((size_t)all + 1, sizeof(int))};
    if (!topology->first_worker || !topology->rank_of_worker)
        return false;
    for (int rank = 0, worker = 0; rank < ranks; rank++) {
        for (int thread = rank ? 0 : spared; thread < threads[rank]; thread++)
            topology->rank_of_worker[worker++] = rank;
        topology->first_worker[rank + 1] = worker;
    }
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

struct worker_range topology_rank(const struct topology *topology, int rank)
{
    int first = topology->first_worker[rank];
    return (struct worker_range){first, topology->first_worker[rank + 1] - first};
}

void topology_interleave(const struct topology *topology, int *workers)
{
    for (int place = 0, listed = 0; listed < topology->workers; place++)
        for (int rank = 0; rank < topology->ranks; rank++)
            if (place < topology_rank(topology, rank).count)
                workers[listed++] = topology->first_worker[rank] + place;
}
