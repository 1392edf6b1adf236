// Expands the frontiers of several boards in turns, so that one board's table entries arrive while
// the others compute.
#include "kernel/workspace.h"

/** What is known of the board that a search context works on. */
struct record {
    const struct query *query; // NULL while the search context is idle
    int64_t estimate;
    struct iteration iterations[MAX_PATH / BOUND_STEP + 1];
    size_t iteration_count;
    double began; // `share` when the present iteration began
};

/** Boards are placed several at a time, because that too waits for memory. */
enum { PLACED_TOGETHER = 4 };

struct interleaver {
    struct workspace *workspace;
    const struct feed *feed;
    struct poller *poller;
    struct error *error;
    bool feed_is_empty, failed;

    struct record records[SEARCH_CONTEXTS];
    struct search_context *last; // the one that took the last turn
    int busy;                    // how many search contexts have a board
    double share; // elapsed seconds, each divided by how many search contexts were busy
    double now;   // when `share` was last updated

    struct block starts; // of the boards that were taken and wait for a search context
    const struct query *queries[PLACED_TOGETHER];
    uint32_t estimates[BLOCK_NODES];
    int taken, begun;
};

static void update_share(struct interleaver *interleaver)
{
    double now = poller_clock(interleaver->poller);
    if (interleaver->busy > 0)
        interleaver->share += (now - interleaver->now) / interleaver->busy;
    interleaver->now = now;
}

// Time spent in the feed is charged to no board.
static void give(struct interleaver *interleaver, const struct query *query,
                 const struct expansion *expansion)
{
    interleaver->feed->give(interleaver->feed->context, query, expansion);
    interleaver->now = poller_clock(interleaver->poller);
}

static void take_boards(struct interleaver *interleaver)
{
    const struct board *boards[PLACED_TOGETHER];
    interleaver->taken = interleaver->begun = 0;
    while (interleaver->taken < PLACED_TOGETHER && !interleaver->feed_is_empty) {
        const struct query *query = interleaver->feed->take(interleaver->feed->context);
        interleaver->feed_is_empty = !query;
        if (query) {
            boards[interleaver->taken] = &query->board;
            interleaver->queries[interleaver->taken++] = query;
        }
    }
    interleaver->now = poller_clock(interleaver->poller);
    if (interleaver->taken > 0 &&
        !search_context_place(interleaver->workspace->contexts, boards, interleaver->taken,
                              &interleaver->starts, interleaver->estimates, interleaver->error)) {
        interleaver->failed = true;
        for (int i = 0; i < interleaver->taken; i++)
            interleaver->estimates[i] = 0;
    }
}

/** Gives back the next waiting board with no more than its estimate. */
static void give_unsearched(struct interleaver *interleaver, enum outcome outcome)
{
    static const struct iteration met_the_goal = {0};
    int64_t estimate = interleaver->estimates[interleaver->begun];
    struct expansion expansion = {.outcome = outcome,
                                  .estimate = estimate,
                                  .lower_bound = estimate,
                                  .iterations = &met_the_goal,
                                  .iteration_count = outcome == OUTCOME_SOLVED};
    give(interleaver, interleaver->queries[interleaver->begun++], &expansion);
}

static void assign_board(struct interleaver *interleaver, struct search_context *context,
                         struct record *record)
{
    while (!record->query) {
        if (interleaver->begun == interleaver->taken)
            take_boards(interleaver);
        if (interleaver->begun == interleaver->taken || interleaver->failed)
            return;
        uint32_t estimate = interleaver->estimates[interleaver->begun];
        if (estimate > interleaver->queries[interleaver->begun]->ceiling) {
            give_unsearched(interleaver, OUTCOME_ABOVE_CEILING);
        } else if (estimate == 0) {
            give_unsearched(interleaver, OUTCOME_SOLVED);
        } else {
            search_context_begin(
                context, node_in_block(interleaver->starts.words, interleaver->begun), estimate);
            record->query = interleaver->queries[interleaver->begun++];
            record->estimate = estimate;
            record->iteration_count = 0;
            record->began = interleaver->share;
            interleaver->busy++;
        }
    }
}

static void end_iteration(struct interleaver *interleaver, const struct dfs *dfs,
                          struct record *record, bool complete)
{
    update_share(interleaver);
    struct effort effort = {dfs->expanded, dfs->generated, interleaver->share - record->began};
    record->iterations[record->iteration_count++] =
        (struct iteration){dfs->bound, effort, complete};
    record->began = interleaver->share;
}

