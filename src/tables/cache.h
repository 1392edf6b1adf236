// Tables on disk: built on first use, checked on every use, and shared through the page cache.
#pragma once

#include <limits.h>

#include "tables/file.h"

/** Where the store keeps its tables. */
bool table_folder(const struct table_store *store, char folder[PATH_MAX], struct error *error);

/** Finds the table in the store's folder, or builds it and leaves it there. FAULT_REFUSED if disk
 *  or memory would not suffice, FAULT_STOPPED if the store's flag said so. */
bool table_file_open(struct table_file *file, const struct table_form *form,
                     const struct table_identity *identity, const struct table_store *store,
                     struct error *error);

/** Removes a table's file, and what killed builds of it have left, unless it is being built. */
bool table_file_remove(const char *path, struct error *error);
