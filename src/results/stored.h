// Reads a run's answers from its results file or, while it is unfinished, from its journal.
#pragma once

#include "results/results_reader.h"
#include "store/journal.h"

struct stored {
    const char *path;
    struct description description;
    struct history history;
    struct results_reader *results; // NULL while the run is unfinished
    struct journal *journal;
    struct answer answer;
};

/** Whether there is a journal under this name. It holds all that a results file beside it does. */
bool stored_is_unfinished(const char *path);

/** Close it even if this fails. */
bool stored_open(struct stored *stored, const char *path, struct error *error);
/** Sets `answer`. False at the end, and on failure, which alone leaves a fault in `error`. */
bool stored_next(struct stored *stored, struct error *error);
void stored_close(struct stored *stored);
