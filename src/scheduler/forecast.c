#include "scheduler/forecast.h"

#include <math.h>

enum { MARKS_TO_TRUST = 96 }; // a growth measured over as much search counts as much as the guess

// The doubt is in this iteration's nodes, so that a guess that is far too high is soon outweighed.
static double measured_growth(struct marks earlier, struct mark reached, double guess)
{
    double doubt = MARKS_TO_TRUST * (double)earlier.end[-1].expanded / (double)marks_count(earlier);
    return (reached.expanded + doubt) /
           (marks_spot(earlier, reached.root).expanded + doubt / guess);
}

struct forecast forecast_from(uint32_t root, struct marks earlier, struct effort effort,
                              struct mark reached, double growth)
{
    if (earlier.first == earlier.end || !effort.expanded || effort.seconds <= 0)
        return (struct forecast){0};
    double speed = (double)effort.expanded / effort.seconds;
    return (struct forecast){marks_spot(earlier, root),
                             speed / measured_growth(earlier, reached, growth)};
}

bool forecast_covers(const struct forecast *forecast, double seconds)
{
    const struct spot *spot = &forecast->spot;
    return spot->ahead.first != spot->ahead.end &&
           spot->expanded + seconds * forecast->nodes_per_second <= spot->ahead.end[-1].expanded;
}

// Only a mark's place is known well, so a slice ends on one if that is near enough.
uint32_t forecast_advance(struct forecast *forecast, double seconds)
{
    struct spot *spot = &forecast->spot;
    double nodes = seconds * forecast->nodes_per_second, goal = spot->expanded + nodes;
    struct marks *ahead = &spot->ahead;
    while (ahead->first < ahead->end && ahead->first->expanded <= goal)
        spot->behind = *ahead->first++;
    if (ahead->first == ahead->end)
        return spot->behind.root;
    struct mark behind = spot->behind, next = *ahead->first;
    double short_by = goal - behind.expanded, long_by = next.expanded - goal;
    if (fmin(short_by, long_by) > nodes / 2) {
        spot->expanded = goal;
        return behind.root +
               (uint32_t)(short_by / (short_by + long_by) * (next.root - behind.root));
    }
    if (long_by < short_by)
        spot->behind = *ahead->first++;
    spot->expanded = spot->behind.expanded;
    return spot->behind.root;
}
