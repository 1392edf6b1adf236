#include "base/file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// A holder removes the file before it lets go, so a lock on a file that has lost its name is void.
static bool still_has_its_name(const struct file_lock *lock)
{
    struct stat held, named;
    return fstat(lock->descriptor, &held) == 0 && stat(lock->path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

enum lock_outcome file_lock_take(struct file_lock *lock, const char *path)
{
    errno = ENAMETOOLONG;
    if (snprintf(lock->path, sizeof lock->path, "%s" LOCK_SUFFIX, path) >= (int)sizeof lock->path)
        return LOCK_IMPOSSIBLE;
    for (;;) {
        lock->descriptor = open(lock->path, O_RDWR | O_CREAT | O_CLOEXEC, DEFFILEMODE);
        if (lock->descriptor < 0)
            return LOCK_IMPOSSIBLE;
        // This kind of lock also keeps apart the threads of a program that embeds the library.
        struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
        bool locked = fcntl(lock->descriptor, F_OFD_SETLK, &whole) == 0;
        if (!locked && errno != EACCES && errno != EAGAIN)
            return LOCK_UNPROTECTED;
        if (locked && still_has_its_name(lock))
            return LOCK_HELD;
        close(lock->descriptor);
        if (!locked)
            return LOCK_BUSY;
    }
}

void file_lock_release(struct file_lock *lock)
{
    unlink(lock->path);
    close(lock->descriptor);
}
