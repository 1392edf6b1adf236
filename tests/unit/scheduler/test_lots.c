// What the scheduler asks of gangs of uneven size, on a board that is made up.
#include <math.h>
#include <string.h>

#include "puzzle/goal.h"
#include "scheduler/scheduler.h"
#include "support.h"

enum { RANKS = 5, FLOOR = 40, BOUND = 50, ROOTS = 1000000, MOST_LOTS_NOTED = 256 };
static const int threads[RANKS] = {1, 2, 3, 60, 70};

struct lent {
    int gang;
    struct lot lot; // without its subtrees and cuts
    uint32_t first_root, first_cut;
    uint64_t roots;
    bool is_cancelled;
};

struct scene {
    struct search_config config;
    struct topology topology;
    struct scheduler *scheduler;
    struct work_source source;
    int boards_at_hand, last_worker;
    struct lent lots[MOST_LOTS_NOTED]; // in search order
    int lot_count;
    int told_none_is_left[RANKS]; // times, by gang
};

static enum supply supply(void *context, struct board_search *search, struct error *error)
{
    struct scene *scene = context;
    (void)error;
    if (!scene->boards_at_hand)
        return SUPPLY_LATER;
    scene->boards_at_hand--;
    search->answer.board = scene->config.puzzle.goal;
    board_move(scene->config.puzzle.shape, &search->answer.board, MOVE_UP);
    answer_reset(&search->answer);
    board_search_begin(search, &scene->config, false);
    return SUPPLY_READY;
}

static uint64_t boards_left(void *context)
{
    return (uint64_t)((struct scene *)context)->boards_at_hand;
}

static void note_task(void *context, int worker, struct cursor task)
{
    (void)task;
    ((struct scene *)context)->last_worker = worker;
}

static void ignore_cancel(void *context, int worker, uint64_t serial)
{
    (void)context, (void)worker, (void)serial;
}

static void note_lot(void *context, int gang, struct cursor encoded)
{
    struct scene *scene = context;
    if (!encoded.size) {
        scene->told_none_is_left[gang]++;
        return;
    }
    struct lot lot = lot_decode(encoded, scene->config.puzzle.shape);
    assert_in_range(scene->lot_count, 0, MOST_LOTS_NOTED - 1);
    struct lent *lent = &scene->lots[scene->lot_count++];
    *lent = (struct lent){gang, lot, .roots = subtrees_portion(lot.assignment.subtrees).roots};
    struct subtrees first;
    assert_true(subtrees_next(&lot.assignment.subtrees, &first));
    lent->first_root = first.first;
    if (lot.cuts.size)
        memcpy(&lent->first_cut, lot.cuts.data, sizeof lent->first_cut);
}

static void note_cancel(void *context, int gang, uint64_t serial)
{
    struct scene *scene = context;
    for (struct lent *lent = scene->lots; lent < scene->lots + scene->lot_count; lent++)
        lent->is_cancelled |= lent->gang == gang && lent->lot.serial == serial;
}

static int set_up(void **state)
{
    struct scene *scene = *state = test_calloc(1, sizeof *scene);
    struct shape shape = {4, 4};
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, shape);
    scene->config = (struct search_config){
        puzzle_with_unit_costs(shape, &goal), {.branch_and_bound = true}, INFINITY};
    assert_true(topology_init(&scene->topology, RANKS, threads));
    scene->scheduler = scheduler_create(&scene->config, true, &scene->topology,
                                        (struct dispatch){note_task, ignore_cancel, scene},
                                        (struct dispatch){note_lot, note_cancel, scene});
    scene->source = (struct work_source){supply, boards_left, .context = scene};
    scheduler_begin(scene->scheduler, &scene->source, 0);
    return 0;
}

static int tear_down(void **state)
{
    struct scene *scene = *state;
    scheduler_destroy(scene->scheduler);
    topology_free(&scene->topology);
    test_free(scene);
    return 0;
}

/** One board goes out, and comes back split after so many iterations. */
static void split_a_board(struct scene *scene, size_t iterations)
{
    struct board_search search = {0};
    struct error error;
    scene->boards_at_hand = 2;
    supply(scene, &search, &error);
    scheduler_tick(scene->scheduler, 0);
    struct iteration last = {FLOOR - 2, {1, 1, 1.0}, true};
    assert_true(board_search_expanded(&search, &scene->config,
                                      &(struct expansion){OUTCOME_FRONTIER_LIMIT, FLOOR, FLOOR,
                                                          &last, iterations, .next_bound = BOUND,
                                                          .frontier_size = ROOTS},
                                      &error));
    struct bytes list = {0}, scratch = {0};
    board_search_list_put(&list, &search, &scene->config, &scratch);
    scratch.size = 0;
    report_encode(&(struct report){.split = cursor_over(&list)}, &scratch);
    scheduler_report(scene->scheduler, scene->last_worker, cursor_over(&scratch), 0);
    board_search_free(&search);
    bytes_free(&list);
    bytes_free(&scratch);
}

