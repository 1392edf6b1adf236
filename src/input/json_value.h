// One JSON value from the start of a text, also as Python writes it.
#pragma once

#include <jansson.h>

#include "input/source.h"

/** U+FFFF, a noncharacter, stands in for \u0000 and for half a surrogate pair. */
#define JSON_NOT_TEXT "\xEF\xBF\xBF"

/** NaN reads as "", and Infinity as "inf". `outcome->position` is the number of bytes taken, even
 *  on success. The caller frees the value; NULL on failure. */
json_t *json_value_read(struct span text, json_error_t *outcome);
