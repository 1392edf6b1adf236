// One board on its way to an answer. It poses questions to an engine, one after another: first the
// board itself, then, for labels, whether each other first move is optimal too. Pure state: it can
// be encoded, and carried on by any thread of any rank, or by a later run.
#pragma once

#include "solver/answer.h"
#include "solver/work_list.h"

/** The same for all boards of a run. */
struct terms {
    struct puzzle puzzle;
    struct deepening_rule rule;
    double board_time; // seconds; INFINITY for no limit
};

enum pursuit_stage {
    PURSUIT_TO_OPEN, // `query` awaits an engine's `open`
    PURSUIT_SPLIT,   // `ledger` has subtrees of `query` to lend
    PURSUIT_DONE,
};

enum { OWN_QUESTION = MOVE_COUNT };

/** Starts as all zeros, and can be used for one board after another. */
struct pursuit {
    struct query query; // first, so that an engine's pointer to it leads back here
    struct answer answer;
    enum pursuit_stage stage;
    bool wants_first_moves;
    int question; // OWN_QUESTION, or the first move in question
    double spent; // seconds that count towards `board_time`
    uint64_t frontier_hash;
    struct ledger ledger; // all zeros until a frontier has frozen
    struct bytes outline; // marks of an earlier iteration on that frontier, to judge progress by
};

/** Starts on the board in `answer`, trusting the lower bound and the complete iterations that are
 *  there; for a new board, call answer_reset first. */
void pursuit_begin(struct pursuit *pursuit, const struct terms *terms, bool wants_first_moves);
void pursuit_free(struct pursuit *pursuit);

/** Takes in what an engine found on opening `query`. */
bool pursuit_opened(struct pursuit *pursuit, const struct terms *terms,
                    const struct opening *opening, struct error *error);

/** Once the ledger is settled: moves on to the next iteration, the next question or the answer.
 *  Every solution is replayed before it is accepted. */
bool pursuit_end_iteration(struct pursuit *pursuit, const struct terms *terms, struct error *error);

/** Ends with ANSWER_LIMIT and what complete iterations proved. Nothing may be lent. */
void pursuit_give_up(struct pursuit *pursuit, const struct terms *terms);

/** Journals hold these bytes as checkpoints. */
void pursuit_encode(const struct pursuit *pursuit, const struct terms *terms, struct bytes *bytes);
/** False if the bytes are not an unfinished pursuit under these terms, or memory ran out. */
bool pursuit_decode(struct cursor encoded, const struct terms *terms, struct pursuit *pursuit);
