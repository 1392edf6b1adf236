// Recursive best-first search (Korf, 1993), with its recursion on a trail. Each node's `value` is
// the least f on the frontier below it, as far as that is known.
#include "deepening/trail.h"

static void expand(struct trail *trail, struct effort *effort)
{
    tilestar_search *search = trail->search;
    trail_expand(trail);
    const struct stop *top = trail_top(trail);
    int64_t inherited = child_at(&search->nodes, top->node)->value;
    for (size_t node = top->first; node < top->end; node++) {
        struct child *child = child_at(&search->nodes, node);
        int64_t f = search_cost_after(search, top->cost, child->step) +
                    search_estimate(search, child->state);
        child->value = f > inherited ? f : inherited;
    }
    effort->expanded++;
    effort->generated += top->end - top->first;
}

struct choice {
    size_t node;
    int64_t best, second;
};

static struct choice choose_child(const struct trail *trail)
{
    struct choice choice = {0, UNBOUNDED, UNBOUNDED};
    for (size_t node = trail_top(trail)->first; node < trail_top(trail)->end; node++) {
        int64_t value = child_at(&trail->search->nodes, node)->value;
        if (value < choice.best)
            choice = (struct choice){node, value, choice.best};
        else if (value < choice.second)
            choice.second = value;
    }
    return choice;
}

static tilestar_outcome walk(struct trail *trail, struct effort *effort)
{
    tilestar_search *search = trail->search;
    search->proved = child_at(&search->nodes, 0)->value =
        search_estimate(search, trail_state(trail, 0));
    trail_top(trail)->bound = search->limit;
    while (search->proved <= search->limit) {
        if (!trail_top(trail)->is_expanded) {
            if (search->is_goal(search->context, trail_state(trail, trail_top(trail)->node))) {
                trail_copy(trail, &search->path);
                return TILESTAR_FOUND;
            }
            expand(trail, effort);
            if (effort->expanded % TIMELINE_PACE == 0 && !search_carry_on(search))
                return TILESTAR_STOPPED;
        }
        const struct stop *top = trail_top(trail);
        struct choice choice = choose_child(trail);
        if (choice.best <= top->bound) {
            // No other part of the frontier is below this one.
            search->proved = choice.best > search->proved ? choice.best : search->proved;
            int64_t bound = choice.second < top->bound ? choice.second : top->bound;
            trail_push(
                trail, choice.node,
                search_cost_after(search, top->cost, child_at(&search->nodes, choice.node)->step));
            trail_top(trail)->bound = bound;
        } else if (trail->depth > 0) {
            child_at(&search->nodes, top->node)->value = choice.best;
            trail_pop(trail);
        } else {
            search->proved = choice.best;
        }
    }
    return search->proved == UNBOUNDED ? TILESTAR_EXHAUSTED : TILESTAR_CUT_OFF;
}

tilestar_outcome rbfs(tilestar_search *search, struct effort *effort)
{
    struct trail trail;
    tilestar_outcome outcome =
        trail_begin(&trail, search) ? walk(&trail, effort) : TILESTAR_NO_MEMORY;
    trail_free(&trail);
    return outcome;
}
