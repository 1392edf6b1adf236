// Settles how to read a file from its first rows. The rules, in order:
//   1. --column, where it is given, chooses.
//   2. A name that says "board" beats one that does not, and a goal is never the board.
//   3. Of two field ranges that overlap, the one that holds a board in more rows wins, then the
//   larger.
//   4. What is still open, such as two columns of boards, is refused.
#pragma once

#include "input/layout.h"

/** Refuses with the cause alone. A file without any board still gets a layout, whose rows will
 *  then say what is wrong with them. `layout` starts as all zeros. */
bool layout_detect(struct scan scan, const struct layout_options *options,
                   struct text_layout *layout, struct error *error);
