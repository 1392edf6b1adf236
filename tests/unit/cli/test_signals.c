#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "cli/signals.h"
#include "support.h"

/** The wait status of a process that gets the signal twice, and exits 0 if the flag is set. */
static int outcome_of_two(int number, double seconds_between)
{
    pid_t child = fork();
    if (child == 0) {
        signals_catch_stops();
        raise(number);
        clock_sleep(seconds_between);
        raise(number);
        _exit(!atomic_load(&stop_requested));
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void repeated_signals_only_set_the_flag(void **state)
{
    (void)state;
    assert_int_equal(outcome_of_two(SIGUSR1, 0), 0);
    assert_int_equal(outcome_of_two(SIGINT, 0), 0);
    assert_int_equal(outcome_of_two(SIGTERM, 1.1), 0);
}

static void a_later_interrupt_ends_the_process(void **state)
{
    (void)state;
    int status = outcome_of_two(SIGINT, 1.1);
    assert_true(WIFSIGNALED(status));
    assert_int_equal(WTERMSIG(status), SIGINT);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(repeated_signals_only_set_the_flag),
        cmocka_unit_test(a_later_interrupt_ends_the_process),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
