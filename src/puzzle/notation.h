// How a user spells and numbers moves. Inside the program a move is always an `enum move`.
#pragma once

#include "puzzle/board.h"

struct notation {
    char letters[MOVE_COUNT + 1]; // U, L, R and D, in the order that numbers them
    bool of_tile;                 // a letter names where the tile goes, not the blank
};

#define NOTATION_DEFAULT ((struct notation){"ULRD", false})

char notation_letter(const struct notation *notation, int move);
/** The place of the move's letter in `letters`. */
int notation_number(const struct notation *notation, int move);
/** The move that an upper-case letter names, or MOVE_COUNT. */
int notation_move(const struct notation *notation, char letter);
