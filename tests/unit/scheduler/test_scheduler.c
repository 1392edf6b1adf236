// Plays the scheduler on a cluster of queues. The searches are real, and are broken off at random;
// the expected counts come from a plain IDA*.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "cluster.h"
#include "puzzle/goal.h"
#include "puzzle/scramble.h"
#include "scheduler/worker.h"
#include "solver/driver.h"
#include "support.h"

enum {
    BOARDS = 12,
    HARD_BOARDS = 2,
    TASKS_PER_SUPPLY = 30,
    MOST_NODES = 2400000,
    MOST_ITERATIONS = 200
};
static const struct shape fifteen = {4, 4};

struct expected {
    struct board board;
    uint64_t generated;
    uint8_t moves[LONGEST_TESTED];
    int length;
    int64_t overflow, bounds[MOST_ITERATIONS];
    size_t iterations;
};

// NOLINTNEXTLINE(misc-no-recursion): as deep as a solution
static bool search_plainly(struct expected *expected, const int64_t *costs, struct board board,
                           int depth, int64_t paid, int64_t bound)
{
    int64_t f = paid;
    for (int cell = 0; cell < 16; cell++)
        if (board.tiles[cell])
            f += costs[board.tiles[cell]] * (abs(cell / 4 - (board.tiles[cell] - 1) / 4) +
                                             abs(cell % 4 - (board.tiles[cell] - 1) % 4));
    expected->length = depth;
    if (f > bound && f < expected->overflow)
        expected->overflow = f;
    if (f == paid || f > bound)
        return f <= bound;
    for (int move = 0; move < MOVE_COUNT; move++) {
        struct board child = board;
        int tile = board_move(fifteen, &child, move);
        if (tile == BLANK || (depth && move == move_opposite(expected->moves[depth - 1])))
            continue;
        expected->generated++;
        expected->moves[depth] = (uint8_t)move;
        if (search_plainly(expected, costs, child, depth + 1, paid + costs[tile], bound))
            return true;
    }
    return false;
}

/** Gives up after MOST_NODES. */
static struct expected deepen_plainly(const struct puzzle *puzzle, struct board board)
{
    struct expected expected = {.board = board};
    for (int64_t bound = 0; expected.generated < MOST_NODES; bound = expected.overflow) {
        assert_in_range(expected.iterations, 0, MOST_ITERATIONS - 1);
        expected.bounds[expected.iterations++] = bound;
        expected.overflow = INT64_MAX;
        if (search_plainly(&expected, puzzle->tile_cost, board, 0, 0, bound))
            break;
    }
    return expected;
}

struct play {
    struct engine *engine;
    struct search_config config;
    struct expected expected[BOARDS];
    struct worker real[BOARDS]; // each does all searching of one board, and so keeps its frontier
    struct random random;
    int polls_left;
    uint64_t supplied, answers[BOARDS];
    uint64_t tasks, overtaken, misguessed; // by a later iteration; at a bound that none has
    uint64_t generated, failing_task;      // the second: 0 for none
    int64_t highest_bound[BOARDS];
    struct bytes checkpoints[BOARDS];
    int repeated_checkpoints[BOARDS]; // equal to the one before
    bool dies_at_checkpoint, is_dead; // nothing reaches the journal of a dead job
};

static enum supply supply(void *context, struct board_search *search, struct error *error)
{
    struct play *play = context;
    (void)error;
    while (play->supplied < BOARDS && play->answers[play->supplied])
        play->supplied++;
    if (play->supplied == BOARDS)
        return SUPPLY_ENDED;
    // Boards keep coming while the first hard one is shared.
    bool is_held_back =
        play->supplied > 1 && !play->answers[1] && play->tasks < TASKS_PER_SUPPLY * play->supplied;
    if (is_held_back || random_below(&play->random, 4) == 0)
        return SUPPLY_LATER;
    uint64_t number = search->answer.number = play->supplied++;
    search->answer.board = play->expected[number].board;
    answer_reset(&search->answer);
    board_search_begin(search, &play->config, LABEL_NONE);
    if (play->checkpoints[number].size)
        assert_true(
            board_search_decode(cursor_over(&play->checkpoints[number]), &play->config, search));
    search->stage = BOARD_TO_EXPAND;
    return SUPPLY_READY;
}

