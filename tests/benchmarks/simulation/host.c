// For simulations: the clock and the one thread of a simulated rank. SMPI's own clock switches to
// another rank at every reading, which a search makes every 30 microseconds: most of the time
// measured would be that of refilling caches.
#include "host.h"

#include "base/clock.h"

#include <malloc.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define READING_GAP 500e-6

// NOLINTBEGIN(bugprone-reserved-identifier): SimGrid's names, and the linker's for a wrapper
double simgrid_get_clock(void);
long sg_actor_self_get_pid(void);
int smpi_nanosleep(const struct timespec *span, struct timespec *left);
void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags);

// All ranks share one real thread, on which OpenMP would take their regions for nested ones.
void __wrap_GOMP_parallel(void (*body)(void *), void *data, unsigned threads, unsigned flags)
{
    (void)threads, (void)flags;
    body(data);
}
// NOLINTEND(bugprone-reserved-identifier)

// In a virtual machine, the first touch of a page can take 15 microseconds, most of it the host's.
// So the heap is touched before the simulation starts.
__attribute__((constructor)) static void warm_heap(void)
{
    enum { HEAP_BYTES = 2000 << 20 };
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    void *heap = malloc(HEAP_BYTES);
    if (heap)
        explicit_bzero(heap, HEAP_BYTES);
    free(heap);
}

int simulated_rank(void)
{
    return (int)sg_actor_self_get_pid() - 1;
}

static double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// The thread's clock takes a microsecond to read, which would make a search a tenth slower than it
// is, and all else look small beside it. So the wall clock fills in between readings.
static double seconds_computed(void)
{
    static double computed, read_at;
    double now = seconds_on(CLOCK_MONOTONIC);
    if (now - read_at > READING_GAP) {
        computed = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        read_at = now;
    }
    return computed + now - read_at;
}

/** The simulated time when this rank last ran on, plus the time that it has computed since. */
double clock_seconds(void)
{
    static struct rank_clock {
        double resumed, really_resumed, last;
    } clocks[MOST_RANKS];
    struct rank_clock *own = &clocks[simulated_rank()];
    double now = seconds_computed();
    if (simgrid_get_clock() != own->resumed || own->really_resumed == 0)
        *own = (struct rank_clock){simgrid_get_clock(), now, own->last};
    return own->last = fmax(own->last, own->resumed + now - own->really_resumed);
}

void clock_sleep(double seconds)
{
    time_t whole = (time_t)seconds;
    smpi_nanosleep(&(struct timespec){whole, (long)(1e9 * (seconds - (double)whole))}, NULL);
}
