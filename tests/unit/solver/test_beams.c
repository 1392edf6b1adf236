#include <stdlib.h>
#include <string.h>

#include "beam/puzzles.h"
#include "puzzle/goal.h"
#include "solver/engines.h"
#include "solver/solver.h"
#include "support.h"

struct bench {
    struct engine *engine;
    struct search_config config;
    struct solver solver;
    struct board_search search;
};

static void bench_open(struct bench *bench, struct method method)
{
    struct table_store store = {.folder = test_tables_folder(), .threads = 2};
    struct error error;
    *bench = (struct bench){.engine = engine_open(&method, KERNEL_AUTO, &store, &error)};
    assert_non_null(bench->engine);
    bench->config =
        (struct search_config){method.puzzle, bench->engine->rule, .board_time = INFINITY};
    assert_true(solver_init(&bench->solver, bench->engine, &bench->config, &error));
}

static void bench_close(struct bench *bench)
{
    board_search_free(&bench->search);
    solver_free(&bench->solver);
    bench->engine->close(bench->engine);
}

static bool has_polls_left(void *context)
{
    return (*(int64_t *)context)-- > 0;
}

/** Goes on from the answer. It is stopped after `polls`, and resumed from a checkpoint with twice
 * as many each time. */
static const struct answer *go_on(struct bench *bench, int64_t polls)
{
    struct board_search *search = &bench->search;
    struct error error;
    board_search_begin(search, &bench->config, LABEL_NONE);
    for (;; polls *= 2) {
        int64_t left = polls;
        struct poller poller = {has_polls_left, &left, .deadline = INFINITY};
        assert_true(solver_advance(&bench->solver, search, 1, INFINITY, &poller, &error));
        if (search->stage == BOARD_DONE)
            break;
        struct bytes checkpoint = {0};
        board_search_encode(search, &bench->config, &checkpoint);
        assert_true(board_search_decode(cursor_over(&checkpoint), &bench->config, search));
        search->stage = BOARD_TO_EXPAND;
        bytes_free(&checkpoint);
    }
    const struct answer *answer = &search->answer;
    if (answer_has_solution(answer)) {
        assert_int_equal(puzzle_replay(&bench->config.puzzle, &answer->board, answer->moves.data,
                                       answer->moves.size),
                         answer->cost);
        assert_true(answer->lower_bound <= answer->cost);
        assert_int_equal(answer->status == ANSWER_SOLVED, answer->lower_bound == answer->cost);
    }
    return answer;
}

static const struct answer *solve_in_parts(struct bench *bench, struct board board, int64_t polls)
{
    answer_reset(&bench->search.answer);
    bench->search.answer.board = board;
    return go_on(bench, polls);
}

static const struct answer *solve(struct bench *bench, struct board board)
{
    const struct answer *answer = solve_in_parts(bench, board, INT32_MAX);
    assert_true(answer_has_solution(answer));
    return answer;
}

static void every_shape_and_goal_gets_a_solution(void **state)
{
    (void)state;
    struct random random = random_stream(1, 0);
    int shortened = 0;
    for (int rows = MIN_SIDE; rows <= MAX_SIDE; rows++)
        for (int columns = MIN_SIDE; columns <= MAX_SIDE; columns++) {
            int64_t greatest_cost = (rows + columns) % 3 ? 1 : rows % 2 ? 5 : LARGEST_TILE_COST;
            struct puzzle puzzle =
                random_puzzle((struct shape){rows, columns}, greatest_cost, &random);
            struct bench bench;
            bench_open(&bench, (struct method){puzzle, ALGORITHM_BEAM, .beam_width = 50});
            assert_int_equal(solve(&bench, puzzle.goal)->cost, 0);
            const struct answer *answer =
                solve(&bench, board_random(puzzle.shape, &puzzle.goal, &random));
            if (answer->status == ANSWER_BOUNDED) {
                const struct iteration *rows_of_log = answer_iterations(answer);
                assert_int_equal(answer_iteration_count(answer), 4); // 8, 16, 32 and 50
                assert_int_equal(rows_of_log[3].width, 50);
                assert_int_equal(rows_of_log[3].bound, answer->cost);
                shortened += rows_of_log[3].bound < rows_of_log[0].bound;
            }
            bench_close(&bench);
        }
    assert_true(shortened > 50);
}

