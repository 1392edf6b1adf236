#include "tables/memory_limit.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

#include "base/control_group.h"
#include "base/files.h"

enum { KIBIBYTE = 1024 };

static void lower(struct memory_limit *limit, uint64_t bytes, const char *cause)
{
    if (bytes < limit->bytes)
        *limit = (struct memory_limit){bytes, cause};
}

/** UINT64_MAX if the system does not say. */
static uint64_t machine_memory(const char *root, const char *label)
{
    char path[PATH_MAX], text[KIBIBYTE];
    snprintf(path, sizeof path, "%s/proc/meminfo", root);
    read_file_start(path, text, sizeof text);
    const char *line = strstr(text, label);
    return line ? strtoull(line + strlen(label), NULL, 10) * KIBIBYTE : UINT64_MAX;
}

struct memory_limit memory_limit_fixed(const char *root)
{
    struct memory_limit limit = {machine_memory(root, "MemTotal:"), "the machine has only"};
    struct rlimit addresses;
    if (getrlimit(RLIMIT_AS, &addresses) == 0)
        lower(&limit, addresses.rlim_cur, "ulimit -v allows");
    lower(&limit, control_group_memory(root), "the job's memory limit is");
    return limit;
}

struct memory_limit memory_limit_now(const char *root)
{
    struct memory_limit limit = memory_limit_fixed(root);
    lower(&limit, machine_memory(root, "MemAvailable:"), "the machine has only");
    return limit;
}
