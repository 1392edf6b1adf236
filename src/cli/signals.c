#include "cli/signals.h"

#include <limits.h>
#include <signal.h>
#include <stddef.h>
#include <sys/time.h>

#include "base/clock.h"

_Static_assert(ATOMIC_BOOL_LOCK_FREE == 2 && ATOMIC_LLONG_LOCK_FREE == 2,
               "a handler may touch only lock-free atomics");

enum { PATIENCE_MILLISECONDS = 1000, MICROSECONDS = 1000000 };

atomic_bool stop_requested;

static void request_stop(int number)
{
    (void)number;
    atomic_store(&stop_requested, true);
}

// One request can arrive as two INTs, one for the process and one for its group.
static void interrupt(int number)
{
    static atomic_llong first;
    long long earlier = 0, now = (long long)(clock_seconds() * 1000);
    if (!atomic_compare_exchange_strong(&first, &earlier, now) &&
        now - earlier >= PATIENCE_MILLISECONDS) {
        signal(number, SIG_DFL);
        raise(number);
    }
    request_stop(number);
}

static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = SA_RESTART}, NULL);
}

void signals_ignore_file_limit(void)
{
    handle(SIGXFSZ, SIG_IGN);
}

void signals_ignore_broken_pipe(void)
{
    handle(SIGPIPE, SIG_IGN);
}

void signals_catch_stops(void)
{
    handle(SIGUSR1, request_stop);
    handle(SIGTERM, request_stop);
    handle(SIGINT, interrupt);
    // These are left alone where nohup ignores them, or a library has a use for them.
    const int others[] = {SIGHUP, SIGUSR2, SIGXCPU};
    for (size_t at = 0; at < sizeof others / sizeof *others; at++) {
        struct sigaction action;
        if (sigaction(others[at], NULL, &action) == 0 && action.sa_handler == SIG_DFL)
            handle(others[at], request_stop);
    }
}

void signals_stop_after(double seconds)
{
    if (seconds > INT_MAX)
        return;
    long long microseconds = (long long)(seconds * MICROSECONDS) + 1;
    handle(SIGALRM, request_stop);
    struct timeval delay = {microseconds / MICROSECONDS, microseconds % MICROSECONDS};
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = delay}, NULL);
}

void signals_interrupt_calls(bool interrupts)
{
    const int numbers[] = {SIGUSR1, SIGTERM, SIGINT, SIGALRM, SIGHUP, SIGUSR2, SIGXCPU};
    for (size_t at = 0; at < sizeof numbers / sizeof *numbers; at++) {
        struct sigaction action;
        sigaction(numbers[at], NULL, &action);
        action.sa_flags = interrupts ? action.sa_flags & ~SA_RESTART : action.sa_flags | SA_RESTART;
        sigaction(numbers[at], &action, NULL);
    }
}
