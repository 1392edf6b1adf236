#include "engine/poller.h"

#include <math.h>

#include "base/clock.h"

struct poller poller_idle(void)
{
    return (struct poller){.deadline = INFINITY};
}

bool poller_poll(struct poller *poller)
{
    double now = clock_seconds();
    if (now >= poller->deadline)
        return false;
    if (!poller->carry_on)
        return true;
    bool carry_on = poller->carry_on(poller->context);
    poller->away += clock_seconds() - now;
    return carry_on;
}

double poller_clock(const struct poller *poller)
{
    return clock_seconds() - poller->away;
}
