// A table's file: a page that says what it holds, with a checksum of itself and of the rest.
#pragma once

#include "tables/table.h"

#define TABLE_SUFFIX ".table"

/** A table in memory, read-only. */
struct table_file {
    const void *data; // aligned to a page
    size_t size;
    struct table_identity identity;
    char name[TABLE_NAME_SIZE];
    struct pages mapping;
};

enum table_state {
    TABLE_SOUND,
    TABLE_MISSING,
    TABLE_DAMAGED,    // `error` says how
    TABLE_UNREADABLE, // or the reading was stopped; `error` says which
};

/** Leaves nothing to close unless it is sound. The checksum of the table itself is left out if
 *  the store says that it was just checked. */
enum table_state table_file_read(struct table_file *file, const char *path,
                                 const struct table_store *store, struct error *error);
/** Accepts one that is zeroed, or that failed to open. */
void table_file_close(struct table_file *file);

/** Makes a new file, which the caller publishes or removes. */
bool table_file_write(const char *temporary, const struct table_identity *identity,
                      const struct pages *table, struct build_progress *progress,
                      struct error *error);
