// What `auto` does for tile costs, against searches that do none of it.
#include <math.h>
#include <stdlib.h>

#include "puzzle/goal.h"
#include "puzzle/scramble.h"
#include "solver/board_search.h"
#include "solver/driver.h"
#include "support.h"
#include "textbook/roots.h"
#include "textbook/walker.h"

static struct method costly_method(struct shape shape, int most_cost, struct random *random)
{
    struct board first = goal_preset_board(GOAL_BLANK_FIRST, shape);
    struct board goal = board_random(shape, &first, random);
    struct method method = {puzzle_with_unit_costs(shape, &goal), ALGORITHM_AUTO,
                            HEURISTIC_MANHATTAN, .memory = 2 << 20};
    for (int tile = 1; tile < shape_cells(shape); tile++)
        method.puzzle.tile_cost[tile] = 1 + (int64_t)random_below(random, (uint64_t)most_cost);
    return method;
}

// Both find the first of the cheapest solutions, so even the moves agree.
static void pruning_and_tables_change_no_solution(void **state)
{
    (void)state;
    const struct shape shapes[] = {{3, 4}, {4, 4}, {6, 2}, {5, 5}};
    struct random random = random_stream(1, 0);
    int split = 0;
    for (int trial = 0; trial < 8; trial++) {
        struct method method = costly_method(shapes[trial % 4], 30, &random);
        method.heuristic = trial < 4 ? HEURISTIC_MANHATTAN : HEURISTIC_TABLES;
        struct engine *engine = open_textbook(&method);
        method.algorithm = ALGORITHM_IDASTAR;
        method.heuristic = HEURISTIC_LINEAR_CONFLICT;
        struct engine *plain = open_textbook(&method);
        for (int board = 0; board < 6; board++) {
            struct query query = {
                board_walked(method.puzzle.shape, &method.puzzle.goal, 30, &random),
                .ceiling = COST_NONE};
            struct driven expected = drive_engine(plain, query, NULL);
            struct driven whole = drive_engine(engine, query, NULL);
            struct driven cut = drive_engine(engine, query, &random);
            assert_int_equal(whole.lower_bound, expected.lower_bound);
            assert_int_equal(whole.length, expected.length);
            assert_memory_equal(whole.moves, expected.moves, expected.length);
            assert_memory_equal(cut.moves, expected.moves, expected.length);
            assert_int_equal(cut.complete.generated, whole.complete.generated);
            split += cut.reached_limit;
        }
        engine->close(engine);
        plain->close(plain);
    }
    assert_true(split > 0);
}

struct plain_search {
    const struct puzzle *puzzle;
    int64_t bound, overflow;
    uint64_t expanded, cycles;
    struct board path[LONGEST_TESTED];
};

// NOLINTNEXTLINE(misc-no-recursion): as deep as the bound
static void search_simple_paths(struct plain_search *search, int depth, int64_t cost)
{
    for (int above = 0; above < depth; above++)
        if (board_equals(&search->path[above], &search->path[depth])) {
            search->cycles += depth - above > 2;
            return;
        }
    if (cost > search->bound) {
        search->overflow = cost < search->overflow ? cost : search->overflow;
        return;
    }
    search->expanded++;
    for (int move = 0; move < MOVE_COUNT; move++) {
        search->path[depth + 1] = search->path[depth];
        int tile = board_move(search->puzzle->shape, &search->path[depth + 1], move);
        if (tile != BLANK)
            search_simple_paths(search, depth + 1, cost + search->puzzle->tile_cost[tile]);
    }
}

static bool never(void *context)
{
    (void)context;
    return false;
}

/** Searches a whole iteration in the shortest tasks. Adds to `sum`'s counts and overflow. */
static void search_in_pieces(const struct method *method, struct board board, int64_t bound,
                             struct task_result *sum)
{
    struct engine *engine = open_textbook(method);
    void *workspace = engine->workspace_create(engine);
    struct poller poller = {.carry_on = never, .deadline = INFINITY};
    struct task_result result = {0};
    struct bytes list = {0};
    task_result_clear(sum);
    subtrees_put(&list, (struct subtrees){.count = TEXTBOOK_ROOTS});
    while (list.size) {
        struct assignment assignment = {
            {board, .ceiling = COST_NONE}, bound, .subtrees = cursor_over(&list)};
        task_result_clear(&result);
        assert_true(engine->search(workspace, &assignment, &poller, &result, &(struct error){0}));
        effort_add(&sum->effort, result.effort);
        sum->overflow = result.overflow < sum->overflow ? result.overflow : sum->overflow;
        list.size = 0;
        bytes_put(&list, result.before.data, result.before.size);
    }
    bytes_free(&list);
    task_result_free(&result);
    engine->workspace_destroy(workspace);
    engine->close(engine);
}

