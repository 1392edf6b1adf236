// Tables on disk: built on first use, checked on every use, and shared through the page cache.
#pragma once

#include "tables/table.h"

/** A table in memory, read-only. */
struct table_file {
    const void *data; // aligned to a page
    size_t size;
    char name[TABLE_NAME_SIZE];
    struct pages mapping;
};

/** Finds the table in the store's folder, or builds it and leaves it there. FAULT_REFUSED if disk
 * or memory would not suffice for the build, FAULT_STOPPED if the store's callback said so. */
bool table_file_open(struct table_file *file, const struct table_identity *identity,
                     const struct table_store *store, struct error *error);
/** Takes one that is all zeros, or that failed to open. */
void table_file_close(struct table_file *file);
