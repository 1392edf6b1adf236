// The 4x4 model for tables with two residuals.
#include "kernel/steps/residuals.h"

#define MODEL_NAME fifteen_two_residuals
enum { MODEL_PATH_FIELD = FIFTEEN_TWO_RESIDUALS_FIELDS };

HOT void model_read(const struct model *model, uint32_t *nodes, const uint32_t *notes, int view)
{
    keep_entry(model->entries, nodes, notes, FIELD_ENTRIES, view);
    keep_entry(model->entries + 1, nodes, notes, FIELD_SECOND_ENTRIES, view);
}

// Each line is above 0 if no way to share out so many pairs meets both patterns' demands.
HOT lanes model_estimate(const struct model *model, const uint32_t *nodes, int view)
{
    (void)model;
    lanes first[2], second[2];
    find_demands(nodes, view, FIELD_ENTRIES, first);
    find_demands(nodes, view, FIELD_SECOND_ENTRIES, second);
    lanes none = larger(first[0], first[1]);
    lanes one = smaller(larger(second[0], first[1] - 1), larger(first[0] - 1, second[1]));
    lanes two = smaller(smaller(first[0], first[1]) - 2, larger(second[0], second[1]) - 1);
    lanes extra = pair_if_above(none, 0) + pair_if_above(one, 0) + pair_if_above(two, 0);
    return distance_of(nodes, view, 0) + distance_of(nodes, view, 1) + extra;
}

#include "kernel/steps/stepper.h"
