// The public API, on several threads. ThreadSanitizer runs this too.
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

#include "base/clock.h"
#include "puzzle/goal.h"
#include "puzzle/puzzle.h"
#include "puzzle/scramble.h"
#include "support.h"
#include "tilestar/tilestar.h"

enum { CELLS = 16, BOARDS = 40 };
static const struct shape fifteen = {4, 4};
static const uint8_t seventy_moves[CELLS] = {0, 15, 8, 3, 12, 11, 7, 4, 14, 10, 6, 5, 9, 13, 2, 1};
static const uint8_t split_board[CELLS] = {6, 9, 10, 0, 14, 3, 8, 15, 13, 4, 2, 5, 11, 1, 7, 12};

static tilestar_tables *open_tables(const char *folder, const char *heuristic)
{
    tilestar_options *options = tilestar_options_create(4, 4);
    tilestar_options_set_memory(options, 100 << 10);
    assert_int_equal(tilestar_options_set_folder(options, folder), TILESTAR_OK);
    assert_int_equal(tilestar_options_choose(options, "heuristic", heuristic), TILESTAR_OK);
    tilestar_tables *tables;
    if (tilestar_tables_open(options, 3, &tables) != TILESTAR_OK)
        fail_msg("%s", tilestar_options_message(options));
    tilestar_options_destroy(options);
    return tables;
}

static void make_boards(uint8_t boards[BOARDS][CELLS])
{
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, fifteen);
    struct random random = random_stream(1, 0);
    for (int board = 0; board < BOARDS; board++)
        memcpy(boards[board], board_walked(fifteen, &goal, board / 2 + 10, &random).tiles, CELLS);
}

static void threads_and_engines_agree(void **state)
{
    uint8_t boards[BOARDS][CELLS];
    make_boards(boards);
    tilestar_tables *wide = open_tables(*state, "tables"),
                    *plain = open_tables(*state, "manhattan");
    tilestar_solver *solvers[] = {tilestar_solver_create(wide, 1), tilestar_solver_create(wide, 4),
                                  tilestar_solver_create(plain, 3)};
    int16_t lengths[3][BOARDS];
    uint8_t first_moves[3][BOARDS];
    for (int at = 0; at < 3; at++) {
        tilestar_solver_set_first_moves(solvers[at], 1);
        assert_int_equal(tilestar_solve(solvers[at], *boards, BOARDS), TILESTAR_OK);
        tilestar_answers_copy(solvers[at], lengths[at], first_moves[at]);
        assert_memory_equal(lengths[at], lengths[0], sizeof *lengths);
        assert_memory_equal(first_moves[at], first_moves[0], sizeof *first_moves);
    }
    for (size_t board = 0; board < BOARDS; board++) {
        assert_memory_equal(tilestar_answer_moves(solvers[0], board),
                            tilestar_answer_moves(solvers[1], board), (size_t)lengths[0][board]);
        size_t last = tilestar_answer_iterations(solvers[1], board) - 1;
        assert_true(tilestar_answer_measure(solvers[1], board, last, TILESTAR_BOUND) ==
                    lengths[0][board]);
        assert_true(isnan(tilestar_answer_measure(solvers[1], board, last + 1, TILESTAR_BOUND)));
    }
    for (int at = 1; at < 3; at++) {
        tilestar_solver_set_first_moves(solvers[at], 0);
        assert_int_equal(tilestar_solve(solvers[at], split_board, 1), TILESTAR_OK);
    }
    assert_int_equal(tilestar_answer_length(solvers[1], 0), tilestar_answer_length(solvers[2], 0));
    for (int at = 0; at < 3; at++)
        tilestar_solver_destroy(solvers[at]);
    tilestar_tables_close(wide);
    tilestar_tables_close(plain);
}

static void *cancel_soon(void *solver)
{
    clock_sleep(0.1);
    tilestar_cancel(solver);
    return NULL;
}

