// Who is who in a job. Workers are its threads, numbered rank by rank. In a large job the ranks
// from 1 on form groups, whose workers are a gang; the group's first rank is the gang's foreman.
#pragma once

#include <stdbool.h>

enum { NO_GANG = -1 };

struct worker_range {
    int first, count;
};

struct address {
    int rank, thread;
};

struct topology {
    int ranks, workers;
    int spared;                 // threads of rank 0 that are no workers
    int group_size, gang_count; // 1 and 0 in a small job
    int largest_gang;           // in workers; those of rank 0 count as one
    int *first_worker;          // of each rank, and one more entry that counts them all
    int *rank_of_worker;
};

/** `threads` has each rank's. False when memory runs out; free the topology even then. */
bool topology_init(struct topology *topology, int ranks, const int *threads);
void topology_free(struct topology *topology);

int topology_worker_at(const struct topology *topology, struct address address);
struct address topology_address_of(const struct topology *topology, int worker);
struct worker_range topology_rank(const struct topology *topology, int rank);

/** The gang that the rank belongs to, or NO_GANG. */
int topology_gang_of(const struct topology *topology, int rank);
struct worker_range topology_gang(const struct topology *topology, int gang);
int topology_foreman(const struct topology *topology, int gang);
