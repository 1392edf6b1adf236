// Solves three 15-puzzles through the library.
#include <tilestar/tilestar.h>

#include <stdio.h>

static const uint8_t boards[][16] = {
    {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 0, 14, 15},
    {12, 15, 8, 7, 5, 10, 14, 0, 13, 11, 6, 4, 1, 9, 3, 2},
    {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 15, 14, 0},
};
enum { COUNT = sizeof boards / sizeof *boards };

static void print_answer(const tilestar_solver *solver, size_t board)
{
    if (tilestar_answer_status(solver, board) == TILESTAR_UNSOLVABLE) {
        puts("unsolvable");
        return;
    }
    int length = tilestar_answer_length(solver, board);
    printf("%d ", length);
    for (int step = 0; step < length; step++)
        putchar(TILESTAR_MOVE_LETTERS[tilestar_answer_moves(solver, board)[step]]);
    putchar('\n');
}

int main(void)
{
    tilestar_options *options = tilestar_options_create(4, 4);
    if (!options)
        return 1;
    tilestar_options_set_memory(options, 500 << 20);
    tilestar_tables *tables;
    if (tilestar_tables_open(options, 0, &tables) != TILESTAR_OK)
        fprintf(stderr, "%s\n", tilestar_options_message(options));
    tilestar_options_destroy(options);

    tilestar_solver *solver = tables ? tilestar_solver_create(tables, 0) : NULL;
    int solved = solver && tilestar_solve(solver, *boards, COUNT) == TILESTAR_OK;
    for (size_t board = 0; solved && board < COUNT; board++)
        print_answer(solver, board);
    if (solver && !solved)
        fprintf(stderr, "%s\n", tilestar_solver_message(solver));
    tilestar_solver_destroy(solver);
    tilestar_tables_close(tables);
    return !solved;
}
