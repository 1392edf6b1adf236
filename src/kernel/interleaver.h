// The bookkeeping of an engine's `expand` that works on several boards in turns, each in a search
// context: it takes boards from the feed, records their iterations, and gives them back.
#pragma once

#include "engine/engine.h"
#include "kernel/search_limits.h"

enum { MOST_CONTEXTS = 8, MOST_PLACED = 8, NO_BOARD = -1 };

/** What is known of the board that a search context works on. */
struct board_record {
    const struct query *query; // NULL while the search context is idle
    int64_t estimate;
    struct iteration iterations[MAX_PATH / BOUND_STEP + 1];
    size_t iteration_count;
    double began; // `share` when the present iteration began
};

/** The caller sets the first two groups of fields, and zeroes the rest. */
struct interleaver {
    const struct feed *feed;
    struct poller *poller;
    struct error *error;

    /** Makes start nodes and estimates them, for up to `placed_together` boards at a time, because
     *  that too waits for memory. False if the tables prove wrong. */
    bool (*place)(void *context, const struct query *const *queries, int count,
                  uint32_t *estimates);
    void *context;
    int placed_together;
    const char *tables; // their name
    uint32_t longest;   // no board needs more moves

    bool feed_is_empty, failed;
    struct board_record records[MOST_CONTEXTS];
    int busy;     // how many search contexts have a board
    double share; // elapsed seconds, each divided by how many search contexts were busy
    double now;   // when `share` was last updated

    const struct query *queries[MOST_PLACED]; // that were placed last
    uint32_t estimates[MOST_PLACED];
    int taken, begun;
};

/** Gives an idle search context the next board that needs a search. Returns its number among those
 *  placed last, or NO_BOARD. */
int interleaver_assign(struct interleaver *interleaver, int context);

static inline const struct query *interleaver_query(const struct interleaver *interleaver,
                                                    int context)
{
    return interleaver->records[context].query;
}

/** Notes an iteration that has ended, and its seconds. */
void interleaver_log(struct interleaver *interleaver, int context, struct iteration iteration);
/** After a complete iteration: whether there is to be another. If not, the context is idle now. */
bool interleaver_goes_on(struct interleaver *interleaver, int context);

// Each gives the board back, which leaves the context idle.
void interleaver_solved(struct interleaver *interleaver, int context, const uint8_t *moves,
                        size_t length);
void interleaver_at_limit(struct interleaver *interleaver, int context, int64_t next_bound,
                          uint32_t frontier_size, uint64_t frontier_hash);
/** Logs the unfinished iteration too. */
void interleaver_stopped(struct interleaver *interleaver, int context, struct iteration iteration);

/** Once all contexts are idle: gives back the boards that none began. False after a failure. */
bool interleaver_end(struct interleaver *interleaver);

/** Always false. */
bool fail_without_way_to_goal(const char *tables, struct error *error);
