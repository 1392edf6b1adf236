// The CRC's polynomial divides x^300 + x^155 + x^117 + x^89 + 1 (Russell's Chorba method, 2024),
// and so also that polynomial in x^128. A block of 128 bits can therefore be dropped if it is added
// to the blocks 145, 183, 211 and 300 places after it. That leaves zlib only the last 300 blocks.
#include "tables/checksum.h"

#include <string.h>
#include <zlib.h>

typedef uint32_t block __attribute__((vector_size(16)));

enum { REACH = 300, WINDOW = 1024, BLOCKS_PER_LINE = 4, PREFETCH_BYTES = 2048 };

static block with_dropped_blocks(const uint8_t *data, const block *place)
{
    block sum;
    memcpy(&sum, data, sizeof sum);
    return sum ^ place[-145] ^ place[-183] ^ place[-211] ^ place[-REACH];
}

uint32_t checksum_of(const void *data, size_t size)
{
    const uint8_t *next = data;
    if (size < (WINDOW + REACH) * sizeof(block))
        return (uint32_t)crc32_z(0, next, size);

    // The CRC begins by inverting the first four bytes.
    block dropped[REACH + WINDOW] = {{UINT32_MAX}}, *window = dropped + REACH;
    for (; size >= (WINDOW + REACH) * sizeof(block); size -= WINDOW * sizeof(block)) {
        for (size_t line = 0; line < WINDOW; line += BLOCKS_PER_LINE) {
            __builtin_prefetch(next + PREFETCH_BYTES);
            for (size_t at = line; at < line + BLOCKS_PER_LINE; at++, next += sizeof(block))
                window[at] = with_dropped_blocks(next, window + at);
        }
        memcpy(dropped, dropped + WINDOW, REACH * sizeof(block));
    }
    block kept[REACH];
    memset(window, 0, sizeof kept);
    for (size_t at = 0; at < REACH; at++, next += sizeof(block))
        kept[at] = with_dropped_blocks(next, window + at);
    uLong sum = crc32_z(UINT32_MAX, (const Bytef *)kept, sizeof kept);
    return (uint32_t)crc32_z(sum, next, size - sizeof kept);
}
