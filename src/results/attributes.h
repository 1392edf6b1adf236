// The attributes of a results file. Two of them, "description" and "attempts", hold the run as JSON
// and are what the program reads back; the others spell the same out for users.
#pragma once

#include "results/hdf5_library.h"
#include "store/history.h"

/** False when memory runs out. Other failures show in `hdf5_ok`. */
bool attributes_write(hid_t file, const struct description *description,
                      const struct history *history);

/** Fills `history` with attempts that have no ranks yet. The caller frees both, even on failure. */
bool attributes_read(hid_t file, const char *path, struct description *description,
                     struct history *history, struct error *error);
