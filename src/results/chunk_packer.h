// Compresses rows as HDF5's shuffle and deflate filters read them back, but in pieces: the rows
// that lie in one chunk. Each byte plane of a piece is a run of deflate blocks that ends on a byte
// and refers to nothing before it. So a chunk whose rows were packed by several workers is made by
// joining their pieces, with no compressing.
#pragma once

#include <zlib.h>

#include "engine/poller.h"
#include "results/array_rows.h"

/** Starts as all zeros. */
struct chunk_packer {
    z_stream deflater, inflater;
    struct bytes planes, runs, blocks;
};

/** A plane is the n-th byte of every element or, of /moves, as many columns as a chunk has. */
size_t plane_count(const struct layout *layout, size_t columns);

struct packed_plane {
    uint32_t adler; // Adler-32 of its bytes
    struct cursor blocks;
};

/** It holds until the next call. Its cursor has failed if memory ran out. */
struct packed_plane pack_plane(struct chunk_packer *packer, const struct layout *layout,
                               const uint8_t *plane, size_t size);

/** Appends the first `count` rows, of which the first is row `first` of its array: the counts of
 *  columns and of pieces; for each piece its count of rows; for each plane of that the Adler-32 and
 *  the sized blocks. The poller, which may be NULL, is kept served but cannot stop it. */
void pack_rows(struct chunk_packer *packer, const struct pending_rows *rows, size_t count,
               uint64_t first, struct poller *poller, struct bytes *packed);
struct packed_plane packed_plane_next(struct cursor *packed);
/** Replaces the rows. False if they are malformed, or memory ran out. */
bool unpack_rows(struct chunk_packer *packer, struct cursor *packed, struct pending_rows *rows);

void chunk_packer_free(struct chunk_packer *packer);
