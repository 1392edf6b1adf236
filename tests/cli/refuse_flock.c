// Preloaded, stands for a file system that refuses flock, and for HDF5 before 1.10.7, in which a
// program cannot turn locking off by a call.
#include <errno.h>

int flock(int descriptor, int operation);
int H5Pset_file_locking(void);

int flock(int descriptor, int operation)
{
    (void)descriptor, (void)operation;
    errno = ENOLCK;
    return -1;
}

int H5Pset_file_locking(void)
{
    return 0;
}
