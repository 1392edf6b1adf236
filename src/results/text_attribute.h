// Reads a text attribute without letting HDF5 into the global heap that holds it. That heap has no
// checksum, and HDF5 loops for ever or overruns a buffer on a damaged one.
#pragma once

#include "results/hdf5_library.h"

/** The variable-length string `name` of the root group, for the caller to free. NULL if there is
 *  none, or its heap is damaged. `file` was opened with `hdf5_file_access`. */
char *text_attribute_read(hid_t file, const char *name);