static void bounds_and_guarantees_hold_for_small_boards(void **state)
{
    (void)state;
    static const struct shape shapes[] = {{2, 3}, {4, 2}, {3, 3}};
    struct random random = random_stream(2, 0);
    int statuses[ANSWER_STATUSES] = {0};
    for (size_t at = 0; at < 2 * sizeof shapes / sizeof *shapes; at++) {
        struct puzzle puzzle = random_puzzle(shapes[at / 2], at % 2 ? 20 : 1, &random);
        int64_t *optima = all_optima(&puzzle);
        const struct method methods[] = {
            {puzzle, ALGORITHM_BEAM, .beam_width = 3},
            {puzzle, ALGORITHM_BEAM, .beam_width = 200},
            {puzzle, ALGORITHM_BEAM, .beam_width = 0},
            {puzzle, .heuristic = HEURISTIC_NONE, .epsilon = 0.3},
        };
        for (const struct method *method = methods; method < methods + 4; method++) {
            struct bench bench;
            bench_open(&bench, *method);
            for (int trial = 0; trial < (method->epsilon > 0 ? 3 : 30); trial++) {
                const struct answer *answer =
                    solve(&bench, board_random(puzzle.shape, &puzzle.goal, &random));
                int64_t optimum = optimum_of(optima, puzzle.shape, &answer->board);
                assert_in_range(optimum, answer->lower_bound, answer->cost);
                if (method->epsilon > 0)
                    assert_true(10 * answer->cost <= 13 * optimum);
                else if (!method->beam_width && puzzle_has_unit_costs(&puzzle))
                    assert_int_equal(answer->status, ANSWER_SOLVED);
                statuses[answer->status]++;
            }
            bench_close(&bench);
        }
        free(optima);
    }
    assert_true(statuses[ANSWER_BOUNDED] > 100);
}

static struct puzzle heavy_puzzle(int side)
{
    struct shape shape = {side, side};
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, shape);
    struct puzzle puzzle = puzzle_with_unit_costs(shape, &goal);
    for (int tile = 1; tile < side * side; tile++)
        puzzle.tile_cost[tile] = tile;
    return puzzle;
}

static void heeding_costs_beats_ignoring_them_on_large_boards(void **state)
{
    (void)state;
    struct random random = random_stream(4, 0);
    struct puzzle costly = heavy_puzzle(8);
    for (int tile = 3; tile < 64; tile += 3)
        costly.tile_cost[tile] *= 20;
    struct bench heeding, ignoring;
    bench_open(&heeding, (struct method){costly, ALGORITHM_BEAM, .beam_width = 256});
    bench_open(&ignoring, (struct method){puzzle_with_unit_costs(costly.shape, &costly.goal),
                                          ALGORITHM_BEAM, .beam_width = 256});
    for (int trial = 0; trial < 4; trial++) {
        struct board board = board_random(costly.shape, &costly.goal, &random);
        const struct bytes *moves = &solve(&ignoring, board)->moves;
        assert_true(solve(&heeding, board)->cost <
                    puzzle_replay(&costly, &board, moves->data, moves->size));
    }
    bench_close(&heeding);
    bench_close(&ignoring);
}

static struct method with_one_costly_tile(double epsilon)
{
    struct method method = {heavy_puzzle(4), .heuristic = HEURISTIC_LINEAR_CONFLICT,
                            .epsilon = epsilon};
    method.puzzle.tile_cost[15] = 1000;
    return method;
}

static void beams_go_before_a_slow_expansion(void **state)
{
    (void)state;
    struct random random = random_stream(5, 0);
    struct bench bench;
    bench_open(&bench, with_one_costly_tile(2));
    assert_true(bench.engine->expands_slowly);
    const struct puzzle *puzzle = &bench.config.puzzle;
    const struct answer *answer =
        solve(&bench, board_random(puzzle->shape, &puzzle->goal, &random));
    assert_true(answer->cost <= 3 * answer->lower_bound);
    assert_int_equal(answer_iteration_count(answer), answer_beam_count(answer));
    bench_close(&bench);
}

enum { KORF_BOARDS = 100 };

/** Reads Korf's boards, and the number that follows each, times `scale`. */
static void read_korf(const char *name, double scale, struct board *boards, double *optima)
{
    FILE *file = open_published(name);
    char row[256];
    assert_non_null(fgets(row, sizeof row, file));
    for (int at = 0; at < KORF_BOARDS; at++) {
        assert_non_null(fgets(row, sizeof row, file));
        char *rest = strchr(row, '\t');
        boards[at] = (struct board){0};
        for (int cell = 0; cell < 16; cell++)
            boards[at].tiles[cell] = (uint8_t)strtol(rest, &rest, 10);
        optima[at] = scale * strtod(rest, NULL);
    }
    fclose(file);
}

