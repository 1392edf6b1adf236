// How a made-up board is cut, and what it remembers of where its work lies.
#include <math.h>

#include "puzzle/goal.h"
#include "scheduler/split_board.h"
#include "support.h"

// All work lies in the last BUSY_ROOTS, evenly, and each has a mark.
enum { ROOTS = 1 << 30, BUSY_ROOTS = 1 << 16, FIRST_BUSY = ROOTS - BUSY_ROOTS, NODES_EACH = 64 };
enum { FIRST_BOUND = 50, EARLIER_ITERATIONS = 6, CREW = 8 };

#define ITERATION_SECONDS 1.0

struct scene {
    struct search_config config;
    struct split_board *board;
    struct task_result result;
};

struct loan {
    struct slice slice;
    int64_t bound;
    struct subtrees roots;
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
    scene->config =
        (struct search_config){puzzle_with_unit_costs(shape, &search.answer.board), {0}, INFINITY};
    board_move(shape, &search.answer.board, MOVE_UP);
    answer_reset(&search.answer);
    board_search_begin(&search, &scene->config, false);
    struct iteration earlier[EARLIER_ITERATIONS];
    uint64_t nodes = (uint64_t)BUSY_ROOTS * NODES_EACH;
    for (int at = 0; at < EARLIER_ITERATIONS; at++)
        earlier[at] = (struct iteration){
            FIRST_BOUND - EARLIER_ITERATIONS + at, {nodes, nodes, ITERATION_SECONDS}, true};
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

static struct loan lend(struct scene *scene)
{
    struct loan loan;
    struct task task;
    assert_true(split_board_lend(scene->board, &scene->config,
                                 (struct workforce){CREW, CREW, .all = CREW}, &loan.slice, &task));
    assert_true(subtrees_next(&task.assignment.subtrees, &loan.roots));
    loan.bound = task.assignment.bound;
    return loan;
}

static void search(struct scene *scene, struct loan loan)
{
    struct task_result *result = &scene->result;
    task_result_clear(result);
    result->overflow = loan.bound + 1;
    uint32_t first = loan.roots.first, end = first + loan.roots.count, busy = 0;
    for (uint32_t root = first > FIRST_BUSY ? first : FIRST_BUSY; root < end; root++)
        bytes_put(&result->marks, &(struct mark){root, (float)(busy++ * NODES_EACH)},
                  sizeof(struct mark));
    uint64_t nodes = (uint64_t)busy * NODES_EACH;
    result->effort = (struct effort){nodes, nodes, ITERATION_SECONDS * busy / BUSY_ROOTS};
    struct bytes encoded = {0};
    task_result_encode(result, &encoded);
    struct haul haul = {cursor_over(&encoded), {loan.roots.count, 0, result->effort.seconds}};
    bool outdates;
    assert_true(split_board_take_back(scene->board, &scene->config, loan.slice, haul, result,
                                      &outdates, &(struct error){0}));
    bytes_free(&encoded);
}

static void search_iteration(struct scene *scene)
{
    for (int64_t bound = scene->board->search.work_list.bound;
         scene->board->search.work_list.bound == bound;)
        search(scene, lend(scene));
}

static double share_done(const struct scene *scene)
{
    const struct board_search *search = &scene->board->search;
    return work_list_share_done(&search->work_list, marks_in(&search->outline));
}

static void search_and_check_progress(struct scene *scene, double until)
{
    for (double done = 0; done < until;) {
        struct loan loan = lend(scene);
        search(scene, loan);
        done = fmax(0, (double)loan.roots.first + loan.roots.count - FIRST_BUSY) / BUSY_ROOTS;
        assert_float_equal(share_done(scene), done, 0.02);
    }
}

static void guessed_iterations_that_do_not_grow_are_cut_about_as_the_first(void **state)
{
    struct scene *scene = *state;
    search_iteration(scene);
    int slices[MOST_ROUNDS] = {0};
    while (split_board_can_lend(scene->board, &scene->config)) {
        int64_t round = lend(scene).bound - scene->board->search.work_list.bound;
        assert_in_range(++slices[round], 1, 32 * (round ? slices[0] : BUSY_ROOTS));
    }
    assert_true(slices[0] > CREW && slices[MOST_ROUNDS - 1] >= slices[0]);
}

static void progress_is_by_work_also_after_a_resume_and_in_the_iteration_after(void **state)
{
    struct scene *scene = *state;
    search_iteration(scene);
    search_and_check_progress(scene, 0.5);
    double before = share_done(scene);
    resume(scene);
    assert_float_equal(share_done(scene), before, 1e-6);
    search_iteration(scene);
    search_and_check_progress(scene, 0.9);
}

static void a_long_iteration_keeps_only_some_of_its_marks(void **state)
{
    struct scene *scene = *state;
    search_iteration(scene);
    search_and_check_progress(scene, 0.9);
    size_t kept = marks_count(marks_in(&scene->board->search.work_list.first->marks));
    assert_in_range(kept, CREW, BUSY_ROOTS / 4);
}

#define IN_SCENE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCENE(guessed_iterations_that_do_not_grow_are_cut_about_as_the_first),
        IN_SCENE(progress_is_by_work_also_after_a_resume_and_in_the_iteration_after),
        IN_SCENE(a_long_iteration_keeps_only_some_of_its_marks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
