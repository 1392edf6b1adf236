#include <string.h>

#include "base/files.h"
#include "support.h"
#include "tables/memory_limit.h"

static void write_under(const char *root, const char *folder, const char *name, const char *text)
{
    char path[4096];
    snprintf(path, sizeof path, "%s%s", root, folder);
    assert_true(make_folders(path, &(struct error){0}));
    snprintf(path, sizeof path, "%s%s/%s", root, folder, name);
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static void the_tightest_control_group_above_the_job_counts(void **state)
{
    write_under(*state, "/proc/self", "cgroup", "0::/slurm/job/step\n");
    write_under(*state, "/proc", "meminfo", "MemTotal: 9000000 kB\nMemAvailable: 1000 kB\n");
    write_under(*state, "/sys/fs/cgroup/slurm/job/step", "memory.max", "max\n");
    write_under(*state, "/sys/fs/cgroup/slurm/job", "memory.max", "2000000\n");
    write_under(*state, "/sys/fs/cgroup/slurm", "memory.max", "8000000\n");
    assert_int_equal(memory_limit_fixed(*state).bytes, 2000000);
    assert_int_equal(memory_limit_now(*state).bytes, 1024000);
}

static void the_first_version_of_control_groups_is_read_too(void **state)
{
    write_under(*state, "/proc/self", "cgroup", "5:cpuset:/other\n4:memory:/slurm/job\n");
    write_under(*state, "/sys/fs/cgroup/memory/slurm/job", "memory.limit_in_bytes", "3000000\n");
    assert_int_equal(memory_limit_fixed(*state).bytes, 3000000);
}

static void a_job_without_limits_has_the_machines_memory(void **state)
{
    write_under(*state, "/proc", "meminfo", "MemTotal: 4000 kB\nMemAvailable: 1000 kB\n");
    assert_int_equal(memory_limit_fixed(*state).bytes, 4096000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_tightest_control_group_above_the_job_counts,
                                        make_scratch_folder, remove_scratch_folder),
        cmocka_unit_test_setup_teardown(the_first_version_of_control_groups_is_read_too,
                                        make_scratch_folder, remove_scratch_folder),
        cmocka_unit_test_setup_teardown(a_job_without_limits_has_the_machines_memory,
                                        make_scratch_folder, remove_scratch_folder),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
