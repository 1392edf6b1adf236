#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "beam/beam.h"
#include "beam/construction.h"
#include "engine/team.h"
#include "puzzles.h"
#include "support.h"

static void construction_solves_every_shape_and_goal(void **state)
{
    (void)state;
    struct random random = random_stream(1, 0);
    struct bytes moves = {0};
    for (int rows = MIN_SIDE; rows <= MAX_SIDE; rows++)
        for (int columns = MIN_SIDE; columns <= MAX_SIDE; columns++)
            for (int left = 1 + 20000 / (rows * columns * rows * columns); left; left--) {
                struct puzzle puzzle = random_puzzle((struct shape){rows, columns}, 1, &random);
                struct board board = board_random(puzzle.shape, &puzzle.goal, &random);
                moves.size = 0;
                construct_solution(puzzle.shape, &board, &puzzle.goal, &moves);
                assert_int_equal(puzzle_replay(&puzzle, &board, moves.data, moves.size),
                                 moves.size);
                moves.size = 0;
                construct_solution(puzzle.shape, &puzzle.goal, &puzzle.goal, &moves);
                assert_int_equal(moves.size, 0);
            }
    bytes_free(&moves);
}

static struct offset cut_way(struct shape shape, int cell, int home)
{
    struct offset way = offset_between(shape, cell, home);
    return (struct offset){(int)fmax(-LONGEST_WAY, fmin(way.right, LONGEST_WAY)),
                           (int)fmax(-LONGEST_WAY, fmin(way.down, LONGEST_WAY))};
}

static bool is_near(struct offset apart)
{
    return abs(apart.right) <= 1 && abs(apart.down) <= 1;
}

static int score_of_two(struct shape shape, int cell, int tile, int other_cell, int other)
{
    const struct weights *weights = &tuned_weights;
    struct offset way = cut_way(shape, cell, tile), its = cut_way(shape, other_cell, other);
    struct offset now = offset_between(shape, cell, other_cell);
    struct offset then = offset_between(shape, tile, other);
    struct offset home = offset_between(shape, 0, tile),
                  other_home = offset_between(shape, 0, other);
    int score = is_near(now) ? board_pair_term(weights, now, way, its) : 0;
    score += is_near(then) ? target_pair_term(weights, then, way, its) : 0;
    if (now.down == 0 && now.right * then.right < 0)
        score += conflict_term(weights, shape, cell / shape.columns, home, other_home);
    if (now.right == 0 && now.down * then.down < 0)
        score += conflict_term(weights, (struct shape){shape.columns, shape.rows},
                               cell % shape.columns, (struct offset){home.down, home.right},
                               (struct offset){other_home.down, other_home.right});
    return score;
}

static int score_of_pairs(struct shape shape, const uint8_t *tiles, int blank)
{
    int score = 0;
    for (int cell = 0; cell < shape_cells(shape); cell++) {
        struct offset apart = offset_between(shape, blank, cell);
        if (cell != blank && is_near(apart))
            score += blank_pair_term(&tuned_weights, apart, cut_way(shape, cell, tiles[cell]));
        for (int other = 0; other < cell && cell != blank; other++)
            score +=
                other == blank ? 0 : score_of_two(shape, cell, tiles[cell], other, tiles[other]);
    }
    return score;
}

static void check_a_slide(const struct score_tables *tables, struct random *random)
{
    struct shape shape = tables->shape;
    struct board board = random_puzzle(shape, 1, random).goal;
    int blank = (int)random_below(random, (uint64_t)shape_cells(shape));
    int move = (int)random_below(random, MOVE_COUNT);
    if (shape_neighbour(shape, blank, move) == NO_CELL)
        return;
    uint8_t tiles[MAX_CELLS + 1], classes[MAX_CELLS + 1];
    memset(tiles, nowhere(shape), sizeof tiles);
    memset(classes, NO_CLASS, sizeof classes);
    for (int cell = 0; cell < shape_cells(shape); cell++)
        if (cell != blank) {
            tiles[cell] = board.tiles[cell];
            classes[tiles[cell]] = (uint8_t)class_of(offset_between(shape, cell, tiles[cell]));
        }
    const struct slide *slide = &tables->slides[blank][move];
    int tile = tiles[slide->from], score = score_of_pairs(shape, tiles, blank);
    score += change_in_pairs(tables, slide, tile, tiles, classes);
    if (tables->steps[step_of(tables, slide, tile)].meets_conflicts)
        score += change_in_conflicts(tables, slide, tile, tiles);
    tiles[blank] = (uint8_t)tile;
    assert_int_equal(score, score_of_pairs(shape, tiles, slide->from));
}

static void tables_give_the_change_in_the_sum_over_all_pairs(void **state)
{
    (void)state;
    static const struct shape shapes[] = {{2, 2}, {2, 10}, {7, 3}, {5, 5}, {10, 10}};
    struct random random = random_stream(2, 0);
    for (size_t at = 0; at < sizeof shapes / sizeof *shapes; at++) {
        struct score_tables *tables = score_tables_create(shapes[at], &tuned_weights);
        for (int trial = 0; trial < 500; trial++)
            check_a_slide(tables, &random);
        score_tables_destroy(tables);
    }
}

