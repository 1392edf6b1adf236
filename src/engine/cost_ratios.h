// Tile costs as users state them, turned into the integers that searches add.
#pragma once

#include "base/error.h"
#include "engine/method.h"

struct ratio {
    double above, below;
};

/** Each is above zero, but for a step that is not given. */
struct cost_ratios {
    struct ratio of_tile[MAX_CELLS]; // from tile 1
    struct ratio step;               // of --round
};

/** Every tile costs 1, and there is no step. */
struct cost_ratios unit_cost_ratios(void);
/** Sets the tiles' costs by "heavy", "inverse" or "sqrt", in any letter case. False for any other
 *  name. */
bool cost_ratios_by_rule(struct cost_ratios *ratios, const char *name);

/** Sets a method's costs, their scale and its rounding step, or leaves it as it was. The scale is
 *  the least that makes all of them whole, if there is a workable one; otherwise they are rounded
 *  to 1e-9. */
bool cost_ratios_apply(const struct cost_ratios *ratios, struct method *method,
                       struct error *error);
