#include "farm/forecast.h"

#include <math.h>

enum { MARKS_TO_TRUST = 16 }; // a growth measured over so many counts as much as the guess

// Between two marks, work is taken to be spread evenly.
static struct forecast place_at(uint32_t root, struct marks marks)
{
    struct forecast place = {.ahead = marks};
    for (const struct mark *end = marks.end; place.ahead.first < end;) {
        const struct mark *middle = place.ahead.first + (end - place.ahead.first) / 2;
        if (middle->root <= root)
            place.ahead.first = middle + 1;
        else
            end = middle;
    }
    if (place.ahead.first > marks.first)
        place.behind = place.ahead.first[-1];
    place.expanded = (double)place.behind.expanded;
    const struct mark *next = place.ahead.first;
    if (next < marks.end)
        place.expanded += (double)(next->expanded - place.behind.expanded) *
                          (root - place.behind.root) / (next->root - place.behind.root);
    return place;
}

static double measured_growth(struct marks earlier, struct marks own, double guess)
{
    if (own.first == own.end)
        return guess;
    double doubt = MARKS_TO_TRUST * (double)earlier.end[-1].expanded / (double)marks_count(earlier);
    return ((double)own.end[-1].expanded + guess * doubt) /
           (place_at(own.end[-1].root, earlier).expanded + doubt);
}

struct forecast forecast_from(uint32_t root, struct marks earlier, struct effort effort,
                              struct marks own, double growth)
{
    if (earlier.first == earlier.end || !effort.expanded || effort.seconds <= 0)
        return (struct forecast){0};
    struct forecast forecast = place_at(root, earlier);
    forecast.nodes_per_second =
        (double)effort.expanded / effort.seconds / measured_growth(earlier, own, growth);
    return forecast;
}

bool forecast_covers(const struct forecast *forecast, double seconds)
{
    return forecast->ahead.first != forecast->ahead.end &&
           forecast->expanded + seconds * forecast->nodes_per_second <=
               forecast->ahead.end[-1].expanded;
}

// Only a mark's place is known well, so a slice ends on one if that is near enough.
uint32_t forecast_advance(struct forecast *forecast, double seconds)
{
    double nodes = seconds * forecast->nodes_per_second, goal = forecast->expanded + nodes;
    struct marks *ahead = &forecast->ahead;
    while (ahead->first < ahead->end && ahead->first->expanded <= goal)
        forecast->behind = *ahead->first++;
    if (ahead->first == ahead->end)
        return forecast->behind.root;
    struct mark behind = forecast->behind, next = *ahead->first;
    double short_by = goal - behind.expanded, long_by = next.expanded - goal;
    if (fmin(short_by, long_by) > nodes / 2) {
        forecast->expanded = goal;
        return behind.root +
               (uint32_t)(short_by / (short_by + long_by) * (next.root - behind.root));
    }
    if (long_by < short_by)
        forecast->behind = *ahead->first++;
    forecast->expanded = forecast->behind.expanded;
    return forecast->behind.root;
}
