// Reading what an earlier run left can take minutes, so a stop must end it.
#include <limits.h>

#include "job/previous_output.h"
#include "support.h"

static void a_stop_does_not_make_a_journal_count_as_unreadable(void **state)
{
    (void)state;
    for (int stops = 0; stops < 2; stops++) {
        struct previous_output found;
        struct error error = {0};
        atomic_bool stop = stops;
        assert_int_equal(previous_output_inspect(&found, FIXTURES "unfinished.h5", &stop, &error),
                         !stops);
        assert_int_equal(error.fault, stops ? FAULT_STOPPED : FAULT_NONE);
        previous_output_free(&found);
    }
}

static void stop_at_first_progress(void *context, const char *task, double share_done)
{
    (void)task, (void)share_done;
    atomic_store((atomic_bool *)context, true);
}

static void a_stop_while_reopening_leaves_no_journal(void **state)
{
    char journal[PATH_MAX];
    snprintf(journal, sizeof journal, "%s/out.h5.journal", (const char *)*state);
    struct previous_output found = {FIXTURES "labelled.h5", .journal_path = journal};
    atomic_bool stop = false;
    struct console console = {.task_progress = stop_at_first_progress, &stop, .stop = &stop};
    struct error error;
    assert_false(previous_output_reopen(&found, &console, &error));
    assert_int_equal(error.fault, FAULT_STOPPED);
    assert_false(path_exists(journal));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stop_does_not_make_a_journal_count_as_unreadable),
        cmocka_unit_test_setup_teardown(a_stop_while_reopening_leaves_no_journal,
                                        make_scratch_folder, remove_scratch_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
