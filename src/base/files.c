#include "base/files.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

char *path_with_suffix(const char *path, const char *suffix, struct error *error)
{
    char *joined;
    if (asprintf(&joined, "%s%s", path, suffix) >= 0)
        return joined;
    (void)error_no_memory(error);
    return NULL;
}

bool path_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

uint64_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

// Some FUSE and network file systems report no blocks at all.
uint64_t free_disk_bytes(const char *path)
{
    struct statvfs disk;
    if (statvfs(path, &disk) != 0 || disk.f_blocks == 0)
        return UINT64_MAX;
    return (uint64_t)disk.f_bavail * disk.f_frsize;
}

size_t read_file_start(const char *path, char *text, size_t size)
{
    FILE *file = fopen(path, "re");
    size_t length = file ? fread(text, 1, size - 1, file) : 0;
    if (file)
        fclose(file);
    text[length] = '\0';
    return length;
}

bool paths_are_one_file(const char *path, const char *other)
{
    struct stat first, second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool make_folders(const char *path, struct error *error)
{
    char folder[PATH_MAX];
    for (size_t end = 0; path[end];) {
        end += 1 + strcspn(path + end + 1, "/");
        snprintf(folder, sizeof folder, "%.*s", (int)end, path);
        if (!path_exists(folder) && mkdir(folder, ACCESSPERMS) != 0 && errno != EEXIST)
            return error_refuse(error, "cannot make the folder %s: %s", folder, strerror(errno));
    }
    return true;
}

bool sync_path(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool synced = fsync(file) == 0;
    return close(file) == 0 && synced;
}

void sync_name(const char *path)
{
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    (void)sync_path(dirname(folder));
}

bool publish_file(const char *temporary, const char *path, struct error *error)
{
    if (!sync_path(temporary))
        return error_errno(error, "cannot write %s", temporary);
    if (rename(temporary, path) != 0)
        return error_errno(error, "cannot rename %s to %s", temporary, path);
    sync_name(path);
    return true;
}

bool remove_file(const char *path, struct error *error)
{
    return unlink(path) == 0 || errno == ENOENT || error_errno(error, "cannot remove %s", path);
}
