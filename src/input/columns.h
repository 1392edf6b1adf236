// Finds a file's header, and gives each field its job.
#pragma once

#include "input/candidates.h"

/** Sets the range, the first line and the header for a candidate. JSON keeps its keys as the
 * header. */
void columns_find_header(struct text_layout *layout, const struct candidate *candidate,
                         struct scan scan);

enum naming columns_naming(const struct text_layout *layout);

/** Whether --column or --answer-column, given as `wanted`, means this field. */
bool column_is(const struct text_layout *layout, int field, const char *wanted);

/** Sets the jobs of the fields outside the range. Call it again when JSON brings new keys. */
void columns_assign(struct text_layout *layout, const struct layout_options *options);
