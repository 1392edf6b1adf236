// The last chunk of an array, while its pieces come in.
#pragma once

#include "results/chunk_packer.h"

/** Starts as all zeros. */
struct growing_chunk {
    size_t rows;
    struct bytes planes; // an array, kept from chunk to chunk with its buffers
};

/** Takes a piece of so many planes off `packed`. False if it is malformed or does not fit, or
 *  memory ran out. */
bool growing_chunk_add(struct growing_chunk *chunk, const struct layout *layout, size_t planes,
                       struct cursor *packed);

/** Replaces `filtered` with what HDF5 stores for the chunk that has `count` planes from `first` on,
 *  and empties them. Pads the rows that are lacking with `fill`. False when memory runs out. */
bool growing_chunk_join(struct growing_chunk *chunk, const struct layout *layout, size_t first,
                        size_t count, uint8_t fill, struct chunk_packer *packer,
                        struct bytes *filtered);

void growing_chunk_free(struct growing_chunk *chunk);
