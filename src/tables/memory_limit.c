#include "tables/memory_limit.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { KIBIBYTE = 1024 };

static void lower(struct memory_limit *room, uint64_t bytes, const char *cause)
{
    if (bytes < room->bytes)
        *room = (struct memory_limit){bytes, cause};
}

static FILE *open_under(const char *root, const char *name)
{
    char path[3 * PATH_MAX];
    snprintf(path, sizeof path, "%s%s", root, name);
    return fopen(path, "re");
}

/** The number after `label` on the first line that starts with it, or UINT64_MAX. */
static uint64_t number_in(const char *root, const char *name, const char *label)
{
    uint64_t number = UINT64_MAX;
    FILE *file = open_under(root, name);
    for (char line[PATH_MAX], *end; file && fgets(line, sizeof line, file);)
        if (strncmp(line, label, strlen(label)) == 0) {
            uint64_t value = strtoull(line + strlen(label), &end, 10);
            number = end > line + strlen(label) ? value : UINT64_MAX;
            break;
        }
    if (file)
        fclose(file);
    return number;
}

// Slurm sets the limit on the job's group, some levels above the task's.
static void lower_to_groups(struct memory_limit *room, const char *root, const char *mount,
                            char *group, const char *file)
{
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        char name[2 * PATH_MAX];
        *end = '\0';
        snprintf(name, sizeof name, "%s%s/%s", mount, group, file);
        lower(room, number_in(root, name, ""), "the job's memory limit is");
    }
}

struct memory_limit memory_limit_fixed(const char *root)
{
    struct memory_limit room = {UINT64_MAX, ""};
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        lower(&room, addresses.rlim_cur, "ulimit -v allows");
    FILE *groups = open_under(root, "/proc/self/cgroup");
    for (char line[PATH_MAX], *at; groups && fgets(line, sizeof line, groups);) {
        line[strcspn(line, "\n")] = '\0';
        if ((at = strstr(line, "::")))
            lower_to_groups(&room, root, "/sys/fs/cgroup", at + strlen("::"), "memory.max");
        else if ((at = strstr(line, ":memory:")))
            lower_to_groups(&room, root, "/sys/fs/cgroup/memory", at + strlen(":memory:"),
                            "memory.limit_in_bytes");
    }
    if (groups)
        fclose(groups);
    return room;
}

struct memory_limit memory_limit_now(const char *root)
{
    struct memory_limit room = memory_limit_fixed(root);
    uint64_t available = number_in(root, "/proc/meminfo", "MemAvailable:");
    if (available != UINT64_MAX)
        lower(&room, available * KIBIBYTE, "the machine has only");
    return room;
}
