// Sets up HDF5 to print nothing, and keeps the cause of a failure in words that a user can read.
#pragma once

#include <hdf5.h>

#include "results/layout.h"

#if !H5_VERSION_GE(1, 10, 3)
#error "HDF5 1.10.3 or later is needed, to write whole chunks"
#endif

/** Call before each series of HDF5 calls. Forgets the last cause. */
void hdf5_enter(void);
/** Why the first call that failed since then did so; "" if none has. As the calls refuse a failed
 *  call's handle, a series of them can be checked once, at its end. */
const char *hdf5_cause(void);

static inline bool hdf5_ok(void)
{
    return !*hdf5_cause();
}

/** HDF5 serves one thread at a time. Where another thread may be using it, these enclose a series
 *  of calls; the first does as `hdf5_enter` too. The cause outlasts the lock. */
void hdf5_lock(void);
void hdf5_unlock(void);

// Each makes a handle that the caller closes.

/** For files that HDF5 1.8 can read, with a cache that does not grow. */
hid_t hdf5_file_access(void);
/** In this machine's byte order. */
hid_t hdf5_element_type(const struct layout *layout);
/** A UTF-8 string of `size` bytes, which may be H5T_VARIABLE. */
hid_t hdf5_text_type(size_t size);
