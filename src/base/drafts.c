#include "base/drafts.h"

#include <dirent.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/random.h>
#include <unistd.h>

enum { TAG_DIGITS = 16 };

bool draft_name(const char *path, char draft[PATH_MAX], struct error *error)
{
    uint64_t tag = 0;
    if (getrandom(&tag, sizeof tag, 0) < 0)
        return error_errno(error, "cannot name a temporary file");
    return snprintf(draft, PATH_MAX, "%s" DRAFT_INFIX "%0*" PRIx64, path, TAG_DIGITS, tag) <
               PATH_MAX ||
           error_refuse(error, "the name %s is too long", path);
}

static const char *last_component(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

void drafts_remove(const char *path, const char *spared)
{
    char folder[PATH_MAX], stem[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    size_t length = (size_t)snprintf(stem, sizeof stem, "%s" DRAFT_INFIX, last_component(path));
    DIR *listing = opendir(dirname(folder));
    for (struct dirent *entry; listing && (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (strncmp(name, stem, length) == 0 && strlen(name) == length + TAG_DIGITS &&
            strspn(name + length, "0123456789abcdef") == TAG_DIGITS &&
            strcmp(name, last_component(spared)) != 0)
            unlinkat(dirfd(listing), name, 0);
    }
    if (listing)
        closedir(listing);
}

bool draft_is_kept(const char *draft, const char *path, struct error *error)
{
    return access(draft, F_OK) == 0 || error_fail(error, "another job has taken over %s", path);
}
