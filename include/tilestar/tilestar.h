/* Optimal or short solutions of sliding-tile puzzles, on threads, without MPI or HDF5.
 *
 *     options -> tables (shared by all threads) -> solver (one for each calling thread) -> answers
 *
 * A board is a byte for each cell, row by row, with 0 for the blank. A move is where the blank
 * goes: 0 up, 1 left, 2 right, 3 down.
 *
 * A forked child may use its parent's handles, except a solver that was solving during the fork. */
#ifndef TILESTAR_TILESTAR_H
#define TILESTAR_TILESTAR_H

#include "tilestar/common.h"

#define TILESTAR_MOVE_LETTERS "ULRD"
/** Pads rows of moves. */
#define TILESTAR_NO_MOVE 255
/** A number of threads is at most this, or 0 for all. */
#define TILESTAR_MAX_THREADS 4096

typedef struct tilestar_options tilestar_options;
typedef struct tilestar_tables tilestar_tables;
typedef struct tilestar_solver tilestar_solver;

/* Options */

/** For boards of 2 to 10 rows and columns; the goal has its blank last. NULL for another size, or
 *  when memory runs out. */
TILESTAR_API tilestar_options *tilestar_options_create(int rows, int columns);
/** Takes NULL. */
TILESTAR_API void tilestar_options_destroy(tilestar_options *options);
/** After a call that was given these options has failed, why. It holds until the next. It speaks of
 *  settings by the program's names for them, such as --memory. */
TILESTAR_API const char *tilestar_options_message(const tilestar_options *options);

/** TILESTAR_REFUSED unless it is a board. */
TILESTAR_API tilestar_result tilestar_options_set_goal(tilestar_options *options,
                                                       const uint8_t *goal);
/** Moving tile t costs costs[t] / scale; costs[0] is not read. TILESTAR_REFUSED unless each is
 *  from 1 to 10^13, and the scale 1 or more. */
TILESTAR_API tilestar_result tilestar_options_set_tile_costs(tilestar_options *options,
                                                             const int64_t *costs, int64_t scale);
/** The most that tables may take; at first 5 GiB. At 500 MiB, 4x4 tables build in seconds. */
TILESTAR_API void tilestar_options_set_memory(tilestar_options *options, uint64_t bytes);
/** The most that the algorithm "astar" or "beam" may take for one board; 0, as at first, means
 *  1 GiB. With "astar", a board that meets it is TILESTAR_AT_LIMIT; with "beam" it caps the width.
 */
TILESTAR_API void tilestar_options_set_search_memory(tilestar_options *options, uint64_t bytes);
/** The widest beam that the algorithm "beam" tries; 0, as at first, leaves it to the size. Opening
 *  the tables refuses one above 2^28, or with another algorithm. */
TILESTAR_API void tilestar_options_set_beam_width(tilestar_options *options, uint32_t width);
/** The tiles of each pattern of the tables, such as "1,2,3,4/5,6,7,8". NULL, as at first, leaves
 *  them to the size and the memory. TILESTAR_REFUSED unless it has each tile once. */
TILESTAR_API tilestar_result tilestar_options_set_partition(tilestar_options *options,
                                                            const char *partition);
/** The table cache; the name is copied. NULL, as at first, means TILESTAR_TABLES, else the user's
 *  cache folder. TILESTAR_REFUSED for an empty name. */
TILESTAR_API tilestar_result tilestar_options_set_folder(tilestar_options *options,
                                                         const char *folder);
/** Sets one of the program's options, from text as the program takes it: "algorithm", "heuristic",
 *  "kernel", "memory", "search-memory", "beam-width", "epsilon", "partition" or "tables"; "goal",
 *  by its name; "tile-costs", by a rule's name or as a list such as "1,0.5,1/3"; "round", after any
 *  costs; "copy-tables", "yes" or "no"; or "board-time" or "board-nodes", which solvers start with.
 *  TILESTAR_REFUSED for any other name, or a bad value. */
TILESTAR_API tilestar_result tilestar_options_choose(tilestar_options *options, const char *name,
                                                     const char *value);
/** Called by the opening thread while a table is built. Returning 0 cancels. May be NULL. */
TILESTAR_API void tilestar_options_set_progress(tilestar_options *options,
                                                int (*progress)(void *context, const char *task,
                                                                double share_done),
                                                void *context);

