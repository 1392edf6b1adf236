// How much memory this job may really use. `root` is put before /proc and /sys: "" but in tests.
#pragma once

#include <stdint.h>

struct headroom {
    uint64_t bytes;
    const char *cause; // to stand before the amount: "the job's memory limit is"
};

/** The least of the limits on the process and on the control groups that hold it. */
struct headroom headroom_limit(const char *root);
/** That, or what the machine has available now if it is less. */
struct headroom headroom_now(const char *root);
