// The runs that a user means by some names: those of results files, of the files beside them, as a
// shell's glob finds them, or of the output of a job array.
#pragma once

#include "base/error.h"
#include "base/key_set.h"
#include "request/console.h"

/** Starts as all zeros. Each name is that of a results file, which may be unfinished. */
struct run_names {
    struct bytes list; // of char *
    struct key_set hashes;
};

static inline char **run_names_list(const struct run_names *names)
{
    return (char **)(void *)names->list.data;
}

static inline int run_names_count(const struct run_names *names)
{
    return (int)(names->list.size / sizeof(char *));
}

/** A side file stands for its run, once. A name that no file has stands for what it matches as a
 *  glob, or else for the shards NAME.shardI.h5 of jobs/shard.sbatch. */
bool run_names_add_operands(struct run_names *names, char *const *operands, int count,
                            struct error *error);
/** Adds, once each, the runs whose names differ from `path` only where that has `number`. */
bool run_names_add_siblings(struct run_names *names, const char *path, int number,
                            struct error *error);
/** Leaves out, with a notice, an output whose shards are named too, lest boards count twice. */
void run_names_drop_merges(struct run_names *names, const struct console *console);
void run_names_free(struct run_names *names);
