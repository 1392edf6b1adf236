// How much work goes into one task. Nothing here can change an answer, only how evenly the workers
// are loaded and how many messages that takes.
#pragma once

#include "solver/pursuit.h"

/** What whole boards have cost lately. Starts as all zeros. */
struct board_pace {
    double seconds, boards; // both fade, so that their ratio follows the input
    uint64_t answered;
};

struct block_plan {
    size_t boards;
    double allowance;
};

void board_pace_note(struct board_pace *pace, double seconds, uint64_t answered);
struct block_plan plan_block(const struct board_pace *pace, uint64_t boards_left, int workers);

/** What the roots of one split board have cost lately. */
struct root_pace {
    double seconds, roots; // as above
    double board_seconds;  // thread time on the board so far
};

struct slice_plan {
    uint64_t roots;
    double allowance;
    bool plenty; // enough waits that a worker may hold a second slice
};

/** Call whenever the pursuit begins an iteration. */
void root_pace_restart(struct root_pace *pace, const struct pursuit *pursuit);
void root_pace_note(struct root_pace *pace, double seconds, uint64_t roots_begun);
/** `crew` workers share the board. */
struct slice_plan plan_slice(const struct root_pace *pace, const struct ledger *ledger, int crew);
