// Moves as people and models write them, and the answer inside a longer reply.
#pragma once

#include "input/record.h"
#include "puzzle/notation.h"

/** How a string of moves ends. */
enum replay_end { REPLAY_NONE, REPLAY_GOAL, REPLAY_ELSEWHERE, REPLAY_ILLEGAL, REPLAY_UNREADABLE };

struct replay {
    enum replay_end end;
    uint64_t moves;
    uint32_t tile_moves[MAX_CELLS]; // how often each tile was moved
};

/** Reads letters, words or arrows, each with or without a count, or the numbers of tiles. */
struct replay moves_replay(struct span text, const struct record *record, const struct board *goal,
                           struct notation notation);

/** What the last <answer>..</answer> and the last \boxed{..} hold, or else the whole reply. */
struct span reply_answer(struct span reply);
