// Finds a file's header, and gives each field its job.
#pragma once

#include "input/candidates.h"

/** Sets the window, the first line and the header for a candidate. JSON's header is `keys`. */
void columns_find_header(struct reading *reading, const struct candidate *candidate,
                         struct scan scan, const struct header *keys);

/** How surely the header calls the window the board. */
enum naming { NAMED_GOAL, NAMED_NOTHING, NAMED_BOARD, NAMED_PLAINLY };
enum naming columns_naming(const struct reading *reading);

/** Whether --column or --answer-column, given as `wanted`, means this field. */
bool column_is(const struct reading *reading, int field, const char *wanted);

/** Sets the jobs of the fields outside the window. Call it again when JSON brings new keys. */
void columns_assign(struct reading *reading, const struct reading_options *options);
