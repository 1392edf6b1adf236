// Fields of a tab- or comma-separated row. Each function writes at `at`, with no terminator, and
// returns the end of what it wrote.
#pragma once

#include "solver/answer.h"

/** The most bytes that an id, and any number, can take. */
enum { FIELD_ID_BYTES = 2 * MAX_ID_BYTES + 3, FIELD_NUMBER_BYTES = 48 };

/** Users' text, kept as text: quoted as in RFC 4180 where it would break the row, and behind a '
 *  where a spreadsheet would run it. Takes up to twice its size and 3 bytes. */
char *field_text(char *at, const char *text, char separator);

char *field_count(char *at, uint64_t count);

/** Whole, or with at least six decimals; nothing for COST_NONE. */
char *field_cost(char *at, int64_t cost, int64_t scale);

/** To the microsecond. */
char *field_seconds(char *at, double seconds);
