// Moves as people and models write them, and the answer inside a longer reply.
#pragma once

#include "input/record.h"
#include "puzzle/notation.h"

/** How a string of moves ends. */
enum replay_end { REPLAY_NONE, REPLAY_GOAL, REPLAY_ELSEWHERE, REPLAY_ILLEGAL, REPLAY_UNREADABLE };

struct replay {
    enum replay_end end;
    uint64_t moves;                 // up to and including an illegal one
    uint32_t tile_moves[MAX_CELLS]; // how often each tile was moved
};

struct move_style {
    struct notation notation;
    bool numbers_are_moves; // as in /moves of a results file; else they are the tiles that slide
};

/** Reads letters, words or arrows, each with or without a count, or numbers. */
struct replay moves_replay(struct span text, const struct record *record, const struct board *goal,
                           struct move_style style);

/** What the last <answer>..</answer> and the last \boxed{..} hold, or else the whole reply. */
struct span reply_answer(struct span reply);
