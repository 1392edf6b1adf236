#include "results/checksums.h"

enum {
    FLETCHER_MODULUS = 65535,
    ADLER_MODULUS = 65521,
    LANES = 16,
    MOST_STEPS = 256, // so that a lane's sum of sums of 16-bit words fits 32 bits
};

/** Both checksums are a sum of words, and a sum of that sum after each word. */
struct sums {
    uint64_t sum, sum_of_sums;
};

// A word of two bytes has its high byte first.
static inline uint32_t word_at(const uint8_t *data, size_t word, size_t width)
{
    return width == 1 ? data[word] : (uint32_t)data[2 * word] << 8 | data[2 * word + 1];
}

static inline void add_word(struct sums *sums, uint32_t word)
{
    sums->sum += word;
    sums->sum_of_sums += sums->sum;
}

// Each lane takes every sixteenth word. The word of a step and a lane is in
// LANES * (steps - step) - lane of the running sums, and in steps - step of its lane's.
static inline struct sums add_words(struct sums sums, const uint8_t *data, size_t words,
                                    size_t width)
{
    for (size_t steps; (steps = words / LANES) > 0; words -= steps * LANES) {
        uint32_t sum[LANES] = {0}, sum_of_sums[LANES] = {0};
        steps = steps < MOST_STEPS ? steps : MOST_STEPS;
        for (size_t step = 0; step < steps; step++, data += LANES * width)
#pragma omp simd
            for (size_t lane = 0; lane < LANES; lane++) {
                sum[lane] += word_at(data, lane, width);
                sum_of_sums[lane] += sum[lane];
            }
        sums.sum_of_sums += steps * LANES * sums.sum;
        for (size_t lane = 0; lane < LANES; lane++) {
            sums.sum += sum[lane];
            sums.sum_of_sums += LANES * (uint64_t)sum_of_sums[lane] - lane * sum[lane];
        }
    }
    for (size_t word = 0; word < words; word++)
        add_word(&sums, word_at(data, word, width));
    return sums;
}

// HDF5 writes a multiple of the modulus as the modulus.
uint32_t checksum_fletcher32(const uint8_t *data, size_t size)
{
    struct sums sums = add_words((struct sums){0}, data, size / 2, 2);
    if (size % 2)
        add_word(&sums, (uint32_t)data[size - 1] << 8);
    return (uint32_t)(((sums.sum_of_sums - 1) % FLETCHER_MODULUS + 1) << 16 |
                      ((sums.sum - 1) % FLETCHER_MODULUS + 1));
}

uint32_t checksum_adler32(const uint8_t *data, size_t size)
{
    struct sums sums = add_words((struct sums){1, 0}, data, size, 1);
    return (uint32_t)(sums.sum_of_sums % ADLER_MODULUS << 16 | sums.sum % ADLER_MODULUS);
}
