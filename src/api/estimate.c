// The heuristic alone. Under a ceiling of 0, an engine gives a board back with no more than that.
#include "api/handles.h"

#include "solver/beam_steps.h"

#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { BLOCK = 256, BOARDS_BETWEEN_POLLS = 32 * BLOCK }; // for each thread

/** A block of boards, as an engine's feed. */
struct estimates {
    const struct search_config *config;
    const uint8_t *boards;
    double *values;
    size_t count, taken;
    struct query queries[BLOCK];
};

static const struct query *take_query(void *context)
{
    struct estimates *estimates = context;
    const struct puzzle *puzzle = &estimates->config->puzzle;
    while (estimates->taken < estimates->count) {
        size_t place = estimates->taken++;
        struct query *query = &estimates->queries[place];
        *query = (struct query){
            board_in_batch(puzzle->shape, estimates->boards, place), .ceiling = 0,
            .wants_estimate_only = beams_go_first(&estimates->config->rule.beams, &NO_ANSWER)};
        if (board_reaches(puzzle->shape, &query->board, &puzzle->goal))
            return query;
        estimates->values[place] = NAN;
    }
    return NULL;
}

static void give_estimate(void *context, const struct query *query,
                          const struct expansion *expansion)
{
    struct estimates *estimates = context;
    estimates->values[query - estimates->queries] =
        puzzle_user_cost(&estimates->config->puzzle, expansion->estimate);
}

static bool estimate_block(tilestar_solver *solver, const uint8_t *boards, size_t count,
                           double *values, struct error *error)
{
    const struct engine *engine = solver->tables->engine;
    void **workspace = &solver->estimating[omp_get_thread_num()];
    if (!*workspace)
        *workspace = engine->workspace_create(engine);
    struct estimates estimates = {&solver->config, boards, .count = count};
    estimates.values = values;
    struct poller poller = poller_idle();
    return (*workspace || error_no_memory(error)) &&
           engine->expand(*workspace, &(struct feed){take_query, give_estimate, &estimates},
                          &poller, error);
}

static bool estimate_on_all_threads(tilestar_solver *solver, const uint8_t *boards, size_t count,
                                    double *values)
{
    size_t cells = (size_t)shape_cells(solver->config.puzzle.shape);
#pragma omp parallel for num_threads(solver->threads) schedule(dynamic) if (count > BLOCK)
    for (size_t first = 0; first < count; first += BLOCK) {
        struct error error;
        if (!estimate_block(solver, boards + first * cells,
                            count - first < BLOCK ? count - first : BLOCK, values + first, &error))
#pragma omp critical(tilestar_estimate_error)
            solver->error = error;
    }
    return solver->error.fault == FAULT_NONE;
}

static bool estimate_all(tilestar_solver *solver, const uint8_t *boards, size_t count,
                         double *values)
{
    size_t cells = (size_t)shape_cells(solver->config.puzzle.shape);
    size_t step = (size_t)solver->threads * BOARDS_BETWEEN_POLLS;
    if (!solver->estimating)
        solver->estimating = (void **)calloc((size_t)solver->threads, sizeof *solver->estimating);
    bool done = solver->estimating || error_no_memory(&solver->error);
    for (size_t first = 0; done && first < count; first += step)
        done = (solver_carries_on(solver) || error_stopped(&solver->error)) &&
               estimate_on_all_threads(solver, boards + first * cells,
                                       count - first < step ? count - first : step, values + first);
    return done;
}

tilestar_result tilestar_estimate(tilestar_solver *solver, const uint8_t *boards, size_t count,
                                  double *estimates)
{
    if (!solver)
        return TILESTAR_REFUSED;
    solver_begin(solver);
    bool done = (estimates || !count ||
                 error_refuse(&solver->error, "the place for the estimates is NULL")) &&
                batch_check(solver->config.puzzle.shape, boards, count, &solver->error) &&
                estimate_all(solver, boards, count, estimates);
    return solver_end(solver, done);
}
