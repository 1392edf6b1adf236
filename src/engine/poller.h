// How a search lets its thread do other things, and learns that it should stop.
#pragma once

#include <stdbool.h>

struct watch {
    /** May be NULL. Returns false to stop the search. */
    bool (*carry_on)(void *context);
    void *context;
    double deadline; // on clock_seconds; INFINITY for none
    double away;     // seconds spent in `carry_on`
};

struct watch watch_forever(void);

/** Engines call this after every 20 to 50 microseconds of work: the thread that talks to other
 *  ranks does so from here. False means stop now. */
bool watch_carry_on(struct watch *watch);

/** Seconds on a clock that stands still while `carry_on` runs. Engines time their work by it. */
double watch_clock(const struct watch *watch);
