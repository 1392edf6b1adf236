// The goals that have names.
#pragma once

#include "puzzle/board.h"

enum goal_preset { GOAL_BLANK_LAST, GOAL_BLANK_FIRST, GOAL_SPIRAL, GOAL_PRESETS };

/** As `--goal` spells it. */
const char *goal_preset_name(enum goal_preset preset);
struct board goal_preset_board(enum goal_preset preset, struct shape shape);

/** What follows --goal to choose this goal: a preset's name, or the quoted list. */
struct goal_spelling {
    char text[4 * MAX_CELLS];
};
struct goal_spelling goal_spell(struct shape shape, const struct board *goal);
