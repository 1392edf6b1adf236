// Reads back what attributes.h writes. The caller holds `hdf5_lock`.
#pragma once

#include "results/hdf5_library.h"
#include "store/history.h"

/** Fills `history` with attempts that have no ranks yet. The caller frees both, even on failure. */
bool attributes_read(hid_t file, const char *path, struct description *description,
                     struct history *history, struct error *error);

/** Compares the attributes that spell the run out for users with what was read. This is the only
 *  check that their texts have, and in a file of the first release, that the JSON has. */
bool attributes_check(hid_t file, const char *path, const struct description *description,
                      const struct history *history, struct error *error);
