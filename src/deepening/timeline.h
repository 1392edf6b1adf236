// The deadline and the log of a run.
#pragma once

#include "base/bytes.h"
#include "base/effort.h"
#include "tilestar/deepening.h"

/** Searches look at the timeline after expanding so many nodes. */
enum { TIMELINE_POLL_INTERVAL = 256 };

struct tilestar_timeline {
    double seconds;
    bool has_foresight;
    double (*clock)(void *context);
    int (*carry_on)(void *context);
    void *clock_context, *poll_context;
    double deadline, lap; // `lap` is when the present iteration began
    struct bytes log;     // of `struct iteration`
};

struct tilestar_timeline timeline_unlimited(void);
void timeline_begin(tilestar_timeline *timeline);
/** False means stop now. */
bool timeline_carry_on(tilestar_timeline *timeline);
/** The same before an iteration, with foresight. */
bool timeline_allows_iteration(tilestar_timeline *timeline);
/** Ends an iteration. */
void timeline_log(tilestar_timeline *timeline, int64_t bound, uint64_t expanded, uint64_t generated,
                  bool complete);

static inline const struct iteration *timeline_iterations(const tilestar_timeline *timeline)
{
    return (const struct iteration *)(const void *)timeline->log.data;
}
