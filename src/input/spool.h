// Records on a temporary file, written once and then read, mostly in order.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#include <stdio.h>

/** Starts as all zeros. */
struct spool {
    FILE *file;
    uint64_t next, size;  // the number of the next record; the bytes written
    struct bytes offsets; // uint64_t, of every few thousandth record
    struct bytes record;  // the one last read
};

/** In TMPDIR, else /tmp. The file has no name, so it goes with the process. */
bool spool_open(struct spool *spool, struct error *error);
bool spool_put(struct spool *spool, struct cursor record, struct error *error);
bool spool_rewind(struct spool *spool, struct error *error);
/** By its number, from 0. It holds until the next call. */
bool spool_take(struct spool *spool, uint64_t number, struct cursor *record, struct error *error);
void spool_close(struct spool *spool);
