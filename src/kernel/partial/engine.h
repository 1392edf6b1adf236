// The 15-puzzle's engine: IDA* with partial expansion, on the table with flags.
#pragma once

#include "engine/engine.h"
#include "kernel/search_limits.h"
#include "tables/store.h"

/** Whether the shape is 4x4 and the table fits the method's memory. */
bool partial_engine_serves(const struct method *method);

/** For a method with unit costs that it serves, and a kernel other than auto that runs here. */
struct engine *partial_engine_open(const struct method *method, enum kernel_choice kernel,
                                   struct wide_tuning tuning, const struct table_store *store,
                                   struct error *error);