static uint64_t boards_left(void *context)
{
    return BOARDS - ((struct play *)context)->supplied;
}

static bool check_answers(void *context, struct cursor answers, struct error *error)
{
    struct play *play = context;
    struct answer answer = {0};
    (void)error;
    while (!play->is_dead && cursor_has_more(&answers)) {
        assert_true(answer_decode(&answers, fifteen, &answer));
        const struct expected *expected = &play->expected[answer.number];
        assert_int_equal(answer.moves.size, expected->length);
        assert_memory_equal(answer.moves.data, expected->moves, answer.moves.size);
        if (!play->config.rule.branch_and_bound)
            assert_int_equal(answer_effort(&answer).generated, expected->generated);
        play->answers[answer.number]++;
    }
    answer_free(&answer);
    return true;
}

static bool keep_checkpoint(void *context, uint64_t number, struct cursor search,
                            struct error *error)
{
    struct play *play = context;
    if (play->is_dead)
        return true;
    play->repeated_checkpoints[number] +=
        search.size == play->checkpoints[number].size &&
        memcmp(search.data, play->checkpoints[number].data, search.size) == 0;
    play->checkpoints[number].size = 0;
    bytes_put(&play->checkpoints[number], search.data, search.size);
    play->is_dead = play->dies_at_checkpoint;
    return !play->is_dead || error_stopped(error);
}

static bool has_polls_left(void *context)
{
    return ((struct play *)context)->polls_left-- > 0;
}

static void count_task(struct play *play, int board, int64_t bound)
{
    const struct expected *expected = &play->expected[board];
    size_t at = 0;
    while (at < expected->iterations && expected->bounds[at] < bound)
        at++;
    play->tasks++;
    play->misguessed += at < expected->iterations && expected->bounds[at] > bound;
    if (bound < play->highest_bound[board])
        play->overtaken++;
    else
        play->highest_bound[board] = bound;
}

// The task's time slice is taken off, so that the seed alone says where a search ends.
static void do_task(void *context, struct cursor encoded, bool cancelled, struct bytes *report)
{
    struct play *play = context;
    struct bytes message = {0};
    struct task task;
    assert_true(task_decode(encoded, fifteen, &task));
    if (task.kind == TASK_RANGE) // a test's ranges hold no boards
        task = (struct task){TASK_BOARDS, .time_slice = 0};
    task.time_slice = task.kind == TASK_BOARDS ? 0 : INFINITY;
    task_encode(&task, fifteen, &message);
    play->polls_left = cancelled                  ? 0
                       : task.kind == TASK_BOARDS ? INT32_MAX
                                                  : (int)random_below(&play->random, 4);
    int board = 0;
    while (task.kind == TASK_SUBTREES &&
           !board_equals(&play->expected[board].board, &task.assignment.query.board))
        board++;
    if (task.kind == TASK_SUBTREES)
        count_task(play, board, task.assignment.bound);
    if (play->failing_task && play->tasks == play->failing_task)
        message.size = 1;
    worker_do(&play->real[board], cursor_over(&message),
              &(struct poller){has_polls_left, play, .deadline = INFINITY}, report);
    play->generated += play->real[board].solver.generated;
    bytes_free(&message);
}

static struct cluster_outcome play_job(struct play *play, int workers, uint64_t events)
{
    play->supplied = play->tasks = play->generated = 0;
    play->is_dead = false;
    return cluster_run(
        &(struct cluster_plan){&play->config, workers, &play->random, do_task, play},
        &(struct work_source){supply, boards_left, check_answers, keep_checkpoint, .context = play},
        events);
}

// The scheduler sizes tasks by the seconds that engines report, so those are made up too.
#define SECONDS_PER_NODE 2e-5

