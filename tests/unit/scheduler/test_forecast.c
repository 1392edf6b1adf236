// Forecasts from the marks of a made-up iteration, whose work crowds into its last roots.
#include <math.h>

#include "scheduler/forecast.h"
#include "support.h"

enum { ROOTS = 1 << 30, MARKS = 1000, NODES_PER_MARK = 1000, NODES = MARKS * NODES_PER_MARK };
enum { GROWTH = 5 };

static const struct effort one_second = {.expanded = NODES, .seconds = 1};
static const struct mark nowhere = {0};

static double nodes_before(uint32_t root)
{
    return NODES * pow((double)root / ROOTS, 4);
}

static uint32_t root_of_mark(int number)
{
    return (uint32_t)(ROOTS * pow((double)number / MARKS, 0.25));
}

static struct bytes make_marks(int count)
{
    struct bytes list = {0};
    for (int at = 1; at <= count; at++) {
        struct mark mark = {root_of_mark(at), (float)(at * NODES_PER_MARK)};
        bytes_put(&list, &mark, sizeof mark);
    }
    return list;
}

/** Cuts from `root` to near the end, and checks what each slice would really take. */
static void assert_even_cuts(struct forecast forecast, uint32_t root, double seconds, int growth,
                             double tolerance)
{
    assert_true(forecast_covers(&forecast, seconds));
    while (forecast_covers(&forecast, seconds)) {
        uint32_t cut = forecast_advance(&forecast, seconds);
        double taken = growth * (nodes_before(cut) - nodes_before(root)) / NODES;
        assert_float_equal(taken / seconds, 1, tolerance);
        root = cut;
    }
    assert_true(growth * (1 - nodes_before(root) / NODES) < seconds * (1 + tolerance));
}

static void slices_are_even_in_work_whether_longer_or_shorter_than_a_gap(void **state)
{
    (void)state;
    struct bytes earlier = make_marks(MARKS);
    double gap = (double)GROWTH / MARKS;
    struct marks marks = marks_in(&earlier);
    assert_even_cuts(forecast_from(0, marks, one_second, nowhere, GROWTH), 0, 10.3 * gap, GROWTH,
                     0.05);
    uint32_t root = ROOTS / 2 + 12345;
    assert_even_cuts(forecast_from(root, marks, one_second, nowhere, GROWTH), root, gap / 7, GROWTH,
                     0.51);
    bytes_free(&earlier);
}

static void what_an_iteration_has_taken_overrules_any_guess(void **state)
{
    (void)state;
    enum { TRUE_GROWTH = 20 };
    struct bytes earlier = make_marks(MARKS);
    struct mark half = {root_of_mark(MARKS / 2), TRUE_GROWTH * 0.5F * NODES};
    const double guesses[] = {GROWTH, 100, 1e6};
    for (size_t at = 0; at < sizeof guesses / sizeof *guesses; at++)
        assert_even_cuts(
            forecast_from(half.root, marks_in(&earlier), one_second, half, guesses[at]), half.root,
            1, TRUE_GROWTH, 0.05);
    bytes_free(&earlier);
}

static void a_forecast_reaches_no_further_than_its_marks(void **state)
{
    (void)state;
    struct marks none = {0};
    struct forecast forecast = forecast_from(0, none, one_second, nowhere, GROWTH);
    assert_false(forecast_covers(&forecast, 0));

    struct bytes tenth = make_marks(MARKS / 10);
    forecast = forecast_from(0, marks_in(&tenth), one_second, nowhere, GROWTH);
    assert_true(forecast_covers(&forecast, 0.09 * GROWTH));
    assert_false(forecast_covers(&forecast, 0.11 * GROWTH));
    assert_int_equal(forecast_advance(&forecast, GROWTH), marks_in(&tenth).end[-1].root);
    bytes_free(&tenth);
}

static void thinned_marks_are_few_and_still_cut_evenly(void **state)
{
    (void)state;
    enum { ENOUGH = 100 };
    struct bytes earlier = make_marks(MARKS);
    marks_thin(&earlier, MARKS / 2);
    assert_int_equal(marks_count(marks_in(&earlier)), MARKS);
    marks_thin(&earlier, ENOUGH);
    assert_in_range(marks_count(marks_in(&earlier)), ENOUGH - 1, ENOUGH);
    assert_even_cuts(forecast_from(0, marks_in(&earlier), one_second, nowhere, 1), 0, 0.07, 1, 0.1);
    bytes_free(&earlier);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(slices_are_even_in_work_whether_longer_or_shorter_than_a_gap),
        cmocka_unit_test(what_an_iteration_has_taken_overrules_any_guess),
        cmocka_unit_test(a_forecast_reaches_no_further_than_its_marks),
        cmocka_unit_test(thinned_marks_are_few_and_still_cut_evenly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
