// Partial expansion a node at a time, in plain C. It defines what the vector kernels compute, and
// serves the rare steps of all kernels.
#pragma once

#include "kernel/partial/model.h"

/** A board's start node, and where its abstractions stand. */
struct start {
    struct packed_node node;
    uint32_t state;
    struct placement placements[ABSTRACTIONS];
};

/** A kernel's `find_distances` completes it. */
void start_place(const struct partial_model *model, const struct query *query, struct start *start);
/** Never more than the moves needed, of their parity, and 0 only for the goal. */
uint32_t start_estimate(const struct partial_model *model, const struct start *start);

/** Puts a node, whose state is at `state`, in a lane of the step. */
void step_put(const struct partial_model *model, struct partial_step *step, size_t lane,
              const struct packed_node *node, const uint32_t *state);
/** Makes the child that the edge leads to, in a lane of the step. */
void step_make(const struct partial_model *model, struct partial_step *step, size_t lane,
               const struct packed_node *parent, uint32_t edge);
/** Completes the node in a lane, which must be within the bound, and writes the edge of each move
 *  that its state allows, with parent 0. Returns a bit for each of those moves. */
uint32_t step_expand(const struct partial_model *model, const struct partial_step *step,
                     size_t lane, uint32_t bound, struct packed_node *node,
                     uint32_t edges[MOVE_COUNT]);
