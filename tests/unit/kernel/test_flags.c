// What a node's flags say of its children, against the children's own entries.
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "kernel/partial/scalar.h"
#include "puzzle/goal.h"
#include "puzzle/scramble.h"
#include "support.h"

enum { SAMPLES = 20000, LONGEST_SCRAMBLE = 200 };

static const struct shape SHAPE = {4, 4};

static int open_with(void **state, uint64_t memory)
{
    static struct partial_model model;
    struct board goal = goal_preset_board(GOAL_BLANK_FIRST, SHAPE);
    struct method method = {puzzle_with_unit_costs(SHAPE, &goal), .memory = memory};
    struct table_store store = {.folder = test_tables_folder(), .threads = 2};
    struct table_identity identity;
    struct error error;
    *state = &model;
    fifteen_identity(&flags_form, SHAPE, 0, memory, &identity);
    identity.setting = memory >= LARGE_BUDGET;
    return partial_model_open(&model, &method, &identity, (struct wide_tuning){0}, &store, &error)
               ? 0
               : -1;
}

static int open_default(void **state)
{
    return open_with(state, DEFAULT_TABLE_MEMORY);
}

static int open_two_residuals(void **state)
{
    return open_with(state, LARGE_BUDGET);
}

static int close_model(void **state)
{
    partial_model_close(*state);
    return 0;
}

static struct start start_of(const struct partial_model *model, const struct board *board)
{
    struct start start;
    start_place(model, &(struct query){.board = *board}, &start);
    for (int a = 0; a < ABSTRACTIONS; a++)
        start.node.facts.distances[a] =
            flags_distance(&model->table, a % FIFTEEN_PATTERNS, start.placements[a]);
    return start;
}

// A nibble at either end of its range may stand for more than it says.
static bool has_exact_residuals(const struct partial_model *model, const struct start *start)
{
    for (int a = 0; a < ABSTRACTIONS; a++) {
        const uint8_t *entry = flags_at(&model->table, a % FIFTEEN_PATTERNS, &start->placements[a]);
        if (flags_half_residual(entry[model->table.residuals - 1]) == 0 ||
            flags_half_residual(entry[0]) == GREATEST_HALF)
            return false;
    }
    return true;
}

static void no_bound_exceeds_what_the_childs_own_entries_prove(void **state)
{
    const struct partial_model *model = *state;
    struct board goal = goal_preset_board(GOAL_BLANK_FIRST, SHAPE);
    struct random random = random_stream(16, 0);
    int compared = 0, equal = 0;
    for (int sample = 0; sample < SAMPLES; sample++) {
        struct board board =
            sample % 2 ? board_random(SHAPE, &goal, &random)
                       : board_walked(SHAPE, &goal, sample / 2 % LONGEST_SCRAMBLE, &random);
        struct start start = start_of(model, &board);
        // The lowest bound that a node may have, so that no excess is cut off at 0.
        const uint8_t *distances = start.node.facts.distances;
        int plain = distances[0] + distances[1], mirrored = distances[2] + distances[3];
        uint32_t bound = plain > mirrored ? plain : mirrored, edges[MOVE_COUNT];
        struct partial_step step;
        struct packed_node parent;
        step_put(model, &step, 0, &start.node, &start.state);
        for (uint32_t moves = step_expand(model, &step, 0, bound, &parent, edges); moves;
             moves &= moves - 1) {
            int move = __builtin_ctz(moves);
            struct board moved = board;
            assert_int_not_equal(board_move(SHAPE, &moved, move), BLANK);
            struct start child = start_of(model, &moved);
            step_make(model, &step, 1, &parent, edges[move]);
            child.node.facts.progress = step.facts[1].progress;
            assert_memory_equal(step.cells[1], child.node.cells, sizeof child.node.cells);
            assert_memory_equal(&step.facts[1], &child.node.facts, sizeof child.node.facts);
            if (!has_exact_residuals(model, &child))
                continue;
            uint32_t own = 1 + start_estimate(model, &child);
            assert_true(bound + edge_excess(edges[move]) <= own);
            compared++;
            equal += bound + edge_excess(edges[move]) == own;
        }
    }
    assert_true(compared > SAMPLES && equal > compared / 2);
}

// Each flip is of one bit in the last byte of the goal's entry, in a private mapping.
static void the_audit_finds_a_wrong_flag_or_residual(void **state)
{
    const struct partial_model *model = *state;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s" TABLE_SUFFIX, test_tables_folder(), model->file.name);
    int descriptor = open(path, O_RDONLY);
    size_t size = model->file.mapping.size;
    uint8_t *file =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE, descriptor, 0);
    assert_true(file != MAP_FAILED);
    uint8_t *table = file + size - model->file.size;
    const struct table_store store = {0};
    const int flips[][2] = {
        {0, 1 << MOVE_RIGHT}, {1, 1 << MOVE_RIGHT}, {1, 1 << HALF_SHIFT}, {0, 0}};
    for (size_t at = 0; at < sizeof flips / sizeof *flips; at++) {
        int pattern = flips[at][0], flip = flips[at][1];
        ptrdiff_t goal =
            flags_of_set(&model->table, pattern, 0, model->table.patterns[pattern].home) -
            model->table.bytes + (ptrdiff_t)model->table.residuals - 1;
        struct build_progress progress;
        struct error error;
        build_progress_begin(&progress, &store, "auditing", "", 0);
        table[goal] ^= flip;
        assert_int_equal(flags_audit(&model->file.identity, table, &progress, &error), flip == 0);
        table[goal] ^= flip;
    }
    munmap(file, size);
    close(descriptor);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_bound_exceeds_what_the_childs_own_entries_prove),
        cmocka_unit_test(the_audit_finds_a_wrong_flag_or_residual)};
    if (getenv("TILESTAR_SANITIZERS"))
        return SKIPPED; // the table would take too long to build
    int failed = cmocka_run_group_tests(tests, open_default, close_model);
    if (getenv("TILESTAR_LARGE_TESTS"))
        failed += cmocka_run_group_tests(tests, open_two_residuals, close_model);
    return failed;
}
