// The attributes of a results file. Two of them, "description" and "attempts", hold the run as JSON
// and are what the program reads back; the others spell the same out for users.
#pragma once

#include "results/hdf5_library.h"
#include "store/history.h"

/** False when memory runs out. Other failures show in `hdf5_ok`. */
bool attributes_write(hid_t file, const struct description *description,
                      const struct history *history);

/** Name -> string or number, for the scalars that spell the run out. NULL when memory runs out. */
json_t *attributes_scalars(const struct description *description, const struct history *history);

// HDF5 has no checksum on texts, so a number holds that of the two that are read back.
#define JSON_CHECKSUM_ATTRIBUTE "json_crc32"
uint32_t attributes_json_checksum(const char *run, const char *attempts);
