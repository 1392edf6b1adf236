// The 4x4 model for tables with one residual.
#include "kernel/steps/residuals.h"

#define MODEL_NAME fifteen_residuals
enum { MODEL_PATH_FIELD = FIFTEEN_RESIDUALS_FIELDS };

HOT void model_read(const struct model *model, uint32_t *nodes, const uint32_t *notes, int view)
{
    keep_entry(model->entries, nodes, notes, FIELD_ENTRIES, view);
}

// One pair is needed if either pattern demands any, and two only if both demand more than one.
HOT lanes model_estimate(const struct model *model, const uint32_t *nodes, int view)
{
    (void)model;
    lanes demands[2];
    find_demands(nodes, view, FIELD_ENTRIES, demands);
    lanes extra = pair_if_above(larger(demands[0], demands[1]), 0) +
                  pair_if_above(smaller(demands[0], demands[1]), 1);
    return distance_of(nodes, view, 0) + distance_of(nodes, view, 1) + extra;
}

#include "kernel/steps/stepper.h"
