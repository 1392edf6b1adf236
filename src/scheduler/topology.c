#include "scheduler/topology.h"

#include <math.h>
#include <stdlib.h>

// From so many threads on, the first of rank 0 only deals and writes: all would wait for its share.
enum { THREADS_TO_SPARE_ONE = 64 };
enum { MOST_WORKERS_WITHOUT_GANGS = 128 };

// With as many gangs as each has members, rank 0 hears of as many lots as a foreman of slices.
static void form_gangs(struct roster *roster)
{
    int others = roster->workers - roster->first_worker[1];
    if (roster->workers <= MOST_WORKERS_WITHOUT_GANGS || !others)
        return;
    roster->group_size = (int)ceil(sqrt(roster->workers) * (roster->ranks - 1) / others);
    roster->gang_count = (roster->ranks - 2) / roster->group_size + 1;
    roster->largest_gang = roster_rank(roster, 0).count;
    for (int gang = 0; gang < roster->gang_count; gang++)
        if (roster_gang(roster, gang).count > roster->largest_gang)
            roster->largest_gang = roster_gang(roster, gang).count;
}

bool roster_init(struct roster *roster, int ranks, const int *threads)
{
    int all = 0;
    for (int rank = 0; rank < ranks; rank++)
        all += threads[rank];
    int spared = all >= THREADS_TO_SPARE_ONE;
    *roster = (struct roster){.ranks = ranks,
                              .workers = all - spared,
                              .spared = spared,
                              .group_size = 1,
                              .first_worker = calloc((size_t)ranks + 1, sizeof(int)),
                              .rank_of_worker = calloc((size_t)all + 1, sizeof(int))};
    if (!roster->first_worker || !roster->rank_of_worker)
        return false;
    for (int rank = 0, worker = 0; rank < ranks; rank++) {
        for (int thread = rank ? 0 : spared; thread < threads[rank]; thread++)
            roster->rank_of_worker[worker++] = rank;
        roster->first_worker[rank + 1] = worker;
    }
    form_gangs(roster);
    return true;
}

void roster_free(struct roster *roster)
{
    free(roster->first_worker);
    free(roster->rank_of_worker);
}

static int first_thread(const struct roster *roster, int rank)
{
    return rank ? 0 : roster->spared;
}

int roster_worker_at(const struct roster *roster, struct address address)
{
    return roster->first_worker[address.rank] + address.thread - first_thread(roster, address.rank);
}

struct address roster_address_of(const struct roster *roster, int worker)
{
    int rank = roster->rank_of_worker[worker];
    return (struct address){rank, worker - roster->first_worker[rank] + first_thread(roster, rank)};
}

static struct worker_range workers_of_ranks(const struct roster *roster, int first, int count)
{
    int end = first + count < roster->ranks ? first + count : roster->ranks;
    return (struct worker_range){roster->first_worker[first],
                                 roster->first_worker[end] - roster->first_worker[first]};
}

struct worker_range roster_rank(const struct roster *roster, int rank)
{
    return workers_of_ranks(roster, rank, 1);
}

int roster_gang_of(const struct roster *roster, int rank)
{
    return rank && roster->gang_count ? (rank - 1) / roster->group_size : NO_GANG;
}

struct worker_range roster_gang(const struct roster *roster, int gang)
{
    return workers_of_ranks(roster, roster_foreman(roster, gang), roster->group_size);
}

int roster_foreman(const struct roster *roster, int gang)
{
    return 1 + gang * roster->group_size;
}
