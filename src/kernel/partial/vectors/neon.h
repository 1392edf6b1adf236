// NEON, on 64-bit Arm. The contracts are in vectors.h.
#pragma once

#include <arm_neon.h>

HOT vector shuffle(vector table, vector indexes)
{
    return (vector)vqtbl1q_u8((uint8x16_t)table, (uint8x16_t)indexes);
}

HOT vector min8(vector a, vector b)
{
    return (vector)vminq_s8((int8x16_t)a, (int8x16_t)b);
}

HOT vector max8(vector a, vector b)
{
    return (vector)vmaxq_s8((int8x16_t)a, (int8x16_t)b);
}

HOT vector times_sign8(vector a, vector b)
{
    return (vector)((signed8)a * (signed8)subtract8(greater8(ZEROS, b), greater8(b, ZEROS)));
}

HOT vector dot8(vector unsigned_bytes, vector signed_bytes)
{
    int8x16_t a = (int8x16_t)unsigned_bytes, b = (int8x16_t)signed_bytes;
    return (vector)vpaddq_s16(vmull_s8(vget_low_s8(a), vget_low_s8(b)), vmull_high_s8(a, b));
}

HOT vector dot16(vector a, vector b)
{
    int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return (vector)vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}

HOT unsigned zero_words(vector value)
{
    return vaddvq_u32((uint32x4_t)((vector)(value == 0) & WORDS(1, 2, 4, 8)));
}

HOT unsigned top_bits(vector value)
{
    uint8x16_t bits = (uint8x16_t)(greater8(ZEROS, value) &
                                   BYTES(1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128));
    return vaddv_u8(vget_low_u8(bits)) | (unsigned)vaddv_u8(vget_high_u8(bits)) << 8;
}

#include "kernel/partial/vectors/one_lane.h"
