// Reads the answers of a results file, checking its checksums. A reader is for one thread at a
// time.
#pragma once

#include "results/answer_counts.h"
#include "results/array_rows.h"
#include "results/results_file.h"
#include "solver/answer.h"

struct results_reader;

/** Refuses a file that is not a results file of a format that this version knows, or that lacks a
 *  chunk. The caller frees what it receives. */
struct results_reader *results_reader_open(const char *path, struct description *description,
                                           struct history *history, struct error *error);
/** The same without looking up every chunk, for a file that another rank has just opened. */
struct results_reader *results_reader_reopen(const char *path, struct description *description,
                                             struct history *history, struct error *error);
/** A reader of the same file for another thread, at row 0. Close it before the original. */
struct results_reader *results_reader_clone(const struct results_reader *reader,
                                            struct error *error);
/** Reads the last `boards` answers that the rows describe, from memory. It can only go to the next,
 *  and borrows the rows. */
struct results_reader *results_reader_over_rows(const struct array_rows *rows, uint64_t boards,
                                                struct board_limits limits, struct error *error);

const struct results_file *results_reader_file(const struct results_reader *reader);

/** To a row of the file, from 0 up to its number of boards. */
bool results_reader_seek(struct results_reader *reader, uint64_t row, struct error *error);

/** The next answer as the writer was given it, but for what the file omits: under `omit_moves`
 *  only the number of moves can be relied on. A board's limits are the last attempt's.
 *  False at the end, and on failure, which alone sets `error`. */
bool results_reader_next(struct results_reader *reader, struct answer *answer, struct error *error);

/** Counts the rows without reading the rest of them. */
bool results_reader_count(struct results_reader *reader, struct answer_counts *counts,
                          struct error *error);

/** Takes NULL. */
void results_reader_close(struct results_reader *reader);
