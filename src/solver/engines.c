#include "solver/engines.h"

#include "beam/engine.h"
#include "kernel/wide.h"
#include "solver/beam_steps.h"
#include "textbook/textbook.h"

// With --epsilon, the first beam comes once its share of the nodes so far is this many. A board
// that has taken fewer is likely to be solved exactly in less time than a beam takes.
enum { NODES_BEFORE_BEAMS = 8192 };

static bool wants_wide_engine(const struct method *method)
{
    return method->algorithm == ALGORITHM_AUTO &&
           (method->heuristic == HEURISTIC_AUTO || method->heuristic == HEURISTIC_TABLES) &&
           method->round_step == 0 && wide_engine_serves(method);
}

static struct engine *open_deepening(const struct method *method, enum kernel_choice kernel,
                                     struct wide_tuning tuning, const struct table_store *store,
                                     struct error *error)
{
    if (wants_wide_engine(method))
        return wide_engine_open(method, kernel, tuning, store, error);
    return wide_kernel_check(kernel, error) ? textbook_engine_open(method, store, error) : NULL;
}

struct engine *engine_open(const struct method *method, enum kernel_choice kernel,
                           const struct table_store *store, struct error *error)
{
    if (method->algorithm == ALGORITHM_BEAM)
        return wide_kernel_check(kernel, error) ? beam_engine_open(method, NULL, error) : NULL;
    if (method->algorithm != ALGORITHM_AUTO || method->epsilon == 0)
        return open_deepening(method, kernel, (struct wide_tuning){0}, store, error);
    struct method without_epsilon = *method;
    without_epsilon.epsilon = 0;
    double nodes = NODES_BEFORE_BEAMS / beams_share(method->epsilon);
    struct wide_tuning tuning = {.frontier_limit = nodes < FRONTIER_LIMIT ? (uint32_t)nodes : 0};
    struct engine *exact = open_deepening(&without_epsilon, kernel, tuning, store, error);
    return exact ? beam_engine_open(method, exact, error) : NULL;
}