static struct puzzle korfs_puzzle(void)
{
    struct board goal = goal_preset_board(GOAL_BLANK_FIRST, (struct shape){4, 4});
    return puzzle_with_unit_costs((struct shape){4, 4}, &goal);
}

static void check_korf(const char *name, struct method method)
{
    struct board boards[KORF_BOARDS];
    double optima[KORF_BOARDS], slack = (double)method.puzzle.cost_scale * 1e-6;
    read_korf(name, (double)method.puzzle.cost_scale, boards, optima);
    struct bench bench;
    bench_open(&bench, method);
    int with_beams = 0;
    for (int at = 0; at < KORF_BOARDS; at++) {
        const struct answer *answer = solve(&bench, boards[at]);
        assert_true((double)answer->lower_bound <= optima[at] + slack);
        assert_true((double)answer->cost <= method_guarantee(&method) * optima[at] + slack);
        with_beams += answer_beam_count(answer) > 0;
    }
    assert_true(with_beams > 2);
    bench_close(&bench);
}

static void bounds_and_guarantees_hold_for_korfs_boards(void **state)
{
    (void)state;
    struct method method = {korfs_puzzle(), .memory = 500 << 20};
    static const double epsilons[] = {0.1, 0.2, 1};
    for (size_t at = 0; at < sizeof epsilons / sizeof *epsilons; at++) {
        method.epsilon = epsilons[at];
        check_korf("data/korf100.tsv", method);
    }
    check_korf("data/korf100.tsv",
               (struct method){method.puzzle, ALGORITHM_BEAM, .beam_width = 256});

    method.epsilon = 0.1;
    method.puzzle.cost_scale = 720720; // a multiple of 2 to 16
    for (int tile = 1; tile < 16; tile++)
        method.puzzle.tile_cost[tile] = method.puzzle.cost_scale / (tile + 1) * (tile + 2);
    check_korf("data/korf100_weighted.tsv", method);
}

static uint64_t hash_of(const struct answer *answer)
{
    uint64_t hash =
        hash_bytes((uint64_t)answer->lower_bound, answer->moves.data, answer->moves.size);
    for (size_t at = 0; at < answer_beam_count(answer); at++)
        hash = hash_add(hash, answer_iterations(answer)[at].effort.generated);
    return hash_add(hash, answer->status + 8U * answer->is_cut_short);
}

static void stops_and_limits_change_no_final_answer(void **state)
{
    (void)state;
    struct random random = random_stream(3, 0);
    struct puzzle puzzle = korfs_puzzle(), small = heavy_puzzle(3);
    const struct method methods[] = {
        {puzzle, ALGORITHM_BEAM, .beam_width = 700},
        {puzzle, .memory = 500 << 20, .epsilon = 0.04},
        {puzzle, .heuristic = HEURISTIC_LINEAR_CONFLICT, .epsilon = 0.1},
        {small, .heuristic = HEURISTIC_MANHATTAN, .epsilon = 0.01},
    };
    for (const struct method *method = methods; method < methods + 4; method++) {
        struct bench bench;
        bench_open(&bench, *method);
        int limited = 0;
        for (int trial = 0; trial < 20; trial++) {
            struct board board = board_random(method->puzzle.shape, &method->puzzle.goal, &random);
            uint64_t whole = hash_of(solve(&bench, board));
            assert_int_equal(hash_of(solve_in_parts(&bench, board, 1)), whole);
            bench.config.board_nodes = shape_cells(method->puzzle.shape) > 9 ? 5000 : 500;
            const struct answer *answer = solve_in_parts(&bench, board, INT32_MAX);
            limited += answer_met_limit(answer);
            assert_int_equal(answer->status == ANSWER_LIMIT,
                             answer_met_limit(answer) && method->epsilon > 0);
            bench.config.board_nodes = 0;
            assert_int_equal(hash_of(answer_met_limit(answer) ? go_on(&bench, INT32_MAX) : answer),
                             whole);
        }
        assert_true(limited > 0);
        bench_close(&bench);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_shape_and_goal_gets_a_solution),
        cmocka_unit_test(bounds_and_guarantees_hold_for_small_boards),
        cmocka_unit_test(heeding_costs_beats_ignoring_them_on_large_boards),
        cmocka_unit_test(beams_go_before_a_slow_expansion),
        cmocka_unit_test(stops_and_limits_change_no_final_answer),
        cmocka_unit_test(bounds_and_guarantees_hold_for_korfs_boards),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
