// For simulations: the clock and the one thread of a simulated rank. SMPI's own timing switches to
// another rank at every MPI call and reading of the clock, which makes a large job take hours. Here
// a rank's computing is timed in the same way, but the simulation catches up with it only when
// another rank could tell.
#include "host.h"

#include "base/clock.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define MESSAGE_SECONDS 1e-6 // charged for each send and each receive, beside the network's time
#define READING_GAP 200e-6
#define LONGEST_SKIP 0.05
// A rank that is ahead of the simulation sees its messages late by as much.
#define MOST_AHEAD 0.02
#define MOST_AHEAD_ON_RANK_0 200e-6

enum { MOST_RANKS = 4096 }; // as in cluster.xml

static struct host {
    double entered;      // on seconds_computed; 0 while the simulator runs
    double ahead;        // of the simulation, by computing
    long messages;       // sent to it, and not yet received
    bool probed_in_vain; // since its last sleep or message
    bool awaits_message;
    double wake_by;
    void *arrival; // a semaphore
} hosts[MOST_RANKS];

// NOLINTBEGIN(bugprone-reserved-identifier): SimGrid's names, and the linker's for a wrapper
double simgrid_get_clock(void);
long sg_actor_self_get_pid(void);
void sg_actor_sleep_for(double seconds);
void *sg_sem_init(int value);
int sg_sem_acquire_timeout(void *semaphore, double seconds);
void sg_sem_release(void *semaphore);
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
    enum { HEAP_BYTES = 600 << 20 };
    mallopt(M_MMAP_MAX, 0);
    mallopt(M_TRIM_THRESHOLD, -1);
    void *heap = malloc(HEAP_BYTES);
    if (heap)
        explicit_bzero(heap, HEAP_BYTES);
    free(heap);
}

static struct host *own_host(void)
{
    return &hosts[sg_actor_self_get_pid() - 1];
}

static double seconds_on(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

// The thread's clock leaves out other programs, but takes a microsecond to read. So the wall clock
// fills in between readings.
static double seconds_computed(void)
{
    static double computed, read_at, last;
    double now = seconds_on(CLOCK_MONOTONIC);
    if (now - read_at > READING_GAP) {
        computed = seconds_on(CLOCK_THREAD_CPUTIME_ID);
        read_at = now;
    }
    return last = fmax(last, computed + now - read_at);
}

static double computing(const struct host *host)
{
    return host->entered > 0 ? seconds_computed() - host->entered : 0;
}

static void leave_and_sleep(struct host *host, double seconds)
{
    seconds += host->ahead + computing(host);
    host->entered = host->ahead = 0;
    sg_actor_sleep_for(seconds);
}

void host_leave(bool catch_up)
{
    struct host *host = own_host();
    if (catch_up)
        leave_and_sleep(host, 0);
    host->ahead += computing(host);
    host->entered = 0;
}

int host_enter(int result)
{
    own_host()->entered = seconds_computed();
    return result;
}

void host_note_send(int to_rank)
{
    own_host()->ahead += MESSAGE_SECONDS;
    struct host *receiver = &hosts[to_rank];
    receiver->messages++;
    if (receiver->awaits_message) {
        receiver->awaits_message = false;
        sg_sem_release(receiver->arrival);
    }
}

void host_note_receive(void)
{
    own_host()->ahead += MESSAGE_SECONDS;
    own_host()->messages--;
    own_host()->probed_in_vain = false;
}

bool host_expects_message(void)
{
    struct host *host = own_host();
    host->probed_in_vain = host->messages == 0;
    return !host->probed_in_vain;
}

double clock_seconds(void)
{
    const struct host *host = own_host();
    return simgrid_get_clock() + host->ahead + computing(host);
}

// An idle worker naps and probes in turn. All those naps are simulated as one wait for a message,
// and the last of them as a whole nap after that, which is twice its mean delay.
static double skip_naps(struct host *host)
{
    double began = clock_seconds();
    host_leave(false);
    host->arrival = host->arrival ? host->arrival : sg_sem_init(0);
    host->awaits_message = true;
    double until = host->wake_by > began ? host->wake_by : began + LONGEST_SKIP;
    sg_sem_acquire_timeout(host->arrival, until - began);
    host->awaits_message = false;
    return clock_nap_seconds(clock_seconds() - began);
}

void host_wake_by(double time)
{
    own_host()->wake_by = time;
}

void host_work(double seconds)
{
    struct host *host = own_host();
    host->probed_in_vain = false;
    host->ahead += seconds;
    if (host->ahead > (host == hosts ? MOST_AHEAD_ON_RANK_0 : MOST_AHEAD))
        clock_sleep(0);
}

void host_search(double seconds, struct poller *poller)
{
    while (own_host() == hosts && seconds > MOST_AHEAD_ON_RANK_0) {
        host_work(MOST_AHEAD_ON_RANK_0);
        seconds -= MOST_AHEAD_ON_RANK_0;
        poller_poll(poller);
    }
    host_work(seconds);
}

void clock_sleep(double seconds)
{
    struct host *host = own_host();
    if (host != hosts && host->probed_in_vain)
        seconds = skip_naps(host);
    host->probed_in_vain = false;
    leave_and_sleep(host, seconds);
    host_enter(0);
}
