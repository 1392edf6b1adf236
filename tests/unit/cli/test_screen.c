#include <stdlib.h>
#include <string.h>

#include "cli/progress_text.h"
#include "cli/screen.h"
#include "support.h"

static double now;

static double read_now(void)
{
    return now;
}

/** A screen whose messages go to memory, on a clock that the test sets. */
struct rig {
    struct screen screen;
    struct console console;
    FILE *stream;
    char *messages;
    size_t size;
};

static int open_rig(void **state)
{
    struct rig *rig = *state = calloc(1, sizeof *rig);
    rig->stream = open_memstream(&rig->messages, &rig->size);
    fflush(rig->stream);
    rig->console = screen_open(&rig->screen, stdout, rig->stream, NULL);
    rig->screen.clock = read_now;
    now = 0;
    return 0;
}

static int close_rig(void **state)
{
    struct rig *rig = *state;
    fclose(rig->stream);
    free(rig->messages);
    free(rig);
    return 0;
}

static void report(struct rig *rig, double seconds, uint64_t done)
{
    now = seconds;
    rig->console.progress(rig->console.context,
                          &(struct progress){.done = done, .total = 1000, .seconds = seconds});
}

static void a_log_gets_plain_lines_ever_more_rarely(void **state)
{
    struct rig *rig = *state;
    for (int second = 0; second <= 10; second++)
        report(rig, second, 20 * second);
    assert_string_equal(rig->messages, "tilestar: 40/1000 boards, 20/s, 48s left\n"
                                       "tilestar: 80/1000 boards, 20/s, 46s left\n"
                                       "tilestar: 160/1000 boards, 20/s, 42s left\n");
}

static void a_long_job_still_logs_every_minute(void **state)
{
    struct rig *rig = *state;
    for (int second = 0; second < 3600; second++)
        report(rig, second, 0);
    size_t after_an_hour = rig->size;
    for (int second = 3600; second < 3660; second++)
        report(rig, second, 0);
    assert_string_equal(rig->messages + after_an_hour, "tilestar: 0/1000 boards\n");
}

static void a_terminal_gets_a_bar_that_a_notice_clears(void **state)
{
    struct rig *rig = *state;
    rig->screen.draws_bar = true;
    report(rig, 0, 0);
    report(rig, 1, 250);
    console_notice(&rig->console, "hello");
    assert_string_equal(rig->messages,
                        "\r\033[K[#####               ] 250/1000 boards, 250/s, 3s left"
                        "\r\033[Ktilestar: hello\n");
}

static void each_table_is_announced_at_once(void **state)
{
    struct rig *rig = *state;
    rig->console.task_progress(rig->console.context, "building table first", 0);
    rig->console.task_progress(rig->console.context, "building table first", 0.5);
    rig->console.task_progress(rig->console.context, "building table second", 0.25);
    assert_string_equal(rig->messages, "tilestar: building table first: 0%\n"
                                       "tilestar: building table second: 25%\n");
}

static void control_bytes_are_escaped_and_other_scripts_kept(void **state)
{
    struct rig *rig = *state;
    console_notice(&rig->console, "\033[2J caf\xc3\xa9\n\xff");
    assert_string_equal(rig->messages, "tilestar: \\x1b[2J caf\xc3\xa9\\x0a\\xff\n");
}

static void the_rate_leaves_out_earlier_attempts(void **state)
{
    (void)state;
    char text[PROGRESS_TEXT];
    progress_text(&(struct progress){.done = 52,
                                     .total = 100,
                                     .done_before = 50,
                                     .seconds = 7200,
                                     .long_id = "38",
                                     .long_bound = 94,
                                     .long_share_done = 0.99999,
                                     .long_seconds = 3725},
                  text);
    assert_string_equal(
        text, "52/100 boards, 1.00/h, 2d00h left; board 38: bound 94, 99.9% done after 1h02m");
}

static void a_board_that_holds_the_run_is_named_in_place_of_the_time_left(void **state)
{
    (void)state;
    char text[PROGRESS_TEXT];
    progress_text(&(struct progress){.done = 200,
                                     .total = 1000,
                                     .seconds = 100,
                                     .long_id = "7",
                                     .long_bound = 120,
                                     .long_seconds = 99,
                                     .long_holds_run = true},
                  text);
    assert_string_equal(text, "200/1000 boards, 2.00/s; board 7: bound 120, 0.0% done after 1m39s; "
                              "it is holding the run, and --board-time can limit it");
    progress_text(
        &(struct progress){
            .long_id = "7", .long_bound = 120, .long_beam_width = 64, .long_seconds = 2},
        text);
    assert_string_equal(text, "0 boards; board 7: best cost 120, at width 64 after 2s");
}

#define WITH_RIG(test) cmocka_unit_test_setup_teardown(test, open_rig, close_rig)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_RIG(a_log_gets_plain_lines_ever_more_rarely),
        WITH_RIG(a_long_job_still_logs_every_minute),
        WITH_RIG(a_terminal_gets_a_bar_that_a_notice_clears),
        WITH_RIG(each_table_is_announced_at_once),
        WITH_RIG(control_bytes_are_escaped_and_other_scripts_kept),
        cmocka_unit_test(the_rate_leaves_out_earlier_attempts),
        cmocka_unit_test(a_board_that_holds_the_run_is_named_in_place_of_the_time_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
