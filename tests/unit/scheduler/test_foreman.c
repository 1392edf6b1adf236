// A foreman of four members, whose reports are scripted.
#include "scheduler/foreman.h"
#include "support.h"

enum { MEMBERS = 4, BOUND = 50, FLOOR = 40, MOST_NOTED = 16 };
#define ROOT_SECONDS 1.0
#define AMPLE_BUDGET 100.0

static const struct search_config config = {.puzzle.shape = {4, 4}};

struct order {
    int worker;
    uint64_t serial;
    uint32_t root;
    int64_t bound;
};

struct scene {
    struct foreman *foreman;
    struct order tasks[MOST_NOTED], cancels[MOST_NOTED];
    int task_count, cancel_count;
    uint64_t assigned[MEMBERS];
    struct bytes reports[LOT_OVER + 1]; // the last of each stage
    int lots_over;
    struct task_result part;
};

static void note_task(void *context, int worker, struct cursor encoded)
{
    struct scene *scene = context;
    struct task task;
    struct subtrees first = {0};
    assert_true(task_decode(encoded, config.puzzle.shape, &task));
    subtrees_next(&task.assignment.subtrees, &first);
    assert_in_range(scene->task_count, 0, MOST_NOTED - 1);
    scene->tasks[scene->task_count++] =
        (struct order){worker, scene->assigned[worker]++, first.first, task.assignment.bound};
}

static void note_cancel(void *context, int worker, uint64_t serial)
{
    struct scene *scene = context;
    assert_in_range(scene->cancel_count, 0, MOST_NOTED - 1);
    scene->cancels[scene->cancel_count++] = (struct order){worker, .serial = serial};
}

static void note_report(void *context, struct cursor encoded)
{
    struct lot_report report;
    assert_true(lot_report_decode(encoded, &report));
    struct scene *scene = context;
    scene->lots_over += report.stage == LOT_OVER;
    struct bytes *kept = &scene->reports[report.stage];
    kept->size = 0;
    bytes_put(kept, encoded.data, encoded.size);
}

static int set_up(void **state)
{
    struct scene *scene = *state = test_calloc(1, sizeof *scene);
    scene->foreman = foreman_create(&config, (struct worker_range){0, MEMBERS},
                                    (struct dispatch){note_task, note_cancel, scene},
                                    (struct lot_reporter){note_report, scene});
    return 0;
}

static int tear_down(void **state)
{
    struct scene *scene = *state;
    foreman_destroy(scene->foreman);
    for (int stage = 0; stage <= LOT_OVER; stage++)
        bytes_free(&scene->reports[stage]);
    task_result_free(&scene->part);
    test_free(scene);
    return 0;
}

/** Without cuts, each slice will be one root. */
static void give(struct scene *scene, uint32_t roots, struct lot lot)
{
    struct bytes list = {0}, encoded = {0};
    subtrees_put(&list, (struct subtrees){.count = roots});
    lot.assignment = (struct assignment){.bound = BOUND, .subtrees = cursor_over(&list)};
    lot.floor = FLOOR;
    lot.pace.aim = lot.pace.root_seconds = ROOT_SECONDS;
    lot_encode(&lot, config.puzzle.shape, &encoded);
    foreman_take_lot(scene->foreman, cursor_over(&encoded));
    foreman_deal(scene->foreman);
    bytes_free(&list);
    bytes_free(&encoded);
}

static void give_lot(struct scene *scene, uint32_t roots, bool branch_and_bound, double budget)
{
    give(scene, roots, (struct lot){.branch_and_bound = branch_and_bound, .budget = budget});
}

/** Frees the results. */
static void report_on(struct scene *scene, int number, struct task_result *result)
{
    struct bytes haul = {0}, report = {0};
    task_result_encode(result, &haul);
    report_encode(&(struct report){.haul.result = cursor_over(&haul)}, &report);
    assert_true(
        foreman_take_report(scene->foreman, scene->tasks[number].worker, cursor_over(&report)));
    task_result_free(result);
    bytes_free(&haul);
    bytes_free(&report);
}

