// Where tables are kept, and how their keeper talks to its caller.
#pragma once

#include <stdbool.h>

struct table_store {
    const char *folder; // NULL for TILESTAR_TABLES, else "tilestar" in the XDG cache folder
    int threads;        // that build and check
    bool just_checked;  // another rank of this node has just opened these tables: skip checksums

    /** May be NULL. Called by the opening thread, several times a second, while it builds a table
     *  or waits for another job to. Returning false ends the build with FAULT_STOPPED. */
    bool (*progress)(void *context, const char *table, double share_done);
    /** May be NULL. A sentence for the user, such as that a damaged file is being rebuilt. */
    void (*notice)(void *context, const char *text);
    void *context;
};
