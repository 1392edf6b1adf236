// Takes the place of store/background_sync.c: a sync takes a fixed time. Files are really written,
// but syncing them would measure this machine's one disk against thousands of nodes.
#include "base/clock.h"
#include "host.h"
#include "store/background_sync.h"

#include <string.h>
#include <unistd.h>

#define SYNC_LATENCY 0.01
#define THREAD_SECONDS 30e-6 // charged for starting the thread that waits

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for wrapped functions
__typeof__(fsync) __wrap_fsync, __wrap_fdatasync;

int __wrap_fsync(int file)
{
    (void)file;
    host_work(SYNC_LATENCY);
    return 0;
}

int __wrap_fdatasync(int file)
{
    return __wrap_fsync(file);
}
// NOLINTEND(bugprone-reserved-identifier)

// A simulated sync has no thread, so that field holds the time of its end.
_Static_assert(sizeof(pthread_t) >= sizeof(double), "a thread's name has room for a time");

static double seconds_left(const struct background_sync *sync)
{
    double end;
    memcpy(&end, &sync->thread, sizeof end);
    return end - clock_seconds();
}

bool background_sync_start(struct background_sync *sync, struct frame_file file,
                           struct frame_file other, struct error *error)
{
    (void)file, (void)other, (void)error;
    double end = clock_seconds() + SYNC_LATENCY;
    memcpy(&sync->thread, &end, sizeof end);
    host_work(THREAD_SECONDS);
    host_wake_by(end);
    return sync->is_started = true;
}

bool background_sync_is_done(const struct background_sync *sync)
{
    return seconds_left(sync) <= 0;
}

bool background_sync_finish(struct background_sync *sync, struct error *error)
{
    (void)error;
    if (sync->is_started)
        host_work(fmax(seconds_left(sync), 0));
    sync->is_started = false;
    return true;
}
