#include "results/growing_chunk.h"

#include <endian.h>
#include <string.h>

#include "results/checksums.h"

struct plane {
    struct bytes blocks;
    size_t size; // before it was compressed
    uLong adler;
};

static struct plane *planes_of(const struct growing_chunk *chunk)
{
    return (struct plane *)(void *)chunk->planes.data;
}

static bool extend_plane(struct plane *plane, struct packed_plane more, size_t size)
{
    bytes_put(&plane->blocks, more.blocks.data, more.blocks.size);
    plane->adler =
        plane->size ? adler32_combine(plane->adler, more.adler, (z_off_t)size) : more.adler;
    plane->size += size;
    return !more.blocks.failed && !plane->blocks.failed;
}

bool growing_chunk_add(struct growing_chunk *chunk, const struct layout *layout, size_t planes,
                       struct cursor *packed)
{
    size_t rows = cursor_count_up_to(packed, layout->chunk_rows - chunk->rows);
    while (chunk->planes.size < planes * sizeof(struct plane) && !chunk->planes.failed)
        bytes_put(&chunk->planes, &(struct plane){0}, sizeof(struct plane));
    bool added = !packed->failed && !chunk->planes.failed;
    for (size_t at = 0; added && at < planes; at++)
        added = extend_plane(&planes_of(chunk)[at], packed_plane_next(packed),
                             rows * layout->chunk_columns);
    chunk->rows += rows;
    return added;
}

static bool pad_plane(struct plane *plane, const struct layout *layout, uint8_t fill,
                      struct chunk_packer *packer)
{
    size_t size = layout->chunk_rows * layout->chunk_columns - plane->size;
    if (size == 0)
        return true;
    packer->planes.size = 0;
    uint8_t *padding = bytes_extend(&packer->planes, size);
    if (padding)
        memset(padding, fill, size);
    return extend_plane(plane, pack_plane(packer, layout, padding, size), size);
}

// A zlib stream (RFC 1950) of all the blocks and an empty last one, and then its Fletcher-32.
bool growing_chunk_join(struct growing_chunk *chunk, const struct layout *layout, size_t first,
                        size_t count, uint8_t fill, struct chunk_packer *packer,
                        struct bytes *filtered)
{
    static const uint8_t zlib_head[] = {0x78, 0x01}, last_block[] = {0x03, 0x00};
    uLong adler = adler32(0, NULL, 0);
    filtered->size = 0;
    bytes_put(filtered, zlib_head, sizeof zlib_head);
    for (struct plane *plane = planes_of(chunk) + first; count > 0; count--, plane++) {
        if (!pad_plane(plane, layout, fill, packer))
            return false;
        bytes_put(filtered, plane->blocks.data, plane->blocks.size);
        adler = adler32_combine(adler, plane->adler, (z_off_t)plane->size);
        plane->size = plane->blocks.size = 0;
    }
    bytes_put(filtered, last_block, sizeof last_block);
    bytes_put(filtered, &(uint32_t){htobe32((uint32_t)adler)}, sizeof(uint32_t));
    if (!filtered->failed)
        bytes_put(filtered,
                  &(uint32_t){htole32(checksum_fletcher32(filtered->data, filtered->size))},
                  sizeof(uint32_t));
    return !filtered->failed;
}

void growing_chunk_free(struct growing_chunk *chunk)
{
    for (size_t at = 0; at < chunk->planes.size / sizeof(struct plane); at++)
        bytes_free(&planes_of(chunk)[at].blocks);
    bytes_free(&chunk->planes);
}