static void a_call_can_be_cancelled_or_limited_and_the_solver_goes_on(void **state)
{
    tilestar_tables *tables = open_tables(*state, "none");
    tilestar_solver *solver = tilestar_solver_create(tables, 3);
    pthread_t canceller;
    assert_int_equal(pthread_create(&canceller, NULL, cancel_soon, solver), 0);
    assert_int_equal(tilestar_solve(solver, seventy_moves, 1), TILESTAR_CANCELLED);
    pthread_join(canceller, NULL);
    assert_int_equal(tilestar_answer_status(solver, 0), TILESTAR_UNANSWERED);

    tilestar_solver_set_board_seconds(solver, 0.05);
    assert_int_equal(tilestar_solve(solver, seventy_moves, 1), TILESTAR_OK);
    assert_int_equal(tilestar_answer_status(solver, 0), TILESTAR_AT_LIMIT);
    assert_true(tilestar_answer_lower_bound(solver, 0) > 0 &&
                isnan(tilestar_answer_cost(solver, 0)));
    tilestar_solver_destroy(solver);
    tilestar_tables_close(tables);
}

static void a_partition_and_a_node_limit_are_heeded(void **state)
{
    tilestar_options *options = tilestar_options_create(4, 4);
    assert_int_equal(tilestar_options_set_folder(options, *state), TILESTAR_OK);
    assert_int_equal(tilestar_options_set_partition(options, "1/2/3/4/5/6/7/8/9/10/11/12/13/14/15"),
                     TILESTAR_OK);
    assert_int_equal(tilestar_options_set_partition(options, "1,2/2"), TILESTAR_REFUSED);
    assert_non_null(strstr(tilestar_options_message(options), "tile 2 twice"));
    tilestar_tables *tables;
    assert_int_equal(tilestar_tables_open(options, 1, &tables), TILESTAR_OK);
    tilestar_solver *solver = tilestar_solver_create(tables, 2);
    tilestar_solver_set_board_nodes(solver, 1);
    assert_int_equal(tilestar_solve(solver, seventy_moves, 1), TILESTAR_OK);
    assert_int_equal(tilestar_answer_status(solver, 0), TILESTAR_AT_LIMIT);
    assert_int_equal(tilestar_answer_iterations(solver, 0), 1);

    // Patterns of one tile give Manhattan distance.
    int manhattan = 0;
    for (int cell = 0; cell < CELLS; cell++)
        manhattan +=
            seventy_moves[cell] ? shape_distance(fifteen, cell, seventy_moves[cell] - 1) : 0;
    assert_true(tilestar_answer_lower_bound(solver, 0) == manhattan + 2);
    tilestar_solver_destroy(solver);
    tilestar_tables_close(tables);

    tilestar_options_set_memory(options, 1);
    assert_int_equal(tilestar_tables_open(options, 1, &tables), TILESTAR_REFUSED);
    assert_non_null(strstr(tilestar_options_message(options), "need --memory"));
    assert_int_equal(tilestar_options_set_partition(options, NULL), TILESTAR_OK);
    assert_int_equal(tilestar_tables_open(options, 1, &tables), TILESTAR_OK);
    tilestar_tables_close(tables);
    tilestar_options_destroy(options);
}

static void a_solver_goes_on_after_a_board_meets_astars_cap(void **state)
{
    (void)state;
    const uint8_t two_moves[CELLS] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 0, 14, 15};
    tilestar_options *options = tilestar_options_create(4, 4);
    tilestar_options_choose(options, "algorithm", "astar");
    tilestar_options_choose(options, "heuristic", "manhattan");
    tilestar_options_set_search_memory(options, 1 << 20);
    tilestar_tables *tables;
    assert_int_equal(tilestar_tables_open(options, 1, &tables), TILESTAR_OK);
    tilestar_options_destroy(options);
    tilestar_solver *solver = tilestar_solver_create(tables, 2);
    assert_int_equal(tilestar_solve(solver, seventy_moves, 1), TILESTAR_OK);
    assert_int_equal(tilestar_answer_status(solver, 0), TILESTAR_AT_LIMIT);
    assert_int_equal(tilestar_solve(solver, NULL, 0), TILESTAR_OK);
    assert_int_equal(tilestar_solve(solver, two_moves, 1), TILESTAR_OK);
    assert_int_equal(tilestar_answer_length(solver, 0), 2);
    tilestar_solver_destroy(solver);
    tilestar_tables_close(tables);
}

