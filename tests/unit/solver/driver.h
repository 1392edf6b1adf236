// Drives an engine through one board on one thread, cutting its work at random if asked to.
#pragma once

#include "engine/engine.h"

enum { LONGEST_TESTED = 512 };

struct driven {
    enum outcome outcome; // never OUTCOME_FRONTIER_LIMIT
    bool reached_limit;
    int64_t estimate, lower_bound;
    struct iteration iterations[LONGEST_TESTED];
    size_t iteration_count;
    struct effort effort, complete; // of all iterations, and of the complete ones
    uint8_t moves[LONGEST_TESTED];
    size_t length;
};

/** With `cuts`, ranges are divided and searches stopped at random, on two workspaces. */
struct driven drive_engine(const struct engine *engine, struct query query, struct random *cuts);

/** Opens the textbook engine with the tests' tables, or fails the test. */
struct engine *open_textbook(const struct method *method);
