#include "results/chunk_packer.h"

#include <endian.h>
#include <string.h>

#include "results/fletcher32.h"

// The first bytes of all elements, then their second bytes, and so on.
static void shuffle(uint8_t *restrict planes, const struct layout *layout,
                    const uint8_t *restrict rows, size_t count, size_t stride)
{
    size_t width = layout->chunk_columns, plane_size = layout->chunk_rows * width;
    for (size_t byte = 0; byte < layout->element_size; byte++, planes += plane_size) {
        if (layout->is_matrix)
            for (size_t row = 0; row < count; row++)
                memcpy(planes + row * width, rows + row * stride, width);
        else
            for (size_t row = 0; row < count; row++)
                planes[row] = rows[row * stride + byte];
        memset(planes + count * width, 0, plane_size - count * width);
    }
}

static bool compress_planes(struct chunk_packer *packer, const struct layout *layout)
{
    z_stream *stream = &packer->stream;
    if ((stream->state ? deflateReset(stream) : deflateInit(stream, Z_BEST_SPEED)) != Z_OK)
        return false;
    packer->packed.size = 0;
    stream->avail_out = (uInt)deflateBound(stream, packer->planes.size);
    stream->next_out = bytes_extend(&packer->packed, stream->avail_out);
    if (!stream->next_out)
        return false;
    deflateParams(stream, Z_BEST_SPEED, layout->repeats_rows ? Z_DEFAULT_STRATEGY : Z_RLE);
    stream->next_in = packer->planes.data;
    stream->avail_in = (uInt)packer->planes.size;
    int result = deflate(stream, Z_FINISH);
    packer->packed.size = stream->total_out;
    return result == Z_STREAM_END;
}

bool chunk_pack(struct chunk_packer *packer, const struct layout *layout, const uint8_t *rows,
                size_t count, size_t stride)
{
    packer->planes.size = 0;
    uint8_t *planes = bytes_extend(&packer->planes, layout->chunk_rows * layout->chunk_columns *
                                                        layout->element_size);
    if (!planes)
        return false;
    shuffle(planes, layout, rows, count, stride);
    if (!compress_planes(packer, layout))
        return false;
    uint32_t checksum = htole32(fletcher32(packer->packed.data, packer->packed.size));
    bytes_put(&packer->packed, &checksum, sizeof checksum);
    return !packer->packed.failed;
}

void chunk_packer_free(struct chunk_packer *packer)
{
    deflateEnd(&packer->stream);
    bytes_free(&packer->planes);
    bytes_free(&packer->packed);
}
