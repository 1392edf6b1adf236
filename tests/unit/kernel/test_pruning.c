// Each of the wide search's rules against a search without it, and the search's signature.
#include <stdlib.h>

#include "kernel/wide.h"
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
    {{4, 4}, MEGABYTES(500), 200, 99940},       {{4, 4}, MEGABYTES(10), 50, 111523},
    {{5, 5}, MEGABYTES(100), 48, 179867},       {{3, 4}, MEGABYTES(10), 200, 10244},
    {{4, 4}, DEFAULT_TABLE_MEMORY, 200, 34806},
};

static struct method method_of(const struct setting *setting)
{
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, setting->shape);
    return (struct method){puzzle_with_unit_costs(setting->shape, &goal),
                           .memory = setting->memory};
}

static struct engine *open_wide(const struct method *method, struct wide_tuning tuning)
{
    struct table_store store = {.folder = test_tables_folder(), .threads = 2};
    struct error error;
    struct engine *engine = wide_engine_open(method, KERNEL_AUTO, tuning, &store, &error);
    if (!engine)
        fail_msg("%s", error.message);
    return engine;
}

static struct query query_of(const struct setting *setting, const struct method *method, int number)
{
    struct random random = random_stream(15, (uint64_t)number);
    return (struct query){
        board_walked(setting->shape, &method->puzzle.goal, setting->steps + number % 8, &random),
        COST_NONE};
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
    int frozen = 0;
    for (int number = 0; number < BOARDS; number++) {
        struct query query = query_of(setting, &method, number);
        struct driven whole = drive_engine(engine, query, NULL),
                      cut = drive_engine(engine, query, &cuts);
        assert_int_equal(cut.length, whole.length);
        assert_memory_equal(cut.moves, whole.moves, whole.length);
        assert_int_equal(cut.complete.generated, whole.complete.generated);
        frozen += whole.froze;
    }
    assert_true(frozen > 5);
    engine->close(engine);
}

int main(void)
{
    size_t count = sizeof settings / sizeof *settings - (getenv("TILESTAR_SANITIZERS") != NULL);
    int failures = 0;
    for (size_t at = 0; at < count; at++) {
        const struct CMUnitTest tests[] = {
            cmocka_unit_test_prestate(no_rule_loses_an_optimal_path, (void *)&settings[at]),
            cmocka_unit_test_prestate(a_tiny_frontier_cut_at_random_gives_one_answer,
                                      (void *)&settings[at]),
        };
        failures += cmocka_run_group_tests(tests, NULL, NULL);
    }
    return failures;
}
