#include <stdlib.h>
#include <string.h>

#include "puzzle/goal.h"
#include "solver/driver.h"
#include "support.h"

static const struct shape fifteen = {4, 4};

/** Reads the id and the tiles that begin a row, and returns the rest of it. */
static char *read_board(char *row, struct board *board)
{
    *board = (struct board){0};
    row = strchr(row, '\t');
    for (int cell = 0; cell < shape_cells(fifteen); cell++)
        board->tiles[cell] = (uint8_t)strtol(row, &row, 10);
    return row;
}

static void check_korf_counts(struct random *cuts)
{
    FILE *file = open_published("data/korf100.tsv");
    struct board goal = goal_preset_board(GOAL_BLANK_FIRST, fifteen);
    struct method method = {.puzzle = puzzle_with_unit_costs(fifteen, &goal),
                            .algorithm = ALGORITHM_IDASTAR,
                            .heuristic = HEURISTIC_MANHATTAN};
    struct engine *engine = open_textbook(&method);
    int checked = 0;
    for (char row[256]; fgets(row, sizeof row, file);) {
        if (!strstr(row, "\tyes"))
            continue;
        struct query query = {.ceiling = COST_NONE};
        char *rest = read_board(row, &query.board);
        long length = strtol(rest, &rest, 10), nodes = strtol(rest, &rest, 10);
        struct driven driven = drive_engine(engine, query, cuts);
        assert_int_equal(puzzle_replay(&method.puzzle, &query.board, driven.moves, driven.length),
                         length);
        assert_int_equal(driven.effort.generated + 1, nodes);
        if (strtol(row, NULL, 10) == 12)
            assert_int_equal(driven.effort.expanded, 269708);
        checked++;
    }
    assert_int_equal(checked, 37);
    engine->close(engine);
    fclose(file);
}

static void whole_iterations_give_korfs_counts(void **state)
{
    (void)state;
    check_korf_counts(NULL);
}

static void random_cuts_give_korfs_counts(void **state)
{
    (void)state;
    struct random cuts = random_stream(1985, 0);
    check_korf_counts(&cuts);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_iterations_give_korfs_counts),
        cmocka_unit_test(random_cuts_give_korfs_counts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
