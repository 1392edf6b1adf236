// What earlier starts of the program left under an output's name: a results file, a journal, or
// both.
#pragma once

#include <sys/stat.h>

#include "request/console.h"
#include "results/answer_counts.h"
#include "store/frames.h"
#include "store/history.h"
#include "store/side_files.h"

#define DISCARD_ADVICE "name another output, or pass --force to discard it"

/** The side files of a merge have this option, with a hash of its shards' attempts. */
#define MERGE_OPTION "merge"

struct previous_file {
    bool exists;
    struct stat status;
    struct error unreadable; // FAULT_NONE if it could be read
    struct description description;
    struct history history;   // of a results file
    enum frame_format format; // of a journal
};

struct previous_output {
    const char *results_path;
    char journal_path[PATH_MAX];
    struct side_files files;
    struct previous_file results, journal;
    struct answer_counts counts; // of the results file
};

/** Changes nothing on disk. Free it even if this fails. A results file that a journal is going on
 *  from is checked as it is copied, and only with `force` at once. */
bool previous_output_inspect(struct previous_output *previous, const char *output, bool force,
                             const atomic_bool *stop, struct error *error);
void previous_output_free(struct previous_output *previous);
/** Refuses if another job, which a lock has failed to keep out, has since replaced either file. */
bool previous_output_is_unchanged(const struct previous_output *previous, struct error *error);

/** The same for one journal alone. `files` are those of its store, or NULL. */
void previous_journal_inspect(struct previous_file *file, const char *path,
                              const struct side_files *files);
void previous_file_free(struct previous_file *file);

/** Sets `is_ours` if the file at `path` exists and the run described can go on from it. Any other
 *  file that exists is refused, unless `force` allows discarding it. */
bool previous_file_check(const struct previous_file *file, const char *path,
                         const struct description *description, bool force, bool *is_ours,
                         struct error *error);