enum { LEFT_OVER = -1 };

/** The task of that number generates 10 to its power, and finds `cost` or is LEFT_OVER. It expands
 *  two nodes, and leaves a mark after the first. */
static void end_task(struct scene *scene, int number, int64_t cost)
{
    struct task_result result = {.effort = {2, 1, ROOT_SECONDS},
                                 .overflow = COST_NONE,
                                 .cost = cost == LEFT_OVER ? COST_NONE : cost};
    for (int power = 0; power < number; power++)
        result.effort.generated *= 10;
    if (cost == LEFT_OVER)
        subtrees_put(&result.before, (struct subtrees){scene->tasks[number].root, .count = 1});
    bytes_put(&result.marks, &(struct mark){scene->tasks[number].root, 1}, sizeof(struct mark));
    report_on(scene, number, &result);
}

static void hand_back_unbegun(struct scene *scene, int number, uint32_t roots)
{
    struct task_result result = {.overflow = COST_NONE, .cost = COST_NONE};
    subtrees_put(&result.before, (struct subtrees){scene->tasks[number].root, .count = roots});
    report_on(scene, number, &result);
}

static struct cursor parts_reported(const struct scene *scene, enum lot_stage stage)
{
    struct lot_report report;
    assert_true(lot_report_decode(cursor_over(&scene->reports[stage]), &report));
    return report.haul.result;
}

static void assert_part(struct scene *scene, struct cursor *parts, uint64_t generated,
                        uint64_t roots_left, int64_t cost)
{
    assert_true(task_result_next(parts, &scene->part));
    assert_int_equal(scene->part.effort.generated, generated);
    assert_int_equal(subtrees_portion(cursor_over(&scene->part.before)).roots, roots_left);
    assert_int_equal(scene->part.cost, cost);
}

static void assert_cancelled(const struct scene *scene, int number)
{
    int times = 0;
    for (int at = 0; at < scene->cancel_count; at++)
        times += scene->cancels[at].worker == scene->tasks[number].worker &&
                 scene->cancels[at].serial == scene->tasks[number].serial;
    assert_int_equal(times, 1);
}

static void a_lot_over_budget_returns_with_effort_on_its_side_of_what_is_left(void **state)
{
    struct scene *scene = *state;
    give_lot(scene, 9, false, ROOT_SECONDS);
    for (int task = 0; task < MEMBERS; task++) {
        end_task(scene, task, task == 1 ? LEFT_OVER : COST_NONE);
        foreman_deal(scene->foreman);
    }
    assert_int_equal(scene->task_count, MEMBERS);
    struct cursor parts = parts_reported(scene, LOT_OVER);
    assert_part(scene, &parts, 11, 1, COST_NONE);
    assert_part(scene, &parts, 1100, 5, COST_NONE);
    assert_false(cursor_has_more(&parts));
}

static void a_cancelled_lot_calls_in_its_slices_and_loses_no_root(void **state)
{
    struct scene *scene = *state;
    give_lot(scene, 9, false, AMPLE_BUDGET);
    foreman_cancel_lot(scene->foreman, 0);
    for (int task = 0; task < MEMBERS; task++) {
        assert_cancelled(scene, task);
        end_task(scene, task, LEFT_OVER);
        foreman_deal(scene->foreman);
    }
    assert_int_equal(scene->task_count, MEMBERS);
    uint64_t left = 0;
    for (struct cursor parts = parts_reported(scene, LOT_OVER); cursor_has_more(&parts);) {
        assert_true(task_result_next(&parts, &scene->part));
        left += subtrees_portion(cursor_over(&scene->part.before)).roots;
    }
    assert_int_equal(left, 9);
}

static void a_cancelled_lot_returns_its_effort_without_marks(void **state)
{
    struct scene *scene = *state;
    give_lot(scene, 2, false, AMPLE_BUDGET);
    end_task(scene, 0, COST_NONE);
    foreman_cancel_lot(scene->foreman, 0);
    end_task(scene, 1, COST_NONE);
    struct cursor parts = parts_reported(scene, LOT_OVER);
    assert_part(scene, &parts, 11, 0, COST_NONE);
    assert_int_equal(scene->part.marks.size, 0);
}

