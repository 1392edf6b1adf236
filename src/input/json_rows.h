// JSON records as rows: a field for each key, so that the rules for tables serve JSON too.
#pragma once

#include "input/rows.h"

/** Whether the text holds objects, or a list of several boards on one line. Other bracketed
 *  lists are read as plain text. */
bool json_rows_fit(struct scan scan);

/** Takes the records from JSON Lines, from a list, or from the list inside a wrapping object. */
bool json_rows_next(struct rows *rows, struct row *row);