static void a_solver_works_inside_its_callers_parallel_region(void **state)
{
    uint8_t boards[BOARDS][CELLS];
    make_boards(boards);
    tilestar_tables *tables = open_tables(*state, "linear-conflict");
    tilestar_solver *solvers[] = {tilestar_solver_create(tables, 3),
                                  tilestar_solver_create(tables, 2)};
    int16_t lengths[2][BOARDS] = {{0}, {1}};
#pragma omp parallel for num_threads(2)
    for (int at = 0; at < 2; at++)
        if (tilestar_solve(solvers[at], *boards, BOARDS) == TILESTAR_OK)
            tilestar_answers_copy(solvers[at], lengths[at], NULL);
    assert_memory_equal(lengths[0], lengths[1], sizeof *lengths);
    tilestar_solver_destroy(solvers[0]);
    tilestar_solver_destroy(solvers[1]);
    tilestar_tables_close(tables);
}

static void goals_and_costs_are_heeded_and_bad_arguments_refused(void **state)
{
    const uint8_t goal[] = {0, 1, 2, 3, 4, 5, 6, 7, 8}, bad[] = {1, 1, 2, 3, 4, 5, 6, 7, 8};
    const uint8_t boards[] = {3, 4, 1, 6, 2, 5, 7, 0, 8, 0, 2, 1, 3, 4, 5, 6, 7, 8};
    assert_null(tilestar_options_create(1, 9));
    tilestar_options *options = tilestar_options_create(3, 3);
    assert_int_equal(tilestar_options_set_goal(options, bad), TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_choose(options, "algorithm", "guess"), TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_set_tile_costs(options, (int64_t[9]){0}, 1),
                     TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_set_folder(options, ""), TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_set_goal(options, goal), TILESTAR_OK);
    assert_int_equal(
        tilestar_options_set_tile_costs(options, (int64_t[]){0, 1, 2, 3, 4, 5, 6, 7, 8}, 2),
        TILESTAR_OK);
    tilestar_options_set_folder(options, *state);
    tilestar_tables *tables;
    assert_int_equal(tilestar_tables_open(options, INT_MAX, &tables), TILESTAR_REFUSED);
    assert_int_equal(tilestar_tables_open(options, 0, &tables), TILESTAR_OK);
    tilestar_options_destroy(options);
    assert_null(tilestar_solver_create(tables, -1));
    assert_null(tilestar_solver_create(tables, INT_MAX));
    tilestar_solver *solver = tilestar_solver_create(tables, 0);
    assert_int_equal(tilestar_solve(solver, bad, 1), TILESTAR_REFUSED);
    assert_non_null(strstr(tilestar_solver_message(solver), "board 0"));
    assert_int_equal(tilestar_solve(solver, boards, 2), TILESTAR_OK);
    assert_true(tilestar_answer_cost(solver, 0) == 24.5);
    assert_int_equal(tilestar_answer_status(solver, 1), TILESTAR_UNSOLVABLE);
    assert_int_equal(tilestar_answer_length(solver, 1), -1);
    assert_int_equal(tilestar_answer_status(solver, 2), TILESTAR_UNANSWERED);
    tilestar_solver_destroy(solver);
    tilestar_tables_close(tables);
}

static int give_up(void *context, const char *task, double share_done)
{
    (void)context, (void)task, (void)share_done;
    return 0;
}

static void a_build_can_be_cancelled(void **state)
{
    tilestar_options *options = tilestar_options_create(4, 4);
    tilestar_options_set_memory(options, 500 << 20);
    tilestar_options_set_folder(options, *state);
    tilestar_options_set_progress(options, give_up, NULL);
    tilestar_tables *tables;
    assert_int_equal(tilestar_tables_open(options, 2, &tables), TILESTAR_CANCELLED);
    assert_null(tables);
    tilestar_options_destroy(options);
}

