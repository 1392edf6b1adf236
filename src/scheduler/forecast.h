// Where an iteration's work lies, going by the marks of an earlier one.
#pragma once

#include "engine/engine.h"

/** All zeros if nothing is known. */
struct forecast {
    struct spot spot;        // among the earlier iteration's marks
    double nodes_per_second; // of the earlier iteration, for a second of this one
};

/** This iteration has `reached` so far without a gap. Until that says more, it is taken to be
 *  `growth` times the earlier one, whose `effort` gives the speed. */
struct forecast forecast_from(uint32_t root, struct marks earlier, struct effort effort,
                              struct mark reached, double growth);

/** Whether the marks reach so far. */
bool forecast_covers(const struct forecast *forecast, double seconds);

/** Moves on by so much search, or as far as the marks reach, and returns the root there. */
uint32_t forecast_advance(struct forecast *forecast, double seconds);
