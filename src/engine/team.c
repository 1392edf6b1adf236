#include "engine/team.h"

#include <sched.h>

#include "base/clock.h"

#define NANOSECONDS 1e9

void team_open(struct poller *poller)
{
    struct team *team = poller->team;
    if (!team)
        return;
    team->is_open = true;
    team->announce(team->context, true);
}

double team_close(struct poller *poller)
{
    struct team *team = poller->team;
    if (!team || !team->is_open)
        return 0;
    team->is_open = false;
    team->announce(team->context, false);
    double seconds = (double)atomic_exchange(&team->nanoseconds, 0) / NANOSECONDS;
    team->helped_seconds += seconds;
    return seconds;
}

// Whoever holds an index may read the loop's fields, since they change only once it is done.
static bool take_index(struct team *team, size_t *index)
{
    for (uint64_t next = atomic_load(&team->next); next < atomic_load(&team->end);)
        if (atomic_compare_exchange_weak(&team->next, &next, next + 1)) {
            *index = next - team->first;
            return true;
        }
    return false;
}

bool team_loop(struct poller *poller, size_t count, loop_body *body, void *context)
{
    struct team *team = poller->team;
    bool goes_on = true;
    if (!team || !team->is_open || count == 1) {
        for (size_t index = 0; goes_on && index < count; goes_on = poller_poll(poller))
            body(context, index++);
        return goes_on;
    }
    team->body = body;
    team->body_context = context;
    team->first = atomic_load(&team->end);
    atomic_store(&team->end, team->first + count);
    for (size_t index; take_index(team, &index); atomic_fetch_add(&team->done, 1))
        if (goes_on) {
            body(context, index);
            goes_on = poller_poll(poller);
        }
    while (atomic_load(&team->done) < team->first + count)
        sched_yield();
    return goes_on;
}

bool team_help(struct team *team)
{
    size_t index;
    if (!take_index(team, &index))
        return false;
    double began = clock_seconds();
    team->body(team->body_context, index);
    atomic_fetch_add(&team->nanoseconds, (uint64_t)((clock_seconds() - began) * NANOSECONDS));
    atomic_fetch_add(&team->done, 1);
    return true;
}
