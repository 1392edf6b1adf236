// How a made-up board is cut, and how its progress is judged.
#include <math.h>

#include "puzzle/goal.h"
#include "scheduler/split_board.h"
#include "solver/growth.h"
#include "support.h"

// All work lies in the last BUSY_ROOTS, evenly.
enum { ROOTS = 1 << 30, BUSY_ROOTS = 1 << 16, FIRST_BUSY = ROOTS - BUSY_ROOTS, NODES_EACH = 64 };
enum { FIRST_BOUND = 50, EARLIER_ITERATIONS = 6, WORKERS = 8 };

#define ITERATION_SECONDS 1.0

struct scene {
    struct search_config config;
    struct split_board *board;
    struct task_result result;
};

struct taken {
    struct assigned_item assigned;
    struct task task; // without its subtrees
    struct subtrees first;
    struct portion portion;
};

static struct split_board *board_from(const struct board_search *search,
                                      const struct search_config *config)
{
    struct bytes encoded = {0};
    board_search_encode(search, config, &encoded);
    struct split_board *board = split_board_create(cursor_over(&encoded), config);
    bytes_free(&encoded);
    assert_non_null(board);
    return board;
}

static void resume(struct scene *scene)
{
    struct split_board *stopped = scene->board;
    scene->board = board_from(&stopped->search, &scene->config);
    split_board_destroy(stopped);
}

// The iterations do not grow, as with tile costs that are all different.
static int set_up(void **state)
{
    struct scene *scene = *state = test_calloc(1, sizeof *scene);
    struct shape shape = {4, 4};
    struct board_search search = {.answer.board = goal_preset_board(GOAL_BLANK_LAST, shape)};
    scene->config = (struct search_config){puzzle_with_unit_costs(shape, &search.answer.board),
                                           .board_time = INFINITY};
    board_move(shape, &search.answer.board, MOVE_UP);
    answer_reset(&search.answer);
    board_search_begin(&search, &scene->config, LABEL_NONE);
    struct iteration earlier[EARLIER_ITERATIONS];
    uint64_t nodes = (uint64_t)BUSY_ROOTS * NODES_EACH;
    for (int at = 0; at < EARLIER_ITERATIONS; at++)
        earlier[at] = (struct iteration){FIRST_BOUND - EARLIER_ITERATIONS + at,
                                         {nodes, nodes, ITERATION_SECONDS},
                                         .complete = true};
    struct expansion expansion = {
        OUTCOME_FRONTIER_LIMIT,    FIRST_BOUND,           FIRST_BOUND, earlier, EARLIER_ITERATIONS,
        .next_bound = FIRST_BOUND, .frontier_size = ROOTS};
    assert_true(board_search_expanded(&search, &scene->config, &expansion, &(struct error){0}));
    scene->board = board_from(&search, &scene->config);
    board_search_free(&search);
    return 0;
}

static int tear_down(void **state)
{
    struct scene *scene = *state;
    split_board_destroy(scene->board);
    task_result_free(&scene->result);
    test_free(scene);
    return 0;
}

static struct taken take(struct scene *scene)
{
    struct taken taken;
    assert_true(split_board_assign(scene->board, &scene->config,
                                   (struct workforce){WORKERS, WORKERS, 0}, &taken.assigned,
                                   &taken.task));
    taken.portion = subtrees_portion(taken.task.assignment.subtrees);
    assert_true(subtrees_next(&taken.task.assignment.subtrees, &taken.first));
    return taken;
}

static void complete(struct scene *scene, struct taken taken)
{
    bool outdates;
    scene->result.overflow = taken.task.assignment.bound + 1;
    assert_true(split_board_complete(scene->board, &scene->config, taken.assigned, &scene->result,
                                     &outdates, &(struct error){0}));
}

/** Searches one task for its time slice. Returns the share of the work that lies before its end. */
static double search(struct scene *scene)
{
    struct taken taken = take(scene);
    uint32_t end = taken.first.first + taken.first.count;
    uint32_t from = taken.first.first > FIRST_BUSY ? taken.first.first : FIRST_BUSY;
    uint32_t busy = (uint32_t)fmin(end > from ? end - from : 0,
                                   taken.task.time_slice / ITERATION_SECONDS * BUSY_ROOTS);
    task_result_clear(&scene->result);
    if (from + busy < end)
        subtrees_put(&scene->result.before,
                     (struct subtrees){.first = from + busy, .count = end - from - busy});
    uint64_t nodes = (uint64_t)busy * NODES_EACH;
    scene->result.effort = (struct effort){nodes, nodes, ITERATION_SECONDS * busy / BUSY_ROOTS};
    complete(scene, taken);
    return (double)(from + busy - FIRST_BUSY) / BUSY_ROOTS;
}

static void search_iteration(struct scene *scene)
{
    for (int64_t bound = scene->board->search.work_list.bound;
         scene->board->search.work_list.bound == bound;)
        search(scene);
}

static void search_and_check_progress(struct scene *scene, double until)
{
    for (double done = 0; done < until;) {
        done = search(scene);
        assert_float_equal(share_done(&scene->board->search), done, 0.02);
    }
}

