// Checks a heuristic: lists the graph, then finds exact costs by Dijkstra's search back from the
// goals. Within a part of the graph they are upper bounds, so any fault that is found is real.
#include "deepening/graph.h"

#include <stdlib.h>

struct arc {
    size_t to, from;
    int64_t step;
};

static int compare_arcs(const void *one, const void *other)
{
    size_t first = ((const struct arc *)one)->to, second = ((const struct arc *)other)->to;
    return (first > second) - (first < second);
}

/** Leaves the state at place 0 of the search's nodes, aligned. */
static const void *load_state(tilestar_search *search, const struct graph *graph, size_t number)
{
    children_begin(&search->nodes, key_set_key(&graph->states, number));
    return child_at(&search->nodes, 0)->state;
}

static tilestar_outcome list_graph(tilestar_search *search, struct graph *graph, struct bytes *arcs)
{
    for (size_t from = 0; from < graph->states.count; from++) {
        if (graph_failed(graph) || arcs->failed || children_failed(&search->nodes))
            return TILESTAR_NO_MEMORY;
        if (graph_bytes(graph) + arcs->capacity > search->memory)
            return TILESTAR_MEMORY_CAP;
        if (from % TIMELINE_POLL_INTERVAL == TIMELINE_POLL_INTERVAL - 1 && !search_carry_on(search))
            return TILESTAR_STOPPED;
        search_expand(search, load_state(search, graph, from));
        for (size_t node = 1; node < search->nodes.count; node++) {
            const struct child *child = child_at(&search->nodes, node);
            search->is_invalid |= child->step < 1 || child->step > TILESTAR_MAX_COST;
            bytes_put(arcs, &(struct arc){graph_add(graph, child->state), from, child->step},
                      sizeof(struct arc));
        }
    }
    return graph_failed(graph) || arcs->failed ? TILESTAR_NO_MEMORY : TILESTAR_EXHAUSTED;
}

static size_t first_arc_to(const struct arc *arcs, size_t count, size_t vertex)
{
    size_t low = 0;
    while (low < count) {
        size_t middle = low + (count - low) / 2;
        if (arcs[middle].to < vertex)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static void offer_goals(tilestar_search *search, struct graph *graph)
{
    for (size_t number = 0; number < graph->states.count; number++) {
        const void *state = load_state(search, graph, number);
        (void)search_heuristic(search, state); // checks its range, even where no goal is in reach
        if (search->is_goal(search->context, state))
            graph_relax(graph, number, (struct vertex){0, 0, NO_KEY}, 0);
    }
}

/** The fault that is nearest to a goal, or NO_KEY. */
static size_t find_fault(tilestar_search *search, struct graph *graph, struct bytes *listed)
{
    struct arc *arcs = (struct arc *)(void *)listed->data;
    size_t count = listed->size / sizeof *arcs;
    offer_goals(search, graph);
    if (count)
        qsort(arcs, count, sizeof *arcs, compare_arcs);
    for (struct open_entry next; graph_pop_best(graph, &next) && next.cost <= TILESTAR_MAX_COST;) {
        if (search_heuristic(search, load_state(search, graph, next.vertex)) > next.cost)
            return next.vertex;
        for (size_t at = first_arc_to(arcs, count, next.vertex);
             at < count && arcs[at].to == next.vertex; at++)
            graph_relax(graph, arcs[at].from,
                        (struct vertex){next.cost + arcs[at].step, arcs[at].step, next.vertex}, 0);
    }
    return NO_KEY;
}

static tilestar_outcome check(tilestar_search *search, struct graph *graph, struct bytes *arcs)
{
    graph_add(graph, child_at(&search->nodes, 0)->state);
    tilestar_outcome outcome = search_outcome(search, list_graph(search, graph, arcs));
    if (outcome != TILESTAR_EXHAUSTED && outcome != TILESTAR_MEMORY_CAP)
        return outcome;
    size_t fault = find_fault(search, graph, arcs);
    children_keep(&search->path, 0);
    int64_t step = 0;
    for (size_t at = fault; at != NO_KEY; at = graph_vertex(graph, at)->link) {
        tilestar_add_child(&search->path, key_set_key(&graph->states, at), step);
        step = graph_vertex(graph, at)->step;
    }
    return fault == NO_KEY ? outcome : TILESTAR_FOUND;
}

tilestar_outcome tilestar_search_check_heuristic(tilestar_search *search, const void *start)
{
    if (!search)
        return TILESTAR_INVALID;
    struct graph graph = {.states.key_size = search->nodes.state_size};
    struct bytes arcs = {0};
    tilestar_outcome outcome = search_begin(search, TILESTAR_ASTAR, start)
                                   ? check(search, &graph, &arcs)
                                   : TILESTAR_NO_MEMORY;
    outcome = search_end(search, graph_failed(&graph) ? TILESTAR_NO_MEMORY : outcome);
    graph_free(&graph);
    bytes_free(&arcs);
    return outcome;
}
