#include "deepening/graph.h"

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

size_t graph_meet(struct graph *graph, const void *state)
{
    size_t known = graph->states.count, number = key_set_number(&graph->states, state);
    if (number == known)
        bytes_put(&graph->vertices, &(struct vertex){UNBOUNDED, 0, NO_KEY}, sizeof(struct vertex));
    return graph_failed(graph) ? NO_KEY : number;
}

static bool comes_first(const struct waiting *one, const struct waiting *other)
{
    return one->f != other->f ? one->f < other->f : one->cost > other->cost;
}

void graph_offer(struct graph *graph, size_t number, struct vertex way, int64_t estimate)
{
    struct waiting waiting = {way.cost + estimate, way.cost, number};
    size_t at = graph->heap.size / sizeof waiting;
    if (number == NO_KEY || way.cost >= graph_vertex(graph, number)->cost ||
        !bytes_extend(&graph->heap, sizeof waiting))
        return;
    *graph_vertex(graph, number) = way;
    struct waiting *heap = (struct waiting *)(void *)graph->heap.data;
    for (; at > 0 && comes_first(&waiting, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = waiting;
}

bool graph_take(struct graph *graph, struct waiting *next)
{
    struct waiting *heap = (struct waiting *)(void *)graph->heap.data;
    do {
        if (graph->heap.size == 0)
            return false;
        *next = heap[0];
        size_t last = (graph->heap.size -= sizeof *heap) / sizeof *heap, at = 0;
        for (size_t below; (below = 2 * at + 1) < last; at = below) {
            below += below + 1 < last && comes_first(&heap[below + 1], &heap[below]);
            if (!comes_first(&heap[below], &heap[last]))
                break;
            heap[at] = heap[below];
        }
        heap[at] = heap[last];
    } while (next->cost > graph_vertex(graph, next->vertex)->cost); // a better way came later
    return true;
}
