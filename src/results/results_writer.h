// Writes a results file in format 1 from packed segments, in memory that does not grow with them.
#pragma once

#include "results/results_file.h"
#include "store/index_entry.h"

struct results_writer;

/** `path` is a new name that nothing else uses. Borrows `description`. */
struct results_writer *
results_writer_create(const char *path, const struct description *description, struct error *error);

/** Whether the file's chunks can be copied as they are. */
bool results_writer_can_adopt(const struct description *description,
                              const struct results_file *file);
/** Takes the next segment, whose ragged rows end at `end`, from the same rows of such a file. These
 *  come before any packed segment, and the file stays open until that. */
bool results_writer_adopt(struct results_writer *writer, const struct results_file *file,
                          struct ragged_rows end, struct error *error);

/** The next segment, packed to follow the rows that are there. */
bool results_writer_add(struct results_writer *writer, struct cursor packed, struct error *error);

/** Completes the file and closes it, but does not sync it. */
bool results_writer_finish(struct results_writer *writer, const struct history *history,
                           struct error *error);

/** Leaves the file to the caller. Takes NULL. */
void results_writer_free(struct results_writer *writer);
