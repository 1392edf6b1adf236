// How much work goes into one task. Nothing here can change an answer, only how evenly the workers
// are loaded and how many messages that takes.
#pragma once

#include "solver/board_search.h"

/** What whole boards have cost lately. Starts as all zeros. */
struct board_cost {
    double seconds, boards; // both decay, so that their ratio follows the input
    uint64_t answered;
};

void board_cost_note(struct board_cost *cost, double seconds, uint64_t answered);

struct block_size {
    size_t boards;
    double time_slice;
};

struct block_size size_block(const struct board_cost *cost, uint64_t boards_left, int workers);

/** Who may work on a split board. */
struct workforce {
    int on_board, in_job; // workers
    int idle;             // of those in the job, once this task is dealt
};

/** `board_seconds` are those of all threads so far. */
double size_time_slice(double board_seconds, struct workforce workforce);

/** How much of a waiting item should fill a time slice, if a root takes `root_seconds` on average.
 *  Those are 0 if they are not known. */
struct portion size_subtrees(const struct work_item *item, double root_seconds, double time_slice);

/** For a task that was given one list of subtrees, and left the other over. */
struct cutting size_leftovers(struct cursor given, struct cursor left);
