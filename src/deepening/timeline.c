#include "deepening/timeline.h"

#include "base/clock.h"

#include <math.h>

struct tilestar_timeline timeline_unlimited(void)
{
    return (struct tilestar_timeline){.seconds = INFINITY};
}

static double now(const tilestar_timeline *timeline)
{
    return timeline->clock ? timeline->clock(timeline->clock_context) : clock_seconds();
}

void timeline_begin(tilestar_timeline *timeline)
{
    timeline->log.size = 0;
    timeline->log.failed = false;
    timeline->lap = now(timeline);
    timeline->deadline = timeline->lap + timeline->seconds;
}

bool timeline_carry_on(tilestar_timeline *timeline)
{
    return (!timeline->carry_on || timeline->carry_on(timeline->poll_context)) &&
           (isinf(timeline->deadline) || now(timeline) < timeline->deadline);
}

bool timeline_allows_iteration(tilestar_timeline *timeline)
{
    size_t count = tilestar_timeline_iterations(timeline);
    if (count == 0)
        return true;
    if (!timeline_carry_on(timeline))
        return false;
    if (!timeline->has_foresight || count < 2)
        return true;
    const struct effort *last = &timeline_iterations(timeline)[count - 1].effort;
    const struct effort *before = &timeline_iterations(timeline)[count - 2].effort;
    double branching = (double)(last->generated + 1) / (double)(before->generated + 1);
    return now(timeline) + last->seconds * branching <= timeline->deadline;
}

void timeline_log(tilestar_timeline *timeline, int64_t bound, uint64_t expanded, uint64_t generated,
                  bool complete)
{
    double began = timeline->lap;
    timeline->lap = now(timeline);
    struct iteration iteration = {
        bound, {expanded, generated, timeline->lap - began}, .complete = complete};
    bytes_put(&timeline->log, &iteration, sizeof iteration);
}

void tilestar_timeline_set_seconds(tilestar_timeline *timeline, double seconds)
{
    if (timeline)
        timeline->seconds = seconds > 0 ? seconds : 0;
}

void tilestar_timeline_set_foresight(tilestar_timeline *timeline, int foresight)
{
    if (timeline)
        timeline->has_foresight = foresight;
}

void tilestar_timeline_set_clock(tilestar_timeline *timeline, double (*clock)(void *context),
                                 void *context)
{
    if (!timeline)
        return;
    timeline->clock = clock;
    timeline->clock_context = context;
}

void tilestar_timeline_set_poll(tilestar_timeline *timeline, int (*carry_on)(void *context),
                                void *context)
{
    if (!timeline)
        return;
    timeline->carry_on = carry_on;
    timeline->poll_context = context;
}

size_t tilestar_timeline_iterations(const tilestar_timeline *timeline)
{
    return timeline ? timeline->log.size / sizeof(struct iteration) : 0;
}

double tilestar_timeline_measure(const tilestar_timeline *timeline, size_t iteration,
                                 tilestar_measure measure)
{
    if (iteration >= tilestar_timeline_iterations(timeline))
        return NAN;
    return iteration_measure(&timeline_iterations(timeline)[iteration], measure, 1);
}
