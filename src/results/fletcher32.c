#include "results/fletcher32.h"

enum { MODULUS = 65535 };

// Over 16-bit words with their high byte first. HDF5 writes a multiple of the modulus as the
// modulus.
uint32_t fletcher32(const uint8_t *data, size_t size)
{
    uint64_t sum = 0, sum_of_sums = 0;
    for (size_t at = 0; at < size; at += 2) {
        sum += (unsigned)data[at] << 8 | (at + 1 < size ? data[at + 1] : 0);
        sum_of_sums += sum;
    }
    return (uint32_t)(((sum_of_sums - 1) % MODULUS + 1) << 16 | ((sum - 1) % MODULUS + 1));
}
