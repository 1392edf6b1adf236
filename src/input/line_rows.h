// Lines of text as rows.
#pragma once

#include "input/row.h"
#include "input/source.h"

/** Reads a line, or several if a quoted field spans them. False at the end of the scan. */
bool line_rows_next(struct scan *scan, char cut, struct row *row);

/** The text of a comment after its sign; any other line as it is. */
struct span row_without_comment_sign(struct span line);
