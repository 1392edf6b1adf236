#include "run/target.h"

#include "base/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

bool target_spares_inputs(const struct request *request, struct error *error)
{
    for (int file = 0; file < request->file_count; file++)
        if (paths_are_one_file(request->files[file], request->output))
            return error_refuse(error, "-o %s is also an input; name another file",
                                request->output);
    return true;
}

bool target_lock(const struct request *request, const struct console *console,
                 struct file_lock *lock, struct error *error)
{
    const char *path = request->output;
    struct stat status;
    if (strcmp(path, "-") == 0 || path[strlen(path) - 1] == '/' ||
        (stat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return error_refuse(error, "-o needs the name of a plain file, which %s is not", path);
    if (!target_spares_inputs(request, error))
        return false;
    switch (file_lock_take(lock, path)) {
    case LOCK_BUSY:
        return error_refuse(error, "another job is writing %s", path);
    case LOCK_IMPOSSIBLE:
        return error_refuse(error, "cannot write %s: %s", path,
                            errno == ENOENT ? "its folder does not exist" : strerror(errno));
    case LOCK_UNPROTECTED:
        console_notice(console, "this file system has no locks, so start no second job on %s",
                       path);
        return true;
    default:
        return true;
    }
}
