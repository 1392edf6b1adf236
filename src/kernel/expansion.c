// Expands the frontiers of several boards in turns, so that one board's table entries arrive while
// the others compute.
#include "kernel/interleaver.h"
#include "kernel/workspace.h"

enum { PLACED_TOGETHER = 4 };

struct turns {
    struct interleaver interleaver;
    struct workspace *workspace;
    struct search_context *last; // the one that took the last turn
    struct block starts;         // of the boards that wait for a search context
};

static bool place(void *context, const struct query *const *queries, int count, uint32_t *estimates)
{
    struct turns *turns = context;
    return search_context_place(turns->workspace->contexts, queries, count, &turns->starts,
                                estimates);
}

static void assign_board(struct turns *turns, int number)
{
    int placed = interleaver_assign(&turns->interleaver, number);
    if (placed != NO_BOARD)
        search_context_begin(&turns->workspace->contexts[number],
                             node_in_block(turns->starts.words, placed),
                             turns->interleaver.estimates[placed]);
}

static struct iteration iteration_of(const struct dfs *dfs, bool complete)
{
    return (struct iteration){dfs->bound, {dfs->expanded, dfs->generated, 0}, .complete = complete};
}

static void after_iteration(struct turns *turns, int number)
{
    struct search_context *context = &turns->workspace->contexts[number];
    if (!interleaver_goes_on(&turns->interleaver, number))
        return;
    if (!search_context_is_at_limit(context)) {
        search_context_deepen(context);
        return;
    }
    workspace_keep_frontier(turns->workspace, context,
                            interleaver_query(&turns->interleaver, number));
    const struct frontier *frontier = &turns->workspace->split_frontier;
    interleaver_at_limit(&turns->interleaver, number, context->dfs.bound + BOUND_STEP,
                         frontier->count, frontier_hash(frontier, context->dfs.model));
}

static void take_turn(struct turns *turns, int number)
{
    struct search_context *context = &turns->workspace->contexts[number];
    enum search_context_event event = search_context_advance(context);
    context->stepper->locate(&turns->last->dfs, &turns->last->step);
    turns->last = context;
    if (event == CONTEXT_STEPPED)
        return;
    interleaver_log(&turns->interleaver, number,
                    iteration_of(&context->dfs, event == CONTEXT_EXHAUSTED));
    if (event == CONTEXT_SOLVED) {
        uint8_t moves[MAX_PATH];
        uint32_t length = node_moves(context->goal, context->dfs.model->path_field, 0, moves);
        interleaver_solved(&turns->interleaver, number, moves, length);
    } else {
        after_iteration(turns, number);
    }
    if (!interleaver_query(&turns->interleaver, number))
        assign_board(turns, number);
}

bool expand_boards(void *workspace, const struct feed *feed, struct poller *poller,
                   struct error *error)
{
    struct search_context *contexts = ((struct workspace *)workspace)->contexts;
    struct turns turns = {.interleaver = {feed, poller, error, place, &turns, PLACED_TOGETHER,
                                          .tables = contexts->dfs.model->tables,
                                          .longest = contexts->dfs.model->longest},
                          .workspace = workspace,
                          .last = contexts};
    struct interleaver *interleaver = &turns.interleaver;
    for (int i = 0; i < SEARCH_CONTEXTS; i++)
        assign_board(&turns, i);
    for (int steps = 0; interleaver->busy > 0 && !interleaver->failed;) {
        for (int i = 0; i < SEARCH_CONTEXTS && !interleaver->failed; i++)
            if (interleaver_query(interleaver, i))
                take_turn(&turns, i);
        steps += interleaver->busy;
        if (steps >= STEPS_PER_POLL) {
            steps = 0;
            if (!poller_poll(poller))
                break;
        }
    }
    for (int i = 0; i < SEARCH_CONTEXTS; i++)
        if (interleaver_query(interleaver, i))
            interleaver_stopped(interleaver, i, iteration_of(&contexts[i].dfs, false));
    return interleaver_end(interleaver);
}
