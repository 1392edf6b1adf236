#pragma once

/** Seconds on a clock that never goes back. */
double clock_seconds(void);
void clock_sleep(double seconds);

/** Sleeps for a part of the time waited so far: prompt when the wait is nearly over, and nearly
 *  free when it is long. */
static inline void clock_nap(double waiting_since)
{
    const double shortest = 20e-6, longest = 2e-3, part = 0.125;
    double nap = shortest + part * (clock_seconds() - waiting_since);
    clock_sleep(nap < longest ? nap : longest);
}
