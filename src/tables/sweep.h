// Breadth-first search of a pattern's placements, outwards from the goal, by all threads. It works
// on whole rows of bits: each slot has a row, with a bit for each rank.
#pragma once

#include "tables/build_progress.h"
#include "tables/pattern.h"
#include "tables/slots.h"

enum { RANKS_PER_WORD = 64 };

static inline size_t words_per_slot(int members)
{
    return (rank_count(members) + RANKS_PER_WORD - 1) / RANKS_PER_WORD;
}

enum { MOST_RERANKINGS = MAX_MEMBERS * (2 * MAX_MEMBERS + 1) };

/** The new rank when the member that is `from`-th in reading order moves up to `reach` places
 *  later or earlier: after[from * (2 * reach + 1) + reach + gain], or 0 if it cannot. `reach`
 *  is at most MAX_MEMBERS. Returns how many words that is. */
int list_rerankings(int members, int reach, uint32_t rank, uint32_t after[MOST_RERANKINGS]);

/** Fills `reranking_count` words with all that a pattern's slides can do to its ranks. */
void tabulate_rerankings(const struct pattern *pattern, uint32_t *rerankings);
size_t reranking_count(const struct pattern *pattern);
/** Of those, the new rank by the old when the `from`-th member in reading order becomes `to`-th. */
const uint32_t *reranking(const struct pattern *pattern, const uint32_t *rerankings, int from,
                          int to);

/** A slide to another slot. */
struct edge {
    struct slide slide;
    uint32_t cells;         // after it
    const uint64_t *nearer; // the ranks there that are one step nearer to the goal; NULL for none
    const uint32_t *there;  // [rank before the slide]: the rank after it
    const uint32_t *back;   // the inverse; NULL where the slide keeps the order
};

/** The placements of one slot that are at one distance. */
struct layer {
    uint32_t slot;
    int distance;
    const uint64_t *ranks;
    const struct edge *edges; // those with `nearer` ranks first; none at distance 0
    int edge_count, nearer_count;
};

/** Threads call this at once, but for different slots, and only after all smaller distances. */
typedef void layer_recorder(void *context, const struct layer *layer);

/** Completes the present stage of `progress`. */
bool sweep_pattern(const struct pattern *pattern, const struct slots *slots, layer_recorder *record,
                   void *context, struct build_progress *progress, struct error *error);

/** The memory that it takes, its slots included. */
uint64_t sweep_bytes(const struct pattern *pattern, uint32_t slot_count);
