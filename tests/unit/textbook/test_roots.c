// Every node belongs to one root, on any shape and wherever the roots are cut. The boards cannot
// reach the goal, so any bound is searched to its end; the counts come from a plain search.
#include <stdlib.h>

#include "puzzle/goal.h"
#include "puzzle/scramble.h"
#include "solver/driver.h"
#include "support.h"
#include "textbook/roots.h"

enum { NO_MOVE = -1, ENOUGH_NODES = 60000, CUTS = 400 };

struct count {
    uint64_t expanded, generated;
    int64_t overflow;
};

struct trial {
    struct method method;
    struct engine *engine;
    void *workspace;
    struct assignment assignment;
    struct count expected;
    struct task_result result;
};

// NOLINTNEXTLINE(misc-no-recursion): as deep as the bound
static void search_plainly(struct trial *trial, struct board board, int depth, int last)
{
    const struct puzzle *puzzle = &trial->method.puzzle;
    int64_t f = depth;
    if (trial->method.heuristic == HEURISTIC_MANHATTAN)
        f += board_manhattan(puzzle->shape, &board, &puzzle->goal);
    if (f > trial->assignment.bound) {
        trial->expected.overflow = f < trial->expected.overflow ? f : trial->expected.overflow;
        return;
    }
    trial->expected.expanded++;
    for (int move = 0; move < MOVE_COUNT; move++) {
        struct board child = board;
        if (move_opposite(move) == last || board_move(puzzle->shape, &child, move) == BLANK)
            continue;
        trial->expected.generated++;
        search_plainly(trial, child, depth + 1, move);
    }
}

/** Raises the bound until the iteration expands `nodes`. */
static struct trial begin_trial(struct shape shape, enum heuristic heuristic, uint64_t nodes)
{
    struct board goal = goal_preset_board(GOAL_BLANK_LAST, shape), twisted = goal;
    twisted.tiles[0] = goal.tiles[1];
    twisted.tiles[1] = goal.tiles[0];
    struct random random = random_stream(7, (uint64_t)shape_cells(shape));
    struct trial trial = {
        {puzzle_with_unit_costs(shape, &goal), ALGORITHM_IDASTAR, heuristic, .memory = 0},
        .assignment.query = {board_walked(shape, &twisted, 61, &random), .ceiling = COST_NONE}};
    trial.engine = open_textbook(&trial.method);
    assert_non_null(trial.workspace = trial.engine->workspace_create(trial.engine));
    while (trial.expected.expanded < nodes) {
        trial.assignment.bound = trial.expected.overflow;
        trial.expected = (struct count){.overflow = COST_NONE};
        search_plainly(&trial, trial.assignment.query.board, 0, NO_MOVE);
    }
    return trial;
}

static void end_trial(struct trial *trial)
{
    task_result_free(&trial->result);
    trial->engine->workspace_destroy(trial->workspace);
    trial->engine->close(trial->engine);
}

static bool never(void *context)
{
    (void)context;
    return false;
}

/** Adds to `sum`. With `breaks`, each search stops as soon as it may, and the next goes on. */
static void search_roots(struct trial *trial, uint32_t first, uint32_t end, bool breaks,
                         struct count *sum)
{
    struct task_result *result = &trial->result;
    struct poller poller = poller_idle();
    poller.carry_on = breaks ? never : NULL;
    struct bytes list = {0};
    if (first < end)
        subtrees_put(&list, (struct subtrees){.first = first, .count = end - first});
    while (list.size) {
        struct error error;
        trial->assignment.subtrees = cursor_over(&list);
        task_result_clear(result);
        assert_true(
            trial->engine->search(trial->workspace, &trial->assignment, &poller, result, &error));
        sum->expanded += result->effort.expanded;
        sum->generated += result->effort.generated;
        sum->overflow = result->overflow < sum->overflow ? result->overflow : sum->overflow;
        list.size = 0;
        bytes_put(&list, result->before.data, result->before.size);
    }
    bytes_free(&list);
}

static int compare_roots(const void *left, const void *right)
{
    uint32_t first = *(const uint32_t *)left, second = *(const uint32_t *)right;
    return (first > second) - (first < second);
}

// Cuts come in clusters of every width, down to neighbouring roots.
static void assert_cuts_add_up(struct shape shape, enum heuristic heuristic, uint64_t nodes)
{
    struct trial trial = begin_trial(shape, heuristic, nodes);
    struct random random = random_stream(8, 0);
    uint32_t cuts[CUTS + 1] = {TEXTBOOK_ROOTS, 0};
    for (int at = 2; at <= CUTS; at++) {
        uint64_t step = random_below(&random, (uint64_t)2 << random_below(&random, 32));
        cuts[at] = cuts[at - 1] + (uint32_t)step;
    }
    qsort(cuts, CUTS + 1, sizeof *cuts, compare_roots);
    for (int way = 0; way < 4; way++) {
        struct count sum = {.overflow = COST_NONE};
        for (int stride = way < 2 ? 1 : CUTS, at = CUTS; at > 0; at -= stride)
            search_roots(&trial, cuts[at - stride], cuts[at], way % 2, &sum);
        assert_int_equal(sum.expanded, trial.expected.expanded);
        assert_int_equal(sum.generated, trial.expected.generated);
        assert_int_equal(sum.overflow, trial.expected.overflow);
    }
    end_trial(&trial);
}

static void cuts_add_up_on_any_shape(void **state)
{
    (void)state;
    const struct shape shapes[] = {{2, 3}, {3, 3}, {4, 4}, {2, 10}, {7, 3}, {10, 10}};
    for (size_t at = 0; at < sizeof shapes / sizeof *shapes; at++) {
        assert_cuts_add_up(shapes[at], HEURISTIC_MANHATTAN, ENOUGH_NODES);
        assert_cuts_add_up(shapes[at], HEURISTIC_NONE, ENOUGH_NODES);
    }
}

// On 2x2 the tree is two chains, so spans are still long at the deepest span.
static void cuts_add_up_below_the_deepest_span(void **state)
{
    (void)state;
    assert_cuts_add_up((struct shape){2, 2}, HEURISTIC_MANHATTAN, (uint64_t)4 * DEEPEST_SPAN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cuts_add_up_on_any_shape),
        cmocka_unit_test(cuts_add_up_below_the_deepest_span),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
