// Each of the wide search's rules against a search without it, and the search's signature.
#include <stdlib.h>

#include "kernel/wide.h"
#include "puzzle/frame.h"
#include "puzzle/goal.h"
#include "puzzle/scramble.h"
#include "solver/driver.h"
#include "support.h"

enum { BOARDS = 40 };
#define MEGABYTES(count) ((uint64_t)(count) << 20)

struct setting {
    struct shape shape;
    uint64_t memory;
    int steps;          // of its scrambles
    uint64_t signature; // the nodes of their complete iterations
};

// Refactoring keeps the signatures. A commit that changes one says why.
static const struct setting settings[] = {
    {{4, 4}, MEGABYTES(500), 200, 99940},   {{4, 4}, MEGABYTES(10), 50, 111523},
    {{5, 5}, MEGABYTES(100), 48, 179867},   {{3, 4}, MEGABYTES(10), 200, 10244},
    {{4, 4}, MEGABYTES(3072), 200, 34806},  {{4, 4}, DEFAULT_TABLE_MEMORY, 200, 19149},
    {{4, 4}, MEGABYTES(16384), 200, 16318},
};
enum { SLOW_TO_BUILD = 3, LARGE = 1 }; // the last of those

static struct method method_of(const struct setting *setting)
{
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, setting->shape);
    return (struct method){puzzle_with_unit_costs(setting->shape, &goal),
                           .memory = setting->memory};
}

static struct engine *open_kernel(const struct method *method, enum kernel_choice kernel,
                                  struct wide_tuning tuning)
{
    struct table_store store = {.folder = test_tables_folder(), .threads = 2};
    struct error error;
    struct engine *engine = wide_engine_open(method, kernel, tuning, &store, &error);
    if (!engine)
        fail_msg("%s", error.message);
    return engine;
}

static struct engine *open_wide(const struct method *method, struct wide_tuning tuning)
{
    return open_kernel(method, KERNEL_AUTO, tuning);
}

static struct query query_of(const struct setting *setting, const struct method *method, int number)
{
    struct random random = random_stream(15, (uint64_t)number);
    return (struct query){
        board_walked(setting->shape, &method->puzzle.goal, setting->steps + number % 8, &random),
        .ceiling = COST_NONE};
}

/** Returns the nodes of the complete iterations. */
static uint64_t check_lengths(const struct setting *setting, struct wide_tuning tuning,
                              const size_t *lengths)
{
    struct method method = method_of(setting);
    struct engine *engine = open_wide(&method, tuning);
    uint64_t generated = 0;
    for (int number = 0; number < BOARDS; number++) {
        struct query query = query_of(setting, &method, number);
        struct driven driven = drive_engine(engine, query, NULL);
        assert_int_equal(puzzle_replay(&method.puzzle, &query.board, driven.moves, driven.length),
                         lengths[number]);
        generated += driven.complete.generated;
    }
    engine->close(engine);
    return generated;
}

static void no_rule_loses_an_optimal_path(void **state)
{
    const struct setting *setting = *state;
    struct method plain = method_of(setting);
    plain.algorithm = ALGORITHM_IDASTAR;
    struct engine *engine = open_textbook(&plain);
    size_t lengths[BOARDS];
    for (int number = 0; number < BOARDS; number++)
        lengths[number] = drive_engine(engine, query_of(setting, &plain, number), NULL).length;
    engine->close(engine);

    uint64_t usual = check_lengths(setting, (struct wide_tuning){0}, lengths);
    assert_true(check_lengths(setting, (struct wide_tuning){.longest_duplicate = 2}, lengths) >
                usual);
    assert_true(check_lengths(setting, (struct wide_tuning){.frontier_limit = 1}, lengths) > usual);
    bool has_mirror = setting->shape.rows == setting->shape.columns;
    assert_int_equal(check_lengths(setting, (struct wide_tuning){.one_view = true}, lengths) >
                         usual,
                     has_mirror);
    assert_int_equal(usual, setting->signature);
}

static void a_tiny_frontier_cut_at_random_gives_one_answer(void **state)
{
    const struct setting *setting = *state;
    struct method method = method_of(setting);
    struct engine *engine = open_wide(&method, (struct wide_tuning){.frontier_limit = 200});
    struct random cuts = random_stream(7, 0);
    int split_frontier = 0;
    for (int number = 0; number < BOARDS; number++) {
        struct query query = query_of(setting, &method, number);
        struct driven whole = drive_engine(engine, query, NULL),
                      cut = drive_engine(engine, query, &cuts);
        assert_int_equal(cut.length, whole.length);
        assert_memory_equal(cut.moves, whole.moves, whole.length);
        assert_int_equal(cut.complete.generated, whole.complete.generated);
        split_frontier += whole.reached_limit;
    }
    assert_true(split_frontier > 5);
    engine->close(engine);
}

// As for first-move labels: each neighbour is searched at one move less than the board's length.
static void a_neighbour_need_not_go_back_through_its_board(void **state)
{
    const struct setting *setting = *state;
    struct method method = method_of(setting);
    struct engine *engine = open_wide(&method, (struct wide_tuning){.frontier_limit = 200});
    struct random cuts = random_stream(8, 0);
    uint64_t with = 0, without = 0;
    for (int number = 0; number < BOARDS / 2; number++) {
        const struct query board = query_of(setting, &method, number);
        const int64_t length = (int64_t)drive_engine(engine, board, NULL).length;
        for (int move = 0; move < MOVE_COUNT; move++) {
            struct query query = {board.board, .ceiling = length - 1};
            if (board_move(setting->shape, &query.board, move) == BLANK)
                continue;
            struct driven expected = drive_engine(engine, query, NULL);
            query.barred_moves = (uint8_t)(1 << move_opposite(move));
            struct driven found = drive_engine(engine, query, &cuts);
            assert_int_equal(found.outcome, expected.outcome);
            assert_int_equal(found.length, expected.length);
            with += found.complete.generated;
            without += expected.complete.generated;
        }
    }
    assert_true(with < without * 0.9);
    engine->close(engine);
}

