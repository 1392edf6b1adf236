// Where tables are kept, and how the cache reports to its caller.
#pragma once

#include <stdatomic.h>
#include <stdbool.h>

struct table_store {
    const char *folder; // NULL for TILESTAR_TABLES, else "tilestar" in the XDG cache folder
    int threads;        // that build and check
    bool just_checked;  // another rank of this node has just opened these tables: skip checksums
    bool may_not_build; // fail instead, without a notice
    bool builds_only_small; // refuse a table that takes more than a moment
    bool private_copy;      // read tables into this process's own memory, which gets huge pages

    const atomic_bool *stop; // may be NULL; once set, it ends a build with FAULT_STOPPED
    /** May be NULL. Called by the opening thread, several times a second, during a long task such
     *  as "building table NAME". */
    void (*progress)(void *context, const char *task, double share_done);
    /** May be NULL. A sentence for the user, such as that a damaged file is being rebuilt. */
    void (*notice)(void *context, const char *text);
    void *context;
};
