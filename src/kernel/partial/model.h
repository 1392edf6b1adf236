// What partial expansion reads: its table, and what each move does to a node of one goal.
#pragma once

#include "kernel/move_rules.h"
#include "kernel/partial/nodes.h"

/** For a cell of the blank and a move. Bytes 4 * a to 4 * a + 3 serve abstraction a. */
struct move_layout {
    // The cells of the three tiles that the tile passes in reading order, then its own. Where the
    // move is sideways in the view it passes none, and its own cell stands four times.
    _Alignas(64) uint8_t passing[16];
    uint8_t toggles[16]; // as a node's cells: the two tiles' nibbles, and their bits as free cells
    uint8_t before[16];  // for each row, the cells before the blank's new one
};

/** For an edge's move and falls, as a node's facts: the sign of a rank's change, the change of a
 *  distance if the tile is the abstraction's own, and one more move. */
struct move_effect {
    _Alignas(16) int16_t ranks[ABSTRACTIONS];
    int8_t distances[ABSTRACTIONS];
    uint32_t progress;
};

/** Sixteen bytes, repeated to fill the widest vector. */
struct repeated {
    _Alignas(64) uint8_t bytes[64];
};

enum { OTHER_PATTERN = 8 };

/** From this --memory on, which building it takes, the table has a second residual. */
#define LARGE_BUDGET ((uint64_t)12 << 30)

/** Read-only once open. */
struct partial_model {
    struct move_layout layouts[FIFTEEN_CELLS][MOVE_COUNT];
    struct move_effect effects[1 << EDGE_KEY_SHIFT];

    // By a tile's name, in each view: its number from 0 in its pattern, plus OTHER_PATTERN for 1.
    struct repeated labels[VIEWS];
    // Byte 4 * move + a, for abstraction a: the move's flag, and the bit of a tile's name that is
    // set for pattern 1.
    struct repeated flag_of_move, pattern_bit;
    struct repeated own_bit; // that bit where a is pattern 1, else 0

    int16_t rank_gains[16][16];   // as rank_gain
    uint8_t places[256][8];       // for two rows' free cells: how many lie before each cell
    uint8_t chosen_words[256][8]; // for each set of words of a vector, their numbers
    _Alignas(16) uint8_t chosen_bytes[16][16]; // of one lane, the numbers of their bytes

    struct frame views[VIEWS]; // of a canonical board; both the same where it has no mirror image
    struct move_rules rules;
    struct table_file file;
    struct flag_table table;
};

/** The model starts as all zeros. Close it even if this fails. */
bool partial_model_open(struct partial_model *model, const struct method *method,
                        const struct table_identity *identity, struct wide_tuning tuning,
                        const struct table_store *store, struct error *error);
void partial_model_close(struct partial_model *model);

static inline const uint32_t *state_after(const struct partial_model *model,
                                          const struct facts *parent, uint32_t move)
{
    return model->rules.automaton.next + facts_state_number(parent) * MOVE_COUNT + move;
}