/* Making boards and checking moves. These need no tables, and use the options' size, goal and
 * costs. On failure they set the options' message. */

/** Writes `count` boards of `tilestar generate --count` with this seed, from number `first` on:
 *  uniform over the solvable ones. */
TILESTAR_API tilestar_result tilestar_generate(tilestar_options *options, uint64_t seed,
                                               uint64_t first, size_t count, uint8_t *boards);
/** The same for `--walk shortest-longest`, with each walk's length unless `walk_lengths` is NULL.
 *  TILESTAR_REFUSED unless the range rises, within 0 to 30,000. */
TILESTAR_API tilestar_result tilestar_generate_walks(tilestar_options *options, uint64_t seed,
                                                     int shortest, int longest, uint64_t first,
                                                     size_t count, uint8_t *boards,
                                                     int16_t *walk_lengths);

typedef enum tilestar_verdict {
    TILESTAR_VALID = 0, /* the moves are legal and end in the goal; they need not be optimal */
    TILESTAR_MISSES_GOAL = 1,
    TILESTAR_ILLEGAL = 2 /* a move is off the board, or is none of 0 to 3 and TILESTAR_NO_MOVE */
} tilestar_verdict;

/** Plays each board's moves, up to the first that is illegal. Board i has those from
 *  `moves[offsets[i]]` up to `moves[offsets[i + 1]]`; TILESTAR_NO_MOVE is passed over. Writes each
 *  board's verdict, the number and the cost of the moves that were made, and the board that they
 *  led to. Any of those four may be NULL. TILESTAR_REFUSED: one is not a board, or the offsets
 *  fall; nothing was written. */
TILESTAR_API tilestar_result tilestar_check(tilestar_options *options, const uint8_t *boards,
                                            size_t count, const uint8_t *moves,
                                            const uint64_t *offsets, uint8_t *verdicts,
                                            int64_t *lengths, double *costs, uint8_t *ends);

/* Tables */

/** Loads the tables, building any that the cache lacks with so many threads. Keeps no pointer to
 *  the options. On failure sets `*tables` to NULL, and the options' message.
 *  TILESTAR_REFUSED: the options conflict, or the folder, disk or memory will not do.
 *  TILESTAR_CANCELLED: by the progress function. */
TILESTAR_API tilestar_result tilestar_tables_open(tilestar_options *options, int threads,
                                                  tilestar_tables **tables);
/** After all their solvers are destroyed. Takes NULL. */
TILESTAR_API void tilestar_tables_close(tilestar_tables *tables);

/* Solving */

/** Works on so many threads, with up to 64 MB each, besides the search memory, and 100 MB more on a
 *  hard 5x5 board. Any threads may make solvers of the same tables at once. NULL for a number out
 *  of range, or when memory runs out. */
TILESTAR_API tilestar_solver *tilestar_solver_create(const tilestar_tables *tables, int threads);
/** Takes NULL. */
TILESTAR_API void tilestar_solver_destroy(tilestar_solver *solver);
/** Why its last call failed. */
TILESTAR_API const char *tilestar_solver_message(const tilestar_solver *solver);

/** If not 0, every optimal first move is found too, which takes a few times as long. With the
 *  algorithm "beam", "epsilon" or "round", tilestar_solve then refuses. */
TILESTAR_API void tilestar_solver_set_first_moves(tilestar_solver *solver, int wanted);
/** A board that takes longer ends as TILESTAR_AT_LIMIT or, with "beam", is cut short; at first
 *  the options' "board-time", else INFINITY. */
TILESTAR_API void tilestar_solver_set_board_seconds(tilestar_solver *solver, double seconds);
/** So does one whose complete iterations have generated so many nodes, alike on any machine. 0 is
 *  no limit; at first it is the options' "board-nodes", else 0. */
TILESTAR_API void tilestar_solver_set_board_nodes(tilestar_solver *solver, uint64_t nodes);

/** Called by the solver's calling thread, ten times a second while a call lasts. Returning 0
 *  cancels the call. It may use no function of this solver but tilestar_cancel. May be NULL. */
TILESTAR_API void tilestar_solver_set_poll(tilestar_solver *solver, int (*carry_on)(void *context),
                                           void *context);

