#include "solver/engines.h"

#include "kernel/wide.h"
#include "textbook/textbook.h"

static bool wants_wide_engine(const struct method *method)
{
    return method->algorithm == ALGORITHM_AUTO &&
           (method->heuristic == HEURISTIC_AUTO || method->heuristic == HEURISTIC_TABLES) &&
           method->epsilon == 0 && method->round_step == 0 && wide_engine_serves(method);
}

struct engine *engine_open(const struct method *method, enum kernel_choice kernel,
                           const struct table_store *store, struct error *error)
{
    if (wants_wide_engine(method))
        return wide_engine_open(method, kernel, (struct wide_tuning){0}, store, error);
    return wide_kernel_check(kernel, error) ? textbook_engine_open(method, store, error) : NULL;
}
