#include "puzzle/notation.h"

#include <string.h>

char notation_letter(const struct notation *notation, int move)
{
    return "ULRD"[notation->of_tile ? move_opposite(move) : move];
}

int notation_number(const struct notation *notation, int move)
{
    return (int)(strchr(notation->letters, notation_letter(notation, move)) - notation->letters);
}

int notation_move(const struct notation *notation, char letter)
{
    int move = 0;
    while (move < MOVE_COUNT && notation_letter(notation, move) != letter)
        move++;
    return move;
}
