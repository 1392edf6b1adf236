// Tables that are written as one JSON object: a list or a map of records, or a member for each
// column, as pandas writes them.
#pragma once

#include "input/json_value.h"
#include "input/tiles.h"

/** A list of fewer entries inside another list is taken for a row of a board. */
enum { SMALLEST_LISTED_BOARD = 6 };

/** The object's records, as a new list, or NULL if it is a record itself or has several lists; then
 *  `*rival` names the second. Removes from the object what went into the records, so that what is
 *  left holds for them all. `is_whole_file` says that nothing else stands beside the object. */
json_t *json_table_records(json_t *object, bool is_whole_file, const char **rival);
