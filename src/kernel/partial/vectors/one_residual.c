#define KERNEL_PREFIX one_residual
enum { RESIDUALS = 1 };

#include "kernel/partial/vectors/kernel.h"
