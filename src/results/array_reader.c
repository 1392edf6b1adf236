#include "results/array_reader.h"

#include <endian.h>
#include <string.h>
#include <zlib.h>

#include "results/checksums.h"

void array_reader_init(struct array_reader *reader, const struct results_file *file,
                       enum array array)
{
    const struct stored_array *stored = results_file_array(file, array);
    *reader = (struct array_reader){file, array, stored,
                                    .row_size = stored->columns * stored->layout.element_size};
}

void array_reader_free(struct array_reader *reader)
{
    bytes_free(&reader->rows);
    bytes_free(&reader->packed);
    bytes_free(&reader->planes);
}

// The planes hold the first bytes of all elements, then their second bytes, and so on.
static inline void unshuffle(uint8_t *restrict elements, const uint8_t *restrict planes,
                             size_t count, size_t plane_size, size_t element_size)
{
    for (size_t element = 0; element < count; element++)
        for (size_t byte = 0; byte < element_size; byte++)
            elements[element * element_size + byte] = planes[byte * plane_size + element];
}

// The elements of a matrix are bytes.
static void place_chunk(struct array_reader *reader, size_t column, size_t count)
{
    const struct layout *layout = &reader->stored->layout;
    const uint8_t *planes = reader->planes.data;
    uint8_t *rows = reader->rows.data;
    size_t left = reader->row_size - column, width = layout->chunk_columns;
    if (layout->is_matrix)
        for (size_t row = 0; row < count; row++)
            memcpy(rows + row * reader->row_size + column, planes + row * width,
                   left < width ? left : width);
    else if (layout->element_size == sizeof(int64_t)) // most bytes; a constant size vectorises
        unshuffle(rows, planes, count, layout->chunk_rows, sizeof(int64_t));
    else
        unshuffle(rows, planes, count, layout->chunk_rows, layout->element_size);
}

static bool inflate_chunk(struct array_reader *reader, struct error *error)
{
    const struct layout *layout = &reader->stored->layout;
    size_t size = layout->chunk_rows * layout->chunk_columns * layout->element_size;
    reader->planes.size = 0;
    uint8_t *planes = bytes_extend(&reader->planes, size);
    if (!planes)
        return error_no_memory(error);
    if (reader->packed.size == 0) {
        memset(planes, NO_MOVE, size);
        return true;
    }
    // Without the stream's head, zlib leaves out its own Adler-32, which is far slower.
    enum { HEAD_BYTES = 2 };
    z_stream stream = {reader->packed.data + HEAD_BYTES, (uInt)reader->packed.size - HEAD_BYTES,
                       .next_out = planes, .avail_out = (uInt)size};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK)
        return error_no_memory(error);
    bool is_whole = inflate(&stream, Z_FINISH) == Z_STREAM_END && stream.avail_out == 0 &&
                    stream.avail_in >= sizeof(uint32_t);
    inflateEnd(&stream);
    uint32_t adler = htobe32(checksum_adler32(planes, size));
    return (is_whole && memcmp(stream.next_in, &adler, sizeof adler) == 0) ||
           results_file_damaged(reader->file, reader->array, "a chunk does not inflate", error);
}

static bool read_rows(struct array_reader *reader, uint64_t first, size_t count,
                      struct error *error)
{
    const struct stored_array *stored = reader->stored;
    if (stored->columns > 0 && !stored->is_packed)
        return results_file_read_rows(reader->file, reader->array, first, count, reader->rows.data,
                                      error);
    for (size_t column = 0; column < stored->columns; column += stored->layout.chunk_columns) {
        if (!results_file_read_chunk(reader->file, reader->array, first, column, &reader->packed,
                                     error) ||
            !inflate_chunk(reader, error))
            return false;
        place_chunk(reader, column, count);
    }
    return true;
}

bool array_reader_load(struct array_reader *reader, struct error *error)
{
    const struct stored_array *stored = reader->stored;
    if (reader->next >= stored->rows)
        return results_file_damaged(reader->file, reader->array, "it has too few rows", error);
    size_t most = stored->layout.chunk_rows;
    uint64_t first = reader->next - reader->next % most;
    size_t count = stored->rows - first < most ? stored->rows - first : most;
    reader->first = reader->end = first;
    reader->rows.size = 0;
    if (!bytes_extend(&reader->rows, count * reader->row_size))
        return error_no_memory(error);
    if (!read_rows(reader, first, count, error))
        return false;
    reader->end = first + count;
    return true;
}

bool array_reader_append(struct array_reader *reader, uint64_t count, struct bytes *rows,
                         struct error *error)
{
    for (uint64_t end = reader->next + count; reader->next < end;) {
        const void *row = array_reader_next(reader, error);
        if (!row)
            return false;
        uint64_t first = reader->next - 1;
        reader->next = end < reader->end ? end : reader->end;
        bytes_put(rows, row, (reader->next - first) * reader->row_size);
    }
    return !rows->failed || error_no_memory(error);
}

bool array_reader_seek_value(struct array_reader *reader, int64_t value, struct error *error)
{
    uint64_t low = 0, high = reader->stored->rows;
    while (low < high) {
        uint64_t middle = reader->next = low + (high - low) / 2;
        const int64_t *found = array_reader_next(reader, error);
        if (!found)
            return false;
        if (*found < value)
            low = middle + 1;
        else
            high = middle;
    }
    reader->next = low;
    return true;
}
