// Limits that Linux control groups set on this process. `root` is put before /proc and /sys: ""
// but in tests.
#pragma once

#include <stdint.h>

/** Bytes; UINT64_MAX if there is no limit. */
uint64_t control_group_memory(const char *root);
/** The CPU quota in cores, rounded up; INT_MAX if there is none. */
int control_group_cores(const char *root);
