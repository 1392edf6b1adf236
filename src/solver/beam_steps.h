// What a board does next under a rule with beams: a wider beam, an iteration, or nothing more. All
// of it follows from the answer's solution, lower bound and node counts, so it is the same in every
// run.
#pragma once

#include "solver/answer.h"

/** Whether the answer's lower bound proves its solution good enough. */
bool beams_are_certified(const struct beam_rule *rule, const struct answer *answer);

/** The highest bound that deepening may need to get there. */
int64_t beams_last_bound(const struct beam_rule *rule, const struct answer *answer);

/** The nodes that beams get for each node of the iterations. */
double beams_share(double epsilon);

/** Whether a beam is due that goes before the board is expanded. */
bool beams_go_first(const struct beam_rule *rule, const struct answer *answer);

/** The width of the beam that is due, or 0. */
uint32_t beams_next_width(const struct beam_rule *rule, const struct answer *answer);
