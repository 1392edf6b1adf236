// The arrays of results format 1: their names, types and shapes, and which of them a run has.
#pragma once

#include "store/description.h"

#define FORMAT_NAME "tilestar"

enum { FORMAT_VERSION = 1, NO_MOVE = 255, NO_PART = 255, NO_LENGTH = -1, NO_SCALED_COST = -1 };

// Packed segments hold a run's arrays in this order, so a new one may go only where no stored
// segment would have it, or as `segment_lacks` allows.
enum array {
    ARRAY_ID,
    ARRAY_BOARDS,
    ARRAY_STATUS,
    ARRAY_LENGTH,
    ARRAY_COST,
    ARRAY_LOWER_BOUND,
    ARRAY_ESTIMATE,
    ARRAY_MOVES,
    ARRAY_FIRST_MOVES,
    ARRAY_SPLIT,
    ARRAY_CUT_SHORT,
    ARRAY_WALK_LENGTH,
    ARRAY_SCALED_COST,
    ARRAY_SCALED_LOWER_BOUND,
    ARRAY_SCALED_ESTIMATE,
    ARRAY_SCALED_BOUND,
    ARRAY_ITERATION_OFFSETS,
    ARRAY_ITERATION_BOUND,
    ARRAY_ITERATION_EXPANDED,
    ARRAY_ITERATION_GENERATED,
    ARRAY_ITERATION_SECONDS,
    ARRAY_ITERATION_COMPLETE,
    ARRAY_ITERATION_WIDTH,
    ARRAY_PATH_BOARDS,
    ARRAY_PATH_LENGTH,
    ARRAY_PATH_COST,
    ARRAY_PATH_MOVE,
    ARRAY_PATH_SOURCE,
    ARRAY_PATH_SPLIT,
    ARRAY_PATH_FIRST_MOVES,
    ARRAY_RANK_ATTEMPT,
    ARRAY_RANK_RANK,
    ARRAY_RANK_BOARDS,
    ARRAY_RANK_SUBTREES,
    ARRAY_RANK_GENERATED,
    ARRAY_RANK_BUSY_SECONDS,
    ARRAY_RANK_IDLE_SECONDS,
    ARRAY_QUOTA_LENGTH,
    ARRAY_QUOTA_WANTED,
    ARRAY_QUOTA_FOUND,
    ARRAY_QUOTA_METHOD,
    ARRAYS
};

enum element {
    ELEMENT_UINT8,
    ELEMENT_STATUS, // one byte, an `enum answer_status`
    ELEMENT_INT16,
    ELEMENT_INT64,
    ELEMENT_FLOAT32,
    ELEMENT_FLOAT64,
    ELEMENT_TEXT, // UTF-8, padded with zeros
};

struct layout {
    const char *path; // NULL if the run has no such array
    enum element element;
    size_t element_size;
    bool is_matrix;
    size_t chunk_rows, chunk_columns; // only /moves can be wider or narrower than its chunks
    bool may_be_absent; // earlier releases did not write it, and answers can be read without it
    bool repeats_rows;  // most of a row is often found in the one before it
};

struct layout layout_of(enum array array, const struct description *description);
/** Whether or not a run has it. */
const char *array_path(enum array array);
