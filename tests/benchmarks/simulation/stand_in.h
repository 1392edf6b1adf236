// For simulations: engines that sleep through recorded costs, in place of searching.
#pragma once

#include "engine/engine.h"

/** Turns a copy of the real engine into the stand-in. */
void stand_in_recorded_tree(struct engine *engine);

/** With the real engine, in a workspace that all ranks share. The board must be an easy one. */
void solve_for_real(const struct query *query,
                    void (*keep)(void *context, const struct expansion *expansion), void *context);

/** All of the file whose path is in the environment variable. */
struct bytes read_file_named_by(const char *variable);
