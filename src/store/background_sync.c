#include "store/background_sync.h"

#include <errno.h>
#include <unistd.h>

static void *sync_files(void *context)
{
    struct background_sync *sync = context;
    for (const struct frame_file *file = sync->files; file < sync->files + MOST_SYNCED_FILES;
         file++) {
        if (file->path && fdatasync(file->descriptor) != 0)
            error_set_errno(&sync->failure, "cannot write %s", file->path);
        if (file->path && file->is_new)
            sync_name(file->path);
    }
    atomic_store(&sync->is_done, true);
    return NULL;
}

bool background_sync_start(struct background_sync *sync, struct frame_file file,
                           struct frame_file other, struct error *error)
{
    sync->files[0] = file;
    sync->files[1] = other;
    sync->failure.fault = FAULT_NONE;
    atomic_store(&sync->is_done, false);
    errno = pthread_create(&sync->thread, NULL, sync_files, sync);
    sync->is_started = errno == 0;
    return sync->is_started || error_errno(error, "cannot start a thread");
}

bool background_sync_is_done(const struct background_sync *sync)
{
    return atomic_load(&sync->is_done);
}

bool background_sync_finish(struct background_sync *sync, struct error *error)
{
    if (!sync->is_started)
        return true;
    pthread_join(sync->thread, NULL);
    sync->is_started = false;
    if (sync->failure.fault)
        *error = sync->failure;
    return !sync->failure.fault;
}
