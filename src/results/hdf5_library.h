// The HDF5 library on this program's terms: silent, with causes that a user can read.
#pragma once

#include <hdf5.h>

#include "results/layout.h"

#if !H5_VERSION_GE(1, 10, 3)
#error "HDF5 1.10.3 or later is needed, to write whole chunks"
#endif

/** Call before each stretch of HDF5 calls. Forgets the last cause. */
void library_enter(void);
/** Why the first call that failed since then did so; "" if none has. As the calls refuse a failed
 *  call's handle, a stretch of them can be checked once, at its end. */
const char *library_cause(void);

static inline bool library_ok(void)
{
    return !*library_cause();
}

// Each makes a handle that the caller closes.

/** For files that HDF5 1.8 can read, with a cache that does not grow. */
hid_t library_file_access(void);
/** In this machine's byte order. */
hid_t library_element_type(const struct layout *layout);
/** A UTF-8 string of `size` bytes, which may be H5T_VARIABLE. */
hid_t library_text_type(size_t size);
