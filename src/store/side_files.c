#include "store/side_files.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"

#define LOG_SUFFIX ".log"

enum { TAG_DIGITS = 12, BITS_PER_DIGIT = 4, HEXADECIMAL = 16, DECIMAL = 10, NAME_ROOM = 64 };

bool side_files_init(struct side_files *files, const char *output, struct error *error)
{
    if (snprintf(files->output, PATH_MAX, "%s", output) >= PATH_MAX - NAME_ROOM)
        return error_refuse(error, "the name %s is too long", output);
    if (getentropy(&files->tag, sizeof files->tag) != 0)
        return error_errno(error, "cannot draw a name for the files beside %s", output);
    files->tag %= UINT64_C(1) << TAG_DIGITS * BITS_PER_DIGIT;
    return true;
}

const char *side_path(const struct side_files *files, const char *suffix, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%.*s%s", PATH_MAX - NAME_ROOM, files->output, suffix);
    return path;
}

bool side_files_make_folder(const struct side_files *files, struct error *error)
{
    char folder[PATH_MAX];
    return make_folders(side_path(files, STORE_SUFFIX, folder), error);
}

const char *log_path(const struct side_files *files, struct log_name name, char path[PATH_MAX])
{
    char rest[NAME_ROOM];
    snprintf(rest, sizeof rest, STORE_SUFFIX "/%0*" PRIx64 "-%" PRIu32 "-%" PRIu32 LOG_SUFFIX,
             TAG_DIGITS, name.tag, name.rank, name.serial);
    return side_path(files, rest, path);
}

const char *draft_path(const struct side_files *files, const char *suffix, char path[PATH_MAX])
{
    char rest[NAME_ROOM];
    snprintf(rest, sizeof rest, STORE_SUFFIX "/%0*" PRIx64 "%s" PART_SUFFIX, TAG_DIGITS, files->tag,
             suffix);
    return side_path(files, rest, path);
}

static bool is_tagged(const char *name, const char *rest)
{
    return strspn(name, "0123456789abcdef") == TAG_DIGITS &&
           fnmatch(rest, name + TAG_DIGITS, 0) == 0;
}

static bool is_log(const char *name)
{
    return is_tagged(name, "-[0-9]*-[0-9]*" LOG_SUFFIX);
}

bool side_files_list_logs(const struct side_files *files, struct bytes *names, struct error *error)
{
    char path[PATH_MAX];
    DIR *folder = opendir(side_path(files, STORE_SUFFIX, path));
    if (!folder)
        return errno == ENOENT || error_refuse(error, "cannot open %s: %s", path, strerror(errno));
    for (struct dirent *entry; errno = 0, (entry = readdir(folder));) {
        if (!is_log(entry->d_name))
            continue;
        char *end;
        struct log_name name = {.tag = strtoull(entry->d_name, &end, HEXADECIMAL)};
        name.rank = (uint32_t)strtoul(end + 1, &end, DECIMAL);
        name.serial = (uint32_t)strtoul(end + 1, &end, DECIMAL);
        bytes_put(names, &name, sizeof name);
    }
    bool listed = !errno || error_errno(error, "cannot read %s", path);
    closedir(folder);
    return listed && (!names->failed || error_no_memory(error));
}

static void remove_own_files(const struct side_files *files, bool is_finished)
{
    char path[PATH_MAX], journal[PATH_MAX];
    side_path(files, JOURNAL_SUFFIX, journal);
    DIR *folder = opendir(side_path(files, STORE_SUFFIX, path));
    if (!folder)
        return;
    for (struct dirent *entry; (entry = readdir(folder)) && !(is_finished && path_exists(journal));)
        if (is_tagged(entry->d_name, "*" PART_SUFFIX) || (is_finished && is_log(entry->d_name)))
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

void side_files_remove_drafts(const struct side_files *files)
{
    remove_own_files(files, false);
}

void side_files_remove_folder(const struct side_files *files)
{
    char path[PATH_MAX];
    remove_own_files(files, true);
    rmdir(side_path(files, STORE_SUFFIX, path));
}
