#include "engine/method.h"

const char *const algorithm_names[ALGORITHMS] = {"auto", "idastar", "idastar-cr",
                                                 "rbfs", "astar",   "iddfs"};
const char *const heuristic_names[HEURISTICS] = {"auto", "tables", "linear-conflict", "manhattan",
                                                 "none"};
const char *const kernel_names[KERNEL_CHOICES] = {"auto", "avx512", "avx2", "portable"};
