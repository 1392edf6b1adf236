#include "base/control_group.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/files.h"

/** What the group in `folder` allows, or UINT64_MAX. */
typedef uint64_t group_limit(const char *folder);

/** The `index`-th number in the file; UINT64_MAX for "max", -1 and a missing file. */
static uint64_t number_in(const char *folder, const char *name, int index)
{
    char path[4 * PATH_MAX], text[64], *end;
    snprintf(path, sizeof path, "%s/%s", folder, name);
    read_file_start(path, text, sizeof text);
    const char *word = index ? text + strcspn(text, " ") : text;
    uint64_t number = strtoull(word, &end, 10);
    return end > word ? number : UINT64_MAX;
}

static uint64_t memory_v1(const char *folder)
{
    return number_in(folder, "memory.limit_in_bytes", 0);
}

static uint64_t memory_v2(const char *folder)
{
    return number_in(folder, "memory.max", 0);
}

static uint64_t cores_in(uint64_t quota, uint64_t period)
{
    return quota == UINT64_MAX || !quota || !period ? UINT64_MAX : (quota - 1) / period + 1;
}

static uint64_t cores_v1(const char *folder)
{
    return cores_in(number_in(folder, "cpu.cfs_quota_us", 0),
                    number_in(folder, "cpu.cfs_period_us", 0));
}

static uint64_t cores_v2(const char *folder)
{
    return cores_in(number_in(folder, "cpu.max", 0), number_in(folder, "cpu.max", 1));
}

// Slurm sets limits on the job's group, some levels above the task's.
static void lower_to_ancestors(uint64_t *least, const char *root, const char *mount, char *group,
                               group_limit *limit_of)
{
    for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
        char folder[3 * PATH_MAX];
        *end = '\0';
        snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, mount, group);
        uint64_t limit = limit_of(folder);
        if (limit < *least)
            *least = limit;
    }
}

static bool is_listed(const char *word, char *list)
{
    while (list)
        if (strcmp(strsep(&list, ","), word) == 0)
            return true;
    return false;
}

// Each line is NUMBER:CONTROLLERS:GROUP. Version 2 names no controllers.
static uint64_t least_limit(const char *root, const char *controller, group_limit *version_1,
                            group_limit *version_2)
{
    uint64_t least = UINT64_MAX;
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    while (groups && fgets(line, sizeof line, groups)) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        char *controllers = strsep(&group, ":");
        if (group && !*controllers)
            lower_to_ancestors(&least, root, "", group, version_2);
        else if (group && is_listed(controller, controllers))
            lower_to_ancestors(&least, root, controller, group, version_1);
    }
    if (groups)
        fclose(groups);
    return least;
}

uint64_t control_group_memory(const char *root)
{
    return least_limit(root, "memory", memory_v1, memory_v2);
}

int control_group_cores(const char *root)
{
    uint64_t cores = least_limit(root, "cpu", cores_v1, cores_v2);
    return cores < INT_MAX ? (int)cores : INT_MAX;
}