static void tell(struct scene *scene, const struct lent *lent, enum lot_stage stage,
                 const struct task_result *result)
{
    struct bytes found = {0}, report = {0};
    task_result_encode(result, &found);
    struct haul haul = {cursor_over(&found), {lent->roots, 0, result->effort.seconds}};
    lot_report_encode(&(struct lot_report){lent->lot.serial, stage, .haul = haul}, &report);
    scheduler_lot_report(scene->scheduler, lent->gang, cursor_over(&report), 0);
    bytes_free(&found);
    bytes_free(&report);
}

static void tell_of_solution(struct scene *scene, const struct lent *lent, int64_t cost)
{
    tell(scene, lent, LOT_SOLVED, &(struct task_result){.overflow = COST_NONE, .cost = cost});
}

static void assert_cancelled_from(const struct scene *scene, int first)
{
    assert_true(scene->lot_count > 2);
    for (int at = 0; at < scene->lot_count; at++)
        assert_int_equal(scene->lots[at].is_cancelled, at >= first);
}

static void lots_bear_the_proved_floor_and_spare_the_largest_gangs_foreman(void **state)
{
    struct scene *scene = *state;
    split_a_board(scene, 1);
    assert_true(scene->lot_count > 2);
    for (int at = 0; at < scene->lot_count; at++) {
        const struct lot *lot = &scene->lots[at].lot;
        assert_int_equal(lot->assignment.bound, BOUND);
        assert_int_equal(lot->floor, FLOOR);
        assert_true(lot->branch_and_bound);
        assert_true(lot->pace.aim > threads[RANKS - 1] * 20e-6);
    }
}

static void news_of_a_solution_at_the_floor_cancels_the_later_lots(void **state)
{
    struct scene *scene = *state;
    split_a_board(scene, 1);
    tell_of_solution(scene, &scene->lots[0], FLOOR + 1);
    assert_cancelled_from(scene, scene->lot_count);
    tell_of_solution(scene, &scene->lots[1], FLOOR);
    assert_cancelled_from(scene, 2);
}

static void a_gang_hears_once_that_no_lot_is_left(void **state)
{
    struct scene *scene = *state;
    split_a_board(scene, 1);
    const struct lent *first = &scene->lots[0];
    assert_int_equal(scene->told_none_is_left[first->gang], 0);
    tell_of_solution(scene, first, FLOOR);
    for (int at = 0; at < scene->lot_count; at++)
        tell(scene, &scene->lots[at], LOT_DEALT_OUT, &(struct task_result){.cost = COST_NONE});
    for (int at = 0; at < scene->lot_count; at++)
        assert_int_equal(scene->told_none_is_left[scene->lots[at].gang], 1);
}

static void a_new_board_calls_all_lots_in(void **state)
{
    struct scene *scene = *state;
    split_a_board(scene, 1);
    scene->boards_at_hand = 1000;
    scheduler_tick(scene->scheduler, 0);
    assert_cancelled_from(scene, 0);
}

static void a_lot_of_unknown_cost_returns_after_one_slice(void **state)
{
    struct scene *scene = *state;
    split_a_board(scene, 0);
    assert_int_equal(scene->lots[0].roots, ROOTS);
    assert_true(scene->lots[0].lot.budget <= scene->lots[0].lot.pace.aim);
}

static void the_next_iteration_is_cut_where_the_marks_say_the_work_is(void **state)
{
    enum { BUSY_ROOTS = 100000, FIRST_BUSY = ROOTS - BUSY_ROOTS, NODES_EACH = 100 };
    struct scene *scene = *state;
    split_a_board(scene, 0);
    assert_int_equal(scene->lots[0].first_cut, NO_CUT);
    struct task_result result = {
        {(uint64_t)BUSY_ROOTS * NODES_EACH, 1, 100.0}, BOUND + 2, .cost = COST_NONE};
    for (uint32_t at = 0; at < BUSY_ROOTS; at++)
        bytes_put(&result.marks, &(struct mark){FIRST_BUSY + at, (float)(at * NODES_EACH)},
                  sizeof(struct mark));
    int earlier_lots = scene->lot_count;
    tell(scene, &scene->lots[0], LOT_OVER, &result);
    task_result_free(&result);
    assert_true(scene->lot_count > earlier_lots + 2);
    for (int at = earlier_lots; at < scene->lot_count; at++) {
        const struct lent *lent = &scene->lots[at];
        uint32_t work_begins = at == earlier_lots ? FIRST_BUSY : lent->first_root;
        double seconds_each = USUAL_GROWTH * result.effort.seconds / BUSY_ROOTS;
        assert_int_equal(lent->lot.assignment.bound, BOUND + 2);
        assert_float_equal((double)(lent->first_cut - work_begins),
                           lent->lot.pace.aim / seconds_each, 1);
    }
}

#define IN_SCENE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(lots_bear_the_proved_floor_and_spare_the_largest_gangs_foreman),
        IN_SCENE(news_of_a_solution_at_the_floor_cancels_the_later_lots),
        IN_SCENE(a_gang_hears_once_that_no_lot_is_left),
        IN_SCENE(a_new_board_calls_all_lots_in),
        IN_SCENE(a_lot_of_unknown_cost_returns_after_one_slice),
        IN_SCENE(the_next_iteration_is_cut_where_the_marks_say_the_work_is),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
