// Plays the schedule against workers that are only queues, with delays drawn from a seed. The
// searches are real, and are broken off at random; the expected counts come from a plain IDA*.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "farm/schedule.h"
#include "farm/worker.h"
#include "puzzle/goal.h"
#include "puzzle/scramble.h"
#include "solver/driver.h"
#include "support.h"

enum { BOARDS = 12, HARD_BOARDS = 2, CANCEL_LAGS = 3, MOST_NODES = 2400000, MOST_ITERATIONS = 200 };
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

struct virtual_worker {
    struct bytes tasks[TASKS_PER_WORKER];
    bool cancelled[TASKS_PER_WORKER];
    uint64_t assigned, reported;
    double due; // of its next report
};

struct play {
    struct engine *engine;
    struct terms terms;
    struct expected expected[BOARDS];
    struct worker real[BOARDS]; // each does all searching of one board, and so keeps its frontier
    struct random random;
    struct virtual_worker *workers;
    double now;
    int looks_left;
    uint64_t supplied, answers[BOARDS];
    uint64_t slices, overtaken, misguessed; // by a later iteration; at a bound that none has
    int64_t highest_bound[BOARDS];
    struct bytes checkpoints[BOARDS];
};

static double random_delay(struct play *play)
{
    return 1e-5 * (double)((uint64_t)1 << random_below(&play->random, 12));
}

static void assign(void *context, int number, struct cursor task)
{
    struct play *play = context;
    struct virtual_worker *worker = &play->workers[number];
    assert_in_range(worker->assigned - worker->reported, 0, TASKS_PER_WORKER - 1);
    if (worker->assigned == worker->reported)
        worker->due = play->now + random_delay(play);
    worker->cancelled[worker->assigned % TASKS_PER_WORKER] = false;
    bytes_put(&worker->tasks[worker->assigned++ % TASKS_PER_WORKER], task.data, task.size);
}

static void cancel(void *context, int number, uint64_t serial)
{
    struct play *play = context;
    struct virtual_worker *worker = &play->workers[number];
    assert_in_range(serial, worker->reported, worker->assigned - 1);
    worker->cancelled[serial % TASKS_PER_WORKER] = random_below(&play->random, CANCEL_LAGS) > 0;
}

static enum supply supply(void *context, struct pursuit *pursuit, struct error *error)
{
    struct play *play = context;
    (void)error;
    while (play->supplied < BOARDS && play->answers[play->supplied])
        play->supplied++;
    if (play->supplied == BOARDS)
        return SUPPLY_ENDED;
    if (random_below(&play->random, 4) == 0)
        return SUPPLY_LATER;
    uint64_t number = pursuit->answer.number = play->supplied++;
    pursuit->answer.board = play->expected[number].board;
    answer_reset(&pursuit->answer);
    pursuit_begin(pursuit, &play->terms, false);
    if (play->checkpoints[number].size)
        assert_true(pursuit_decode(cursor_over(&play->checkpoints[number]), &play->terms, pursuit));
    pursuit->stage = PURSUIT_TO_OPEN;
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
    while (cursor_has_more(&answers)) {
        assert_true(answer_decode(&answers, fifteen, &answer));
        const struct expected *expected = &play->expected[answer.number];
        assert_int_equal(answer.moves.size, expected->length);
        assert_memory_equal(answer.moves.data, expected->moves, answer.moves.size);
        assert_int_equal(answer_effort(&answer).generated, expected->generated);
        play->answers[answer.number]++;
    }
    answer_free(&answer);
    return true;
}

static bool keep_checkpoint(void *context, uint64_t number, struct cursor pursuit,
                            struct error *error)
{
    struct bytes *kept = &((struct play *)context)->checkpoints[number];
    (void)error;
    kept->size = 0;
    bytes_put(kept, pursuit.data, pursuit.size);
    return true;
}

static bool has_looks_left(void *context)
{
    return ((struct play *)context)->looks_left-- > 0;
}

static void count_slice(struct play *play, int board, int64_t bound)
{
    const struct expected *expected = &play->expected[board];
    size_t at = 0;
    while (at < expected->iterations && expected->bounds[at] < bound)
        at++;
    play->slices++;
    play->misguessed += at < expected->iterations && expected->bounds[at] > bound;
    if (bound < play->highest_bound[board])
        play->overtaken++;
    else
        play->highest_bound[board] = bound;
}

// The task's allowance is taken off, so that the seed alone says where a search ends.
static void report_on_task(struct play *play, struct schedule *schedule, int number)
{
    struct virtual_worker *worker = &play->workers[number];
    size_t place = worker->reported++ % TASKS_PER_WORKER;
    struct bytes message = {0}, report = {0};
    struct task task;
    assert_true(task_decode(cursor_over(&worker->tasks[place]), fifteen, &task));
    task.allowance = task.kind == TASK_BOARDS ? 0 : INFINITY;
    task_encode(&task, fifteen, &message);
    bytes_free(&worker->tasks[place]);
    play->looks_left = worker->cancelled[place]   ? 0
                       : task.kind == TASK_BOARDS ? INT32_MAX
                                                  : (int)random_below(&play->random, 4);
    int board = 0;
    while (task.kind == TASK_SUBTREES &&
           !board_equals(&play->expected[board].board, &task.assignment.query.board))
        board++;
    if (task.kind == TASK_SUBTREES)
        count_slice(play, board, task.assignment.bound);
    worker_do(&play->real[board], cursor_over(&message),
              &(struct watch){has_looks_left, play, INFINITY, 0}, &report);
    worker->due = play->now + random_delay(play);
    schedule_report(schedule, number, cursor_over(&report), play->now);
    bytes_free(&message);
    bytes_free(&report);
}