static void finish(struct interleaver *interleaver, struct record *record,
                   struct expansion expansion)
{
    expansion.estimate = record->estimate;
    expansion.iterations = record->iterations;
    expansion.iteration_count = record->iteration_count;
    give(interleaver, record->query, &expansion);
    record->query = NULL;
    interleaver->busy--;
}

static void finish_solved(struct interleaver *interleaver, const struct search_context *context,
                          struct record *record)
{
    uint8_t moves[MAX_PATH];
    uint32_t length = node_moves(context->goal, context->dfs.model->path_field, 0, moves);
    end_iteration(interleaver, &context->dfs, record, false);
    finish(interleaver, record,
           (struct expansion){
               .outcome = OUTCOME_SOLVED, .lower_bound = length, .moves = moves, .length = length});
}

static void after_iteration(struct interleaver *interleaver, struct search_context *context,
                            struct record *record)
{
    const struct model *model = context->dfs.model;
    int64_t next = context->dfs.bound + BOUND_STEP;
    end_iteration(interleaver, &context->dfs, record, true);
    if (next > record->query->ceiling) {
        finish(interleaver, record,
               (struct expansion){.outcome = OUTCOME_ABOVE_CEILING, .lower_bound = next});
    } else if (next > model->longest) {
        interleaver->failed = true;
        error_set(interleaver->error, FAULT_FAILED,
                  "a board has no solution within %u moves; check the "
                  "table %s with `tilestar tables verify`",
                  model->longest, model->tables);
    } else if (search_context_is_at_limit(context)) {
        struct expansion expansion = {.outcome = OUTCOME_FRONTIER_LIMIT,
                                      .lower_bound = next,
                                      .next_bound = next,
                                      .frontier_size = context->frontier.count,
                                      .frontier_hash = frontier_hash(&context->frontier, model)};
        workspace_keep_frontier(interleaver->workspace, context, &record->query->board);
        finish(interleaver, record, expansion);
    } else {
        search_context_deepen(context);
    }
}

static void take_turn(struct interleaver *interleaver, struct search_context *context,
                      struct record *record)
{
    enum search_context_event event = search_context_advance(context);
    context->stepper->locate(&interleaver->last->dfs, &interleaver->last->step);
    interleaver->last = context;
    if (event == CONTEXT_STEPPED)
        return;
    if (event == CONTEXT_SOLVED)
        finish_solved(interleaver, context, record);
    else
        after_iteration(interleaver, context, record);
    if (!interleaver->failed)
        assign_board(interleaver, context, record);
}

static void give_back_the_rest(struct interleaver *interleaver)
{
    for (int i = 0; i < SEARCH_CONTEXTS; i++) {
        const struct dfs *dfs = &interleaver->workspace->contexts[i].dfs;
        struct record *record = &interleaver->records[i];
        if (!record->query)
            continue;
        if (!interleaver->failed)
            end_iteration(interleaver, dfs, record, false);
        finish(interleaver, record,
               (struct expansion){.outcome = OUTCOME_STOPPED, .lower_bound = dfs->bound});
    }
    while (interleaver->begun < interleaver->taken)
        give_unsearched(interleaver, OUTCOME_STOPPED);
}

bool expand_boards(void *workspace, const struct feed *feed, struct poller *poller,
                   struct error *error)
{
    struct interleaver interleaver = {
        .workspace = workspace, .feed = feed, .poller = poller, .error = error};
    struct search_context *contexts = interleaver.last = interleaver.workspace->contexts;
    for (int i = 0; i < SEARCH_CONTEXTS && !interleaver.failed; i++)
        assign_board(&interleaver, &contexts[i], &interleaver.records[i]);
    for (int steps = 0; interleaver.busy > 0 && !interleaver.failed;) {
        for (int i = 0; i < SEARCH_CONTEXTS && !interleaver.failed; i++)
            if (interleaver.records[i].query)
                take_turn(&interleaver, &contexts[i], &interleaver.records[i]);
        steps += interleaver.busy;
        if (steps >= STEPS_PER_POLL) {
            steps = 0;
            if (!poller_poll(poller))
                break;
        }
    }
    give_back_the_rest(&interleaver);
    return !interleaver.failed;
}
