// How a search lets its thread do other things, and learns that it should stop.
#pragma once

#include <stdbool.h>

struct poller {
    /** May be NULL. Returns false to stop the search. */
    bool (*carry_on)(void *context);
    void *context;
    double deadline;   // on clock_seconds; INFINITY for none
    double away;       // seconds spent in `carry_on`
    struct team *team; // may be NULL: see team.h
};

struct poller poller_idle(void);

/** Engines call this after every 20 to 50 microseconds of work: the thread that talks to other
 *  ranks does so from here. False means stop now. */
bool poller_poll(struct poller *poller);

/** Seconds on a clock that stands still while `carry_on` runs. Engines time their work by it. */
double poller_clock(const struct poller *poller);
