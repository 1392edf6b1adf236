// Checks a pattern's table on samples, by moving tiles on real boards.
#pragma once

#include "tables/build_progress.h"
#include "tables/walk.h"

/** What a table of any form says about one pattern. */
struct audited {
    const struct pattern *pattern;
    const void *table;
    /** Or NO_DISTANCE. */
    int (*distance)(const struct audited *audited, const struct placement *at);
    /** Whether a member's slide, which the blank's `move` makes, lowers the distance. */
    bool (*falls)(const struct audited *audited, const struct placement *at, int move);
};

/** For a table that holds bit 1 of each distance. Borrows it. */
struct audited audited_bits(const struct pattern_table *table);

/** At random boards, each distance must lead down to the goal and differ by one from its
 *  neighbours', in the direction that `falls` gives. Along scrambles from the goal, none may exceed
 *  the moves that its members made. Completes the present stage of `progress`. */
bool audit_distances(const struct audited *audited, struct build_progress *progress,
                     struct error *error);
