// Syncs files on a thread of its own, so that neither searching nor dealing waits for the disk.
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "store/frames.h"

enum { MOST_SYNCED_FILES = 2 };

/** Starts as all zeros. */
struct background_sync {
    bool is_started;
    pthread_t thread;
    struct frame_file files[MOST_SYNCED_FILES]; // borrowed; closed ones are passed over
    struct error failure;
    atomic_bool is_done;
};

/** The files stay open until `background_sync_finish`. */
bool background_sync_start(struct background_sync *sync, struct frame_file file,
                           struct frame_file other, struct error *error);
bool background_sync_is_done(const struct background_sync *sync);
/** Waits for the sync, if one was started, and gives its outcome. */
bool background_sync_finish(struct background_sync *sync, struct error *error);
