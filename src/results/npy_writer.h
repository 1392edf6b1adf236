// Writes a folder with a NumPy file for each array of the results format.
#pragma once

#include "results/layout.h"
#include "results/stored_scan.h"

#include <limits.h>

struct npy_writer;

/** The file in `folder` that would hold the array. Refuses a name that is too long. */
bool npy_array_path(const char *folder, enum array array, char path[PATH_MAX], struct error *error);

/** Begins each file as a draft. The caller holds the folder's lock and keeps
 *  `description` until the end. `longest` is the most moves that any answer will have. */
struct npy_writer *npy_writer_create(const char *folder, const struct description *description,
                                     size_t longest, bool only_iterations, struct error *error);

/** Adds the answers of a scan. */
struct visitor npy_writer_visitor(struct npy_writer *writer);

/** Completes the files, and puts them in the place of all arrays that the folder had. Even a kill
 *  leaves no old array beside a new one. Frees the writer either way. */
bool npy_writer_finish(struct npy_writer *writer, const struct history *history,
                       struct error *error);

/** Removes the unfinished files and frees the writer. Takes NULL. */
void npy_writer_discard(struct npy_writer *writer);