static void null_arguments_are_refused(void **state)
{
    tilestar_options *options = tilestar_options_create(4, 4);
    assert_int_equal(tilestar_options_set_goal(options, NULL), TILESTAR_REFUSED);
    assert_non_null(strstr(tilestar_options_message(options), "NULL"));
    assert_int_equal(tilestar_options_set_tile_costs(options, NULL, 1), TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_choose(options, NULL, "auto"), TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_choose(options, "kernel", NULL), TILESTAR_REFUSED);
    assert_int_equal(tilestar_tables_open(options, 1, NULL), TILESTAR_REFUSED);
    tilestar_options_destroy(options);

    tilestar_tables *tables = open_tables(*state, "manhattan");
    tilestar_solver *solver = tilestar_solver_create(tables, 1);
    assert_int_equal(tilestar_solve(solver, NULL, 1), TILESTAR_REFUSED);
    assert_int_equal(tilestar_solve(solver, NULL, 0), TILESTAR_OK);
    tilestar_solver_destroy(solver);
    tilestar_tables_close(tables);
}

// As after a constructor whose failure went unchecked.
static void null_handles_are_refused(void **state)
{
    tilestar_options_set_memory(NULL, 1);
    tilestar_options_set_search_memory(NULL, 1);
    tilestar_options_set_progress(NULL, NULL, NULL);
    assert_int_equal(tilestar_options_set_goal(NULL, split_board), TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_set_tile_costs(NULL, (int64_t[CELLS]){0}, 1),
                     TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_set_folder(NULL, *state), TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_set_partition(NULL, "1/2,3"), TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_choose(NULL, "kernel", "auto"), TILESTAR_REFUSED);
    assert_non_null(strstr(tilestar_options_message(NULL), "NULL"));
    tilestar_tables *tables = *state;
    assert_int_equal(tilestar_tables_open(NULL, 1, &tables), TILESTAR_REFUSED);
    assert_null(tables);
    assert_null(tilestar_solver_create(NULL, 1));

    tilestar_solver_set_first_moves(NULL, 1);
    tilestar_solver_set_board_seconds(NULL, 1);
    tilestar_solver_set_board_nodes(NULL, 1);
    tilestar_options_set_beam_width(NULL, 1);
    assert_false(tilestar_answer_is_cut_short(NULL, 0));
    tilestar_cancel(NULL);
    tilestar_answers_copy(NULL, NULL, NULL);
    assert_int_equal(tilestar_solve(NULL, split_board, 1), TILESTAR_REFUSED);
    assert_non_null(strstr(tilestar_solver_message(NULL), "NULL"));
    assert_int_equal(tilestar_answer_status(NULL, 0), TILESTAR_UNANSWERED);
    assert_int_equal(tilestar_answer_length(NULL, 0), -1);
    assert_true(isnan(tilestar_answer_cost(NULL, 0)) &&
                isnan(tilestar_answer_lower_bound(NULL, 0)));
    assert_true(isnan(tilestar_answer_measure(NULL, 0, 0, TILESTAR_BOUND)));
}