static struct beam_outcome run_beam(const struct beam *beam, struct poller *poller,
                                    struct bytes *moves)
{
    struct pages memory = {0};
    struct beam_outcome outcome;
    struct error error;
    assert_true(beam_search(beam, &memory, poller, moves, &outcome, &error));
    pages_free(&memory);
    if (outcome.cost != COST_NONE) {
        assert_int_equal(puzzle_replay(beam->puzzle, beam->board, moves->data, moves->size),
                         outcome.cost);
        assert_true(outcome.cost <= beam->ceiling);
    }
    return outcome;
}

// This tests the ceiling, the dropping of duplicates and the ban on going back together.
static void exhaustive_beams_miss_no_cheapest_solution(void **state)
{
    (void)state;
    static const struct shape shapes[] = {{2, 2}, {3, 2}, {2, 4}, {3, 3}};
    struct random random = random_stream(3, 0);
    struct poller poller = poller_idle();
    struct bytes moves = {0};
    int endings[BEAM_STOPPED] = {0};
    for (size_t at = 0; at < 2 * sizeof shapes / sizeof *shapes; at++) {
        struct puzzle puzzle = random_puzzle(shapes[at / 2], at % 2 ? 9 : 1, &random);
        struct score_tables *tables = score_tables_create(puzzle.shape, &tuned_weights);
        int64_t *optima = all_optima(&puzzle);
        for (int trial = 0; trial < 120; trial++) {
            struct board board = board_random(puzzle.shape, &puzzle.goal, &random);
            int64_t optimum = optimum_of(optima, puzzle.shape, &board);
            struct beam beam = {tables,
                                &puzzle,
                                &board,
                                trial % DIRECTIONS,
                                1U << random_below(&random, 13),
                                optimum - 2 + (int64_t)random_below(&random, 8)};
            if (optimum == 0)
                continue;
            struct beam_outcome outcome = run_beam(&beam, &poller, &moves);
            endings[outcome.ending]++;
            if (outcome.ending == BEAM_EXHAUSTIVE)
                assert_int_equal(outcome.cost, optimum <= beam.ceiling ? optimum : COST_NONE);
        }
        free(optima);
        score_tables_destroy(tables);
    }
    assert_true(endings[BEAM_CUT] > 100 && endings[BEAM_EXHAUSTIVE] > 400);
    bytes_free(&moves);
}

struct helpers {
    struct team team;
    atomic_bool are_wanted;
    atomic_int calls;
    pthread_t threads[3];
    int polls_left;
};

static void *help(void *context)
{
    struct helpers *helpers = context;
    while (helpers->are_wanted)
        if (team_help(&helpers->team))
            helpers->calls++;
        else
            sched_yield();
    return NULL;
}

static void start_or_end_helpers(void *context, bool is_open)
{
    struct helpers *helpers = context;
    helpers->are_wanted = is_open;
    for (size_t at = 0; at < sizeof helpers->threads / sizeof *helpers->threads; at++)
        assert_int_equal(is_open ? pthread_create(&helpers->threads[at], NULL, help, helpers)
                                 : pthread_join(helpers->threads[at], NULL),
                         0);
}

// Yields, so that the helpers get a share even on one core.
static bool has_polls_left(void *context)
{
    sched_yield();
    return ((struct helpers *)context)->polls_left-- > 0;
}

static void helpers_change_nothing_and_survive_a_stop(void **state)
{
    (void)state;
    struct random random = random_stream(4, 0);
    for (int64_t greatest_cost = 1; greatest_cost < 10; greatest_cost *= 5) {
        struct puzzle puzzle = random_puzzle((struct shape){4, 5}, greatest_cost, &random);
        struct board board = board_random(puzzle.shape, &puzzle.goal, &random);
        struct score_tables *tables = score_tables_create(puzzle.shape, &tuned_weights);
        struct beam beam = {tables, &puzzle, &board, FORWARDS, 5000, 100 * greatest_cost};
        struct bytes moves = {0}, shared_moves = {0};
        struct poller poller = poller_idle();
        struct beam_outcome alone = run_beam(&beam, &poller, &moves);
        assert_true(alone.cost != COST_NONE);

        struct helpers helpers = {.team = {start_or_end_helpers, .context = &helpers},
                                  .polls_left = 60};
        poller = (struct poller){has_polls_left, &helpers, INFINITY, .team = &helpers.team};
        assert_int_equal(run_beam(&beam, &poller, &shared_moves).ending, BEAM_STOPPED);
        helpers.polls_left = INT32_MAX;
        struct beam_outcome shared = run_beam(&beam, &poller, &shared_moves);
        assert_true(helpers.calls > 0);
        assert_int_equal(shared.effort.generated, alone.effort.generated);
        assert_int_equal(shared_moves.size, moves.size);
        assert_memory_equal(shared_moves.data, moves.data, moves.size);
        bytes_free(&moves);
        bytes_free(&shared_moves);
        score_tables_destroy(tables);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(construction_solves_every_shape_and_goal),
        cmocka_unit_test(tables_give_the_change_in_the_sum_over_all_pairs),
        cmocka_unit_test(exhaustive_beams_miss_no_cheapest_solution),
        cmocka_unit_test(helpers_change_nothing_and_survive_a_stop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
