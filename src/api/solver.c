// A master of one rank, whose work source is the caller's array.
#include "api/handles.h"

#include "base/threads.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

tilestar_solver *tilestar_solver_create(const tilestar_tables *tables, int threads)
{
    tilestar_solver *solver = tables && is_thread_count(threads) ? calloc(1, sizeof *solver) : NULL;
    if (!solver)
        return NULL;
    solver->config =
        (struct search_config){tables->puzzle, tables->engine->rule, .board_time = INFINITY};
    solver->threads = threads_granted(threads);
    solver->master = master_create(&(struct master_plan){
        tables->engine, &solver->config, {.ranks = 1}, &solver->threads, .stop = &solver->stop});
    if (solver->master)
        return solver;
    free(solver);
    return NULL;
}

static void forget_answers(tilestar_solver *solver)
{
    for (size_t board = 0; board < solver->count; board++)
        answer_free(&solver->answers[board]);
    free(solver->answers);
    solver->answers = NULL;
    solver->count = solver->supplied = 0;
}

void tilestar_solver_destroy(tilestar_solver *solver)
{
    if (!solver)
        return;
    forget_answers(solver);
    master_destroy(solver->master);
    free(solver);
}

const char *tilestar_solver_message(const tilestar_solver *solver)
{
    return solver ? solver->error.message : "the solver is NULL";
}

void tilestar_solver_set_first_moves(tilestar_solver *solver, int wanted)
{
    if (solver)
        solver->wants_first_moves = wanted;
}

void tilestar_solver_set_board_seconds(tilestar_solver *solver, double seconds)
{
    if (solver)
        solver->config.board_time = seconds > 0 ? seconds : 0;
}

void tilestar_solver_set_board_nodes(tilestar_solver *solver, uint64_t nodes)
{
    if (solver)
        solver->config.board_nodes = nodes;
}

void tilestar_cancel(tilestar_solver *solver)
{
    if (solver)
        atomic_store(&solver->stop, true);
}

static struct board board_at(const tilestar_solver *solver, size_t place)
{
    size_t cells = (size_t)shape_cells(solver->config.puzzle.shape);
    struct board board = {{0}};
    memcpy(board.tiles, solver->boards + place * cells, cells);
    return board;
}

static enum supply supply(void *context, struct board_search *search, struct error *error)
{
    tilestar_solver *solver = context;
    (void)error;
    while (solver->supplied < solver->count) {
        size_t place = search->answer.number = solver->supplied++;
        search->answer.board = board_at(solver, place);
        answer_reset(&search->answer);
        board_search_begin(search, &solver->config, solver->wants_first_moves);
        if (search->stage != BOARD_DONE)
            return SUPPLY_READY;
        solver->answers[place].status = ANSWER_UNSOLVABLE;
    }
    return SUPPLY_ENDED;
}

static uint64_t boards_left(void *context)
{
    const tilestar_solver *solver = context;
    return solver->count - solver->supplied;
}

static bool take_answers(void *context, struct cursor answers, struct error *error)
{
    tilestar_solver *solver = context;
    while (cursor_has_more(&answers)) {
        uint64_t number;
        struct cursor encoded;
        if (!answer_skip(&answers, &number, &encoded) ||
            !answer_decode(&encoded, solver->config.puzzle.shape, &solver->answers[number]))
            return error_no_memory(error);
    }
    return true;
}

static bool drop_checkpoint(void *context, uint64_t number, struct cursor search,
                            struct error *error)
{
    (void)context, (void)number, (void)search, (void)error;
    return true;
}

static bool solve_all(tilestar_solver *solver, size_t count, struct error *error)
{
    if (count && !solver->boards)
        return error_refuse(error, "the boards are NULL");
    if (solver->wants_first_moves && rule_has_only_beams(&solver->config.rule))
        return error_refuse(error,
                            "first moves are exact, so they cannot go with --algorithm beam");
    for (size_t place = 0; place < count; place++) {
        struct board board = board_at(solver, place);
        if (!board_is_valid(solver->config.puzzle.shape, &board))
            return error_refuse(error, "board %zu does not hold the blank and each tile once",
                                place);
    }
    if (!(solver->answers = calloc(count + 1, sizeof *solver->answers)))
        return error_no_memory(error);
    for (solver->count = 0; solver->count < count; solver->count++)
        solver->answers[solver->count] = NO_ANSWER;
    struct work_source source = {supply, boards_left, take_answers, drop_checkpoint,
                                 .context = solver};
    return master_run(solver->master, &source, NULL, error);
}

tilestar_result tilestar_solve(tilestar_solver *solver, const uint8_t *boards, size_t count)
{
    if (!solver)
        return TILESTAR_REFUSED;
    forget_answers(solver);
    solver->boards = boards;
    solver->error = (struct error){0};
    if (solve_all(solver, count, &solver->error))
        return TILESTAR_OK;
    if (solver->error.fault == FAULT_STOPPED)
        atomic_store(&solver->stop, false);
    return result_of(&solver->error);
}
