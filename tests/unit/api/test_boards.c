// The public API's generator, checker, estimates and copies. tests/python compares them with the
// program; these run under the sanitizers too.
#include <string.h>

#include "support.h"
#include "tilestar/tilestar.h"

enum { CELLS = 9, BOARDS = 5000, WALK = 9 };

struct handles {
    tilestar_options *options;
    tilestar_tables *tables;
    tilestar_solver *solver;
};

static struct handles open_all(const char *folder, int rows, int columns)
{
    struct handles all = {.options = tilestar_options_create(rows, columns)};
    assert_int_equal(tilestar_options_choose(all.options, "tables", folder), TILESTAR_OK);
    assert_int_equal(tilestar_options_choose(all.options, "memory", "100K"), TILESTAR_OK);
    assert_int_equal(tilestar_tables_open(all.options, 2, &all.tables), TILESTAR_OK);
    all.solver = tilestar_solver_create(all.tables, 2);
    return all;
}

static void close_all(struct handles all)
{
    tilestar_solver_destroy(all.solver);
    tilestar_tables_close(all.tables);
    tilestar_options_destroy(all.options);
}

static void walks_are_solved_and_their_solutions_check(void **state)
{
    static uint8_t boards[BOARDS][CELLS], ends[BOARDS][CELLS], moves[BOARDS * WALK];
    static uint8_t statuses[BOARDS], verdicts[BOARDS];
    static int16_t walks[BOARDS], lengths[BOARDS];
    static int64_t played[BOARDS];
    static uint64_t offsets[BOARDS + 1];
    static double estimates[BOARDS], copied[BOARDS];
    struct handles all = open_all(*state, 3, 3);
    assert_int_equal(tilestar_generate_walks(all.options, 1, 0, WALK, 0, BOARDS, *boards, walks),
                     TILESTAR_OK);
    assert_int_equal(tilestar_solve(all.solver, *boards, BOARDS), TILESTAR_OK);
    assert_int_equal(tilestar_estimate(all.solver, *boards, BOARDS, estimates), TILESTAR_OK);
    assert_int_equal(tilestar_answers_longest(all.solver), WALK);
    tilestar_answers_copy_all(all.solver, statuses, NULL, lengths, NULL, NULL, copied, NULL, moves);
    for (size_t board = 0; board <= BOARDS; board++)
        offsets[board] = board * WALK;
    assert_int_equal(
        tilestar_check(all.options, *boards, BOARDS, moves, offsets, verdicts, played, NULL, *ends),
        TILESTAR_OK);
    for (size_t board = 0; board < BOARDS; board++) {
        assert_int_equal(statuses[board], TILESTAR_SOLVED);
        assert_int_equal(verdicts[board], TILESTAR_VALID);
        assert_memory_equal(ends[board], "\1\2\3\4\5\6\7\10", CELLS);
        assert_int_equal(played[board], lengths[board]);
        assert_true(lengths[board] <= walks[board] && (walks[board] - lengths[board]) % 2 == 0);
        assert_true(estimates[board] == copied[board] && estimates[board] <= lengths[board]);
    }
    close_all(all);
}

// Beyond length 21, those of 3x4 come from trials.
static void boards_have_the_lengths_asked_for(void **state)
{
    enum { SHORTEST = 20, WANTED = 3, WIDE_CELLS = 12 };
    struct handles all = open_all(*state, 3, 4);
    assert_int_equal(tilestar_generate_lengths(all.solver, 1, SHORTEST, SHORTEST + 3, WANTED),
                     TILESTAR_OK);
    uint8_t boards[4][WANTED * WIDE_CELLS];
    size_t count;
    for (int at = 0; at < 4; at++) {
        const uint8_t *found = tilestar_generated(all.solver, SHORTEST + at, &count);
        assert_int_equal(count, WANTED);
        memcpy(boards[at], found, sizeof *boards);
    }
    assert_null(tilestar_generated(all.solver, SHORTEST + 4, &count));
    assert_int_equal(count, 0);
    assert_int_equal(tilestar_solve(all.solver, *boards, (size_t)4 * WANTED), TILESTAR_OK);
    for (int board = 0; board < 4 * WANTED; board++)
        assert_int_equal(tilestar_answer_length(all.solver, (size_t)board),
                         SHORTEST + board / WANTED);
    close_all(all);
}

static int cancel_at_once(void *context)
{
    ++*(int *)context;
    return 0;
}

static void a_poll_cancels_one_call(void **state)
{
    static const uint8_t reversed[] = {0, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1};
    static const uint8_t near[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 0, 15};
    struct handles all = open_all(*state, 4, 4);
    int polls = 0;
    tilestar_solver_set_poll(all.solver, cancel_at_once, &polls);
    assert_int_equal(tilestar_solve(all.solver, reversed, 1), TILESTAR_CANCELLED);
    assert_int_equal(polls, 1);
    tilestar_solver_set_poll(all.solver, NULL, NULL);
    assert_int_equal(tilestar_solve(all.solver, near, 1), TILESTAR_OK);
    close_all(all);
}

static void bad_arguments_are_refused(void **state)
{
    struct handles all = open_all(*state, 3, 3);
    uint8_t board[CELLS];
    assert_int_equal(tilestar_generate(all.options, 0, 0, 1, board), TILESTAR_OK);
    const tilestar_result results[] = {
        tilestar_generate(NULL, 0, 0, 1, board),
        tilestar_generate(all.options, 0, 0, 1, NULL),
        tilestar_generate_walks(NULL, 0, 1, 2, 0, 1, board, NULL),
        tilestar_generate_walks(all.options, 0, -1, 2, 0, 1, board, NULL),
        tilestar_generate_lengths(NULL, 0, 1, 2, 1),
        tilestar_generate_lengths(all.solver, 0, 1, 2, 0),
        tilestar_check(NULL, board, 1, board, (uint64_t[]){0, 1}, NULL, NULL, NULL, NULL),
        tilestar_check(all.options, board, 1, NULL, (uint64_t[]){0, 1}, NULL, NULL, NULL, NULL),
        tilestar_check(all.options, board, 1, board, NULL, NULL, NULL, NULL, NULL),
        tilestar_check(all.options, board, 1, board, (uint64_t[]){1, 0}, NULL, NULL, NULL, NULL),
        tilestar_estimate(NULL, board, 1, &(double){0}),
        tilestar_estimate(all.solver, NULL, 1, &(double){0}),
        tilestar_estimate(all.solver, board, 1, NULL),
        tilestar_options_choose(all.options, "colour", "red"),
        tilestar_options_choose(all.options, "tile-costs", "1,2,3,4,5,6,7,8/0"),
    };
    for (size_t at = 0; at < sizeof results / sizeof *results; at++)
        assert_int_equal(results[at], TILESTAR_REFUSED);
    tilestar_solver_set_poll(NULL, NULL, NULL);
    assert_null(tilestar_generated(NULL, 0, NULL));
    assert_int_equal(tilestar_answers_longest(NULL), 0);
    close_all(all);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(walks_are_solved_and_their_solutions_check),
        cmocka_unit_test(boards_have_the_lengths_asked_for),
        cmocka_unit_test(a_poll_cancels_one_call),
        cmocka_unit_test(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, make_scratch_folder, remove_scratch_folder);
}
