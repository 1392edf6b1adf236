// The wide engine: IDA* with unit costs and pattern tables, sixteen children at a time.
#pragma once

#include "engine/engine.h"
#include "tables/store.h"

/** For tests. Zero means the usual. Any of these may change which optimal path is found. */
struct wide_tuning {
    uint32_t frontier_limit; // in nodes; 1 allows one iteration
    int longest_duplicate;   // that the automaton forbids; 2 forbids only undoing a move
    bool one_view;           // leave out the mirror image
    bool all_first_moves;    // also from a board that is its own mirror image
};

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
