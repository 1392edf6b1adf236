// For simulations: engines that let recorded costs pass, in place of searching.
#pragma once

#include "solver/answer.h"

// Each turns a copy of the real engine into its stand-in.
void stand_in_recorded_tree(struct engine *engine);
void stand_in_recorded_answers(struct engine *engine, const struct puzzle *puzzle);

/** With the real engine, in a workspace that all ranks share. Valid until the next call. */
const struct answer *solve_for_real(const struct board *board);
