// One board on its way to an answer. It poses subproblems to an engine, one after another: first
// the board itself, then those of its labels. Pure state: it can be encoded, and carried on by any
// thread of any rank, or by a later run.
#pragma once

#include "solver/path_row.h"
#include "solver/work_list.h"

/** The same for all boards of a run. */
struct search_config {
    struct puzzle puzzle;
    struct deepening_rule rule;
    double board_time;    // seconds; INFINITY for no limit
    uint64_t board_nodes; // of the board's own iterations, not its labels'; 0 for no limit
};

enum board_stage {
    BOARD_TO_EXPAND, // `query` awaits an engine's `expand`
    BOARD_SPLIT,     // `work_list` has subtrees of `query` to assign
    BOARD_DONE,
};

enum { MAIN_PROBLEM = MOVE_COUNT };

/** Starts as all zeros, and can be used for one board after another. */
struct board_search {
    struct query query; // first, so that an engine's pointer to it leads back here
    struct answer answer;
    enum board_stage stage;
    enum labelling labelling;
    int subproblem;      // MAIN_PROBLEM, or the move that is being tested
    struct path_row row; // from which that move starts
    double spent;        // seconds that count towards `board_time`
    uint64_t frontier_hash;
    struct work_list work_list; // all zeros until the board is split
};

/** Starts on the board in `answer`, trusting the lower bound, the complete iterations and any
 *  solution that are there; for a new board, call answer_reset first. */
void board_search_begin(struct board_search *search, const struct search_config *config,
                        enum labelling labelling);
void board_search_free(struct board_search *search);

/** Sets the subproblem and its query. False as for `labels_pose`. */
bool board_search_pose(struct board_search *search, const struct search_config *config,
                       int subproblem);

/** Takes in what an engine found on expanding `query`. */
bool board_search_expanded(struct board_search *search, const struct search_config *config,
                           const struct expansion *found, struct error *error);

/** Once the work list is complete: moves on to the next iteration, the next subproblem or the
 * answer. Every solution is replayed before it is accepted. */
bool board_search_end_iteration(struct board_search *search, const struct search_config *config,
                                struct error *error);

/** Ends with ANSWER_LIMIT and what complete iterations proved; or, with beams alone, cut short.
 *  Nothing may be assigned. */
void board_search_give_up(struct board_search *search, const struct search_config *config);

/** Journals hold these bytes as checkpoints. */
void board_search_encode(const struct board_search *search, const struct search_config *config,
                         struct bytes *bytes);
/** False if the bytes are not an unfinished board search under this configuration, or memory ran
 * out. */
bool board_search_decode(struct cursor encoded, const struct search_config *config,
                         struct board_search *search);
