// For simulations: the clock and the one thread of a simulated rank. SMPI's own clock switches to
// another rank at every reading, which a search makes every 30 microseconds: most of the time
// measured would be that of refilling caches.
#include "base/clock.h"

#include <math.h>
#include <time.h>

// NOLINTBEGIN(bugprone-reserved-identifier): SimGrid's names, and the linker's for a wrapper
double simgrid_get_clock(void);
int smpi_nanosleep(const struct timespec *span, struct timespec *left);
void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);

// All ranks share one real thread, on which OpenMP would take their regions for nested ones.
void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags)
{
    (void)threads, (void)flags;
    body(data);
}
// NOLINTEND(bugprone-reserved-identifier)

/** The simulated time when this rank last ran on, plus the real time that it has computed since. */
double clock_seconds(void)
{
    static double resumed = -1, really_resumed, last; // every rank has its own
    struct timespec real;
    clock_gettime(CLOCK_MONOTONIC, &real);
    double now = (double)real.tv_sec + 1e-9 * (double)real.tv_nsec;
    if (simgrid_get_clock() != resumed) {
        resumed = simgrid_get_clock();
        really_resumed = now;
    }
    return last = fmax(last, resumed + now - really_resumed);
}

void clock_sleep(double seconds)
{
    time_t whole = (time_t)seconds;
    smpi_nanosleep(&(struct timespec){whole, (long)(1e9 * (seconds - (double)whole))}, NULL);
}