static struct engine real_engine;

static const struct query *take_query(void *feed)
{
    return ((struct feed *)feed)->take(((struct feed *)feed)->context);
}

static void give_retimed(void *feed, const struct query *query, const struct expansion *expansion)
{
    struct iteration iterations[LONGEST_TESTED];
    struct expansion retimed = *expansion;
    retimed.iterations = iterations;
    for (size_t at = 0; at < expansion->iteration_count; at++) {
        iterations[at] = expansion->iterations[at];
        iterations[at].effort.seconds = SECONDS_PER_NODE * (double)iterations[at].effort.generated;
    }
    ((struct feed *)feed)->give(((struct feed *)feed)->context, query, &retimed);
}

static bool expand_retimed(void *workspace, const struct feed *feed, struct poller *poller,
                           struct error *error)
{
    struct feed inner = *feed;
    return real_engine.expand(workspace, &(struct feed){take_query, give_retimed, &inner}, poller,
                              error);
}

static bool search_retimed(void *workspace, const struct assignment *assignment,
                           struct poller *poller, struct task_result *result, struct error *error)
{
    bool searched = real_engine.search(workspace, assignment, poller, result, error);
    result->effort.seconds = SECONDS_PER_NODE * (double)result->effort.generated;
    return searched;
}

static int set_up(void **state, bool has_costs)
{
    struct play *play = *state = calloc(1, sizeof *play);
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, fifteen);
    struct method method = {puzzle_with_unit_costs(fifteen, &goal), ALGORITHM_IDASTAR,
                            HEURISTIC_MANHATTAN, .memory = 0};
    for (int tile = 1; has_costs && tile < 16; tile++)
        method.puzzle.tile_cost[tile] = 10 + 3 * (tile % 4 == 0) + 7 * (tile == 6);
    play->engine = open_textbook(&method);
    real_engine = *play->engine;
    play->engine->expand = expand_retimed;
    play->engine->search = search_retimed;
    play->config =
        (struct search_config){method.puzzle, play->engine->rule, .board_time = INFINITY};
    struct random random = random_stream(3, 0);
    for (int board = 0; board < BOARDS; board++) {
        struct expected *expected = &play->expected[board];
        play->real[board] = (struct worker){.engine = play->engine, .config = &play->config};
        bool is_hard = board % (BOARDS / HARD_BOARDS) == 1;
        do {
            *expected = deepen_plainly(&method.puzzle,
                                       board_walked(fifteen, &goal, is_hard ? 44 : 20, &random));
        } while (is_hard &&
                 (expected->generated < MOST_NODES / 4 || expected->generated >= MOST_NODES));
    }
    return 0;
}

static int with_unit_costs(void **state)
{
    return set_up(state, false);
}

static int with_tile_costs(void **state)
{
    return set_up(state, true);
}

static int with_strides(void **state)
{
    set_up(state, true);
    struct play *play = *state;
    play->engine->rule.least_step = 25;
    play->engine->rule.branch_and_bound = true;
    play->config.rule = play->engine->rule;
    return 0;
}

static int tear_down(void **state)
{
    struct play *play = *state;
    for (int board = 0; board < BOARDS; board++)
        worker_free(&play->real[board]);
    play->engine->close(play->engine);
    free(play);
    return 0;
}

static void assert_each_board_was_answered_once(struct play *play)
{
    for (int board = 0; board < BOARDS; board++) {
        assert_int_equal(play->answers[board], 1);
        play->answers[board] = 0;
        play->highest_bound[board] = 0;
        bytes_free(&play->checkpoints[board]);
    }
}

static void any_number_of_workers_searches_every_subtree_once(void **state)
{
    struct play *play = *state;
    const int workers[] = {1, 2, 7, 100, 3000};
    for (size_t at = 0; at < sizeof workers / sizeof *workers; at++) {
        play->random = random_stream(1, at);
        struct cluster_outcome outcome = play_job(play, workers[at], UINT64_MAX);
        assert_int_equal(outcome.error.fault, FAULT_NONE);
        assert_each_board_was_answered_once(play);
        assert_int_equal(outcome.generated, play->generated);
        assert_true(play->tasks > (uint64_t)workers[at] / 2);
    }
    assert_true(play->overtaken > 0);
    assert_int_equal(play->misguessed > 0, !puzzle_has_unit_costs(&play->config.puzzle));
}

