// An open results file: what run it is of, and its arrays, chunk by chunk. Threads may share one.
#pragma once

#include "base/bytes.h"
#include "results/layout.h"
#include "store/history.h"

struct results_file;

struct stored_array {
    struct layout layout; // with the chunks of this file, if they are packed
    uint64_t rows;
    size_t columns;
    bool is_packed; // its chunks are as chunk_packer.h makes them; h5repack can change that
};

/** Refuses a file that is not a results file of a format that this version knows, or whose arrays
 *  have the wrong shapes. The attempts of `history` have no ranks yet. The caller frees it. */
struct results_file *results_file_open(const char *path, struct history *history,
                                       struct error *error);
/** Takes NULL. */
void results_file_close(struct results_file *file);

/** Takes NULL, for rows that are read from memory. */
const char *results_file_path(const struct results_file *file);
const struct description *results_file_description(const struct results_file *file);
/** Its layout has no path if the file has no such array. */
const struct stored_array *results_file_array(const struct results_file *file, enum array array);

/** The chunk of a packed array that begins at this row and column, with its checksum verified.
 *  Only /moves may lack one, where no solution is that long: then `packed` is left empty. */
bool results_file_read_chunk(const struct results_file *file, enum array array, uint64_t row,
                             size_t column, struct bytes *packed, struct error *error);
/** Has HDF5 decode whole rows, which it does for one thread at a time. */
bool results_file_read_rows(const struct results_file *file, enum array array, uint64_t first,
                            size_t count, void *rows, struct error *error);

/** Refuses unless the chunk index has every chunk of these rows, in the first `columns` columns. */
bool results_file_find_chunks(const struct results_file *file, enum array array, uint64_t first,
                              uint64_t count, size_t columns, struct error *error);
/** The attributes, as `attributes_check`, and the parts of indexes that reading passes by. */
bool results_file_check_metadata(const struct results_file *file, const struct history *history,
                                 struct error *error);

/** Refuses with "PATH is damaged: cannot read /ARRAY: CAUSE". */
bool results_file_damaged(const struct results_file *file, enum array array, const char *cause,
                          struct error *error);
