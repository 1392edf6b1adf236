// Writes a results file in format 1, row by row, in memory that does not grow with the rows.
#pragma once

#include "solver/answer.h"
#include "store/description.h"
#include "store/history.h"

struct results_writer;

/** Begins the file under the name `path` + PART_SUFFIX, replacing any leftover. The caller holds
 * the output's lock and keeps `description` until the end. */
struct results_writer *
results_writer_create(const char *path, const struct description *description, struct error *error);

/** Answers come in input order. */
bool results_writer_add(struct results_writer *writer, const struct answer *answer,
                        struct error *error);

/** Completes the file, syncs it and renames it to `path`. Frees the writer either way. */
bool results_writer_finish(struct results_writer *writer, const struct history *history,
                           struct error *error);

/** Removes the unfinished file and frees the writer. Takes NULL. */
void results_writer_discard(struct results_writer *writer);
