// SSE4.1, AVX2 and AVX-512. The contracts are in vectors.h.
#pragma once

#include <immintrin.h>

#if LANES == 4
typedef __m512i native;
#define INSTRUCTION(name) _mm512_##name
#elif LANES == 2
typedef __m256i native;
#define INSTRUCTION(name) _mm256_##name
#else
typedef __m128i native;
#define INSTRUCTION(name) _mm_##name
#endif

HOT vector shuffle(vector table, vector indexes)
{
    return (vector)INSTRUCTION(shuffle_epi8)((native)table, (native)indexes);
}

HOT vector min8(vector a, vector b)
{
    return (vector)INSTRUCTION(min_epi8)((native)a, (native)b);
}

HOT vector max8(vector a, vector b)
{
    return (vector)INSTRUCTION(max_epi8)((native)a, (native)b);
}

HOT vector dot8(vector unsigned_bytes, vector signed_bytes)
{
    return (vector)INSTRUCTION(maddubs_epi16)((native)unsigned_bytes, (native)signed_bytes);
}

HOT vector dot16(vector a, vector b)
{
    return (vector)INSTRUCTION(madd_epi16)((native)a, (native)b);
}

HOT __m128i load_lane(const void *from, size_t offset)
{
    return _mm_loadu_si128((const void *)((const char *)from + offset));
}

#if LANES == 4

HOT vector times_sign8(vector a, vector b)
{
    native kept = _mm512_maskz_mov_epi8(_mm512_test_epi8_mask((native)b, (native)b), (native)a);
    return (vector)_mm512_mask_sub_epi8(kept, _mm512_movepi8_mask((native)b), (native)ZEROS, kept);
}

HOT vector by_view(vector a, vector b)
{
    return (vector)_mm512_mask_blend_epi32(0xCCCC, (native)a, (native)b);
}

HOT vector load_lanes(const void *const *from, size_t offset)
{
    __m256i two = _mm256_set_m128i(load_lane(from[1], offset), load_lane(from[0], offset));
    native three = _mm512_inserti32x4(_mm512_castsi256_si512(two), load_lane(from[2], offset), 2);
    return (vector)_mm512_inserti32x4(three, load_lane(from[3], offset), 3);
}

HOT vector spread_words(const uint32_t *const *from)
{
    native words = _mm512_set1_epi32((int)*from[0]);
    UNROLLED
    for (int lane = 1; lane < LANES; lane++)
        words = _mm512_mask_set1_epi32(words, 15 << 4 * lane, (int)*from[lane]);
    return (vector)words;
}

HOT void store_pairs(void *to, vector a, vector b)
{
    const native first = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
    const native second = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
    store(to, (vector)_mm512_permutex2var_epi64((native)a, first, (native)b));
    store((char *)to + sizeof a, (vector)_mm512_permutex2var_epi64((native)a, second, (native)b));
}

// The gather instruction is slower than these broadcasts.
HOT vector gather(const uint32_t *table, const uint32_t *indexes)
{
    native words = _mm512_set1_epi32((int)table[indexes[0]]);
    UNROLLED
    for (int i = 1; i < VECTOR_WORDS; i++)
        words = _mm512_mask_set1_epi32(words, 1 << i, (int)table[indexes[i]]);
    return (vector)words;
}

HOT unsigned zero_words(vector value)
{
    return _mm512_testn_epi32_mask((native)value, (native)value);
}

HOT unsigned top_bits(vector value)
{
    return (unsigned)_mm_movemask_epi8(_mm512_castsi512_si128((native)value));
}

HOT uint32_t *append(const struct partial_model *model, uint32_t *to, vector value, unsigned chosen)
{
    (void)model;
    store(to, (vector)_mm512_maskz_compress_epi32(chosen, (native)value));
    return to + __builtin_popcount(chosen);
}

#elif LANES == 2

HOT vector times_sign8(vector a, vector b)
{
    return (vector)_mm256_sign_epi8((native)a, (native)b);
}

HOT vector by_view(vector a, vector b)
{
    return (vector)_mm256_blend_epi32((native)a, (native)b, 0xCC);
}

HOT vector load_lanes(const void *const *from, size_t offset)
{
    return (vector)_mm256_set_m128i(load_lane(from[1], offset), load_lane(from[0], offset));
}

HOT vector spread_words(const uint32_t *const *from)
{
    return (vector)_mm256_blend_epi32(_mm256_set1_epi32((int)*from[0]),
                                      _mm256_set1_epi32((int)*from[1]), 0xF0);
}

HOT void store_pairs(void *to, vector a, vector b)
{
    _mm256_storeu2_m128i((__m128i *)to + 2, (__m128i *)to, (native)a);
    _mm256_storeu2_m128i((__m128i *)to + 3, (__m128i *)to + 1, (native)b);
}

HOT native gather_two(const uint32_t *table, const uint32_t *indexes)
{
    return _mm256_blend_epi32(_mm256_set1_epi32((int)table[indexes[0]]),
                              _mm256_set1_epi32((int)table[indexes[1]]), 0xAA);
}

// Broadcasts and blends match the gather instruction where that is fast, and often it is slow.
HOT vector gather(const uint32_t *table, const uint32_t *indexes)
{
    vector low =
        by_view((vector)gather_two(table, indexes), (vector)gather_two(table, indexes + 2));
    vector high =
        by_view((vector)gather_two(table, indexes + 4), (vector)gather_two(table, indexes + 6));
    return (vector)_mm256_blend_epi32((native)low, (native)high, 0xF0);
}

HOT unsigned zero_words(vector value)
{
    return (unsigned)_mm256_movemask_ps((__m256)(value == 0));
}

HOT unsigned top_bits(vector value)
{
    return (unsigned)_mm_movemask_epi8(_mm256_castsi256_si128((native)value));
}

HOT uint32_t *append(const struct partial_model *model, uint32_t *to, vector value, unsigned chosen)
{
    native order = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)model->chosen_words[chosen]));
    store(to, (vector)_mm256_permutevar8x32_epi32((native)value, order));
    return to + __builtin_popcount(chosen);
}

#else

HOT vector times_sign8(vector a, vector b)
{
    return (vector)_mm_sign_epi8((native)a, (native)b);
}

HOT unsigned zero_words(vector value)
{
    return (unsigned)_mm_movemask_ps((__m128)(value == 0));
}

HOT unsigned top_bits(vector value)
{
    return (unsigned)_mm_movemask_epi8((native)value);
}

#include "kernel/partial/vectors/one_lane.h"

#endif
