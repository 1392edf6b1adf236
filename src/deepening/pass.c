#include "deepening/pass.h"

#include <stdlib.h>
#include <string.h>

bool pass_init(struct bounded_pass *pass, tilestar_search *search)
{
    size_t state_size = search->nodes.state_size;
    *pass = (struct bounded_pass){
        .branch_and_bound = search->algorithm == TILESTAR_IDASTAR_CR,
        .hint = &search->hint,
        .promising = {children_of_size(state_size), children_of_size(state_size)}};
    return trail_begin(&pass->trail, search) &&
           (search->pruning != TILESTAR_PRUNE_TABLE ||
            memo_create(&pass->memo, search->memory, state_size)) &&
           (!pass->branch_and_bound || (pass->excesses = malloc(sizeof *pass->excesses)));
}

void pass_free(struct bounded_pass *pass)
{
    trail_free(&pass->trail);
    memo_free(&pass->memo);
    free(pass->excesses);
    children_free(&pass->promising[0]);
    children_free(&pass->promising[1]);
}

static bool is_hinted(const struct bounded_pass *pass, size_t node, size_t depth)
{
    return depth < pass->hint->count &&
           memcmp(trail_state(&pass->trail, node), child_at(pass->hint, depth)->state,
                  pass->hint->state_size) == 0;
}

static void expand(struct bounded_pass *pass)
{
    struct trail *trail = &pass->trail;
    tilestar_children *nodes = &trail->search->nodes;
    trail_expand(trail);
    const struct stop *top = trail_top(trail);
    for (size_t node = top->first + 1; top->follows_hint && node < top->end; node++) {
        if (!is_hinted(pass, node, trail->depth + 1) || !bytes_extend(&nodes->nodes, nodes->stride))
            continue;
        // To the front, by way of the spare place on top.
        memcpy(child_at(nodes, top->end), child_at(nodes, node), nodes->stride);
        memmove(child_at(nodes, top->first + 1), child_at(nodes, top->first),
                (node - top->first) * nodes->stride);
        memcpy(child_at(nodes, top->first), child_at(nodes, top->end), nodes->stride);
        children_keep(nodes, top->end);
        return;
    }
}

/** The most promising path ends in the cut-off node with the least estimate or, without any, f. */
static void note_cut_off(struct bounded_pass *pass, const void *state, int64_t f)
{
    const tilestar_search *search = pass->trail.search;
    trail_top(&pass->trail)->is_open = true;
    if (pass->excesses)
        excesses_note(pass->excesses, f - pass->descent.bound);
    if (!search->path_first)
        return;
    int64_t promise = search->heuristic ? search->heuristic(search->context, state) : f;
    if (promise < pass->best_promise) {
        pass->best_promise = promise;
        trail_copy(&pass->trail, pass->promising);
        tilestar_add_child(pass->promising, state, 0);
    }
}

// Sound because the earlier search had as much of the bound left, so it met any goal that this one
// could, unless the way there led back through its own path: and that part of the path had more
// left still. A closed state needs no such argument.
static bool was_searched(struct bounded_pass *pass, const void *state)
{
    const struct memo_entry *entry = memo_find(&pass->memo, state);
    if (!entry || !(entry->is_closed || entry->cost <= pass->child_cost))
        return false;
    trail_top(&pass->trail)->is_open |= !entry->is_closed;
    return true;
}

static bool next_child(void *context, int64_t *f)
{
    struct bounded_pass *pass = context;
    tilestar_search *search = pass->trail.search;
    if (!trail_top(&pass->trail)->is_expanded)
        expand(pass);
    for (struct stop *top = trail_top(&pass->trail); top->next < top->end;) {
        const struct child *child = child_at(&search->nodes, top->next++);
        pass->child_cost = search_cost_after(search, top->cost, child->step);
        if (was_searched(pass, child->state))
            continue;
        *f = pass->child_cost + search_estimate(search, child->state);
        if (*f > pass->descent.bound)
            note_cut_off(pass, child->state, *f);
        return true;
    }
    return false;
}

static bool enter(void *context)
{
    struct bounded_pass *pass = context;
    struct trail *trail = &pass->trail;
    size_t node = trail_top(trail)->next - 1;
    bool follows_hint = trail_top(trail)->follows_hint && is_hinted(pass, node, trail->depth + 1);
    trail_push(trail, node, pass->child_cost);
    trail_top(trail)->follows_hint = follows_hint;
    memo_enter(&pass->memo, trail_state(trail, node), pass->child_cost);
    return trail->search->is_goal(trail->search->context, trail_state(trail, node));
}

static void leave(void *context)
{
    struct bounded_pass *pass = context;
    const struct stop *top = trail_top(&pass->trail);
    struct memo_entry *entry =
        top->is_open ? NULL : memo_find(&pass->memo, trail_state(&pass->trail, top->node));
    if (entry)
        entry->is_closed = true;
    trail_pop(&pass->trail);
}

/** Keeps the solution on which the trail stands. Returns whether a cheaper one is still wanted. */
static bool keep_solution(struct bounded_pass *pass)
{
    tilestar_search *search = pass->trail.search;
    struct stop *goal = trail_top(&pass->trail);
    trail_copy(&pass->trail, &search->path);
    pass->solution = goal->cost;
    pass->descent.bound = goal->cost - 1;
    goal->is_expanded = goal->is_open = true;
    return pass->branch_and_bound && goal->cost > search->proved;
}

static void begin(struct bounded_pass *pass, int64_t bound)
{
    pass->descent = (struct descent){.bound = bound, .overflow = UNBOUNDED};
    pass->solution = pass->best_promise = UNBOUNDED;
    pass->memo.iteration++;
    if (pass->excesses)
        memset(pass->excesses, 0, sizeof *pass->excesses);
    if (pass->promising->count) {
        tilestar_children spare = pass->promising[1];
        pass->promising[1] = pass->promising[0];
        pass->promising[0] = spare;
        children_keep(pass->promising, 0);
        pass->hint = &pass->promising[1];
    }
    struct stop *start = trail_top(&pass->trail);
    start->is_expanded = false;
    start->follows_hint = is_hinted(pass, 0, 0);
}

bool pass_run(struct bounded_pass *pass, int64_t bound)
{
    static const struct tree_moves moves = {next_child, enter, leave};
    tilestar_search *search = pass->trail.search;
    begin(pass, bound);
    if (search->is_goal(search->context, trail_state(&pass->trail, 0))) {
        keep_solution(pass);
        return true;
    }
    pass->descent.expanded++;
    for (;;) {
        enum descent_end end = descend(&moves, pass, &pass->descent, TIMELINE_PACE);
        if (end == DESCENT_DONE || (end == DESCENT_GOAL && !keep_solution(pass)))
            return true;
        if (!search_carry_on(search))
            return false;
    }
}
