// What a model's file in this folder builds on. It defines what is listed in stepper.h, and then
// includes that.
#pragma once

#include "kernel/dive.h"
#include "kernel/lanes/lanes.h"

// Runs for each of a model's views that is in use, with `view` a constant.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares its argument
#define FOR_VIEWS(view, model)                           \
    _Pragma("GCC unroll 2") for (int view = 0; view < 2; \
                                 view++) if (view == 0 || (model)->views > 1)
// NOLINTEND(bugprone-macro-parentheses)

// `nodes` points at the first of LANES nodes in a block. A step's notes are laid out likewise.

HOT lanes get(const uint32_t *nodes, int field)
{
    return lanes_load(nodes + field * BLOCK_NODES);
}

HOT void set(uint32_t *nodes, int field, lanes value)
{
    lanes_store(nodes + field * BLOCK_NODES, value);
}

HOT lanes blank_of(const uint32_t *nodes)
{
    return get(nodes, FIELD_STATE) >> STATE_BLANK_SHIFT & STATE_BLANK_MASK;
}

/** A tile slides from a cell, where the blank ends up, to the cell where the blank was. */
struct sliding {
    lanes move, from, to;
};
