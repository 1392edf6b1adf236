// JSON records as rows: a field for each key, so that the rules for tables serve JSON too.
#pragma once

#include "base/bytes.h"
#include "input/line_rows.h"

/** Set `scan`, `cut` and `keys`; the rest starts as zeros. */
struct rows {
    struct scan *scan;
    char cut;
    struct header *keys;            // grows: field i holds the value of key i
    struct row row;                 // the one that was read last
    struct json_t *document, *list; // what holds for all records of a table, and those records
    size_t next_in_list;
    bool in_list; // inside a list of boards that spans the file
    bool has_record;
    struct bytes values;
    size_t offsets[MAX_FIELDS]; // of the fields in `values`, which moves as it grows
    int last_field;
};

/** Whether the text holds objects, or a list of several boards on one line. Other bracketed
 *  lists are read as plain text. */
bool json_rows_fit(struct scan scan);

/** Takes the records from JSON Lines, from a list, or from an object that is a table; with any
 * other cut, the lines. False at the end of the scan. */
bool rows_next(struct rows *rows);
void rows_close(struct rows *rows);
