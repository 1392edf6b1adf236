#include "deepening/bounded_search.h"

#include <stdlib.h>
#include <string.h>

bool bounded_search_init(struct bounded_search *bounded, tilestar_search *search)
{
    size_t state_size = search->nodes.state_size;
    *bounded = (struct bounded_search){
        .branch_and_bound = search->algorithm == TILESTAR_IDASTAR_CR,
        .hint = &search->hint,
        .promising = {children_of_size(state_size), children_of_size(state_size)}};
    return stack_begin(&bounded->stack, search) &&
           (search->pruning != TILESTAR_PRUNE_TABLE ||
            memo_create(&bounded->memo, search->memory, state_size)) &&
           (!bounded->branch_and_bound || (bounded->excesses = malloc(sizeof *bounded->excesses)));
}

void bounded_search_free(struct bounded_search *bounded)
{
    stack_free(&bounded->stack);
    memo_free(&bounded->memo);
    free(bounded->excesses);
    children_free(&bounded->promising[0]);
    children_free(&bounded->promising[1]);
}

static bool is_hinted(const struct bounded_search *bounded, size_t node, size_t depth)
{
    return depth < bounded->hint->count &&
           memcmp(stack_state(&bounded->stack, node), child_at(bounded->hint, depth)->state,
                  bounded->hint->state_size) == 0;
}

static void expand(struct bounded_search *bounded)
{
    struct search_stack *stack = &bounded->stack;
    tilestar_children *nodes = &stack->search->nodes;
    stack_expand(stack);
    const struct stack_frame *top = stack_top(stack);
    for (size_t node = top->first + 1; top->follows_hint && node < top->end; node++) {
        if (!is_hinted(bounded, node, stack->depth + 1) ||
            !bytes_extend(&nodes->nodes, nodes->stride))
            continue;
        // To the front, with the free place on top as a temporary.
        memcpy(child_at(nodes, top->end), child_at(nodes, node), nodes->stride);
        memmove(child_at(nodes, top->first + 1), child_at(nodes, top->first),
                (node - top->first) * nodes->stride);
        memcpy(child_at(nodes, top->first), child_at(nodes, top->end), nodes->stride);
        children_keep(nodes, top->end);
        return;
    }
}

/** The most promising path ends in the cut-off node with the least estimate or, without any, f. */
static void note_cut_off(struct bounded_search *bounded, const void *state, int64_t f)
{
    const tilestar_search *search = bounded->stack.search;
    stack_top(&bounded->stack)->is_open = true;
    if (bounded->excesses)
        excesses_add(bounded->excesses, f - bounded->dfs.bound);
    if (!search->path_first)
        return;
    int64_t promise = search->heuristic ? search->heuristic(search->context, state) : f;
    if (promise < bounded->best_promise) {
        bounded->best_promise = promise;
        stack_copy(&bounded->stack, bounded->promising);
        tilestar_add_child(bounded->promising, state, 0);
    }
}

// Sound because the state was searched at no greater cost, so that search met every goal that this
// one could. A way that it pruned as a cycle passes an ancestor, which was searched at a lower cost
// still. A closed state has no goal below it at any cost.
static bool was_searched(struct bounded_search *bounded, const void *state)
{
    const struct memo_entry *entry = memo_find(&bounded->memo, state);
    if (!entry || !(entry->is_closed || entry->cost <= bounded->child_cost))
        return false;
    stack_top(&bounded->stack)->is_open |= !entry->is_closed;
    return true;
}

static bool next_child(void *context, int64_t *f)
{
    struct bounded_search *bounded = context;
    tilestar_search *search = bounded->stack.search;
    if (!stack_top(&bounded->stack)->is_expanded)
        expand(bounded);
    for (struct stack_frame *top = stack_top(&bounded->stack); top->next < top->end;) {
        const struct child *child = child_at(&search->nodes, top->next++);
        bounded->child_cost = search_cost_after(search, top->cost, child->step);
        if (was_searched(bounded, child->state))
            continue;
        *f = bounded->child_cost + search_estimate(search, child->state);
        if (*f > bounded->dfs.bound)
            note_cut_off(bounded, child->state, *f);
        return true;
    }
    return false;
}

static bool enter(void *context)
{
    struct bounded_search *bounded = context;
    struct search_stack *stack = &bounded->stack;
    size_t node = stack_top(stack)->next - 1;
    bool follows_hint =
        stack_top(stack)->follows_hint && is_hinted(bounded, node, stack->depth + 1);
    stack_push(stack, node, bounded->child_cost);
    stack_top(stack)->follows_hint = follows_hint;
    memo_enter(&bounded->memo, stack_state(stack, node), bounded->child_cost);
    return stack->search->is_goal(stack->search->context, stack_state(stack, node));
}

static void leave(void *context)
{
    struct bounded_search *bounded = context;
    const struct stack_frame *top = stack_top(&bounded->stack);
    struct memo_entry *entry =
        top->is_open ? NULL : memo_find(&bounded->memo, stack_state(&bounded->stack, top->node));
    if (entry)
        entry->is_closed = true;
    stack_pop(&bounded->stack);
}

/** Keeps the solution on which the stack stands. Returns whether a cheaper one is still wanted. */
static bool keep_solution(struct bounded_search *bounded)
{
    tilestar_search *search = bounded->stack.search;
    struct stack_frame *goal = stack_top(&bounded->stack);
    stack_copy(&bounded->stack, &search->path);
    bounded->solution = goal->cost;
    bounded->dfs.bound = goal->cost - 1;
    goal->is_expanded = goal->is_open = true;
    return bounded->branch_and_bound && goal->cost > search->proved;
}

static void begin(struct bounded_search *bounded, int64_t bound)
{
    bounded->dfs = (struct depth_first){.bound = bound, .overflow = UNBOUNDED};
    bounded->solution = bounded->best_promise = UNBOUNDED;
    bounded->memo.iteration++;
    if (bounded->excesses)
        memset(bounded->excesses, 0, sizeof *bounded->excesses);
    if (bounded->promising->count) {
        tilestar_children spare = bounded->promising[1];
        bounded->promising[1] = bounded->promising[0];
        bounded->promising[0] = spare;
        children_keep(bounded->promising, 0);
        bounded->hint = &bounded->promising[1];
    }
    struct stack_frame *start = stack_top(&bounded->stack);
    start->is_expanded = false;
    start->follows_hint = is_hinted(bounded, 0, 0);
}

bool bounded_search_run(struct bounded_search *bounded, int64_t bound)
{
    static const struct tree_moves moves = {next_child, enter, leave};
    tilestar_search *search = bounded->stack.search;
    begin(bounded, bound);
    if (search->is_goal(search->context, stack_state(&bounded->stack, 0))) {
        keep_solution(bounded);
        return true;
    }
    bounded->dfs.expanded++;
    for (;;) {
        enum depth_first_end end =
            depth_first_search(&moves, bounded, &bounded->dfs, TIMELINE_POLL_INTERVAL);
        if (end == DEPTH_FIRST_DONE || (end == DEPTH_FIRST_GOAL && !keep_solution(bounded)))
            return true;
        if (!search_carry_on(search))
            return false;
    }
}
