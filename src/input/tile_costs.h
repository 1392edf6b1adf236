// Reads tile costs as users type them or keep them in files.
#pragma once

#include "base/error.h"
#include "engine/method.h"

/** Sets the costs, their scale and the rounding step of a method. `costs` and `step` are the values
 *  of --tile-costs and --round, or NULL. */
bool tile_costs_apply(const char *costs, const char *step, struct method *method,
                      struct error *error);
