// What a report says of many answers, gathered in one pass and fixed memory.
#pragma once

#include "solver/answer.h"

enum { ITERATION_ROWS = 24, HARDEST_BOARDS = 5, BEAM_ROWS = 33 };

/** Sums over the boards' n-th iterations, beams aside; the last row takes all later ones too. */
struct iteration_sums {
    uint64_t count;
    double bound;
    struct effort effort;
    // Of those that are complete: their nodes, those of the iterations before them, and the steps
    // between their bounds.
    double generated_after, generated_before, steps, pairs;
};

/** Sums over the complete beams whose widths round up to one power of two. */
struct beam_sums {
    uint64_t count;
    double width, cost;
    struct effort effort;
};

struct hard_board {
    char name[ANSWER_NAME_SIZE];
    enum answer_status status;
    int64_t length, lower_bound, estimate;
    struct effort effort;
};

/** Starts as all zeros. */
struct statistics {
    uint64_t boards, by_status[ANSWER_STATUSES], by_length[MAX_SOLUTION_LENGTH + 1];
    uint64_t cut_short;
    double costs; // of the solutions, summed
    struct effort effort;
    struct iteration_sums iterations[ITERATION_ROWS];
    struct beam_sums beams[BEAM_ROWS];
    struct hard_board hardest[HARDEST_BOARDS]; // by nodes, then by the cost proved
    int hard_count;
};

void statistics_add(struct statistics *statistics, const struct answer *answer);
/** Adds those of later answers. */
void statistics_merge(struct statistics *statistics, const struct statistics *later);
