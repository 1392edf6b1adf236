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

/** How surely a text or a board is the goal. */
enum certainty {
    NO_GOAL,
    MAY_BE_GOAL,   // it is unclear, unless it is the default goal
    GOAL_IF_VALID, // a "target", or what follows "20 moves from the goal", may be something else
    IS_GOAL,       // it is unclear or faulty if it cannot be read
};

/** Text that may name or list the goal. */
struct goal_mention {
    struct span text;
    enum certainty certainty;
};

/** Of what stands under a name whose role is the goal. */
enum certainty goal_certainty(struct span name);

/** What follows, if a line starts like "Goal:", "goal(" or "int goal[9] =", or is all "The target
 * state". */
struct goal_mention goal_label(struct span line);

/** Any text that has the word states a goal, unless it only measures the way there. */
struct goal_mention goal_mentioned(struct span text);

/** What may be a goal without that word: a preset's name, the tiles after "solved", or nothing. */
struct span goal_hinted(struct span text);

/** Whether a title or a name may say that a board lists where each tile is. */
bool speaks_of_positions(struct span text);

/** The first preset's name, in one word or two, or else the first run of tiles. May be empty. */
struct span goal_within(struct span text);

/** The size in a text that holds a word like "3x4", or just "3 4" or "3 x 4"; else no rows. */
struct shape size_stated(struct span text);
