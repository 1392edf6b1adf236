#include "job/target.h"

#include "base/clock.h"
#include "base/files.h"
#include "store/journal.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static bool spares_inputs(const struct request *request, struct error *error)
{
    static const char *const endings[] = {"", PART_SUFFIX, LOCK_SUFFIX, JOURNAL_SUFFIX,
                                          TRIALS_SUFFIX};
    for (size_t at = 0; at < sizeof endings / sizeof *endings; at++) {
        char path[PATH_MAX];
        snprintf(path, sizeof path, "%s%s", request->output, endings[at]);
        for (int file = 0; file < request->file_count; file++)
            if (paths_are_one_file(request->files[file], path))
                return error_refuse(
                    error, "-o writes %s, which is also an input; name another file", path);
    }
    return true;
}

// A job that was just killed may hold its lock until its last write has ended.
static enum lock_outcome take_lock(struct file_lock *lock, const char *path)
{
    enum { TRIES = 20 };
    enum lock_outcome outcome = file_lock_take(lock, path);
    for (int tries = 0; outcome == LOCK_BUSY && tries < TRIES; tries++) {
        clock_sleep(0.1);
        outcome = file_lock_take(lock, path);
    }
    return outcome;
}

bool target_lock(const struct request *request, const struct console *console,
                 struct file_lock *lock, struct error *error)
{
    const char *path = request->output;
    struct stat status;
    if (strcmp(path, "-") == 0 || path[strlen(path) - 1] == '/' ||
        (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return error_refuse(
            error, "-o needs the name of a plain file, not of a folder, link or device such as %s",
            path);
    if (!spares_inputs(request, error))
        return false;
    switch (take_lock(lock, path)) {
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
