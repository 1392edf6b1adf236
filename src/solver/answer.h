// One board with all that is known of it: a row of the results.
#pragma once

#include "engine/engine.h"
#include "solver/board_limits.h"

enum { MAX_ID_BYTES = 255, MAX_SOLUTION_LENGTH = INT16_MAX };

/** The values are those of results files. */
enum answer_status {
    ANSWER_SOLVED,
    ANSWER_BOUNDED,
    ANSWER_UNSOLVABLE,
    ANSWER_LIMIT,
    ANSWER_STATUSES
};

extern const char *const answer_status_names[ANSWER_STATUSES];

/** Which boards get a mask of their optimal first moves. Checkpoints hold these values. */
enum labelling {
    LABEL_NONE,
    LABEL_BOARD,
    LABEL_PATH, // the board, and the others along its solution
};

/** Owns its buffers. Start from all zeros; one answer can be filled again and again. */
struct answer {
    uint64_t number; // the board's place in the whole input, from 0
    struct bytes id; // UTF-8 with no terminator; empty if the input gave none
    struct board board;

    enum answer_status status;
    int64_t cost;        // COST_NONE without a solution
    int64_t lower_bound; // COST_NONE if unsolvable
    int64_t estimate;    // COST_NONE if unsolvable
    struct bytes moves;  // an `enum move` in each byte
    uint8_t first_moves; // bit m: `enum move` m starts an optimal solution; 0 unless asked for
    struct bytes path_first_moves; // such a mask before each of `moves`; empty unless asked for
    bool is_cut_short;          // it is ANSWER_BOUNDED, and a limit ended it before its widest beam
    struct board_limits limits; // if it met one, what it was allowed

    struct bytes iterations; // an array of `struct iteration`: any beams first, then the others
};

/** Forgets all but the number, id and board: the status is ANSWER_LIMIT with nothing proved. */
void answer_reset(struct answer *answer);
void answer_free(struct answer *answer);
/** Whether memory ran out while it was filled. */
bool answer_failed(const struct answer *answer);

static inline bool answer_has_solution(const struct answer *answer)
{
    return answer->status == ANSWER_SOLVED || answer->status == ANSWER_BOUNDED;
}

/** Whether larger limits may give a better answer. */
static inline bool answer_met_limit(const struct answer *answer)
{
    return answer->status == ANSWER_LIMIT || answer->is_cut_short;
}

static inline size_t answer_iteration_count(const struct answer *answer)
{
    return answer->iterations.size / sizeof(struct iteration);
}

static inline const struct iteration *answer_iterations(const struct answer *answer)
{
    return (const struct iteration *)(const void *)answer->iterations.data;
}

/** Only the last can be unfinished. */
static inline size_t answer_complete_iterations(const struct answer *answer)
{
    size_t count = answer_iteration_count(answer);
    return count - (count && !answer_iterations(answer)[count - 1].complete);
}

size_t answer_beam_count(const struct answer *answer);

/** The complete iterations that are not beams. */
struct deepening_log {
    const struct iteration *iterations;
    size_t count;
};

struct deepening_log answer_deepening(const struct answer *answer);

enum { ANSWER_NAME_SIZE = MAX_ID_BYTES + 1 };
/** Writes its id or, without one, its number from 1. Returns `name`. */
const char *answer_name(const struct answer *answer, char name[ANSWER_NAME_SIZE]);

/** Puts a beam after the other beams, and any other iteration last. */
void answer_add_iteration(struct answer *answer, struct iteration iteration);
/** Summed over its iterations. */
struct effort answer_effort(const struct answer *answer);

/** Appends the answer. Journals hold these bytes, so their layout is part of the journal format. */
void answer_encode(const struct answer *answer, struct shape shape, struct bytes *bytes);
/** False if the bytes are not an answer for this shape, or memory ran out. */
bool answer_decode(struct cursor *cursor, struct shape shape, struct answer *answer);
/** Steps over one encoded answer without decoding it; gives its number and all its bytes. */
bool answer_skip(struct cursor *cursor, uint64_t *number, struct cursor *encoded);

void effort_encode(struct effort effort, struct bytes *bytes);
struct effort effort_decode(struct cursor *cursor);
