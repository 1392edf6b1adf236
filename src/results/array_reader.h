// Reads one array of a results file row by row, a chunk at a time.
#pragma once

#include "base/bytes.h"
#include "results/hdf5_library.h"

struct array_reader {
    struct layout layout;
    hid_t dataset;      // positive while open
    hsize_t size[2];    // rows and columns
    hsize_t next_row;   // the first that is not in `chunk` or before it
    struct bytes chunk; // rows in this machine's byte order
    size_t rows_left, row_size;
    const uint8_t *row;
};

/** False if an array that must be there is missing or has the wrong shape. Close it either way. */
bool array_reader_open(struct array_reader *reader, hid_t file, enum array array,
                       const struct description *description);
void array_reader_close(struct array_reader *reader);

/** False past the end, and on a failure: that shows in `hdf5_cause` or `chunk.failed`. */
bool array_reader_refill(struct array_reader *reader);

/** The next row, or NULL as for `array_reader_refill`. It holds until the next call. */
static inline const void *array_reader_next(struct array_reader *reader)
{
    if (reader->rows_left == 0 && !array_reader_refill(reader))
        return NULL;
    reader->rows_left--;
    reader->row += reader->row_size;
    return reader->row - reader->row_size;
}
