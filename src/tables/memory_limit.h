// How much memory this job may really use. `root` is put before /proc and /sys: "" but in tests.
#pragma once

#include <stdint.h>

struct memory_limit {
    uint64_t bytes;
    const char *cause; // to stand before the amount: "the job's memory limit is"
};

/** The least of the machine's memory, and the limits on the process and its control groups. */
struct memory_limit memory_limit_fixed(const char *root);
/** That, or what the machine has available now if it is less. */
struct memory_limit memory_limit_now(const char *root);
