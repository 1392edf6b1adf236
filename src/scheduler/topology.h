// Numbers the workers of a job: its searching threads, rank by rank.
#pragma once

#include <stdbool.h>

struct worker_range {
    int first, count;
};

struct address {
    int rank, thread;
};

struct topology {
    int ranks, workers;
    int spared;        // 1 if the first thread of rank 0 only deals and writes, else 0
    int *first_worker; // of each rank, and one more entry that counts them all
    int *rank_of_worker;
};

/** `threads` has each rank's. False when memory runs out; free the topology even then. */
bool topology_init(struct topology *topology, int ranks, const int *threads);
void topology_free(struct topology *topology);

int topology_worker_at(const struct topology *topology, struct address address);
struct address topology_address_of(const struct topology *topology, int worker);
struct worker_range topology_rank(const struct topology *topology, int rank);
/** Lists all workers: the first of each rank, then the second of each, and so on. */
void topology_interleave(const struct topology *topology, int *workers);
