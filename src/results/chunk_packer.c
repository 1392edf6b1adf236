#include "results/chunk_packer.h"

#include <string.h>

#include "results/checksums.h"
#include "results/run_deflater.h"

enum { FLUSH_BYTES = 16, MEMORY_LEVEL = 8, MOST_PIECE_BYTES = 1 << 24 };

size_t plane_count(const struct layout *layout, size_t columns)
{
    return layout->is_matrix ? (columns + layout->chunk_columns - 1) / layout->chunk_columns
                             : layout->element_size;
}

static inline void shuffle(uint8_t *restrict planes, const uint8_t *restrict elements, size_t count,
                           size_t element_size)
{
    for (size_t element = 0; element < count; element++)
        for (size_t byte = 0; byte < element_size; byte++)
            planes[byte * count + element] = elements[element * element_size + byte];
}

/** NULL when memory runs out. */
static const uint8_t *make_planes(struct chunk_packer *packer, const struct pending_rows *rows,
                                  size_t first, size_t count)
{
    const struct layout *layout = &rows->layout;
    const uint8_t *data = rows->bytes.data + first * rows->row_size;
    size_t width = layout->chunk_columns, planes = plane_count(layout, rows->columns);
    if (rows->row_size == width)
        return data;
    packer->planes.size = 0;
    uint8_t *made = bytes_extend(&packer->planes, planes * count * width);
    if (made && layout->is_matrix)
        for (size_t plane = 0; plane < planes; plane++)
            for (size_t row = 0; row < count; row++)
                memcpy(made + (plane * count + row) * width,
                       data + row * rows->row_size + plane * width, width);
    else if (made && planes == sizeof(int64_t)) // most bytes; a constant size vectorises
        shuffle(made, data, count, sizeof(int64_t));
    else if (made)
        shuffle(made, data, count, planes);
    return made;
}

static bool deflate_plane(struct chunk_packer *packer, const struct layout *layout,
                          const uint8_t *plane, size_t size)
{
    if (!layout->repeats_rows) {
        deflate_runs(plane, size, &packer->runs, &packer->blocks);
        return !packer->blocks.failed;
    }
    z_stream *stream = &packer->deflater;
    if ((stream->state ? deflateReset(stream)
                       : deflateInit2(stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, MEMORY_LEVEL,
                                      Z_DEFAULT_STRATEGY)) != Z_OK)
        return false;
    stream->avail_out = (uInt)deflateBound(stream, size) + FLUSH_BYTES;
    stream->next_out = bytes_extend(&packer->blocks, stream->avail_out);
    if (!stream->next_out)
        return false;
    stream->next_in = (Bytef *)plane;
    stream->avail_in = (uInt)size;
    int result = deflate(stream, Z_SYNC_FLUSH);
    packer->blocks.size = stream->total_out;
    return result == Z_OK && stream->avail_out > 0;
}

struct packed_plane pack_plane(struct chunk_packer *packer, const struct layout *layout,
                               const uint8_t *plane, size_t size)
{
    packer->blocks.size = 0;
    if (!plane || !deflate_plane(packer, layout, plane, size))
        return (struct packed_plane){.blocks.failed = true};
    return (struct packed_plane){checksum_adler32(plane, size), cursor_over(&packer->blocks)};
}

void pack_rows(struct chunk_packer *packer, const struct pending_rows *rows, size_t count,
               uint64_t first, struct poller *poller, struct bytes *packed)
{
    const struct layout *layout = &rows->layout;
    size_t most = layout->chunk_rows, before = first % most;
    packed->failed |= rows->bytes.failed;
    bytes_put_count(packed, rows->columns);
    bytes_put_count(packed, count ? (before + count + most - 1) / most : 0);
    for (size_t done = 0, piece; done < count && !packed->failed; done += piece, before = 0) {
        piece = count - done < most - before ? count - done : most - before;
        bytes_put_count(packed, piece);
        const uint8_t *planes = make_planes(packer, rows, done, piece);
        size_t size = piece * layout->chunk_columns;
        for (size_t at = 0; at < plane_count(layout, rows->columns); at++) {
            struct packed_plane plane =
                pack_plane(packer, layout, planes ? planes + at * size : NULL, size);
            packed->failed |= plane.blocks.failed;
            bytes_put_count(packed, plane.adler);
            bytes_put_sized(packed, plane.blocks.data, plane.blocks.size);
        }
        if (poller)
            poller_poll(poller);
    }
}

struct packed_plane packed_plane_next(struct cursor *packed)
{
    uint32_t adler = (uint32_t)cursor_count_up_to(packed, UINT32_MAX);
    return (struct packed_plane){adler, cursor_sized(packed)};
}

/** Into `planes`. */
static bool inflate_plane(struct chunk_packer *packer, struct packed_plane plane, size_t size)
{
    z_stream *stream = &packer->inflater;
    packer->planes.size = 0;
    if (plane.blocks.failed || !bytes_extend(&packer->planes, size) ||
        (stream->state ? inflateReset(stream) : inflateInit2(stream, -MAX_WBITS)) != Z_OK)
        return false;
    stream->next_in = (Bytef *)plane.blocks.data;
    stream->avail_in = (uInt)plane.blocks.size;
    stream->next_out = packer->planes.data;
    stream->avail_out = (uInt)size;
    return inflate(stream, Z_SYNC_FLUSH) == Z_OK && stream->avail_out == 0;
}

bool unpack_rows(struct chunk_packer *packer, struct cursor *packed, struct pending_rows *rows)
{
    const struct layout *layout = &rows->layout;
    size_t width = layout->chunk_columns;
    rows->columns = cursor_count_up_to(packed, MAX_SOLUTION_LENGTH);
    size_t planes = plane_count(layout, rows->columns);
    rows->row_size = (planes ? planes : 1) * width;
    rows->bytes.size = 0;
    for (uint64_t pieces = cursor_count(packed); pieces > 0 && !packed->failed; pieces--) {
        size_t count = cursor_count_up_to(packed, MOST_PIECE_BYTES / width);
        uint8_t *data = bytes_extend(&rows->bytes, count * rows->row_size);
        for (size_t plane = 0; plane < planes; plane++) {
            if (!data || !inflate_plane(packer, packed_plane_next(packed), count * width))
                return false;
            const uint8_t *from = packer->planes.data;
            if (layout->is_matrix)
                for (size_t row = 0; row < count; row++)
                    memcpy(data + row * rows->row_size + plane * width, from + row * width, width);
            else
                for (size_t row = 0; row < count; row++)
                    data[row * planes + plane] = from[row];
        }
    }
    return !packed->failed && !rows->bytes.failed;
}

void chunk_packer_free(struct chunk_packer *packer)
{
    deflateEnd(&packer->deflater);
    inflateEnd(&packer->inflater);
    bytes_free(&packer->planes);
    bytes_free(&packer->runs);
    bytes_free(&packer->blocks);
}
