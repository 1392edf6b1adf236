// A board whose subtrees are being shared. Workers that its iteration has no more use for begin the
// next ones, at guessed bounds. Such work counts only once all before it has ended without a
// solution and has given that very bound, so it cannot change an answer.
#pragma once

#include "scheduler/messages.h"

enum { MOST_ROUNDS = 8 };

/** An iteration under way. */
struct round {
    uint64_t serial;
    double root_seconds;    // what its roots have taken lately
    struct work_list early; // its work list, until it is the board search's own iteration
};

struct split_board {
    struct split_board *next;
    struct board_search search;
    struct round rounds[MOST_ROUNDS]; // the first is the board search's; none once it is not split
    int round_count;
    uint64_t rounds_begun;
    struct bytes last_marks; // of the last complete iteration
    struct effort last_effort;
    bool lacks_marks;  // for what an earlier run searched of this iteration
    double growth;     // likely, from one iteration to the next
    struct bytes cuts; // of the last lot
    size_t lent;       // slices, also of rounds that were dropped
    double seconds;    // of all threads
    double checkpoint_due;
    bool out_of_time;
};

/** A work item that is lent out. It is gone if its round was dropped. */
struct slice {
    uint64_t round; // its serial
    struct work_item *item;
};

/** From an encoded board search that is split. NULL when memory runs out. */
struct split_board *split_board_create(struct cursor search, const struct search_config *config);
void split_board_destroy(struct split_board *board);

bool split_board_can_lend(const struct split_board *board, const struct search_config *config);
/** Whether a worker of the crew may hold a second slice without keeping work from the others. */
bool split_board_has_plenty(const struct split_board *board, const struct search_config *config,
                            struct workforce workforce);
/** The earliest work that waits, as a task that holds until the board next changes. The board must
 *  be able to lend. False when memory runs out. */
bool split_board_lend(struct split_board *board, const struct search_config *config,
                      struct workforce workforce, struct slice *slice, struct task *task);
/** The same for a gang. `*slices` is how many the lot is likely to make. */
bool split_board_lend_lot(struct split_board *board, const struct search_config *config,
                          struct workforce workforce, int members, struct slice *slice,
                          struct lot *lot, int *slices);

// These use `result` as room to work in, and set `*outdates` if slices may have become needless.

bool split_board_take_back(struct split_board *board, const struct search_config *config,
                           struct slice slice, struct haul haul, struct task_result *result,
                           bool *outdates, struct error *error);
/** Hears of a solution in a slice that is still out. False when memory runs out. */
bool split_board_foresee(struct split_board *board, struct slice slice, struct haul solution,
                         struct task_result *result, bool *outdates);

bool split_board_needs(const struct split_board *board, struct slice slice);
