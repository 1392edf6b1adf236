// For the code of the hot loops.
#pragma once

#define HOT static inline __attribute__((always_inline))
#define UNROLLED _Pragma("GCC unroll 16")
