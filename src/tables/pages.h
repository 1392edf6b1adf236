// Large blocks of memory, straight from the system.
#pragma once

#include <stddef.h>

#include "base/error.h"

struct pages {
    void *data;
    size_t size;
};

/** Zeroed, and on huge pages where the system grants them. */
bool pages_allocate(struct pages *pages, size_t size, struct error *error);
/** The whole of an open file, read-only, shared with every process that maps it. */
bool pages_map(struct pages *pages, int descriptor, size_t size);
/** Moves a part onto huge pages, where the system can. `start` is a multiple of their size. */
void pages_make_huge(const struct pages *pages, size_t start, size_t size);
/** Zeroes the struct. Accepts a zeroed one. */
void pages_free(struct pages *pages);
