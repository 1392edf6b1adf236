// Reads a results file row by row, checking its checksums.
#pragma once

#include "solver/answer.h"
#include "store/description.h"
#include "store/history.h"

struct results_reader;

/** Refuses a file that is not a results file of a format that this version knows. The caller frees
 *  what it receives. */
struct results_reader *results_reader_open(const char *path, struct description *description,
                                           struct history *history, struct error *error);

/** The next answer as the writer was given it, but for what the file omits: under `omit_moves`
 *  only the number of moves can be relied on. A time limit is the last attempt's "board_time".
 *  False at the end, and on failure, which alone sets `error`. */
bool results_reader_next(struct results_reader *reader, struct answer *answer, struct error *error);

/** Counts the rows of each status without reading the rest. */
bool results_reader_count(struct results_reader *reader, uint64_t counts[ANSWER_STATUSES],
                          struct error *error);

/** Checks the checksums of every array, also of those that answers are not read from. */
bool results_reader_check(struct results_reader *reader, struct error *error);

/** Takes NULL. */
void results_reader_close(struct results_reader *reader);
