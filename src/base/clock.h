#pragma once

#include <math.h>

/** Seconds on a clock that never goes back. */
double clock_seconds(void);
void clock_sleep(double seconds);

/** How long to sleep between two polls of a wait. Each poll costs `waking` seconds of CPU, and each
 *  sleep delays the response; a sleep of sqrt(2 * waking * waited) minimises their sum. */
static inline double clock_nap_seconds(double waited)
{
    const double shortest = 20e-6, longest = 2e-3, waking = 2e-6;
    return fmin(fmax(sqrt(2 * waking * fmax(waited, 0)), shortest), longest);
}

static inline void clock_nap(double waiting_since)
{
    clock_sleep(clock_nap_seconds(clock_seconds() - waiting_since));
}