static void guessed_iterations_that_do_not_grow_are_cut_about_as_the_first(void **state)
{
    struct scene *scene = *state;
    search_iteration(scene);
    int tasks[MOST_OPEN_ITERATIONS] = {0};
    while (split_board_has_work(scene->board, &scene->config)) {
        int64_t place = take(scene).task.assignment.bound - scene->board->search.work_list.bound;
        assert_in_range(++tasks[place], 1, 32 * (place ? tasks[0] : BUSY_ROOTS));
    }
    assert_true(tasks[0] > WORKERS && tasks[MOST_OPEN_ITERATIONS - 1] >= tasks[0]);
}

// Partial expansion reaches its frontier limit inside an iteration, and logs that part of it.
static void bounds_are_guessed_from_complete_iterations_alone(void **state)
{
    struct scene *scene = *state;
    answer_add_iteration(&scene->board->search.answer, (struct iteration){.bound = FIRST_BOUND});
    while (scene->board->search.work_list.first_waiting)
        take(scene);
    assert_int_equal(take(scene).task.assignment.bound, FIRST_BOUND + 1);
}

static void progress_is_by_work_also_after_a_resume_and_in_the_iteration_after(void **state)
{
    struct scene *scene = *state;
    search_iteration(scene);
    search_and_check_progress(scene, 0.5);
    double before = share_done(&scene->board->search);
    resume(scene);
    assert_float_equal(share_done(&scene->board->search), before, 1e-6);
    search_iteration(scene);
    search_and_check_progress(scene, 0.9);
}

/** What a search leaves when it stops `count` moves below `top`: a branch at each depth. */
static void put_branches(struct bytes *list, struct subtrees top, uint32_t count)
{
    uint8_t moves[UINT8_MAX] = {0};
    for (uint32_t depth = 0; depth < top.depth; depth++)
        moves[depth] = top.moves[depth];
    for (uint32_t depth = top.depth + count; depth > top.depth; depth--) {
        moves[depth - 1] = 1;
        subtrees_put(list, (struct subtrees){top.first, 1, depth, moves});
    }
}

static void leftover_branches_are_shared_though_many_roots_wait(void **state)
{
    struct scene *scene = *state;
    struct taken taken = take(scene);
    task_result_clear(&scene->result);
    enum { BRANCHES = 16 };
    put_branches(&scene->result.before, (struct subtrees){0}, BRANCHES);
    complete(scene, taken);
    uint64_t given = 0;
    int tasks = 0;
    for (; given < BRANCHES; tasks++) {
        taken = take(scene);
        assert_int_equal(taken.first.depth, BRANCHES - given);
        given += taken.portion.branches;
    }
    assert_true(tasks > 1);
}

static void branches_never_begun_are_shared_apart_from_the_small_ones_opened(void **state)
{
    enum { OPENED = 90, UNBEGUN = 6 };
    struct scene *scene = *state;
    struct taken taken = take(scene);
    task_result_clear(&scene->result);
    put_branches(&scene->result.before, (struct subtrees){0}, 3 * (1 + UNBEGUN));
    complete(scene, taken);

    taken = take(scene);
    assert_int_equal(taken.portion.branches, 1 + UNBEGUN);
    struct cursor unbegun = cursor_over(&taken.assigned.item->subtrees);
    struct subtrees begun;
    assert_true(subtrees_next(&unbegun, &begun));
    task_result_clear(&scene->result);
    put_branches(&scene->result.before, begun, OPENED);
    bytes_put(&scene->result.before, unbegun.data, unbegun.size);
    complete(scene, taken);

    assert_int_equal(take(scene).portion.branches, OPENED);
    for (int part = 0; part < 3; part++)
        assert_int_equal(take(scene).portion.branches, UNBEGUN / 3);
}

static void time_slices_are_longer_in_large_jobs_unless_workers_idle(void **state)
{
    (void)state;
    enum { MANY = 4096 };
    double few = size_time_slice(0, (struct workforce){WORKERS, WORKERS, 0});
    double many = size_time_slice(0, (struct workforce){MANY, MANY, 0});
    double mostly_idle = size_time_slice(0, (struct workforce){MANY, MANY, MANY - WORKERS});
    assert_true(few > 0 && many > 10 * few);
    assert_float_equal(mostly_idle, few, 1e-9);
}

static void time_slices_grow_with_the_boards_age(void **state)
{
    struct scene *scene = *state;
    double young = take(scene).task.time_slice;
    scene->board->seconds = 60.0 * WORKERS;
    double older = take(scene).task.time_slice;
    scene->board->seconds = 86400.0 * WORKERS;
    assert_true(young < older && older < 0.01 * 60);
    assert_true(take(scene).task.time_slice <= 1); // which a kill can lose
}

#define IN_SCENE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(guessed_iterations_that_do_not_grow_are_cut_about_as_the_first),
        IN_SCENE(bounds_are_guessed_from_complete_iterations_alone),
        IN_SCENE(progress_is_by_work_also_after_a_resume_and_in_the_iteration_after),
        IN_SCENE(leftover_branches_are_shared_though_many_roots_wait),
        IN_SCENE(branches_never_begun_are_shared_apart_from_the_small_ones_opened),
        cmocka_unit_test(time_slices_are_longer_in_large_jobs_unless_workers_idle),
        IN_SCENE(time_slices_grow_with_the_boards_age),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
