// A master of one rank, whose work source is the caller's array.
#include "api/handles.h"

#include "base/clock.h"
#include "base/threads.h"

#include <stdlib.h>

#define POLL_SECONDS 0.1

tilestar_solver *tilestar_solver_create(const tilestar_tables *tables, int threads)
{
    tilestar_solver *solver = tables && is_thread_count(threads) ? calloc(1, sizeof *solver) : NULL;
    if (!solver)
        return NULL;
    solver->tables = tables;
    solver->config = (struct search_config){tables->method.puzzle, tables->engine->rule,
                                            tables->limits.seconds, tables->limits.nodes};
    solver->threads = threads_granted(threads);
    solver->master = master_create(&(struct master_plan){
        tables->engine, &solver->config, {.ranks = 1}, &solver->threads, .stop = &solver->stop});
    if (solver->master)
        return solver;
    free(solver);
    return NULL;
}

void solver_forget_answers(tilestar_solver *solver)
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
    solver_forget_answers(solver);
    quotas_free(&solver->generated);
    for (int thread = 0; solver->estimating && thread < solver->threads; thread++)
        if (solver->estimating[thread])
            solver->tables->engine->workspace_destroy(solver->estimating[thread]);
    free((void *)solver->estimating);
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
        solver->labelling = wanted ? LABEL_BOARD : LABEL_NONE;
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

void tilestar_solver_set_poll(tilestar_solver *solver, int (*carry_on)(void *context),
                              void *context)
{
    if (!solver)
        return;
    solver->carry_on = carry_on;
    solver->context = context;
}

void tilestar_cancel(tilestar_solver *solver)
{
    if (solver)
        atomic_store(&solver->stop, true);
}

void solver_begin(tilestar_solver *solver)
{
    solver->error = (struct error){0};
    solver->poll_due = clock_seconds() + POLL_SECONDS;
}

bool solver_carries_on(tilestar_solver *solver)
{
    if (solver->carry_on && clock_seconds() >= solver->poll_due) {
        if (!solver->carry_on(solver->context))
            return false;
        solver->poll_due = clock_seconds() + POLL_SECONDS;
    }
    return !atomic_load(&solver->stop);
}

tilestar_result solver_end(tilestar_solver *solver, bool succeeded)
{
    if (succeeded)
        return TILESTAR_OK;
    if (solver->error.fault == FAULT_STOPPED)
        atomic_store(&solver->stop, false);
    return result_of(&solver->error);
}

static enum supply supply(void *context, struct board_search *search, struct error *error)
{
    tilestar_solver *solver = context;
    (void)error;
    while (solver->supplied < solver->count) {
        size_t place = search->answer.number = solver->supplied++;
        search->answer.board = board_in_batch(solver->config.puzzle.shape, solver->boards, place);
        answer_reset(&search->answer);
        board_search_begin(search, &solver->config, solver->labelling);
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

static bool poll_caller(void *context, bool *more, struct error *error)
{
    *more = false;
    return solver_carries_on(context) || error_stopped(error);
}

bool solver_solve(tilestar_solver *solver, const uint8_t *boards, size_t count)
{
    solver->boards = boards;
    if (!(solver->answers = calloc(count + 1, sizeof *solver->answers)))
        return error_no_memory(&solver->error);
    for (solver->count = 0; solver->count < count; solver->count++)
        solver->answers[solver->count] = NO_ANSWER;
    struct work_source source = {supply, boards_left, take_answers, drop_checkpoint,
                                 .context = solver};
    return master_run(solver->master, &source, poll_caller, &solver->error);
}

tilestar_result tilestar_solve(tilestar_solver *solver, const uint8_t *boards, size_t count)
{
    if (!solver)
        return TILESTAR_REFUSED;
    solver_begin(solver);
    solver_forget_answers(solver);
    quotas_free(&solver->generated);
    const char *inexact = method_inexact_option(&solver->tables->method);
    bool solved = (solver->labelling == LABEL_NONE || !inexact ||
                   error_refuse(&solver->error, "first moves are exact, so they cannot go with %s",
                                inexact)) &&
                  batch_check(solver->config.puzzle.shape, boards, count, &solver->error) &&
                  solver_solve(solver, boards, count);
    return solver_end(solver, solved);
}
