#include "engine/poller.h"

#include <math.h>

#include "base/clock.h"

struct watch watch_forever(void)
{
    return (struct watch){.deadline = INFINITY};
}

bool watch_carry_on(struct watch *watch)
{
    double now = clock_seconds();
    if (now >= watch->deadline)
        return false;
    if (!watch->carry_on)
        return true;
    bool carry_on = watch->carry_on(watch->context);
    watch->away += clock_seconds() - now;
    return carry_on;
}

double watch_clock(const struct watch *watch)
{
    return clock_seconds() - watch->away;
}
