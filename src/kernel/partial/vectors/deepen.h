// Moves deferred edges to the stack, by a radix sort of one bit a pass.
#pragma once

#include "kernel/partial/frontier.h"
#include "kernel/partial/vectors/vectors.h"

struct divided {
    uint32_t *without, *with; // the ends of two lists
};

/** Takes `less` from each edge, and appends it to a list by whether it then has one of `bits`.
 * Either list may begin at `edges`. */
HOT struct divided divide(const struct partial_model *model, const uint32_t *edges,
                          const uint32_t *end, uint32_t less, uint32_t bits, struct divided lists)
{
    for (; edges < end; edges += VECTOR_WORDS) {
        unsigned real = (1U << (end - edges < VECTOR_WORDS ? end - edges : VECTOR_WORDS)) - 1;
        vector some = load(edges) - less;
        unsigned clear = zero_words(some & bits) & real;
        lists.without = append(model, lists.without, some, clear);
        lists.with = append(model, lists.with, some, real ^ clear);
    }
    return lists;
}

// The room that the edges leave in the deferred list serves the sort.
static void raise_bound(const struct partial_model *model, struct partial_frontier *frontier)
{
    uint32_t *stack = frontier->stack;
    struct divided ends =
        divide(model, frontier->deferred, frontier->deferred_end, BOUND_STEP << EDGE_EXCESS_SHIFT,
               EDGE_EXCESS, (struct divided){stack, frontier->deferred});
    uint32_t *top = frontier->top = ends.without, *spare = frontier->deferred_end = ends.with;
    for (uint32_t bit = 1; bit < EDGE_KEYS; bit *= 2) {
        ends = divide(model, stack, top, 0, bit << EDGE_KEY_SHIFT, (struct divided){stack, spare});
        memcpy(ends.without, spare, (size_t)(ends.with - spare) * sizeof *spare);
    }
}
