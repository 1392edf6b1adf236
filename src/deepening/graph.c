#include "deepening/graph.h"

#include "base/heap.h"

void graph_free(struct graph *graph)
{
    key_set_free(&graph->states);
    bytes_free(&graph->vertices);
    bytes_free(&graph->heap);
}

size_t graph_bytes(const struct graph *graph)
{
    return key_set_bytes(&graph->states) + graph->vertices.capacity + graph->heap.capacity;
}

bool graph_failed(const struct graph *graph)
{
    return key_set_failed(&graph->states) || graph->vertices.failed || graph->heap.failed;
}

size_t graph_add(struct graph *graph, const void *state)
{
    size_t known = graph->states.count, number = key_set_number(&graph->states, state);
    if (number == known)
        bytes_put(&graph->vertices, &(struct vertex){UNBOUNDED, 0, NO_KEY}, sizeof(struct vertex));
    return graph_failed(graph) ? NO_KEY : number;
}

static bool comes_first(const void *left, const void *right)
{
    const struct open_entry *one = left, *other = right;
    return one->f != other->f ? one->f < other->f : one->cost > other->cost;
}

static const struct heap_order best_first = {sizeof(struct open_entry), comes_first};

void graph_relax(struct graph *graph, size_t number, struct vertex way, int64_t estimate)
{
    struct open_entry entry = {way.cost + estimate, way.cost, number};
    if (number != NO_KEY && way.cost < graph_vertex(graph, number)->cost &&
        heap_push(&graph->heap, best_first, &entry))
        *graph_vertex(graph, number) = way;
}

bool graph_pop_best(struct graph *graph, struct open_entry *next)
{
    while (heap_pop(&graph->heap, best_first, next))
        if (next->cost <= graph_vertex(graph, next->vertex)->cost) // else a better way came later
            return true;
    return false;
}
