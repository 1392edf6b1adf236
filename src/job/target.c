#include "job/target.h"

#include "base/clock.h"
#include "base/files.h"
#include "store/side_files.h"

#include <errno.h>
#include <libgen.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// An output, and every side file that is made for one.
static const char *const suffixes[] = {"",           PART_SUFFIX,  LOCK_SUFFIX, JOURNAL_SUFFIX,
                                       STORE_SUFFIX, TRIALS_SUFFIX};
enum { SUFFIXES = sizeof suffixes / sizeof *suffixes };

/** Of the path without any slashes at its end. */
static int name_length(const char *path)
{
    size_t length = strlen(path);
    while (length > 1 && path[length - 1] == '/')
        length--;
    return (int)length;
}

static const char *side_file(char name[PATH_MAX], const char *path, const char *suffix)
{
    snprintf(name, PATH_MAX, "%.*s%s", name_length(path), path, suffix);
    return name;
}

static bool is_input(const struct request *request, const char *path)
{
    char journal[PATH_MAX];
    for (int file = 0; file < request->file_count; file++) {
        const char *input = request->files[file];
        if (paths_are_one_file(strcmp(input, "-") == 0 ? "/dev/stdin" : input, path) ||
            paths_are_one_file(side_file(journal, input, JOURNAL_SUFFIX), path))
            return true;
    }
    const char *costs = request->tile_costs;
    return costs && costs[0] == '@' && paths_are_one_file(costs + 1, path);
}

bool target_spares_inputs(const struct request *request, const char *path, struct error *error)
{
    char name[PATH_MAX];
    for (int at = 0; at < SUFFIXES; at++)
        if (path_exists(side_file(name, path, suffixes[at])) && is_input(request, name))
            return error_refuse(error, "-o takes %s, which is also an input; name another output",
                                name);
    return true;
}

bool target_is_no_run(const char *path, struct error *error)
{
    char name[PATH_MAX];
    return !(path_exists(side_file(name, path, JOURNAL_SUFFIX)) ||
             path_exists(side_file(name, path, TRIALS_SUFFIX))) ||
           error_refuse(error, "%s is an unfinished run, kept in %s; name another output", path,
                        name);
}

// Under such a name, an output would replace or block another's side file, or be removed as one.
static bool is_no_side_file(const char *path, struct error *error)
{
    for (int at = 1; at < SUFFIXES; at++) {
        size_t size = strlen(suffixes[at]), length = (size_t)name_length(path);
        if (length >= size && memcmp(path + length - size, suffixes[at], size) == 0)
            return error_refuse(error,
                                "names that end in %s are kept for the files beside an output; "
                                "name another output than %s",
                                suffixes[at], path);
    }
    return true;
}

// A job that was just killed may hold its lock until its last write has ended.
static enum lock_outcome await_lock(struct file_lock *lock, const char *path)
{
    enum { TRIES = 20 };
    enum lock_outcome outcome = file_lock_take(lock, path);
    for (int tries = 0; outcome == LOCK_BUSY && tries < TRIES; tries++) {
        clock_sleep(0.1);
        outcome = file_lock_take(lock, path);
    }
    return outcome;
}

static bool refuse_unwritable(const char *path, struct error *error)
{
    return error_refuse(error, "cannot write %s: %s", path,
                        errno == ENOENT ? "its folder does not exist" : strerror(errno));
}

static bool lock_output(const char *path, const char *lock_name, const struct console *console,
                        struct file_lock *lock, struct error *error)
{
    switch (await_lock(lock, lock_name)) {
    case LOCK_BUSY:
        return error_refuse(error, "another job is writing %s", path);
    case LOCK_IMPOSSIBLE:
        return refuse_unwritable(path, error);
    case LOCK_UNPROTECTED:
        console_notice(console, "this file system has no locks, so start no second job on %s",
                       path);
        return true;
    default:
        return true;
    }
}

bool target_check(const struct request *request, struct error *error)
{
    const char *path = request->output;
    struct stat status;
    if (strcmp(path, "-") == 0 || path[strlen(path) - 1] == '/' ||
        (lstat(path, &status) == 0 && !S_ISREG(status.st_mode)))
        return error_refuse(
            error, "-o needs the name of a plain file, not of a folder, link or device such as %s",
            path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    return target_spares_inputs(request, path, error) && is_no_side_file(path, error) &&
           (access(dirname(folder), W_OK) == 0 || refuse_unwritable(path, error));
}

bool target_lock(const struct request *request, const struct console *console,
                 struct file_lock *lock, struct error *error)
{
    return target_check(request, error) &&
           lock_output(request->output, request->output, console, lock, error);
}

// The lock is inside, so that it is the same by whatever path the folder is reached.
bool target_lock_folder(const struct request *request, const struct console *console,
                        struct file_lock *lock, struct error *error)
{
    const char *path = request->output;
    char inside[PATH_MAX];
    // A folder that is made above it takes a name too.
    for (size_t end = 0; path[end];) {
        end += 1 + strcspn(path + end + 1, "/");
        snprintf(inside, sizeof inside, "%.*s", (int)end, path);
        if (!path_exists(inside) &&
            !(is_no_side_file(inside, error) && target_is_no_run(inside, error)))
            return false;
    }
    return target_spares_inputs(request, path, error) && make_folders(path, error) &&
           lock_output(path, side_file(inside, path, "/.export"), console, lock, error);
}
