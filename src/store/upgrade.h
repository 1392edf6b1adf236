// Takes a journal of format 1, which holds the answers themselves, into a store.
#pragma once

#include "store/index.h"
#include "store/log_writer.h"

struct upgrade_progress {
    void (*show)(void *context, double share_done);
    void *context;
    const atomic_bool *stop;
};

/** Logs the answers that the index lacks, and adds them, the checkpoints and the attempts to it.
 *  The old journal is left as it is, for the new one to replace. */
bool upgrade_journal(struct store_index *index, struct log_writer *logs,
                     struct upgrade_progress progress, struct error *error);
