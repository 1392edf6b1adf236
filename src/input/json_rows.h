// JSON records as rows: a field for each key, so that the rules for tables serve JSON too.
#pragma once

#include "base/bytes.h"
#include "input/line_rows.h"

/** Set `keys`; the rest starts as zeros. */
struct json_rows {
    struct header *keys;            // grows: field i holds the value of key i
    struct json_t *document, *list; // what holds for all records of a table, and those records
    size_t next_in_list;
    uint64_t document_line;
    bool in_list; // inside a list of boards that spans the file
    bool has_record;
    struct bytes values;
};

/** Whether the text holds objects, or a list of several boards on one line. Other bracketed
 *  lists are read as plain text. */
bool json_rows_fit(struct scan scan);

/** Takes the records from JSON Lines, from a list, or from an object that is a table. */
bool json_rows_next(struct json_rows *rows, struct scan *scan, struct row *row);
void json_rows_close(struct json_rows *rows);
