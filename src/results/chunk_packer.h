// Makes the bytes that HDF5's shuffle, deflate and Fletcher-32 filters read back. Doing it here
// lets zlib be told what the data is like, which HDF5's own filter cannot.
#pragma once

#include <zlib.h>

#include "base/bytes.h"
#include "results/layout.h"

/** Starts as all zeros. */
struct chunk_packer {
    z_stream stream;
    struct bytes planes, packed;
};

/** Packs a chunk from `count` rows that lie `stride` bytes apart, padding it to its full size.
 *  The result is `packer->packed`. False when memory runs out. */
bool chunk_pack(struct chunk_packer *packer, const struct layout *layout, const uint8_t *rows,
                size_t count, size_t stride);
void chunk_packer_free(struct chunk_packer *packer);
