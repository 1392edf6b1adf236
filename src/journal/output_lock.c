#include "journal/output_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "journal/files.h"

struct output_lock {
    char *path;
    int file;
};

static bool explain_closed_folder(const char *output, struct error *error)
{
    int cause = errno;
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", output);
    const char *folder = dirname(copy);
    if (cause == ENOENT || cause == ENOTDIR)
        return error_refuse(error, "cannot write %s: there is no folder %s", output, folder);
    error_set(error, cause == ENOSPC || cause == EDQUOT ? FAULT_FAILED : FAULT_REFUSED,
              "cannot write %s in the folder %s: %s", output, folder, strerror(cause));
    return false;
}

// A holder removes the file before it lets go, so a lock on a file that has lost its name is void.
static bool still_has_its_name(const struct output_lock *lock)
{
    struct stat held, named;
    return fstat(lock->file, &held) == 0 && stat(lock->path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

static bool acquire(struct output_lock *lock, const char *output, bool *unprotected,
                    struct error *error)
{
    for (;;) {
        lock->file = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
        if (lock->file < 0)
            return explain_closed_folder(output, error);
        struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
        bool locked = fcntl(lock->file, F_SETLK, &whole) == 0;
        *unprotected = !locked && errno != EACCES && errno != EAGAIN;
        if (*unprotected || (locked && still_has_its_name(lock)))
            return true;
        close(lock->file);
        if (!locked)
            return error_refuse(
                error, "another job is writing %s; wait for it, or choose another output", output);
    }
}

struct output_lock *output_lock_take(const char *output, bool *unprotected, struct error *error)
{
    struct stat status;
    *unprotected = false;
    if (stat(output, &status) == 0 && !S_ISREG(status.st_mode)) {
        error_set(error, FAULT_REFUSED, "cannot write %s: it is %s", output,
                  S_ISDIR(status.st_mode) ? "a folder" : "not an ordinary file");
        return NULL;
    }
    struct output_lock *lock = malloc(sizeof *lock);
    if (!lock) {
        (void)error_no_memory(error);
        return NULL;
    }
    lock->path = path_with_suffix(output, ".lock", error);
    if (lock->path && acquire(lock, output, unprotected, error))
        return lock;
    free(lock->path);
    free(lock);
    return NULL;
}

void output_lock_release(struct output_lock *lock)
{
    if (!lock)
        return;
    unlink(lock->path);
    close(lock->file);
    free(lock->path);
    free(lock);
}
