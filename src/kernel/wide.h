// IDA* with unit costs and pattern tables, in vectors. The 15-puzzle gets partial expansion where
// its table fits; all else gets the wide engine, which makes sixteen children at a time.
#pragma once

#include "engine/engine.h"
#include "kernel/search_limits.h"
#include "tables/store.h"

/** Whether it has tables for the method's shape and costs within the method's memory. */
bool wide_engine_serves(const struct method *method);

/** Whether this build and this processor can run the kernel. */
bool wide_kernel_runs_here(enum kernel_choice kernel);
/** Refuses one that they cannot run, by name. */
bool wide_kernel_check(enum kernel_choice kernel, struct error *error);

/** For a method that it serves. Builds any tables that it lacks. */
struct engine *wide_engine_open(const struct method *method, enum kernel_choice kernel,
                                struct wide_tuning tuning, const struct table_store *store,
                                struct error *error);
