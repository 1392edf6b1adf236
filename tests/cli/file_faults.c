// Preloaded, makes a process meet a fault at a chosen moment of its work on files. FAULT is
// "SIGNAL RANK COUNT CALL PATTERN": that rank raises the signal at its COUNT-th such call on a path
// that matches. The calls are "write" (halfway through), "rename" (before), "renamed" (after),
// "unlink" and "list"; "stat" and "read" fail with EIO instead. With HIDDEN set, ranks other than 0
// cannot see the paths that match it.
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { DECIMAL = 10 };

ssize_t fake_pwrite(int descriptor, const void *data, size_t size,
                    off_t offset) __asm__("pwrite64");
ssize_t fake_short_pwrite(int descriptor, const void *data, size_t size,
                          off_t offset) __asm__("pwrite");
int fake_rename(const char *path, const char *new_path) __asm__("rename");
int fake_unlink(const char *path) __asm__("unlink");
int fake_access(const char *path, int mode) __asm__("access");
DIR *fake_opendir(const char *path) __asm__("opendir");
int fake_stat(const char *path, void *status) __asm__("stat64");
ssize_t fake_pread(int descriptor, void *data, size_t size, off_t offset) __asm__("pread64");

static long own_rank(void)
{
    const char *rank = getenv("OMPI_COMM_WORLD_RANK");
    rank = rank ? rank : getenv("PMI_RANK");
    return rank ? strtol(rank, NULL, DECIMAL) : 0;
}

/** The signal to raise now, or 0. */
static int signal_due(const char *call, const char *path)
{
    static atomic_long calls;
    char *rest = getenv("FAULT");
    if (!rest)
        return 0;
    long number = strtol(rest, &rest, DECIMAL), rank = strtol(rest, &rest, DECIMAL);
    long count = strtol(rest, &rest, DECIMAL);
    size_t length = strcspn(++rest, " ");
    bool matches = rank == own_rank() && length == strlen(call) &&
                   strncmp(rest, call, length) == 0 && fnmatch(rest + length + 1, path, 0) == 0;
    return matches && ++calls == count ? (int)number : 0;
}

static int signal_due_on(const char *call, int descriptor)
{
    char link[PATH_MAX], path[PATH_MAX] = "";
    snprintf(link, sizeof link, "/proc/self/fd/%d", descriptor);
    return readlink(link, path, sizeof path - 1) > 0 ? signal_due(call, path) : 0;
}

static int fail_with(int cause)
{
    errno = cause;
    return -1;
}

ssize_t fake_pwrite(int descriptor, const void *data, size_t size, off_t offset)
{
    ssize_t (*real)(int, const void *, size_t, off_t) = dlsym(RTLD_NEXT, "pwrite64");
    int number = signal_due_on("write", descriptor);
    if (number) {
        real(descriptor, data, size / 2, offset);
        raise(number);
    }
    return real(descriptor, data, size, offset);
}

ssize_t fake_short_pwrite(int descriptor, const void *data, size_t size, off_t offset)
{
    return fake_pwrite(descriptor, data, size, offset);
}

// Signal 0 does nothing.
int fake_rename(const char *path, const char *new_path)
{
    int (*real)(const char *, const char *) = dlsym(RTLD_NEXT, "rename");
    raise(signal_due("rename", new_path));
    int result = real(path, new_path);
    if (result == 0)
        raise(signal_due("renamed", new_path));
    return result;
}

int fake_unlink(const char *path)
{
    int (*real)(const char *) = dlsym(RTLD_NEXT, "unlink");
    raise(signal_due("unlink", path));
    return real(path);
}

int fake_access(const char *path, int mode)
{
    int (*real)(const char *, int) = dlsym(RTLD_NEXT, "access");
    const char *hidden = getenv("HIDDEN");
    if (!hidden || own_rank() == 0 || fnmatch(hidden, path, 0) != 0)
        return real(path, mode);
    return fail_with(ENOENT);
}

DIR *fake_opendir(const char *path)
{
    DIR *(*real)(const char *) = dlsym(RTLD_NEXT, "opendir");
    raise(signal_due("list", path));
    return real(path);
}

int fake_stat(const char *path, void *status)
{
    int (*real)(const char *, void *) = dlsym(RTLD_NEXT, "stat64");
    return signal_due("stat", path) ? fail_with(EIO) : real(path, status);
}

ssize_t fake_pread(int descriptor, void *data, size_t size, off_t offset)
{
    ssize_t (*real)(int, void *, size_t, off_t) = dlsym(RTLD_NEXT, "pread64");
    return signal_due_on("read", descriptor) ? fail_with(EIO)
                                             : real(descriptor, data, size, offset);
}