static void a_beam_is_cut_short_by_a_limit_and_gives_no_labels(void **state)
{
    enum { WIDTH = 100, OPTIMUM = 70 };
    (void)state;
    tilestar_options *options = tilestar_options_create(4, 4);
    tilestar_tables *tables;
    tilestar_options_set_beam_width(options, WIDTH);
    assert_int_equal(tilestar_tables_open(options, 1, &tables), TILESTAR_REFUSED);
    assert_int_equal(tilestar_options_choose(options, "algorithm", "beam"), TILESTAR_OK);
    assert_int_equal(tilestar_tables_open(options, 1, &tables), TILESTAR_OK);
    tilestar_options_destroy(options);
    tilestar_solver *solver = tilestar_solver_create(tables, 2);
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, fifteen), board = {{0}};
    struct puzzle puzzle = puzzle_with_unit_costs(fifteen, &goal);
    memcpy(board.tiles, seventy_moves, CELLS);
    for (int is_limited = 0; is_limited < 2; is_limited++) {
        tilestar_solver_set_board_nodes(solver, (uint64_t)is_limited);
        assert_int_equal(tilestar_solve(solver, seventy_moves, 1), TILESTAR_OK);
        assert_int_equal(tilestar_answer_status(solver, 0), TILESTAR_BOUNDED);
        assert_int_equal(tilestar_answer_is_cut_short(solver, 0), is_limited);
        int length = tilestar_answer_length(solver, 0);
        assert_int_equal(
            puzzle_replay(&puzzle, &board, tilestar_answer_moves(solver, 0), (size_t)length),
            length);
        assert_true(tilestar_answer_lower_bound(solver, 0) <= OPTIMUM && OPTIMUM <= length);
        double width = tilestar_answer_measure(solver, 0, tilestar_answer_iterations(solver, 0) - 1,
                                               TILESTAR_WIDTH);
        assert_true(is_limited ? width > 0 && width < WIDTH : width == WIDTH);
    }
    tilestar_solver_set_first_moves(solver, 1);
    assert_int_equal(tilestar_solve(solver, seventy_moves, 1), TILESTAR_REFUSED);
    assert_non_null(strstr(tilestar_solver_message(solver), "first moves"));
    tilestar_solver_destroy(solver);
    tilestar_tables_close(tables);
}

static void idle_threads_share_a_beam_and_change_nothing(void **state)
{
    (void)state;
    tilestar_options *options = tilestar_options_create(4, 4);
    tilestar_tables *tables;
    tilestar_options_set_beam_width(options, 4096);
    assert_int_equal(tilestar_options_choose(options, "algorithm", "beam"), TILESTAR_OK);
    assert_int_equal(tilestar_tables_open(options, 1, &tables), TILESTAR_OK);
    tilestar_options_destroy(options);
    uint8_t boards[2][CELLS];
    memcpy(boards[0], seventy_moves, CELLS);
    memcpy(boards[1], split_board, CELLS);
    tilestar_solver *one = tilestar_solver_create(tables, 1),
                    *four = tilestar_solver_create(tables, 4);
    assert_int_equal(tilestar_solve(one, *boards, 2), TILESTAR_OK);
    assert_int_equal(tilestar_solve(four, *boards, 2), TILESTAR_OK);
    for (size_t board = 0; board < 2; board++) {
        size_t last = tilestar_answer_iterations(one, board) - 1;
        assert_true(tilestar_answer_measure(one, board, last, TILESTAR_GENERATED) ==
                    tilestar_answer_measure(four, board, last, TILESTAR_GENERATED));
        assert_int_equal(tilestar_answer_length(one, board), tilestar_answer_length(four, board));
        assert_memory_equal(tilestar_answer_moves(one, board), tilestar_answer_moves(four, board),
                            (size_t)tilestar_answer_length(one, board));
    }
    tilestar_solver_destroy(one);
    tilestar_solver_destroy(four);
    tilestar_tables_close(tables);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(threads_and_engines_agree),
        cmocka_unit_test(a_call_can_be_cancelled_or_limited_and_the_solver_goes_on),
        cmocka_unit_test(a_partition_and_a_node_limit_are_heeded),
        cmocka_unit_test(a_solver_goes_on_after_a_board_meets_astars_cap),
        cmocka_unit_test(a_beam_is_cut_short_by_a_limit_and_gives_no_labels),
        cmocka_unit_test(idle_threads_share_a_beam_and_change_nothing),
        cmocka_unit_test(a_solver_works_inside_its_callers_parallel_region),
        cmocka_unit_test(goals_and_costs_are_heeded_and_bad_arguments_refused),
        cmocka_unit_test(null_arguments_are_refused),
        cmocka_unit_test(null_handles_are_refused),
        cmocka_unit_test(a_build_can_be_cancelled),
    };
    return cmocka_run_group_tests(tests, make_scratch_folder, remove_scratch_folder);
}
