// What earlier starts of the program left under an output's name: a results file, a journal, or
// both.
#pragma once

#include "request/console.h"
#include "store/journal.h"

#define DISCARD_ADVICE "name another output, or pass --force to discard it"

struct previous_file {
    bool exists;
    struct error unreadable; // FAULT_NONE if it could be read
    struct description description;
    struct history history;
};

struct previous_output {
    const char *results_path;
    char *journal_path;
    struct previous_file results, journal;
    uint64_t counts[ANSWER_STATUSES]; // of the results file
};

/** Changes nothing on disk. Free it even if this fails. */
bool previous_output_inspect(struct previous_output *previous, const char *output,
                             const atomic_bool *stop, struct error *error);
void previous_output_free(struct previous_output *previous);

/** The same for one journal alone. */
bool previous_journal_inspect(struct previous_file *file, const char *path, const atomic_bool *stop,
                              struct error *error);
void previous_file_free(struct previous_file *file);

/** Sets `is_ours` if the file at `path` exists and is of the run and shard described. Any other
 *  file that exists is refused, unless `force` allows discarding it. */
bool previous_file_check(const struct previous_file *file, const char *path,
                         const struct description *description, bool force, bool *is_ours,
                         struct error *error);

/** Makes a journal that holds all of the results file, so that a run can go on from it. */
bool previous_output_reopen(const struct previous_output *previous, const struct console *console,
                            struct error *error);
