#include "puzzle/goal.h"

#include <stdio.h>

const char *goal_preset_name(enum goal_preset preset)
{
    static const char *const names[GOAL_PRESETS] = {"blank-last", "blank-first", "spiral"};
    return names[preset];
}

static struct board spiral(struct shape shape)
{
    static const enum move clockwise[] = {MOVE_RIGHT, MOVE_DOWN, MOVE_LEFT, MOVE_UP};
    struct board goal = {{0}};
    for (int tile = 1, cell = 0, turns = 0; tile < shape_cells(shape); tile++) {
        goal.tiles[cell] = (uint8_t)tile;
        int ahead = shape_neighbour(shape, cell, clockwise[turns % MOVE_COUNT]);
        if (ahead == NO_CELL || goal.tiles[ahead] != BLANK)
            ahead = shape_neighbour(shape, cell, clockwise[++turns % MOVE_COUNT]);
        cell = ahead;
    }
    return goal;
}

struct board goal_preset_board(enum goal_preset preset, struct shape shape)
{
    if (preset == GOAL_SPIRAL)
        return spiral(shape);
    struct board goal = {{0}};
    for (int tile = 1; tile < shape_cells(shape); tile++)
        goal.tiles[preset == GOAL_BLANK_FIRST ? tile : tile - 1] = (uint8_t)tile;
    return goal;
}

struct goal_spelling goal_spell(struct shape shape, const struct board *goal)
{
    struct goal_spelling spelling;
    for (enum goal_preset preset = 0; preset < GOAL_PRESETS; preset++) {
        struct board named = goal_preset_board(preset, shape);
        if (board_equals(goal, &named)) {
            snprintf(spelling.text, sizeof spelling.text, "%s", goal_preset_name(preset));
            return spelling;
        }
    }
    char *at = spelling.text;
    for (int cell = 0; cell < shape_cells(shape); cell++)
        at += sprintf(at, "%s%d%s", cell ? " " : "\"", goal->tiles[cell],
                      cell + 1 == shape_cells(shape) ? "\"" : "");
    return spelling;
}
