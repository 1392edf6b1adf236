// A description as the JSON text that journals and results files keep.
#pragma once

#include "store/description.h"

/** The caller frees it. NULL when memory runs out. */
char *description_to_json(const struct description *description);

/** False, leaving nothing to free, unless the text is a possible description that matches the
 *  fingerprint inside it. */
bool description_from_json(const char *text, size_t size, struct description *description);

/** Whether this is an object of strings and numbers, as facts are. */
bool facts_are_valid(json_t *facts);
