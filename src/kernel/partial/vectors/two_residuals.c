#define KERNEL_PREFIX two_residuals
enum { RESIDUALS = 2 };

#include "kernel/partial/vectors/kernel.h"
