// Partial expansion in vectors. This file is compiled once for each instruction set.
#include "kernel/partial/vectors/deepen.h"
#include "kernel/partial/vectors/distances.h"
#include "kernel/partial/vectors/expand.h"
#include "kernel/partial/vectors/make.h"

enum { HAS_SHORT_STAGES = LANES == STEP_NODES };

#include "kernel/partial/loops.h"

#define KERNEL_NAME(kernel) KERNEL_NAME_JOINED(kernel)
#define KERNEL_NAME_JOINED(kernel) partial_kernel_##kernel

const struct partial_kernel KERNEL_NAME(KERNEL) = {find_distances, raise_bound, expand_frontiers,
                                                   descend};
