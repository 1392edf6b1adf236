// NumPy's .npy format: arrays of boards.
#pragma once

#include "input/record.h"

#define NPY_SIGNATURE "\x93NUMPY"

struct npy_reader {
    struct source *source;
    struct board_rules rules;
    char kind;                    // i, u or f
    int item_bytes, cells, width; // `width` is 0 where the array does not show the board's rows
    bool is_big_endian;
    uint64_t count, next;
    int is_fortran; // the first axis runs fastest, so that all boards must be held at once
    struct bytes items;
};

/** Takes [boards, cells], [boards, rows, columns] or one board. Close it even if this fails. */
bool npy_open(struct npy_reader *reader, struct source *source,
              const struct layout_options *options, struct error *error);
enum record_outcome npy_next(struct npy_reader *reader, struct record *record, struct error *error);
void npy_close(struct npy_reader *reader);
