// A file of boards in any format: text, NumPy or our own results.
#pragma once

#include "input/npy.h"
#include "input/reader.h"
#include "results/results_reader.h"

struct board_file {
    struct source source;
    enum { FILE_TEXT, FILE_NPY, FILE_RESULTS } format;
    struct reader text;
    struct npy_reader npy;
    struct results_reader *results;
    struct description description;
    struct answer answer;
    struct statements statements;
};

/** Whether the path names a plain file that starts as HDF5 files do. */
bool is_hdf5_file(const char *path);

/** Borrows the options. Close it even if this fails. */
bool board_file_open(struct board_file *file, const char *path,
                     const struct layout_options *options, struct error *error);
enum record_outcome board_file_next(struct board_file *file, struct record *record,
                                    struct error *error);
/** Complete once the records have ended. */
const struct statements *board_file_statements(const struct board_file *file);
void board_file_close(struct board_file *file);
