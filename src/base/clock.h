#pragma once

#include <math.h>

/** Seconds on a clock that never goes back. */
double clock_seconds(void);
void clock_sleep(double seconds);

/** Sleeps between two polls of a wait. Each poll costs `waking` seconds of CPU, and each sleep
 *  delays the response; a sleep of sqrt(2 * waking * time waited) minimises their sum. */
static inline void clock_nap(double waiting_since)
{
    const double shortest = 20e-6, longest = 2e-3, waking = 2e-6;
    double nap = sqrt(2 * waking * fmax(clock_seconds() - waiting_since, 0));
    clock_sleep(fmin(fmax(nap, shortest), longest));
}
