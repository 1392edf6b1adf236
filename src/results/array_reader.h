// Reads one array of a results file row by row, a chunk at a time. Each thread has its own reader,
// and inflates its own chunks.
#pragma once

#include "results/results_file.h"

struct array_reader {
    const struct results_file *file;
    enum array array;
    const struct stored_array *stored;
    size_t row_size;
    uint64_t next;       // the row to give; set it to seek
    uint64_t first, end; // the rows in `rows`
    struct bytes rows;   // in this machine's byte order
    struct bytes packed, planes;
};

/** Borrows the file. */
void array_reader_init(struct array_reader *reader, const struct results_file *file,
                       enum array array);
void array_reader_free(struct array_reader *reader);

/** Loads the chunk that holds row `next`. Past the end, the file is damaged. */
bool array_reader_load(struct array_reader *reader, struct error *error);

/** Appends the next `count` rows. */
bool array_reader_append(struct array_reader *reader, uint64_t count, struct bytes *rows,
                         struct error *error);

/** In a sorted array of int64, goes to the first row that is not below `value`, or to the end. */
bool array_reader_seek_value(struct array_reader *reader, int64_t value, struct error *error);

/** The next row, or NULL on failure. It holds until the next call. */
static inline const void *array_reader_next(struct array_reader *reader, struct error *error)
{
    if (reader->next - reader->first >= reader->end - reader->first &&
        !array_reader_load(reader, error))
        return NULL;
    return reader->rows.data + (reader->next++ - reader->first) * reader->row_size;
}
