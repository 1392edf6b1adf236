// A board as some file gave it, and what else the file said. Readers of all formats fill these.
#pragma once

#include "solver/answer.h"
#include "text/reading.h"

/** What a column's name says that it holds. */
enum claim_kind { CLAIM_EITHER, CLAIM_LENGTH, CLAIM_COST, CLAIM_MOVES };

/** Someone's length, cost or moves for the board. */
struct claim {
    struct span text;
    enum claim_kind kind;
};

/** Borrows from its reader until the next record. */
struct record {
    uint64_t line; // or the row of an array, from 1
    struct shape shape;
    struct board board;
    struct span id;
    struct claim claims[MOST_CLAIMS];
    int claim_count;
};

enum record_outcome {
    RECORD_READ,
    RECORD_BAD, // the error holds the cause alone, and reading can go on
    RECORD_ENDED,
    RECORD_FAILED, // the error names the file
};

/** What a file says of all its boards. */
struct statements {
    uint64_t goal_line; // 0 if it names no goal
    struct board goal;
    uint64_t count_line; // of a lone number above the boards, or 0
    uint64_t count;
    uint64_t doubtful_line; // read as a board, though it might number the columns; or 0
};
