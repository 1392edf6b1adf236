// Whole boards through the scheduler, with the probe choosing in every iteration after the first.
#include <math.h>
#include <stdlib.h>

#include "probe/pool_engine.h"
#include "puzzle/scramble.h"
#include "scheduler/cluster.h"
#include "scheduler/worker.h"
#include "support.h"

enum { BOARDS = 10, SCRAMBLE = 54, REAL_WORKERS = 2, BEAM_WIDTH = 6 };

/** A run of the boards, which may take several attempts. */
struct run {
    const struct board *boards;
    struct search_config config;
    struct worker workers[REAL_WORKERS];
    struct random random;
    bool is_broken_off; // tasks end early, at random
    int polls_left;
    uint64_t supplied;
    struct bytes checkpoints[BOARDS];
    struct answer answers[BOARDS];
    int answered;
    int tasks[DIRECTIONS], beams, beam_solutions, resumed_choices;
};

static enum supply supply(void *context, struct board_search *search, struct error *error)
{
    struct run *run = context;
    (void)error;
    while (run->supplied < BOARDS && run->answers[run->supplied].moves.size)
        run->supplied++;
    if (run->supplied == BOARDS)
        return SUPPLY_ENDED;
    uint64_t number = search->answer.number = run->supplied++;
    search->answer.board = run->boards[number];
    answer_reset(&search->answer);
    board_search_begin(search, &run->config, LABEL_BOARD);
    if (run->checkpoints[number].size)
        assert_true(
            board_search_decode(cursor_over(&run->checkpoints[number]), &run->config, search));
    run->resumed_choices += search->work_list.choice.state == CHOICE_MADE;
    search->stage = BOARD_TO_EXPAND;
    return SUPPLY_READY;
}

static uint64_t boards_left(void *context)
{
    return BOARDS - ((struct run *)context)->supplied;
}

static bool keep_answers(void *context, struct cursor answers, struct error *error)
{
    struct run *run = context;
    (void)error;
    for (; cursor_has_more(&answers); run->answered++) {
        struct answer answer = {0};
        assert_true(answer_decode(&answers, FIVE_BY_FIVE, &answer));
        run->answers[answer.number] = answer;
    }
    return true;
}

static bool keep_checkpoint(void *context, uint64_t number, struct cursor search,
                            struct error *error)
{
    struct run *run = context;
    (void)error;
    run->checkpoints[number].size = 0;
    bytes_put(&run->checkpoints[number], search.data, search.size);
    return true;
}

static bool has_polls_left(void *context)
{
    return ((struct run *)context)->polls_left-- > 0;
}

static void do_task(void *context, struct cursor encoded, bool cancelled, struct bytes *report)
{
    struct run *run = context;
    struct bytes message = {0};
    struct task task;
    assert_true(task_decode(encoded, FIVE_BY_FIVE, &task));
    task.time_slice = task.kind == TASK_BOARDS ? 0 : INFINITY;
    task_encode(&task, FIVE_BY_FIVE, &message);
    bool ends_early =
        run->is_broken_off && task.kind == TASK_SUBTREES && random_below(&run->random, 2);
    run->polls_left = cancelled ? 0 : ends_early ? (int)random_below(&run->random, 4) : INT32_MAX;
    struct worker *worker = &run->workers[random_below(&run->random, REAL_WORKERS)];
    worker_do(worker, cursor_over(&message),
              &(struct poller){has_polls_left, run, .deadline = INFINITY}, report);
    bytes_free(&message);

    const struct probe_choice *choice = &task.assignment.choice;
    struct subtrees first;
    if (choice->state != CHOICE_MADE || !subtrees_next(&task.assignment.subtrees, &first))
        return;
    bool is_beam = choice->beam_width && first.first < BEAMS;
    run->tasks[choice->direction]++;
    run->beams += is_beam;
    run->beam_solutions += is_beam && worker->solver.result.cost != COST_NONE;
}

/** With more than one worker, tasks are broken off and the job is stopped again and again. */
static struct run *solve(const struct method *method, const struct board *boards,
                         enum kernel_choice kernel, struct wide_tuning tuning, int workers)
{
    struct engine *engine = open_pool_engine(method, kernel, tuning);
    struct run *run = malloc(sizeof *run);
    *run = (struct run){boards,
                        {method->puzzle, engine->rule, .board_time = INFINITY},
                        .random = random_stream(27, (uint64_t)workers),
                        .is_broken_off = workers > 1};
    for (int at = 0; at < REAL_WORKERS; at++)
        run->workers[at] = (struct worker){.engine = engine, .config = &run->config};
    while (run->answered < BOARDS) {
        run->supplied = 0;
        struct cluster_outcome outcome =
            cluster_run(&(struct cluster_plan){&run->config, workers, &run->random, do_task, run},
                        &(struct work_source){supply, boards_left, keep_answers, keep_checkpoint,
                                              .context = run},
                        workers > 1 ? 5 + random_below(&run->random, 30) : UINT64_MAX);
        if (outcome.error.fault != FAULT_NONE && outcome.error.fault != FAULT_STOPPED)
            fail_msg("%s", outcome.error.message);
    }
    for (int at = 0; at < REAL_WORKERS; at++)
        worker_free(&run->workers[at]);
    engine->close(engine);
    return run;
}