static void a_solution_is_told_at_once_and_cancels_only_what_follows(void **state)
{
    struct scene *scene = *state;
    give_lot(scene, 9, false, AMPLE_BUDGET);
    end_task(scene, 2, BOUND);
    struct cursor parts = parts_reported(scene, LOT_SOLVED);
    assert_part(scene, &parts, 0, 0, BOUND);
    assert_int_equal(scene->cancel_count, 1);
    assert_cancelled(scene, 3);
}

static void branch_and_bound_goes_on_after_a_solution_until_one_meets_the_floor(void **state)
{
    struct scene *scene = *state;
    give_lot(scene, 9, true, AMPLE_BUDGET);
    end_task(scene, 0, FLOOR + 1);
    foreman_deal(scene->foreman);
    assert_int_equal(scene->cancel_count, 0);
    assert_int_equal(scene->tasks[MEMBERS].bound, FLOOR);
    end_task(scene, 3, FLOOR);
    assert_int_equal(scene->cancel_count, 1);
    assert_cancelled(scene, MEMBERS);
}

static void the_schedules_cancellation_finds_its_task_after_a_lot(void **state)
{
    struct scene *scene = *state;
    give_lot(scene, 1, false, AMPLE_BUDGET);
    end_task(scene, 0, COST_NONE);
    struct bytes task = {0};
    task_encode(&(struct task){.kind = TASK_BOARDS}, config.puzzle.shape, &task);
    foreman_pass_task(scene->foreman, scene->tasks[0].worker, cursor_over(&task));
    foreman_pass_cancel(scene->foreman, scene->tasks[0].worker, 0);
    assert_cancelled(scene, 1);
    bytes_free(&task);
}

static void slices_end_at_the_lots_cuts_and_their_marks_return_in_order(void **state)
{
    struct scene *scene = *state;
    const uint32_t cuts[MEMBERS] = {5, 6, 700, 900};
    struct bytes list = {0};
    bytes_put(&list, cuts, sizeof cuts);
    give(scene, 900, (struct lot){.budget = AMPLE_BUDGET, .cuts = cursor_over(&list)});
    bytes_free(&list);
    assert_int_equal(scene->task_count, MEMBERS);
    for (int task = MEMBERS; task--;)
        end_task(scene, task, COST_NONE);
    struct cursor parts = parts_reported(scene, LOT_OVER);
    assert_part(scene, &parts, 1111, 0, COST_NONE);
    struct marks marks = marks_in(&scene->part.marks);
    assert_int_equal(marks_count(marks), MEMBERS);
    for (int at = 0; at < MEMBERS; at++) {
        assert_int_equal(marks.first[at].root, at ? cuts[at - 1] : 0);
        assert_int_equal((int)marks.first[at].expanded, 2 * at + 1);
    }
}

static void all_but_the_foreman_get_a_slice_ahead(void **state)
{
    struct scene *scene = *state;
    give(scene, 99, (struct lot){.pace.has_plenty = true, .budget = AMPLE_BUDGET});
    for (int worker = 0; worker < MEMBERS; worker++)
        assert_int_equal(scene->assigned[worker], worker ? 2 : 1);
}

static void a_routine_lot_returns_with_the_next_report(void **state)
{
    struct scene *scene = *state;
    give_lot(scene, MEMBERS, false, AMPLE_BUDGET);
    give(scene, 2, (struct lot){.serial = 1, .budget = AMPLE_BUDGET});
    for (int task = 0; task < MEMBERS; task++)
        end_task(scene, task, COST_NONE);
    assert_int_equal(scene->lots_over, 0);
    foreman_deal(scene->foreman);
    assert_int_equal(scene->lots_over, 1);
    struct cursor parts = parts_reported(scene, LOT_OVER);
    assert_part(scene, &parts, 1111, 0, COST_NONE);
}

