// Goals, sizes and positions in words: as --goal takes them, and as files state them.
#pragma once

#include "input/tiles.h"
#include "puzzle/goal.h"

/** The preset that a text names, such as "Blank first", or GOAL_PRESETS. */
enum goal_preset goal_named(struct span text);

/** A preset's name or a list of tiles. A name needs `rules->shape`. Refuses with the cause alone.
 */
bool goal_parse(struct span text, const struct board_rules *rules, struct shape *shape,
                struct board *goal, struct error *error);

/** If a line starts like "Goal:", "goal(" or "int goal[9] =", or is all "The target state", gives
 *  what follows. */
bool goal_label(struct span line, struct span *rest);

enum goal_words {
    GOAL_UNMENTIONED,
    GOAL_MENTIONED, // as in "20 moves from the goal", or a "target", which may be anything
    GOAL_STATED,    // as in "the goal is" or "goal state:", or with a word on the blank
};

/** If a line speaks of a goal, gives what follows that word. */
enum goal_words goal_mentioned(struct span line, struct span *rest);

/** What may be a goal without that word: a preset's name, or the tiles after "solved". May be
 * empty.
 */
struct span goal_hinted(struct span text);

/** Whether a title or a name may say that a board lists where each tile is. */
bool speaks_of_positions(struct span text);

/** The first preset's name, in one word or two, or else the first run of tiles. May be empty. */
struct span goal_within(struct span text);

/** The size in a text that holds a word like "3x4", or just "3 4" or "3 x 4"; else no rows. */
struct shape size_stated(struct span text);