static void check_same_nodes(const struct setting *setting, uint32_t frontier_limit)
{
    struct method method = method_of(setting);
    struct wide_tuning tuning = {.frontier_limit = frontier_limit, .no_byte_shuffle = true};
    struct engine *plain = open_kernel(&method, KERNEL_PORTABLE, tuning);
    tuning.no_byte_shuffle = false;
    for (int kernel = KERNEL_AVX512; kernel <= KERNEL_PORTABLE; kernel++) {
        if (!wide_kernel_runs_here(kernel))
            continue;
        struct engine *engine = open_kernel(&method, kernel, tuning);
        for (int number = 0; number < BOARDS; number++) {
            struct query query = query_of(setting, &method, number);
            struct driven expected = drive_engine(plain, query, NULL);
            struct driven found = drive_engine(engine, query, NULL);
            assert_int_equal(found.length, expected.length);
            assert_memory_equal(found.moves, expected.moves, expected.length);
            assert_int_equal(found.effort.generated, expected.effort.generated);
        }
        engine->close(engine);
    }
    plain->close(plain);
}

static void every_kernel_searches_the_same_nodes(void **state)
{
    check_same_nodes(*state, 2000);
    check_same_nodes(*state, 24);
}

static void swap_cells(struct board *board, int a, int b)
{
    uint8_t tile = board->tiles[a];
    board->tiles[a] = board->tiles[b];
    board->tiles[b] = tile;
}

/** A solvable board that is its own mirror image: the goal after some swaps and their images. */
static struct board symmetric_board(const struct board *goal, const struct frame *mirror,
                                    struct random *random)
{
    uint64_t cells = (uint64_t)shape_cells(mirror->shape);
    struct board board = *goal;
    for (int tries = 0; tries < 20 || !board_reaches(mirror->shape, &board, goal); tries++) {
        int a = (int)random_below(random, cells), b = (int)random_below(random, cells);
        struct board swapped = board;
        swap_cells(&swapped, a, b);
        if (a != mirror->cell[a] && b != mirror->cell[a])
            swap_cells(&swapped, mirror->cell[a], mirror->cell[b]);
        struct board image = frame_board(mirror, &swapped);
        if (board_equals(&image, &swapped))
            board = swapped;
    }
    return board;
}

static void a_symmetric_board_needs_one_of_each_two_first_moves(void **state)
{
    (void)state;
    static const struct {
        struct shape shape;
        int blank, megabytes;
    } goals[] = {
        {{4, 4}, 0, 500}, {{4, 4}, 5, 500}, {{4, 3}, 1, 500}, {{5, 3}, 7, 500}, {{4, 4}, 0, 5120}};
    size_t count = sizeof goals / sizeof *goals - (getenv("TILESTAR_SANITIZERS") != NULL);
    for (size_t at = 0; at < count; at++) {
        struct shape shape = goals[at].shape;
        struct board goal = canonical_goal(shape, goals[at].blank);
        struct method method = {puzzle_with_unit_costs(shape, &goal),
                                .memory = MEGABYTES(goals[at].megabytes)};
        struct frame mirror;
        assert_true(frame_mirror(shape, goals[at].blank, &mirror));
        struct engine *usual = open_wide(&method, (struct wide_tuning){0});
        struct engine *plain = open_wide(&method, (struct wide_tuning){.all_first_moves = true});
        struct random random = random_stream(9, at);
        uint64_t with = 0, without = 0;
        for (int number = 0; number < BOARDS; number++) {
            struct query query = {symmetric_board(&goal, &mirror, &random), .ceiling = COST_NONE};
            struct driven found = drive_engine(usual, query, &random);
            struct driven expected = drive_engine(plain, query, NULL);
            assert_int_equal(puzzle_replay(&method.puzzle, &query.board, found.moves, found.length),
                             expected.length);
            with += found.complete.generated;
            without += expected.complete.generated;
        }
        assert_true(with < without * 0.9);
        usual->close(usual);
        plain->close(plain);
    }
}

int main(void)
{
    size_t count = sizeof settings / sizeof *settings;
    if (getenv("TILESTAR_SANITIZERS"))
        count -= SLOW_TO_BUILD;
    else if (!getenv("TILESTAR_LARGE_TESTS"))
        count -= LARGE;
    int failures = 0;
    for (size_t at = 0; at < count; at++) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(no_rule_loses_an_optimal_path, (void *)&settings[at]),
            cmocka_unit_test_prestate(a_tiny_frontier_cut_at_random_gives_one_answer,
                                      (void *)&settings[at]),
            cmocka_unit_test_prestate(a_neighbour_need_not_go_back_through_its_board,
                                      (void *)&settings[at]),
            cmocka_unit_test_prestate(every_kernel_searches_the_same_nodes, (void *)&settings[at]),
        };
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_symmetric_board_needs_one_of_each_two_first_moves)};
    return failures + cmocka_run_group_tests(tests, NULL, NULL);
}
