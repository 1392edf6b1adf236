// The forecast for `generate --lengths`, from the same search for fewer boards of each length.
#pragma once

#include "job/forecast.h"
#include "request/request.h"

/** Sets the description's number of boards to that which is expected. */
bool forecast_from_lengths(struct forecast *forecast, struct sampler *sampler,
                           const struct request *request, struct description *description,
                           struct error *error);
