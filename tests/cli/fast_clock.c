// Preloaded, makes the monotonic clock run FAST_CLOCK times as fast, for what takes a long time.
#include <dlfcn.h>
#include <stdlib.h>
#include <time.h>

enum { NANOSECONDS = 1000000000, DECIMAL = 10 };

int fake_clock_gettime(clockid_t clock, struct timespec *now) __asm__("clock_gettime");

int fake_clock_gettime(clockid_t clock, struct timespec *now)
{
    int (*real)(clockid_t, struct timespec *);
    *(void **)&real = dlsym(RTLD_NEXT, "clock_gettime");
    int result = real(clock, now);
    const char *text = getenv("FAST_CLOCK");
    if (result == 0 && text && clock == CLOCK_MONOTONIC) {
        long times = strtol(text, NULL, DECIMAL), nanoseconds = now->tv_nsec * times;
        *now = (struct timespec){now->tv_sec * times + nanoseconds / NANOSECONDS,
                                 nanoseconds % NANOSECONDS};
    }
    return result;
}
