// What the handles of tilestar/tilestar.h stand for.
#pragma once

#include "dataset/quotas.h"
#include "engine/cost_ratios.h"
#include "scheduler/master.h"
#include "tilestar/tilestar.h"

#include <string.h>

struct tilestar_options {
    struct method method;
    struct cost_ratios costs; // that the method's were made from
    struct board_limits limits;
    enum kernel_choice kernel;
    char *folder;
    bool copies_tables;
    int (*progress)(void *context, const char *task, double share_done);
    void *context;
    struct error error;
};

struct tilestar_tables {
    struct engine *engine;
    struct method method;
    struct board_limits limits;
};

struct tilestar_solver {
    const tilestar_tables *tables;
    struct search_config config;
    int threads;
    atomic_bool stop;
    struct master *master;
    void **estimating; // a workspace of the engine for each thread, once there is need
    enum labelling labelling;
    int (*carry_on)(void *context);
    void *context;
    double poll_due;
    struct error error;

    // The call under way, or the last.
    const uint8_t *boards;
    size_t count, supplied;
    struct answer *answers;
    struct quotas generated;
};

/** Begins a call of the solver's. */
void solver_begin(tilestar_solver *solver);
/** Polls the caller if that is due. False once the call is cancelled. */
bool solver_carries_on(tilestar_solver *solver);
/** Ends the call, which has set the solver's error unless it `succeeded`. */
tilestar_result solver_end(tilestar_solver *solver, bool succeeded);

/** Within a call, once the last answers are forgotten. */
bool solver_solve(tilestar_solver *solver, const uint8_t *boards, size_t count);
void solver_forget_answers(tilestar_solver *solver);

static inline struct board board_in_batch(struct shape shape, const uint8_t *boards, size_t place)
{
    size_t cells = (size_t)shape_cells(shape);
    struct board board = {{0}};
    memcpy(board.tiles, boards + place * cells, cells);
    return board;
}

static inline bool batch_check(struct shape shape, const uint8_t *boards, size_t count,
                               struct error *error)
{
    if (count && !boards)
        return error_refuse(error, "the boards are NULL");
    for (size_t place = 0; place < count; place++) {
        struct board board = board_in_batch(shape, boards, place);
        if (!board_is_valid(shape, &board))
            return error_refuse(error, "board %zu does not hold the blank and each tile once",
                                place);
    }
    return true;
}

/** Stands in for an answer that has not come. */
static const struct answer NO_ANSWER = {
    .status = ANSWER_STATUSES, .cost = COST_NONE, .lower_bound = COST_NONE, .estimate = COST_NONE};

// OpenMP ends the process if it cannot make the threads that it is asked for.
static inline bool is_thread_count(int threads)
{
    return threads >= 0 && threads <= TILESTAR_MAX_THREADS;
}

static inline tilestar_result result_of(const struct error *error)
{
    return error->fault == FAULT_REFUSED   ? TILESTAR_REFUSED
           : error->fault == FAULT_STOPPED ? TILESTAR_CANCELLED
                                           : TILESTAR_FAILED;
}
