// Hashes. Files and datasets depend on their values: never change them.
#pragma once

#include <stddef.h>
#include <stdint.h>

/** The SplitMix64 output function (Steele, Lea and Flood, 2014): a bijection that mixes well. */
static inline uint64_t hash_mix(uint64_t value)
{
    value += 0x9E3779B97F4A7C15U;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9U;
    value = (value ^ value >> 27) * 0x94D049BB133111EBU;
    return value ^ value >> 31;
}

/** Folds `value` into a running hash; order matters. */
static inline uint64_t hash_add(uint64_t hash, uint64_t value)
{
    return hash_mix(hash_mix(hash) ^ value);
}

uint64_t hash_bytes(uint64_t hash, const void *data, size_t size);
