#include "results/run_names.h"

#include <fnmatch.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "base/file_lock.h"
#include "base/files.h"
#include "base/hash.h"
#include "results/stored.h"

#define SHARD_PATTERN ".shard[0-9]*" // as jobs/shard.sbatch names them
#define DIGITS "0123456789"

enum { DECIMAL = 10 };

/** Without the suffix of a side file. */
static size_t output_length(const char *path)
{
    static const char *const suffixes[] = {JOURNAL_SUFFIX, STORE_SUFFIX, LOCK_SUFFIX, TRIALS_SUFFIX,
                                           PART_SUFFIX};
    const char *ending = strrchr(path, '.');
    for (size_t at = 0; ending && at < sizeof suffixes / sizeof *suffixes; at++)
        if (strcmp(ending, suffixes[at]) == 0)
            return (size_t)(ending - path);
    return strlen(path);
}

static bool is_run(const char *path)
{
    return path_exists(path) || stored_is_unfinished(path);
}

static bool is_new(struct run_names *names, const char *name)
{
    names->hashes.key_size = sizeof(uint64_t);
    return key_set_add(&names->hashes, &(uint64_t){hash_bytes(0, name, strlen(name))});
}

static void add(struct run_names *names, const char *name)
{
    char **place = bytes_extend(&names->list, sizeof *place);
    if (place && !(*place = strdup(name)))
        names->list.failed = true;
}

// A job that is still opening its tables, or choosing its boards, has nothing to read.
static void add_run_of(struct run_names *names, const char *path)
{
    char output[PATH_MAX];
    snprintf(output, sizeof output, "%.*s", (int)output_length(path), path);
    if (is_run(output) && is_new(names, output))
        add(names, output);
}

static int compare_versions(const void *one, const void *other)
{
    return strverscmp(*(char *const *)one, *(char *const *)other);
}

/** In the order of their numbers. Returns how many files match, with or without a run. */
static size_t add_matches(struct run_names *names, const char *pattern)
{
    static const char *const suffixes[] = {"", JOURNAL_SUFFIX, TRIALS_SUFFIX, LOCK_SUFFIX};
    glob_t found = {0};
    for (size_t at = 0; at < sizeof suffixes / sizeof *suffixes; at++) {
        char whole[PATH_MAX];
        snprintf(whole, sizeof whole, "%s%s", pattern, suffixes[at]);
        names->list.failed |= glob(whole, at ? GLOB_APPEND : 0, NULL, &found) == GLOB_NOSPACE;
    }
    size_t count = found.gl_pathc;
    if (count)
        qsort((void *)found.gl_pathv, count, sizeof *found.gl_pathv, compare_versions);
    for (size_t at = 0; at < count; at++)
        add_run_of(names, found.gl_pathv[at]);
    globfree(&found);
    return count;
}

static void put_literal(struct bytes *pattern, const char *text, size_t length)
{
    for (size_t at = 0; at < length; at++) {
        bytes_put(pattern, "\\", strchr("\\*?[", text[at]) != NULL);
        bytes_put(pattern, text + at, 1);
    }
}

/** Of the first `length` bytes of `start`, then the glob `middle`, then `end`. */
static size_t add_matches_between(struct run_names *names, const char *start, size_t length,
                                  const char *middle, const char *end)
{
    struct bytes pattern = {0};
    put_literal(&pattern, start, length);
    bytes_put(&pattern, middle, strlen(middle));
    put_literal(&pattern, end, strlen(end));
    bytes_put(&pattern, "", 1);
    names->list.failed |= pattern.failed;
    size_t count = pattern.failed ? 0 : add_matches(names, (const char *)pattern.data);
    bytes_free(&pattern);
    return count;
}

static bool has_memory(const struct run_names *names, struct error *error)
{
    return !(names->list.failed || key_set_failed(&names->hashes)) || error_no_memory(error);
}

bool run_names_add_operands(struct run_names *names, char *const *operands, int count,
                            struct error *error)
{
    for (int at = 0; at < count; at++)
        is_new(names, operands[at]);
    for (int at = 0; at < count; at++) {
        const char *operand = operands[at];
        size_t length = strlen(operand);
        if (output_length(operand) < length && path_exists(operand))
            add_run_of(names, operand);
        else if (is_run(operand) ||
                 !(add_matches_between(names, operand, length, SHARD_PATTERN, ".h5") ||
                   add_matches(names, operand)))
            add(names, operand);
    }
    return has_memory(names, error) &&
           (run_names_count(names) > 0 ||
            error_refuse(error,
                         "the run of %s has recorded no boards yet; its tables, and any search for "
                         "--lengths, come first",
                         operands[0]));
}

static bool has_shard_of(const struct run_names *names, const char *output)
{
    size_t length = strlen(output);
    for (int at = 0; at < run_names_count(names); at++) {
        const char *name = run_names_list(names)[at];
        if (strncmp(name, output, length) == 0 &&
            fnmatch(SHARD_PATTERN ".h5", name + length, 0) == 0)
            return true;
    }
    return false;
}

void run_names_drop_merges(struct run_names *names, const struct console *console)
{
    char **list = run_names_list(names);
    for (int at = run_names_count(names) - 1; at >= 0; at--)
        if (fnmatch("*" SHARD_PATTERN ".h5", list[at], 0) != 0 && has_shard_of(names, list[at])) {
            console_notice(console, "%s is left out, as its shards are named too", list[at]);
            free(list[at]);
            names->list.size -= sizeof *list;
            memmove((void *)&list[at], (void *)&list[at + 1],
                    (size_t)(run_names_count(names) - at) * sizeof *list);
        }
}

bool run_names_add_siblings(struct run_names *names, const char *path, int number,
                            struct error *error)
{
    for (const char *digits = strpbrk(path, DIGITS), *end; digits; digits = strpbrk(end, DIGITS)) {
        end = digits + strspn(digits, DIGITS);
        if (strtol(digits, NULL, DECIMAL) == number)
            add_matches_between(names, path, (size_t)(digits - path), "[0-9]*", end);
    }
    return has_memory(names, error);
}

void run_names_free(struct run_names *names)
{
    for (int at = 0; at < run_names_count(names); at++)
        free(run_names_list(names)[at]);
    bytes_free(&names->list);
    key_set_free(&names->hashes);
}
