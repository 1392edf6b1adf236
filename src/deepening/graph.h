// The states that a best-first search has met, and its open list.
#pragma once

#include "base/key_set.h"
#include "deepening/search.h"

struct vertex {
    int64_t cost, step; // of the best way known, and of its last step
    size_t link;        // the vertex at the other end of that step
};

struct open_entry {
    int64_t f, cost;
    size_t vertex;
};

/** Starts with `states.key_size` set and all else zero. */
struct graph {
    struct key_set states;
    struct bytes vertices, heap;
};

void graph_free(struct graph *graph);
size_t graph_bytes(const struct graph *graph);
bool graph_failed(const struct graph *graph);

/** The state's number; a new one has an unbounded cost. NO_KEY when memory runs out. */
size_t graph_add(struct graph *graph, const void *state);

static inline struct vertex *graph_vertex(const struct graph *graph, size_t number)
{
    return (struct vertex *)(void *)graph->vertices.data + number;
}

/** Takes a way to the vertex if it is the best so far, and puts the vertex on the open list. */
void graph_relax(struct graph *graph, size_t number, struct vertex way, int64_t estimate);
/** The least f, and of those the greatest cost. False if the open list is empty. */
bool graph_pop_best(struct graph *graph, struct open_entry *next);
