// The heuristic alone. Under a ceiling of 0, an engine gives a board back with no more than that.
#include "api/handles.h"

#include "solver/beam_steps.h"

#include <math.h>
#include <stdlib.h>

enum { BOARDS_PER_EXPANSION = 4096 };

/** Some of the boards, as an engine's feed. */
struct estimates {
    const struct search_config *config;
    const uint8_t *boards;
    double *values;
    size_t count, taken;
    struct query queries[BOARDS_PER_EXPANSION];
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

static bool estimate_all(tilestar_solver *solver, const uint8_t *boards, size_t count,
                         double *values)
{
    const struct engine *engine = solver->tables->engine;
    struct error *error = &solver->error;
    size_t cells = (size_t)shape_cells(solver->config.puzzle.shape);
    if (!solver->estimating)
        solver->estimating = engine->workspace_create(engine);
    struct estimates *estimates = solver->estimating ? malloc(sizeof *estimates) : NULL;
    bool done = estimates || error_no_memory(error);
    for (size_t first = 0; done && first < count; first += BOARDS_PER_EXPANSION) {
        estimates->config = &solver->config;
        estimates->boards = boards + first * cells;
        estimates->values = values + first;
        estimates->count =
            count - first < BOARDS_PER_EXPANSION ? count - first : BOARDS_PER_EXPANSION;
        estimates->taken = 0;
        struct poller poller = poller_idle();
        done = (solver_carries_on(solver) || error_stopped(error)) &&
               engine->expand(solver->estimating,
                              &(struct feed){take_query, give_estimate, estimates}, &poller, error);
    }
    free(estimates);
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
