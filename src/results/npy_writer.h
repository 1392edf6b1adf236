// Writes a folder with a NumPy file for each array of the results format.
#pragma once

#include "results/layout.h"
#include "results/stored_set.h"

#include <limits.h>

struct npy_writer;

/** Files are numbered as the arrays are. One more has the id of each path row's source. */
enum { NPY_PATH_ID = ARRAYS, NPY_FILES };

/** Refuses a name that is too long. */
bool npy_file_path(const char *folder, int file, char path[PATH_MAX], struct error *error);

/** Begins each file that the request asks for as a draft. The caller holds the folder's lock and
 *  keeps `runs` until the end. `longest` is the most moves that any answer will have, if /moves is
 *  among the files. */
struct npy_writer *npy_writer_create(const struct stored_set *runs, size_t longest,
                                     struct error *error);

/** Adds the answers of a scan. */
struct visitor npy_writer_visitor(struct npy_writer *writer);

/** Completes the files, and puts them in the place of all arrays that the folder had. Even a kill
 *  leaves no old array beside a new one. Frees the writer either way. */
bool npy_writer_finish(struct npy_writer *writer, const struct history *history,
                       struct error *error);

/** Removes the unfinished files and frees the writer. Takes NULL. */
void npy_writer_discard(struct npy_writer *writer);
