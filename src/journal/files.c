#include "journal/files.h"

#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <unistd.h>

char *path_with_suffix(const char *path, const char *suffix, struct error *error)
{
    char *joined;
    if (asprintf(&joined, "%s%s", path, suffix) >= 0)
        return joined;
    (void)error_no_memory(error);
    return NULL;
}

char *journal_path(const char *output, struct error *error)
{
    return path_with_suffix(output, ".journal", error);
}

static bool sync_path(const char *path)
{
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool synced = fsync(file) == 0;
    return close(file) == 0 && synced;
}

bool publish_file(const char *temporary, const char *path, struct error *error)
{
    if (!sync_path(temporary))
        return error_errno(error, "cannot write %s", temporary);
    if (rename(temporary, path) != 0)
        return error_errno(error, "cannot rename %s to %s", temporary, path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    (void)sync_path(dirname(folder)); // some file systems cannot sync a folder
    return true;
}
