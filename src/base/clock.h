#pragma once

#include <math.h>

/** Seconds on a clock that never goes back. */
double clock_seconds(void);
void clock_sleep(double seconds);

/** Sleeps about as long as all the wakings of this wait have cost, which makes the sum of that cost
 *  and of the delay at the end least. */
static inline void clock_nap(double waiting_since)
{
    const double shortest = 20e-6, longest = 2e-3, waking = 2e-6;
    double nap = sqrt(2 * waking * fmax(clock_seconds() - waiting_since, 0));
    clock_sleep(fmin(fmax(nap, shortest), longest));
}