/** Solves `count` boards that follow one another, replacing the last answers. One hard board uses
 *  all threads. The answers do not depend on the threads or on the other boards.
 *  TILESTAR_REFUSED: one is not a board, or first moves cannot be had; none was solved.
 *  TILESTAR_CANCELLED, TILESTAR_FAILED: those that were finished have their answers.
 *  Whatever the result, the solver can be used again. */
TILESTAR_API tilestar_result tilestar_solve(tilestar_solver *solver, const uint8_t *boards,
                                            size_t count);
/** Writes the heuristic's value for each board, which no solution costs less than; NaN for an
 *  unsolvable one. Keeps the last answers. Fails as tilestar_solve does. */
TILESTAR_API tilestar_result tilestar_estimate(tilestar_solver *solver, const uint8_t *boards,
                                               size_t count, double *estimates);
/** Finds the boards of `tilestar generate --lengths shortest-longest --per-length N`, and forgets
 *  the last answers. TILESTAR_REFUSED unless the range rises within 0 to 1,000, N is from 1 to
 *  10^9, and the solver is exact, without tile costs or limits. */
TILESTAR_API tilestar_result tilestar_generate_lengths(tilestar_solver *solver, uint64_t seed,
                                                       int shortest, int longest,
                                                       uint64_t per_length);
/** Those of one length, and how many they are, which may be fewer than were asked for. They hold
 *  until the next tilestar_generate_lengths or tilestar_solve. */
TILESTAR_API const uint8_t *tilestar_generated(const tilestar_solver *solver, int length,
                                               size_t *count);
/** Ends the solver's call under way, or else its next. Any thread may call this, and so may a
 *  signal handler. */
TILESTAR_API void tilestar_cancel(tilestar_solver *solver);

/* Answers, by the board's place in the last call. A place past its end is TILESTAR_UNANSWERED. */

/** The first four are numbered as in results files. */
typedef enum tilestar_status {
    TILESTAR_SOLVED = 0,  /* optimally */
    TILESTAR_BOUNDED = 1, /* it has a solution, which costs more than its lower bound */
    TILESTAR_UNSOLVABLE = 2,
    TILESTAR_AT_LIMIT = 3, /* only the lower bound is proved */
    TILESTAR_UNANSWERED = 4
} tilestar_status;

TILESTAR_API tilestar_status tilestar_answer_status(const tilestar_solver *solver, size_t board);
/** 1 if it is TILESTAR_BOUNDED and a limit ended it before its widest beam, else 0. */
TILESTAR_API int tilestar_answer_is_cut_short(const tilestar_solver *solver, size_t board);
/** -1 without a solution. */
TILESTAR_API int tilestar_answer_length(const tilestar_solver *solver, size_t board);
/** As many as its length. They hold until the answers are replaced or forgotten. */
TILESTAR_API const uint8_t *tilestar_answer_moves(const tilestar_solver *solver, size_t board);
/** Each is NaN where there is none. */
TILESTAR_API double tilestar_answer_cost(const tilestar_solver *solver, size_t board);
TILESTAR_API double tilestar_answer_lower_bound(const tilestar_solver *solver, size_t board);
/** Bit m is set if move m starts an optimal solution; 0 unless they were asked for. */
TILESTAR_API unsigned tilestar_answer_first_moves(const tilestar_solver *solver, size_t board);
TILESTAR_API size_t tilestar_answer_iterations(const tilestar_solver *solver, size_t board);
TILESTAR_API double tilestar_answer_measure(const tilestar_solver *solver, size_t board,
                                            size_t iteration, tilestar_measure measure);

/** Fills arrays with an entry for each board of the last call. Either may be NULL. */
TILESTAR_API void tilestar_answers_copy(const tilestar_solver *solver, int16_t *lengths,
                                        uint8_t *first_moves);
/** The most moves of any answer. */
TILESTAR_API size_t tilestar_answers_longest(const tilestar_solver *solver);
/** The same for all that the functions above give for a board, and for the heuristic's value at its
 *  start. Each board has a row of tilestar_answers_longest in `moves`, padded with
 *  TILESTAR_NO_MOVE. Any may be NULL. */
TILESTAR_API void tilestar_answers_copy_all(const tilestar_solver *solver, uint8_t *statuses,
                                            uint8_t *cut_short, int16_t *lengths, double *costs,
                                            double *lower_bounds, double *estimates,
                                            uint8_t *first_moves, uint8_t *moves);

#endif
