// A board as some file gave it, and what else the file said. Readers of all formats fill these.
#pragma once

#include "input/layout.h"
#include "solver/answer.h"

static inline bool claim_is_for_numbers(const struct claim *claim)
{
    return claim->kind != CLAIM_EITHER && claim->kind != CLAIM_MOVES;
}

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
    RECORD_NONE, // a row that a reader goes past
    RECORD_READ,
    RECORD_BAD, // the error holds the cause alone, and reading can go on
    RECORD_ENDED,
    RECORD_FAILED, // the error names the file
};
