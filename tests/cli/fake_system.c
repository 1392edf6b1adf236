// Preloaded, stands for a file system that reports no size, or FAKE_FREE_BYTES, and for the control
// groups that a test has laid out under FAKE_ROOT.
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>

int fake_statvfs(const char *path, struct statvfs *disk) __asm__("statvfs64");
FILE *fake_fopen(const char *path, const char *mode) __asm__("fopen64");

int fake_statvfs(const char *path, struct statvfs *disk)
{
    (void)path;
    const char *bytes = getenv("FAKE_FREE_BYTES");
    fsblkcnt_t blocks = bytes ? strtoull(bytes, NULL, 0) / 512 : 0;
    *disk =
        (struct statvfs){.f_bsize = 512, .f_frsize = 512, .f_blocks = blocks, .f_bavail = blocks};
    return 0;
}

FILE *fake_fopen(const char *path, const char *mode)
{
    FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen64");
    const char *root = getenv("FAKE_ROOT");
    char moved[PATH_MAX];
    snprintf(moved, sizeof moved, "%s%s", root && strstr(path, "/cgroup") ? root : "", path);
    return real(moved, mode);
}
