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

struct roster {
    int ranks, workers;
    int spared;                 // threads of rank 0 that are no workers
    int group_size, gang_count; // 1 and 0 in a small job
    int largest_gang;           // in workers; those of rank 0 count as one
    int *first_worker;          // of each rank, and one more entry that counts them all
    int *rank_of_worker;
};

/** `threads` has each rank's. False when memory runs out; free the roster even then. */
bool roster_init(struct roster *roster, int ranks, const int *threads);
void roster_free(struct roster *roster);

int roster_worker_at(const struct roster *roster, struct address address);
struct address roster_address_of(const struct roster *roster, int worker);
struct worker_range roster_rank(const struct roster *roster, int rank);

/** The gang that the rank belongs to, or NO_GANG. */
int roster_gang_of(const struct roster *roster, int rank);
struct worker_range roster_gang(const struct roster *roster, int gang);
int roster_foreman(const struct roster *roster, int gang);
