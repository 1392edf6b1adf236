// What a request means for the search and for the record.
#pragma once

#include "run/request.h"

bool describe_method(const struct request *request, struct shape shape, const struct board *goal,
                     struct method *method, struct error *error);

/** All but the id width, the input's digest and the quotas, which start as 0. The caller may add to
 *  the options and the facts, and frees the description, also after a failure. */
bool describe_run(const struct request *request, const struct method *method, uint64_t total_boards,
                  struct description *description, struct error *error);
