// Partial expansion in vectors. The file that includes this has defined RESIDUALS, the table's, and
// KERNEL_PREFIX. It is compiled once for each instruction set.
#pragma once

#include "kernel/partial/vectors/deepen.h"
#include "kernel/partial/vectors/distances.h"
#include "kernel/partial/vectors/expand.h"
#include "kernel/partial/vectors/make.h"

enum { HAS_SHORT_STAGES = LANES == STEP_NODES };

#include "kernel/partial/loops.h"

#define KERNEL_NAME(prefix, kernel) KERNEL_NAME_JOINED(prefix, kernel)
#define KERNEL_NAME_JOINED(prefix, kernel) prefix##_##kernel

const struct partial_kernel KERNEL_NAME(KERNEL_PREFIX, KERNEL) = {
    BOARD_TURNS, find_distances, raise_bound, expand_frontiers, descend};
