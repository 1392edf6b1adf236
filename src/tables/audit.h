// Checks a pattern's table on samples, by moving tiles on real boards.
#pragma once

#include "tables/build_progress.h"
#include "tables/walk.h"

/** At random boards, each distance must lead down to the goal and differ by one from its
 *  neighbours'. Along scrambles from the goal, none may exceed the moves that its members made.
 *  Completes the present stage of `progress`. */
bool audit_distances(const struct pattern_table *table, struct build_progress *progress,
                     struct error *error);
