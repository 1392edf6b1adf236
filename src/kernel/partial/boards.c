// Expands the frontiers of several boards in turns, and does what their pauses ask for.
#include "kernel/interleaver.h"
#include "kernel/partial/workspace.h"

_Static_assert((int)TURNS <= (int)MOST_CONTEXTS && (int)STARTS_TOGETHER <= (int)MOST_PLACED,
               "the interleaver has too little room");

bool partial_place(void *context, const struct query *const *queries, int count,
                   uint32_t *estimates)
{
    struct partial_workspace *workspace = context;
    for (int i = 0; i < count; i++)
        start_place(workspace->model, queries[i], &workspace->starts[i]);
    if (!workspace->kernel->find_distances(workspace->model, workspace->starts, count))
        return false;
    for (int i = 0; i < count; i++) {
        estimates[i] = start_estimate(workspace->model, &workspace->starts[i]);
        if (estimates[i] > FIFTEEN_LONGEST)
            return false;
    }
    return true;
}

void partial_deepen(const struct partial_workspace *workspace, struct partial_frontier *frontier)
{
    workspace->kernel->raise_bound(workspace->model, frontier);
    frontier->bound += BOUND_STEP;
    frontier->generated = 0;
}

void partial_keep_frontier(struct partial_workspace *workspace, struct partial_frontier *frontier)
{
    struct partial_frontier spare = workspace->split;
    workspace->split = *frontier;
    *frontier = spare;
}

static void assign_board(struct partial_workspace *workspace, struct interleaver *interleaver,
                         int turn)
{
    int placed = interleaver_assign(interleaver, turn);
    if (placed == NO_BOARD)
        partial_frontier_end(&workspace->frontiers[turn]);
    else
        partial_frontier_begin(&workspace->frontiers[turn], workspace->model,
                               &workspace->starts[placed], interleaver->estimates[placed]);
}

// Every node is expanded as soon as it is made.
static struct iteration iteration_of(const struct partial_frontier *frontier, bool complete)
{
    return (struct iteration){
        frontier->bound, {frontier->generated, frontier->generated, 0}, .complete = complete};
}

static void give_solution(const struct partial_workspace *workspace,
                          struct interleaver *interleaver)
{
    const struct partial_frontier *frontier = &workspace->frontiers[workspace->turn];
    size_t lane = 0;
    while (!step_is_goal(&frontier->step, lane))
        lane++;
    uint8_t moves[PROGRESS_DEPTH_MASK + 1];
    uint32_t edge = frontier->links[frontier->node_count + lane];
    interleaver_solved(interleaver, workspace->turn, moves,
                       partial_frontier_moves(frontier, workspace->model, edge, moves));
}

static void after_pause(struct partial_workspace *workspace, struct interleaver *interleaver,
                        enum pause pause)
{
    const int turn = workspace->turn;
    struct partial_frontier *frontier = &workspace->frontiers[turn];
    interleaver_log(interleaver, turn, iteration_of(frontier, pause == PAUSE_NO_EDGES));
    if (pause == PAUSE_AT_GOAL) {
        give_solution(workspace, interleaver);
    } else if (pause == PAUSE_AT_LIMIT) {
        const struct partial_frontier *split = &workspace->split;
        partial_frontier_list_roots(frontier, interleaver_query(interleaver, turn));
        partial_keep_frontier(workspace, frontier);
        interleaver_at_limit(interleaver, turn, split->bound, partial_frontier_roots(split),
                             partial_frontier_hash(split, workspace->model));
    } else if (interleaver_goes_on(interleaver, turn)) {
        partial_deepen(workspace, frontier);
        return;
    }
    assign_board(workspace, interleaver, turn);
}

bool partial_expand_boards(void *context, const struct feed *feed, struct poller *poller,
                           struct error *error)
{
    struct partial_workspace *workspace = context;
    struct interleaver interleaver = {feed,
                                      poller,
                                      error,
                                      partial_place,
                                      workspace,
                                      STARTS_TOGETHER,
                                      .tables = workspace->model->file.name,
                                      .longest = FIFTEEN_LONGEST};
    for (int turn = 0; turn < workspace->kernel->boards; turn++)
        assign_board(workspace, &interleaver, turn);
    for (int steps = PARTIAL_STEPS_PER_POLL; interleaver.busy > 0 && !interleaver.failed;) {
        enum pause pause = workspace->kernel->expand(workspace, &steps);
        if (pause != PAUSE_TO_POLL)
            after_pause(workspace, &interleaver, pause);
        else if (poller_poll(poller))
            steps = PARTIAL_STEPS_PER_POLL;
        else
            break;
    }
    for (int turn = 0; turn < TURNS; turn++) {
        if (interleaver_query(&interleaver, turn))
            interleaver_stopped(&interleaver, turn,
                                iteration_of(&workspace->frontiers[turn], false));
        partial_frontier_end(&workspace->frontiers[turn]);
    }
    return interleaver_end(&interleaver);
}
