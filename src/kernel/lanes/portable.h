// One lane, in plain C and without branches. The contracts are in lanes.h.
#pragma once

enum { LANES = 1 };
typedef uint32_t lanes;
typedef uint32_t verdict; // all ones or all zeros
typedef unsigned packing;

HOT lanes lanes_of(uint32_t value)
{
    return value;
}

HOT lanes lanes_counting(void)
{
    return 0;
}

HOT lanes lanes_from_nibbles(uint64_t packed)
{
    return packed & 15;
}

HOT verdict is_less(lanes a, lanes b)
{
    return -(verdict)((int32_t)a < (int32_t)b);
}

HOT verdict is_equal(lanes a, lanes b)
{
    return -(verdict)(a == b);
}

HOT verdict is_nonzero(lanes a)
{
    return -(verdict)(a != 0);
}

HOT lanes choose(verdict condition, lanes yes, lanes no)
{
    return no ^ (condition & (yes ^ no));
}

HOT lanes only_if(verdict condition, lanes value)
{
    return condition & value;
}

HOT unsigned verdict_bits(verdict condition)
{
    return condition & 1;
}

HOT lanes larger(lanes a, lanes b)
{
    return (int32_t)a > (int32_t)b ? a : b;
}

HOT lanes smaller(lanes a, lanes b)
{
    return (int32_t)a < (int32_t)b ? a : b;
}

// Without an instruction for it, the compiler's own is a library call.
HOT lanes bits_set(lanes value)
{
    value -= value >> 1 & 0x55555555;
    value = (value & 0x33333333) + (value >> 2 & 0x33333333);
    return ((value + (value >> 4)) & 0x0F0F0F0F) * 0x01010101 >> 24;
}

HOT lanes look_up_byte(const uint8_t table[16], lanes index)
{
    return table[index];
}

HOT lanes look_up_word(const uint32_t table[16], lanes index)
{
    return table[index];
}

HOT lanes look_up_near(const uint32_t *table, lanes index)
{
    return table[index];
}

HOT lanes gather(const uint32_t *table, lanes index)
{
    return table[index];
}

HOT lanes gather_halves(const uint16_t *table, lanes index)
{
    return table[index];
}

HOT packing packing_of(unsigned chosen)
{
    return chosen;
}

HOT unsigned packing_count(packing how)
{
    return how;
}

HOT lanes pack(packing how, lanes value)
{
    (void)how;
    return value;
}
