// How much work goes into one task. Nothing here can change an answer, only how evenly the workers
// are loaded and how many messages that takes.
#pragma once

#include "scheduler/forecast.h"
#include "solver/board_search.h"

/** What whole boards have cost lately. Starts as all zeros. */
struct board_pace {
    double seconds, boards; // both fade, so that their ratio follows the input
    uint64_t answered;
};

struct block_plan {
    size_t boards;
    double time_slice;
};

void board_pace_note(struct board_pace *pace, double seconds, uint64_t answered);
struct block_plan plan_block(const struct board_pace *pace, uint64_t boards_left, int workers);

#define USUAL_GROWTH 8.0 // of the work from one iteration to the next

/** Going by the last complete iterations; from 1 to USUAL_GROWTH. */
double likely_growth(const struct answer *answer);

/** What a root should take in the iteration that the board search has begun. */
double expected_root_seconds(const struct board_search *search, double growth);

/** How far a search has come. */
struct progress_made {
    uint64_t roots_begun, roots_left;
    double seconds;
};

/** Revises what a root takes by a search that has ended. */
void note_root_seconds(double *root_seconds, const struct work_list *work_list,
                       struct progress_made made);
struct strain strain_after(struct progress_made made);

/** Who is at work. */
struct workforce {
    int crew;             // on one board
    int busy, all;        // of the job's workers
    int gang_size;        // of the largest; 0 unless they work in gangs
    double batch_seconds; // since the batch began
};

struct slice_outlook {
    const struct work_list *work_list; // with something waiting
    double root_seconds;
    double board_seconds; // of all threads so far
    bool has_later_work;  // for the crew, when the work list has none left
    struct workforce workforce;
};

struct slice_pace {
    double aim, root_seconds;
    bool runs_short;
    bool has_plenty; // enough waits that a worker may hold a second slice
};

struct slice_pace pace_slices(const struct slice_outlook *outlook);

/** For the last of the work, while workers are idle. */
struct slice_pace hurried_pace(struct slice_pace pace);

struct slice_plan {
    uint64_t roots;
    double time_slice;
    bool shares_branches;
};

enum { NO_CUT = 0 };

/** The root at which a slice that begins at `root` should end, or NO_CUT if there is no forecast.
 *  The forecast moves on to it. */
uint32_t plan_cut(struct slice_pace pace, struct forecast *forecast, uint32_t root);

/** Of a slice that was handed back before it began. */
struct strain strain_as_planned(struct slice_pace pace, const struct work_item *slice);

/** For the front of a waiting work item. */
struct slice_plan plan_slice(struct slice_pace pace, const struct work_item *item, uint32_t cut);

struct lot_plan {
    uint64_t roots;
    int slices; // that it is likely to make
    struct slice_pace pace;
    double budget; // seconds of search, after which the gang hands back what is left
};

/** The search that a lot is meant to take. */
double lot_seconds(struct slice_pace pace, int members);
/** Replaces the contents of `cuts` with the uint32_t end of each slice that is forecast. */
struct lot_plan plan_lot(struct slice_pace pace, const struct work_item *item, int members,
                         struct forecast forecast, struct bytes *cuts);
