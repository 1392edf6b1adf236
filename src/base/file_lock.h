// Keeps two jobs from making one file. A lock dies with its process.
#pragma once

#include <limits.h>

#define LOCK_SUFFIX ".lock"

struct file_lock {
    char path[PATH_MAX];
    int descriptor;
};

enum lock_outcome {
    LOCK_HELD,
    LOCK_UNPROTECTED, // the file system has no locks; release it all the same
    LOCK_BUSY,
    LOCK_IMPOSSIBLE, // errno says why
};

/** Locks PATH.lock, without waiting. */
enum lock_outcome file_lock_take(struct file_lock *lock, const char *path);
/** Removes the lock's file. */
void file_lock_release(struct file_lock *lock);