/** A board that cannot reach the goal, so that any bound is searched to its end. */
static struct board twisted_goal(const struct puzzle *puzzle)
{
    struct board board = puzzle->goal;
    int first = board_blank(&board) < 2 ? 2 : 0;
    board.tiles[first] = puzzle->goal.tiles[first + 1];
    board.tiles[first + 1] = puzzle->goal.tiles[first];
    return board;
}

static void exactly_the_paths_without_cycles_are_searched(void **state)
{
    (void)state;
    struct random random = random_stream(2, 0);
    struct method method = costly_method((struct shape){2, 3}, 3, &random);
    method.heuristic = HEURISTIC_NONE;
    struct plain_search *plain = test_calloc(1, sizeof *plain);
    plain->puzzle = &method.puzzle;
    plain->path[0] = twisted_goal(&method.puzzle);
    while (plain->expanded < 20000) {
        plain->bound += 5;
        plain->overflow = COST_NONE;
        plain->expanded = 0;
        search_simple_paths(plain, 0, 0);
    }
    struct task_result sum = {0};
    search_in_pieces(&method, plain->path[0], plain->bound, &sum);
    assert_true(plain->cycles > 0);
    assert_int_equal(sum.effort.expanded, plain->expanded);
    assert_int_equal(sum.overflow, plain->overflow);
    test_free(plain);
}

// On 2x2 the tree of plain IDA* is two endless chains.
static void a_node_that_is_too_deep_is_an_overflow(void **state)
{
    (void)state;
    struct random random = random_stream(3, 0);
    struct method method = costly_method((struct shape){2, 2}, 1, &random);
    method.algorithm = ALGORITHM_IDASTAR;
    method.heuristic = HEURISTIC_NONE;
    struct task_result sum = {0};
    search_in_pieces(&method, twisted_goal(&method.puzzle), (int64_t)10 * MAX_DEPTH, &sum);
    assert_int_equal(sum.effort.expanded, 1 + 2 * MAX_DEPTH);
    assert_int_equal(sum.overflow, MAX_DEPTH);
}

/** Ends an iteration from 5 up to 20 of a board whose one move costs 10. */
static void assert_iteration_gives(int64_t cost, int64_t overflow, enum answer_status status,
                                   int64_t lower_bound)
{
    struct shape shape = {2, 2};
    struct board_search search = {.answer.board = goal_preset_board(GOAL_BLANK_LAST, shape)};
    struct search_config config = {puzzle_with_unit_costs(shape, &search.answer.board),
                                   {.branch_and_bound = true},
                                   .board_time = INFINITY};
    config.puzzle.tile_cost[board_move(shape, &search.answer.board, MOVE_UP)] = 10;
    answer_reset(&search.answer);
    board_search_begin(&search, &config, LABEL_NONE);
    struct expansion expansion = {OUTCOME_FRONTIER_LIMIT, .lower_bound = 5, .next_bound = 20,
                                  .frontier_size = 1};
    struct error error;
    assert_true(board_search_expanded(&search, &config, &expansion, &error));
    struct task_result result = {.overflow = overflow, .cost = cost};
    bytes_put(&result.moves, &(uint8_t){MOVE_DOWN}, 1);
    struct work_item *item = work_list_assign(&search.work_list, WHOLE_ITEM);
    assert_true(work_list_complete(&search.work_list, item, &result, (struct cutting){0}));
    assert_true(board_search_end_iteration(&search, &config, &error));
    assert_int_equal(search.stage, BOARD_DONE);
    assert_int_equal(search.answer.status, status);
    assert_int_equal(search.answer.lower_bound, lower_bound);
    task_result_free(&result);
    board_search_free(&search);
}

static void nothing_is_claimed_beyond_a_node_that_was_too_deep(void **state)
{
    (void)state;
    assert_iteration_gives(COST_NONE, 20, ANSWER_LIMIT, 5);
    assert_iteration_gives(10, 9, ANSWER_LIMIT, 5);
    assert_iteration_gives(10, 10, ANSWER_SOLVED, 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pruning_and_tables_change_no_solution),
        cmocka_unit_test(exactly_the_paths_without_cycles_are_searched),
        cmocka_unit_test(a_node_that_is_too_deep_is_an_overflow),
        cmocka_unit_test(nothing_is_claimed_beyond_a_node_that_was_too_deep),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