static void free_run(struct run *run)
{
    for (int board = 0; board < BOARDS; board++) {
        answer_free(&run->answers[board]);
        bytes_free(&run->checkpoints[board]);
    }
    free(run);
}

static uint64_t complete_nodes(const struct run *run)
{
    uint64_t nodes = 0;
    for (const struct answer *answer = run->answers; answer < run->answers + BOARDS; answer++)
        for (size_t at = 0; at < answer_complete_iterations(answer); at++)
            nodes += answer_iterations(answer)[at].effort.generated;
    return nodes;
}

static void check_same_moves(const struct run *found, const struct run *expected)
{
    for (int board = 0; board < BOARDS; board++) {
        const struct answer *one = &found->answers[board], *other = &expected->answers[board];
        assert_int_equal(one->moves.size, other->moves.size);
        assert_memory_equal(one->moves.data, other->moves.data, one->moves.size);
        assert_int_equal(one->first_moves, other->first_moves);
    }
}

static void check_optimal(const struct method *method, const struct answer *answer)
{
    assert_int_equal(answer->status, ANSWER_SOLVED);
    assert_int_equal(answer->cost, plain_length(method, answer->board));
    for (int move = 0; move < MOVE_COUNT; move++) {
        struct board next = answer->board;
        assert_int_equal(answer->first_moves >> move & 1,
                         board_move(FIVE_BY_FIVE, &next, move) != BLANK &&
                             plain_length(method, next) < answer->cost);
    }
}

struct setting {
    int blank;
    struct wide_tuning tuning;
    uint64_t signature; // the nodes of the complete iterations
};

// Refactoring keeps the signatures, and so does every machine. A commit that changes one says why.
static const struct setting settings[] = {
    {4, {.frontier_limit = 1, .always_chooses = true}, 14187},
    {21, {.frontier_limit = 64, .always_chooses = true, .beam_width = BEAM_WIDTH}, 4784},
};

static void one_optimal_answer_however_it_is_searched(void **state)
{
    const struct setting *setting = *state;
    struct random random = random_stream(28, (uint64_t)setting->blank);
    struct method method = random_goal(setting->blank, &random);
    struct board boards[BOARDS];
    for (int board = 0; board < BOARDS; board++)
        boards[board] =
            board_walked(FIVE_BY_FIVE, &method.puzzle.goal, SCRAMBLE + board % 2, &random);

    struct run *alone = solve(&method, boards, KERNEL_PORTABLE, setting->tuning, 1);
    for (int board = 0; board < BOARDS; board++)
        check_optimal(&method, &alone->answers[board]);
    assert_true(alone->tasks[FORWARDS] > 0 && alone->tasks[BACKWARDS] > 0);
    if (setting->tuning.beam_width)
        assert_in_range(alone->beam_solutions, 1, alone->beams - 1);

    for (int kernel = KERNEL_AVX512; kernel <= KERNEL_PORTABLE; kernel++) {
        if (!wide_kernel_runs_here(kernel))
            continue;
        struct run *shared =
            solve(&method, boards, kernel, setting->tuning, 2 + 5 * (KERNEL_PORTABLE - kernel));
        check_same_moves(shared, alone);
        assert_int_equal(complete_nodes(shared), complete_nodes(alone));
        assert_true(shared->resumed_choices > 0);
        free_run(shared);
    }

    struct wide_tuning unbarred = setting->tuning;
    unbarred.bars_no_moves = true;
    struct run *plain = solve(&method, boards, KERNEL_AUTO, unbarred, 1);
    check_same_moves(plain, alone);
    assert_true(complete_nodes(plain) > complete_nodes(alone));
    assert_int_equal(complete_nodes(alone), setting->signature);
    free_run(plain);
    free_run(alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(one_optimal_answer_however_it_is_searched, (void *)&settings[0]),
        cmocka_unit_test_prestate(one_optimal_answer_however_it_is_searched, (void *)&settings[1])};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