static void jobs_that_are_stopped_and_resumed_lose_no_subtree(void **state)
{
    struct play *play = *state;
    play->random = random_stream(2, 0);
    for (int jobs = 0;; jobs++) {
        assert_in_range(jobs, 0, 1000);
        int workers = jobs % 2 ? 1 << random_below(&play->random, 11) : 150;
        struct cluster_outcome outcome =
            play_job(play, workers, 50 + random_below(&play->random, 800));
        if (outcome.error.fault == FAULT_NONE)
            break;
        assert_int_equal(outcome.error.fault, FAULT_STOPPED);
    }
    assert_each_board_was_answered_once(play);
}

static void jobs_that_are_killed_and_resumed_lose_no_subtree(void **state)
{
    struct play *play = *state;
    play->random = random_stream(6, 0);
    play->dies_at_checkpoint = true;
    int kills = 0;
    for (int jobs = 0;; jobs++) {
        assert_in_range(jobs, 0, 1000);
        play_job(play, jobs % 4 == 3 ? 130 : 2, UINT64_MAX);
        if (!play->is_dead)
            break;
        kills++;
    }
    play->dies_at_checkpoint = false;
    assert_true(kills > 1);
    assert_each_board_was_answered_once(play);
}

static bool supply_endless_range(void *context, size_t most, struct bytes *order,
                                 struct error *error)
{
    (void)context, (void)error;
    bytes_put(order, &most, sizeof most);
    return true;
}

static void a_board_that_waits_for_others_has_all_its_work_in_a_checkpoint(void **state)
{
    enum { HARD = 1 };
    struct play *play = *state;
    play->random = random_stream(7, 0);
    play->supplied = play->tasks = play->failing_task = 0;
    play->repeated_checkpoints[HARD] = 0;
    for (int board = 0; board < BOARDS; board++)
        play->answers[board] = board != HARD;
    struct work_source source = {supply,
                                 boards_left,
                                 check_answers,
                                 keep_checkpoint,
                                 .supply_range = supply_endless_range,
                                 .context = play};
    cluster_run(&(struct cluster_plan){&play->config, 1, &play->random, do_task, play}, &source,
                5000);
    assert_int_equal(play->answers[HARD], 0);
    assert_int_equal(play->repeated_checkpoints[HARD], 1); // that of the stop
    bytes_free(&play->checkpoints[HARD]);
    memset(play->answers, 0, sizeof play->answers);
}

static void a_failed_task_ends_the_job_with_its_message(void **state)
{
    struct play *play = *state;
    play->random = random_stream(5, 0);
    play->failing_task = 20;
    struct cluster_outcome outcome = play_job(play, 200, UINT64_MAX);
    assert_int_equal(outcome.error.fault, FAULT_FAILED);
    assert_string_equal(outcome.error.message, "a task arrived damaged");
    assert_int_equal(play->answers[1], 0);
    for (int board = 0; board < BOARDS; board++)
        bytes_free(&play->checkpoints[board]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_workers_searches_every_subtree_once),
        cmocka_unit_test(jobs_that_are_stopped_and_resumed_lose_no_subtree),
        cmocka_unit_test(jobs_that_are_killed_and_resumed_lose_no_subtree),
        cmocka_unit_test(a_board_that_waits_for_others_has_all_its_work_in_a_checkpoint),
        cmocka_unit_test(a_failed_task_ends_the_job_with_its_message),
    };
    return cmocka_run_group_tests(tests, with_unit_costs, tear_down) +
           cmocka_run_group_tests(tests, with_tile_costs, tear_down) +
           cmocka_run_group_tests(tests, with_strides, tear_down);
}