/** Returns whether the batch was finished, and not stopped after `events`. */
static bool play_job(struct play *play, int workers, uint64_t events)
{
    struct clerk clerk = {supply, boards_left, check_answers, keep_checkpoint, play};
    struct schedule *schedule =
        schedule_create(&play->terms, true, workers, (struct dispatch){assign, cancel, play});
    assert_non_null(play->workers = calloc((size_t)workers, sizeof *play->workers));
    play->supplied = 0;
    schedule_begin(schedule, &clerk, play->now);
    for (uint64_t event = 0; !schedule_is_over(schedule); event++) {
        assert_in_range(event, 0, 1000000);
        if (event == events)
            schedule_stop(schedule, &(struct error){FAULT_STOPPED, ""});
        int next = -1;
        for (int number = 0; number < workers; number++)
            if (play->workers[number].reported < play->workers[number].assigned &&
                (next < 0 || play->workers[number].due < play->workers[next].due))
                next = number;
        if (next >= 0) {
            play->now = play->workers[next].due;
            report_on_task(play, schedule, next);
        }
        schedule_tick(schedule, play->now);
    }
    enum fault fault = schedule_outcome(schedule)->fault;
    assert_true(fault == FAULT_NONE || fault == FAULT_STOPPED);
    schedule_destroy(schedule);
    free(play->workers);
    return fault == FAULT_NONE;
}

// The schedule paces itself by the seconds that engines report, so those are made up too.
#define SECONDS_PER_NODE 1e-4

static struct engine real_engine;

static const struct query *take_query(void *feed)
{
    return ((struct feed *)feed)->take(((struct feed *)feed)->context);
}

static void give_retimed(void *feed, const struct query *query, const struct opening *opening)
{
    struct iteration iterations[LONGEST_TESTED];
    struct opening retimed = *opening;
    retimed.iterations = iterations;
    for (size_t at = 0; at < opening->iteration_count; at++) {
        iterations[at] = opening->iterations[at];
        iterations[at].effort.seconds = SECONDS_PER_NODE * (double)iterations[at].effort.generated;
    }
    ((struct feed *)feed)->give(((struct feed *)feed)->context, query, &retimed);
}

static bool open_retimed(void *workspace, const struct feed *feed, struct watch *watch,
                         struct error *error)
{
    struct feed inner = *feed;
    return real_engine.open(workspace, &(struct feed){take_query, give_retimed, &inner}, watch,
                            error);
}

static bool search_retimed(void *workspace, const struct assignment *assignment,
                           struct watch *watch, struct findings *findings, struct error *error)
{
    bool searched = real_engine.search(workspace, assignment, watch, findings, error);
    findings->effort.seconds = SECONDS_PER_NODE * (double)findings->effort.generated;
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
    play->engine->open = open_retimed;
    play->engine->search = search_retimed;
    play->terms = (struct terms){method.puzzle, play->engine->rule, INFINITY};
    struct random random = random_stream(3, 0);
    for (int board = 0; board < BOARDS; board++) {
        struct expected *expected = &play->expected[board];
        play->real[board] = (struct worker){.engine = play->engine, .terms = &play->terms};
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
    const int counts[] = {1, 2, 7, 100, 3000};
    for (size_t at = 0; at < sizeof counts / sizeof *counts; at++) {
        play->random = random_stream(1, at);
        play->slices = 0;
        assert_true(play_job(play, counts[at], UINT64_MAX));
        assert_each_board_was_answered_once(play);
        assert_true(play->slices > (uint64_t)counts[at] / 2);
    }
    assert_true(play->overtaken > 0);
    assert_int_equal(play->misguessed > 0, !puzzle_has_unit_costs(&play->terms.puzzle));
}

static void jobs_that_are_stopped_and_resumed_lose_no_subtree(void **state)
{
    struct play *play = *state;
    play->random = random_stream(2, 0);
    int jobs = 1;
    while (!play_job(play, 1 << random_below(&play->random, 11),
                     50 + random_below(&play->random, 400)))
        assert_in_range(jobs++, 1, 1000);
    assert_true(jobs > 2);
    assert_each_board_was_answered_once(play);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_workers_searches_every_subtree_once),
        cmocka_unit_test(jobs_that_are_stopped_and_resumed_lose_no_subtree),
    };
    return cmocka_run_group_tests(tests, with_unit_costs, tear_down) +
           cmocka_run_group_tests(tests, with_tile_costs, tear_down);
}
