// Moves as people and models write them, and the answer inside a longer reply.
#pragma once

#include "input/span.h"

/** A direction, made so many times, or else a tile that slides. */
struct written_move {
    char letter; // U, L, R or D; 0 for a tile
    int number;
};

struct move_scan {
    struct span text, word; // what is left of each
    bool in_arrows;         // arrows are the moves, and do not just stand between them
    bool is_unreadable;
};

/** Reads letters, words or arrows, each with or without a count, or the numbers of tiles. */
struct move_scan moves_scan(struct span text);
/** False at the end, or at something that is no move. */
bool moves_next(struct move_scan *scan, struct written_move *move);

/** What the last <answer>..</answer> and the last \boxed{..} hold, or else the whole reply. */
struct span reply_answer(struct span reply);