static void a_lot_with_a_solution_returns_at_once(void **state)
{
    struct scene *scene = *state;
    give_lot(scene, MEMBERS, false, AMPLE_BUDGET);
    give(scene, 2, (struct lot){.serial = 1, .budget = AMPLE_BUDGET});
    for (int task = 0; task < MEMBERS; task++)
        end_task(scene, task, task == MEMBERS - 1 ? BOUND : COST_NONE);
    assert_int_equal(scene->lots_over, 1);
}

// Tasks 0 to 3 run, and 4 to 6 wait behind the first three of them. Each has six roots.
static void give_last_seven_slices(struct scene *scene, double budget)
{
    const uint32_t cuts[] = {6, 12, 18, 24, 30, 36, 42};
    give(scene, 42,
         (struct lot){.pace.has_plenty = true,
                      .budget = budget,
                      .cuts = {(const uint8_t *)cuts, sizeof cuts, false}});
    assert_int_equal(scene->task_count, 7);
}

static void say_none_is_left(struct scene *scene)
{
    foreman_take_lot(scene->foreman, (struct cursor){0});
    foreman_deal(scene->foreman);
}

static void waiting_slices_stay_while_all_are_busy(void **state)
{
    struct scene *scene = *state;
    give_last_seven_slices(scene, AMPLE_BUDGET);
    say_none_is_left(scene);
    assert_int_equal(scene->cancel_count, 0);
}

static void waiting_slices_stay_while_another_lot_may_come(void **state)
{
    struct scene *scene = *state;
    give_last_seven_slices(scene, AMPLE_BUDGET);
    end_task(scene, 3, COST_NONE);
    foreman_deal(scene->foreman);
    assert_int_equal(scene->cancel_count, 0);
}

// Such a lot lends no more, so they would go back to rank 0, not to the idle.
static void waiting_slices_stay_in_a_lot_over_budget(void **state)
{
    struct scene *scene = *state;
    give_last_seven_slices(scene, ROOT_SECONDS);
    end_task(scene, 3, COST_NONE);
    say_none_is_left(scene);
    assert_int_equal(scene->cancel_count, 0);
}

static void the_last_waiting_slices_are_called_back_and_cut_finer_for_the_idle(void **state)
{
    struct scene *scene = *state;
    give_last_seven_slices(scene, AMPLE_BUDGET);
    end_task(scene, 3, COST_NONE);
    say_none_is_left(scene);
    assert_int_equal(scene->cancel_count, 3);
    for (int task = 4; task < 7; task++)
        assert_cancelled(scene, task);

    end_task(scene, 0, COST_NONE);
    hand_back_unbegun(scene, 4, 6);
    foreman_deal(scene->foreman);
    assert_int_equal(scene->task_count, 9);
    assert_int_equal(scene->tasks[7].root, 24);
    assert_in_range(scene->tasks[8].root, 25, 29);
}

#define IN_SCENE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(a_lot_over_budget_returns_with_effort_on_its_side_of_what_is_left),
        IN_SCENE(a_cancelled_lot_calls_in_its_slices_and_loses_no_root),
        IN_SCENE(a_cancelled_lot_returns_its_effort_without_marks),
        IN_SCENE(a_solution_is_told_at_once_and_cancels_only_what_follows),
        IN_SCENE(branch_and_bound_goes_on_after_a_solution_until_one_meets_the_floor),
        IN_SCENE(the_schedules_cancellation_finds_its_task_after_a_lot),
        IN_SCENE(slices_end_at_the_lots_cuts_and_their_marks_return_in_order),
        IN_SCENE(all_but_the_foreman_get_a_slice_ahead),
        IN_SCENE(a_routine_lot_returns_with_the_next_report),
        IN_SCENE(a_lot_with_a_solution_returns_at_once),
        IN_SCENE(waiting_slices_stay_while_all_are_busy),
        IN_SCENE(waiting_slices_stay_while_another_lot_may_come),
        IN_SCENE(waiting_slices_stay_in_a_lot_over_budget),
        IN_SCENE(the_last_waiting_slices_are_called_back_and_cut_finer_for_the_idle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
