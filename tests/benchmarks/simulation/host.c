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

/** The simulated time when this rank last ran on, plus the time that it has computed since. */
double clock_seconds(void)
{
    static struct rank_clock {
        double resumed, really_resumed, last;
    } clocks[MOST_RANKS];
    struct rank_clock *own = &clocks[simulated_rank()];
    struct timespec real;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &real);
    double now = (double)real.tv_sec + 1e-9 * (double)real.tv_nsec;
    if (simgrid_get_clock() != own->resumed || own->really_resumed == 0)
        *own = (struct rank_clock){simgrid_get_clock(), now, own->last};
    return own->last = fmax(own->last, own->resumed + now - own->really_resumed);
}

void clock_sleep(double seconds)
{
    time_t whole = (time_t)seconds;
    smpi_nanosleep(&(struct timespec){whole, (long)(1e9 * (seconds - (double)whole))}, NULL);
}
