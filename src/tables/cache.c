#include "tables/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/drafts.h"
#include "base/file_lock.h"
#include "base/files.h"
#include "tables/budgets.h"
#include "tables/memory_limit.h"

#define WAIT_SECONDS 0.05

enum {
    LONGEST_FOLDER = PATH_MAX - 2 * TABLE_NAME_SIZE,
    ANNOUNCED_BYTES = 16 << 20,
    MOST_WRITES = 100
};

struct wanted {
    const struct table_form *form;
    const struct table_identity *identity;
    const struct table_store *store;
    char folder[PATH_MAX], name[TABLE_NAME_SIZE], path[PATH_MAX];
    struct stat before; // of the damaged file that is there, or all zeros
};

static const char *setting(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

bool table_folder(const struct table_store *store, char folder[PATH_MAX], struct error *error)
{
    const char *const choices[][2] = {{store->folder, ""},
                                      {setting("TILESTAR_TABLES"), ""},
                                      {setting("XDG_CACHE_HOME"), "/tilestar"},
                                      {setting("HOME"), "/.cache/tilestar"}};
    for (size_t i = 0; i < sizeof choices / sizeof *choices; i++)
        if (choices[i][0])
            return snprintf(folder, PATH_MAX, "%s%s", choices[i][0], choices[i][1]) <
                       LONGEST_FOLDER ||
                   error_refuse(error, "the name of the table folder is too long");
    return error_refuse(error, "HOME is not set, so name a folder for tables with --tables");
}

static double gigabytes(uint64_t bytes)
{
    return (double)bytes / 1e9;
}

static void name_table(struct wanted *wanted)
{
    table_name(wanted->identity, wanted->name);
    snprintf(wanted->path, sizeof wanted->path, "%.*s/%s" TABLE_SUFFIX, LONGEST_FOLDER,
             wanted->folder, wanted->name);
}

static bool fits(const struct wanted *wanted)
{
    const struct table_form *form = wanted->form;
    if (path_exists(wanted->path))
        return file_size(wanted->path) <= memory_limit_fixed("").bytes;
    return form->bytes(wanted->identity) <= free_disk_bytes(wanted->folder) &&
           form->bytes_to_build(wanted->identity) <= memory_limit_now("").bytes;
}

/** The largest smaller --memory whose tables are there or can be built, and can be used. */
static const char *budget_that_fits(const struct wanted *wanted)
{
    struct table_identity identity = *wanted->identity;
    struct wanted smaller = *wanted;
    smaller.identity = &identity;
    for (const char *budget; (budget = smaller_budget(&smaller.form, &identity));) {
        name_table(&smaller);
        if (fits(&smaller))
            return budget;
    }
    return SMALLEST_BUDGET;
}

static bool check_memory(const struct wanted *wanted, const char *purpose, uint64_t needed,
                         struct memory_limit room, struct error *error)
{
    return needed <= room.bytes ||
           error_refuse(error,
                        "%s the table %s takes %.2f GB of memory, but %s %.2f GB; give the job "
                        "more, or pass --memory %s",
                        purpose, wanted->name, gigabytes(needed), room.cause, gigabytes(room.bytes),
                        budget_that_fits(wanted));
}

static bool check_room(const struct wanted *wanted, const struct table_form *form,
                       struct error *error)
{
    uint64_t size = form->bytes(wanted->identity), free_bytes = free_disk_bytes(wanted->folder);
    if (free_bytes < size)
        return error_refuse(error,
                            "the table %s takes %.2f GB, but %s has %.2f GB free; name another "
                            "folder with --tables, or pass --memory %s",
                            wanted->name, gigabytes(size), wanted->folder, gigabytes(free_bytes),
                            budget_that_fits(wanted));
    return check_memory(wanted, "building", form->bytes_to_build(wanted->identity),
                        memory_limit_now(""), error);
}

static bool another_job_has_published(const struct wanted *wanted)
{
    struct stat now;
    return stat(wanted->path, &now) == 0 &&
           (now.st_ino != wanted->before.st_ino || now.st_mtime != wanted->before.st_mtime);
}

// Where locks bind only one node, or none, two jobs can build at once. The first table to be
// published stays, since on a network file system, replacing it would fault those who have mapped
// it. A temporary file that the other job has taken for a leftover is written again.
static bool publish(const struct wanted *wanted, const struct pages *table,
                    struct build_progress *progress, struct error *error)
{
    for (int writes = 1; !another_job_has_published(wanted); writes++) {
        char temporary[PATH_MAX];
        if (!draft_name(wanted->path, temporary, error))
            return false;
        bool is_published =
            table_file_write(temporary, wanted->identity, table, progress, error) &&
            (another_job_has_published(wanted) || publish_file(temporary, wanted->path, error));
        bool is_gone = unlink(temporary) != 0;
        if (is_published || !is_gone || error->fault == FAULT_STOPPED || writes == MOST_WRITES)
            return is_published;
    }
    return true;
}

static bool build(const struct wanted *wanted, struct error *error)
{
    const struct table_form *form = wanted->form;
    if (!check_room(wanted, form, error))
        return false;
    bool is_large = form->bytes(wanted->identity) >= ANNOUNCED_BYTES;
    if (is_large)
        store_notice(wanted->store,
                     "the table %s is built once, and kept in %s; it takes %.2f GB there, and "
                     "%.2f GB of memory to build",
                     wanted->name, wanted->folder, gigabytes(form->bytes(wanted->identity)),
                     gigabytes(form->bytes_to_build(wanted->identity)));
    struct build_progress progress;
    struct pages table = {0};
    build_progress_begin(&progress, wanted->store, "building", wanted->name, is_large ? 0 : 1);
    bool built = form->build(wanted->identity, &table, &progress, error) &&
                 publish(wanted, &table, &progress, error);
    pages_free(&table);
    return built;
}

static enum table_state read_wanted(const struct wanted *wanted, struct table_file *file,
                                    struct error *error)
{
    enum table_state state = table_file_read(file, wanted->path, wanted->store, error);
    if (state != TABLE_SOUND ||
        memcmp(&file->identity, wanted->identity, sizeof file->identity) == 0)
        return state;
    table_file_close(file);
    error_set(error, FAULT_FAILED, "it holds another table");
    return TABLE_DAMAGED;
}

static bool make_table_folder(const struct wanted *wanted, struct error *error)
{
    struct error cause;
    return make_folders(wanted->folder, &cause) ||
           error_refuse(error,
                        "%s; name another folder for tables with --tables or TILESTAR_TABLES",
                        cause.message);
}

static bool await_lock(const struct wanted *wanted, struct file_lock *lock, struct error *error)
{
    struct build_progress progress;
    build_progress_begin(&progress, wanted->store, "waiting for another job to build", wanted->name,
                         1);
    while (build_progress_update(&progress, 0)) {
        enum lock_outcome outcome = file_lock_take(lock, wanted->path);
        if (outcome == LOCK_IMPOSSIBLE)
            return error_refuse(error,
                                "cannot write the table %s in %s: %s; name another folder with "
                                "--tables",
                                wanted->name, wanted->folder, strerror(errno));
        if (outcome == LOCK_HELD)
            drafts_remove(wanted->path, "");
        if (outcome != LOCK_BUSY)
            return true;
        clock_sleep(WAIT_SECONDS);
    }
    return error_stopped(error);
}

// Whoever held the lock before may have built it meanwhile.
static bool read_or_build(struct wanted *wanted, struct table_file *file, struct error *error)
{
    if (stat(wanted->path, &wanted->before) != 0)
        wanted->before = (struct stat){0};
    enum table_state state = read_wanted(wanted, file, error);
    if (state == TABLE_SOUND || state == TABLE_UNREADABLE)
        return state == TABLE_SOUND;
    // By now the name may be that of another job's sound table, so it goes only to make room.
    if (state == TABLE_DAMAGED && free_disk_bytes(wanted->folder) < file_size(wanted->path))
        unlink(wanted->path);
    if (!build(wanted, error))
        return false;
    state = read_wanted(wanted, file, error);
    if (state == TABLE_DAMAGED)
        return error_fail(error, "%s was damaged as it was written; check the disk", wanted->path);
    return state == TABLE_SOUND;
}

bool table_file_open(struct table_file *file, const struct table_form *form,
                     const struct table_identity *identity, const struct table_store *store,
                     struct error *error)
{
    struct wanted wanted = {.form = form, .identity = identity, .store = store};
    *file = (struct table_file){0};
    if (!table_folder(store, wanted.folder, error))
        return false;
    name_table(&wanted);
    if (!check_memory(&wanted, "using", file_size(wanted.path), memory_limit_fixed(""), error))
        return false;

    enum table_state state = read_wanted(&wanted, file, error);
    if (state == TABLE_SOUND || state == TABLE_UNREADABLE)
        return state == TABLE_SOUND;
    if (store->may_not_build)
        return error_fail(error, "%s is not built yet", wanted.path);
    if (store->builds_only_small && form->bytes(identity) >= ANNOUNCED_BYTES)
        return error_refuse(error, "the table %s is not in %s; 'tilestar tables build' makes it",
                            wanted.name, wanted.folder);
    if (state == TABLE_DAMAGED)
        store_notice(store, "%s is damaged, and will be built again: %s", wanted.path,
                     error->message);
    struct file_lock lock;
    if (!make_table_folder(&wanted, error) || !await_lock(&wanted, &lock, error))
        return false;
    bool opened = read_or_build(&wanted, file, error);
    file_lock_release(&lock);
    return opened;
}

bool table_file_remove(const char *path, struct error *error)
{
    struct file_lock lock;
    enum lock_outcome outcome = file_lock_take(&lock, path);
    if (outcome == LOCK_BUSY)
        return error_fail(error, "another job is building %s", path);
    if (outcome == LOCK_IMPOSSIBLE)
        return error_errno(error, "cannot remove %s", path);
    drafts_remove(path, "");
    bool removed = remove_file(path, error);
    file_lock_release(&lock);
    return removed;
}
