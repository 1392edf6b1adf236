// Takes the place of engine_open. All simulated ranks live in one process, so the real engine is
// opened once, and every rank is charged the time that this took.
#include "stand_in.h"

#include "base/clock.h"
#include "host.h"
#include "solver/engines.h"
#include "solver/solver.h"

#include <stdlib.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's names for a wrapped function
__typeof__(engine_open) __real_engine_open, __wrap_engine_open;
// NOLINTEND(bugprone-reserved-identifier)

static struct search_config config;
static struct solver solver;
static struct engine stand_in;
static double opening_seconds;

const struct answer *solve_for_real(const struct board *board)
{
    static struct board_search search;
    struct poller poller = poller_idle();
    search.answer.board = *board;
    answer_reset(&search.answer);
    board_search_begin(&search, &config, LABEL_NONE);
    if (!solver_advance(&solver, &search, 1, INFINITY, &poller, &(struct error){0}))
        abort();
    return &search.answer;
}

static void keep_open(struct engine *engine)
{
    (void)engine;
}

static bool open_once(const struct method *method, enum kernel_choice kernel,
                      const struct table_store *store, struct error *error)
{
    double began = clock_seconds();
    const struct engine *real = __real_engine_open(method, kernel, store, error);
    opening_seconds = clock_seconds() - began;
    if (!real)
        return false;
    config = (struct search_config){method->puzzle, real->rule, .board_time = INFINITY};
    if (!solver_init(&solver, real, &config, error))
        return false;
    stand_in = *real;
    stand_in.close = keep_open;
    if (getenv("RECORDED_TREE"))
        stand_in_recorded_tree(&stand_in);
    else
        stand_in_recorded_answers(&stand_in, &method->puzzle);
    host_work(began - clock_seconds()); // takes back the charge for all of this
    return true;
}

// NOLINTNEXTLINE(bugprone-reserved-identifier)
struct engine *__wrap_engine_open(const struct method *method, enum kernel_choice kernel,
                                  const struct table_store *store, struct error *error)
{
    if (!stand_in.close && !open_once(method, kernel, store, error))
        return NULL;
    host_work(opening_seconds);
    return &stand_in;
}
