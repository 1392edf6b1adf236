// Fills quotas with uniform samples of layers: all the boards of one length, as a breadth-first
// search from the goal lists them.
#pragma once

#include "dataset/quotas.h"

/** Told now and then how far a search has come, from 0 to 1; among the small layers, 0. Returns
 *  false to stop it. */
struct enumeration_watch {
    bool (*carry_on)(void *context, double share_done);
    void *context;
};

/** Before the trials: fills the lengths whose layers are small, in under a second, and estimates
 *  the other layers. */
bool enumerate_small_layers(struct quotas *quotas, struct enumeration_watch watch,
                            struct error *error);
/** After them: fills the lengths that want more boards than trials were to find. The search goes no
 *  further than the longest of those. */
bool enumerate_large_layers(struct quotas *quotas, struct enumeration_watch watch,
                            struct error *error);
