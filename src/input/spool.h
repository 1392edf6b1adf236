// Records on a temporary file, written once and then read in order.
#pragma once

#include "base/bytes.h"
#include "base/error.h"

#include <stdio.h>

/** Starts as all zeros. */
struct spool {
    FILE *file;
    struct bytes record; // the one last read
};

/** In TMPDIR, else /tmp. The file has no name, so it goes with the process. */
bool spool_open(struct spool *spool, struct error *error);
bool spool_put(struct spool *spool, struct cursor record, struct error *error);
bool spool_rewind(struct spool *spool, struct error *error);
/** The record holds until the next call. There must be one. */
bool spool_take(struct spool *spool, struct cursor *record, struct error *error);
void spool_close(struct spool *spool);
