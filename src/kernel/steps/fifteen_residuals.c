// The 4x4 model for tables with one residual.
#include "kernel/steps/residuals.h"

#define MODEL_NAME fifteen_residuals
enum { MODEL_PATH_FIELD = FIFTEEN_RESIDUALS_FIELDS };

HOT void model_read(const struct model *model, uint32_t *nodes, const uint32_t *notes)
{
    read_entries(fifteen_of(model), nodes, notes, 1);
}

// One pair is needed if either pattern demands any, and two only if both demand more than one.
HOT lanes model_estimate(const struct model *model, const uint32_t *nodes)
{
    lanes estimate = lanes_of(0);
    FOR_VIEWS (view, fifteen_of(model)) {
        lanes demands[2];
        find_demands(fifteen_of(model), nodes, view, FIELD_ENTRIES, demands);
        lanes extra = pair_if_above(larger(demands[0], demands[1]), 0) +
                      pair_if_above(smaller(demands[0], demands[1]), 1);
        estimate =
            larger(estimate, distance_of(nodes, view, 0) + distance_of(nodes, view, 1) + extra);
    }
    return estimate;
}

#include "kernel/steps/stepper.h"
