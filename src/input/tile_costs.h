// Tile costs as users give them, turned into the integers that searches add.
#pragma once

#include "base/error.h"
#include "engine/method.h"

/** Sets the costs, their scale and the rounding step of a method that has unit costs. `costs` and
 *  `step` are the values of --tile-costs and --round, or NULL. The scale is the least that makes
 *  all of them whole, if there is a workable one; otherwise they are rounded to 1e-9. */
bool tile_costs_apply(const char *costs, const char *step, struct method *method,
                      struct error *error);
