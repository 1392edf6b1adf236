// Preloaded, stands for a file system whose locks bind only one node, with each process on a node
// of its own. With STOP_AT set, the process stops itself when it first opens a path that holds
// that.
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int fake_fcntl(int descriptor, int command, void *argument) __asm__("fcntl64");
FILE *fake_fopen(const char *path, const char *mode) __asm__("fopen64");

int fake_fcntl(int descriptor, int command, void *argument)
{
    int (*real)(int, int, ...) = dlsym(RTLD_NEXT, "fcntl64");
    return command == F_OFD_SETLK || command == F_SETLK ? 0 : real(descriptor, command, argument);
}

FILE *fake_fopen(const char *path, const char *mode)
{
    static int has_stopped;
    FILE *(*real)(const char *, const char *) = dlsym(RTLD_NEXT, "fopen64");
    FILE *file = real(path, mode);
    const char *part = getenv("STOP_AT");
    if (part && strstr(path, part) && !has_stopped++)
        raise(SIGSTOP);
    return file;
}
