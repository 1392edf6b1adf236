// The names of the files that hold an unfinished run: OUTPUT.journal, and those in the folder
// OUTPUT.store. Every name in the folder begins with the random tag of the attempt that made it,
// so no two jobs ever write one file.
#pragma once

#include <limits.h>

#include "base/bytes.h"
#include "base/error.h"

#define JOURNAL_SUFFIX ".journal"
#define STORE_SUFFIX ".store"
#define TRIALS_SUFFIX ".trials" // of the journal in which `generate` looks for given lengths

/** A rank has one log of packed segments, and fills one log of answers after another. */
struct log_name {
    uint64_t tag;
    uint32_t rank, serial;
};

enum { SEGMENTS_SERIAL, FIRST_ANSWERS_SERIAL };

/** Where one attempt keeps its files. */
struct side_files {
    char output[PATH_MAX];
    uint64_t tag;
};

/** Draws a new tag. Refuses a name that leaves no room for those of the side files. */
bool side_files_init(struct side_files *files, const char *output, struct error *error);
bool side_files_make_folder(const struct side_files *files, struct error *error);

// Each fills `path` and returns it.

const char *side_path(const struct side_files *files, const char *suffix, char path[PATH_MAX]);
const char *log_path(const struct side_files *files, struct log_name name, char path[PATH_MAX]);
/** Of this attempt's draft of OUTPUT + `suffix`. */
const char *draft_path(const struct side_files *files, const char *suffix, char path[PATH_MAX]);

/** Adds a `struct log_name` for each log in the folder, if there is one. */
bool side_files_list_logs(const struct side_files *files, struct bytes *names, struct error *error);
void side_files_remove_drafts(const struct side_files *files);
/** Removes the logs and drafts, and the folder unless it holds something else. Stops if there is a
 *  journal: then they are those of another job, which a lock has failed to keep out. */
void side_files_remove_folder(const struct side_files *files);
