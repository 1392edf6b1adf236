// A board whose subtrees are being shared. When all of its iteration's work is assigned, further
// workers begin speculative iterations: the next ones, at guessed bounds. One counts only if all
// before it end without a solution and give that very bound, so it cannot change an answer.
#pragma once

#include "scheduler/messages.h"
#include "scheduler/task_size.h"

// Iterations grow sixfold or more, so this is never the limit. Simulated, ten seconds on 256 ranks:
// 96.0%; with 2, 95.3%; with no speculation, 93.1%.
enum { MOST_OPEN_ITERATIONS = 8 };

/** An iteration under way. */
struct open_iteration {
    uint64_t serial;
    double root_seconds;          // the likely mean
    struct work_list speculative; // its work list, until it is the board's own iteration
};

struct split_board {
    struct split_board *next;
    struct board_search search;
    /** The first is the board's own, and the others are speculative. None once it is not split. */
    struct open_iteration iterations[MOST_OPEN_ITERATIONS];
    int iteration_count;
    uint64_t iterations_begun;
    size_t tasks_out; // also those of iterations that were dropped
    double seconds;   // of all threads
    double checkpoint_due;
    bool has_unsaved_work;
    bool out_of_time;
};

/** The work item that a task holds. It is gone if its iteration was dropped. */
struct assigned_item {
    uint64_t iteration; // its serial
    struct work_item *item;
};

/** From an encoded board search that is split. NULL when memory runs out. */
struct split_board *split_board_create(struct cursor search, const struct search_config *config);
void split_board_destroy(struct split_board *board);

bool split_board_has_work(const struct split_board *board, const struct search_config *config);
/** Makes a task of the earliest waiting work; the board must have some. The task borrows from the
 *  board until that next changes. False when memory runs out. */
bool split_board_assign(struct split_board *board, const struct search_config *config,
                        struct workforce workforce, struct assigned_item *assigned,
                        struct task *task);
/** Records a task's result, and ends the iterations that this completes. Sets `*should_cancel` if
 *  other tasks may have become needless. */
bool split_board_complete(struct split_board *board, const struct search_config *config,
                          struct assigned_item assigned, const struct task_result *result,
                          bool *should_cancel, struct error *error);

bool split_board_needs(const struct split_board *board, struct assigned_item assigned);
