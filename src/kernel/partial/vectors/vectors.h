// A vector of LANES lanes of 128 bits. The search keeps a node in each lane and its arithmetic
// never crosses lanes, so one source serves every width. All of these processors are little-endian.
#pragma once

#include <string.h>

#include "kernel/hot.h"
#include "kernel/partial/model.h"

#if defined(KERNEL_FOR_avx512)
#define LANES 4
#define IN_EACH_LANE(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#elif defined(KERNEL_FOR_avx2)
#define LANES 2
#define IN_EACH_LANE(...) __VA_ARGS__, __VA_ARGS__
#else
#define LANES 1
#define IN_EACH_LANE(...) __VA_ARGS__
#endif

enum { VECTOR_WORDS = 4 * LANES };

// C's operators act on the 32-bit words of a `vector`. A number in a function's name is a width.
typedef uint32_t vector __attribute__((vector_size(16 * LANES)));
typedef uint16_t vector16 __attribute__((vector_size(16 * LANES)));
typedef uint8_t vector8 __attribute__((vector_size(16 * LANES)));
typedef int8_t signed8 __attribute__((vector_size(16 * LANES)));

// Constants, the same in every lane. `used` hides the value, so that it stays an operand in memory:
// gcc would build it anew each time, in three instructions.
#define CONSTANT(type, ...)                                                       \
    ({                                                                            \
        static type constant __attribute__((used)) = {IN_EACH_LANE(__VA_ARGS__)}; \
        (vector) constant;                                                        \
    })
#define BYTES(...) CONSTANT(vector8, __VA_ARGS__)
#define WORDS(...) CONSTANT(vector, __VA_ARGS__)
#define BYTES_OF_EACH_WORD(...) BYTES(__VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__)
#define EACH_BYTE(byte) BYTES_OF_EACH_WORD(byte, byte, byte, byte)
#define EACH_WORD(word) WORDS(word, word, word, word)
#define ZEROS ((vector){0})

enum { NONE = 0x80 }; // an index for which `shuffle` gives 0

HOT vector load(const void *from)
{
    vector value;
    memcpy(&value, from, sizeof value);
    return value;
}

HOT void store(void *to, vector value)
{
    memcpy(to, &value, sizeof value);
}

HOT vector add8(vector a, vector b)
{
    return (vector)((vector8)a + (vector8)b);
}

HOT vector subtract8(vector a, vector b)
{
    return (vector)((vector8)a - (vector8)b);
}

HOT vector add16(vector a, vector b)
{
    return (vector)((vector16)a + (vector16)b);
}

HOT vector multiply16(vector a, vector b)
{
    return (vector)((vector16)a * (vector16)b);
}

// Comparisons are signed, and give all ones or all zeros.
HOT vector equal8(vector a, vector b)
{
    return (vector)((signed8)a == (signed8)b);
}

HOT vector greater8(vector a, vector b)
{
    return (vector)((signed8)a > (signed8)b);
}

// Each instruction set supplies the rest.

/** Bytes of the same lane of `table`. Each index is below 16, or has its top bit set. */
HOT vector shuffle(vector table, vector indexes);
/** Of signed bytes. */
HOT vector min8(vector a, vector b);
HOT vector max8(vector a, vector b);
/** a, 0 or -a, as b is positive, zero or negative. */
HOT vector times_sign8(vector a, vector b);
/** For each 16 bits, the sum of the products of two bytes below 128 and two signed ones. */
HOT vector dot8(vector unsigned_bytes, vector signed_bytes);
/** For each word, the sum of the products of signed 16-bit numbers. */
HOT vector dot16(vector a, vector b);
/** Words 0 and 1 of each lane of a, and words 2 and 3 of b. */
HOT vector by_view(vector a, vector b);

/** Lane i from the 16 bytes at from[i] + offset. */
HOT vector load_lanes(const void *const *from, size_t offset);
/** The word at from[i], four times in lane i. */
HOT vector spread_words(const uint32_t *const *from);
/** Lane 0 of a, lane 0 of b, lane 1 of a, and so on. */
HOT void store_pairs(void *to, vector a, vector b);
/** The words table[indexes[i]]. */
HOT vector gather(const uint32_t *table, const uint32_t *indexes);

/** A bit for each word that is 0. */
HOT unsigned zero_words(vector value);
/** The top bit of each byte of lane 0. */
HOT unsigned top_bits(vector value);
/** Writes the words that have a bit in `chosen`, then anything. Returns the end of the former. */
HOT uint32_t *append(const struct partial_model *model, uint32_t *to, vector value,
                     unsigned chosen);

#ifdef KERNEL_FOR_neon
#include "kernel/partial/vectors/neon.h"
#else
#include "kernel/partial/vectors/x86.h"
#endif
